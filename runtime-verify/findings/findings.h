// Findings as tpverify reads them from SARIF (docs/sarif.md), and writes them back with verdicts.
#ifndef TPVERIFY_FINDINGS_FINDINGS_H
#define TPVERIFY_FINDINGS_FINDINGS_H

#include <jansson.h>
#include <stdio.h>

#include "runtime-verify/findings/verdict.h"
#include "runtime-verify/ptx/sites.h"

typedef enum {
    FINDING_UNREADABLE, // its verdict already says why
    FINDING_BARRIER,
    FINDING_WARP,
    FINDING_CROSS_BLOCK,
    FINDING_GRID_LAUNCH,
    FINDING_GRID_DIVERGENCE,
    FINDING_GRID_SPIN,
    FINDING_RACE,
    FINDING_EARLY_READ,
    FINDING_EARLY_FLAG,
    FINDING_BARRIER_MISMATCH,
    FINDING_LAUNCH, // no finding, but a launch to run as a control
    FINDING_PENDING_COPY,
    FINDING_PAGEABLE_COPY,
    FINDING_IMPLICIT_SYNC,
    FINDING_WRONG_STREAM,
    FINDING_STREAM_RACE,
} FindingKind;

typedef struct {
    FindingKind kind;
    json_t *result; // NULL for a launch
    json_t *replay;
    LineList sites;  // where the harm is: the barrier, the read, the use or release, the call
    LineList causes; // the write, the copy, the other access or the earlier work
    LineList inner;  // those of both that lie in a helper which the others call
    bool has_ticket, is_release, uses_source_lane;
    bool is_second_store; // its site is no read, but a store that another block's may undo
    bool is_work;         // its site queues work on a stream
    GpuVerdict verdict;
} SarifFinding;

typedef struct {
    json_t *sarif;
    const char *root; // where relative paths start
    VECTOR(SarifFinding) list;
} SarifFindings;

// Returns NULL, or what is wrong with the file. The root may be NULL.
const char *findings_read(Arena *arena, const char *path, const char *root, bool with_launches,
                          SarifFindings *findings);
void findings_close(SarifFindings *findings);

bool finding_is_host(const SarifFinding *finding);

// A member's text, or the fallback if it is no string.
const char *member_text(const json_t *object, const char *name, const char *fallback);
json_int_t member_integer(const json_t *object, const char *name);

// Adds the accesses and spins that the finding needs probed.
void finding_plan(Arena *arena, const SarifFinding *finding, ProbePlan *plan);

// The verdict that the file already held, or not-run.
GpuVerdict finding_earlier_verdict(Arena *arena, const SarifFinding *finding);

// On failure, errno says why.
bool findings_write(Arena *arena, const SarifFindings *findings, const char *path);

void findings_print(Arena *arena, const SarifFindings *findings, FILE *stream);

// 1 if there is a warning or an error, whatever its verdict, or if a control showed a fault; else 0.
int findings_exit_status(const SarifFindings *findings);

#endif
