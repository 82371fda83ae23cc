// Makes up a kernel's arguments and data from a finding's witness.
#include "runtime-verify/replay/inputs.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "runtime-verify/device/records.h"

// In blocks, along y and z.
enum { GRID_HEIGHT_LIMIT = 65535 };

static bool read_shape(const json_t *array, json_int_t limit, unsigned shape[3])
{
    for (size_t axis = 0; axis < 3; axis++) {
        json_int_t extent = json_integer_value(json_array_get(array, axis));
        if (extent < 1 || extent > limit)
            return false;
        shape[axis] = (unsigned)extent;
    }
    return true;
}

// The buffer of the pointer that an object's `argument` and `offset` name, or -1.
static int buffer_named(const KernelInputs *inputs, const json_t *reference)
{
    FOR_EACH (field, inputs->fields)
        if ((json_int_t)field->argument == member_integer(reference, "argument") &&
            (json_int_t)field->offset == member_integer(reference, "offset"))
            return field->buffer;
    return -1;
}

static const char *pointee_of(Arena *arena, const json_t *argument, const json_t *field)
{
    const char *type = member_text(argument, "type", ""), *star = strrchr(type, '*');
    return member_text(field, "pointee", star ? text_copy_bytes(arena, type, (size_t)(star - type)) : "");
}

static bool read_field(Arena *arena, KernelInputs *inputs, const json_t *argument, const json_t *json)
{
    const char *kind = member_text(json, "kind", "");
    InputField field = {.name = member_text(argument, "name", ""),
                        .argument = inputs->argument_count,
                        .offset = (size_t)member_integer(json, "offset"),
                        .size = (size_t)member_integer(json, "size"),
                        .kind = text_equal(kind, "pointer") ? FIELD_POINTER
                                : text_equal(kind, "float") ? FIELD_FLOAT
                                                            : FIELD_INTEGER,
                        .has_value = json_is_integer(json_object_get(json, "value")),
                        .value = member_integer(json, "value"),
                        .buffer = -1};
    if (field.offset > PARAMETER_BYTES - sizeof(int64_t))
        return false;
    field.size = field.size < sizeof(int64_t) ? field.size : sizeof(int64_t);
    if (field.kind == FIELD_POINTER && !field.has_value) {
        field.buffer = (int)inputs->buffers.count;
        VECTOR_PUSH(arena, inputs->buffers,
                    (MadeUpBuffer){pointee_of(arena, argument, json), json_object_get(json, "element")});
    }
    VECTOR_PUSH(arena, inputs->fields, field);
    return true;
}

// Afterwards, since a pointer may alias a later one.
static void read_aliases(KernelInputs *inputs, const json_t *arguments)
{
    InputField *field = inputs->fields.items;
    for (size_t i = 0; i < json_array_size(arguments); i++) {
        const json_t *fields = json_object_get(json_array_get(arguments, i), "fields");
        for (size_t j = 0; j < json_array_size(fields); j++, field++) {
            const json_t *other = json_object_get(json_array_get(fields, j), "sameAs");
            if (other && field)
                field->buffer = buffer_named(inputs, other);
        }
    }
}

static unsigned block_of_thread(const json_t *replay, size_t thread, size_t axis)
{
    const json_t *described = json_array_get(json_object_get(replay, "threads"), thread);
    return (unsigned)json_integer_value(json_array_get(json_object_get(described, "block"), axis));
}

// A grid that the host computes from the witness's arguments may be one that no GPU has.
static void fit_grid(const json_t *replay, KernelInputs *inputs)
{
    for (size_t axis = 3; axis-- > 0;) {
        unsigned first = block_of_thread(replay, 0, axis), second = block_of_thread(replay, 1, axis);
        if (axis > 0 && inputs->grid[axis] > GRID_HEIGHT_LIMIT)
            inputs->grid[axis] = GRID_HEIGHT_LIMIT;
        inputs->witness_block = inputs->witness_block * inputs->grid[axis] + first;
        unsigned last = first > second ? first : second;
        // Two blocks in a row leave room for a ticket's winner that is not the writer.
        unsigned least = axis == 0 && last == 0 ? 2 : last + 1;
        inputs->least_grid[axis] = least < inputs->grid[axis] ? least : inputs->grid[axis];
    }
}

const char *inputs_read(Arena *arena, const json_t *replay, KernelInputs *inputs)
{
    const json_t *launch = json_object_get(replay, "launch"),
                 *arguments = json_object_get(replay, "arguments");
    *inputs = (KernelInputs){
        .is_cooperative = json_is_true(json_object_get(launch, "cooperative")),
        .has_fixed_grid = json_is_true(json_object_get(launch, "fixedGrid")),
        .shared_bytes = json_object_get(launch, "sharedBytes") ? member_integer(launch, "sharedBytes") : -1};
    if (!read_shape(json_object_get(launch, "grid"), INT32_MAX, inputs->grid) ||
        !read_shape(json_object_get(launch, "block"), BLOCK_THREAD_LIMIT, inputs->block) ||
        inputs->block[0] * inputs->block[1] * inputs->block[2] > BLOCK_THREAD_LIMIT)
        return "the finding gives no grid and block that a GPU can launch";
    fit_grid(replay, inputs);
    for (; inputs->argument_count < json_array_size(arguments); inputs->argument_count++) {
        const json_t *argument = json_array_get(arguments, inputs->argument_count);
        const json_t *fields = json_object_get(argument, "fields");
        for (size_t i = 0; i < json_array_size(fields); i++)
            if (!read_field(arena, inputs, argument, json_array_get(fields, i)))
                return "a field of the finding's arguments lies outside any kernel's parameters";
    }
    read_aliases(inputs, arguments);
    const json_t *memory = json_object_get(replay, "memory");
    for (size_t i = 0; i < json_array_size(memory); i++) {
        const json_t *entry = json_array_get(memory, i);
        Planted planted = {buffer_named(inputs, entry), member_integer(entry, "byte"),
                           member_integer(entry, "value"), (size_t)member_integer(entry, "size")};
        if (planted.buffer >= 0 && planted.size <= sizeof planted.value)
            VECTOR_PUSH(arena, inputs->planted, planted);
    }
    return NULL;
}

static InputField *field_over(const KernelInputs *inputs, const PtxInput *read)
{
    FOR_EACH (field, inputs->fields)
        if (field->argument == read->parameter && field->offset < read->offset + read->size &&
            read->offset < field->offset + field->size)
            return field;
    return NULL;
}

static bool contradicts(const PtxInput *read, const InputField *field)
{
    return field->offset != read->offset || field->size != read->size ||
           (read->is_pointer && field->kind != FIELD_POINTER) ||
           (read->is_float && field->kind != FIELD_FLOAT);
}

void inputs_complete(Arena *arena, const PtxFunction *kernel, bool is_invented, KernelInputs *inputs)
{
    inputs->argument_count = kernel->parameters.count;
    PtxInputList reads = ptx_find_inputs(arena, kernel);
    FOR_EACH (each, reads) {
        const PtxInput *read = *each;
        if (read->variable && read->is_pointer)
            VECTOR_PUSH(arena, inputs->variables, *each);
        InputField *given = field_over(inputs, read);
        if (read->variable || read->size > sizeof(int64_t) ||
            read->offset > PARAMETER_BYTES - sizeof(int64_t) ||
            (given && !(is_invented && contradicts(read, given))))
            continue;
        bool keeps_value = given && given->offset == read->offset && given->has_value && !read->is_pointer;
        InputField field = {.name = given ? given->name : "an argument",
                            .argument = read->parameter,
                            .offset = read->offset,
                            .size = read->size,
                            .kind = read->is_pointer ? FIELD_POINTER
                                    : read->is_float ? FIELD_FLOAT
                                                     : FIELD_INTEGER,
                            .has_value = keeps_value,
                            .value = keeps_value ? given->value : 0,
                            .buffer = read->is_pointer ? (int)inputs->buffers.count : -1};
        if (read->is_pointer)
            VECTOR_PUSH(arena, inputs->buffers, (MadeUpBuffer){"", NULL});
        if (given)
            *given = field;
        else
            VECTOR_PUSH(arena, inputs->fields, field);
    }
}

// Odd widths leave remainders, which some paths exist to handle.
void inputs_grid(const KernelInputs *inputs, LaunchAttempt attempt, unsigned grid[3])
{
    static const unsigned widths[] = {3, 7, 61};
    memcpy(grid, attempt.trims_grid ? inputs->least_grid : inputs->grid, sizeof inputs->grid);
    if (attempt.draw && !inputs->has_fixed_grid)
        grid[0] = widths[attempt.draw % COUNT_OF(widths)];
}

int64_t inputs_rounded(int64_t value)
{
    return value < 1 || value > INT32_MAX ? value : (value + 31) / 32 * 32;
}

static void write_float(char *bytes, size_t size, double value)
{
    float single = (float)value;
    uint32_t bits = 0;
    memcpy(&bits, &single, sizeof bits);
    // Two bytes are written as bfloat16, which is an ordinary number of the same sign when read as half.
    uint16_t upper = (uint16_t)(bits >> 16);
    if (size == sizeof value)
        memcpy(bytes, &value, size);
    else if (size == sizeof single)
        memcpy(bytes, &single, size);
    else if (size == sizeof upper)
        memcpy(bytes, &upper, size);
}

// Sizes that the witness leaves open are whole warps, which code most often takes for granted.
static int64_t integer_of(const InputField *field, LaunchAttempt attempt)
{
    static const int64_t sizes[] = {64, 256, 32, 128};
    int64_t value = field->has_value   ? field->value
                    : field->size == 1 ? attempt.pattern % 2 == 0
                                       : sizes[attempt.pattern % COUNT_OF(sizes)];
    if (attempt.draw && field->size > 1) {
        static const int64_t drawn[] = {1, 1, 8, 128, 1024};
        size_t key[] = {attempt.draw, field->argument, field->offset};
        return drawn[XXH3_64bits(key, sizeof key) % COUNT_OF(drawn)];
    }
    if (field == attempt.rounded)
        return inputs_rounded(value);
    return attempt.limit && value > attempt.limit ? attempt.limit : value;
}

void inputs_write_argument(const KernelInputs *inputs, LaunchAttempt attempt, size_t argument,
                           const uint64_t *buffers, char *bytes)
{
    FOR_EACH (field, inputs->fields) {
        if (field->argument != argument)
            continue;
        uint64_t value = field->kind == FIELD_INTEGER ? (uint64_t)integer_of(field, attempt)
                         : field->buffer >= 0         ? buffers[field->buffer]
                         : attempt.limit              ? buffers[inputs->buffers.count]
                                                      : 0;
        if (field->kind == FIELD_FLOAT)
            write_float(bytes + field->offset, field->size, field->has_value ? (double)field->value : 1);
        else
            memcpy(bytes + field->offset, &value, field->size);
    }
}

typedef struct {
    size_t size;
    bool is_float, is_unsigned;
} BufferElement;

// A struct's members are unknown, so patterns take turns at guessing.
static BufferElement element_of(const char *type, unsigned pattern)
{
    static const struct {
        const char *word;
        size_t size;
        bool is_float;
    } words[] = {{"bfloat", 2, true}, {"half", 2, true},     {"float", 4, true},  {"double", 8, true},
                 {"bool", 1, false},  {"char", 1, false},    {"int8", 1, false},  {"short", 2, false},
                 {"int16", 2, false}, {"long", 8, false},    {"int64", 8, false}, {"size_t", 8, false},
                 {"int", 4, false},   {"unsigned", 4, false}};
    bool is_unsigned = strstr(type, "unsigned") || strstr(type, "uint") || strstr(type, "size_t");
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strstr(type, words[i].word))
            return (BufferElement){words[i].size, words[i].is_float, is_unsigned};
    return (BufferElement){4, pattern % 2 == 0, true};
}

// Integers stay small, so that they also serve as indices and counts.
static double sample(unsigned pattern, BufferElement element, size_t index, double random)
{
    switch (pattern) {
    case 1:
        return element.is_float ? random * 2 - 1 : random * 2;
    case 2:
        return element.is_float ? random : random * 64;
    case 3:
        return element.is_float ? random * 200 - 100 : random * 16 - (element.is_unsigned ? 0 : 8);
    case 4:
        return random < 1.0 / 16;
    case PATTERN_OF_INDICES:
        return (double)(index % 1024);
    case 6:
        return random > 1.0 / 16;
    default:
        return element.is_float ? random * 4 : random * 2;
    }
}

// A mask of attention is all minus infinity where a kernel skips work. Untyped bytes are taken for halves.
static void fill_masked(const char *type, BufferElement element, char *bytes, size_t size)
{
    static const uint16_t half = 0xfc00;
    bool holds_halves =
        strstr(type, "half") || strstr(type, "Half") || strstr(type, "char") || strstr(type, "void");
    size_t step = holds_halves ? sizeof half : element.size;
    for (size_t at = 0; (holds_halves || element.is_float) && at < size; at += step)
        if (holds_halves)
            memcpy(bytes + at, &half, sizeof half);
        else
            write_float(bytes + at, step, -INFINITY);
}

static void fill_numbers(const char *type, size_t buffer, unsigned pattern, char *bytes, size_t size)
{
    BufferElement element = element_of(type, pattern);
    if (pattern == PATTERN_OF_MASKS) {
        fill_masked(type, element, bytes, size);
        return;
    }
    // Integers that the kernel may write are often counters, which the host would have cleared.
    if (pattern == 0 || (pattern <= 2 && !element.is_float && !strstr(type, "const")))
        return;
    unsigned short state[3] = {0x330e, (unsigned short)buffer, (unsigned short)pattern};
    for (size_t i = 0; i < size / element.size; i++) {
        double value = sample(pattern, element, i, erand48(state));
        int64_t integer = (int64_t)value;
        if (element.size == 1 && strstr(type, "bool"))
            integer &= 1;
        if (element.is_float)
            write_float(bytes + i * element.size, element.size, value);
        else
            memcpy(bytes + i * element.size, &integer, element.size);
    }
}

static void fill_pointers(size_t first, size_t stride, uint64_t spare, char *bytes, size_t size)
{
    for (size_t at = first; stride >= sizeof spare && stride <= size && at <= size - sizeof spare;
         at += stride)
        memcpy(bytes + at, &spare, sizeof spare);
}

void inputs_fill(const KernelInputs *inputs, size_t buffer, unsigned pattern, uint64_t spare, char *bytes,
                 size_t size)
{
    const MadeUpBuffer *described = &inputs->buffers.items[buffer];
    memset(bytes, 0, size);
    if (text_ends_with(described->type, "*") || strstr(described->type, "*const") ||
        strstr(described->type, "*__restrict"))
        fill_pointers(0, sizeof spare, spare, bytes, size);
    else
        fill_numbers(described->type, buffer, pattern, bytes, size);
    const json_t *pointers = json_object_get(described->element, "pointers");
    for (size_t i = 0; i < json_array_size(pointers); i++)
        fill_pointers((size_t)json_integer_value(json_array_get(pointers, i)),
                      (size_t)member_integer(described->element, "size"), spare, bytes, size);
}
