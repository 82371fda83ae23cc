// Stores a structure as its bytes without its pointers, and then what each of those points to. Objects that
// are shared lie in a table, so that a reader takes only those that it reaches.
#include "link/module_record.h"

#include <string.h>

#include "link/names.h"
#include "support/map.h"

typedef enum {
    SHAPE_MODULE,
    SHAPE_FUNCTION,
    SHAPE_FUNCTION_POINTER,
    SHAPE_PARAMETER,
    SHAPE_FIELD,
    SHAPE_BLOCK,
    SHAPE_TEMPLATE_VALUE,
    SHAPE_INSTRUCTION,
    SHAPE_REGISTER,
    SHAPE_VARIABLE,
    SHAPE_BYTE_RANGE,
    SHAPE_CALLEE,
    SHAPE_PASSING,
    SHAPE_LOCATION,
    SHAPE_STRING_POINTER,
    SHAPE_COUNT,
} StoredShape;

typedef enum {
    POINTER_END,
    POINTER_STRING,
    POINTER_SHARED,      // to one object, whose identity matters
    POINTER_OWNED,       // to one object, or NULL
    POINTER_PER_OPERAND, // to an item for each operand of the instruction
    POINTER_VECTOR,
    POINTER_DROPPED, // to what only the file's own check needs; a vector
} PointerKind;

typedef struct {
    size_t offset;
    PointerKind kind;
    StoredShape target;
} StoredPointer;

enum { MOST_POINTERS = 16, MOST_WORDS = 128, WORDS_PER_MASK = 64 };

#define STRING(type, member)                                                                                 \
    {                                                                                                        \
        offsetof(type, member), POINTER_STRING, SHAPE_COUNT                                                  \
    }
#define POINTER(type, member, kind, target)                                                                  \
    {                                                                                                        \
        offsetof(type, member), POINTER_##kind, SHAPE_##target                                               \
    }
#define SHAPE(shape, type, ...) [SHAPE_##shape] = {#type, sizeof(type), {__VA_ARGS__}}

// clang-format off
static const struct {
    const char *name;
    size_t size;
    StoredPointer pointers[MOST_POINTERS];
} shapes[SHAPE_COUNT] = {
    SHAPE(MODULE, Module,
          POINTER(Module, functions, VECTOR, FUNCTION_POINTER),
          POINTER(Module, sites, DROPPED, COUNT),
          POINTER(Module, limits, VECTOR, STRING_POINTER)),
    SHAPE(FUNCTION, Function,
          STRING(Function, name),
          STRING(Function, display_name),
          STRING(Function, symbol),
          STRING(Function, linkage),
          STRING(Function, location.path),
          POINTER(Function, pattern, SHARED, FUNCTION),
          POINTER(Function, variant_of, SHARED, FUNCTION),
          POINTER(Function, enclosing, SHARED, FUNCTION),
          POINTER(Function, template_values, VECTOR, TEMPLATE_VALUE),
          POINTER(Function, parameters, VECTOR, PARAMETER),
          POINTER(Function, instructions, VECTOR, INSTRUCTION),
          POINTER(Function, blocks, VECTOR, BLOCK)),
    SHAPE(TEMPLATE_VALUE, TemplateValue,
          STRING(TemplateValue, name)),
    SHAPE(PARAMETER, Parameter,
          STRING(Parameter, name),
          STRING(Parameter, type),
          POINTER(Parameter, fields, VECTOR, FIELD)),
    SHAPE(FIELD, Field,
          STRING(Field, name),
          STRING(Field, pointee)),
    SHAPE(BLOCK, CodeBlock,
          POINTER(CodeBlock, instructions, VECTOR, REGISTER),
          POINTER(CodeBlock, location, OWNED, LOCATION)),
    SHAPE(INSTRUCTION, Instruction,
          POINTER(Instruction, operands, PER_OPERAND, REGISTER),
          STRING(Instruction, name),
          POINTER(Instruction, variable, SHARED, VARIABLE),
          POINTER(Instruction, function, SHARED, FUNCTION),
          POINTER(Instruction, callee, OWNED, CALLEE),
          POINTER(Instruction, location, OWNED, LOCATION)),
    SHAPE(VARIABLE, Variable,
          STRING(Variable, name),
          STRING(Variable, linkage),
          STRING(Variable, location.path),
          POINTER(Variable, arrays, VECTOR, BYTE_RANGE)),
    SHAPE(CALLEE, Callee,
          STRING(Callee, name),
          STRING(Callee, linkage),
          POINTER(Callee, passing, PER_OPERAND, PASSING)),
    SHAPE(PASSING, Passing,
          STRING(Passing, type),
          STRING(Passing, source)),
    SHAPE(LOCATION, Location, STRING(Location, path)),
    SHAPE(BYTE_RANGE, ByteRange, {0}),
    SHAPE(REGISTER, Register, {0}),
    SHAPE(FUNCTION_POINTER, Function *, {0, POINTER_SHARED, SHAPE_FUNCTION}),
    SHAPE(STRING_POINTER, const char *, {0, POINTER_STRING, SHAPE_COUNT}),
};
// clang-format on

_Static_assert(sizeof(Function) <= MOST_WORDS * sizeof(uint32_t), "the largest structure must fit");

typedef VECTOR(char) AnyVector;

typedef struct {
    void *address;     // NULL until it is read
    StoredShape shape; // SHAPE_COUNT for a string
    size_t start, end; // of its bytes
} SharedObject;

typedef struct {
    size_t number;
    uint32_t name_hash;
} ExportedFunction;

struct StoredModule {
    Record record; // the object in hand
    Arena *arena;
    const char *bytes;
    Map numbers;                  // of the shared objects so far, by address; for writing
    VECTOR(SharedObject) objects; // in the order of their first mention; the first is the module
    VECTOR(size_t) unread;        // the numbers of objects that have a place and no content yet
    VECTOR(ExportedFunction) exports;
    size_t operand_count;
};

static size_t pointer_size(PointerKind kind)
{
    return kind >= POINTER_VECTOR ? sizeof(AnyVector) : sizeof(void *);
}

// Most words are zero, so a mask says which follow.
static void record_words(Record *record, uint32_t *words, size_t count)
{
    for (size_t first = 0; first < count; first += WORDS_PER_MASK) {
        uint64_t mask = 0;
        for (size_t i = 0; i < WORDS_PER_MASK && first + i < count; i++)
            mask |= (uint64_t)(words[first + i] != 0) << i;
        mask = record_number(record, mask, UINT64_MAX);
        for (size_t i = 0; i < WORDS_PER_MASK && first + i < count; i++)
            if (mask >> i & 1)
                RECORD_MEMBER(record, words[first + i], UINT32_MAX);
    }
}

static void clear_pointers(StoredShape shape, void *bytes)
{
    for (const StoredPointer *pointer = shapes[shape].pointers; pointer->kind; pointer++)
        memset((char *)bytes + pointer->offset, 0, pointer_size(pointer->kind));
}

static void record_plain_bytes(Record *record, StoredShape shape, void *object)
{
    uint32_t words[MOST_WORDS];
    size_t size = shapes[shape].size;
    memcpy(words, object, size);
    clear_pointers(shape, words);
    record_words(record, words, size / sizeof *words);
    if (!record->is_reading)
        return;
    clear_pointers(shape, words);
    memcpy(object, words, size);
}

static size_t number_of(StoredModule *state, void *address, StoredShape shape)
{
    size_t **known = (size_t **)map_slot(state->arena, &state->numbers, &address, sizeof address);
    if (!*known) {
        VECTOR_PUSH(state->arena, state->objects, (SharedObject){.address = address, .shape = shape});
        *known = arena_copy(state->arena, &state->objects.count, sizeof **known);
    }
    return **known;
}

static Record reader_of(const StoredModule *state, const SharedObject *object)
{
    Record reader = state->record;
    reader.next = state->bytes + object->start;
    reader.end = state->bytes + object->end;
    return reader;
}

// A string is read at once. Other objects wait, since chains of calls can be deeper than the stack.
static void *address_of(StoredModule *state, size_t number, StoredShape shape)
{
    SharedObject *object =
        number && number <= state->objects.count ? &state->objects.items[number - 1] : NULL;
    if (!object || object->shape != shape)
        return NULL;
    if (!object->address && shape == SHAPE_COUNT) {
        Record reader = reader_of(state, object);
        record_string(&reader, (const char **)&object->address);
        state->record.is_damaged |= reader.is_damaged;
    } else if (!object->address) {
        object->address = arena_allocate(state->arena, shapes[shape].size);
        VECTOR_PUSH(state->arena, state->unread, number);
    }
    return object->address;
}

// NULL has the number 0.
static void *record_shared(StoredModule *state, void *address, StoredShape shape)
{
    Record *record = &state->record;
    size_t number =
        record_number(record, address ? number_of(state, address, shape) : 0, state->objects.count);
    return record->is_reading ? address_of(state, number, shape) : address;
}

static void record_object(StoredModule *state, StoredShape shape, void *object);

static void record_array(StoredModule *state, StoredShape shape, AnyVector *array)
{
    array->items = record_items(&state->record, array->items, &array->count, shapes[shape].size);
    for (size_t i = 0; i < array->count; i++)
        record_object(state, shape, array->items + i * shapes[shape].size);
}

static void record_pointer(StoredModule *state, const StoredPointer *pointer, void *place)
{
    AnyVector value = {0};
    memcpy(&value, place, pointer_size(pointer->kind));
    if (pointer->kind == POINTER_STRING || pointer->kind == POINTER_SHARED) {
        value.items = record_shared(state, value.items, pointer->target);
    } else if (pointer->kind != POINTER_DROPPED) {
        if (pointer->kind != POINTER_VECTOR && value.items)
            value.count = pointer->kind == POINTER_OWNED ? 1 : state->operand_count;
        record_array(state, pointer->target, &value);
        value.capacity = value.count;
    }
    if (state->record.is_reading)
        memcpy(place, &value, pointer_size(pointer->kind));
}

static void record_object(StoredModule *state, StoredShape shape, void *object)
{
    record_plain_bytes(&state->record, shape, object);
    if (shape == SHAPE_INSTRUCTION)
        state->operand_count = (size_t)((const Instruction *)object)->operand_count;
    for (const StoredPointer *pointer = shapes[shape].pointers; pointer->kind; pointer++)
        record_pointer(state, pointer, (char *)object + pointer->offset);
}

static void record_table(Record *record, StoredModule *state)
{
    size_t end = 0;
    RECORD_VECTOR(record, state->objects);
    FOR_EACH (object, state->objects) {
        RECORD_MEMBER(record, object->shape, SHAPE_COUNT);
        object->start = end;
        object->end = end += record_number(record, object->end - end, UINT32_MAX);
    }
    RECORD_VECTOR(record, state->exports);
    FOR_EACH (function, state->exports) {
        RECORD_MEMBER(record, function->number, state->objects.count);
        RECORD_MEMBER(record, function->name_hash, UINT32_MAX);
    }
}

void module_store(Record *writer, Module *module)
{
    Arena *scratch = arena_create();
    StoredModule state = {.record = {.written = {.arena = scratch}, .root = writer->root}, .arena = scratch};
    number_of(&state, module, SHAPE_MODULE);
    for (size_t i = 0; i < state.objects.count; i++) {
        SharedObject object = state.objects.items[i];
        if (object.shape == SHAPE_COUNT)
            record_string(&state.record, (const char **)&object.address);
        else
            record_object(&state, object.shape, object.address);
        state.objects.items[i].end = state.record.written.length;
    }
    FOR_EACH (function, module->functions)
        if ((*function)->linkage)
            VECTOR_PUSH(scratch, state.exports,
                        (ExportedFunction){number_of(&state, *function, SHAPE_FUNCTION),
                                           hash_of_function((*function)->name)});
    record_table(writer, &state);
    text_append_bytes(&writer->written, state.record.written.bytes, state.record.written.length);
    arena_destroy(scratch);
}

StoredModule *stored_module_open(Record *reader)
{
    StoredModule *state = ARENA_NEW(reader->written.arena, StoredModule);
    record_table(reader, state);
    if (reader->is_damaged || !state->objects.count ||
        VECTOR_LAST(state->objects).end != (size_t)(reader->end - reader->next))
        return NULL;
    state->record = *reader;
    state->arena = reader->written.arena;
    state->bytes = reader->next;
    return state;
}

static Module *once_complete(StoredModule *state, Module *module)
{
    while (state->unread.count) {
        const SharedObject *object = &state->objects.items[state->unread.items[--state->unread.count] - 1];
        state->record = reader_of(state, object);
        record_object(state, object->shape, object->address);
    }
    return state->record.is_damaged ? NULL : module;
}

Module *stored_module_whole(StoredModule *stored)
{
    return once_complete(stored, address_of(stored, 1, SHAPE_MODULE));
}

Module *stored_module_part(StoredModule *stored, const char *name)
{
    Module *part = ARENA_NEW(stored->arena, Module);
    uint32_t hash = hash_of_function(name);
    FOR_EACH (exported, stored->exports) {
        Function *function =
            exported->name_hash == hash ? address_of(stored, exported->number, SHAPE_FUNCTION) : NULL;
        if (function)
            VECTOR_PUSH(stored->arena, part->functions, function);
    }
    return once_complete(stored, part);
}

bool module_record_follows(const char *structure, size_t offset)
{
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        for (const StoredPointer *pointer = shapes[i].pointers; pointer->kind; pointer++)
            if (text_equal(shapes[i].name, structure) && pointer->offset == offset)
                return true;
    return false;
}
