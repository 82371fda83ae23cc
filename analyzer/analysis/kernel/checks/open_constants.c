// Telling whether a divergence needs values for a template's open parameters that its author would not give.
#include "analysis/kernel/launch_analysis.h"

// With a single parameter, a loop that is uneven for most of its values is worth a warning.
enum { FEWEST_CONSTANTS = 2, MOST_CONSTANTS = 6 };

static TermList constants_in(Encoder *encoder, const Term *goal)
{
    Map used = {0};
    term_list_unknowns(encoder->arena, goal, &used, &(TermList){0});
    TermList constants = {0};
    FOR_EACH (constant, encoder->open_constants)
        if (map_get_pair(&used, *constant, NULL)) {
            *map_pair_slot(encoder->arena, &used, *constant, NULL) = NULL;
            VECTOR_PUSH(encoder->arena, constants, *constant);
        }
    return constants;
}

static const Term *with_constant(Terms *terms, const Term *goal, const Term *constant, int64_t number)
{
    return term_and(terms, term_with_value(terms, goal, constant, number),
                    term_equals(terms, constant, number));
}

static const Term *with_found_constants(Encoder *encoder, const Term *goal, TermList constants,
                                        const Found *found)
{
    Evaluation evaluation = {.arena = encoder->arena, .model = found->model};
    FOR_EACH (constant, constants)
        goal = with_constant(encoder->terms, goal, *constant, model_evaluate(&evaluation, *constant));
    return goal;
}

bool is_even_for_some_constants(const Split *split, Arrival arrival, Scope scope)
{
    // A size that any block divides, or one row for each block. Within a warp, constants are whole warps.
    static const int64_t numbers[] = {1 << 16, 1};
    Encoder *encoder = split->encoder;
    TermList constants = constants_in(encoder, split->goal);
    if (constants.count < FEWEST_CONSTANTS || constants.count > MOST_CONSTANTS)
        return false;
    Terms *terms = encoder->terms;
    const Term *arrives =
        term_and(terms, term_less(terms, term_constant(terms, WARP_SIZE), encode_block_threads(encoder)),
                 term_and(terms, encode_reach(encoder, split->first, split->cause),
                          split_reaches(split, THREAD_FIRST, arrival, NULL)));
    FOR_EACH (constant, constants)
        for (size_t i = 0; i < (scope == SCOPE_WARP ? 1 : COUNT_OF(numbers)); i++) {
            Found run = encoder_solve(encoder, with_constant(terms, arrives, *constant, numbers[i]));
            if (run.answer == ANSWER_YES &&
                encoder_solve(encoder, with_found_constants(encoder, split->goal, constants, &run)).answer ==
                    ANSWER_NO)
                return true;
        }
    return false;
}

bool is_harmless_at_block_width(Encoder *encoder, const Term *returns, const Term *harms, const Found *found)
{
    if (encoder->launch->effect)
        return false;
    Terms *terms = encoder->terms;
    Evaluation evaluation = {.arena = encoder->arena, .model = found->model};
    int64_t width = model_evaluate(&evaluation, encoder->block_size[0]);
    const Term *is_as_wide = term_equals(terms, encoder->block_size[0], width);
    returns = term_and(terms, returns, is_as_wide);
    harms = term_and(terms, harms, is_as_wide);
    TermList constants = constants_in(encoder, harms);
    FOR_EACH (constant, constants)
        if (encoder_solve(encoder, with_constant(terms, harms, *constant, width)).answer == ANSWER_NO &&
            encoder_solve(encoder, with_constant(terms, returns, *constant, width)).answer == ANSWER_YES)
            return true;
    return false;
}
