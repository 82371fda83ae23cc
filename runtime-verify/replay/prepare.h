// All of a replay that needs no GPU: compiles the finding's kernel, probes it and assembles it.
#ifndef TPVERIFY_REPLAY_PREPARE_H
#define TPVERIFY_REPLAY_PREPARE_H

#include "runtime-verify/gpu/toolkit.h"
#include "runtime-verify/replay/launch.h"

typedef struct {
    PtxModule module;
    bool is_relocatable; // its kernels launch others, so it needs the device's runtime
    const char *problem; // why there is no module, or NULL
} CompiledUnit;

typedef struct {
    Toolkit *toolkit;
    const char *root;
    unsigned capability; // of the GPU
    unsigned seconds;
    // The file compiled last, since findings come file by file:
    Arena *unit_arena;
    const json_t *unit;
    CompiledUnit compiled;
} Replayer;

// Returns NULL, or why the finding cannot be run.
const char *replay_prepare(Arena *arena, Replayer *replayer, const SarifFinding *finding,
                           ProbedLaunch *launch);

void replayer_close(Replayer *replayer);

#endif
