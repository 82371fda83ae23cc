// Lists the embedded headers, and one forwarding header for each line of aliases.txt.
#include "frontend/built_in_headers.h"

#include <string.h>

#include "support/embedded.h"
#include "support/text.h"

extern const EmbeddedFile stand_in_headers[];

struct CXUnsavedFile memory_file(const char *path, const char *text)
{
    return (struct CXUnsavedFile){path, text, strlen(text)};
}

static bool is_served(const char *name, bool has_toolkit)
{
    return !has_toolkit || text_starts_with(name, "prelude/") || text_starts_with(name, "libraries/") ||
           text_starts_with(name, "hip/");
}

// "cub/cub.cuh cuda/cub.h" makes cuda/cub/cub.cuh: an alias lies in its target's top folder, but
// HIP's lie among the libraries.
static void add_aliases(Arena *arena, MemoryFiles *files, const char *table, bool has_toolkit)
{
    char *rest = text_copy(arena, table);
    for (char *line; (line = strsep(&rest, "\n"));) {
        char *state = NULL;
        const char *name = strtok_r(line, " \t", &state), *target = strtok_r(NULL, " \t", &state);
        if (!name || !target || *name == '#' || !is_served(target, has_toolkit))
            continue;
        const char *folder = text_starts_with(target, "hip/") ? "libraries" : target;
        const char *path =
            text_format(arena, BUILT_IN_ROOT "/%.*s/%s", (int)strcspn(folder, "/"), folder, name);
        VECTOR_PUSH(arena, *files,
                    memory_file(path, text_format(arena, "#include \"" BUILT_IN_ROOT "/%s\"\n", target)));
    }
}

MemoryFiles built_in_headers(Arena *arena, bool has_toolkit)
{
    MemoryFiles files = {0};
    for (const EmbeddedFile *file = stand_in_headers; file->name; file++) {
        if (text_equal(file->name, "aliases.txt"))
            add_aliases(arena, &files, file->text, has_toolkit);
        else if (file->name[0] != '.' && is_served(file->name, has_toolkit))
            VECTOR_PUSH(arena, files,
                        memory_file(text_format(arena, BUILT_IN_ROOT "/%s", file->name), file->text));
    }
    return files;
}
