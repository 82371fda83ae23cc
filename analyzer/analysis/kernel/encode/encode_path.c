// Encoding control flow: on which trips a thread is, and when it reaches a block.
#include "analysis/kernel/encode/encoder.h"

enum { MOST_TRIPS = 1 << 20 };

const Moment *moment_on_trip(Encoder *encoder, const Moment *outer, const Loop *loop, const Term *trip)
{
    const void *key[] = {outer, loop, trip};
    void **known = map_slot(encoder->arena, &encoder->moments, key, sizeof key);
    if (!*known)
        *known = arena_copy(encoder->arena, &(Moment){outer->thread, outer, loop, trip}, sizeof(Moment));
    return *known;
}

const Moment *moment_in(Encoder *encoder, const Moment *moment, const Loop *loop)
{
    while (moment->loop && !loop_contains(moment->loop, loop))
        moment = moment->outer;
    return moment->loop == loop
               ? moment
               : moment_on_trip(encoder, moment_in(encoder, moment, loop->parent), loop, NULL);
}

const Moment *moment_anywhere_in(Encoder *encoder, const Moment *moment, const Loop *loop,
                                 const void *sharing)
{
    while (moment->loop && !loop_contains(moment->loop, loop))
        moment = moment->outer;
    if (moment->loop == loop)
        return moment;
    const Term *trip = term_unknown(
        encoder->terms, encoder_symbol(encoder, SYMBOL_TRIP, loop, sharing, 0, MOST_TRIPS), NULL, 0);
    return moment_on_trip(encoder, moment_anywhere_in(encoder, moment, loop->parent, sharing), loop, trip);
}

const Moment *moment_of_thread(Encoder *encoder, const Moment *moment, ThreadName thread)
{
    if (!moment->loop)
        return encoder->roots[thread];
    return moment_on_trip(encoder, moment_of_thread(encoder, moment->outer, thread), moment->loop,
                          moment->trip);
}

static const Term *encode_path(Encoder *encoder, const Moment *moment, const Block *from, const Block *to)
{
    const Term *path = term_boolean(encoder->terms, true);
    for (const Block *block = to; block && block != from; block = block->dominator) {
        moment = moment_in(encoder, moment, block->loop);
        path = term_and(encoder->terms, encode_step(encoder, moment, block), path);
    }
    return path;
}

const Term *encode_continues(Encoder *encoder, const Moment *moment)
{
    return encode_path(encoder, moment, moment->loop->header, moment->loop->latch);
}

// Checks the first trip and the one before, which is exact when a thread that has left would stay out.
static const Term *lasts_until(Encoder *encoder, const Moment *moment, const Term *trip)
{
    Terms *terms = encoder->terms;
    const Term *is_first = term_equals(terms, trip, 0);
    if (is_first->kind == TERM_BOOLEAN && is_first->number)
        return is_first;
    const Term *first = encode_continues(
        encoder, moment_on_trip(encoder, moment->outer, moment->loop, term_constant(terms, 0)));
    const Term *previous = encode_continues(
        encoder, moment_on_trip(encoder, moment->outer, moment->loop, term_plus(terms, trip, -1)));
    return term_or(terms, is_first, term_and(terms, first, previous));
}

const Term *encode_trip(Encoder *encoder, const Moment *moment)
{
    if (moment->trip)
        return moment->trip;
    void **known = map_pair_slot(encoder->arena, &encoder->values, moment, NULL);
    if (*known)
        return *known;
    const Loop *loop = moment->loop;
    Dependence dependence = moment->thread == THREAD_HOST ? 0 : encoder->launch->uniformity->trips[loop->id];
    Symbol symbol =
        encoder_symbol(encoder, SYMBOL_TRIP, loop,
                       moment->thread == THREAD_STAYING ? &loop->header : &loop->latch, 0, MOST_TRIPS);
    const Term *last = encode_unknown(encoder, moment->outer, symbol, dependence);
    *known = (void *)last;
    const Term *leaves = term_not(encoder->terms, encode_continues(encoder, moment));
    const Term *fact = term_and(encoder->terms, lasts_until(encoder, moment, last), leaves);
    VECTOR_PUSH(encoder->arena, encoder->facts, fact);
    if (last->kind == TERM_UNKNOWN)
        *map_pair_slot(encoder->arena, &encoder->defined, fact, NULL) = (void *)last;
    return last;
}

// Whether every path from the block's dominator comes to it, within the same trip of the loops around it.
static bool always_follows(Encoder *encoder, const Block *block)
{
    const Block *start = block->dominator;
    if (start->post_dominator != block)
        return false;
    const Loop *loop = block->loop;
    if (!loop || block_dominates(block, loop->latch))
        return true;
    void **known = map_pair_slot(encoder->arena, &encoder->properties, block, NULL);
    if (!*known) {
        VECTOR(const Block *) work = {0};
        Map seen = {0};
        VECTOR_PUSH(encoder->arena, work, start);
        while (work.count && VECTOR_LAST(work) != loop->latch) {
            const Block *at = work.items[--work.count];
            for (int i = 0; at != block && i < at->successor_count; i++) {
                void **mark = map_pair_slot(encoder->arena, &seen, at->successors[i], NULL);
                if (!*mark)
                    VECTOR_PUSH(encoder->arena, work, *mark = at->successors[i]);
            }
        }
        *known = (void *)term_boolean(encoder->terms, !work.count);
    }
    return !term_is_false(*known);
}

const Term *encode_entry(Encoder *encoder, const Moment *moment, const Block *join, size_t predecessor)
{
    const Block *from = join->predecessors.items[predecessor];
    moment = moment_in(encoder, moment_in(encoder, moment, join->loop), from->loop);
    const Term *path = encode_path(encoder, moment, join->dominator, from);
    if (from->ending != END_BRANCH)
        return path;
    bool is_first = from->successors[0] == join;
    if (moment->thread == THREAD_STAYING && encoder->is_leaving[from->successors[is_first]->id] &&
        !encoder->is_leaving[join->id])
        return path;
    const Term *condition = encode_condition(encoder, moment, from->condition);
    return term_and(encoder->terms, path, is_first ? condition : term_not(encoder->terms, condition));
}

bool is_short_host_branch(const Block *block)
{
    const Block *start = block->dominator;
    if (!start || start->loop != block->loop)
        return false;
    FOR_EACH (from, block->predecessors)
        if ((*from)->loop != block->loop || (*from)->id >= block->id)
            return false;
    return block->predecessors.count == 1 || block->id - start->id <= LONGEST_HOST_BRANCH;
}

const Term *encode_step(Encoder *encoder, const Moment *moment, const Block *block)
{
    if (moment->thread == THREAD_HOST && !is_short_host_branch(block))
        return term_boolean(encoder->terms, true);
    moment = moment_in(encoder, moment, block->loop);
    void **known = map_pair_slot(encoder->arena, &encoder->steps, moment, block);
    if (*known)
        return *known;
    const Term *step = term_boolean(encoder->terms, true);
    if (block->loop && block->loop->header == block) {
        if (moment->trip)
            step = lasts_until(encoder, moment, moment->trip);
    } else if (block->dominator && !always_follows(encoder, block)) {
        step = term_boolean(encoder->terms, false);
        for (size_t i = 0; i < block->predecessors.count; i++)
            step = term_or(encoder->terms, step, encode_entry(encoder, moment, block, i));
    }
    *known = (void *)step;
    return step;
}

const Term *encode_reach(Encoder *encoder, const Moment *moment, const Block *block)
{
    if (!block)
        return term_boolean(encoder->terms, true);
    moment = moment_in(encoder, moment, block->loop);
    void **known = map_pair_slot(encoder->arena, &encoder->reaches, moment, block);
    if (!*known)
        *known = (void *)term_and(encoder->terms, encode_reach(encoder, moment, block->dominator),
                                  encode_step(encoder, moment, block));
    return *known;
}
