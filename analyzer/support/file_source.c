// Where the text of source files comes from.
#include "support/file_source.h"

#include "support/text.h"

void file_source_set(Arena *arena, FileSource *files, const char *path, const char *text, size_t size)
{
    SourceText overlay = {text ? text_copy_bytes(arena, text, size) : NULL, size, true};
    map_put_text(arena, &files->overlays, path, text ? arena_copy(arena, &overlay, sizeof overlay) : NULL);
}

const SourceText *file_source_overlay(const FileSource *files, const char *path)
{
    for (; files; files = files->below)
        if (map_get_text(&files->overlays, path))
            return map_get_text(&files->overlays, path);
    return NULL;
}

bool file_source_read(const FileSource *files, Arena *arena, const char *path, SourceText *text,
                      const char **error)
{
    const SourceText *overlay = file_source_overlay(files, path);
    if (!overlay)
        return source_text_read(arena, path, text, error);
    *text = *overlay;
    return true;
}
