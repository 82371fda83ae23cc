// What the parts of evaluate.h's implementation share.
#ifndef TPCHECK_ANALYSIS_HOST_EVALUATION_H
#define TPCHECK_ANALYSIS_HOST_EVALUATION_H

#include "analysis/host/evaluate.h"

typedef struct {
    Evaluator *evaluator;
    const History *history;
    int depth;
} Evaluation;

static inline Terms *terms_of(Evaluation context)
{
    return &context.evaluator->host->terms;
}

static inline Evaluation as_of(Evaluation context, const History *history)
{
    context.history = history;
    return context;
}

// evaluate.c
const Term *term_of(Evaluation context, const Value *value);
const Term *unknown_term(Evaluation context, const Value *value, unsigned traits);
const Term *load_term(Evaluation context, const Value *value, const Term *address);
Atom atom_for(const Value *value);
const History *latest_entry(const History *history, const Block *block);
int64_t instance_in(const History *history, const Loop *loop); // tells one trip's unknowns from another's
const void *interned_name(HostGraph *host, const char *name);

// evaluate_phi.c
const Term *phi_term(Evaluation context, const Value *phi);

// evaluate_call.c
const Term *creation_term(Evaluation context, const Effect *effect, int argument, const Value *value);
const Term *output_term(Evaluation context, const Value *value);
const Term *result_term(Evaluation context, const Value *value);

#endif
