// Finding global memory that one block writes and another reads with only a block barrier between them.
#include "analysis/kernel/block_order.h"
#include "analysis/kernel/encode/address.h"
#include "support/text.h"

enum { MOST_QUERIES = 2000, MOST_OTHER_READS = 4 };

// The fields of one record are one access.
typedef struct {
    const Effect *effect;
    int64_t size;
} BufferAccess;

typedef struct {
    const Value *written, *read;
    int64_t written_size, read_size;
} AccessPair;

typedef struct {
    const Value *base;
    VECTOR(BufferAccess) writes, reads;
} Buffer;
typedef VECTOR(Buffer *) BufferList;

typedef struct {
    LaunchAnalysis *analysis;
    BufferList buffers;
    Map by_identity;
    Map apart; // pairs of addresses that no two blocks share
    BlockOrder *order;
    int queries;
} ConflictSearch;

// Distinct pointers do not alias, unless the launch passes the same one.
static Buffer *buffer_of(ConflictSearch *search, const Value *base)
{
    Arena *arena = search->analysis->scratch;
    int64_t offset = 0;
    const Value *passed =
        base->operation == OP_PARAMETER ? launch_buffer(search->analysis->launch, base, &offset) : NULL;
    void **known = map_pair_slot(arena, &search->by_identity, passed ? passed : base, NULL);
    if (!*known)
        VECTOR_PUSH(arena, search->buffers,
                    *known = arena_copy(arena, &(Buffer){.base = base}, sizeof(Buffer)));
    return *known;
}

static bool extends(BufferAccess *last, const Effect *effect)
{
    int64_t start = 0, offset = 0;
    if (last->effect->block != effect->block ||
        location_compare(last->effect->location, effect->location) != 0 ||
        value_split_offset(last->effect->operands[0], &start) !=
            value_split_offset(effect->operands[0], &offset) ||
        offset != start + last->size)
        return false;
    last->size += effect->size;
    return true;
}

// A choice between pointers is an access to each of their buffers.
static void add_access(ConflictSearch *search, const Effect *effect, const Value *base, Map *seen)
{
    Arena *arena = search->analysis->scratch;
    void **mark = map_pair_slot(arena, seen, base, effect);
    if (*mark)
        return;
    *mark = search;
    if (base->operation == OP_PHI) {
        for (int i = 0; i < base->operand_count; i++)
            add_access(search, effect, base->operands[i]->base, seen);
        return;
    }
    const Variable *variable = value_variable(base);
    bool is_pointer = base->operation == OP_PARAMETER ||
                      (base->operation == OP_LOAD && !search->analysis->launch->uniformity->values[base->id]);
    if (variable ? variable->storage != STORAGE_DEVICE && variable->storage != STORAGE_MANAGED : !is_pointer)
        return;
    Buffer *buffer = buffer_of(search, base);
    if (effect->kind != EFFECT_LOAD &&
        !(buffer->writes.count && extends(&VECTOR_LAST(buffer->writes), effect)))
        VECTOR_PUSH(arena, buffer->writes, (BufferAccess){effect, effect->size});
    if (effect->kind != EFFECT_STORE &&
        !(buffer->reads.count && extends(&VECTOR_LAST(buffer->reads), effect)))
        VECTOR_PUSH(arena, buffer->reads, (BufferAccess){effect, effect->size});
}

static bool is_load(const Value *value)
{
    return value->operation == OP_LOAD;
}

// A flag that any block may raise, and that the others glance at to skip work, is racy on purpose.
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

// Says what stands between the two accesses. Returns false if that is enough, or nothing was relied on.
static bool is_unordered(ConflictSearch *search, Conflict *conflict)
{
    const Effect *write = conflict->write, *read = conflict->read;
    if (write->kind == EFFECT_ATOMIC && read->kind == EFFECT_ATOMIC)
        return false;
    if (!search->order)
        search->order = block_order_create(search->analysis->scratch, search->analysis->launch->graph);
    const Effect *ticket = ticket_guarding(search->order, read);
    if (ticket_guarding(search->order, write) ||
        (ticket &&
         (ticket == write || ticket->id < write->id || has_fence_between(search->order, write, ticket))))
        return false;
    conflict->ticket = ticket;
    conflict->barrier = barrier_between(search->order, write, read);
    if (!conflict->barrier && !ticket && !is_stop_flag(search, conflict)) {
        conflict->barrier = barrier_between(search->order, read, write);
        conflict->read_comes_first = true;
    }
    return conflict->barrier || ticket;
}

// Sizes for which the blocks' own slices would run into each other are not what the kernel is written for.
// Where that can happen, a conflict has to show with small sizes.
static const Term *keeps_slices_apart(Encoder *encoder, Footprint written, const Effect *write,
                                      const Term *goal)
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
    Footprint other = {encode_integer(encoder, second, write->operands[0]), written.size, false};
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
    return small;
}

static const Term *encode_conflict(ConflictSearch *search, BufferAccess write, BufferAccess read)
{
    Encoder *encoder = analysis_encoder(search->analysis, true);
    Terms *terms = encoder->terms;
    const Moment *writing =
        moment_anywhere_in(encoder, encoder->roots[THREAD_FIRST], write.effect->block->loop, NULL);
    const Moment *reading =
        moment_anywhere_in(encoder, encoder->roots[THREAD_SECOND], read.effect->block->loop, encoder);
    Footprint written = {encode_integer(encoder, writing, write.effect->operands[0]), write.size,
                         write.effect->kind == EFFECT_ATOMIC};
    Footprint wanted = {encode_integer(encoder, reading, read.effect->operands[0]), read.size, false};
    const Term *goal = term_and(terms, footprints_meet(encoder->arena, terms, written, wanted),
                                term_not(terms, encode_same_block(encoder)));
    // Most pairs are told apart by their addresses alone, which is the cheaper question.
    if (encoder_solve(encoder, goal).answer == ANSWER_NO) {
        *map_slot(encoder->arena, &search->apart,
                  &(AccessPair){write.effect->operands[0], read.effect->operands[0], write.size, read.size},
                  sizeof(AccessPair)) = search;
        return term_boolean(terms, false);
    }
    goal = term_and(terms, goal,
                    term_and(terms, encode_reach(encoder, writing, write.effect->block),
                             encode_reach(encoder, reading, read.effect->block)));
    if (encoder_solve(encoder, goal).answer != ANSWER_YES)
        return term_boolean(terms, false);
    return term_and(terms, goal, keeps_slices_apart(encoder, written, write.effect, goal));
}

static const char *name_of(const Value *base)
{
    const Variable *variable = value_variable(base);
    return variable ? variable->name : base->variable;
}

// One finding for the buffer: the first read that conflicts, with the later ones listed.
static void examine_buffer(ConflictSearch *search, const Buffer *buffer)
{
    LaunchAnalysis *analysis = search->analysis;
    Conflict first = {0};
    FOR_EACH (read, buffer->reads)
        FOR_EACH (write, buffer->writes) {
            Conflict conflict = {
                .write = write->effect, .read = read->effect, .buffer = name_of(buffer->base)};
            AccessPair pair = {write->effect->operands[0], read->effect->operands[0], write->size,
                               read->size};
            if (map_get(&search->apart, &pair, sizeof pair) || first.other_reads.count == MOST_OTHER_READS ||
                !is_unordered(search, &conflict) || search->queries++ >= MOST_QUERIES)
                continue;
            // Instantiations read the same expression at different columns, as a conversion comes or goes.
            int *shown = analysis_mark(
                analysis, conflict.buffer ? conflict.buffer : "conflict",
                (Location){.path = read->effect->location.path, .line = read->effect->location.line});
            if (*shown && !first.read)
                return;
            const Term *goal = encode_conflict(search, *write, *read);
            Encoder *encoder = analysis_encoder(analysis, true);
            Found found = encoder_solve(encoder, goal);
            if (found.answer != ANSWER_YES)
                continue;
            if (first.read) {
                VECTOR_PUSH(analysis->arena, first.other_reads, read->effect);
            } else {
                *shown = 1;
                first = conflict;
                first.witness = witness_read(analysis->arena, encoder, goal, &found, NULL);
            }
            break;
        }
    if (first.read)
        VECTOR_PUSH(analysis->arena, analysis->facts->conflicts, first);
}

void find_conflicts(LaunchAnalysis *analysis)
{
    const Launch *launch = analysis->launch;
    if (launch->grid[0] == 1 && launch->grid[1] == 1 && launch->grid[2] == 1)
        return;
    ConflictSearch search = {.analysis = analysis};
    Map seen = {0};
    FOR_EACH (block, launch->graph->blocks)
        FOR_EACH (effect, (*block)->effects)
            if (is_global_access(*effect))
                add_access(&search, *effect, (*effect)->operands[0]->base, &seen);
    FOR_EACH (buffer, search.buffers)
        examine_buffer(&search, *buffer);
    if (search.queries > MOST_QUERIES)
        unit_graphs_note_limit(
            analysis->unit,
            text_format(
                analysis->arena,
                "'%s' has more than %d pairs of accesses to compare across blocks, and the rest were not",
                launch->graph->function->name, MOST_QUERIES));
}
