// Finds the function that a replay is about, and describes it: how to name it, and the text that it needs.
#include "frontend/cut_out.h"

#include <stdlib.h>
#include <string.h>

#include "frontend/clang_text.h"
#include "frontend/cut_out/closure.h"
#include "frontend/cut_out/instances.h"

enum { MOST_INSTANCES = 4, MOST_POINTERS = 64 };

struct Cutter {
    Arena *arena;
    ParseRequest request;
    ParsedUnit *unit;
    bool owns_unit;
    Cutter *next; // for a file that defines a function which this unit only imports
    Pieces pieces;
    PieceCursors instances;
    bool has_pieces, has_instances;
};

Cutter *cutter_create(Arena *arena, const ParseRequest *request, ParsedUnit *unit)
{
    return arena_copy(arena, &(Cutter){.arena = arena, .request = *request, .unit = unit}, sizeof(Cutter));
}

void cutter_release(Cutter *cutter)
{
    for (; cutter; cutter = cutter->next)
        if (cutter->owns_unit && cutter->unit)
            parse_release(cutter->unit);
}

static void find_pieces(Cutter *cutter)
{
    const char *error = NULL;
    if (cutter->has_pieces)
        return;
    cutter->has_pieces = true;
    cutter->owns_unit = !cutter->unit;
    if (cutter->owns_unit)
        cutter->unit = parse_unit(cutter->arena, &cutter->request, &error);
    if (cutter->unit)
        cutter->pieces = pieces_find(cutter->arena, cutter->unit);
}

static Cutter *cutter_for_file(Cutter *cutter, const char *path)
{
    for (; !text_equal(cutter->request.path, path); cutter = cutter->next) {
        if (!cutter->next) {
            cutter->next = cutter_create(cutter->arena, &cutter->request, NULL);
            cutter->next->request.path = text_copy(cutter->arena, path);
        }
    }
    return cutter;
}

static bool holds_line(CXCursor cursor, unsigned line)
{
    unsigned first = 0, last = 0;
    clang_getExpansionLocation(clang_getRangeStart(clang_getCursorExtent(cursor)), NULL, &first, NULL, NULL);
    clang_getFileLocation(clang_getRangeEnd(clang_getCursorExtent(cursor)), NULL, &last, NULL, NULL);
    return first <= line && line <= last;
}

// One line or one macro may define several, so a name decides where there is one.
static Piece *find_function(Cutter *cutter, Location place, const char *name, CXCursor *function)
{
    find_pieces(cutter);
    FOR_EACH (piece, cutter->pieces.list) {
        if (!text_equal((*piece)->source->path, place.path))
            continue;
        FOR_EACH (cursor, (*piece)->cursors) {
            if (piece_cursor_is_function(*cursor) && clang_isCursorDefinition(*cursor) &&
                holds_line(*cursor, place.line) &&
                (!name ||
                 text_ends_with(name, clang_text(cutter->arena, clang_getCursorSpelling(*cursor))))) {
                *function = *cursor;
                return *piece;
            }
        }
    }
    return NULL;
}

// The finding's own instantiation if its symbol is known, and else the first few.
static PieceCursors find_instances(Cutter *cutter, CXCursor written, const char *symbol)
{
    if (!cutter->has_instances)
        cutter->instances = instances_find(&cutter->pieces);
    cutter->has_instances = true;
    PieceCursors found = {0};
    FOR_EACH (instance, cutter->instances)
        if (found.count < MOST_INSTANCES &&
            clang_equalLocations(clang_getCursorLocation(*instance), clang_getCursorLocation(written)) &&
            (!symbol || text_equal(symbol, clang_text(cutter->arena, clang_Cursor_getMangling(*instance)))))
            VECTOR_PUSH(cutter->arena, found, *instance);
    return found;
}

typedef struct {
    json_t *offsets;
    long long base;
} PointerSearch;

static void find_pointers(CXType type, long long offset, json_t *offsets);

static enum CXVisitorResult find_in_field(CXCursor field, CXClientData data)
{
    const PointerSearch *search = data;
    long long bits = clang_Cursor_getOffsetOfField(field);
    if (bits >= 0)
        find_pointers(clang_getCursorType(field), search->base + bits / 8, search->offsets);
    return CXVisit_Continue;
}

static void find_pointers(CXType type, long long offset, json_t *offsets)
{
    type = clang_getCanonicalType(type);
    if (json_array_size(offsets) >= MOST_POINTERS)
        return;
    if (type.kind == CXType_Pointer)
        json_array_append_new(offsets, json_integer(offset));
    else if (type.kind == CXType_Record)
        clang_Type_visitFields(type, find_in_field, &(PointerSearch){offsets, offset});
    CXType element = clang_getArrayElementType(type);
    for (long long i = 0, before = -1;
         i < clang_getArraySize(type) && before < (long long)json_array_size(offsets); i++) {
        before = (long long)json_array_size(offsets);
        find_pointers(element, offset + i * clang_Type_getSizeOf(element), offsets);
    }
}

typedef struct {
    long long offset;
    CXType type;
} FieldSearch;

static enum CXVisitorResult descend_to_field(CXCursor field, CXClientData data)
{
    FieldSearch *search = data;
    long long start = clang_Cursor_getOffsetOfField(field) / 8;
    if (search->offset < start || search->offset >= start + clang_Type_getSizeOf(clang_getCursorType(field)))
        return CXVisit_Continue;
    *search = (FieldSearch){search->offset - start, clang_getCanonicalType(clang_getCursorType(field))};
    return CXVisit_Break;
}

// What the pointer at this offset of a parameter points to.
static CXType pointee_at(CXType parameter, long long offset)
{
    FieldSearch search = {offset, clang_getCanonicalType(parameter)};
    for (CXType before = {0}; search.type.kind == CXType_Record && !clang_equalTypes(before, search.type);) {
        before = search.type;
        clang_Type_visitFields(before, descend_to_field, &search);
    }
    return clang_getPointeeType(search.type);
}

// A buffer of structs needs valid pointers in each.
static void describe_elements(CXCursor kernel, const json_t *arguments)
{
    for (unsigned i = 0; i < json_array_size(arguments); i++) {
        const json_t *fields = json_object_get(json_array_get(arguments, i), "fields");
        for (size_t j = 0; j < json_array_size(fields); j++) {
            json_t *field = json_array_get(fields, j), *offsets = json_array();
            CXType element = pointee_at(clang_getArgType(clang_getCursorType(kernel), i),
                                        json_integer_value(json_object_get(field, "offset")));
            if (element.kind == CXType_Record && clang_Type_getSizeOf(element) > 0)
                find_pointers(element, 0, offsets);
            if (json_array_size(offsets))
                json_object_set_new(
                    field, "element",
                    json_pack("{sIsO}", "size", clang_Type_getSizeOf(element), "pointers", offsets));
            json_decref(offsets);
        }
    }
}

static json_t *describe_namespaces(Arena *arena, CXCursor function)
{
    json_t *names = json_array();
    for (CXCursor scope = function; clang_isDeclaration(scope.kind);
         scope = clang_getCursorSemanticParent(scope))
        if (scope.kind == CXCursor_Namespace && !clang_Cursor_isAnonymous(scope))
            json_array_insert_new(names, 0, json_string(clang_text(arena, clang_getCursorSpelling(scope))));
    return names;
}

static json_t *describe_function(Cutter *cutter, Piece *piece, CXCursor function, const char *kind,
                                 const json_t *replay)
{
    Arena *arena = cutter->arena;
    const char *symbol = json_string_value(json_object_get(json_object_get(replay, "kernel"), "symbol"));
    bool is_kernel = text_equal(kind, "kernel");
    bool is_template = instance_is_open(function);
    PieceCursors own = {0}, others = is_template ? find_instances(cutter, function, NULL) : own;
    if (!is_template)
        VECTOR_PUSH(arena, own, function);
    else if (symbol || !is_kernel)
        own = symbol ? find_instances(cutter, function, symbol) : others;
    StringList names = {0};
    if (own.count)
        VECTOR_PUSH(arena, names, instance_name(arena, own.items[0]));
    else
        names = instance_guesses(arena, function, json_object_get(replay, "constants"));
    // Another instantiation may compile where those do not, as when they need a library's type.
    FOR_EACH (instance, others)
        if (!string_list_contains(&names, instance_name(arena, *instance)))
            VECTOR_PUSH(arena, names, instance_name(arena, *instance));
    json_t *source =
        json_pack("{sssos[]}", "kind", kind, "namespaces", describe_namespaces(arena, function), "names");
    FOR_EACH (name, names)
        json_array_append_new(json_object_get(source, "names"), json_string(*name));
    if (own.count)
        json_object_set_new(source, "type",
                            json_string(instance_type_text(arena, clang_getCursorType(own.items[0]))));
    else
        json_object_set_new(source, "open", json_true());
    if (is_kernel && own.count)
        describe_elements(own.items[0], json_object_get(replay, "arguments"));
    closure_write(&cutter->pieces, piece, function, &names, is_kernel || text_equal(kind, "device"), source);
    return source;
}

static const char *kind_of(Arena *arena, CXCursor function, bool is_on_device)
{
    if (piece_cursor_has_attribute(function, CXCursor_CUDAGlobalAttr))
        return is_on_device ? "kernel" : NULL;
    if (is_on_device)
        return piece_cursor_has_attribute(function, CXCursor_CUDADeviceAttr) ? "device" : NULL;
    return text_equal(clang_text(arena, clang_getCursorSpelling(function)), "main") ? "main" : "host";
}

const char *cutter_extend_replay(Cutter *cutter, const char *replay, Location entry)
{
    json_t *object = json_loads(replay, 0, NULL);
    const json_t *kernel = json_object_get(object, "kernel");
    if (kernel)
        entry = (Location){.path = json_string_value(json_object_get(kernel, "file")),
                           .line = (unsigned)json_integer_value(json_object_get(kernel, "line"))};
    CXCursor function = clang_getNullCursor();
    const char *name = json_string_value(json_object_get(kernel, "name"));
    Piece *piece = find_function(cutter, entry, name, &function);
    if (!piece && entry.path && !(cutter->unit && map_get_text(&cutter->unit->sources.by_path, entry.path))) {
        cutter = cutter_for_file(cutter, entry.path);
        piece = find_function(cutter, entry, name, &function);
    }
    const char *kind = piece ? kind_of(cutter->arena, function, kernel != NULL) : NULL;
    if (kind && object)
        json_object_set_new(object, "source", describe_function(cutter, piece, function, kind, object));
    char *dumped = kind ? json_dumps(object, JSON_COMPACT) : NULL;
    replay = dumped ? text_copy(cutter->arena, dumped) : replay;
    free(dumped);
    json_decref(object);
    return replay;
}
