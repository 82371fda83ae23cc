// Everything that a run has to say, ready for a writer.
#ifndef TPCHECK_REPORT_REPORT_H
#define TPCHECK_REPORT_REPORT_H

#include "report/coverage.h"
#include "report/finding.h"
#include "report/sources.h"

// How to compile the translation unit that gave a finding.
typedef struct {
    const char *path;
    StringList flags; // as nvcc takes them
    const char *architecture;
} UnitOrigin;

// What tpverify saw.
typedef struct {
    const char *status; // NULL when it was not asked
    const char *evidence;
    const char *json; // the whole object, or NULL if it has no more than the two above
} Verdict;

// The range may be empty. The text has the file's own line endings.
typedef struct {
    Location range;
    const char *text;
} Replacement;
typedef VECTOR(Replacement) ReplacementList;

// A Fix, spelt out for the text of its files. The replacements are in order, and do not overlap.
typedef struct {
    const char *description;
    ReplacementList replacements;
} TextFix;
typedef VECTOR(TextFix) TextFixList;

typedef struct {
    Finding finding;
    const UnitOrigin *origin;
    CheckedFunctionList subjects; // its own and its duplicates', each with the sight that its unit had of it
    StringList uses; // the kernels that reach it through calls; a baseline hides only those it knows
    TextFixList fixes;
    const char *fingerprint;
    const char *line_hash; // of a result that was read back, whose file may not be at hand
    Verdict verdict;
} Result;
typedef VECTOR(Result) ResultList;

typedef struct {
    const char *replay;
    const UnitOrigin *origin;
    Verdict verdict;
} ReportedLaunch;

typedef enum {
    NOTICE_NOT_CHECKED,
    NOTICE_BAD_INPUT,
    NOTICE_SETUP,
    NOTICE_PARSE_ERROR,
    NOTICE_LIMIT,
    NOTICE_LOST_SITE,
    NOTICE_UNDECIDED_SITE,
    NOTICE_GUESSED_SITE,
    NOTICE_DROPPED_SITE,
    NOTICE_UNUSED_SITE,
    NOTICE_DISABLED_SITE,
    NOTICE_BAD_SUPPRESSION,
    NOTICE_STALE_SUPPRESSION,
    NOTICE_KIND_COUNT,
} NoticeKind;

// Something to say about the run rather than about a bug. An error makes the exit status 2.
typedef struct {
    NoticeKind kind;
    Location location; // may lack a line, or a path
    const char *message;
} Notice;

typedef struct {
    const char *id, *summary, *page;
    Level level;
} RuleDescription;

typedef struct {
    Arena *arena;
    SourceFiles sources;
    const char *root; // the repository, which paths in machine-readable formats start from
    const char *working_directory;
    VECTOR(RuleDescription) rules;
    ResultList results;
    VECTOR(Notice) notices;
    Coverage coverage;
    bool has_launches;
    VECTOR(ReportedLaunch) launches;
    unsigned shard, shard_count;           // 0 unless the run is one part of several
    CheckedFunctionList checked_functions; // the best sight at each, which merging the parts needs
} Report;

const char *level_name(Level level);
bool level_named(const char *name, Level *level);

const char *notice_id(NoticeKind kind);
Level notice_level(NoticeKind kind);

// What to say of a site that was not checked.
NoticeKind notice_for_outcome(SiteOutcome outcome);

// The reverse; OUTCOME_CHECKED for a notice about something else.
SiteOutcome outcome_for_notice(NoticeKind kind);

// The remark that is part of the finding's identity, or NULL.
const Remark *finding_cause(const Finding *finding);

void report_notice(Report *report, NoticeKind kind, Location location, const char *message);
size_t report_count_notices(const Report *report, NoticeKind kind);
bool report_has_failed(const Report *report);
bool report_fails_strict(const Report *report);

// Relative to the repository, or absolute outside it.
const char *report_repository_path(const Report *report, const char *path);

// The shortest way for someone in the working directory to name the file.
const char *report_display_path(const Report *report, const char *path);

#endif
