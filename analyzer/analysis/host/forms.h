// Linear forms: sums of atoms with integer factors, shared so that equal forms are the same pointer.
#ifndef TPCHECK_ANALYSIS_HOST_FORMS_H
#define TPCHECK_ANALYSIS_HOST_FORMS_H

#include "ir/graph.h"
#include "support/map.h"

typedef struct Form Form;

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
    const Form *operands[ATOM_OPERANDS];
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

struct Form {
    int64_t constant;
    int64_t count;
    Addend addends[]; // in the order of the atoms' ids
};

typedef struct {
    Arena *arena;
    Map atoms, forms;
    Map cells; // from an address to the one form that memory holds there
    int64_t atom_count;
} Forms;

const Form *form_constant(Forms *forms, int64_t number);
const Form *form_of_atom(Forms *forms, Atom atom);

// left + factor * right
const Form *form_add(Forms *forms, const Form *left, int64_t factor, const Form *right);
const Form *form_plus(Forms *forms, const Form *form, int64_t number);
const Form *form_subtract(Forms *forms, const Form *left, const Form *right);
const Form *form_multiply(Forms *forms, const Form *left, const Form *right);

// As form_of_atom, but folds what its operands allow.
const Form *form_operation(Forms *forms, Atom atom);

// Divides the variable part by its common factor, with the sign that makes its first addend positive.
const Form *form_normalize(Forms *forms, const Form *form, int64_t *factor);

// The atom, if the form is nothing else.
const Atom *form_atom(const Form *form);

// The pointer that an address is an offset from, or NULL.
const Atom *form_root(const Form *address);
const Form *form_offset(Forms *forms, const Form *address);

// The traits of every atom in it, at any depth short of an address that is loaded from.
unsigned form_traits(const Form *form);

// The greatest common divisor of its factors, or 0 for a constant.
int64_t form_stride(const Form *form);
int64_t common_divisor(int64_t left, int64_t right);

// False if the operator does not fold, or would divide by zero.
bool fold_numbers(Operator operation, int64_t left, int64_t right, int64_t *result);

#endif
