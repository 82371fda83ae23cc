// Searching for a witness: unknown factors and divisors are given ordinary values until what is left is
// linear, and a model is then made as plain as it can be.
#ifndef TPCHECK_ANALYSIS_KERNEL_SOLVER_SEARCH_H
#define TPCHECK_ANALYSIS_KERNEL_SOLVER_SEARCH_H

#include "analysis/kernel/solver/solver.h"

typedef struct {
    Terms *terms;
    Solver *solver;
    Arena *arena;
    const Term *block[3];          // constants or unknowns
    const Term *guards;            // what the launch and the assertions guarantee
    bool uses_rows;                // the kernel reads threadIdx.y or threadIdx.z
    const int64_t (*suggested)[3]; // block shapes to try after the usual ones
    int suggested_count;
} Search;

typedef struct {
    SolverAnswer answer;
    const Model *model;
    const Term *formula; // linear, with the chosen values in it
    Map fixed;           // from each unknown that was given a value to that value
    bool is_exhausted;   // the answer is no for the values that were tried, but that proves nothing
} Found;

Found search_solve(const Search *search, const Term *goal);

// Why there is neither a witness nor a proof, or NULL if there is one.
const char *found_doubt(const Found *found);

// Whether the goal can be met with each block shape that the search would try.
bool search_holds_for_any_shape(const Search *search, const Term *goal);

// Adds a condition to what was found if that leaves it satisfiable, with the same values for the factors.
bool search_narrow(const Search *search, Found *found, const Term *condition);

// Prefers small trip counts and block indices, and ordinary sizes and data.
void search_simplify(const Search *search, Found *found);

#endif
