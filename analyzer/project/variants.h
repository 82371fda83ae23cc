// The other configurations in which a translation unit is checked.
#ifndef TPCHECK_PROJECT_VARIANTS_H
#define TPCHECK_PROJECT_VARIANTS_H

#include "project/plan.h"
#include "project/preprocessor.h"

typedef VECTOR(Variant) Variants;

enum { MOST_VARIANTS = 3 };

// A few that enable, between them, the CUDA code of one of the job's files that its flags disable.
Variants variants_for_disabled_code(Preprocessor *preprocessor, Job *job, const char *path);

// One for each further architecture of the job's flags that its code can tell from the others.
Variants variants_for_architectures(Preprocessor *preprocessor, const Job *job);

// Whether the job's flags enable a line of its own file.
bool is_enabled_alone(Preprocessor *preprocessor, const Job *job, unsigned line);

// As the user would give it: "-DUSE_SHUFFLE -arch=sm_80". NULL if it adds nothing to the unit's own flags.
const char *variant_describe(Arena *arena, const Variant *variant);

#endif
