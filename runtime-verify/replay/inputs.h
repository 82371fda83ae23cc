// Makes up a kernel's arguments and data from a finding's witness.
#ifndef TPVERIFY_REPLAY_INPUTS_H
#define TPVERIFY_REPLAY_INPUTS_H

#include <stdint.h>

#include "runtime-verify/findings/findings.h"
#include "runtime-verify/ptx/arguments.h"

enum { PATTERN_OF_INDICES = 5, PATTERN_OF_MASKS = 8, PATTERN_COUNT };
enum { PARAMETER_BYTES = 32768 };

typedef enum { FIELD_INTEGER, FIELD_FLOAT, FIELD_POINTER } InputKind;

typedef struct {
    const char *name; // its argument's
    size_t argument, offset, size;
    InputKind kind;
    bool has_value;
    int64_t value;
    int buffer; // which one a pointer points to, or -1 for null
} InputField;

typedef struct {
    const char *type;      // of its elements, as far as it is known
    const json_t *element; // a struct's size and the offsets of its pointers, or NULL
} MadeUpBuffer;

// An integer that the witness needs in a buffer.
typedef struct {
    int buffer;
    int64_t byte, value;
    size_t size;
} Planted;

typedef struct {
    unsigned grid[3], block[3];
    unsigned witness_block; // by its place in the grid
    unsigned least_grid[3]; // that holds the witness's blocks
    bool is_cooperative, has_fixed_grid;
    int64_t shared_bytes; // -1 when unknown
    size_t argument_count;
    VECTOR(InputField) fields;
    VECTOR(MadeUpBuffer) buffers;
    PtxInputList variables; // the pointers among them
    VECTOR(Planted) planted;
} KernelInputs;

// One launch: the witness as it is, or changed.
typedef struct {
    unsigned pattern;          // 0 for zeros
    const InputField *rounded; // an integer to round up to a multiple of 32, or NULL
    bool raises_grid;          // beyond what the GPU holds at once
    bool trims_grid;           // to the least one
    int64_t limit;             // on each integer, unless 0; null pointers then get the spare buffer
    unsigned draw;             // unless 0, picks the grid's width and each integer from a few usual ones
} LaunchAttempt;

// Returns NULL, or what is wrong with the replay.
const char *inputs_read(Arena *arena, const json_t *replay, KernelInputs *inputs);

// Adds the inputs that the kernel reads and the finding lacks. If the kernel's template arguments or
// parameters were invented, it also has the last word on the others.
void inputs_complete(Arena *arena, const PtxFunction *kernel, bool is_invented, KernelInputs *inputs);

void inputs_grid(const KernelInputs *inputs, LaunchAttempt attempt, unsigned grid[3]);

int64_t inputs_rounded(int64_t value);

// Writes one argument's bytes, given each buffer's address and then the spare one's.
void inputs_write_argument(const KernelInputs *inputs, LaunchAttempt attempt, size_t argument,
                           const uint64_t *buffers, char *bytes);

// Fills a buffer. Each pointer in it gets the spare address.
void inputs_fill(const KernelInputs *inputs, size_t buffer, unsigned pattern, uint64_t spare, char *bytes,
                 size_t size);

#endif
