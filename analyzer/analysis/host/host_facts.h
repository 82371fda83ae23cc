// What the host analyses found in a translation unit, for the rules to word.
#ifndef TPCHECK_ANALYSIS_HOST_HOST_FACTS_H
#define TPCHECK_ANALYSIS_HOST_HOST_FACTS_H

#include "analysis/host/provenance.h"
#include "analysis/unit_graphs.h"

// Why something that looks like a wait does not cover a copy. Later kinds explain more.
typedef enum {
    MISS_NONE,
    MISS_TOO_EARLY, // the wait comes before the copy
    MISS_NO_WAIT,   // a call that is often taken for one
    MISS_SKIPPED,   // a test leads past the wait
    MISS_OTHER_STREAM,
    MISS_OTHER_DEVICE,
    MISS_NON_BLOCKING, // a wait for the legacy stream
    MISS_EVENT,        // not recorded behind the copy
    MISS_QUERY,
} MissKind;

typedef struct {
    MissKind kind;
    const Step *step;
    const Step *record; // of MISS_EVENT: the event's latest, or NULL
    const Block *test;  // of MISS_SKIPPED
} Miss;

// A use or release of a buffer that a copy may still be using.
typedef struct {
    const Step *step;
    BufferUse kind;
    bool is_presumed;
    Miss miss;
    const Step *incidental_wait; // a free that waits in practice, or NULL
} Hazard;

// An asynchronous copy between host and device.
typedef struct {
    const Step *step;
    const Step *start; // where it is queued: itself, or the launch of the graph that captured it
    bool is_repeated, changes_stream; // in a loop
    Provenance origin;                // of the host's buffer
    VECTOR(Hazard) hazards;           // the most telling first
    bool is_never_awaited;            // a pageable buffer, or the program, can end first
    const Step *buffer_end;           // or NULL for the program's end
} AsyncCopy;

typedef enum { SETTING_PLAIN, SETTING_PIPELINE, SETTING_CAPTURE } CallSetting;

// A call that makes the host wait, holds up other streams, or breaks a capture.
typedef struct {
    const Step *step;
    CallSetting setting;
    const Step *cause; // work that the loop queues on another stream, or the start of the capture
    bool uses_legacy_stream;
    const AsyncCopy *copy; // if it is one
} BlockingCall;

typedef struct HostFacts {
    VECTOR(const AsyncCopy *) copies;
    VECTOR(BlockingCall) blocking_calls;
} HostFacts;

HostFacts *analyze_host(Arena *arena, const Module *module, UnitGraphs *unit,
                        const ProjectCalls *project_calls);

// Whether the copy has a hazard that nothing covers, even in practice.
bool copy_is_misused(const AsyncCopy *copy);

// The parts of analyze_host, each in its own file. They set HostGraph.hit_limit when they give up.
AsyncCopy *follow_copy(HostGraph *host, ProvenanceTable *provenances, const Step *step, const Step *start);

// By effect id: the start of a capture that the step would break, or that records it.
typedef struct {
    const Step **broken, **recorded;
} Captures;
Captures find_captures(HostGraph *host, ProvenanceTable *provenances);

// By effect id: work on another stream that the step holds up, in a loop that feeds several.
const Step **find_pipeline_stalls(HostGraph *host, ProvenanceTable *provenances);

#endif
