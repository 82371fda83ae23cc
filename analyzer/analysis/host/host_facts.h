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
    const char *guess;                // what was taken for granted to find it awaited, or NULL
    const Step *buffer_end;           // or NULL for the program's end
} AsyncCopy;

typedef enum {
    SETTING_PLAIN,
    SETTING_OPERATOR,     // in a PyTorch operator, which its caller may capture
    SETTING_ELEMENT_LOOP, // a loop reads an array back one element at a time
    SETTING_PIPELINE,
    SETTING_CALLER_CAPTURE, // where the function has found that its stream is being captured
    SETTING_CAPTURE,
} CallSetting;

// A call that makes the host wait, holds up other streams, or breaks a capture.
typedef struct {
    const Step *step;
    CallSetting setting;
    const Step *cause; // work that the loop queues on another stream, or what shows the capture; or NULL
    bool uses_legacy_stream;
    const AsyncCopy *copy; // if it is one
    // Where a loop's helpers stall it at many places, the first few speak for the rest.
    bool is_spoken_for, speaks_for_more;
} BlockingCall;

// Where the stream that a function's work is expected on shows.
typedef struct {
    StreamSource source;
    const Step *step;
    const char *text; // names it in that function; or NULL
    const LinearForm *form;
    StreamKind kind;
} ExpectedStream;

// Why work that misses the function's stream does no harm.
typedef enum {
    EXCUSE_NONE,
    EXCUSE_WAITS,           // waits or events keep it in order
    EXCUSE_BLOCKING_STREAM, // the legacy stream orders it
    EXCUSE_NULL_CALLERS,
    EXCUSE_READ_BACK,  // a helper fetches a result and waits, for a function that queues nothing else
    EXCUSE_BUILD_FLAG, // launches that name no stream, beside calls that name the thread's own
    EXCUSE_JOIN,       // the function spreads work over several streams, which the legacy stream may join
    EXCUSE_DELIBERATE, // asked for by name, or the other arm of a choice that names the stream
} Excuse;

// Work that misses the stream of the function that queues it.
typedef struct {
    const Step *step;
    const Frame *frame;   // of the function that has the stream
    const Frame *dropped; // the inlined call that was not given it, or NULL
    ExpectedStream expected;
    const Step *capture;       // that the work is missing from, or NULL
    const Step *other_binding; // where another function sets the stream of such a handle, or NULL
    Excuse excuse;
    bool is_on_default;
} MisplacedWork;

typedef enum {
    RACE_BETWEEN_STREAMS,
    RACE_WITH_HOST,
    RACE_WITH_FREE,
    RACE_WITH_TENSOR_END,
    RACE_WITH_CALLER,  // the earlier work is whatever the caller has queued on the function's stream
    RACE_AFTER_RETURN, // the later work is the caller's, and it has no way to wait for the earlier
} StreamRaceKind;

typedef enum { RACE_POSSIBLE, RACE_LIKELY, RACE_CERTAIN } RaceCertainty;

// Two uses of the same memory with nothing to order them.
typedef struct {
    StreamRaceKind kind;
    RaceCertainty certainty;
    const Step *earlier, *later;
    const DeviceAccess *memory; // the earlier step's; NULL where the other party is the caller
    bool earlier_writes, later_writes;
    const Step *skipped;     // an order that a test leads past, or NULL
    ExpectedStream expected; // where the other party is the caller
} StreamRace;

typedef struct HostFacts {
    VECTOR(MisplacedWork) misplaced;
    VECTOR(StreamRace) races;
    VECTOR(const AsyncCopy *) copies;
    VECTOR(BlockingCall) blocking_calls;
} HostFacts;

HostFacts *analyze_host(Arena *arena, const Module *module, UnitGraphs *unit,
                        const ProjectCalls *project_calls);

// Whether the copy has a hazard that nothing covers, even in practice.
bool copy_is_misused(const AsyncCopy *copy);

// The parts of analyze_host, each in its own file. They set HostGraph.hit_limit when they give up.
AsyncCopy *follow_copy(HostGraph *host, ProvenanceTable *provenances, const Step *step, const Step *start);

// By effect id: the start of a capture that the step would break, that records it, or that it runs outside
// of.
typedef struct {
    const Step **broken, **recorded, **escaped;
} Captures;
Captures find_captures(HostGraph *host, ProvenanceTable *provenances);

// By effect id: work on another stream that the step holds up, in a loop that feeds several.
const Step **find_pipeline_stalls(HostGraph *host, ProvenanceTable *provenances);

// Whether a wait brings one element to the host on each trip of a loop.
bool reads_elements(HostGraph *host, const Step *step);

// The query whose answer, on the way to the step, was that a capture is under way; or NULL.
const Step *capture_known_at(HostGraph *host, const Step *step);

// Adds the races between the graph's streams, and with the host.
void find_stream_races(HostFacts *facts, HostGraph *host, ProvenanceTable *provenances, Captures captures);

#endif
