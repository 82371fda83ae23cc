// Loops whose trip counts differ between threads only for some values of a template's open parameters.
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
