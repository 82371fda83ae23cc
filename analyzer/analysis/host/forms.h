// Linear forms: sums of atoms with integer factors, shared so that equal forms are the same pointer.
#ifndef TPCHECK_ANALYSIS_HOST_FORMS_H
#define TPCHECK_ANALYSIS_HOST_FORMS_H

#include "ir/graph.h"
#include "support/map.h"

typedef struct LinearForm LinearForm;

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
    const LinearForm *operands[ATOM_OPERANDS];
    const void *identity; // tells unknowns apart, together with the instance
    int64_t instance;
    // What follows is no part of its identity.
    int64_t id;
    const LinearForm *form; // of this atom alone
    const Value *value;     // one of the values that it stands for, or NULL
} Atom;

typedef struct {
    const Atom *atom;
    int64_t factor;
} FormTerm;

struct LinearForm {
    int64_t constant;
    int64_t count;
    FormTerm addends[]; // in the order of the atoms' ids
};

typedef struct {
    Arena *arena;
    Map atoms, forms;
    Map cells; // from an address to the one form that memory holds there
    int64_t atom_count;
    struct Simplified *simplified; // the latest results of form_simplify
} Forms;

const LinearForm *form_constant(Forms *forms, int64_t number);
const LinearForm *form_of_atom(Forms *forms, Atom atom);

// left + factor * right
const LinearForm *form_add(Forms *forms, const LinearForm *left, int64_t factor, const LinearForm *right);
const LinearForm *form_plus(Forms *forms, const LinearForm *form, int64_t number);
const LinearForm *form_subtract(Forms *forms, const LinearForm *left, const LinearForm *right);
const LinearForm *form_multiply(Forms *forms, const LinearForm *left, const LinearForm *right);

// As form_of_atom, but folds what its operands allow.
const LinearForm *form_operation(Forms *forms, Atom atom);

// Divides the variable part by its common factor, with the sign that makes its first addend positive.
const LinearForm *form_normalize(Forms *forms, const LinearForm *form, int64_t *factor);

// The atom, if the form is nothing else.
const Atom *form_atom(const LinearForm *form);

// The pointer that an address is an offset from, or NULL.
const Atom *form_root(const LinearForm *address);
const LinearForm *form_offset(Forms *forms, const LinearForm *address);

// The traits of every atom in it, at any depth short of an address that is loaded from.
unsigned form_traits(const LinearForm *form);

// The greatest common divisor of its factors, or 0 for a constant.
int64_t form_stride(const LinearForm *form);
int64_t common_divisor(int64_t left, int64_t right);

// False if the operator does not fold, or would divide by zero.
bool fold_numbers(Operator operation, int64_t left, int64_t right, int64_t *result);

#endif
