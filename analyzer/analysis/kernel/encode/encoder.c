// Setting up the encoding of a launch: its shape, its two threads, and the facts that guard a query.
#include "analysis/kernel/encode/encoder.h"

enum {
    MOST_CLUSTER_BLOCKS = 8,
    MOST_BLOCKS = 1 << 20,
    MOST_HOST_GUARDS = 300,
    FIXED_SYMBOLS = 8,
    HEAVIEST_FACT = 2000
};

// Symbols are numbered in the order of their first use, so that instantiations which differ only in their
// types ask the very same query.
Symbol encoder_symbol(Encoder *encoder, SymbolKind role, const void *first, const void *second, int64_t low,
                      int64_t high)
{
    void **known = map_pair_slot(encoder->arena, &encoder->symbols, first, second);
    if (!*known)
        *known =
            arena_copy(encoder->arena, &(Symbol){role, FIXED_SYMBOLS + encoder->symbol_count++, low, high},
                       sizeof(Symbol));
    return *(Symbol *)*known;
}

static const Term *variable(Encoder *encoder, SymbolKind role, int number, int64_t low, int64_t high)
{
    return term_unknown(encoder->terms, (Symbol){role, number, low, high}, NULL, 0);
}

static void require(Encoder *encoder, const Term *condition)
{
    encoder->shape = term_and(encoder->terms, encoder->shape, condition);
}

static const Moment *launch_moment(Encoder *encoder)
{
    return moment_anywhere_in(encoder, encoder->roots[THREAD_HOST], encoder->launch->effect->block->loop,
                              NULL);
}

const Term *encode_host_value(Encoder *encoder, const Value *value)
{
    return encode_integer(encoder, launch_moment(encoder), value);
}

static void encode_axis(Encoder *encoder, int axis)
{
    Terms *terms = encoder->terms;
    const Launch *launch = encoder->launch;
    int64_t threads = launch->block[axis], blocks = launch->grid[axis];
    int64_t most_threads = threads ? threads : launch->hints.most[axis];
    const Term *block_size = encoder->block_size[axis] =
        variable(encoder, SYMBOL_BLOCK_SIZE, axis, threads ? threads : 1, most_threads);
    const Term *grid_size = encoder->grid_size[axis] =
        variable(encoder, SYMBOL_GRID_SIZE, axis, blocks ? blocks : 1, blocks ? blocks : MOST_BLOCKS);
    for (int thread = 0; thread < 2; thread++) {
        const Term *index = encoder->thread_index[thread][axis] =
            variable(encoder, SYMBOL_THREAD, thread * 3 + axis, 0, most_threads - 1);
        require(encoder, term_less(terms, index, block_size));
        index = encoder->block_index[thread][axis] = variable(
            encoder, SYMBOL_BLOCK, encoder->spans_blocks * thread * 3 + axis, 0, grid_size->high - 1);
        require(encoder, term_less(terms, index, grid_size));
    }
    if (launch->effect && !threads)
        require(encoder,
                term_equal(terms, block_size,
                           encode_host_value(encoder, launch->effect->operands[LAUNCH_BLOCK + axis])));
    if (launch->effect && !blocks)
        require(encoder,
                term_equal(terms, grid_size,
                           encode_host_value(encoder, launch->effect->operands[LAUNCH_GRID + axis])));
}

const Term *encode_block_threads(Encoder *encoder)
{
    Terms *terms = encoder->terms;
    return term_multiply(terms, encoder->block_size[0],
                         term_multiply(terms, encoder->block_size[1], encoder->block_size[2]));
}

const Term *encode_cluster_size(Encoder *encoder, int axis)
{
    int64_t size = encoder->launch->cluster[axis];
    if (size || axis)
        return term_constant(encoder->terms, size ? size : 1);
    return term_unknown(encoder->terms,
                        encoder_symbol(encoder, SYMBOL_GRID_SIZE, encoder, NULL, 2, MOST_CLUSTER_BLOCKS),
                        NULL, 0);
}

Encoder *encoder_create(Arena *arena, Terms *terms, Solver *solver, const Launch *launch, bool spans_blocks)
{
    Encoder *encoder = ARENA_NEW(arena, Encoder);
    *encoder = (Encoder){
        .arena = arena, .terms = terms, .solver = solver, .launch = launch, .spans_blocks = spans_blocks};
    encoder->shape = term_boolean(terms, true);
    for (int thread = 0; thread < THREAD_COUNT; thread++)
        encoder->roots[thread] = arena_copy(arena, &(Moment){.thread = thread}, sizeof(Moment));
    for (int axis = 0; axis < 3; axis++)
        encode_axis(encoder, axis);
    const Term *threads = encode_block_threads(encoder);
    int64_t bound = launch->graph->function->maximum_threads;
    if (!term_is_constant(threads, NULL))
        require(encoder,
                term_at_most(terms, threads, term_constant(terms, bound > 0 ? bound : LARGEST_BLOCK)));
    return encoder;
}

const Term *encode_rank(Encoder *encoder, ThreadName thread)
{
    const Term *const *index = encoder->thread_index[thread != THREAD_FIRST], *rank = index[2];
    for (int axis = 1; axis >= 0; axis--)
        rank = term_add(encoder->terms, term_multiply(encoder->terms, rank, encoder->block_size[axis]),
                        index[axis]);
    return rank;
}

const Term *encode_lane(Encoder *encoder, ThreadName thread)
{
    return term_modulo(encoder->terms, encode_rank(encoder, thread),
                       term_constant(encoder->terms, WARP_SIZE));
}

const Term *encode_same_block(Encoder *encoder)
{
    const Term *same = term_boolean(encoder->terms, true);
    for (int axis = 0; axis < 3; axis++)
        same = term_and(
            encoder->terms, same,
            term_equal(encoder->terms, encoder->block_index[0][axis], encoder->block_index[1][axis]));
    return same;
}

const Term *encode_same_group(Encoder *encoder, int64_t group)
{
    Terms *terms = encoder->terms;
    const Term *same = term_boolean(terms, true);
    for (int axis = 0; group == GROUP_CLUSTER && axis < 3; axis++) {
        const Term *blocks = encode_cluster_size(encoder, axis);
        same = term_and(terms, same,
                        term_equal(terms, term_divide(terms, encoder->block_index[0][axis], blocks),
                                   term_divide(terms, encoder->block_index[1][axis], blocks)));
    }
    if (group <= 0)
        return same;
    const Term *size = term_constant(terms, group);
    return term_equal(terms, term_divide(terms, encode_rank(encoder, THREAD_FIRST), size),
                      term_divide(terms, encode_rank(encoder, THREAD_SECOND), size));
}

static void add_fact(Encoder *encoder, const Term *fact)
{
    // Every query would carry it, and the solver could make nothing of it.
    if (fact->kind != TERM_BOOLEAN && fact->weight <= HEAVIEST_FACT)
        VECTOR_PUSH(encoder->arena, encoder->facts, fact);
}

// A template that is called from another has parameters of its own, which only their names tell apart.
static bool is_trusted_assumption(const Effect *effect)
{
    return effect->kind == EFFECT_ASSUME && !(effect->frame->caller && effect->frame->function->is_pattern);
}

TermList encode_host_guards(Encoder *encoder)
{
    TermList guards = {0};
    const Block *block = encoder->launch->effect ? encoder->launch->effect->block : NULL;
    for (int count = 0; block && count < MOST_HOST_GUARDS; block = block->dominator, count++) {
        const Term *guard = encode_step(encoder, launch_moment(encoder), block);
        if (guard->weight <= 2 * HEAVIEST_HOST_TERM && guard->kind != TERM_BOOLEAN)
            VECTOR_PUSH(encoder->arena, guards, guard);
    }
    return guards;
}

// An assertion about the whole launch, as a static one is, holds whichever thread comes to it and on
// whichever trip.
static void add_assumption(Encoder *encoder, const Effect *assumption, ThreadName thread)
{
    Terms *terms = encoder->terms;
    const Moment *moment = moment_anywhere_in(encoder, encoder->roots[thread], assumption->block->loop, NULL);
    const Term *holds = encode_condition(encoder, moment, assumption->operands[0]);
    bool is_about_launch = holds->kind != TERM_BOOLEAN && term_is_setting(holds);
    if (is_about_launch && thread != THREAD_FIRST)
        return;
    const Term *applies =
        is_about_launch ? term_boolean(terms, true) : encode_reach(encoder, moment, assumption->block);
    for (const Block *block = assumption->block; is_about_launch && block; block = block->dominator) {
        const Term *step = encode_step(encoder, moment, block);
        applies = term_is_setting(step) ? term_and(terms, applies, step) : applies;
    }
    add_fact(encoder, term_or(terms, term_not(terms, applies), holds));
}

static void add_guards(Encoder *encoder)
{
    const Launch *launch = encoder->launch;
    encoder->has_guards = true;
    TermList guards = encode_host_guards(encoder);
    FOR_EACH (guard, guards)
        add_fact(encoder, *guard);
    FOR_EACH (each, launch->graph->blocks)
        FOR_EACH (effect, (*each)->effects)
            for (ThreadName thread = THREAD_FIRST; is_trusted_assumption(*effect) && thread <= THREAD_SECOND;
                 thread++)
                add_assumption(encoder, *effect, thread);
}

// The indices are in nearly every fact, so sharing only those does not make one matter.
static bool bears_on(Encoder *encoder, const Term *fact, const Map *used)
{
    const Term *defined = map_get_pair(&encoder->defined, fact, NULL);
    if (defined)
        return map_get_pair(used, defined, NULL);
    void **known = map_pair_slot(encoder->arena, &encoder->properties, fact, encoder);
    if (!*known) {
        *known = ARENA_NEW(encoder->arena, TermList);
        term_list_unknowns(encoder->arena, fact, &(Map){0}, *known);
    }
    bool has_others = false;
    FOR_EACH (unknown, *(TermList *)*known) {
        SymbolKind role = (*unknown)->symbol.role;
        bool is_index = role == SYMBOL_THREAD || role == SYMBOL_BLOCK || role == SYMBOL_BLOCK_SIZE ||
                        role == SYMBOL_GRID_SIZE;
        if (!is_index && map_get_pair(used, *unknown, NULL))
            return true;
        has_others |= !is_index;
    }
    return !has_others;
}

Search encoder_search(Encoder *encoder, const Term *goal)
{
    if (!encoder->has_guards)
        add_guards(encoder);
    const BlockHints *hints = &encoder->launch->hints;
    Search search = {.terms = encoder->terms,
                     .solver = encoder->solver,
                     .arena = encoder->arena,
                     .guards = encoder->shape,
                     .suggested = hints->suggested,
                     .suggested_count = hints->suggested_count};
    for (int axis = 0; axis < 3; axis++)
        search.block[axis] = encoder->block_size[axis];
    search.uses_rows = search.block[1]->high > 1 || search.block[2]->high > 1;
    Arena *scratch = arena_create();
    Map used = {0};
    TermList unknowns = {0};
    term_list_unknowns(scratch, term_and(encoder->terms, goal, encoder->shape), &used, &unknowns);
    bool *is_taken = ARENA_ARRAY(scratch, bool, encoder->facts.count);
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t i = 0; i < encoder->facts.count; i++) {
            const Term *fact = encoder->facts.items[i];
            if (is_taken[i] || !bears_on(encoder, fact, &used))
                continue;
            is_taken[i] = grew = true;
            search.guards = term_and(encoder->terms, search.guards, fact);
            term_list_unknowns(scratch, fact, &used, &unknowns);
        }
    }
    arena_destroy(scratch);
    return search;
}

Found encoder_solve(Encoder *encoder, const Term *goal)
{
    if (term_is_false(goal))
        return (Found){.answer = ANSWER_NO};
    Search search = encoder_search(encoder, goal);
    return search_solve(&search, goal);
}
