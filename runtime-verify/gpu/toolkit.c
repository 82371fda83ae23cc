// Finding nvcc, and compiling a finding's translation unit with it.
#include "runtime-verify/gpu/toolkit.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "runtime-verify/findings/findings.h"
#include "support/embedded.h"
#include "support/files.h"
#include "support/path.h"
#include "support/subprocess.h"

// The oldest architecture that CUDA 13 compiles for.
enum { OLDEST_ARCHITECTURE = 75, BLOCK_REGISTERS = 65536, THREAD_REGISTERS = 255 };

extern const EmbeddedFile device_sources[];

void arguments_add(Arena *arena, StringList *arguments, ...)
{
    va_list more;
    va_start(more, arguments);
    for (const char *argument; (argument = va_arg(more, const char *));)
        VECTOR_PUSH(arena, *arguments, argument);
    va_end(more);
}

static bool is_option(const char *argument, const char *name)
{
    return text_starts_with(argument, name) && strchr("=", argument[strlen(name)]);
}

const char *arguments_value(const StringList *arguments, const char *name, const char *long_name)
{
    for (size_t i = 0; i < arguments->count; i++) {
        const char *argument = arguments->items[i], *equals = strchr(argument, '=');
        if (is_option(argument, name) || is_option(argument, long_name))
            return equals ? equals + 1 : i + 1 < arguments->count ? arguments->items[i + 1] : NULL;
    }
    return NULL;
}

static const char *if_program(const char *path)
{
    return file_is_regular(path) && access(path, X_OK) == 0 ? path : NULL;
}

const char *toolkit_find_program(Arena *arena, const char *name)
{
    if (strchr(name, '/'))
        return if_program(name);
    for (const char *next = getenv("PATH"); next && *next;) {
        size_t length = strcspn(next, ":");
        const char *path = text_format(arena, "%.*s/%s", (int)length, next, name);
        if (length && if_program(path))
            return path;
        next += length + (next[length] == ':');
    }
    return NULL;
}

static const char *nvcc_under(Arena *arena, const char *folder)
{
    return folder && *folder ? if_program(path_join(arena, folder, "bin/nvcc")) : NULL;
}

const char *toolkit_find_nvcc(Arena *arena, const char *cuda_path)
{
    if (cuda_path)
        return nvcc_under(arena, cuda_path);
    const char *places[] = {nvcc_under(arena, getenv("CUDA_PATH")), nvcc_under(arena, getenv("CUDA_HOME")),
                            toolkit_find_program(arena, "nvcc"), nvcc_under(arena, "/usr/local/cuda"),
                            nvcc_under(arena, "/opt/cuda")};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        if (places[i])
            return places[i];
    return NULL;
}

const char *toolkit_scratch_file(const Toolkit *toolkit, const char *name)
{
    return path_join(toolkit->arena, toolkit->scratch, name);
}

const char *toolkit_open(Arena *arena, const char *nvcc, Toolkit *toolkit)
{
    *toolkit = (Toolkit){.arena = arena};
    if (!nvcc)
        return "nvcc was not found; install the CUDA toolkit, or name it with --cuda-path";
    // It may be a link to a wrapper that goes by its own name, as ccache does.
    toolkit->nvcc = path_join(arena, path_resolve(arena, ".", "."), nvcc);
    // A distribution's nvcc is in /usr/bin, and not all that is in /usr is the toolkit's.
    toolkit->home = path_folder(arena, path_folder(arena, path_resolve(arena, ".", nvcc)));
    if (!file_is_folder(path_join(arena, toolkit->home, "nvvm")))
        toolkit->home = path_join(arena, toolkit->home, "include");
    toolkit->scratch = folder_create_temporary(arena);
    bool is_written = toolkit->scratch != NULL;
    for (const EmbeddedFile *file = device_sources; is_written && file->name; file++)
        is_written = file_replace(arena, toolkit_scratch_file(toolkit, file->name), file->text, file->size);
    return is_written ? NULL : text_format(arena, "cannot write a temporary file: %s", strerror(errno));
}

void toolkit_close(Toolkit *toolkit)
{
    if (toolkit->scratch)
        folder_remove(toolkit->scratch);
}

const char *toolkit_first_error(Arena *arena, const char *log_path)
{
    static const char *const marks[] = {"undefined reference", "error", "fatal"};
    const char *log = file_read(arena, log_path, NULL), *start = NULL;
    log = log ? log : "";
    for (size_t i = 0; i < COUNT_OF(marks) && !start; i++)
        start = strstr(log, marks[i]);
    for (start = start ? start : log; start > log && start[-1] != '\n';)
        start--;
    return *start ? text_copy_bytes(arena, start, strcspn(start, "\n")) : "it failed without a message";
}

const char *toolkit_run(const Toolkit *toolkit, const char *folder, const StringList *arguments)
{
    Arena *arena = toolkit->arena;
    Subprocess nvcc = {
        .folder = folder, .output = "/dev/null", .errors = toolkit_scratch_file(toolkit, TOOLKIT_LOG)};
    VECTOR_PUSH(arena, nvcc.arguments, toolkit->nvcc);
    FOR_EACH (argument, *arguments)
        VECTOR_PUSH(arena, nvcc.arguments, *argument);
    pid_t process = subprocess_start(arena, &nvcc);
    if (process < 0)
        return text_format(arena, "%s: %s", toolkit->nvcc, strerror(errno));
    return subprocess_wait(process) == 0 ? NULL : toolkit_first_error(arena, nvcc.errors);
}

const char *toolkit_compile_probes(Toolkit *toolkit, const char *host_compiler)
{
    if (toolkit->probes)
        return NULL;
    Arena *arena = toolkit->arena;
    const char *output = toolkit_scratch_file(toolkit, "probes.ptx");
    StringList arguments = {0};
    arguments_add(arena, &arguments, "-ptx", "-rdc=true",
                  text_format(arena, "-arch=sm_%d", OLDEST_ARCHITECTURE), "-allow-unsupported-compiler",
                  toolkit_scratch_file(toolkit, "probes.cu"), "-o", output, NULL);
    if (host_compiler)
        arguments_add(arena, &arguments, "-ccbin", host_compiler, NULL);
    const char *error = toolkit_run(toolkit, NULL, &arguments);
    toolkit->probes = error ? NULL : file_read(arena, output, NULL);
    return toolkit->probes
               ? NULL
               : text_format(arena, "nvcc cannot compile the probes: %s", error ? error : "no output");
}

const char *toolkit_architecture(Arena *arena, const json_t *unit, unsigned capability)
{
    const char *name = member_text(unit, "architecture", "");
    char *suffix = NULL;
    unsigned long number = strtoul(name + strcspn(name, "0123456789"), &suffix, 10);
    // Code for sm_90a and its like runs on that architecture alone.
    if (number >= OLDEST_ARCHITECTURE && (*suffix ? number == capability : number <= capability))
        return text_format(arena, "sm_%lu%s", number, suffix);
    return text_format(arena, "sm_%u", capability);
}

// The number of arguments taken by an option that tpverify sets for itself, or 0.
static size_t own_option_length(const char *argument)
{
    static const char *const with_value[] = {"-arch",    "--gpu-architecture", "-code", "--gpu-code",
                                             "-gencode", "--generate-code",    "-x",    "--x",
                                             "-o",       "--output-file"};
    static const char *const alone[] = {"-G", "--device-debug", "-c", "--compile", "-O1", "-O2", "-O3"};
    for (size_t i = 0; i < COUNT_OF(with_value); i++)
        if (is_option(argument, with_value[i]))
            return strchr(argument, '=') ? 1 : 2;
    for (size_t i = 0; i < COUNT_OF(alone); i++)
        if (text_equal(argument, alone[i]))
            return 1;
    return 0;
}

// nvcc runs its steps through a shell, with names and macros in double quotes and no more.
const char *toolkit_check_unit(Arena *arena, const char *root, const json_t *unit)
{
    const char *file = member_text(unit, "file", ""), *path = path_join(arena, root, file);
    if (!file_is_regular(path))
        return text_format(arena, "there is no file '%s' under %s; name its folder with --root", file, root);
    if (strpbrk(path, "$`\"") || strpbrk(path_resolve(arena, root, file), "$`\""))
        return text_format(arena, "nvcc would let a shell expand the path '%s'; rename it", path);
    return toolkit_check_flags(arena, unit);
}

bool toolkit_wants_relocatable(const char *error)
{
    return strstr(error, "separate compilation") || strstr(error, "-rdc=true") ||
           strstr(error, "relocatable device code");
}

const char *toolkit_check_flags(Arena *arena, const json_t *unit)
{
    const json_t *flags = json_object_get(unit, "flags");
    for (size_t i = 0; i < json_array_size(flags); i++) {
        const char *flag = json_string_value(json_array_get(flags, i));
        if (flag && (strchr(flag, '`') || strstr(flag, "$(")))
            return text_format(arena, "nvcc would let a shell expand the flag '%s'", flag);
    }
    return NULL;
}

StringList toolkit_unit_arguments(const Toolkit *toolkit, const json_t *unit, const char *architecture,
                                  const char *file)
{
    Arena *arena = toolkit->arena;
    StringList arguments = {0};
    const json_t *flags = json_object_get(unit, "flags");
    for (size_t i = 0; i < json_array_size(flags);) {
        const char *flag = json_string_value(json_array_get(flags, i));
        size_t skipped = flag ? own_option_length(flag) : 1;
        if (!skipped)
            VECTOR_PUSH(arena, arguments, flag);
        i += skipped ? skipped : 1;
    }
    // tpcheck takes what these two options allow without being told.
    arguments_add(arena, &arguments, "--expt-relaxed-constexpr", "--extended-lambda", NULL);
    arguments_add(arena, &arguments, "-w", "-lineinfo", "-arch", architecture, "-include",
                  toolkit_scratch_file(toolkit, "dropped_calls.h"), "-x", "cu",
                  *file == '-' ? path_join(arena, ".", file) : file, NULL);
    return arguments;
}

const char *toolkit_assemble(const Toolkit *toolkit, const char *ptx, const char *architecture,
                             unsigned threads, bool is_relocatable, const char **cubin)
{
    Arena *arena = toolkit->arena;
    const char *input = toolkit_scratch_file(toolkit, "probed.ptx");
    if (!file_replace(arena, input, ptx, strlen(ptx)))
        return strerror(errno);
    // Each of a multiprocessor's four quarters holds whole warps, and hands out registers in eights.
    unsigned registers = BLOCK_REGISTERS / ((threads + 127) / 128 * 128) / 8 * 8;
    *cubin = toolkit_scratch_file(toolkit, "probed.cubin");
    StringList arguments = {0};
    arguments_add(arena, &arguments, "-cubin", "-w", "-arch", architecture, input, "-o", *cubin, NULL);
    if (is_relocatable)
        arguments_add(arena, &arguments, "-dlink", "-lcudadevrt", NULL);
    if (registers < THREAD_REGISTERS)
        arguments_add(arena, &arguments, text_format(arena, "-maxrregcount=%u", registers), NULL);
    return toolkit_run(toolkit, NULL, &arguments);
}
