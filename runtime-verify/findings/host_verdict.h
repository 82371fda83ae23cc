// Judges a host finding by what was seen in the user's program.
#ifndef TPVERIFY_FINDINGS_HOST_VERDICT_H
#define TPVERIFY_FINDINGS_HOST_VERDICT_H

#include <stdatomic.h>

#include "runtime-verify/findings/findings.h"

// How long a stream is held back to see who waits for it.
enum { HOLD_MILLISECONDS = 250 };

// How it showed that work went to the wrong stream.
typedef enum {
    MISPLACED_NOT,
    MISPLACED_DESPITE_ARGUMENT,
    MISPLACED_ON_EARLIER_ARGUMENT,
    MISPLACED_BESIDE_OTHER_WORK
} Misplacement;

// All of a program's processes count into one of these.
typedef struct {
    atomic_uint has_code; // a line table has the finding's lines
    atomic_uint calls;    // copies at the copy's line, or calls at the call's
    atomic_uint holds;    // those that ran behind a stream that was held back
    // Copies:
    atomic_ullong bytes;        // of the latest
    atomic_uint pageable;       // of pageable memory
    atomic_uint blocked;        // pageable, and returned only when the hold ended
    atomic_uint uncovered;      // pageable, and no synchronize has covered them yet
    atomic_uint reached;        // times that the flagged line ran after a copy
    atomic_uint reached_line;   // the latest
    atomic_uint pending;        // still in flight there
    atomic_uint unsynchronized; // pageable, and not yet covered there
    atomic_bool is_provisional; // those two are from the latest use, and a later one may clear them
    // Streams:
    atomic_uint overtook; // the later work ended, or the host went on, while the earlier was held
    atomic_uint on_default;
    _Atomic Misplacement misplaced;
    // Calls:
    atomic_uint waited_milliseconds, held_back, broke_capture;
    char call[48]; // the name of the one that did
} HostEvidence;

// Whether the evidence is enough, whatever the program does next.
bool host_evidence_confirms(const HostEvidence *seen);

// `has_ended` is false for a program that was cut short.
GpuVerdict host_verdict(Arena *arena, const SarifFinding *finding, const HostEvidence *seen, bool has_ended);

#endif
