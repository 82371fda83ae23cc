// Where the findings and the errors go.
#include "cli/output.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "project/source_scan.h"
#include "report/writers.h"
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
    if (text_starts_with(path_name(path), ".tpcheck.y") ||
        text_equal(path_name(path), "compile_commands.json"))
        return refuse(arena, path, "tpcheck reads files of that name");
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

static bool is_same_file(Arena *arena, const char *left, const char *right)
{
    struct stat one, other;
    if (stat(left, &one) != 0 || stat(right, &other) != 0)
        return text_equal(path_resolve(arena, ".", left), path_resolve(arena, ".", right));
    return S_ISREG(one.st_mode) && one.st_dev == other.st_dev && one.st_ino == other.st_ino;
}

bool would_overwrite(Arena *arena, const Options *options, const char *input)
{
    const char *outputs[] = {has_output_file(options) ? options->output : NULL, options->new_baseline};
    for (size_t i = 0; input && i < COUNT_OF(outputs); i++)
        if (outputs[i] && is_same_file(arena, outputs[i], input))
            return !refuse(arena, outputs[i], "this run also reads it");
    return false;
}

const char *format_report(Report *report, const Options *options)
{
    switch (options->format.value) {
    case FORMAT_SARIF:
        return write_sarif(report);
    case FORMAT_GITHUB:
        return write_github(report);
    case FORMAT_GITLAB:
        return write_gitlab(report);
    default:
        return write_text(report, wants_color(options, STDOUT_FILENO));
    }
}

static bool level_fails(Level level, FailOn fail_on)
{
    return fail_on != FAIL_ON_NEVER && (int)level >= LEVEL_ERROR - (int)fail_on;
}

int exit_status(const Report *report, const Options *options, FailOn fail_on)
{
    if (report_has_failed(report) || (options->is_strict && report_fails_strict(report)))
        return STATUS_TROUBLE;
    bool has_findings =
        report_count_notices(report, NOTICE_STALE_SUPPRESSION) && level_fails(LEVEL_WARNING, fail_on);
    FOR_EACH (result, report->results)
        has_findings |= level_fails(result->finding.level, fail_on);
    return has_findings ? STATUS_FINDINGS : STATUS_CLEAN;
}
