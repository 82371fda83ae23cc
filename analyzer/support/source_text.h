// Reading a source file as the text that every line and column refers to.
#ifndef TPCHECK_SUPPORT_SOURCE_TEXT_H
#define TPCHECK_SUPPORT_SOURCE_TEXT_H

#include "support/text.h"

enum { SOURCE_SIZE_LIMIT = 64 * 1024 * 1024 };

// UTF-8 with no byte order mark. Other 8-bit text, and line endings, stay as they are.
typedef struct {
    const char *bytes; // ends with a NUL, which the size does not count
    size_t size;
    bool is_converted; // the bytes differ from those of the file
} SourceText;

// On failure the error names the cause but not the file: "this is a binary file".
bool source_text_read(Arena *arena, const char *path, SourceText *text, const char **error);
bool source_text_decode(Arena *arena, const char *bytes, size_t size, SourceText *text, const char **error);

// Appends the text as a file would hold it that is encoded like the model. On failure, errno says why.
bool source_text_encode(Arena *arena, const char *model, size_t model_size, SourceText text, Text *bytes);

#endif
