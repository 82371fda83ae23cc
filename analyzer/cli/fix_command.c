// --fix and --diff: writing the mended files, or showing how they would change.
#include "cli/fix_command.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "cli/output.h"
#include "cli/summary.h"
#include "fix/diff.h"
#include "run/mend.h"
#include "support/files.h"
#include "support/interrupts.h"
#include "support/utf8.h"

// The file's bytes as they are and as they would be. Returns why it cannot be replaced, or NULL.
static const char *encode(Arena *arena, const MendedFile *file, Span *old, Text *new)
{
    SourceText text;
    const char *error = NULL;
    old->bytes = file_read(arena, file->path, &old->length);
    if (!old->bytes)
        return strerror(errno);
    if (!source_text_decode(arena, old->bytes, old->length, &text, &error) ||
        text.size != file->before.length || memcmp(text.bytes, file->before.bytes, text.size) != 0)
        return "it changed while it was being checked";
    text = (SourceText){file->after.bytes, file->after.length, false};
    return source_text_encode(arena, old->bytes, old->length, text, new) ? NULL : strerror(errno);
}

// One fix may rest on another, so no file is written unless all can be.
static bool write_files(Report *report, const MendedFileList *files)
{
    Arena *arena = report->arena;
    Text *texts = ARENA_ARRAY(arena, Text, files->count);
    for (int is_writing = 0; is_writing < 2; is_writing++)
        for (size_t i = 0; i < files->count; i++) {
            const MendedFile *file = &files->items[i];
            texts[i].arena = arena;
            const char *error = is_writing ? NULL : encode(arena, file, &(Span){0}, &texts[i]);
            if (!error && (is_writing ? !file_replace(arena, file->path, texts[i].bytes, texts[i].length)
                                      : access(file->path, W_OK) != 0))
                error = strerror(errno);
            if (error) {
                print_error(arena, text_format(arena, "cannot fix %s: %s",
                                               report_display_path(report, file->path), error));
                return false;
            }
        }
    return true;
}

static Mending mend_all(const CheckRun *run)
{
    const ResultList *results = &run->project->report->results;
    return mend_results(run->project->arena, run, results->items, results->count);
}

bool fix_files(CheckRun *run)
{
    Arena *arena = run->project->arena;
    Mending mending = mend_all(run);
    if (!mending.files.count)
        return true;
    sigset_t before = interrupts_hold();
    bool is_written = write_files(run->project->report, &mending.files);
    interrupts_release(&before);
    if (!is_written)
        return false;
    CheckRun again = check_run(arena, run->project->settings);
    if (!again.plan)
        return false;
    check_apply_baseline(&again);
    size_t had = run->project->report->results.count, has = again.project->report->results.count;
    again.tally.fixed = had > has + mending.count ? had - has : mending.count;
    *run = again;
    return true;
}

// A patch has to hold the file's bytes, but a terminal must not act on them.
static const char *for_terminal(Arena *arena, const Text *patch)
{
    Text shown = {.arena = arena};
    for (size_t at = 0; at < patch->length;) {
        uint32_t character = 0;
        at += utf8_read(patch->bytes + at, patch->length - at, &character);
        if (character == '\n' || character == '\t')
            utf8_write(&shown, character);
        else if (character != '\r')
            utf8_write_visible(&shown, character);
    }
    return text_string(&shown);
}

int print_fixes(const CheckRun *run, const Options *options)
{
    Report *report = run->project->report;
    Arena *arena = report->arena;
    Mending mending = mend_all(run);
    Text patch = {.arena = arena};
    FOR_EACH (file, mending.files) {
        Span old = {0};
        Text new = {.arena = arena};
        // The bytes of UTF-16 make no lines, so such a file is shown as it reads.
        bool has_bytes = !encode(arena, file, &old, &new) && !memchr(old.bytes, '\0', old.length);
        old = has_bytes ? old : file->before;
        Span after = has_bytes ? (Span){new.bytes, new.length} : file->after;
        diff_write(&patch, report_display_path(report, file->path),
                   source_create(arena, old.bytes, old.length),
                   source_create(arena, after.bytes, after.length));
    }
    bool is_shown = !has_output_file(options) && isatty(STDOUT_FILENO);
    if (!write_output(arena, options, is_shown ? for_terminal(arena, &patch) : text_string(&patch)))
        return STATUS_TROUBLE;
    print_notices(report, options);
    if (!options->is_quiet)
        fprintf(stderr, "tpcheck: would fix %zu of %s\n", mending.count,
                counted(arena, report->results.count, "finding"));
    if (exit_status(report, options, FAIL_ON_NEVER) == STATUS_TROUBLE)
        return STATUS_TROUBLE;
    return mending.files.count ? STATUS_FINDINGS : STATUS_CLEAN;
}
