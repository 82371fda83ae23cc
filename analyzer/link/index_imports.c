// Which files a translation unit links, and which would link it.
#include <string.h>

#include "link/index_tables.h"

static CodeTraits traits_of_overloads(SourceIndex *index, const NamedEntry *linked, int depth)
{
    CodeTraits traits = 0;
    for (NamedEntry *entry = entry_named(index, linked->name); entry; entry = entry_after(entry))
        if (entry->definition && entry->file == linked->file)
            traits |= traits_of_entry(index, entry, depth);
    return traits;
}

// A wrapper does one thing for its caller. What launches kernels and then waits is a whole operation, which
// matters only beside other work.
static ImportReason reason_for(SourceIndex *index, const NamedEntry *linked, WantedFunction wanted)
{
    CodeTraits near = traits_of_overloads(index, linked, 1),
               all = traits_of_overloads(index, linked, DEEPEST_WRAPPER);
    // The address that a launch takes looks like that of a host function in a table.
    if (wanted.is_on_device && ((traits_of_overloads(index, linked, 0) & DOES_DEVICE) ||
                                (!(all & DOES_HOST_WORK) && linked->file->outline->mentions_cuda)))
        return IMPORT_DEVICE_CODE;
    // Launchers everywhere ask for the current stream, which may create it.
    near &= traits_of_overloads(index, linked, 0) | ~(CodeTraits)DOES_CREATE;
    CodeTraits wrapped = DOES_OVERLAP | DOES_PIN | (wanted.may_overlap ? DOES_WAIT : 0);
    if (((all & wrapped) && !(all & DOES_LAUNCH)) || ((near & wrapped) && !(near & DOES_LAUNCH)) ||
        ((near & (DOES_COPY | DOES_ORDER)) && !(near & DOES_WAIT)))
        return IMPORT_WRAPPER;
    return wanted.may_overlap && (all & DOES_HOST_WORK) ? IMPORT_LAUNCHER : IMPORT_NOTHING;
}

static ImportChoice choice_of(SourceIndex *index, const NamedEntry *linked, WantedFunction wanted)
{
    ImportReason reason = linked ? reason_for(index, linked, wanted) : IMPORT_NOTHING;
    return (ImportChoice){reason == IMPORT_NOTHING ? NULL : linked->file->path, reason};
}

ImportChoice index_definer(SourceIndex *index, const char *unit, WantedFunction wanted)
{
    IndexedFile *file = map_get_text(&index->by_path, unit);
    return choice_of(
        index,
        file ? linked_definition(index, file, hash_of_function(wanted.name), hash_of_owner(wanted.name))
             : NULL,
        wanted);
}

// Code that dispatches to more launchers than may be linked would gain little from a few of them.
void index_choose_imports(Arena *arena, const char *unit, ImportChoices choices, StringList *imports)
{
    size_t count_before_launchers = 0;
    for (;;) {
        const ImportChoice *best = NULL;
        FOR_EACH (choice, choices) {
            if (!choice->path || string_list_contains(imports, choice->path))
                continue;
            int lead = best ? (int)best->reason - (int)choice->reason : 1;
            lead = lead ? lead : path_nearness(unit, choice->path) - path_nearness(unit, best->path);
            if (lead > 0 || (!lead && strcmp(choice->path, best->path) < 0))
                best = choice;
        }
        if (!best)
            return;
        if (imports->count == MOST_IMPORTS) {
            imports->count = count_before_launchers ? count_before_launchers - 1 : imports->count;
            return;
        }
        if (best->reason == IMPORT_LAUNCHER && !count_before_launchers)
            count_before_launchers = imports->count + 1;
        VECTOR_PUSH(arena, *imports, best->path);
    }
}

// A kernel or a device function has that trait in its own text, and a launcher has not.
static bool is_device_code(SourceIndex *index, NamedEntry *entry)
{
    CodeTraits traits = traits_of_entry(index, entry, DEEPEST_WRAPPER);
    return (entry->definition->traits & DOES_DEVICE) || traits == DOES_DEVICE;
}

static const StringList *predicted_imports(SourceIndex *index, IndexedFile *file)
{
    if (file->imports)
        return file->imports;
    Arena *scratch = arena_create();
    ImportChoices choices = {0};
    WantedFunction wanted = {.may_overlap = index_calls_wrapper(index, file->path, DOES_COPY | DOES_ORDER)};
    FOR_EACH (definition, file->outline->definitions)
        wanted.may_overlap |= (definition->traits & DOES_OVERLAP) != 0;
    FOR_EACH (use, file->outline->uses) {
        NamedEntry *linked = declared_definition(index, file, *use);
        wanted.is_on_device = linked && is_device_code(index, linked);
        if (linked && ((*use & USE_IS_CALL) || wanted.is_on_device))
            VECTOR_PUSH(scratch, choices, choice_of(index, linked, wanted));
    }
    file->imports = ARENA_NEW(index->arena, StringList);
    index_choose_imports(index->arena, file->path, choices, file->imports);
    arena_destroy(scratch);
    return file->imports;
}

static bool uses_name(const IndexedFile *file, NameHash name)
{
    FOR_EACH (use, file->outline->uses)
        if ((*use & ~(NameHash)USE_IS_CALL) == name)
            return true;
    return false;
}

// Adds the files that use the definition from elsewhere, and returns whether there is one.
static bool find_users(SourceIndex *index, Arena *arena, const NamedEntry *defined, IndexedFiles *users)
{
    size_t count = users->count;
    Map tried = {0};
    for (NamedEntry *entry = entry_named(index, defined->name); entry; entry = entry_after(entry)) {
        IndexedFiles seeing = entry->definition ? (IndexedFiles){0} : files_seeing(index, arena, entry->file);
        FOR_EACH (file, seeing) {
            void **was_tried = map_pair_slot(arena, &tried, *file, NULL);
            const NamedEntry *linked = *was_tried || !uses_name(*file, defined->name)
                                           ? NULL
                                           : declared_definition(index, *file, defined->name);
            *was_tried = *file;
            if (linked && linked->file == defined->file)
                VECTOR_PUSH(arena, *users, *file);
        }
    }
    return users->count > count;
}

static NamedEntries exports_of(SourceIndex *index, Arena *arena, const IndexedFile *file)
{
    NamedEntries exports = {0};
    for (size_t i = 0; file && file->is_source && i < file->outline->definitions.count; i++) {
        const OutlinedDefinition *definition = &file->outline->definitions.items[i];
        NamedEntry *entry = definition->is_exported ? entry_named(index, definition->name) : NULL;
        while (entry && entry->definition != definition)
            entry = entry_after(entry);
        if (entry && traits_of_entry(index, entry, DEEPEST_WRAPPER))
            VECTOR_PUSH(arena, exports, entry);
    }
    return exports;
}

static bool is_offered(SourceIndex *index, const NamedEntry *defined)
{
    for (NamedEntry *entry = entry_named(index, defined->name); entry; entry = entry_after(entry))
        if (!entry->definition && entry->file != defined->file &&
            file_sees(index, defined->file, entry->file))
            return !defined->file->outline->has_main;
    return false;
}

NameHashes index_called_elsewhere(SourceIndex *index, const char *path)
{
    Arena *scratch = arena_create();
    NameHashes names = {0};
    NamedEntries exports = exports_of(index, scratch, map_get_text(&index->by_path, path));
    FOR_EACH (entry, exports)
        if (!is_device_code(index, *entry) &&
            (is_offered(index, *entry) || find_users(index, scratch, *entry, &(IndexedFiles){0})))
            VECTOR_PUSH(index->arena, names, (*entry)->name);
    arena_destroy(scratch);
    return names;
}

StringList index_callers(SourceIndex *index, const char *path, FileFilter filter)
{
    Arena *scratch = arena_create();
    IndexedFiles users = {0};
    NamedEntries exports = exports_of(index, scratch, map_get_text(&index->by_path, path));
    FOR_EACH (entry, exports)
        find_users(index, scratch, *entry, &users);
    ImportChoices choices = {0};
    FOR_EACH (user, users)
        if (string_list_contains(predicted_imports(index, *user), path) &&
            filter.allows(filter.context, (*user)->path))
            VECTOR_PUSH(scratch, choices, (ImportChoice){.path = (*user)->path});
    StringList callers = {0};
    index_choose_imports(index->arena, path, choices, &callers);
    callers.count = callers.count < MOST_CALLERS ? callers.count : MOST_CALLERS;
    FOR_EACH (caller, callers) {
        const IndexedFile *file = map_get_text(&index->by_path, *caller);
        StringList includers = file->is_source ? (StringList){0} : index_includers(index, *caller, filter);
        *caller = includers.count ? includers.items[0] : *caller;
    }
    arena_destroy(scratch);
    return callers;
}

CodeTraits index_traits_of_call(SourceIndex *index, const char *path, NameHash name)
{
    IndexedFile *file = map_get_text(&index->by_path, path);
    return file ? traits_of_use(index, file, name, DEEPEST_WRAPPER) : 0;
}

bool index_calls_wrapper(SourceIndex *index, const char *path, CodeTraits traits)
{
    IndexedFile *file = map_get_text(&index->by_path, path);
    for (size_t i = 0; file && i < file->outline->uses.count; i++) {
        NameHash use = file->outline->uses.items[i];
        if ((use & USE_IS_CALL) && (traits_of_use(index, file, use, 1) & traits))
            return true;
    }
    return false;
}
