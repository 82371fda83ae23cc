// Runs a program with the library injected, and turns what it saw into verdicts.
#ifndef TPVERIFY_PROGRAM_WATCH_H
#define TPVERIFY_PROGRAM_WATCH_H

#include "runtime-verify/findings/findings.h"
#include "runtime-verify/include/tpverify.h"

typedef VECTOR(SarifFinding *) SarifFindingList;

typedef struct {
    const char *const *command;
    const char *folder;        // NULL for ours
    const char *cuda_path;     // where CUPTI may be, or NULL
    SarifFindingList findings; // each gets a verdict
    TpvSyncDebugMode sync_debug_mode;
    unsigned seconds; // 0 for no limit
    bool is_hidden;   // it gets no input, and its output is dropped
} WatchedProgram;

typedef struct {
    int status;          // as child_wait gives it
    const char *problem; // why it could not be started or watched, or NULL
    bool used_cuda;
} WatchResult;

// Also lists the program's waits on standard error.
WatchResult watch_program(Arena *arena, const WatchedProgram *program);

#endif
