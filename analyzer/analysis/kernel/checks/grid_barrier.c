// Barriers across the grid that the launch does not support: grid.sync(), and blocks that spin on each other.
#include "analysis/kernel/handshakes.h"
#include "analysis/kernel/launch_analysis.h"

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
    bool is_same_memory = effect_is_access(effect) && effect->operands[0]->base == poll->operands[0]->base;
    const Dependence *dependence = analysis->launch->uniformity->values;
    if (effect->kind == EFFECT_STORE)
        return is_same_memory && dependence[effect->operands[0]->id] & ON_BLOCK &&
               dependence[poll->operands[0]->id] & ON_THREAD;
    if (effect->kind != EFFECT_ATOMIC || !is_global_access(effect) || only_reads(effect) ||
        dependence[effect->operands[0]->id] || effect->instruction->access.operation != ATOMIC_ADD)
        return false;
    FOR_EACH (block, analysis->launch->graph->blocks)
        if ((*block)->ending == END_BRANCH && (*block)->condition->operand_count &&
            is_fed_by((*block)->condition, effect->result) &&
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
            if (exits && (*phi)->operands[1]->operation == OP_ADD && is_fed_by(block->condition, *phi))
                return true;
    }
    return false;
}

static bool is_atomic_result(const Value *value)
{
    return value->operation == OP_RESULT && value->effect->kind == EFFECT_ATOMIC;
}

// One block alone holds a given ticket, and it keeps no other from starting.
static bool is_for_one_ticket(const Block *block)
{
    for (; block; block = block->dominator) {
        const Block *above = block->predecessors.count == 1 ? block->predecessors.items[0] : NULL;
        const Value *test = above && above->ending == END_BRANCH ? above->condition : NULL;
        if (test && above->successors[0] != block)
            test = test->operation == OP_NOT ? test->operands[0] : NULL;
        if (test && test->operation == OP_EQUAL &&
            (is_atomic_result(test->operands[0]) || is_atomic_result(test->operands[1])))
            return true;
    }
    return false;
}

// Waits for one's turn, or for the block before, get along with any number of blocks.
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
            if ((*effect)->kind == EFFECT_ATOMIC && is_fed_by(condition, (*effect)->result))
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
    int *shown = analysis_effect_mark(analysis, "grid", site);
    Found found = *shown ? (Found){.answer = ANSWER_NO} : analysis_solve(analysis, encoder, goal, site);
    if (found.answer != ANSWER_YES)
        return false;
    *shown = 1;
    *problem =
        (SiteProblem){.site = site, .witness = witness_read(analysis->arena, encoder, goal, &found, NULL)};
    return true;
}

// Often one block waits for all, and the rest for that one. Then it is their wait that fills the GPU.
void find_spin_waits(LaunchAnalysis *analysis)
{
    if (launch_may_be_cooperative(analysis->launch))
        return;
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
        if (!is_for_one_ticket((*poll)->block) && is_reached(analysis, *poll, true, &problem)) {
            problem.affected = polls;
            VECTOR_PUSH(analysis->arena, analysis->facts->spin_waits, problem);
            return;
        }
}

void find_ordinary_launches(LaunchAnalysis *analysis)
{
    SiteProblem problem;
    if (!analysis->launch->effect || launch_may_be_cooperative(analysis->launch))
        return;
    FOR_EACH (sync, analysis->kernel->syncs)
        if (sync_group(*sync) == GROUP_GRID && is_reached(analysis, *sync, false, &problem)) {
            VECTOR_PUSH(analysis->arena, analysis->facts->ordinary_launches, problem);
            return;
        }
}
