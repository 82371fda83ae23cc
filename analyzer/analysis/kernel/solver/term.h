// Formulas over unbounded integers. Terms are shared and simplified as they are built, and integer terms
// are polynomials in normal form, so that `i - threadIdx.x` cancels before any solver sees it.
#ifndef TPCHECK_ANALYSIS_KERNEL_SOLVER_TERM_H
#define TPCHECK_ANALYSIS_KERNEL_SOLVER_TERM_H

#include <stdint.h>

#include "support/map.h"
#include "support/vector.h"

// In the order in which unknown factors are given values.
typedef enum {
    SYMBOL_BLOCK_SIZE,
    SYMBOL_SIZE, // a parameter, or anything else that is one value for the whole launch
    SYMBOL_GRID_SIZE,
    SYMBOL_DATA,   // what memory holds
    SYMBOL_OPAQUE, // what the encoding cannot follow
    SYMBOL_BLOCK,
    SYMBOL_TRIP,
    SYMBOL_THREAD,
} SymbolKind;

// A variable, or a function about which nothing is known.
typedef struct {
    SymbolKind role;
    int number; // tells apart the symbols of one role
    int64_t low, high;
} Symbol;

typedef enum {
    TERM_SUM, // number + the operands times their coefficients; a constant has none
    TERM_UNKNOWN,
    TERM_PRODUCT,
    TERM_DIVIDE, // rounds down, and the remainder follows suit
    TERM_MODULO,
    TERM_CHOICE,  // condition, then, else
    TERM_BOOLEAN, // number; this kind and those below are conditions
    TERM_AT_MOST_ZERO,
    TERM_IS_ZERO,
    TERM_NOT,
    TERM_AND,
    TERM_OR,
} TermKind;

typedef struct Term {
    TermKind kind;
    int id, count;
    const struct Term **operands;
    const int64_t *coefficients;
    int64_t number;
    Symbol symbol;
    int64_t low, high; // the extremes of int64_t stand for no bound
    unsigned roles;    // a bit for the role of each symbol within
    uint64_t unknowns; // a Bloom filter of those within
    int weight;        // its size as a tree, up to a ceiling
    // The unknown that is given a value first: of all within, and of those that keep it from being linear.
    const struct Term *first_unknown, *first_factor;
    bool is_linear;
} Term;
typedef VECTOR(const Term *) TermList;

typedef struct {
    Arena *arena;
    Map shared;
    int count;
    uint64_t requests; // for a term, new or not: a measure of work
    Map substitutions; // what term_with_value() has worked out, by the unknown and its value
} Terms;

const Term *term_constant(Terms *terms, int64_t number);
const Term *term_unknown(Terms *terms, Symbol symbol, const Term *const *operands, size_t count);
const Term *term_add(Terms *terms, const Term *left, const Term *right);
const Term *term_subtract(Terms *terms, const Term *left, const Term *right);
const Term *term_scale(Terms *terms, const Term *term, int64_t factor);
const Term *term_plus(Terms *terms, const Term *term, int64_t addend);
const Term *term_multiply(Terms *terms, const Term *left, const Term *right);
const Term *term_divide(Terms *terms, const Term *left, const Term *right);
const Term *term_modulo(Terms *terms, const Term *left, const Term *right);
const Term *term_choice(Terms *terms, const Term *condition, const Term *yes, const Term *no);

const Term *term_boolean(Terms *terms, bool value);
const Term *term_less(Terms *terms, const Term *left, const Term *right);
const Term *term_at_most(Terms *terms, const Term *left, const Term *right);
const Term *term_equal(Terms *terms, const Term *left, const Term *right);
const Term *term_equals(Terms *terms, const Term *term, int64_t number);
const Term *term_between(Terms *terms, const Term *term, int64_t low, int64_t high);
const Term *term_not(Terms *terms, const Term *term);
const Term *term_and(Terms *terms, const Term *left, const Term *right);
const Term *term_or(Terms *terms, const Term *left, const Term *right);

// Conditions count as 0 and 1, and integers hold when they are not 0.
const Term *term_as_integer(Terms *terms, const Term *term);
const Term *term_as_condition(Terms *terms, const Term *term);

bool term_is_constant(const Term *term, int64_t *number);
bool term_is_false(const Term *term);

// Whether it rests on what memory holds, or on something else that the encoding cannot follow.
bool term_needs_data(const Term *term);

// Whether it is one value for every thread and every trip of a launch.
bool term_is_setting(const Term *term);

// The same kind of term over other operands.
const Term *term_rebuild(Terms *terms, const Term *term, const Term *const *operands);

// For term.c and its companions.
const Term *term_intern(Terms *terms, Term prototype);
int64_t floor_divide(int64_t left, int64_t right);

#endif
