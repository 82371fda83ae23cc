// Telling a call that a whole group makes together from one that does a thread's own work.
#include "analysis/kernel/emulate/unknown_calls.h"

// What a call leaves in a local that it was lent is no use of its result.
static bool is_written_through(const Value *value)
{
    return value->name && value->name[0] == '<';
}

static bool *find_used_values(Arena *arena, const Graph *graph)
{
    bool *is_used = ARENA_ARRAY(arena, bool, graph->values.count);
    FOR_EACH (value, graph->values)
        for (int i = 0; i < (*value)->operand_count; i++)
            is_used[(*value)->operands[i]->id] |=
                (*value)->operation != OP_OPAQUE || !is_written_through(*value);
    FOR_EACH (block, graph->blocks) {
        if ((*block)->ending == END_BRANCH)
            is_used[(*block)->condition->id] = true;
        FOR_EACH (effect, (*block)->effects)
            for (int i = 0; i < (*effect)->operand_count; i++)
                is_used[(*effect)->operands[i]->id] = true;
    }
    return is_used;
}

// `Scan(storage).run(items)`: a temporary of an unknown class is lowered as a copy of what it is made from.
static bool is_built_on_common_memory(const Launch *launch, const Effect *call)
{
    const Block *block = call->block;
    int position = call->id - block->effects.items[0]->id;
    const Effect *load = position > 0 ? block->effects.items[position - 1] : NULL;
    if (!call->instruction->callee->is_method || !load || load->kind != EFFECT_LOAD ||
        !location_same_line(load->location, call->location))
        return false;
    for (int i = 0; i < call->operand_count; i++)
        if (call->operands[i] == load->result)
            return false;
    const Variable *variable = value_variable(load->operands[0]);
    return variable && variable->storage == STORAGE_SHARED &&
           !(launch->uniformity->values[load->operands[0]->id] & ON_LANE);
}

static bool may_synchronize(const Launch *launch, const Effect *call, const bool *is_used)
{
    bool gets_common_memory = false, gets_own_memory = false, gets_data = false, gets_own_value = false;
    for (int i = 0; i < call->operand_count; i++) {
        const Value *operand = call->operands[i];
        const Variable *variable = value_variable(operand);
        bool is_own = launch->uniformity->values[operand->id] & ON_LANE;
        gets_common_memory |= variable && variable->storage == STORAGE_SHARED && !is_own;
        gets_own_value |= is_own;
        gets_data |=
            i > 0 && (is_own || operand->type.kind == SCALAR_POINTER || operand->type.kind == SCALAR_FLOAT);
        gets_own_memory |= operand->type.kind == SCALAR_POINTER && is_own;
    }
    // A function that the project declares is its own code, rather than a library's arithmetic.
    if (gets_common_memory || call->instruction->callee->linkage || is_built_on_common_memory(launch, call))
        return true;
    bool is_assertion = call->operand_count && call->operands[0]->type.kind == SCALAR_BOOL;
    bool is_statement =
        call->instruction->type.kind == SCALAR_VOID || !call->result || !is_used[call->result->id];
    const Variable *object = call->instruction->callee->is_method && call->operand_count > 1
                                 ? value_variable(call->operands[0])
                                 : NULL;
    // Such as a vector's load() or fill(). A group or a barrier is given no data.
    bool works_on_local = object && object->storage == STORAGE_LOCAL && gets_data;
    bool is_functor = call->instruction->callee->is_indirect && gets_own_value;
    return is_statement && !gets_own_memory && !is_assertion && !works_on_local && !is_functor;
}

const bool *find_synchronizing_calls(Arena *arena, const Launch *launch)
{
    const Graph *graph = launch->graph;
    bool *synchronizes = ARENA_ARRAY(arena, bool, (size_t)graph->effect_count + 1);
    const bool *is_used = NULL;
    FOR_EACH (block, graph->blocks)
        FOR_EACH (effect, (*block)->effects)
            if ((*effect)->kind == EFFECT_CALL) {
                is_used = is_used ? is_used : find_used_values(arena, graph);
                synchronizes[(*effect)->id] = may_synchronize(launch, *effect, is_used);
            }
    return synchronizes;
}
