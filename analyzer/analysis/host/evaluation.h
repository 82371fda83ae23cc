// What the parts of evaluate.h's implementation share.
#ifndef TPCHECK_ANALYSIS_HOST_EVALUATION_H
#define TPCHECK_ANALYSIS_HOST_EVALUATION_H

#include "analysis/host/evaluate.h"

typedef struct {
    Evaluator *evaluator;
    const History *history;
    int depth;
} Evaluation;

static inline Forms *forms_of(Evaluation context)
{
    return &context.evaluator->host->forms;
}

static inline Evaluation as_of(Evaluation context, const History *history)
{
    context.history = history;
    return context;
}

// evaluate.c
const Form *form_of(Evaluation context, const Value *value);
const Form *unknown_form(Evaluation context, const Value *value, unsigned traits);
const Form *load_form(Evaluation context, const Value *value, const Form *address);
Atom atom_for(const Value *value);
const History *latest_entry(const History *history, const Block *block);
int64_t instance_in(const History *history, const Loop *loop); // tells one trip's unknowns from another's
const void *interned_name(HostGraph *host, const char *name);

// evaluate_phi.c
const Form *phi_form(Evaluation context, const Value *phi);

// evaluate_call.c
const Form *creation_form(Evaluation context, const Effect *effect, int argument, const Value *value);
const Form *output_form(Evaluation context, const Value *value);
const Form *result_form(Evaluation context, const Value *value);

#endif
