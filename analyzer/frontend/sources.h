// The user's files of one translation unit: their text, their tokens, and what libclang is shown instead.
#ifndef TPCHECK_FRONTEND_SOURCES_H
#define TPCHECK_FRONTEND_SOURCES_H

#include "support/file_source.h"
#include "support/map.h"
#include "support/tokens.h"

typedef struct {
    const char *path; // with links resolved
    SourceText text;
    Tokens tokens;
    char *patched; // the text with some bytes overwritten, so that nothing moves; or NULL
} Source;

typedef struct {
    Arena *arena;
    const FileSource *files; // may be NULL
    Map by_path;
    VECTOR(Source *) list;
} Sources;

Source *sources_add(Sources *sources, const char *path, SourceText text);

// Reads a file once. The path has its links resolved. Returns NULL, and sets the error, if it cannot be read.
Source *sources_load(Sources *sources, const char *path, const char **error);

// The token's bytes in the patched text.
char *source_patch_at(Arena *arena, Source *source, const Token *token);

// Overwrites the tokens from the first to the last with the text and then spaces. The text must fit in
// the first token.
void source_overwrite(Arena *arena, Source *source, const Token *first, const Token *last, const char *text);

// The same in whichever file holds the tokens.
void sources_overwrite(Sources *sources, const Token *first, const Token *last, const char *text);
Source *sources_holding(const Sources *sources, const Token *token);

// Drops the patches, but for those that every parse needs.
void source_reset(Arena *arena, Source *source);

// The last token that starts at this byte or before it, or NULL.
const Token *source_token_at(const Source *source, size_t offset);

#endif
