// Searching for a witness: unknown factors and divisors are given ordinary values until what is left is
// linear, and a model is then made as plain as it can be.
#ifndef TPCHECK_ANALYSIS_KERNEL_SOLVER_SEARCH_H
#define TPCHECK_ANALYSIS_KERNEL_SOLVER_SEARCH_H

#include "analysis/kernel/solver/solver.h"

typedef struct {
    Terms *terms;
    Solver *solver;
    Arena *arena;
    const Term *block[3]; // constants or unknowns
    const Term *guards;   // what the launch and the assertions guarantee
    bool uses_rows;       // the kernel reads threadIdx.y or threadIdx.z
} Search;

typedef struct {
    SolverAnswer answer;
    const Model *model;
    const Term *formula; // linear, with the chosen values in it
    Map fixed;           // from each unknown that was given a value to that value
} Found;

Found search_solve(const Search *search, const Term *goal);

// Adds a condition to what was found if that leaves it satisfiable, with the same values for the factors.
bool search_narrow(const Search *search, Found *found, const Term *condition);

// Prefers small trip counts and block indices, and ordinary sizes and data.
void search_simplify(const Search *search, Found *found);

#endif
