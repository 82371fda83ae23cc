// A flattened host function as the host analyses see it: each effect decoded into a step, each value as a
// form, and the control flow without the paths that end in a failure.
#ifndef TPCHECK_ANALYSIS_HOST_HOST_GRAPH_H
#define TPCHECK_ANALYSIS_HOST_HOST_GRAPH_H

#include "analysis/host/forms.h"
#include "cuda/host_calls.h"
#include "cuda/project_calls.h"
#include "ir/host_types.h"

typedef enum { USE_READ, USE_WRITE, USE_RELEASE, USE_COUNT } BufferUse;

// Its length is the distance to `end`, or else size * bytes * count, leaving out what is NULL.
typedef struct {
    BufferUse kind;
    const Value *address, *end, *bytes, *count;
    int64_t size;
    bool is_presumed; // a function out of sight was given the address
} BufferAccess;

// Memory that queued work uses.
typedef struct {
    BufferAccess range;                // its address is NULL for a variable that only kernels name
    const Value *offset;               // added to the address; or NULL
    bool is_whole;                     // all of the allocation
    const struct MemoryObject *object; // a kernel's, whose accesses take the place of the length
    const Graph *kernel;
} DeviceAccess;

typedef enum { STEP_CALL, STEP_UNKNOWN_CALL, STEP_MEMORY, STEP_END_OF_LIFE } StepKind;

typedef struct Step {
    const Effect *effect;
    void **site; // of a call: shared by the steps that unrolling makes of it, and holds the last
    const struct Step *first_of_site;
    StepKind kind;
    HostAction action;
    const HostCall *call;          // NULL without a row
    const char *name;              // of the callee, without suffixes
    VECTOR(BufferAccess) accesses; // by the host, or to the host's side of a copy
    VECTOR(DeviceAccess) device_accesses;

    const Value *stream, *event; // a NULL stream is the default one
    bool is_stream_unknown;
    bool is_stream_defaulted;           // the call leaves it to the parameter's default
    const struct Step *passed;          // shows the stream, where the call is given an object or a handle
    const struct Step *handle_creation; // of a library's handle that has no stream set
    bool has_unbound_handle; // given to the function, and nothing in sight sets a stream for its library
    const struct Step *stale_binding; // sets the handle's stream only when the handle is new
    bool is_per_thread;
    bool is_asynchronous; // a copy or fill that names its stream
    bool queues_work;

    Direction direction;
    bool is_direction_presumed;
    const BufferAccess *host_side; // of a copy between host and device
    MemoryKind memory;             // of the host side, or what is allocated or freed

    const Behaviour *behaviour; // NULL if the table says nothing
    WaitScope waits;            // what the host waits for in practice
    bool is_promised;           // a program may rely on that wait
    bool is_wait_presumed;      // it depends on something out of sight
} Step;
typedef VECTOR(const Step *) StepList; // in the order of the effects

typedef struct Flow {
    const Block *block;
    bool is_live;
    bool takes[2]; // the successors that a path can take
    const struct Flow *dominator;
    int predecessor_count;    // live ones, but for a back edge
    const struct Flow *guard; // the nearest dominator, or itself, that only tests lead to
    const Step *wait;         // the first wait that it dominates
    const struct Flow *next;  // where all paths from here meet again, if no other path leads there
    const struct Flow *far;   // further along that chain, for searching it in logarithmic time
    int chain_length;
    int first_effect; // the id of the first effect in or after the block
} Flow;

// A small access at a constant offset.
typedef struct {
    int64_t root, offset, size;
    const Step *step;
} PlacedStep;

typedef struct {
    StepList all, unplaced;
    VECTOR(PlacedStep) placed;
    bool is_sorted;
} AccessIndex;

// Pointers that may point into the same object.
typedef struct Family {
    struct Family *parent, *pointee;
    AccessIndex accesses[USE_COUNT]; // by the host
    StepList queued[USE_COUNT];      // by copies and host functions on a stream
    const LinearForm *stream;        // of one of those
    bool has_several_streams;
    bool may_be_on_cpu;  // a tensor
    bool is_partitioned; // copies use different parts of the object
} Family;

typedef struct HostGraph {
    Arena *arena;
    const Graph *graph;
    struct UnitGraphs *unit;
    Map *kernel_accesses; // AccessTable by kernel, for all of the unit's graphs
    const ProjectCalls *project_calls;
    bool is_per_thread;
    Forms forms;

    const HostCall **calls;          // by effect id
    bool *checks_launch;             // by effect id: a cudaGetLastError right after a launch
    Flow *flows;                     // by block id
    const LinearForm **static_forms; // by value id, as far as computed
    bool *depends_on_path;           // by value id
    bool *is_mutable;                // by value id: a load from memory that the function also changes
    Family **families;               // by value id
    const Value **outputs;           // by effect id, once asked for
    Map sites;
    Map names; // interns the names of opaque functions

    VECTOR(Step *) steps, failure_steps; // the latter are the calls that only a failure leads to
    StepList ordering;                   // waits, records, queries, captures and unknown calls
    StepList work;                       // whatever queues work
    StepList capture_queries;
    StepList device_waits;               // within ordering, with the calls that choose the device
    Map stream_waits;                    // from a stream's static form to its StepList
    Map stream_records;                  // the same
    Map event_steps;                     // the same, from an event's
    bool mixes_legacy;                   // some work is on the legacy stream and some is not
    bool has_alternatives;               // some guard has several tests
    int64_t effort_allowed, effort_left; // for all walks together
    bool hit_limit;
} HostGraph;

// flow.c
void find_flow(HostGraph *host);
void find_flow_waits(HostGraph *host);
bool ends_program(const HostGraph *host, const Block *block); // other than by a failure

bool flow_dominates(const Flow *first, const Flow *second);

// The furthest block that every path from one block goes on to, with no effect from `limit` on between them.
const Flow *flow_skip(const Flow *from, int limit);

// aliasing.c: which loads can be trusted to repeat, and what was stored.
void find_mutable_loads(HostGraph *host);
void note_cells(HostGraph *host, const Block *block);
void find_families(HostGraph *host);
Family *family_of(const HostGraph *host, const Value *value);
Family *family_pointee(const Family *family);

// The argument through which a call returns a new pointer or handle, or -1.
int created_argument(const HostGraph *host, const Effect *effect);

// What a call creates, through an argument or as its result; NULL if nothing uses it.
const Value *created_value(HostGraph *host, const Effect *effect);

// steps.c
void find_calls(HostGraph *host);
void decode_steps(HostGraph *host);
void add_listed_accesses(HostGraph *host, Step *step, int first);

// step_arguments.c
void find_typed_stream(Step *step);
void pass_stream(HostGraph *host, const Step *step); // to the call before it
void find_untyped_streams(HostGraph *host);
const Value *step_argument(const Step *step, ArgumentRole role);
int step_argument_index(const Step *step, ArgumentRole role); // or -1
bool is_repeated(const Step *step);                           // in a loop, unrolled or not
StreamSource offered_source(const Step *step);

// A blocking upload that may return before its data has landed.
bool is_staged_upload(const Step *step);

HostType argument_kind(const Step *step, int argument);
const Value *argument_of_kind(const Step *step, HostType kind); // the last, or NULL

// A function out of sight that is given a stream most likely queues work on it.
bool feeds_stream(const Step *step);

// steps_queued.c: the calls whose rows leave something to their arguments' types.
void decode_algorithm(HostGraph *host, Step *step);
void decode_cub(HostGraph *host, Step *step);
void decode_tensor(HostGraph *host, Step *step);
bool makes_tensor(const Step *step);
bool may_end_with_stream(const Step *step);
void add_device_accesses(HostGraph *host, Step *step);

// step_index.c
void index_steps(HostGraph *host);

// Sets two lists, or one and NULL, that between them hold every access of a kind that may touch the buffer.
void find_nearby_steps(HostGraph *host, Arena *arena, const BufferAccess *buffer, BufferUse kind,
                       const StepList **lists);

// The position in a list of the first step after an effect.
size_t steps_after(const StepList *steps, int effect_id);

#endif
