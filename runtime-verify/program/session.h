// The file through which `tpverify run` and the library inside the user's program talk. Both map it, so what
// the program saw is kept however it ends. Kernels' records are files in the same folder.
#ifndef TPVERIFY_PROGRAM_SESSION_H
#define TPVERIFY_PROGRAM_SESSION_H

#include <limits.h>

#include "runtime-verify/findings/host_verdict.h"
#include "runtime-verify/ptx/records.h"

#define SESSION_VARIABLE "TPVERIFY_SESSION"

enum { WATCHED_LINES = 16, WAIT_SITES = 4096 };

typedef enum {
    LINE_CALL,       // the copy, the blocking call, or the earlier or misplaced work
    LINE_LATER_CALL, // the work that races with that
    LINE_USE         // the host's own access
} LineRole;

typedef struct {
    char file[NAME_MAX + 1]; // without its folder, as line tables have it
    unsigned line;
    LineRole role;
    bool ends_scope; // a closing brace may have no code, and then the next line with code stands for it
} WatchedLine;

// One host finding.
typedef struct {
    FindingKind kind;
    size_t line_count;
    WatchedLine lines[WATCHED_LINES];
    HostEvidence seen;
} Watch;

// A call site that made the host wait. Each process claims its own.
typedef struct {
    char place[512], calls[128];
    atomic_ullong count, nanoseconds;
} WaitSite;

typedef struct {
    size_t own_size; // tells a library of another version to keep out
    int sync_debug_mode;
    bool wants_records;
    char cuda_path[PATH_MAX];
    char problem[512];    // why a process could not be watched
    atomic_uint attached; // processes that started CUDA
    atomic_uint wait_site_count;
    WaitSite wait_sites[WAIT_SITES];
    size_t watch_count;
    Watch watches[];
} Session;

// These two return NULL on failure.
Session *session_create(Arena *arena, const char *folder, size_t watch_count);
Session *session_open(Arena *arena, const char *folder);
void session_close(Session *session);

void session_watch(Watch *watch, const SarifFinding *finding);

// Lists each call site once, the costliest first.
void session_print_waits(Arena *arena, const Session *session, FILE *stream);

// The name tells a module from the program's others.
void session_save_records(Arena *arena, const char *folder, const char *name, const Records *records);

typedef VECTOR(Records) RecordsList;
RecordsList session_load_records(Arena *arena, const char *folder);

#endif
