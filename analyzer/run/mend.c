// Trying fixes on copies of the files, and keeping those that a new check bears out.
#include "run/mend.h"

#include "fix/placement.h"
#include "support/files.h"
#include "support/interrupts.h"

// A finding may hide the next one, as the first missing barrier of a loop hides the second. So a fix may be
// followed by others, which have to succeed with it.
enum { LONGEST_CHAIN = 3, MOST_CHECKS_FOR_A_FINDING = 24 };

typedef struct {
    Arena *arena; // for one finding
    const CheckRun *original;
    Settings settings;
    size_t goal;
    CheckRun before;
    int checks_left;
} Mender;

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
    *next = draft_apply(mender->arena, draft, &placed);
    check_draft(mender, next);
    FindingKey key = finding_key(&result->finding);
    key = finding_keys_follow(report, &placed, (FindingKeyList){&key, 1, 1}).items[0];
    if (check_shows_less(&next->run, &mender->before) || draft_find(next, key) ||
        draft_find(next, next->goals.items[mender->goal]))
        return FIX_FAILS;
    return draft_find_gain(next) ? FIX_GAINS : FIX_WORKS;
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
                                        mend(mender, &next, draft_find_gain(&next), chain + 1))) {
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

static bool changes_only_calls(const Fix *fix)
{
    FOR_EACH (edit, fix->edits)
        if (edit->kind <= EDIT_END_OF_BODY)
            return false;
    return true;
}

static void add_new_edit(Arena *arena, EditList *edits, Edit edit)
{
    FOR_EACH (known, *edits)
        if (known->kind == edit.kind && text_equal(known->text, edit.text) &&
            (edit.kind == EDIT_INCLUDE ? text_equal(known->location.path, edit.location.path)
                                       : location_compare(known->location, edit.location) == 0))
            return;
    VECTOR_PUSH(arena, *edits, edit);
}

// A file that forgets its stream does so many times. Unlike one barrier, one such fix makes no other
// needless, so they can share a check.
static bool mend_together(Mender *mender, MendDraft *draft, const Result *first)
{
    if (!first->finding.fixes.count || !changes_only_calls(first->finding.fixes.items))
        return false;
    Fix all = {.description = first->finding.fixes.items[0].description};
    VECTOR(size_t) goals = {0};
    for (size_t goal = mender->goal; goal < draft->goals.count; goal++) {
        const Result *result = draft_find(draft, draft->goals.items[goal]);
        if (!result || !result->fixes.count || !changes_only_calls(result->finding.fixes.items) ||
            !text_equal(result->finding.location.path, first->finding.location.path))
            continue;
        VECTOR_PUSH(mender->arena, goals, goal);
        FOR_EACH (edit, result->finding.fixes.items[0].edits)
            add_new_edit(mender->arena, &all.edits, *edit);
    }
    MendDraft next;
    if (goals.count < 2 || try_fix(mender, draft, first, &all, 0, &next) != FIX_WORKS)
        return false;
    FOR_EACH (goal, goals)
        if (draft_find(&next, next.goals.items[*goal]))
            return false;
    *draft = next;
    return true;
}

// Returns whether the goal's finding is gone, by a fix of its own or by an earlier one.
static bool pursue(Arena *arena, Mender *mender, MendDraft *kept)
{
    if (!kept->run.project)
        check_draft(mender, kept);
    if (!kept->run.plan || report_has_failed(kept->run.project->report))
        return false;
    MendDraft draft = *kept;
    const Result *result = draft_find(&draft, draft.goals.items[mender->goal]);
    if (!result)
        return kept->files.count > 0;
    FOR_EACH (each, draft.run.project->report->results)
        VECTOR_PUSH(mender->arena, draft.allowed, finding_key(&each->finding));
    mender->before = kept->run;
    if (!mend_together(mender, &draft, result) && !mend(mender, &draft, result, 0))
        return false;
    draft_keep(arena, &draft, kept);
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
        VECTOR_PUSH(arena, kept.goals, finding_key(&results[i].finding));
    size_t gone = 0;
    Arena *of_last_check = arena_create();
    for (; mender.goal < count && !interrupts_pending(); mender.goal++) {
        const Result *result = &results[mender.goal];
        if (!result->fixes.count || result->finding.level == LEVEL_NOTE)
            continue;
        // The last check serves the next finding too, if that is in the same files.
        StringList paths = concerned_paths(arena, run, result);
        if (!text_equal(text_join(arena, &paths, "\n", "\n"),
                        text_join(arena, &mender.settings.paths, "\n", "\n")))
            kept.run = (CheckRun){0};
        mender.settings.paths = paths;
        mender.arena = arena_create();
        mender.checks_left = MOST_CHECKS_FOR_A_FINDING;
        gone += pursue(arena, &mender, &kept);
        Arena *unused = kept.run.project->arena == mender.arena ? of_last_check : mender.arena;
        of_last_check = kept.run.project->arena;
        arena_destroy(unused);
    }
    arena_destroy(of_last_check);
    if (temporary)
        folder_remove(temporary);
    interrupts_release(&before);
    return (Mending){kept.files, kept.descriptions, gone};
}
