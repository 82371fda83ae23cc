// Where buffers and streams come from: which memory is pinned, and which streams are non-blocking. What one
// function does to a global or to a field of a class is known in the others.
#ifndef TPCHECK_ANALYSIS_HOST_PROVENANCE_H
#define TPCHECK_ANALYSIS_HOST_PROVENANCE_H

#include "analysis/host/host_graph.h"

typedef enum { STREAM_UNKNOWN, STREAM_BLOCKING, STREAM_NON_BLOCKING } StreamKind;

typedef struct {
    MemoryKind memory;
    StreamKind stream;
    const Step *step; // the call that shows it, or NULL
    const Variable *variable;
} Provenance;

typedef struct {
    Arena *arena;
    Map places;  // by name
    Map created; // Provenance by effect
    bool has_device_pointer_mode;
    Map per_call_bindings;      // by library: a binding to a stream parameter, just before the handle's work
    StringList bound_libraries; // those of which some handle is given a stream
} ProvenanceTable;

// Call for every graph before asking about any.
void collect_provenance(ProvenanceTable *provenances, HostGraph *host);

Provenance provenance_of(ProvenanceTable *provenances, HostGraph *host, const LinearForm *pointer);

// Whether two streams with different forms are meant to be different ones. One that is read from an object,
// with no sign of how it got there, is as likely to be a copy of the other.
bool are_distinct_streams(ProvenanceTable *provenances, HostGraph *host, const LinearForm *left,
                          const LinearForm *right);

// The call that creates the handle that a value holds or was loaded from, if there is only one; or NULL.
const Step *handle_creation(ProvenanceTable *provenances, HostGraph *host, const Value *handle);

// "cublas" for cublasSgemm.
const char *library_of(Arena *arena, const Step *step);

// handles.c: gives the work of libraries' handles its stream.
void find_handle_streams(ProvenanceTable *provenances, HostGraph *host);

// blocking.c: gives each step its direction, its kind of memory and what it waits for.
void find_waits(ProvenanceTable *provenances, HostGraph *host);

#endif
