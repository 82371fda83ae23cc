// The inside of the index, shared by its tables and the questions that are put to them.
#ifndef TPCHECK_LINK_INDEX_TABLES_H
#define TPCHECK_LINK_INDEX_TABLES_H

#include "link/index.h"
#include "support/map.h"

enum { DEEPEST_WRAPPER = 3 };

typedef struct IndexedFile IndexedFile;
typedef VECTOR(IndexedFile *) IndexedFiles;

// The lists are filled in on first use.
struct IndexedFile {
    const char *path;
    bool is_source;
    const Outline *outline;
    size_t number;
    IndexedFiles included, includers; // directly
    bool knows_included, knows_includers;
    uint8_t *sees;       // a bit for each file that it includes, directly or not, and for itself
    const Map *reached;  // see definitions_reached()
    StringList *imports; // those that its tokens predict
};

// A definition, or a declaration.
typedef struct NamedEntry {
    NameHash name;
    IndexedFile *file;
    const OutlinedDefinition *definition; // NULL for a declaration
    struct NamedEntry *next;              // in its bucket
    uint8_t traits[DEEPEST_WRAPPER + 1];  // by the depth of calls that is followed
    uint8_t known_depths;
} NamedEntry;
typedef VECTOR(NamedEntry *) NamedEntries;

struct SourceIndex {
    Arena *arena;
    IndexedFile *files;
    size_t count;
    Map by_path;
    Map by_file_name, by_included_name; // to IndexedFiles
    NamedEntry **buckets;
    size_t bucket_count;
};

// The uses of a definition, as a vector.
NameHashes uses_of(const IndexedFile *file, const OutlinedDefinition *definition);

// The first entry with the name, and the one after an entry; NULL at the end.
NamedEntry *entry_named(SourceIndex *index, NameHash name);
NamedEntry *entry_after(const NamedEntry *entry);

IndexedFiles files_including(SourceIndex *index, IndexedFile *file);

// The file, and those that include it directly or not; the fewest steps first.
IndexedFiles files_seeing(SourceIndex *index, Arena *arena, IndexedFile *file);
bool file_sees(SourceIndex *index, IndexedFile *file, const IndexedFile *other);

// Higher for a path that shares more folders with the origin, and then for one with fewer of its own.
int path_nearness(const char *origin, const char *path);

// The source file's definition that a call in the file would link to, or NULL. The owner may be 0.
NamedEntry *linked_definition(SourceIndex *index, IndexedFile *file, NameHash name, NameHash owner);

// The same, where the file also sees a declaration, and no definition.
NamedEntry *declared_definition(SourceIndex *index, IndexedFile *file, NameHash name);

// What a definition does, or a call in the file, with the calls in it to that depth.
CodeTraits traits_of_entry(SourceIndex *index, NamedEntry *entry, int depth);
CodeTraits traits_of_use(SourceIndex *index, IndexedFile *file, NameHash name, int depth);

// The file's definitions and those that they lead to in the files that it sees, as a map from each to its
// file.
const Map *definitions_reached(SourceIndex *index, IndexedFile *file);

#endif
