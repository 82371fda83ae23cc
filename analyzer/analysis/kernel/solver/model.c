// Evaluating terms under a model, and walks over terms.
#include "analysis/kernel/solver/model.h"

void evaluation_assign(Evaluation *evaluation, const Term *term, int64_t value)
{
    *map_pair_slot(evaluation->arena, &evaluation->known, term, NULL) =
        arena_copy(evaluation->arena, &value, sizeof value);
}

static const int64_t *key_of(Evaluation *evaluation, const Term *unknown, size_t *size)
{
    *size = (size_t)(unknown->count + 2) * sizeof(int64_t);
    int64_t *key = arena_allocate(evaluation->arena, *size);
    key[0] = unknown->symbol.role;
    key[1] = unknown->symbol.number;
    for (int i = 0; i < unknown->count; i++)
        key[i + 2] = model_evaluate(evaluation, unknown->operands[i]);
    return key;
}

void model_define(Arena *arena, Model *model, Evaluation *evaluation, const Term *unknown, int64_t value)
{
    size_t size = 0;
    const int64_t *key = key_of(evaluation, unknown, &size);
    map_put(arena, &model->values, key, size, arena_copy(arena, &value, sizeof value));
    evaluation_assign(evaluation, unknown, value);
}

static int64_t evaluate_unknown(Evaluation *evaluation, const Term *term)
{
    size_t size = 0;
    const int64_t *key = key_of(evaluation, term, &size),
                  *value = map_get(&evaluation->model->values, key, size);
    evaluation->is_guessing |= !value;
    return value ? *value : term->low > 0 ? term->low : 0;
}

static int64_t evaluate_arithmetic(Evaluation *evaluation, const Term *term)
{
    uint64_t result = term->kind == TERM_PRODUCT ? 1 : (uint64_t)term->number;
    for (int i = 0; i < term->count; i++) {
        uint64_t operand = (uint64_t)model_evaluate(evaluation, term->operands[i]);
        result = term->kind == TERM_PRODUCT ? result * operand
                                            : result + operand * (uint64_t)term->coefficients[i];
    }
    return (int64_t)result;
}

static int64_t compute(Evaluation *evaluation, const Term *term)
{
    if (term->kind == TERM_SUM || term->kind == TERM_PRODUCT || term->kind == TERM_BOOLEAN)
        return evaluate_arithmetic(evaluation, term);
    if (term->kind == TERM_UNKNOWN)
        return evaluate_unknown(evaluation, term);
    int64_t first = model_evaluate(evaluation, term->operands[0]);
    switch (term->kind) {
    case TERM_DIVIDE:
    case TERM_MODULO: {
        int64_t divisor = model_evaluate(evaluation, term->operands[1]);
        if (divisor <= 0)
            return 0;
        return term->kind == TERM_DIVIDE ? floor_divide(first, divisor)
                                         : first % divisor + (first % divisor < 0 ? divisor : 0);
    }
    case TERM_CHOICE:
        return model_evaluate(evaluation, term->operands[first ? 1 : 2]);
    case TERM_AT_MOST_ZERO:
        return first <= 0;
    case TERM_AND:
        return first && model_evaluate(evaluation, term->operands[1]);
    case TERM_OR:
        return first || model_evaluate(evaluation, term->operands[1]);
    default:
        return !first;
    }
}

int64_t model_evaluate(Evaluation *evaluation, const Term *term)
{
    const int64_t *known = map_get_pair(&evaluation->known, term, NULL);
    if (known)
        return *known;
    int64_t value = compute(evaluation, term);
    evaluation_assign(evaluation, term, value);
    return value;
}

void term_list_unknowns(Arena *arena, const Term *term, Map *seen, TermList *unknowns)
{
    if (!term->roles || map_get_pair(seen, term, NULL))
        return;
    *map_pair_slot(arena, seen, term, NULL) = seen;
    for (int i = 0; i < term->count; i++)
        term_list_unknowns(arena, term->operands[i], seen, unknowns);
    if (term->kind == TERM_UNKNOWN)
        VECTOR_PUSH(arena, *unknowns, term);
}

// The filter holds the unknowns that are replaced.
static const Term *substitute(Terms *terms, Arena *arena, const Term *term, Map *replacements,
                              uint64_t filter)
{
    if (!(term->unknowns & filter))
        return term;
    void **slot = map_pair_slot(arena, replacements, term, NULL);
    if (!*slot) {
        const Term *few[3],
            **operands = term->count <= 3 ? few : ARENA_ARRAY(arena, const Term *, (size_t)term->count);
        for (int i = 0; i < term->count; i++)
            operands[i] = substitute(terms, arena, term->operands[i], replacements, filter);
        *slot = (void *)term_rebuild(terms, term, operands);
    }
    return *slot;
}

const Term *term_substitute(Terms *terms, Arena *arena, const Term *term, Map *replacements)
{
    return substitute(terms, arena, term, replacements, UINT64_MAX);
}

const Term *term_with_value(Terms *terms, const Term *term, const Term *unknown, int64_t value)
{
    const Term *constant = term_constant(terms, value);
    void **replacements = map_pair_slot(terms->arena, &terms->substitutions, unknown, constant);
    if (!*replacements) {
        *replacements = ARENA_NEW(terms->arena, Map);
        *map_pair_slot(terms->arena, *replacements, unknown, NULL) = (void *)constant;
    }
    return substitute(terms, terms->arena, term, *replacements, (uint64_t)1 << unknown->id % 64);
}
