// What the branches taken along a path say about forms.
#ifndef TPCHECK_ANALYSIS_HOST_CONDITIONS_H
#define TPCHECK_ANALYSIS_HOST_CONDITIONS_H

#include "analysis/host/forms.h"

#define UNBOUNDED ((int64_t)1 << 61)

typedef struct {
    int64_t low, high;
} Range;

// Paths share their older conditions. NULL knows nothing.
typedef struct Condition {
    const struct Condition *older;
    const LinearForm *form; // normalized
    Range range;
    bool excludes;        // the form is not the range's one number
    uint64_t fingerprint; // of it and all older ones
} Condition;

typedef enum { TRUTH_NO, TRUTH_MAYBE, TRUTH_YES } Truth;

Range form_range(Forms *forms, const Condition *known, const LinearForm *form);

// Replaces whatever the conditions fix.
const LinearForm *form_simplify(Forms *forms, const Condition *known, const LinearForm *form);

Truth form_is_true(Forms *forms, const Condition *known, const LinearForm *form);

// Each returns false if that contradicts what is known.
bool assume_range(Arena *arena, Forms *forms, const Condition **known, const LinearForm *form, Range range);
bool assume_truth(Arena *arena, Forms *forms, const Condition **known, const LinearForm *form, bool is_true);

// Whether the path is one on which a CUDA call has failed.
bool conditions_show_failure(const Condition *known);

// Whether the path has tested what a call returned, after the given effect.
bool conditions_test_result(const Condition *known, const Effect *after);

#endif
