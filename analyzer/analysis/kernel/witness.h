// A witness: the launch, the two threads and the values for which a kernel goes wrong.
#ifndef TPCHECK_ANALYSIS_KERNEL_WITNESS_H
#define TPCHECK_ANALYSIS_KERNEL_WITNESS_H

#include "analysis/kernel/encode/encoder.h"

typedef struct {
    const char *name;
    int64_t parameter, offset, value;
    bool matters; // the finding depends on it
    bool is_flag;
} ArgumentValue;

// What a buffer that a parameter points to must hold.
typedef struct {
    int64_t parameter, offset, byte, size, value;
} MemoryValue;

// What a witness rests on that the source does not show, from the least to the most doubtful.
typedef enum {
    GUESS_NONE,
    GUESS_BLOCK_SHAPE,
    GUESS_ARGUMENTS,   // sizes that were picked, not solved for
    GUESS_VALUE,       // one that the encoding cannot follow
    GUESS_CONSTANT,    // a template parameter, or a constant from a missing header
    GUESS_CALL,        // the result of a function that is not modelled
    GUESS_OPEN_METHOD, // the result of a method of a type that a template leaves open
} GuessKind;

typedef struct {
    GuessKind kind;
    const char *name; // of the constant, the function or the variable; may be NULL
} WitnessGuess;

typedef struct {
    WitnessGuess guess;
    const Launch *launch;
    int64_t block[3], grid[3];
    int64_t thread_index[2][3], block_index[2][3];
    int64_t shared_bytes; // negative when unknown
    VECTOR(ArgumentValue) arguments;
    VECTOR(ArgumentValue) constants; // template parameters, and constants from missing headers
    VECTOR(MemoryValue) memory;
    bool needs_data; // it also rests on values that only a run can tell
    int64_t trip;    // of the innermost loop around the finding, from 1; 0 outside loops
    bool *arrives;   // by thread rank; NULL when data decides

    // When the finding goes away for multiples of some number, the sizes that this holds for.
    StringList ragged_sizes;
    int64_t multiple;
} Witness;

int64_t witness_thread_count(const Witness *witness);
int64_t witness_rank(const Witness *witness, ThreadName thread);

// Makes what was found as plain as it can be, and reads the values off. The moment may be NULL.
Witness witness_read(Arena *arena, Encoder *encoder, const Term *goal, Found *found, const Moment *moment);

// Evaluates the first thread's condition for every thread of its block.
void witness_add_arrivals(Arena *arena, Encoder *encoder, const Found *found, const Term *arrives,
                          Witness *witness);

void witness_add_ragged_sizes(Arena *arena, Encoder *encoder, const Term *goal, Witness *witness);

#endif
