// What the parts of evaluate.h's implementation share.
#ifndef TPCHECK_ANALYSIS_HOST_EVALUATION_H
#define TPCHECK_ANALYSIS_HOST_EVALUATION_H

#include "analysis/host/evaluate.h"

typedef struct {
    Evaluator *evaluator;
    const History *history;
    int depth;
} FormContext;

static inline Forms *forms_of(FormContext context)
{
    return &context.evaluator->host->forms;
}

static inline FormContext as_of(FormContext context, const History *history)
{
    context.history = history;
    return context;
}

// evaluate.c
const LinearForm *form_of(FormContext context, const Value *value);
const LinearForm *unknown_form(FormContext context, const Value *value, unsigned traits);
const LinearForm *load_form(FormContext context, const Value *value, const LinearForm *address);
Atom atom_for(const Value *value);
const History *latest_entry(const History *history, const Block *block);
int64_t instance_in(const History *history, const Loop *loop); // tells one trip's unknowns from another's
const void *interned_name(HostGraph *host, const char *name);

// evaluate_phi.c
const LinearForm *phi_form(FormContext context, const Value *phi);

// evaluate_call.c
const LinearForm *creation_form(FormContext context, const Effect *effect, int argument, const Value *value);
const LinearForm *output_form(FormContext context, const Value *value);
const LinearForm *result_form(FormContext context, const Value *value);

#endif
