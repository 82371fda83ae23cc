// Files with fixes applied in memory, and how their findings compare with those from before.
#include "run/draft.h"

#include <string.h>

#include "fix/placement.h"

FindingKey finding_key(const Finding *finding)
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

const Result *draft_find(const MendDraft *draft, FindingKey key)
{
    FOR_EACH (result, draft->run.project->report->results)
        if (is_same(finding_key(&result->finding), key) && result->finding.level > LEVEL_NOTE)
            return result;
    return NULL;
}

const Result *draft_find_gain(const MendDraft *draft)
{
    FOR_EACH (result, draft->run.project->report->results) {
        FindingKey key = finding_key(&result->finding);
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

bool check_shows_less(const CheckRun *now, const CheckRun *before)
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

FindingKeyList finding_keys_follow(Report *report, const TextFix *fix, FindingKeyList keys)
{
    FindingKeyList moved = {0};
    FOR_EACH (key, keys)
        VECTOR_PUSH(report->arena, moved,
                    (FindingKey){key->rule, key->level, fix_follow(&report->sources, fix, key->location),
                                 fix_follow(&report->sources, fix, key->cause)});
    return moved;
}

MendDraft draft_apply(Arena *arena, const MendDraft *draft, const TextFix *fix)
{
    Report *report = draft->run.project->report;
    MendDraft next = {.goals = finding_keys_follow(report, fix, draft->goals),
                      .allowed = finding_keys_follow(report, fix, draft->allowed)};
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

static Span copy_span(Arena *arena, Span span)
{
    return (Span){text_copy_bytes(arena, span.bytes, span.length), span.length};
}

void draft_keep(Arena *arena, const MendDraft *draft, MendDraft *kept)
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
    kept->run = draft->run;
    // Following a key keeps its strings.
    memcpy(kept->goals.items, draft->goals.items, draft->goals.count * sizeof(FindingKey));
}
