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
} ProvenanceTable;

// Call for every graph before asking about any.
void collect_provenance(ProvenanceTable *provenances, HostGraph *host);

Provenance provenance_of(ProvenanceTable *provenances, HostGraph *host, const LinearForm *pointer);

// blocking.c: gives each step its direction, its kind of memory and what it waits for.
void find_waits(ProvenanceTable *provenances, HostGraph *host);

#endif
