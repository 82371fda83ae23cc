// Where the findings and the errors go.
#include "cli/output.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "project/source_scan.h"
#include "support/files.h"
#include "support/path.h"
#include "support/utf8.h"

int print_error(Arena *arena, const char *message)
{
    fprintf(stderr, "tpcheck: error: %s\n", utf8_visible(arena, message));
    return STATUS_TROUBLE;
}

bool is_terminal(int descriptor)
{
    return isatty(descriptor) && !text_equal(getenv("TERM"), "dumb");
}

bool wants_color(const Options *options, int descriptor)
{
    if (options->color.value != COLOR_AUTO)
        return options->color.value == COLOR_ALWAYS;
    const char *refusal = getenv("NO_COLOR");
    return !(refusal && *refusal) && is_terminal(descriptor) &&
           !(descriptor == STDOUT_FILENO && has_output_file(options));
}

bool has_output_file(const Options *options)
{
    return options->output && !text_equal(options->output, "-");
}

static bool refuse(Arena *arena, const char *path, const char *reason)
{
    print_error(arena, text_format(arena, "cannot write %s: %s", path, reason));
    return false;
}

bool check_writable(Arena *arena, const char *path)
{
    // `tpcheck -o src/*.cu` must not cost the user a file.
    if (file_kind(path) != FILE_OTHER)
        return refuse(arena, path, "it is named like a source file");
    if (file_is_folder(path))
        return refuse(arena, path, strerror(EISDIR));
    bool exists = access(path, F_OK) == 0;
    return access(exists ? path : path_folder(arena, path), W_OK) == 0 ||
           refuse(arena, path, strerror(errno));
}

bool write_file(Arena *arena, const char *path, const char *text)
{
    return file_replace(arena, path, text, strlen(text)) || refuse(arena, path, strerror(errno));
}

bool write_output(Arena *arena, const Options *options, const char *text)
{
    if (has_output_file(options))
        return write_file(arena, options->output, text);
    return file_write_all(STDOUT_FILENO, text, strlen(text)) || refuse(arena, "the output", strerror(errno));
}

bool level_fails(Level level, FailOn fail_on)
{
    return fail_on != FAIL_ON_NEVER && (int)level >= LEVEL_ERROR - (int)fail_on;
}
