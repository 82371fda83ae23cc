// Deciding formulas with Z3.
#ifndef TPCHECK_ANALYSIS_KERNEL_SOLVER_SOLVER_H
#define TPCHECK_ANALYSIS_KERNEL_SOLVER_SOLVER_H

#include "analysis/kernel/solver/model.h"

typedef enum { ANSWER_NO, ANSWER_YES, ANSWER_UNDECIDED } SolverAnswer;

typedef struct {
    SolverAnswer answer;
    const Model *model; // when the answer is yes
} Solution;

typedef struct Solver Solver;

// Z3 starts with the first formula that needs it.
Solver *solver_create(const Terms *terms);
void solver_destroy(Solver *solver);

// The formulas that reached Z3.
size_t solver_query_count(const Solver *solver);

// The work so far: Z3's steps, and the terms that were built and translated.
uint64_t solver_effort(const Solver *solver);

// Bounds the work from here on. Past the bound, what is not remembered is undecided.
void solver_allow(Solver *solver, uint64_t effort);
bool solver_is_spent(const Solver *solver);

// Only linear arithmetic reaches Z3: a product or quotient of unknowns is an unknown function of them, so
// for such a formula a no is certain and a yes is not. Answers are remembered.
Solution solver_check(Solver *solver, const Term *formula);

// Tries values instead, with an allowance of its own. Returns NULL if none was found.
const Model *solver_guess(Solver *solver, const Term *formula);

#endif
