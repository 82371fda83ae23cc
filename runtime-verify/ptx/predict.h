// Guesses which barrier a block will come to next. A right guess lets a probe check the whole block with the
// one barrier that it replaces; a wrong one costs only time.
#ifndef TPVERIFY_PTX_PREDICT_H
#define TPVERIFY_PTX_PREDICT_H

#include "runtime-verify/ptx/sites.h"

enum { NO_SITE = -1 };

typedef struct Predictor Predictor;

Predictor *predictor_create(Arena *arena, const PtxFunction *function, const ProbeSiteList *sites);

// The likeliest barrier's site from this statement on, or NO_SITE.
int predict_barrier(Predictor *predictor, size_t statement);

// The guess for which this barrier, and no other, is the second guess; or NO_SITE.
int predict_replaced(const Predictor *predictor, size_t site);

#endif
