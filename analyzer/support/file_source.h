// Where the text of source files comes from: the disk, or an overlay such as an editor's unsaved buffer.
#ifndef TPCHECK_SUPPORT_FILE_SOURCE_H
#define TPCHECK_SUPPORT_FILE_SOURCE_H

#include "support/map.h"
#include "support/source_text.h"

// A zeroed one, or NULL, is the disk alone. Paths are absolute, with links resolved.
typedef struct FileSource {
    Map overlays;
    const struct FileSource *below; // asked before the disk; may be NULL
} FileSource;

// The text is UTF-8, and is copied. NULL removes the overlay.
void file_source_set(Arena *arena, FileSource *files, const char *path, const char *text, size_t size);

// NULL when the disk has the say. An overlay counts as converted, since it differs from the file.
const SourceText *file_source_overlay(const FileSource *files, const char *path);

// As source_text_read().
bool file_source_read(const FileSource *files, Arena *arena, const char *path, SourceText *text,
                      const char **error);

#endif
