// What the writer of SARIF shares with the code that reads it back. docs/sarif.md describes the format.
#ifndef TPCHECK_REPORT_SARIF_H
#define TPCHECK_REPORT_SARIF_H

#include "report/json.h"
#include "report/report.h"

enum { SARIF_PROPERTIES_VERSION = 1 };

extern const char *const sarif_site_names[SITE_KIND_COUNT];
extern const char *const sarif_outcome_names[OUTCOME_COUNT];

// By the numbers that a shard's rows have for them, which never change.
extern const SiteKind sarif_site_kinds[SITE_KIND_COUNT];
extern const SiteOutcome sarif_outcomes[OUTCOME_COUNT];

json_t *sarif_coverage(const Coverage *coverage);

void sarif_add_verdict(Arena *arena, json_t *object, const Verdict *verdict);

// Finding.replay, or a launch, with its version and translation unit and with paths as SARIF has them.
json_t *sarif_replay(Report *report, const char *replay, const UnitOrigin *origin);

// What merging needs to know of a run that is one shard, and of each of its results.
json_t *sarif_shard(Report *report);
json_t *sarif_sight(Report *report, const Result *result);

// Adds what a log of tpcheck's or tpverify's says to the report, with its paths taken from the report's
// repository, and sets the report's shard. Returns false, with a notice, for a file that is no such log.
bool sarif_read(Report *report, const char *path);

// Reads the logs of several runs as the one run that they are parts of. Each shard that is missing gets a
// notice. Returns false if no log could be read.
bool sarif_merge(Report *report, const StringList *paths);

// A path as SARIF has it: percent-encoded, and relative to the repository if it lies within.
const char *sarif_uri(const Report *report, const char *path);

#endif
