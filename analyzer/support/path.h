// Taking paths apart and putting them together.
#ifndef TPCHECK_SUPPORT_PATH_H
#define TPCHECK_SUPPORT_PATH_H

#include "support/map.h"
#include "support/vector.h"

// An absolute name ignores the folder.
const char *path_join(Arena *arena, const char *folder, const char *name);

// The path from the folder, with links resolved if it exists, and else with "." and ".." removed.
const char *path_resolve(Arena *arena, const char *folder, const char *name);

// The same for many paths that share their folders, each of which is looked at once. `known` may be NULL.
const char *path_resolve_among(Arena *arena, Map *known, const char *folder, const char *name);

const char *path_folder(Arena *arena, const char *path);
const char *path_name(const char *path);

// With its dot, or "".
const char *path_extension(const char *path);

// The rest of a path below the folder, "" for the folder itself, or NULL if it lies elsewhere.
const char *path_below(const char *path, const char *folder);

// The way from one absolute folder to an absolute path, through ".." where needed.
const char *path_relative(Arena *arena, const char *path, const char *folder);

// The nearest folder, from this one upwards, that holds the name; or NULL.
const char *path_find_upwards(Arena *arena, const char *folder, const char *name);

// Percent-encoded, and a file:// URI if the path is absolute; and the way back.
const char *path_to_uri(Arena *arena, const char *path);
const char *path_from_uri(Arena *arena, const char *uri);

// The running program, with links resolved; or NULL.
const char *path_of_program(Arena *arena);

#endif
