// Finds libclang's own headers wherever the program was installed or moved to, and runs its parser.
#include "frontend/libclang.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "frontend/clang_text.h"
#include "frontend/parse.h"
#include "support/files.h"
#include "support/path.h"

const char *parse_library_version(Arena *arena)
{
    return clang_text(arena, clang_getClangVersion());
}

static const char *loaded_library(Arena *arena)
{
    // C has no cast from a function's address to an object's.
    union {
        CXString (*function)(void);
        void *object;
    } address = {clang_getClangVersion};
    Dl_info library;
    return dladdr(address.object, &library) && library.dli_fname ? path_resolve(arena, "/", library.dli_fname)
                                                                 : NULL;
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
    const char *homes[] = {loaded_library(arena), path_of_program(arena)};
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
    CXTranslationUnit unit = NULL;
    enum CXErrorCode outcome =
        clang_parseTranslationUnit2(index, path, arguments->items, (int)arguments->count, files->items,
                                    (unsigned)files->count, options | CXTranslationUnit_KeepGoing, &unit);
    return outcome == CXError_Success ? unit : NULL;
}
