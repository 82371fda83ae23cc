// Finding global memory that one block writes and another reads with only a block barrier between them.
#include "analysis/kernel/emulate/slice.h"
#include "analysis/kernel/encode/address.h"
#include "analysis/kernel/handshakes.h"
#include "analysis/kernel/launch_analysis.h"

enum { MOST_QUERIES = 2000, MOST_PAIRS = 2000000, MOST_OTHER_READS = 4 };

// The fields of one record are one access.
typedef struct {
    const Effect *effect;
    int64_t size;
} MergedAccess;
typedef VECTOR(MergedAccess) MergedAccessList;

typedef struct {
    const Value *written, *read;
    int64_t written_size, read_size;
} AddressPair;

typedef struct {
    LaunchAnalysis *analysis;
    Handshakes handshakes;
    Map apart; // pairs of addresses that no two blocks share
    int queries, pairs;
} ConflictSearch;

static bool extends(MergedAccess *last, const Effect *effect)
{
    int64_t start = 0, offset = 0;
    if (last->effect->block != effect->block || last->effect->kind != effect->kind ||
        location_compare(last->effect->location, effect->location) != 0 ||
        value_split_offset(last->effect->operands[0], &start) !=
            value_split_offset(effect->operands[0], &offset) ||
        offset != start + last->size)
        return false;
    last->size += effect->size;
    return true;
}

static bool stores_constant(const Effect *effect)
{
    return effect->kind == EFFECT_STORE && value_is_constant(effect->operands[1], NULL);
}

// A store of a constant can be undone by another block's, so it is listed with the reads too.
static MergedAccessList merge_accesses(Arena *arena, const MemoryObject *object, bool writes)
{
    MergedAccessList merged = {0};
    FOR_EACH (each, object->accesses) {
        const Access *access = *each;
        if (effect_is_access(access->effect) &&
            (writes ? access->writes : access->reads || stores_constant(access->effect)) &&
            !(merged.count && extends(&VECTOR_LAST(merged), access->effect)))
            VECTOR_PUSH(arena, merged, (MergedAccess){access->effect, access->size});
    }
    return merged;
}

static bool is_load(const Value *value)
{
    return value->operation == OP_LOAD;
}

static bool is_stop_flag(ConflictSearch *search, const Conflict *conflict)
{
    const Effect *write = conflict->write;
    const Block *branch = write->block->dominator;
    if (write->kind != EFFECT_STORE || !value_is_constant(write->operands[1], NULL) ||
        search->analysis->launch->uniformity->values[write->operands[0]->id])
        return false;
    return conflict->read->instruction->is_volatile ||
           (branch && branch->ending == END_BRANCH && branch->post_dominator != write->block &&
            find_among_inputs(search->analysis->scratch, branch->condition, is_load));
}

static bool is_block_wide_barrier(const Effect *effect)
{
    return sync_group(effect) == GROUP_BLOCK;
}

static bool follows_wait(const ConflictSearch *search, const Effect *first, const Effect *second)
{
    FOR_EACH (wait, search->handshakes.waits) {
        const Loop *loop =
            loop_common(loop_common(first->block->loop, second->block->loop), (*wait)->block->loop);
        if (loop || (*wait)->id <= first->id || (*wait)->id <= second->id)
            return true;
    }
    return false;
}

// A block barrier on some path from one access to the other that has nothing stronger on it, or NULL.
static const Effect *barrier_between(ConflictSearch *search, const Effect *first, const Effect *second)
{
    const Effect *barrier = ordering_between(analysis_ordering(search->analysis), first, second,
                                             is_block_wide_barrier, may_order_cluster);
    if (!barrier || !follows_wait(search, first, second))
        return barrier;
    check_log_presumption(search->analysis->log, PRESUME_WAIT_ORDERS_BLOCKS);
    return NULL;
}

// Whether threads of two warps of one block can get to the two effects.
static bool are_in_two_warps(LaunchAnalysis *analysis, const Effect *first, const Effect *second)
{
    Encoder *encoder = analysis_encoder(analysis, false);
    Terms *terms = encoder->terms;
    const Term *goal = term_not(terms, encode_same_group(encoder, WARP_SIZE));
    for (ThreadName thread = THREAD_FIRST; thread <= THREAD_SECOND; thread++) {
        const Block *block = (thread == THREAD_FIRST ? first : second)->block;
        const Term *reaches = encode_reach(
            encoder, moment_anywhere_in(encoder, encoder->roots[thread], block->loop, NULL), block);
        goal = term_and(terms, goal, reaches);
    }
    return encoder_solve(encoder, goal).answer == ANSWER_YES;
}

// A ticket speaks for a write if a fence follows the write, and the ticket's thread has waited for the
// writer.
static bool ticket_covers(ConflictSearch *search, Conflict *conflict)
{
    LaunchAnalysis *analysis = search->analysis;
    Ordering *ordering = analysis_ordering(analysis);
    const Effect *write = conflict->write, *ticket = conflict->ticket;
    if (ticket == write || ticket->id < write->id)
        return true;
    if (!publishes_to_grid(ticket) && !ordering_between(ordering, write, ticket, publishes_to_grid, NULL))
        return false;
    conflict->lacks_barrier =
        write->block != ticket->block && !ordering_between(ordering, write, ticket, may_order_block, NULL) &&
        are_in_two_warps(analysis, write, ticket) && !are_in_two_warps(analysis, ticket, ticket);
    return !conflict->lacks_barrier;
}

// A place that is set to a constant before a barrier, and to another behind it, is being cleared and raised.
static bool is_raised_after(ConflictSearch *search, Conflict *conflict)
{
    const Effect *first = conflict->write, *second = conflict->read;
    if (!stores_constant(first) || first->id > second->id || conflict->ticket ||
        first->operands[1] == second->operands[1])
        return false;
    conflict->barrier = barrier_between(search, conflict->write, conflict->read);
    return conflict->barrier;
}

// Says what stands between the two accesses. Returns false if that is enough, or nothing was relied on.
static bool is_unordered(ConflictSearch *search, Conflict *conflict)
{
    const Effect *write = conflict->write, *read = conflict->read;
    const Effect *const *tickets = search->handshakes.tickets;
    conflict->ticket = tickets[read->block->id];
    if (read->kind == EFFECT_STORE)
        return is_raised_after(search, conflict);
    if ((write->kind == EFFECT_ATOMIC && read->kind == EFFECT_ATOMIC) || tickets[write->block->id] ||
        (conflict->ticket && ticket_covers(search, conflict)))
        return false;
    conflict->barrier = barrier_between(search, write, read);
    if (conflict->barrier || conflict->ticket)
        return true;
    conflict->barrier = barrier_between(search, read, write);
    conflict->read_comes_first = true;
    if (!conflict->barrier || !is_stop_flag(search, conflict))
        return conflict->barrier;
    check_log_presumption(search->analysis->log, PRESUME_STOP_FLAG);
    return false;
}

// Where the blocks' own slices can run into each other, a conflict has to show with small sizes.
static const Term *keeps_slices_apart(CheckLog *log, Encoder *encoder, AddressRange written,
                                      const Effect *write, const Term *goal)
{
    enum { SMALL_SIZE = 32 };
    Terms *terms = encoder->terms;
    const Term *small = term_boolean(terms, true);
    if (written.is_atomic || !(written.address->roles & 1U << SYMBOL_BLOCK) ||
        !(written.address->roles & 1U << SYMBOL_TRIP))
        return small;
    const Moment *first = moment_anywhere_in(encoder, encoder->roots[THREAD_FIRST], write->block->loop, NULL);
    const Moment *second =
        moment_anywhere_in(encoder, encoder->roots[THREAD_SECOND], write->block->loop, encoder);
    AddressRange other = {encode_integer(encoder, second, write->operands[0]), written.size, false};
    const Term *collide = term_and(terms, footprints_meet(encoder->arena, terms, written, other),
                                   term_not(terms, encode_same_block(encoder)));
    collide = term_and(terms, collide,
                       term_and(terms, encode_reach(encoder, first, write->block),
                                encode_reach(encoder, second, write->block)));
    TermList unknowns = {0};
    if (encoder_solve(encoder, collide).answer != ANSWER_NO)
        term_list_unknowns(encoder->arena, goal, &(Map){0}, &unknowns);
    FOR_EACH (unknown, unknowns)
        if ((*unknown)->symbol.role == SYMBOL_SIZE)
            small = term_and(terms, small, term_at_most(terms, *unknown, term_constant(terms, SMALL_SIZE)));
    if (small->kind != TERM_BOOLEAN)
        check_log_presumption(log, PRESUME_SLICES_APART);
    return small;
}

// A count of 0 or 1 that a template leaves open often stands for a special launch, such as one block.
static const Term *has_ordinary_constants(Encoder *encoder, const Term *goal)
{
    Terms *terms = encoder->terms;
    const Term *ordinary = term_boolean(terms, true);
    Map used = {0};
    term_list_unknowns(encoder->arena, goal, &used, &(TermList){0});
    FOR_EACH (constant, encoder->open_constants)
        if (map_get_pair(&used, *constant, NULL))
            ordinary = term_and(terms, ordinary, term_less(terms, term_constant(terms, 1), *constant));
    return ordinary;
}

// A size that moves the addresses and bounds nothing is a stride, however it gets into them.
static bool needs_short_stride(Encoder *encoder, const Term *goal, const Term *reaches)
{
    enum { LONG_STRIDE = 1 << 20, LONGEST_ROW = 1 << 10 };
    Terms *terms = encoder->terms;
    TermList bounds = {0}, others = {0};
    Map seen = {0};
    term_list_unknowns(encoder->arena, reaches, &seen, &bounds);
    term_list_unknowns(encoder->arena, goal, &seen, &others);
    const Term *spread = goal;
    FOR_EACH (unknown, others)
        if ((*unknown)->symbol.role == SYMBOL_SIZE && (*unknown)->high >= LONG_STRIDE)
            spread = term_with_value(terms, spread, *unknown, LONG_STRIDE);
    if (spread == goal)
        return false;
    FOR_EACH (unknown, bounds)
        if ((*unknown)->symbol.role == SYMBOL_SIZE)
            spread =
                term_and(terms, spread, term_at_most(terms, *unknown, term_constant(terms, LONGEST_ROW)));
    return encoder_solve(encoder, spread).answer == ANSWER_NO;
}

static const Term *encode_conflict(ConflictSearch *search, MergedAccess write, MergedAccess read,
                                   const Effect *barrier)
{
    Encoder *encoder = analysis_encoder(search->analysis, true);
    Terms *terms = encoder->terms;
    const Moment *writing =
        moment_anywhere_in(encoder, encoder->roots[THREAD_FIRST], write.effect->block->loop, NULL);
    const Moment *reading =
        moment_anywhere_in(encoder, encoder->roots[THREAD_SECOND], read.effect->block->loop, encoder);
    AddressRange written = {encode_integer(encoder, writing, write.effect->operands[0]), write.size,
                            write.effect->kind == EFFECT_ATOMIC};
    AddressRange wanted = {encode_integer(encoder, reading, read.effect->operands[0]), read.size, false};
    const Term *goal = term_and(terms, footprints_meet(encoder->arena, terms, written, wanted),
                                term_not(terms, encode_same_block(encoder)));
    // Most pairs are told apart by their addresses alone, which is the cheaper question.
    if (encoder_solve(encoder, goal).answer == ANSWER_NO) {
        *map_slot(encoder->arena, &search->apart,
                  &(AddressPair){write.effect->operands[0], read.effect->operands[0], write.size, read.size},
                  sizeof(AddressPair)) = search;
        return term_boolean(terms, false);
    }
    const Term *reaches = term_and(terms, encode_reach(encoder, writing, write.effect->block),
                                   encode_reach(encoder, reading, read.effect->block));
    goal = term_and(terms, goal, reaches);
    goal = term_and(terms, goal, has_ordinary_constants(encoder, goal));
    if (analysis_solve(search->analysis, encoder, goal, barrier).answer != ANSWER_YES)
        return term_boolean(terms, false);
    if (needs_short_stride(encoder, goal, reaches)) {
        check_log_presumption(search->analysis->log, PRESUME_SLICES_APART);
        return term_boolean(terms, false);
    }
    return term_and(terms, goal,
                    keeps_slices_apart(search->analysis->log, encoder, written, write.effect, goal));
}

// Stands for the members of a type that is not known, which the address goes through.
static uintptr_t unknown_members(const Value *address)
{
    if (address->operation == OP_ADD)
        return unknown_members(address->operands[0]) +
               (is_unknown_member(address->operands[1]) ? (uintptr_t)address->operands[1] : 0);
    return 0;
}

static bool is_over_limit(const ConflictSearch *search)
{
    return search->queries > MOST_QUERIES || search->pairs > MOST_PAIRS;
}

// Finds a write that conflicts with the read.
static bool find_write(ConflictSearch *search, MergedAccessList writes, MergedAccess read, Conflict *conflict)
{
    LaunchAnalysis *analysis = search->analysis;
    FOR_EACH (write, writes) {
        *conflict = (Conflict){.write = write->effect, .read = read.effect};
        AddressPair pair = {write->effect->operands[0], read.effect->operands[0], write->size, read.size};
        if (is_over_limit(search))
            return false;
        search->pairs++;
        if (map_get(&search->apart, &pair, sizeof pair) ||
            unknown_members(pair.written) != unknown_members(pair.read) || !is_unordered(search, conflict))
            continue;
        search->queries++;
        const Term *goal =
            encode_conflict(search, *write, read, conflict->barrier ? conflict->barrier : conflict->ticket);
        Encoder *encoder = analysis_encoder(analysis, true);
        Found found = encoder_solve(encoder, goal);
        if (found.answer != ANSWER_YES)
            continue;
        conflict->witness = witness_read(analysis->arena, encoder, goal, &found, NULL);
        return true;
    }
    return false;
}

// The first read that conflicts lists the next few, and each of those is a fallback of its own.
static void examine_buffer(ConflictSearch *search, const MemoryObject *buffer)
{
    LaunchAnalysis *analysis = search->analysis;
    MergedAccessList writes = merge_accesses(analysis->scratch, buffer, true),
                     reads = merge_accesses(analysis->scratch, buffer, false);
    size_t first = analysis->facts->conflicts.count;
    FOR_EACH (read, reads) {
        size_t count = analysis->facts->conflicts.count - first;
        int *shown = analysis_effect_mark(analysis, buffer->name ? buffer->name : "conflict", read->effect);
        Conflict conflict;
        if ((*shown && !count) || count > MOST_OTHER_READS)
            return;
        if (*shown || !find_write(search, writes, *read, &conflict))
            continue;
        *shown = 1;
        conflict.buffer = buffer->name;
        conflict.is_fallback = count > 0;
        if (count)
            VECTOR_PUSH(analysis->arena, analysis->facts->conflicts.items[first].other_reads, read->effect);
        VECTOR_PUSH(analysis->arena, analysis->facts->conflicts, conflict);
    }
}

// A pointer that differs between threads or blocks may lead each to memory of its own.
static bool is_common_buffer(const Launch *launch, const MemoryObject *object)
{
    const Value *base = object->base;
    const Variable *variable = value_variable(base);
    if (variable)
        return variable->storage == STORAGE_DEVICE || variable->storage == STORAGE_MANAGED;
    return base->operation == OP_PARAMETER ||
           (base->operation == OP_LOAD && !launch->uniformity->values[base->id]);
}

void find_conflicts(LaunchAnalysis *analysis)
{
    const Launch *launch = analysis->launch;
    if (launch_is_one_block(launch))
        return;
    ConflictSearch search = {.analysis = analysis,
                             .handshakes = handshakes_of(analysis->scratch, launch->graph)};
    // With no barrier and no ticket, nothing was relied on.
    bool relies = false;
    FOR_EACH (sync, analysis->kernel->syncs)
        relies |= is_block_wide_barrier(*sync);
    FOR_EACH (block, launch->graph->blocks)
        relies |= search.handshakes.tickets[(*block)->id] != NULL;
    if (!relies)
        return;
    FOR_EACH (object, analysis_accesses(analysis)->objects)
        if ((*object)->is_written && is_common_buffer(launch, *object))
            examine_buffer(&search, *object);
    if (is_over_limit(&search))
        check_log_graph(analysis->log, launch->graph, OUTCOME_CUT_SHORT,
                        "it has more than 2000 pairs of accesses to compare across blocks");
}
