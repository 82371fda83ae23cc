// The text of the user's files, read once, for snippets, columns, fingerprints and suppressions.
#ifndef TPCHECK_REPORT_SOURCES_H
#define TPCHECK_REPORT_SOURCES_H

#include "support/file_source.h"
#include "support/location.h"
#include "support/vector.h"

typedef struct {
    const char *text;
    size_t size;
    VECTOR(size_t) line_starts; // a line ends with LF, CR LF or CR, as it does for the compiler
    StringList line_hashes;     // see fingerprint_line
} Source;

typedef struct {
    Arena *arena;
    const FileSource *origin;
    Map files;
} Sources;

typedef struct {
    const char *bytes;
    size_t length;
} Span;

Source *source_create(Arena *arena, const char *text, size_t size);

// A file that cannot be read is empty.
Source *sources_get(Sources *sources, const char *path) __attribute__((returns_nonnull));

// Without its ending; empty when there is no such line.
Span source_line(const Source *source, unsigned line);

// What a location covers, or the rest of its line if it has no extent.
Span source_span(const Source *source, Location location);

// The location with its columns counted in characters, and with an end that lies after its start.
Location sources_in_characters(Sources *sources, Location location);

#endif
