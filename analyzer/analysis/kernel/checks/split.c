// Two threads that part at a branch: what lies ahead of each, and on which trip they get there.
#include "analysis/kernel/launch_analysis.h"

static const Term *presume_whole_warps(LaunchAnalysis *analysis, Encoder *encoder, const Term *condition)
{
    Terms *terms = encoder->terms;
    const Term *presumed = term_boolean(terms, true);
    Map used = {0};
    term_list_unknowns(encoder->arena, condition, &used, &(TermList){0});
    FOR_EACH (constant, encoder->open_constants)
        if (map_get_pair(&used, *constant, NULL))
            presumed = term_and(
                terms, presumed,
                term_equals(terms, term_modulo(terms, *constant, term_constant(terms, WARP_SIZE)), 0));
    if (presumed->kind != TERM_BOOLEAN)
        check_log_presumption(analysis->log, PRESUME_WHOLE_WARP_CONSTANT);
    return presumed;
}

Split split_at(LaunchAnalysis *analysis, Encoder *encoder, const Block *cause, int side, int64_t group)
{
    Terms *terms = encoder->terms;
    Split split = {.encoder = encoder, .cause = cause, .side = side};
    split.first = moment_anywhere_in(encoder, encoder->roots[THREAD_FIRST], cause->loop, NULL);
    split.second = moment_of_thread(encoder, split.first, THREAD_SECOND);
    const Term *takes_first = encode_condition(encoder, side ? split.second : split.first, cause->condition);
    const Term *takes_second =
        term_not(terms, encode_condition(encoder, side ? split.first : split.second, cause->condition));
    split.goal = term_and(terms, takes_first, takes_second);
    if (term_is_false(split.goal))
        return split;
    const Term *together = term_and(terms, encode_reach(encoder, split.first, cause),
                                    encode_reach(encoder, split.second, cause));
    split.goal = term_and(terms, term_and(terms, split.goal, together), encode_same_group(encoder, group));
    if (group > 0 && group <= WARP_SIZE)
        split.goal = term_and(terms, split.goal, presume_whole_warps(analysis, encoder, takes_first));
    return split;
}

typedef struct {
    const Block *block;
    const Loop *around;
} Position;

ArrivalList arrivals_after(Arena *arena, const Block *cause, int side, bool until_rejoined,
                           bool (*test)(const Effect *), size_t most)
{
    ArrivalList arrivals = {0};
    Arena *scratch = arena_create();
    VECTOR(Position) queue = {0};
    Map seen = {0};
    VECTOR_PUSH(scratch, queue, (Position){cause->successors[side], NULL});
    for (size_t i = 0; i < queue.count && arrivals.count < most; i++) {
        Position at = queue.items[i];
        if (until_rejoined && at.block == cause->post_dominator)
            continue;
        FOR_EACH (effect, at.block->effects)
            if (test(*effect))
                VECTOR_PUSH(arena, arrivals, (Arrival){*effect, at.around});
        for (int slot = 0; !(until_rejoined && at.block == cause) && slot < at.block->successor_count;
             slot++) {
            Position next = {at.block->successors[slot], at.around};
            const Loop *loop = next.block->loop;
            if (next.block->id <= at.block->id && loop_contains(loop, cause->loop) &&
                (!at.around || loop_contains(loop, at.around)))
                next.around = loop;
            if (next.around && !loop_contains(next.around, loop))
                next.around = NULL;
            void **mark = map_pair_slot(scratch, &seen, next.block, next.around);
            if (!*mark)
                VECTOR_PUSH(scratch, queue, next);
            *mark = scratch;
        }
    }
    arena_destroy(scratch);
    return arrivals;
}

const Moment *arrival_moment(Encoder *encoder, const Moment *at_cause, Arrival arrival, const void *sharing)
{
    Terms *terms = encoder->terms;
    if (arrival.around) {
        const Moment *now = moment_in(encoder, at_cause, arrival.around);
        const Moment *skipped =
            moment_anywhere_in(encoder, now->outer, arrival.around, sharing ? sharing : encoder);
        at_cause = moment_on_trip(encoder, now->outer, arrival.around,
                                  term_plus(terms, term_add(terms, now->trip, skipped->trip), 1));
    }
    return moment_anywhere_in(encoder, at_cause, arrival.effect->block->loop, sharing);
}

const Term *split_reaches(const Split *split, ThreadName thread, Arrival arrival, const void *sharing)
{
    Encoder *encoder = split->encoder;
    const Moment *at_cause = moment_of_thread(encoder, split->first, thread);
    const Term *reaches =
        encode_reach(encoder, arrival_moment(encoder, at_cause, arrival, sharing), arrival.effect->block);
    if (!arrival.around)
        return reaches;
    return term_and(encoder->terms, reaches,
                    encode_continues(encoder, moment_in(encoder, at_cause, arrival.around)));
}

// On a later trip it is this branch's doing only if the second thread leaves the loop now.
const Term *split_only_first_reaches(const Split *split, Arrival arrival)
{
    Encoder *encoder = split->encoder;
    const Term *follows = arrival.around
                              ? encode_continues(encoder, moment_in(encoder, split->second, arrival.around))
                              : split_reaches(split, THREAD_SECOND, arrival, NULL);
    return term_and(encoder->terms, split_reaches(split, THREAD_FIRST, arrival, NULL),
                    term_not(encoder->terms, follows));
}
