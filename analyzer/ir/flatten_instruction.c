// Flattening single instructions into values and effects.
#include "ir/flattener.h"

Effect *add_effect(Flattener *flattener, EffectKind kind, const Instruction *instruction,
                   Value *const *operands, size_t count)
{
    Effect *effect = ARENA_NEW(flattener->arena, Effect);
    *effect = (Effect){.kind = kind,
                       .instruction = instruction,
                       .operand_count = (int)count,
                       .size = instruction->type.size};
    if (effect_is_access(effect) && instruction->access.size)
        effect->size = instruction->access.size;
    effect->operands = arena_copy(flattener->arena, operands, count * sizeof(Value *));
    effect->block = flattener->block;
    effect->frame = flattener->activation->frame;
    if (instruction->location)
        effect->location = *instruction->location;
    VECTOR_PUSH(flattener->arena, flattener->block->effects, effect);
    flattener->effect_count++;
    return effect;
}

Value *add_result(Flattener *flattener, Effect *effect)
{
    Value result = {
        .operation = OP_RESULT, .type = effect->instruction->type, .effect = effect, .loop = flattener->loop};
    result.location = effect->instruction->location;
    return effect->result = value_fresh(&flattener->values, result, NULL, 0);
}

static Value *run_load(Flattener *flattener, const Instruction *instruction, Value **operands)
{
    bool is_effect = flattener->target->is_visible(flattener, operands[0]);
    if (is_effect && instruction->is_volatile && flattener->graph->on_device)
        flattener->target->overwrite(flattener, operands[0], 0, operands[0]);
    Value *value = memory_load(flattener, operands[0], instruction->type);
    if (is_effect)
        add_effect(flattener, EFFECT_LOAD, instruction, operands, 1)->result = value;
    if (!value->location && (value->operation == OP_LOAD || value->operation == OP_THREAD_INDEX))
        value->location = instruction->location;
    return value;
}

static void run_store(Flattener *flattener, const Instruction *instruction, Value **operands)
{
    int64_t constant = 0;
    if (value_is_constant(operands[1], &constant))
        operands[1] = value_constant(&flattener->values, scalar_wrap(instruction->type, constant));
    Value *value = operands[1];
    const Variable *variable = operands[0]->operation == OP_ADDRESS ? operands[0]->object->variable : NULL;
    if (variable && variable->name && variable->is_scalar && !value->variable &&
        value->operation != OP_CONSTANT) {
        value->variable = variable->name;
        value->location =
            value->operation == OP_LOAD && value->location ? value->location : instruction->location;
    }
    // The host analysis has to know which streams and buffers an array holds, to follow an index into it.
    const Variable *holder = value_variable(operands[0]);
    bool fills_array = !flattener->graph->on_device && holder && holder->arrays.count &&
                       instruction->type.kind == SCALAR_POINTER;
    if (fills_array || flattener->target->is_visible(flattener, operands[0]))
        add_effect(flattener, EFFECT_STORE, instruction, operands, 2);
    flattener->target->store(flattener, operands[0], instruction->type, value);
}

static Value *run_sync(Flattener *flattener, const Instruction *instruction, Value **operands)
{
    // A collective whose construction was out of sight has no known storage.
    if (operands[SYNC_OBJECT]->operation == OP_UNDEFINED)
        operands[SYNC_OBJECT] = value_constant(&flattener->values, 0);
    Value *result =
        add_result(flattener, add_effect(flattener, EFFECT_SYNC, instruction, operands, SYNC_OPERAND_COUNT));
    // A flag that is shuffled as an integer is still a flag.
    if (sync_is_shuffle(instruction->sync.kind) && operands[SYNC_VALUE]->type.kind == SCALAR_BOOL &&
        result->type.kind == SCALAR_INTEGER)
        result->type = BOOL_SCALAR;
    return result;
}

// A cluster that only the launch shapes is presumed to lie along x.
static Value *cluster_size(Flattener *flattener, int64_t axis)
{
    int64_t stated = flattener->graph->function->cluster[axis];
    if (stated || axis)
        return value_constant(&flattener->values, stated ? stated : 1);
    return value_shared(&flattener->values,
                        (Value){.operation = OP_OPAQUE, .type = UNSIGNED_SCALAR, .name = CLUSTER_SIZE}, NULL,
                        0);
}

static Value *run_computation(Flattener *flattener, const Instruction *instruction, Value **operands)
{
    const Activation *activation = flattener->activation;
    if (instruction->operation == OP_ADDRESS)
        return memory_address(flattener, instruction->variable);
    if (instruction->operation == OP_PARAMETER && (size_t)instruction->number < activation->argument_count)
        return activation->arguments[instruction->number];
    if (instruction->operation == OP_VERSION)
        return new_version(flattener);
    if (instruction->operation == OP_CLUSTER_SIZE)
        return cluster_size(flattener, instruction->number);
    Value prototype = {.operation =
                           instruction->operation == OP_PARAMETER ? OP_UNDEFINED : instruction->operation,
                       .type = instruction->type,
                       .number = instruction->number,
                       .name = instruction->name,
                       .function = instruction->function};
    return value_compute(&flattener->values, prototype, operands, (size_t)instruction->operand_count);
}

Value *run_instruction(Flattener *flattener, const Instruction *instruction)
{
    enum { USUAL_OPERANDS = SYNC_OPERAND_COUNT };
    size_t count = (size_t)instruction->operand_count;
    Value *usual[USUAL_OPERANDS];
    Value **operands = count <= USUAL_OPERANDS ? usual : ARENA_ARRAY(flattener->scratch, Value *, count);
    read_operands(flattener, instruction, operands);
    flattener->steps++;
    switch (instruction->opcode) {
    case CODE_COMPUTE:
        return run_computation(flattener, instruction, operands);
    case CODE_LOAD:
        return run_load(flattener, instruction, operands);
    case CODE_STORE:
        run_store(flattener, instruction, operands);
        return NULL;
    case CODE_ATOMIC: {
        Value *result =
            add_result(flattener, add_effect(flattener, EFFECT_ATOMIC, instruction, operands, count));
        flattener->target->overwrite(flattener, operands[0], 0, result);
        return result;
    }
    case CODE_CALL:
        return run_call(flattener, instruction, operands);
    case CODE_LAUNCH:
        return run_launch(flattener, instruction, operands);
    case CODE_SYNC:
        return run_sync(flattener, instruction, operands);
    case CODE_COPY:
        add_effect(flattener, EFFECT_COPY, instruction, operands, count);
        flattener->target->overwrite(flattener, operands[COPY_TARGET], 0, operands[COPY_SOURCE]);
        return NULL;
    case CODE_COPY_COMMIT:
    case CODE_COPY_WAIT:
        add_effect(flattener, instruction->opcode == CODE_COPY_WAIT ? EFFECT_COPY_WAIT : EFFECT_COPY_COMMIT,
                   instruction, operands, count);
        return NULL;
    case CODE_END_OF_LIFE:
        if (flattener->target->is_visible(flattener, operands[0]) && !flattener->graph->on_device)
            add_effect(flattener, EFFECT_END_OF_LIFE, instruction, operands, count);
        return NULL;
    default:
        add_effect(flattener, instruction->opcode == CODE_FENCE ? EFFECT_FENCE : EFFECT_EARLY_RETURN,
                   instruction, operands, 0);
        return NULL;
    }
}
