// The text of the user's files, read once, for snippets, columns, fingerprints and suppressions.
#ifndef TPCHECK_REPORT_SOURCES_H
#define TPCHECK_REPORT_SOURCES_H

#include "support/file_source.h"
#include "support/location.h"
#include "support/tokens.h"

typedef struct {
    const char *text; // ends with a NUL
    size_t size;
    VECTOR(size_t) line_starts; // a line ends with LF, CR LF or CR, as it does for the compiler
    Tokens tokens;              // see source_tokens
    StringList line_hashes;     // see fingerprint_line
    const char *squeezed;       // see signature_may_occur
} SourceFile;

typedef struct {
    Arena *arena;
    const FileSource *origin;
    Map files;
} SourceFiles;

typedef struct {
    const char *bytes;
    size_t length;
} Span;

SourceFile *source_create(Arena *arena, const char *text, size_t size);

// A file that cannot be read is empty.
SourceFile *sources_get(SourceFiles *sources, const char *path) __attribute__((returns_nonnull));

const Tokens *source_tokens(Arena *arena, SourceFile *source);

// The range between two places in the text.
Location source_locate(const SourceFile *source, const char *path, const char *start, const char *end);

// The place in the text of a line and a column, or the line's end.
const char *source_position(const SourceFile *source, unsigned line, unsigned column);

// Without its ending; empty when there is no such line.
Span source_line(const SourceFile *source, unsigned line);

// What a location covers, or the rest of its line if it has no extent.
Span source_span(const SourceFile *source, Location location);

// From bytes to characters, and back. Past the end of a line, each byte counts as a character.
unsigned source_character_column(const SourceFile *source, unsigned line, unsigned column);
unsigned source_byte_column(const SourceFile *source, unsigned line, unsigned column);

// The location with its columns counted in characters, and with an end that lies after its start.
Location sources_in_characters(SourceFiles *sources, Location location);

#endif
