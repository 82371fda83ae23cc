// The queued work of a host function, by the buffer that it uses.
#ifndef TPCHECK_ANALYSIS_HOST_BUFFER_USERS_H
#define TPCHECK_ANALYSIS_HOST_BUFFER_USERS_H

#include "analysis/host/provenance.h"

enum { FEW_STREAMS = 8 };

typedef struct {
    StepList steps;
    StepList streams;      // one step for each stream, up to FEW_STREAMS
    bool has_more_streams; // or one that depends on the path
    bool is_written;
    const Step *last_drop; // of a tensor
    bool is_kept;          // a tensor that may outlive its references in sight
} BufferUsers;

// Whether two streams, or the host and one, can meet. Kernels' bodies are read only then.
bool can_race(HostGraph *host, ProvenanceTable *provenances);

// The keys are those of access_key().
void index_users(HostGraph *host, Map *index);
BufferUsers *users_of(HostGraph *host, Map *index, const void *key);

#endif
