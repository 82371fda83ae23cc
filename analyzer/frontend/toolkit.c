// Finding the CUDA toolkit and the host's C++ headers, without loading libclang.
#include "frontend/toolkit.h"

#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/path.h"
#include "support/text.h"

enum { OLDEST_TOOLKIT = 11000 };

static const char *resolve(Arena *arena, const char *path)
{
    char resolved[PATH_MAX];
    return realpath(path, resolved) ? text_copy(arena, resolved) : NULL;
}

static bool has_file(Arena *arena, const char *folder, const char *name)
{
    return access(text_format(arena, "%s/%s", folder, name), R_OK) == 0;
}

static StringList matches(Arena *arena, const char *pattern)
{
    StringList paths = {0};
    glob_t found;
    if (glob(pattern, 0, NULL, &found) == 0) {
        for (size_t i = 0; i < found.gl_pathc; i++)
            VECTOR_PUSH(arena, paths, text_copy(arena, found.gl_pathv[i]));
        globfree(&found);
    }
    return paths;
}

const char *toolkit_include_folder(Arena *arena, const char *root)
{
    static const char *const layouts[] = {"include", "targets/x86_64-linux/include",
                                          "targets/sbsa-linux/include", "targets/aarch64-linux/include"};
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        const char *folder = text_format(arena, "%s/%s", root, layouts[i]);
        if (has_file(arena, folder, "cuda_runtime.h") && has_file(arena, folder, "crt/host_defines.h"))
            return folder;
    }
    return NULL;
}

int toolkit_version(Arena *arena, const char *root)
{
    static const char definition[] = "#define CUDA_VERSION ";
    const char *folder = toolkit_include_folder(arena, root);
    FILE *file = folder ? fopen(text_format(arena, "%s/cuda.h", folder), "re") : NULL;
    if (!file)
        return 0;
    long version = 0;
    for (char line[256]; !version && fgets(line, sizeof line, file);)
        if (text_starts_with(line, definition))
            version = strtol(line + strlen(definition), NULL, 10);
    fclose(file);
    return version > 0 && version < INT_MAX ? (int)version : 0;
}

static StringList candidate_roots(Arena *arena)
{
    StringList roots = {0};
    static const char *const variables[] = {"CUDA_PATH", "CUDA_HOME"};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *value = getenv(variables[i]);
        if (value && *value)
            VECTOR_PUSH(arena, roots, value);
    }
    const char *search_path = getenv("PATH");
    char *rest = text_copy(arena, search_path ? search_path : "");
    for (const char *folder; (folder = strsep(&rest, ":"));) {
        const char *nvcc = *folder ? resolve(arena, text_format(arena, "%s/nvcc", folder)) : NULL;
        if (nvcc)
            VECTOR_PUSH(arena, roots, path_folder(arena, path_folder(arena, nvcc)));
    }
    static const char *const usual[] = {"/usr/local/cuda", "/opt/cuda", "/usr/local/cuda-*", "/usr/lib/cuda",
                                        "/usr"};
    for (size_t i = 0; i < COUNT_OF(usual); i++) {
        StringList found = matches(arena, usual[i]);
        while (found.count) // the newest first
            VECTOR_PUSH(arena, roots, found.items[--found.count]);
    }
    return roots;
}

StringList toolkit_host_folders(Arena *arena)
{
    static const char *const patterns[] = {"/usr/include/c++/*", "/usr/local/include",
                                           "/usr/include/*-linux-gnu", "/usr/include"};
    StringList folders = {0};
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        StringList found = matches(arena, patterns[i]);
        FOR_EACH (folder, found)
            VECTOR_PUSH(arena, folders, *folder);
    }
    return folders;
}

// Why clang cannot parse the toolkit's headers on this machine, or NULL.
static const char *obstacle(Arena *arena, const char *root)
{
    if (toolkit_version(arena, root) < OLDEST_TOOLKIT)
        return "it is older than CUDA 11";
    if (!matches(arena, "/usr/include/c++/*/cmath").count || access("/usr/include/stdlib.h", R_OK) != 0)
        return "the host's C++ headers are not installed";
    return NULL;
}

const char *toolkit_find(Arena *arena, const char *requested, const char **error, const char **notice)
{
    StringList roots = {0};
    if (requested)
        VECTOR_PUSH(arena, roots, requested);
    else
        roots = candidate_roots(arena);
    const char *passed_over = NULL;
    FOR_EACH (candidate, roots) {
        const char *root = resolve(arena, *candidate);
        if (!root || !toolkit_include_folder(arena, root))
            continue;
        const char *reason = obstacle(arena, root);
        if (!reason)
            return root;
        if (!passed_over)
            passed_over =
                text_format(arena, "using built-in headers, not the CUDA toolkit in %s: %s", root, reason);
    }
    if (passed_over)
        *notice = passed_over;
    else if (requested)
        *error = text_format(arena,
                             "%s is not a CUDA toolkit: it has no include/cuda_runtime.h with crt/ beside it",
                             requested);
    return NULL;
}
