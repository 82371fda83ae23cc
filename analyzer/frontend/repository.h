// Finding an included file within the repository, by how its path ends.
#ifndef TPCHECK_FRONTEND_REPOSITORY_H
#define TPCHECK_FRONTEND_REPOSITORY_H

#include "support/map.h"
#include "support/vector.h"

// Start with `Repository repository = {.arena = arena, .root = root}`. Folders are read only as needed.
typedef struct {
    Arena *arena;
    const char *root; // with links resolved; NULL for none
    Map folders_read;
    Map paths_by_name;
    size_t entry_count;
} Repository;

// The nearest file: fewest steps up from the folder, then fewest down, then the first in byte order.
const char *repository_find(Repository *repository, const char *folder, const char *name);

// Every file that repository_find() could give for the name, in a stable order.
StringList repository_candidates(Repository *repository, const char *name);

#endif
