// Taking paths apart and putting them together.
#include "support/path.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/text.h"

const char *path_join(Arena *arena, const char *folder, const char *name)
{
    if (name[0] == '/')
        return name;
    char *path = arena_allocate(arena, strlen(folder) + strlen(name) + 2);
    stpcpy(stpcpy(stpcpy(path, folder), text_ends_with(folder, "/") ? "" : "/"), name);
    return path;
}

static const char *without_dots(Arena *arena, const char *path)
{
    char *result = arena_allocate(arena, strlen(path) + 2);
    size_t length = 0;
    while (*path) {
        size_t size = strcspn(path, "/");
        if (size == 2 && text_starts_with(path, "..")) {
            while (length && result[--length] != '/')
                continue;
        } else if (size > 1 || (size == 1 && *path != '.')) {
            result[length++] = '/';
            memcpy(result + length, path, size);
            length += size;
        }
        path += size + (path[size] == '/');
    }
    result[length] = '\0';
    return length ? result : "/";
}

const char *path_resolve(Arena *arena, const char *folder, const char *name)
{
    const char *path = path_join(arena, folder, name);
    char resolved[PATH_MAX];
    return realpath(path, resolved) ? text_copy(arena, resolved) : without_dots(arena, path);
}

const char *path_resolve_among(Arena *arena, Map *known, const char *folder, const char *name)
{
    const char *path = path_join(arena, folder, name), *last = path_name(path);
    if (!known || !*last || last[0] == '.' || last == path)
        return path_resolve(arena, folder, name);
    void **resolved = map_slot(arena, known, path, strlen(path));
    struct stat status;
    if (!*resolved)
        *resolved =
            (void *)(lstat(path, &status) == 0 && !S_ISLNK(status.st_mode)
                         ? path_join(arena, path_resolve_among(arena, known, "/", path_folder(arena, path)),
                                     last)
                         : path_resolve(arena, "/", path));
    return *resolved;
}

const char *path_folder(Arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash)
        return ".";
    return slash == path ? "/" : text_copy_bytes(arena, path, (size_t)(slash - path));
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_extension(const char *path)
{
    const char *dot = strrchr(path_name(path), '.');
    return dot ? dot : "";
}

const char *path_below(const char *path, const char *folder)
{
    if (!text_starts_with(path, folder))
        return NULL;
    const char *rest = path + strlen(folder);
    if (*rest == '/')
        return rest + 1;
    return !*rest || text_ends_with(folder, "/") ? rest : NULL;
}

const char *path_relative(Arena *arena, const char *path, const char *folder)
{
    Text text = {.arena = arena};
    const char *rest = NULL;
    while (!(rest = path_below(path, folder))) {
        if (path[0] != '/' || folder[0] != '/')
            return path;
        text_append(&text, "../");
        folder = path_folder(arena, folder);
    }
    text_append(&text, "%s", rest);
    return text.length ? text_string(&text) : ".";
}

const char *path_find_upwards(Arena *arena, const char *folder, const char *name)
{
    while (access(path_join(arena, folder, name), F_OK) != 0) {
        const char *parent = path_folder(arena, folder);
        if (text_equal(parent, folder))
            return NULL;
        folder = parent;
    }
    return folder;
}

const char *path_to_uri(Arena *arena, const char *path)
{
    Text uri = {.arena = arena};
    text_append(&uri, "%s", path[0] == '/' ? "file://" : "");
    for (const unsigned char *at = (const unsigned char *)path; *at; at++)
        text_append(&uri, isalnum(*at) || strchr("/-._~", *at) ? "%c" : "%%%02X", *at);
    return text_string(&uri);
}

const char *path_from_uri(Arena *arena, const char *uri)
{
    Text path = {.arena = arena};
    if (text_starts_with(uri, "file://"))
        uri = strchrnul(uri + strlen("file://"), '/');
    for (; *uri; uri++) {
        char byte = *uri;
        if (byte == '%' && isxdigit((unsigned char)uri[1]) && isxdigit((unsigned char)uri[2])) {
            byte = (char)strtol((char[]){uri[1], uri[2], '\0'}, NULL, 16);
            uri += 2;
        }
        text_append_bytes(&path, &byte, 1);
    }
    return text_string(&path);
}

const char *path_of_program(Arena *arena)
{
    char path[PATH_MAX];
    return realpath("/proc/self/exe", path) ? text_copy(arena, path) : NULL;
}
