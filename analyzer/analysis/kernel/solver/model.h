// Values for the unknowns of a formula, and walks over terms.
#ifndef TPCHECK_ANALYSIS_KERNEL_SOLVER_MODEL_H
#define TPCHECK_ANALYSIS_KERNEL_SOLVER_MODEL_H

#include "analysis/kernel/solver/term.h"

// Keyed by a symbol and the values of its operands.
typedef struct {
    Map values;
} Model;

typedef struct {
    Arena *arena;
    const Model *model;
    Map known;        // from term to value; put values here first to override the model's
    bool is_guessing; // the model lacked something that was needed
} Evaluation;

// A condition gives 0 or 1. An unknown that the model lacks gets the value in its range nearest to 0.
int64_t model_evaluate(Evaluation *evaluation, const Term *term);
void evaluation_assign(Evaluation *evaluation, const Term *term, int64_t value);

// Records an unknown's value; its operands must have theirs already.
void model_define(Arena *arena, Model *model, Evaluation *evaluation, const Term *unknown, int64_t value);

// Appends the unknowns within a term that are not in `seen`, each after those among its operands.
void term_list_unknowns(Arena *arena, const Term *term, Map *seen, TermList *unknowns);

// Replaces terms by what the map, keyed by the pair (term, NULL), holds for them. The map also caches.
const Term *term_substitute(Terms *terms, Arena *arena, const Term *term, Map *replacements);
const Term *term_with_value(Terms *terms, const Term *term, const Term *unknown, int64_t value);

#endif
