// Symbolic integers: linear sums of atoms, shared so that equal terms are the same pointer.
#ifndef TPCHECK_ANALYSIS_HOST_TERMS_H
#define TPCHECK_ANALYSIS_HOST_TERMS_H

#include "ir/graph.h"
#include "support/map.h"

typedef struct Term Term;

enum { ATOM_OPERANDS = 3 };

typedef enum {
    TRAIT_POINTER = 1,
    TRAIT_UNSIGNED = 2,
    TRAIT_BOOLEAN = 4,
    TRAIT_SWEEPS = 8,    // counts through the trips of a loop that were not followed one by one
    TRAIT_DOUBTFUL = 16, // may be tied to the path in ways that the analysis cannot see
    TRAIT_STATUS = 32,   // a CUDA error code
} Trait;

// An unknown, or an operation that is not linear. OP_EQUAL and OP_LESS compare their one operand with zero.
typedef struct {
    Operator operation;
    unsigned traits;
    const Term *operands[ATOM_OPERANDS];
    const void *identity; // tells unknowns apart, together with the instance
    int64_t instance;
    // What follows is no part of its identity.
    int64_t id;
    const Value *value; // one of the values that it stands for, or NULL
} Atom;

typedef struct {
    const Atom *atom;
    int64_t factor;
} Addend;

struct Term {
    int64_t constant;
    int64_t count;
    Addend addends[]; // in the order of the atoms' ids
};

typedef struct {
    Arena *arena;
    Map atoms, terms;
    Map cells; // from an address to the one term that memory holds there
    int64_t atom_count;
} Terms;

const Term *term_constant(Terms *terms, int64_t number);
const Term *term_of_atom(Terms *terms, Atom atom);

// left + factor * right
const Term *term_add(Terms *terms, const Term *left, int64_t factor, const Term *right);
const Term *term_plus(Terms *terms, const Term *term, int64_t number);
const Term *term_subtract(Terms *terms, const Term *left, const Term *right);
const Term *term_multiply(Terms *terms, const Term *left, const Term *right);

// As term_of_atom, but folds what its operands allow.
const Term *term_operation(Terms *terms, Atom atom);

// Divides the variable part by its common factor, with the sign that makes its first addend positive.
const Term *term_normalize(Terms *terms, const Term *term, int64_t *factor);

// The atom, if the term is nothing else.
const Atom *term_atom(const Term *term);

// The pointer that an address is an offset from, or NULL.
const Atom *term_root(const Term *address);
const Term *term_offset(Terms *terms, const Term *address);

// The traits of every atom in it, at any depth short of an address that is loaded from.
unsigned term_traits(const Term *term);

// The greatest common divisor of its factors, or 0 for a constant.
int64_t term_stride(const Term *term);
int64_t common_divisor(int64_t left, int64_t right);

// False if the operator does not fold, or would divide by zero.
bool fold_numbers(Operator operation, int64_t left, int64_t right, int64_t *result);

#endif
