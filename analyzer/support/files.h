// Reading and writing whole files. On failure, errno says why.
#ifndef TPCHECK_SUPPORT_FILES_H
#define TPCHECK_SUPPORT_FILES_H

#include "support/vector.h"

// The bytes, followed by a NUL; or NULL. Only regular files are read. The size may be NULL.
char *file_read(Arena *arena, const char *path, size_t *size);

// Readers see the old file or the new one, never a part. A link is followed, and a device or pipe is
// written to directly.
bool file_replace(Arena *arena, const char *path, const char *bytes, size_t size);

bool file_write_all(int descriptor, const char *bytes, size_t size);

bool file_is_regular(const char *path);
bool file_is_folder(const char *path);

// Creates the missing folders of the path, with these permissions.
bool folder_create(Arena *arena, const char *path, unsigned mode);

// The names in a folder, sorted by their bytes.
bool folder_list(Arena *arena, const char *path, StringList *names);

// A new private folder under TMPDIR, or NULL.
const char *folder_create_temporary(Arena *arena);

// Removes a folder and all below it, following no link.
void folder_remove(const char *path);

#endif
