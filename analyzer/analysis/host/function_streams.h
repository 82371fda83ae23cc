// The stream that each function's work is expected on, and the work that misses it.
#ifndef TPCHECK_ANALYSIS_HOST_FUNCTION_STREAMS_H
#define TPCHECK_ANALYSIS_HOST_FUNCTION_STREAMS_H

#include "analysis/host/host_facts.h"

// One inlined call, with the lambdas that it runs.
typedef struct {
    const Frame *frame;
    VECTOR(ExpectedStream) streams; // the strongest first
    const Step *null_offer;         // a stream of its own that is the default one in this call
    bool owns_streams;              // it creates or destroys one
    bool is_operator;               // it hands on a tensor's data, or asks for the current stream
    int first_effect, last_effect;  // those of the calls within it included
} FrameStreams;

typedef struct {
    HostGraph *host;
    ProvenanceTable *provenances;
    Map frames;        // FrameStreams by frame
    StepList timeline; // work, waits, records and orders
} FunctionStreams;

// A stream that any function can name: a global, the result of a getter, or the thread's own.
typedef struct {
    ExpectedStream stream;
    const char *name; // tells it from the others
    bool is_getter, is_per_thread, is_element;
    int launches; // places that launch kernels on it
    StringList paths;
} SharedStream;

// How the launches of one file choose their stream.
typedef struct {
    int default_launches;
    VECTOR(const Function *) launchers; // functions that launch on some stream other than a shared one
    int named_launches;
    const Step *example;
    bool has_other_streams; // for any work
} FileStreams;

typedef struct {
    Arena *arena;
    VECTOR(SharedStream) shared;
    int default_launches;
    Map files;   // FileStreams by path
    Map counted; // instructions
    Map calls;   // for call_of_frame
} UnitStreams;

// function_streams.c. Call for every graph before looking for misplaced work in any.
const FunctionStreams *find_function_streams(HostGraph *host, ProvenanceTable *provenances,
                                             UnitStreams *unit);

// Of the frame, or for a lambda of the function that it is written in; never NULL.
const FrameStreams *streams_of_frame(const FunctionStreams *streams, const Frame *frame);

bool is_within_frame(const Frame *outer, const Frame *inner);
bool names_stream(const Step *step, const LinearForm *stream); // other than the default one
bool is_expected(const FrameStreams *frame, const LinearForm *stream, StreamSource weakest);
bool is_in_operator(const FunctionStreams *streams, const Step *step);

// unit_streams.c
void note_unit_work(UnitStreams *unit, const FunctionStreams *streams, const Step *step);

// The stream that the unit's other functions use, if that is meant for this work too. Its source is
// STREAM_FROM_NOWHERE if not.
ExpectedStream unit_stream_for(UnitStreams *unit, const Step *step);

bool launches_mostly_per_thread(const UnitStreams *unit);

// fences.c
// Whether waits or events keep default-stream work between the earlier and the later work of the frame's
// streams. With no frame, that is all of the graph.
bool is_fenced(const FunctionStreams *streams, const FrameStreams *frame, const ExpectedStream *expected,
               const Step *step);

// Whether all the device memory of the step was allocated within the frame.
bool uses_new_memory(const FunctionStreams *streams, const FrameStreams *frame, const Step *step);

// Whether anything before the step could order its stream after another.
bool may_follow_caller(const FunctionStreams *streams, const Step *step);

// The same for another stream after the step, up to the frame's end.
bool may_be_joined(const FunctionStreams *streams, const FrameStreams *frame, const Step *step);

// Whether the frame has any wait, by the host or for an event.
bool orders_streams(const FunctionStreams *streams, const FrameStreams *frame);

// Whether every way to the step has found one of the frame's streams to be a default one.
bool is_tested_null(HostGraph *host, const FrameStreams *frame, const Step *step);

// side_streams.c
void check_side_stream(HostFacts *facts, const FunctionStreams *streams, const Step *step);

// misplaced_work.c. Steps that are part of the races from `first_race` on, that break a capture, or that
// stall a pipeline, are left to those findings. A stall is cleared where the file's own stream explains it.
void find_misplaced_work(HostFacts *facts, const FunctionStreams *streams, UnitStreams *unit,
                         Captures captures, const Step **stalls, size_t first_race);

#endif
