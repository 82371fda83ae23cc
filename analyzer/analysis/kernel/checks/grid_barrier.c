// Barriers across the grid that the launch does not support: grid.sync(), and blocks that spin on each other.
#include "analysis/kernel/launch_analysis.h"

bool is_global_access(const Effect *effect)
{
    if (effect->kind > EFFECT_ATOMIC)
        return false;
    const Variable *variable = value_variable(effect->operands[0]);
    return !variable || variable->storage == STORAGE_DEVICE || variable->storage == STORAGE_MANAGED;
}

// An atomic that changes nothing is a way to read: adding zero, or swapping a value for itself.
static bool only_reads(const Effect *effect)
{
    int64_t operand = 1;
    if (effect->kind != EFFECT_ATOMIC)
        return effect->kind == EFFECT_LOAD && effect->instruction->is_volatile;
    AtomicOperation operation = effect->instruction->access.operation;
    if (operation == ATOMIC_COMPARE_EXCHANGE)
        return effect->operand_count > 2 && effect->operands[1] == effect->operands[2];
    return effect->operand_count > 1 && value_is_constant(effect->operands[1], &operand) && operand == 0 &&
           operation != ATOMIC_EXCHANGE && operation != ATOMIC_STORE;
}

static bool is_fed_by(const Value *value, const Value *input, int depth)
{
    if (value == input)
        return true;
    for (int i = 0; depth < 6 && value->operation != OP_LOAD && i < value->operand_count; i++)
        if (is_fed_by(value->operands[i], input, depth + 1))
            return true;
    return false;
}

static const Block *exit_fed_by(const Graph *graph, const Loop *loop, const Effect *poll)
{
    for (int id = loop->header->id; id <= loop->latch->id; id++) {
        const Block *block = graph->blocks.items[id];
        for (int side = 0; block->ending == END_BRANCH && block->loop == loop && side < 2; side++)
            if (!loop_contains(loop, block->successors[side]->loop) &&
                is_fed_by(block->condition, poll->result, 0))
                return block;
    }
    return NULL;
}

const Effect *polled_in(const Graph *graph, const Loop *loop)
{
    const Effect *poll = NULL;
    for (int id = loop->header->id; id <= loop->latch->id; id++) {
        const Block *block = graph->blocks.items[id];
        FOR_EACH (each, block->effects) {
            const Effect *effect = *each;
            if (!loop_contains(loop, block->loop) || !is_global_access(effect))
                continue;
            bool is_lock = effect->kind == EFFECT_ATOMIC &&
                           (effect->instruction->access.operation == ATOMIC_COMPARE_EXCHANGE ||
                            effect->instruction->access.operation == ATOMIC_EXCHANGE);
            if ((only_reads(effect) || is_lock) && effect->operands[0]->loop != loop &&
                exit_fed_by(graph, loop, effect))
                poll = poll ? poll : effect;
            else if (effect->kind != EFFECT_LOAD)
                return NULL;
        }
    }
    return poll;
}

static bool is_grid_size(const Value *value)
{
    return value->operation == OP_GRID_SIZE;
}

static bool is_block_index(const Value *value)
{
    return value->operation == OP_BLOCK_INDEX;
}

// A counter that every block raises before it waits, or a flag of each block's own.
static bool announces_arrival(LaunchAnalysis *analysis, const Effect *effect, const Effect *poll)
{
    bool is_same_memory =
        effect->kind <= EFFECT_ATOMIC && effect->operands[0]->base == poll->operands[0]->base;
    const Dependence *dependence = analysis->launch->uniformity->values;
    if (effect->kind == EFFECT_STORE)
        return is_same_memory && dependence[effect->operands[0]->id] & ON_BLOCK &&
               dependence[poll->operands[0]->id] & ON_THREAD;
    if (effect->kind != EFFECT_ATOMIC || !is_global_access(effect) || only_reads(effect) ||
        dependence[effect->operands[0]->id] || effect->instruction->access.operation != ATOMIC_ADD)
        return false;
    FOR_EACH (block, analysis->launch->graph->blocks)
        if ((*block)->ending == END_BRANCH && (*block)->condition->operand_count &&
            is_fed_by((*block)->condition, effect->result, 0) &&
            ((*block)->condition->operation == OP_EQUAL ||
             find_among_inputs(analysis->scratch, (*block)->condition, is_grid_size)))
            return true;
    return effect->operands[0] == poll->operands[0];
}

static bool can_give_up(const Graph *graph, const Loop *loop)
{
    for (int id = loop->header->id; id <= loop->latch->id; id++) {
        const Block *block = graph->blocks.items[id];
        bool exits = false;
        for (int side = 0; block->loop == loop && side < block->successor_count; side++)
            exits |= !loop_contains(loop, block->successors[side]->loop);
        FOR_EACH (phi, loop->header->phis)
            if (exits && (*phi)->operands[1]->operation == OP_ADD && is_fed_by(block->condition, *phi, 0))
                return true;
    }
    return false;
}

// Waits for one's turn, or for the block before, get along with any number of
// blocks.
static bool waits_for_all(LaunchAnalysis *analysis, const Loop *loop, const Effect *poll)
{
    const Graph *graph = analysis->launch->graph;
    const Value *condition = exit_fed_by(graph, loop, poll)->condition;
    if (find_among_inputs(analysis->scratch, condition, is_block_index) ||
        analysis->launch->uniformity->values[poll->operands[0]->id] & ON_BLOCK)
        return false;
    if (find_among_inputs(analysis->scratch, condition, is_grid_size))
        return true;
    for (int id = 0; id < loop->header->id; id++)
        FOR_EACH (effect, graph->blocks.items[id]->effects) {
            // A ticket that is compared with what is polled is a queue, not a count.
            if ((*effect)->kind == EFFECT_ATOMIC && is_fed_by(condition, (*effect)->result, 0))
                return false;
            if (announces_arrival(analysis, *effect, poll))
                return true;
        }
    return false;
}

// Finds two blocks that both get to the site, or with `needs_two` off, any thread that does.
static bool is_reached(LaunchAnalysis *analysis, const Effect *site, bool needs_two, SiteProblem *problem)
{
    Encoder *encoder = analysis_encoder(analysis, true);
    Terms *terms = encoder->terms;
    const Moment *moment = moment_anywhere_in(encoder, encoder->roots[THREAD_FIRST], site->block->loop, NULL);
    const Term *goal = encode_reach(encoder, moment, site->block);
    if (needs_two)
        goal = term_and(terms, term_and(terms, goal, term_not(terms, encode_same_block(encoder))),
                        encode_reach(encoder, moment_of_thread(encoder, moment, THREAD_SECOND), site->block));
    int *shown = analysis_mark(analysis, "grid", site->location);
    Found found = *shown ? (Found){.answer = ANSWER_NO} : encoder_solve(encoder, goal);
    if (found.answer != ANSWER_YES)
        return false;
    *shown = 1;
    *problem =
        (SiteProblem){.site = site, .witness = witness_read(analysis->arena, encoder, goal, &found, NULL)};
    return true;
}

// Often one block waits for all, and the rest for that one. Then it is their wait that fills the GPU.
static void find_spin_waits(LaunchAnalysis *analysis)
{
    const Graph *graph = analysis->launch->graph;
    EffectList polls = {0};
    bool is_barrier = false;
    FOR_EACH (loop, graph->loops) {
        const Effect *poll = polled_in(graph, *loop);
        if (poll && only_reads(poll) && !can_give_up(graph, *loop) &&
            (is_barrier |= waits_for_all(analysis, *loop, poll)))
            VECTOR_PUSH(analysis->arena, polls, poll);
    }
    SiteProblem problem;
    FOR_EACH (poll, polls)
        if (is_reached(analysis, *poll, true, &problem)) {
            problem.affected = polls;
            VECTOR_PUSH(analysis->arena, analysis->facts->spin_waits, problem);
            return;
        }
}

void find_grid_barrier_problems(LaunchAnalysis *analysis)
{
    const Launch *launch = analysis->launch;
    SiteProblem problem;
    if (launch->effect && launch->effect->instruction->number != LAUNCH_ORDINARY)
        return;
    FOR_EACH (sync, analysis->kernel->syncs)
        if (launch->effect && sync_group(*sync) == GROUP_GRID &&
            is_reached(analysis, *sync, false, &problem)) {
            VECTOR_PUSH(analysis->arena, analysis->facts->ordinary_launches, problem);
            break;
        }
    find_spin_waits(analysis);
}
