// Launches a probed kernel in a child process, attempt after attempt, until one confirms the finding or
// fails.
#ifndef TPVERIFY_REPLAY_LAUNCH_H
#define TPVERIFY_REPLAY_LAUNCH_H

#include "runtime-verify/ptx/instrument.h"
#include "runtime-verify/replay/inputs.h"

typedef VECTOR(LaunchAttempt) LaunchAttempts;

typedef struct {
    const SarifFinding *finding;
    KernelInputs inputs;
    Instrumented module;
    const char *cubin; // its bytes
    const char *symbol;
    const char *note; // how it was compiled, for the evidence; may be ""
    bool has_dynamic_shared;
    unsigned seconds; // for each launch
} ProbedLaunch;

typedef enum { LAUNCH_ENDED, LAUNCH_NOT_STARTED, LAUNCH_FAULTED, LAUNCH_OVERRAN } LaunchEnd;

typedef struct {
    LaunchEnd end;
    size_t last;          // the attempt that it ended with
    size_t completed;     // attempts that ran to their end
    unsigned raised_grid; // the blocks launched, if the last attempt raised them
    char problem[256];
    GpuVerdict verdict;  // the weightiest that any attempt gave
    char evidence[1024]; // the verdict's, on its way from the child
} LaunchResult;

LaunchResult launch_attempts(Arena *arena, const ProbedLaunch *launch, const LaunchAttempt *attempts,
                             size_t count);

#endif
