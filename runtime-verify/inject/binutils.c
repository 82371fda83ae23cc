// Reads a program's debugging information through readelf and addr2line.
#include "runtime-verify/inject/binutils.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "runtime-verify/gpu/toolkit.h"
#include "support/files.h"
#include "support/path.h"
#include "support/subprocess.h"

// Asking a debuginfod server for what the file lacks could take minutes, so its variable is dropped.
static const char *output_of(Arena *arena, const char *program, const char *const *arguments, size_t count)
{
    int file = toolkit_find_program(arena, program) ? memfd_create(program, MFD_CLOEXEC) : -1;
    if (file < 0)
        return NULL;
    Subprocess tool = {.output = text_format(arena, "/proc/self/fd/%d", file), .errors = "/dev/null"};
    arguments_add(arena, &tool.arguments, "env", "-u", "DEBUGINFOD_URLS", "LC_ALL=C", program, NULL);
    for (size_t i = 0; i < count; i++)
        VECTOR_PUSH(arena, tool.arguments, arguments[i]);
    pid_t process = subprocess_start(arena, &tool);
    if (process >= 0)
        subprocess_wait(process);
    const char *output = process >= 0 ? file_read(arena, tool.output, NULL) : NULL;
    close(file);
    return output;
}

const char *binutils_line_table(Arena *arena, const char *path)
{
    const char *arguments[] = {"--wide", "--debug-dump=decodedline", path};
    return output_of(arena, "readelf", arguments, COUNT_OF(arguments));
}

typedef struct {
    size_t name_length;
    unsigned long line;
    uintptr_t address;
    bool ends_sequence, starts_statement;
} Row;

// FILE  LINE|-  ADDRESS  [VIEW]  [x], where the file's name may have single spaces in it.
static bool read_row(const char *text, size_t length, Row *row)
{
    const char *gap = memmem(text, length, "  ", 2), *next = gap ? gap + strspn(gap, " ") : "";
    if (*next != '-' && !isdigit((unsigned char)*next))
        return false;
    *row = (Row){.name_length = (size_t)(gap - text),
                 .line = *next == '-' ? 0 : strtoul(next, NULL, 10),
                 .address = strtoull(next + strcspn(next, " \n"), NULL, 16),
                 .ends_sequence = *next == '-',
                 .starts_statement = text[length - 1] == 'x'};
    return true;
}

static bool names_file(const char *text, size_t length, const char *file)
{
    size_t size = strlen(file);
    return length >= size && memcmp(text + length - size, file, size) == 0 &&
           (length == size || text[length - size - 1] == '/');
}

CodeRanges binutils_find_line(Arena *arena, const char *table, const WatchedLine *line)
{
    CodeRanges ranges = {0};
    bool is_open = false, is_new_sequence = true, is_discarded = false;
    for (size_t length = 0; *table; table += length + (table[length] != 0)) {
        length = strcspn(table, "\n");
        Row row;
        if (!read_row(table, length, &row))
            continue;
        // The linker leaves the tables of the functions that it drops, at address 0.
        is_discarded = is_new_sequence ? row.address == 0 : is_discarded;
        is_new_sequence = row.ends_sequence;
        if (is_open)
            VECTOR_LAST(ranges).end = row.address;
        is_open = !is_discarded && !row.ends_sequence && row.line == line->line &&
                  names_file(table, row.name_length, line->file);
        if (is_open)
            VECTOR_PUSH(arena, ranges, (CodeRange){row.address, row.address, row.starts_statement});
    }
    return ranges;
}

// Each frame is two lines: the function, then FILE:LINE with "??" and "?" for what is unknown.
SourceFrames binutils_find_frames(Arena *arena, const char *path, uintptr_t address)
{
    const char *arguments[] = {"--functions", "--demangle", "--inlines",
                               "-e",          path,         text_format(arena, "%" PRIxPTR, address)};
    const char *output = output_of(arena, "addr2line", arguments, COUNT_OF(arguments));
    char *rest = text_copy(arena, output ? output : "");
    SourceFrames frames = {0};
    for (char *function, *place; (function = strsep(&rest, "\n")) && (place = strsep(&rest, "\n"));) {
        char *colon = strrchr(place, ':');
        unsigned line = colon ? (unsigned)strtoul(colon + 1, NULL, 10) : 0;
        if (line)
            *colon = 0;
        VECTOR_PUSH(arena, frames,
                    (SourceFrame){*function == '?' ? NULL : function, {line ? place : NULL, line}});
    }
    return frames;
}

const char *binutils_object_path(Arena *arena, const char *name)
{
    const char *path = *name ? name : path_of_program(arena);
    return path ? path : "";
}

bool binutils_is_system(const char *path)
{
    static const char *const starts[] = {"/usr/lib", "/lib"};
    static const char *const names[] = {"libcuda",   "libcupti",    "libcublas",   "libcudnn",    "libcufft",
                                        "libcurand", "libcusolver", "libnccl",     "libcusparse", "libnv",
                                        "libtorch",  "libc10",      "libtpverify", "libffi",      "libpython",
                                        "python",    "linux-vdso"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (text_starts_with(path, starts[i]))
            return true;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (text_starts_with(path_name(path), names[i]))
            return true;
    return strstr(path, "/lib-dynload/") != NULL;
}
