// Sorts a request's flags, and turns them into clang's arguments.
#include "frontend/settings.h"

#include <stdlib.h>
#include <string.h>

#include "frontend/built_in_headers.h"
#include "frontend/header_layers.h"
#include "frontend/libclang.h"
#include "frontend/toolkit.h"
#include "support/files.h"
#include "support/path.h"
#include "support/text.h"

// The libraries' headers are read for one architecture, at which they declare everything.
enum { OLDEST_STANDARD = 17, STAND_IN_VERSION = 12080, LIBRARY_ARCHITECTURE = 90 };

bool settings_is_system_macro(const char *name)
{
    static const char *const prefixes[] = {
        "_",       "CUDA_API",   "CUDA_NO", "CUDA_FORCE", "CUDA_ENABLE", "CUDART_",  "CUB_",  "THRUST_",
        "CCCL_",   "LIBCUDACXX", "NVTX_",   "CUBLAS_",    "TORCH_",      "C10_",     "AT_",   "ATEN_",
        "CAFFE2_", "PYBIND11_",  "Py_",     "EIGEN_",     "BOOST_",      "CUTLASS_", "CUTE_", "QUALIFIERS",
    };
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (text_starts_with(name, prefixes[i]))
            return true;
    return false;
}

static void add_macro(Arena *arena, ParseSettings *settings, const char *value, bool is_definition)
{
    const char *name = text_copy_bytes(arena, value, strcspn(value, "=\r\n"));
    const char *body = value[strlen(name)] == '=' ? value + strlen(name) + 1 : "1";
    const char *directive = text_format(arena, "#undef %.*s\n", (int)strcspn(name, "("), name);
    // The blank line absorbs a backslash at the value's end.
    if (is_definition)
        directive =
            text_format(arena, "%s#define %s %.*s\n\n", directive, name, (int)strcspn(body, "\r\n"), body);
    // The toolkit's headers would rename every call to its per-thread variant.
    bool selects_stream = text_equal(name, "CUDA_API_PER_THREAD_DEFAULT_STREAM");
    if (selects_stream)
        settings->has_per_thread_default_stream = is_definition;
    // A library states its own version, so another has to come after its headers.
    bool precedes_headers =
        settings_is_system_macro(name) && !selects_stream && !text_ends_with(name, "_VERSION");
    StringList *list = precedes_headers ? &settings->system_macros : &settings->user_macros;
    VECTOR_PUSH(arena, *list, directive);
}

static bool holds_toolkit_headers(Arena *arena, const char *folder)
{
    if (text_equal(path_name(folder), "cccl"))
        folder = path_folder(arena, folder);
    return file_is_regular(path_join(arena, folder, "crt/host_defines.h"));
}

// The folder above the headers is CUTLASS's own only in a checkout of it. They are often copied out alone.
static bool is_part_of_cutlass(Arena *arena, const char *folder, const char *path)
{
    const char *name = path_below(path, folder), *above = path_folder(arena, folder);
    return (name && is_cutlass_header(name)) ||
           (path_below(path, above) && file_is_folder(path_join(arena, above, "tools/util/include/cutlass")));
}

bool settings_is_foreign_cutlass(Arena *arena, const char *folder, const char *path)
{
    return file_is_regular(path_join(arena, folder, "cutlass/cutlass.h")) &&
           file_is_regular(path_join(arena, folder, "cutlass/numeric_types.h")) &&
           !is_part_of_cutlass(arena, folder, path);
}

static void add_folder(Arena *arena, ParseSettings *settings, const char *value, bool is_system)
{
    const char *folder = path_resolve(arena, "/", value);
    // One toolkit is in use, or none; and the C library must stay behind the C++ library.
    if (holds_toolkit_headers(arena, folder) || text_equal(folder, "/usr/include"))
        return;
    bool is_installed = strstr(folder, "/site-packages/") || strstr(folder, "/dist-packages/") ||
                        path_below(folder, "/usr/include") || path_below(folder, "/usr/local/include") ||
                        settings_is_foreign_cutlass(arena, folder, settings->path);
    // An installed PyTorch cannot be parsed on top of the stand-ins for the standard library.
    if (!settings->toolkit_includes &&
        (strstr(folder, "/torch/include") || strstr(folder, "/include/python3")))
        return;
    StringList *list = is_system || is_installed ? &settings->library_folders : &settings->user_folders;
    if (!string_list_contains(list, folder))
        VECTOR_PUSH(arena, *list, folder);
}

// Older dialects are parsed as C++17, which the toolkit's headers need and which accepts nearly all of them.
static int standard_from(const char *value)
{
    static const struct {
        const char *ending;
        int standard;
    } names[] = {{"++20", 20}, {"++2a", 20}, {"++23", 23}, {"++2b", 23}, {"++26", 26}, {"++2c", 26}};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (text_ends_with(value, names[i].ending))
            return names[i].standard;
    return OLDEST_STANDARD;
}

// The value of an option, joined to it or in the next flag; NULL if the flag is not this option.
static const char *option_value(const StringList *flags, size_t *index, const char *option)
{
    const char *flag = flags->items[*index];
    if (!text_starts_with(flag, option))
        return NULL;
    bool is_joined = !text_equal(flag, option) || *index + 1 == flags->count;
    return is_joined ? flag + strlen(option) : flags->items[++*index];
}

static void read_flag(Arena *arena, ParseSettings *settings, const StringList *flags, size_t *index)
{
    const char *value = NULL;
    if ((value = option_value(flags, index, "-D")))
        add_macro(arena, settings, value, true);
    else if ((value = option_value(flags, index, "-U")))
        add_macro(arena, settings, value, false);
    else if ((value = option_value(flags, index, "-I")))
        add_folder(arena, settings, value, false);
    else if ((value = option_value(flags, index, "-isystem")) ||
             (value = option_value(flags, index, "-idirafter")))
        add_folder(arena, settings, value, true);
    else if ((value = option_value(flags, index, "-iquote")))
        VECTOR_PUSH(arena, settings->quote_folders, value);
    else if ((value = option_value(flags, index, "-include")))
        VECTOR_PUSH(arena, settings->forced_includes, value);
    else if ((value = option_value(flags, index, "-std=")))
        settings->standard = standard_from(value);
    else
        VECTOR_PUSH(arena, settings->other_flags, flags->items[*index]);
}

static void read_architecture(ParseSettings *settings, const char *name)
{
    enum { HIGHEST = 9999 };
    settings->architecture_number = LIBRARY_ARCHITECTURE;
    char *end = NULL;
    long number = strtol(name + strcspn(name, "0123456789"), &end, 10);
    if (number > 0 && number <= HIGHEST) {
        settings->architecture_number = (int)number;
        settings->architecture_suffix = *end;
    }
}

ParseSettings settings_from_request(Arena *arena, const ParseRequest *request)
{
    ParseSettings settings = {.architecture = request->architecture ? request->architecture : "sm_90",
                              .is_host_pass = request->is_host_pass,
                              .path = path_resolve(arena, "/", request->path),
                              .standard = OLDEST_STANDARD,
                              .toolkit_version = STAND_IN_VERSION};

    read_architecture(&settings, settings.architecture);
    if (request->toolkit && (settings.clang_resources = libclang_resource_folder(arena)))
        settings.toolkit_includes = toolkit_include_folder(arena, request->toolkit);
    if (settings.toolkit_includes)
        settings.toolkit_version = toolkit_version(arena, request->toolkit);
    for (size_t i = 0; i < request->flags.count; i++)
        read_flag(arena, &settings, &request->flags, &i);
    return settings;
}

static StringList toolkit_folders(Arena *arena, const ParseSettings *settings)
{
    StringList folders = {0};
    VECTOR_PUSH(arena, folders, path_join(arena, settings->clang_resources, "include/cuda_wrappers"));
    VECTOR_PUSH(arena, folders, path_join(arena, settings->toolkit_includes, "cccl"));
    VECTOR_PUSH(arena, folders, settings->toolkit_includes);
    return folders;
}

StringList settings_system_arguments(Arena *arena, const ParseSettings *settings)
{
    // Naming the folders here, rather than with --cuda-path, serves toolkits that are only headers. Without
    // a version of 9.2 or later, clang turns a launch into a call that no header declares. Relocatable code
    // allows launches from kernels. With C++20's modules on, a precompiled header must match in more options.
    static const char *const always[] = {
        "-xcuda",
        "--cuda-device-only",
        "-nocudainc",
        "-nocudalib",
        "--cuda-path-ignore-env",
        "-Xclang",
        "-target-sdk-version=12.4",
        "-ferror-limit=0",
        "-Wno-everything",
        "-fno-spell-checking",
        "-fgnu-keywords",
        "-ftemplate-backtrace-limit=1",
        "-fbracket-depth=1024",
        "-Xclang",
        "-fgpu-rdc",
        "-Xclang",
        "-fno-cxx-modules",

    };
    StringList list = {0};
    for (size_t i = 0; i < COUNT_OF(always); i++)
        VECTOR_PUSH(arena, list, always[i]);
    VECTOR_PUSH(arena, list, text_format(arena, "--cuda-gpu-arch=sm_%d", LIBRARY_ARCHITECTURE));
    VECTOR_PUSH(arena, list, text_format(arena, "-std=c++%d", settings->standard));
    FOR_EACH (flag, settings->other_flags)
        VECTOR_PUSH(arena, list, *flag);
    if (settings->toolkit_includes) {
        VECTOR_PUSH(arena, list, text_format(arena, "-resource-dir=%s", settings->clang_resources));
        VECTOR_PUSH(arena, list, "-isystem" BUILT_IN_ROOT "/prelude/overrides");
    } else {
        VECTOR_PUSH(arena, list, "-nostdinc");
        VECTOR_PUSH(arena, list, "-isystem" BUILT_IN_ROOT "/cuda");
        VECTOR_PUSH(arena, list, "-isystem" BUILT_IN_ROOT "/standard");
    }
    FOR_EACH (folder, settings->library_folders)
        VECTOR_PUSH(arena, list, text_format(arena, "-isystem%s", *folder));
    StringList toolkit = settings->toolkit_includes ? toolkit_folders(arena, settings) : (StringList){0};
    FOR_EACH (folder, toolkit)
        VECTOR_PUSH(arena, list, text_format(arena, "-isystem%s", *folder));
    VECTOR_PUSH(arena, list, "-idirafter" BUILT_IN_ROOT "/libraries");
    return list;
}

StringList settings_system_folders(Arena *arena, const ParseSettings *settings)
{
    if (!settings->toolkit_includes)
        return (StringList){0};
    StringList folders = toolkit_folders(arena, settings), host = toolkit_host_folders(arena);
    VECTOR_PUSH(arena, folders, path_join(arena, settings->clang_resources, "include"));
    FOR_EACH (folder, host)
        VECTOR_PUSH(arena, folders, *folder);
    return folders;
}

const char *settings_architecture_macros(Arena *arena, const ParseSettings *settings)
{
    Text text = {.arena = arena};
    int number = settings->architecture_number;
    char suffix = settings->architecture_suffix;
    text_append(&text, "#undef __CUDA_ARCH__\n#undef __CUDA_ARCH_LIST__\n#define __CUDA_ARCH_LIST__ %d0\n",
                number);
    if (settings->is_host_pass)
        return text_string(&text);
    text_append(&text, "#define __CUDA_ARCH__ %d0\n", number);
    if (suffix == 'a')
        text_append(&text, "#define __CUDA_ARCH_SPECIFIC__ %d0\n#define __CUDA_ARCH_FEAT_SM%d_ALL 1\n",
                    number, number);
    if (suffix == 'a' || suffix == 'f')
        text_append(&text, "#define __CUDA_ARCH_FAMILY_SPECIFIC__ %d0\n", number);
    return text_string(&text);
}

const char *settings_version_macros(Arena *arena, const ParseSettings *settings)
{
    int major = settings->toolkit_version / 1000, minor = settings->toolkit_version % 1000 / 10;
    return text_format(arena,
                       "#ifndef __CUDACC_VER_MAJOR__\n#define __CUDACC_VER_MAJOR__ %d\n"
                       "#define __CUDACC_VER_MINOR__ %d\n#define __CUDACC_VER_BUILD__ 0\n#endif\n",
                       major, minor);
}

const char *settings_nvcc_macros(Arena *arena, const ParseSettings *settings)
{
    return text_format(arena,
                       "#ifndef __CUDACC__\n#define __CUDACC__ 1\n#endif\n"
                       "#ifndef __NVCC__\n#define __NVCC__ 1\n#endif\n%s",
                       settings_version_macros(arena, settings));
}
