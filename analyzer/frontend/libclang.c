// Finds libclang's own headers wherever the program was installed or moved to, and runs its parser.
#include "frontend/libclang.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "frontend/clang_text.h"
#include "frontend/parse.h"
#include "support/files.h"
#include "support/path.h"

const char *parse_library_version(Arena *arena)
{
    return clang_text(arena, clang_getClangVersion());
}

// The library or program that holds the function.
static const char *home_of(Arena *arena, void (*function)(void))
{
    // C has no cast from a function's address to an object's.
    union {
        void (*function)(void);
        void *object;
    } address = {function};
    Dl_info library;
    bool is_named = dladdr(address.object, &library) && library.dli_fname && library.dli_fname[0] == '/';
    return is_named ? path_resolve(arena, "/", library.dli_fname) : path_of_program(arena);
}

const char *libclang_build_stamp(Arena *arena)
{
    const char *path = home_of(arena, (void (*)(void))libclang_build_stamp);
    struct stat status = {0};
    if (path)
        stat(path, &status);
    return text_format(arena, TPCHECK_VERSION " %lld %lld", (long long)status.st_size,
                       (long long)status.st_mtim.tv_sec);
}

static bool has_cuda_wrapper(Arena *arena, const char *folder)
{
    return file_is_regular(path_join(arena, folder, "include/__clang_cuda_runtime_wrapper.h"));
}

const char *libclang_resource_folder(Arena *arena)
{
    static const char *const layouts[] = {"clang", "../lib/clang", "../lib/tpcheck/clang"};
    const char *number = strstr(parse_library_version(arena), "version ");
    long major = number ? strtol(number + strlen("version "), NULL, 10) : 0;
    const char *homes[] = {home_of(arena, (void (*)(void))clang_getClangVersion), path_of_program(arena)};
    for (size_t i = 0; i < COUNT_OF(homes); i++) {
        for (size_t j = 0; homes[i] && j < COUNT_OF(layouts); j++) {
            const char *folder = path_resolve(arena, path_folder(arena, homes[i]),
                                              text_format(arena, "%s/%ld", layouts[j], major));
            if (has_cuda_wrapper(arena, folder))
                return folder;
        }
    }
    return has_cuda_wrapper(arena, CLANG_RESOURCE_DIR) ? CLANG_RESOURCE_DIR : NULL;
}

CXTranslationUnit libclang_parse(CXIndex index, const char *path, const StringList *arguments,
                                 const MemoryFiles *files, unsigned options)
{
    // These would put one toolkit's headers in front of another's, or of the stand-ins, unknown to any cache.
    static const char *const variables[] = {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"};
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        unsetenv(variables[i]);
    CXTranslationUnit unit = NULL;
    enum CXErrorCode outcome =
        clang_parseTranslationUnit2(index, path, arguments->items, (int)arguments->count, files->items,
                                    (unsigned)files->count, options | CXTranslationUnit_KeepGoing, &unit);
    return outcome == CXError_Success ? unit : NULL;
}
