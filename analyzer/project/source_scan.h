// What can be told of a source file without parsing it.
#ifndef TPCHECK_PROJECT_SOURCE_SCAN_H
#define TPCHECK_PROJECT_SOURCE_SCAN_H

#include "report/sources.h"

typedef enum { FILE_OTHER, FILE_CUDA_SOURCE, FILE_CUDA_HEADER, FILE_HOST_SOURCE, FILE_HOST_HEADER } FileKind;

typedef struct {
    bool is_unreadable;
    bool mentions_cuda; // a kernel, a synchronizing intrinsic, or a call into CUDA or a library built on it
    bool has_main;
    StringList includes; // as written, under any condition
} SourceScan;

FileKind file_kind(const char *path);

SourceScan source_scan_text(Arena *arena, Span text);

// Scans each file once; the map keeps the answers.
const SourceScan *source_scan(Arena *arena, Map *scans, const char *path) __attribute__((returns_nonnull));

#endif
