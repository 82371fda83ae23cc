// Confirms a kernel's finding with no harness, by launching its witness on made-up inputs.
#ifndef TPVERIFY_REPLAY_REPLAY_H
#define TPVERIFY_REPLAY_REPLAY_H

#include "runtime-verify/replay/prepare.h"

GpuVerdict replay_finding(Arena *arena, Replayer *replayer, const SarifFinding *finding);

#endif
