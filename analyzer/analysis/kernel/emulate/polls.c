// Recognizing loops that wait on memory.
#include "analysis/kernel/emulate/polls.h"

static bool rests_on(const Value *value, const Value *input, int depth)
{
    if (value == input)
        return true;
    if (!depth || value->operation == OP_LOAD)
        return false;
    if (value->operation == OP_RESULT && value->effect->kind == EFFECT_SYNC)
        return rests_on(value->effect->operands[SYNC_VALUE], input, depth - 1);
    for (int i = 0; i < value->operand_count; i++)
        if (rests_on(value->operands[i], input, depth - 1))
            return true;
    return false;
}

bool value_rests_on(const Value *value, const Value *input)
{
    enum { DEPTH = 6 };
    return rests_on(value, input, DEPTH);
}

// An atomic that adds something hands out work instead.
static bool may_poll(const Effect *effect)
{
    int64_t operand = 1;
    if (effect->kind == EFFECT_LOAD)
        return effect->instruction->is_volatile;
    if (effect->kind != EFFECT_ATOMIC || !effect->result)
        return false;
    return effect->instruction->access.operation != ATOMIC_ADD ||
           (effect->operand_count > 1 && value_is_constant(effect->operands[1], &operand) && !operand);
}

// A compare-and-swap that expects what it last saw is retrying an update, and waits for nobody.
static bool retries_update(const Effect *effect)
{
    return effect->kind == EFFECT_ATOMIC &&
           effect->instruction->access.operation == ATOMIC_COMPARE_EXCHANGE && effect->operand_count > 2 &&
           value_rests_on(effect->operands[1], effect->result);
}

static bool ends_loop(const Graph *graph, const Loop *loop, const Effect *poll)
{
    for (int id = loop->header->id; id <= loop->latch->id; id++) {
        const Block *block = graph->blocks.items[id];
        if (block->ending != END_BRANCH || block->loop != loop ||
            !value_rests_on(block->condition, poll->result))
            continue;
        // A lock's loop often does the work in one arm, and leaves by a flag.
        if (poll->kind == EFFECT_ATOMIC || !loop_contains(loop, block->successors[0]->loop) ||
            !loop_contains(loop, block->successors[1]->loop))
            return true;
    }
    return false;
}

static bool writes_nothing(const Graph *graph, const Loop *loop)
{
    for (int id = loop->header->id; id <= loop->latch->id; id++)
        FOR_EACH (effect, graph->blocks.items[id]->effects)
            if (loop_contains(loop, (*effect)->block->loop) &&
                ((*effect)->kind == EFFECT_STORE || (*effect)->kind == EFFECT_ATOMIC))
                return false;
    return true;
}

const Effect *find_poll(const Graph *graph, const Loop *loop)
{
    for (int id = loop->header->id; id <= loop->latch->id; id++)
        FOR_EACH (each, graph->blocks.items[id]->effects) {
            const Effect *effect = *each;
            if (effect->block->loop == loop && may_poll(effect) && effect->operands[0]->loop != loop &&
                !retries_update(effect) && (ends_loop(graph, loop, effect) || writes_nothing(graph, loop)))
                return effect;
        }
    return NULL;
}
