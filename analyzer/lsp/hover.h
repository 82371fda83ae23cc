// What to say of the CUDA call under the cursor.
#ifndef TPCHECK_LSP_HOVER_H
#define TPCHECK_LSP_HOVER_H

#include <stdio.h>

#include "report/json.h"

// As `tpcheck explain CALL`. Returns 0 if it knows the name.
typedef int CallExplainer(Arena *arena, const char *name, FILE *out, FILE *errors);

// A Hover, or JSON's null.
json_t *hover_at(const json_t *text, const json_t *position, CallExplainer *explain);

#endif
