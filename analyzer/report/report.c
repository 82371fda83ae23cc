// The vocabulary that the writers share: levels, notices and paths.
#include "report/report.h"

#include "support/path.h"
#include "support/text.h"

static const char *const level_names[] = {"note", "warning", "error"};

static const struct {
    const char *id;
    Level level;
} notice_kinds[NOTICE_KIND_COUNT] = {
    [NOTICE_NOT_CHECKED] = {"file-not-checked", LEVEL_ERROR},
    [NOTICE_BAD_INPUT] = {"bad-input", LEVEL_ERROR},
    [NOTICE_SETUP] = {"setup", LEVEL_NOTE},
    [NOTICE_PARSE_ERROR] = {"parse-error", LEVEL_NOTE},
    [NOTICE_LIMIT] = {"limit-reached", LEVEL_WARNING},
    [NOTICE_LOST_SITE] = {"site-lost", LEVEL_WARNING},
    [NOTICE_UNDECIDED_SITE] = {"site-undecided", LEVEL_NOTE},
    [NOTICE_GUESSED_SITE] = {"site-guessed", LEVEL_NOTE},
    [NOTICE_DROPPED_SITE] = {"site-dropped", LEVEL_NOTE},
    [NOTICE_UNUSED_SITE] = {"site-unused", LEVEL_NOTE},
    [NOTICE_DISABLED_SITE] = {"site-disabled", LEVEL_NOTE},
    [NOTICE_BAD_SUPPRESSION] = {"bad-suppression", LEVEL_WARNING},
    [NOTICE_STALE_SUPPRESSION] = {"stale-suppression", LEVEL_WARNING},
};

const char *level_name(Level level)
{
    return level_names[level];
}

bool level_named(const char *name, Level *level)
{
    for (size_t i = 0; i < COUNT_OF(level_names); i++)
        if (text_equal(name, level_names[i])) {
            *level = (Level)i;
            return true;
        }
    return false;
}

const char *notice_id(NoticeKind kind)
{
    return notice_kinds[kind].id;
}

Level notice_level(NoticeKind kind)
{
    return notice_kinds[kind].level;
}

NoticeKind notice_for_outcome(SiteOutcome outcome)
{
    static const NoticeKind kinds[OUTCOME_COUNT] = {
        [OUTCOME_DISABLED] = NOTICE_DISABLED_SITE,   [OUTCOME_UNUSED] = NOTICE_UNUSED_SITE,
        [OUTCOME_DROPPED] = NOTICE_DROPPED_SITE,     [OUTCOME_LOST] = NOTICE_LOST_SITE,
        [OUTCOME_GUESSED] = NOTICE_GUESSED_SITE,     [OUTCOME_CHECKED] = NOTICE_KIND_COUNT,
        [OUTCOME_UNDECIDED] = NOTICE_UNDECIDED_SITE, [OUTCOME_CUT_SHORT] = NOTICE_LIMIT,
    };
    return kinds[outcome];
}

SiteOutcome outcome_for_notice(NoticeKind kind)
{
    for (SiteOutcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        if (notice_for_outcome(outcome) == kind)
            return outcome;
    return OUTCOME_CHECKED;
}

const Remark *finding_cause(const Finding *finding)
{
    FOR_EACH (remark, finding->remarks)
        if (remark->is_cause)
            return remark;
    return NULL;
}

void report_notice(Report *report, NoticeKind kind, Location location, const char *message)
{
    VECTOR_PUSH(report->arena, report->notices, (Notice){kind, location, message});
}

size_t report_count_notices(const Report *report, NoticeKind kind)
{
    size_t count = 0;
    FOR_EACH (notice, report->notices)
        count += notice->kind == kind;
    return count;
}

bool report_has_failed(const Report *report)
{
    FOR_EACH (notice, report->notices)
        if (notice_level(notice->kind) == LEVEL_ERROR)
            return true;
    return false;
}

bool report_fails_strict(const Report *report)
{
    FOR_EACH (notice, report->notices)
        if (outcome_fails_strict(outcome_for_notice(notice->kind)))
            return true;
    return false;
}

const char *report_repository_path(const Report *report, const char *path)
{
    const char *rest = path_below(path, report->root);
    return rest && *rest ? rest : path;
}

const char *report_display_path(const Report *report, const char *path)
{
    bool is_near = path_below(path, report->working_directory) ||
                   (path_below(path, report->root) && path_below(report->working_directory, report->root));
    return is_near ? path_relative(report->arena, path, report->working_directory) : path;
}
