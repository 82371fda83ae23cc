// Whether threads that return before a barrier leave undone something that the rest rely on.
#include "analysis/kernel/encode/address.h"
#include "analysis/kernel/launch_analysis.h"

enum { MOST_PAIRS = 32 };

static const Variable *shared_variable(const Effect *effect)
{
    const Variable *variable = effect_is_access(effect) ? value_variable(effect->operands[0]) : NULL;
    return variable && variable->storage == STORAGE_SHARED ? variable : NULL;
}

static bool matters(const Effect *effect)
{
    return shared_variable(effect) || is_block_barrier(effect);
}

// The blocks from which every path returns early without meeting a barrier.
static bool *find_leaving_blocks(Arena *arena, const Graph *graph)
{
    bool *is_leaving = ARENA_ARRAY(arena, bool, graph->blocks.count);
    for (size_t i = graph->blocks.count; i > 0; i--) {
        const Block *block = graph->blocks.items[i - 1];
        bool leaves = block->successor_count > 0, waits = false;
        for (int next = 0; next < block->successor_count; next++)
            leaves &= block->successors[next]->id <= block->id || is_leaving[block->successors[next]->id];
        // A loop's latch leads nowhere but round again.
        leaves &= !(block->loop && block->loop->latch == block);
        FOR_EACH (effect, block->effects) {
            leaves |= ends_thread(*effect);
            waits |= is_block_barrier(*effect);
        }
        is_leaving[i - 1] = leaves && !waits;
    }
    return is_leaving;
}

// Holds unless the returning thread had already written the place.
static const Term *is_unwritten(LaunchAnalysis *analysis, const Split *split, const Effect *store,
                                const Term *address)
{
    Encoder *encoder = split->encoder;
    Terms *terms = encoder->terms;
    const Term *unwritten = term_boolean(terms, true);
    const MemoryObject *array = analysis_accesses(analysis)->object_of[store->operands[0]->base->id];
    FOR_EACH (access, array->accesses) {
        const Effect *earlier = (*access)->effect;
        if (earlier->block->id > split->cause->id)
            break;
        if (earlier->kind != EFFECT_STORE)
            continue;
        if (!loop_contains(earlier->block->loop, split->cause->loop)) {
            check_log_presumption(analysis->log, PRESUME_LOOP_FILLS_ARRAY);
            return term_boolean(terms, false);
        }
        const Term *writes = term_and(
            terms, encode_reach(encoder, split->second, earlier->block),
            term_equal(terms, encode_integer(encoder, split->second, earlier->operands[0]), address));
        unwritten = term_and(terms, unwritten, term_not(terms, writes));
    }
    return unwritten;
}

static const Term *slope_along(Encoder *encoder, const Term *address, ThreadName thread, int axis)
{
    Terms *terms = encoder->terms;
    const Term *index = encoder->thread_index[thread][axis];
    if (index->kind != TERM_UNKNOWN)
        return term_constant(terms, 0);
    return term_subtract(terms, term_with_value(terms, address, index, 1),
                         term_with_value(terms, address, index, 0));
}

// `y * blockDim.x + x` and `y * WIDTH + x` into one array are the same rows, whatever was guessed for either.
static const Term *has_one_row_length(Encoder *encoder, const Term *written, const Term *read)
{
    Terms *terms = encoder->terms;
    const Term *one = slope_along(encoder, written, THREAD_SECOND, 1),
               *other = slope_along(encoder, read, THREAD_FIRST, 1);
    const Term *none = term_constant(terms, 0);
    unsigned roles = one->roles | other->roles;
    if (one == none || other == none || !roles || roles & ~(1U << SYMBOL_BLOCK_SIZE | 1U << SYMBOL_SIZE) ||
        slope_along(encoder, written, THREAD_SECOND, 0) != slope_along(encoder, read, THREAD_FIRST, 0))
        return term_boolean(terms, true);
    return term_equal(terms, one, other);
}

static const Term *reads_skipped_store(LaunchAnalysis *analysis, const Split *split, Arrival store,
                                       Arrival reader)
{
    Encoder *encoder = split->encoder;
    Terms *terms = encoder->terms;
    const Moment *storing =
        arrival_moment(encoder, moment_of_thread(encoder, split->first, THREAD_STAYING), store, store.effect);
    const Moment *reading = arrival_moment(encoder, split->first, reader, reader.effect);
    const Moment *own = moment_of_thread(encoder, storing, THREAD_FIRST);
    const Term *address = encode_integer(encoder, storing, store.effect->operands[0]);
    // Places that data decides cannot be shown to meet, and a flag that data raises is nobody's share.
    const Term *decider =
        address->roles & 1U << SYMBOL_THREAD ? address : encode_reach(encoder, storing, store.effect->block);
    if (term_needs_data(decider))
        return term_boolean(terms, false);
    const Term *read = encode_integer(encoder, reading, reader.effect->operands[0]);
    // Rows of an unknown length are presumed not to run into each other.
    const Term *goal =
        address->roles & 1U << SYMBOL_SIZE && !address->is_linear
            ? footprints_meet(encoder->arena, terms, (AddressRange){address, store.effect->size, false},
                              (AddressRange){read, reader.effect->size, false})
            : term_between(terms, term_subtract(terms, read, address), 1 - reader.effect->size,
                           store.effect->size - 1);
    goal = term_and(terms, goal,
                    term_and(terms, encode_reach(encoder, storing, store.effect->block),
                             encode_reach(encoder, reading, reader.effect->block)));
    goal = term_and(terms, goal, has_one_row_length(encoder, address, read));
    const Term *writes_too =
        term_and(terms, encode_reach(encoder, own, store.effect->block),
                 term_equal(terms, encode_integer(encoder, own, store.effect->operands[0]), address));
    return term_and(terms, term_and(terms, goal, term_not(terms, writes_too)),
                    is_unwritten(analysis, split, store.effect, address));
}

static bool is_repeat(ArrivalList ahead, const Arrival *arrival)
{
    return arrival != ahead.items && arrival[-1].effect->kind == arrival->effect->kind &&
           location_compare(arrival[-1].effect->location, arrival->effect->location) == 0;
}

bool find_harm_of_return(LaunchAnalysis *analysis, Split *split, Divergence *divergence, Found *found)
{
    Encoder *encoder = split->encoder;
    ArrivalList ahead = arrivals_after(analysis->scratch, split->cause, split->side, true, matters, SIZE_MAX);
    FOR_EACH (arrival, ahead)
        if (arrival->effect->kind == EFFECT_SYNC && arrival->effect->instruction->sync.is_collective) {
            divergence->collective = arrival->effect;
            return true;
        }
    if (!encoder->is_leaving)
        encoder->is_leaving = find_leaving_blocks(analysis->scratch, analysis->launch->graph);
    int pairs = 0;
    FOR_EACH (store, ahead) {
        if (store->effect->kind != EFFECT_STORE || is_repeat(ahead, store))
            continue;
        FOR_EACH (reader, ahead) {
            if (reader->effect->kind == EFFECT_STORE ||
                shared_variable(reader->effect) != shared_variable(store->effect) ||
                is_repeat(ahead, reader) ||
                !ordering_between(analysis_ordering(analysis), store->effect, reader->effect,
                                  is_block_barrier, NULL))
                continue;
            const Term *harm = reads_skipped_store(analysis, split, *store, *reader);
            if (!term_is_false(harm) && pairs++ == MOST_PAIRS) {
                divergence->doubt =
                    "threads return before it, and only some of the stores that they skip were examined";
                return false;
            }
            const Term *goal = term_and(encoder->terms, split->goal, harm);
            Found harmful = encoder_solve(encoder, goal);
            divergence->doubt = divergence->doubt ? divergence->doubt : found_doubt(&harmful);
            if (harmful.answer == ANSWER_YES &&
                is_harmless_at_block_width(encoder, split->goal, goal, &harmful)) {
                divergence->doubt =
                    "threads return before it, which is harmless if a template argument is the block's width";
            } else if (harmful.answer == ANSWER_YES) {
                divergence->skipped_store = store->effect;
                divergence->reader = reader->effect;
                split->goal = goal;
                *found = harmful;
                return true;
            }
        }
    }
    return false;
}
