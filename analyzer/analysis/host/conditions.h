// What the branches taken along a path say about terms.
#ifndef TPCHECK_ANALYSIS_HOST_CONDITIONS_H
#define TPCHECK_ANALYSIS_HOST_CONDITIONS_H

#include "analysis/host/terms.h"

#define UNBOUNDED ((int64_t)1 << 61)

typedef struct {
    int64_t low, high;
} Range;

// Paths share their older conditions. NULL knows nothing.
typedef struct Condition {
    const struct Condition *older;
    const Term *term; // normalized
    Range range;
    bool excludes; // the term is not the range's one number
} Condition;

typedef enum { ANSWER_NO, ANSWER_MAYBE, ANSWER_YES } Answer;

Range term_range(Terms *terms, const Condition *known, const Term *term);

// Replaces whatever the conditions fix.
const Term *term_simplify(Terms *terms, const Condition *known, const Term *term);

Answer term_is_true(Terms *terms, const Condition *known, const Term *term);

// Each returns false if that contradicts what is known.
bool assume_range(Arena *arena, Terms *terms, const Condition **known, const Term *term, Range range);
bool assume_truth(Arena *arena, Terms *terms, const Condition **known, const Term *term, bool is_true);

// Whether the path is one on which a CUDA call has failed.
bool conditions_show_failure(const Condition *known);

// Whether the path has tested what a call returned, after the given effect.
bool conditions_test_result(const Condition *known, const Effect *after);

#endif
