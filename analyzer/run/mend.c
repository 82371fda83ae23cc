// Trying fixes on copies of the files, and keeping those that a new check bears out.
#include "run/mend.h"

#include <string.h>

#include "fix/placement.h"
#include "support/files.h"
#include "support/interrupts.h"

// A finding may hide the next one, as the first missing barrier of a loop hides the second. So a fix may be
// followed by others, which have to succeed with it.
enum { LONGEST_CHAIN = 3, MOST_CHECKS_FOR_A_FINDING = 24 };

// What tells a finding from the others while the text around it moves.
typedef struct {
    const char *rule;
    Level level;
    Location location, cause;
} FindingKey;
typedef VECTOR(FindingKey) FindingKeyList;

// The files with some fixes applied, and what checking them gave.
typedef struct {
    MendedFileList files;
    StringList descriptions;
    FindingKeyList goals;   // the findings to mend, where they now are
    FindingKeyList allowed; // what the files had before the fix that is being tried
    CheckRun run;           // its project is NULL until it is checked
} MendDraft;

typedef struct {
    Arena *arena; // for one finding
    const CheckRun *original;
    Settings settings;
    size_t goal;
    const CheckRun *before;
    int checks_left;
} Mender;

static FindingKey key_of(const Finding *finding)
{
    const Remark *cause = finding_cause(finding);
    return (FindingKey){finding->rule, finding->level, finding->location,
                        cause ? cause->location : (Location){0}};
}

static bool is_same(FindingKey left, FindingKey right)
{
    return text_equal(left.rule, right.rule) && location_compare(left.location, right.location) == 0 &&
           location_compare(left.cause, right.cause) == 0;
}

static const Result *find_result(const MendDraft *draft, FindingKey key)
{
    FOR_EACH (result, draft->run.project->report->results)
        if (is_same(key_of(&result->finding), key) && result->finding.level > LEVEL_NOTE)
            return result;
    return NULL;
}

static const Result *find_gain(const MendDraft *draft)
{
    FOR_EACH (result, draft->run.project->report->results) {
        FindingKey key = key_of(&result->finding);
        bool is_allowed = key.level == LEVEL_NOTE;
        FOR_EACH (old, draft->allowed)
            is_allowed |= is_same(*old, key) && key.level <= old->level;
        if (!is_allowed)
            return result;
    }
    return NULL;
}

static size_t count_guessed_names(const CheckRun *run)
{
    size_t count = 0;
    FOR_EACH (job, run->plan->jobs)
        count += job->result.invented_names.count;
    return count;
}

// A finding also goes away when its code no longer parses, or can no longer be decided.
static bool shows_less(const CheckRun *now, const CheckRun *before)
{
    const Report *new = now->project->report, *old = before->project->report;
    if (report_has_failed(new) ||
        report_count_notices(new, NOTICE_PARSE_ERROR) > report_count_notices(old, NOTICE_PARSE_ERROR))
        return true;
    for (SiteKind kind = 0; kind < SITE_KIND_COUNT; kind++) {
        const size_t *is = new->coverage.counts[kind], *was = old->coverage.counts[kind];
        // The search for races in a kernel goes on to other accesses once it is past the one that was mended.
        if (is[OUTCOME_LOST] > was[OUTCOME_LOST] || is[OUTCOME_CUT_SHORT] > was[OUTCOME_CUT_SHORT] ||
            (kind != SITE_KERNEL && is[OUTCOME_UNDECIDED] > was[OUTCOME_UNDECIDED]))
            return true;
    }
    return !now->plan || now->tally.suppressed > before->tally.suppressed ||
           count_guessed_names(now) > count_guessed_names(before);
}

static void check_draft(Mender *mender, MendDraft *draft)
{
    Arena *arena = mender->arena;
    FileSource *files = ARENA_NEW(arena, FileSource);
    files->below = mender->original->project->settings->files;
    FOR_EACH (file, draft->files)
        file_source_set(arena, files, file->path, file->after.bytes, file->after.length);
    Settings *settings = arena_copy(arena, &mender->settings, sizeof *settings);
    settings->files = files;
    draft->run = check_run(arena, settings);
    mender->checks_left--;
}

static FindingKeyList follow_keys(Report *report, const TextFix *fix, FindingKeyList keys)
{
    FindingKeyList moved = {0};
    FOR_EACH (key, keys)
        VECTOR_PUSH(report->arena, moved,
                    (FindingKey){key->rule, key->level, fix_follow(&report->sources, fix, key->location),
                                 fix_follow(&report->sources, fix, key->cause)});
    return moved;
}

static MendDraft apply(Arena *arena, const MendDraft *draft, const TextFix *fix)
{
    Report *report = draft->run.project->report;
    MendDraft next = {.goals = follow_keys(report, fix, draft->goals),
                      .allowed = follow_keys(report, fix, draft->allowed)};
    FOR_EACH (description, draft->descriptions)
        VECTOR_PUSH(arena, next.descriptions, *description);
    VECTOR_PUSH(arena, next.descriptions, fix->description);
    FOR_EACH (file, draft->files)
        VECTOR_PUSH(arena, next.files,
                    (MendedFile){file->path, file->before, fix_apply(&report->sources, fix, file->path)});
    FOR_EACH (replacement, fix->replacements) {
        const char *path = replacement->range.path;
        bool is_listed = false;
        FOR_EACH (file, next.files)
            is_listed |= text_equal(file->path, path);
        const SourceFile *source = sources_get(&report->sources, path);
        if (!is_listed)
            VECTOR_PUSH(
                arena, next.files,
                (MendedFile){path, {source->text, source->size}, fix_apply(&report->sources, fix, path)});
    }
    return next;
}

typedef enum { FIX_HAS_NO_PLACE, FIX_FAILS, FIX_WORKS, FIX_GAINS } FixEffect;

static FixEffect try_fix(Mender *mender, const MendDraft *draft, const Result *result, const Fix *fix,
                         unsigned outwards, MendDraft *next)
{
    Report *report = draft->run.project->report;
    TextFix placed;
    if (mender->checks_left <= 0 || interrupts_pending() ||
        !fix_place(&report->sources, fix, outwards, &placed) ||
        !fix_is_permitted(mender->original->project, &placed))
        return FIX_HAS_NO_PLACE;
    *next = apply(mender->arena, draft, &placed);
    check_draft(mender, next);
    FindingKey key = key_of(&result->finding);
    key = follow_keys(report, &placed, (FindingKeyList){&key, 1, 1}).items[0];
    if (shows_less(&next->run, mender->before) || find_result(next, key) ||
        find_result(next, next->goals.items[mender->goal]))
        return FIX_FAILS;
    return find_gain(next) ? FIX_GAINS : FIX_WORKS;
}

// Replaces the draft with one in which the result is mended, if there is one.
static bool mend(Mender *mender, MendDraft *draft, const Result *result, int chain)
{
    SourceFiles *sources = &draft->run.project->report->sources;
    FOR_EACH (fix, result->finding.fixes) {
        MendDraft next, hoisted;
        FixEffect effect;
        for (unsigned outwards = 0;
             (effect = try_fix(mender, draft, result, fix, outwards, &next)) != FIX_HAS_NO_PLACE;
             outwards++) {
            // One wait before a loop is better than one on each trip.
            while (effect == FIX_WORKS && fix_is_in_loop(sources, fix, outwards) &&
                   try_fix(mender, draft, result, fix, ++outwards, &hoisted) == FIX_WORKS)
                next = hoisted;
            if (effect == FIX_WORKS || (effect == FIX_GAINS && chain + 1 < LONGEST_CHAIN &&
                                        mend(mender, &next, find_gain(&next), chain + 1))) {
                *draft = next;
                return true;
            }
        }
    }
    return false;
}

static bool job_reads(const Job *job, const char *path)
{
    return text_equal(job->path, path) || string_list_contains(&job->result.user_files, path);
}

// The named files that read the finding's file, or one that a fix would change.
static StringList concerned_paths(Arena *arena, const CheckRun *run, const Result *result)
{
    StringList paths = {0};
    FOR_EACH (job, run->plan->jobs) {
        bool is_concerned =
            job_reads(job, result->finding.location.path) || job_reads(job, result->origin->path);
        FOR_EACH (fix, result->finding.fixes)
            FOR_EACH (edit, fix->edits)
                is_concerned |= edit->location.path && job_reads(job, edit->location.path);
        if (is_concerned && !job->is_supporting && !string_list_contains(&paths, job->path))
            VECTOR_PUSH(arena, paths, job->path);
    }
    return paths.count ? paths : run->project->settings->paths;
}

// A barrier in the wrong place is a bug whether or not the user looks for such bugs.
static Settings strictest_settings(Arena *arena, const CheckRun *run)
{
    Settings settings = *run->project->settings;
    settings.selected = settings.ignored = (StringList){0};
    for (const Rule *rule = rules; rule->id; rule++)
        VECTOR_PUSH(arena, settings.selected, rule->id);
    settings.shard = settings.shard_count = 0;
    settings.shows_progress = settings.lists_stale = false;
    return settings;
}

static Span copy_span(Arena *arena, Span span)
{
    return (Span){text_copy_bytes(arena, span.bytes, span.length), span.length};
}

// Takes what is needed of a draft out of its finding's arena.
static void keep(Arena *arena, const MendDraft *draft, MendDraft *kept)
{
    for (size_t i = 0; i < draft->files.count; i++) {
        const MendedFile *file = &draft->files.items[i];
        if (i == kept->files.count)
            VECTOR_PUSH(
                arena, kept->files,
                (MendedFile){.path = text_copy(arena, file->path), .before = copy_span(arena, file->before)});
        kept->files.items[i].after = copy_span(arena, file->after);
    }
    for (size_t i = kept->descriptions.count; i < draft->descriptions.count; i++)
        VECTOR_PUSH(arena, kept->descriptions, text_copy(arena, draft->descriptions.items[i]));
    // Following a key keeps its strings.
    memcpy(kept->goals.items, draft->goals.items, draft->goals.count * sizeof(FindingKey));
}

// Returns whether the goal's finding is gone, by a fix of its own or by an earlier one.
static bool pursue(Arena *arena, Mender *mender, MendDraft *kept)
{
    MendDraft draft = *kept;
    check_draft(mender, &draft);
    if (!draft.run.plan || report_has_failed(draft.run.project->report))
        return false;
    const Result *result = find_result(&draft, draft.goals.items[mender->goal]);
    if (!result)
        return kept->files.count > 0;
    FOR_EACH (each, draft.run.project->report->results)
        VECTOR_PUSH(mender->arena, draft.allowed, key_of(&each->finding));
    mender->before = arena_copy(mender->arena, &draft.run, sizeof draft.run);
    if (!mend(mender, &draft, result, 0))
        return false;
    keep(arena, &draft, kept);
    return true;
}

Mending mend_results(Arena *arena, const CheckRun *run, const Result *results, size_t count)
{
    Mender mender = {.original = run, .settings = strictest_settings(arena, run)};
    sigset_t before = interrupts_hold();
    // Even with no cache, the checks share their precompiled headers.
    const char *temporary = mender.settings.no_cache ? folder_create_temporary(arena) : NULL;
    if (temporary) {
        mender.settings.no_cache = false;
        mender.settings.cache_directory = temporary;
    }
    MendDraft kept = {0};
    for (size_t i = 0; i < count; i++)
        VECTOR_PUSH(arena, kept.goals, key_of(&results[i].finding));
    size_t gone = 0;
    for (; mender.goal < count && !interrupts_pending(); mender.goal++) {
        const Result *result = &results[mender.goal];
        if (!result->fixes.count || result->finding.level == LEVEL_NOTE)
            continue;
        mender.arena = arena_create();
        mender.settings.paths = concerned_paths(mender.arena, run, result);
        mender.checks_left = MOST_CHECKS_FOR_A_FINDING;
        gone += pursue(arena, &mender, &kept);
        arena_destroy(mender.arena);
    }
    if (temporary)
        folder_remove(temporary);
    interrupts_release(&before);
    return (Mending){kept.files, kept.descriptions, gone};
}
