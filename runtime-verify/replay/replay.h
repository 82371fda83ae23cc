// Confirms a kernel's finding with no harness: compiles its file, probes the kernel, and launches the
// witness.
#ifndef TPVERIFY_REPLAY_REPLAY_H
#define TPVERIFY_REPLAY_REPLAY_H

#include "runtime-verify/gpu/toolkit.h"
#include "runtime-verify/replay/launch.h"

typedef struct {
    Toolkit *toolkit;
    const char *root;
    unsigned capability; // of the GPU
    unsigned seconds;
    // The unit compiled last, since findings come file by file:
    Arena *unit_arena;
    const json_t *unit;
    const char *unit_problem, *host_compiler;
    PtxModule module;
} Replayer;

// All that needs no GPU. Returns NULL, or why the finding cannot be run.
const char *replay_prepare(Arena *arena, Replayer *replayer, const Finding *finding, Launch *launch);

Verdict replay_finding(Arena *arena, Replayer *replayer, const Finding *finding);

void replayer_close(Replayer *replayer);

#endif
