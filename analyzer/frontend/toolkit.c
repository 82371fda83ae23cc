// Finding the CUDA toolkit, the host's C++ headers and libclang's own headers.
#include "frontend/toolkit.h"

#include <clang-c/Index.h>
#include <dlfcn.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "frontend/clang_text.h"
#include "support/text.h"

enum { OLDEST_TOOLKIT = 11000 };

static const char *resolve(Arena *arena, const char *path)
{
    char resolved[PATH_MAX];
    return realpath(path, resolved) ? text_copy(arena, resolved) : NULL;
}

static const char *parent(Arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? text_copy_bytes(arena, path, (size_t)(slash - path)) : ".";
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
    static const char *const layouts[] = {"include", "targets/x86_64-linux/include", "targets/sbsa-linux/include",
                                          "targets/aarch64-linux/include"};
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
            VECTOR_PUSH(arena, roots, parent(arena, parent(arena, nvcc)));
    }
    static const char *const usual[] = {"/usr/local/cuda", "/opt/cuda", "/usr/local/cuda-*", "/usr/lib/cuda", "/usr"};
    for (size_t i = 0; i < COUNT_OF(usual); i++) {
        StringList found = matches(arena, usual[i]);
        while (found.count) // the newest first
            VECTOR_PUSH(arena, roots, found.items[--found.count]);
    }
    return roots;
}

// Why clang cannot parse the toolkit's headers on this machine, or NULL.
static const char *obstacle(Arena *arena, const char *root)
{
    if (toolkit_version(arena, root) < OLDEST_TOOLKIT)
        return "it is older than CUDA 11";
    if (!toolkit_clang_resource_folder(arena))
        return "libclang's own headers are not installed";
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
            passed_over = text_format(arena, "using built-in headers, not the CUDA toolkit in %s: %s", root, reason);
    }
    if (passed_over)
        *notice = passed_over;
    else if (requested)
        *error = text_format(arena, "%s is not a CUDA toolkit: it has no include/cuda_runtime.h with crt/ beside it",
                             requested);
    return NULL;
}

const char *toolkit_clang_version(Arena *arena)
{
    return clang_text(arena, clang_getClangVersion());
}

const char *toolkit_clang_resource_folder(Arena *arena)
{
    const char *version = toolkit_clang_version(arena), *number = strstr(version, "version ");
    long major = number ? strtol(number + strlen("version "), NULL, 10) : 0;
    StringList homes = {0};
    Dl_info library;
    const void *symbol = dlsym(RTLD_DEFAULT, "clang_createIndex");
    if (symbol && dladdr(symbol, &library) && library.dli_fname)
        VECTOR_PUSH(arena, homes, resolve(arena, library.dli_fname));
    VECTOR_PUSH(arena, homes, resolve(arena, "/proc/self/exe"));

    static const char *const layouts[] = {"clang", "../lib/clang", "../lib/tpcheck/clang"};
    FOR_EACH (home, homes) {
        for (size_t i = 0; *home && i < COUNT_OF(layouts); i++) {
            const char *folder = text_format(arena, "%s/%s/%ld", parent(arena, *home), layouts[i], major);
            if (has_file(arena, folder, "include/__clang_cuda_runtime_wrapper.h"))
                return resolve(arena, folder);
        }
    }
    return has_file(arena, CLANG_RESOURCE_DIR, "include/__clang_cuda_runtime_wrapper.h") ? CLANG_RESOURCE_DIR : NULL;
}
