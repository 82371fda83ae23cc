// Stores a structure as its bytes without its pointers, and then what each of those points to.
#include "link/module_record.h"

#include <string.h>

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
    void *address;
    StoredShape shape; // SHAPE_COUNT for a string
} SharedObject;

typedef struct {
    Record *record;
    Arena *scratch;
    Map numbers;                  // of the shared objects so far, by address; for writing
    VECTOR(SharedObject) objects; // in the order of their first mention
    size_t operand_count;
} ModuleRecord;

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

// Gives the object's number, or 0 for NULL. A string follows its first mention, and other objects wait.
static void *record_shared(ModuleRecord *state, void *address, StoredShape shape)
{
    Record *record = state->record;
    size_t next = state->objects.count + 1, number = 0;
    if (address) {
        size_t **known = (size_t **)map_slot(state->scratch, &state->numbers, &address, sizeof address);
        if (!*known)
            *known = arena_copy(state->scratch, &next, sizeof next);
        number = **known;
    }
    number = record_number(record, number, next);
    if (number == next) {
        const char *string = address;
        if (shape == SHAPE_COUNT)
            record_string(record, &string);
        if (record->is_reading)
            address = shape == SHAPE_COUNT ? (void *)string
                                           : arena_allocate(record->written.arena, shapes[shape].size);
        VECTOR_PUSH(state->scratch, state->objects, (SharedObject){address, shape});
    }
    const SharedObject *object = number && state->objects.items ? &state->objects.items[number - 1] : NULL;
    return object && object->shape == shape ? object->address : NULL;
}

static void record_object(ModuleRecord *state, StoredShape shape, void *object);

static void record_array(ModuleRecord *state, StoredShape shape, AnyVector *array)
{
    array->items = record_items(state->record, array->items, &array->count, shapes[shape].size);
    for (size_t i = 0; i < array->count; i++)
        record_object(state, shape, array->items + i * shapes[shape].size);
}

static void record_pointer(ModuleRecord *state, const StoredPointer *pointer, void *place)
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
    if (state->record->is_reading)
        memcpy(place, &value, pointer_size(pointer->kind));
}

static void record_object(ModuleRecord *state, StoredShape shape, void *object)
{
    record_plain_bytes(state->record, shape, object);
    if (shape == SHAPE_INSTRUCTION)
        state->operand_count = (size_t)((const Instruction *)object)->operand_count;
    for (const StoredPointer *pointer = shapes[shape].pointers; pointer->kind; pointer++)
        record_pointer(state, pointer, (char *)object + pointer->offset);
}

void record_module(Record *record, Module *module)
{
    ModuleRecord state = {.record = record, .scratch = arena_create()};
    record_object(&state, SHAPE_MODULE, module);
    for (size_t i = 0; i < state.objects.count; i++)
        if (state.objects.items[i].shape != SHAPE_COUNT)
            record_object(&state, state.objects.items[i].shape, state.objects.items[i].address);
    arena_destroy(state.scratch);
}

bool module_record_follows(const char *structure, size_t offset)
{
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        for (const StoredPointer *pointer = shapes[i].pointers; pointer->kind; pointer++)
            if (text_equal(shapes[i].name, structure) && pointer->offset == offset)
                return true;
    return false;
}
