// Flattening single instructions into values and effects.
#include <string.h>

#include "ir/flattener.h"

enum {
    MAXIMUM_CALL_DEPTH = 64,
    MAXIMUM_DEVICE_STEPS = 4000000,
    MAXIMUM_HOST_STEPS = 1000000,
    SMALL_FUNCTION = 160, // instructions; larger host functions stay calls unless they use CUDA
    MEDIUM_FUNCTION = 2000,
    SMALL_FUNCTION_DEPTH = 12,
};

static Effect *add_effect(Flattener *flattener, EffectKind kind, const Instruction *instruction,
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
    return effect;
}

static Value *add_result(Flattener *flattener, Effect *effect)
{
    Value result = {
        .operation = OP_RESULT, .type = effect->instruction->type, .effect = effect, .loop = flattener->loop};
    result.location = effect->instruction->location;
    return effect->result = value_fresh(&flattener->values, result, NULL, 0);
}

static bool is_visible(Flattener *flattener, Value *address)
{
    const Variable *variable = value_variable(address);
    if (variable && variable->storage == STORAGE_LOCAL)
        return !flattener->graph->on_device && region_of(flattener, address)->is_lent;
    return !variable || variable->storage != STORAGE_BUILTIN;
}

static Value *run_load(Flattener *flattener, const Instruction *instruction, Value **operands)
{
    bool is_effect = is_visible(flattener, operands[0]);
    if (is_effect && instruction->is_volatile && flattener->graph->on_device)
        memory_overwrite(flattener, operands[0], 0, operands[0]);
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
    if (fills_array || is_visible(flattener, operands[0]))
        add_effect(flattener, EFFECT_STORE, instruction, operands, 2);
    memory_store(flattener, operands[0], instruction->type, value);
}

// A pointer to one scalar, rather than to the start of a buffer.
static bool names_one_scalar(Flattener *flattener, Value *address, const Passing *passing)
{
    int64_t offset = 0;
    const Variable *variable = value_variable(address);
    if (passing->pointee.kind == SCALAR_VOID)
        return false;
    if (flattener->graph->on_device && (!variable || variable->storage != STORAGE_LOCAL))
        return false;
    if (passing->pointee.kind == SCALAR_POINTER || !variable)
        return passing->pointee.kind == SCALAR_POINTER ||
               (value_split_offset(address, &offset) == address->base && offset);
    return value_split_offset(address, &offset) == address->base && !variable->arrays.count;
}

static Value *pure_result(Flattener *flattener, const Instruction *instruction, Value **operands)
{
    ValueList inputs = {0};
    for (int i = 0; i < instruction->operand_count; i++) {
        const Passing *passing = &instruction->callee->passing[i];
        VECTOR_PUSH(flattener->scratch, inputs,
                    passing->is_address ? memory_digest(flattener, operands[i]) : operands[i]);
    }
    Value result = {.operation = OP_OPAQUE, .type = instruction->type, .name = instruction->callee->name};
    return value_shared(&flattener->values, result, inputs.items, inputs.count);
}

static Value *call_on_device(Flattener *flattener, const Instruction *instruction, Value **operands)
{
    const Callee *callee = instruction->callee;
    Value *result = pure_result(flattener, instruction, operands);
    if (!callee->is_library)
        add_effect(flattener, EFFECT_CALL, instruction, operands, (size_t)instruction->operand_count)
            ->result = result;
    // A method of a small library type, such as __half's conversions, is an access to its object.
    if (callee->is_library && callee->is_method && callee->passing[0].size && callee->passing[0].size <= 16 &&
        is_visible(flattener, operands[0])) {
        bool writes = callee->passing[0].is_written;
        Effect *access = add_effect(flattener, writes ? EFFECT_STORE : EFFECT_LOAD, instruction,
                                    (Value *[]){operands[0], result}, 1 + writes);
        access->size = callee->passing[0].size;
        access->result = writes ? NULL : result;
    }
    for (int i = 0; i < instruction->operand_count; i++) {
        const Passing *passing = &callee->passing[i];
        if (!passing->is_written)
            continue;
        Value output = {.operation = OP_OPAQUE, .type = passing->pointee, .name = "<output>", .number = i};
        if (names_one_scalar(flattener, operands[i], passing))
            memory_store(flattener, operands[i], passing->pointee,
                         value_shared(&flattener->values, output, &result, 1));
        else
            memory_overwrite(flattener, operands[i], passing->size, result);
    }
    return result;
}

static Value *call_on_host(Flattener *flattener, const Instruction *instruction, Value **operands)
{
    const Callee *callee = instruction->callee;
    Effect *effect =
        add_effect(flattener, EFFECT_CALL, instruction, operands, (size_t)instruction->operand_count);
    flattener->has_asynchronous_copy |= strstr(callee->name, "Memcpy") && strstr(callee->name, "Async");
    effect->result =
        callee->is_pure ? pure_result(flattener, instruction, operands) : add_result(flattener, effect);
    for (int i = 0; i < instruction->operand_count; i++) {
        const Passing *passing = &callee->passing[i];
        Region *region = region_of(flattener, operands[i]);
        flattener->lent_count += region->is_local && !region->is_lent;
        region->is_lent = true;
        if (!passing->is_written)
            continue;
        Value output = {.operation = OP_OUTPUT,
                        .type = passing->pointee,
                        .number = i,
                        .effect = effect,
                        .loop = flattener->loop};
        const Variable *variable = value_variable(operands[i]);
        output.variable = variable ? variable->name : NULL;
        output.location = instruction->location;
        if (names_one_scalar(flattener, operands[i], passing))
            memory_store(flattener, operands[i], passing->pointee,
                         value_fresh(&flattener->values, output, NULL, 0));
        else
            memory_overwrite(flattener, operands[i], passing->pointee.kind == SCALAR_VOID ? passing->size : 0,
                             NULL);
    }
    return effect->result;
}

static bool is_running(const Frame *frame, const Function *function)
{
    return frame->function == function || (frame->caller && is_running(frame->caller, function));
}

static bool should_inline(Flattener *flattener, const Function *function)
{
    const Frame *frame = flattener->activation->frame;
    if (is_running(frame, function))
        return false;
    if (!flattener->graph->on_device) {
        // With a copy in flight, it is worth seeing what a longer function does to the buffer.
        bool looks_closer = flattener->has_asynchronous_copy && flattener->steps < MAXIMUM_HOST_STEPS / 8;
        bool is_small = function->instructions.count <= (looks_closer ? MEDIUM_FUNCTION : SMALL_FUNCTION) &&
                        frame->depth < SMALL_FUNCTION_DEPTH;
        return (is_small || function->is_lambda || flattener->context->matters_on_host[function->index]) &&
               frame->depth < MAXIMUM_CALL_DEPTH && flattener->steps < MAXIMUM_HOST_STEPS &&
               !function->is_kernel;
    }
    if (frame->depth >= MAXIMUM_CALL_DEPTH || flattener->steps >= MAXIMUM_DEVICE_STEPS) {
        flattener->graph->limit = "it is too large, or its calls too deep, to inline";
        return false;
    }
    return !function->is_kernel;
}

static Value *run_call(Flattener *flattener, const Instruction *instruction, Value **operands)
{
    const Function *function = instruction->function;
    ValueList arguments = {operands, (size_t)instruction->operand_count, 0};
    if (instruction->callee->is_indirect) {
        Value *target = operands[--arguments.count], *code = target;
        if (target->operation == OP_ADDRESS)
            code = memory_load(flattener, value_offset(&flattener->values, target, CLOSURE_CODE_OFFSET),
                               POINTER_SCALAR);
        function = code->operation == OP_FUNCTION ? code->function : NULL;
        if (function && function->is_lambda) {
            arguments = (ValueList){0};
            for (int i = -1; i < instruction->operand_count - 1; i++)
                VECTOR_PUSH(flattener->scratch, arguments, i < 0 ? target : operands[i]);
        }
    }
    if (function && should_inline(flattener, function)) {
        Value *result = run_function(flattener, function, instruction, arguments.items, arguments.count);
        return result ? result
                      : value_shared(&flattener->values,
                                     (Value){.operation = OP_UNDEFINED, .type = INT_SCALAR}, NULL, 0);
    }
    return flattener->graph->on_device ? call_on_device(flattener, instruction, operands)
                                       : call_on_host(flattener, instruction, operands);
}

static Value *run_launch(Flattener *flattener, const Instruction *instruction, Value **operands)
{
    const Value *kernel = operands[LAUNCH_KERNEL];
    for (int depth = 0; depth < 16 && (kernel->operation == OP_PHI || kernel->operation == OP_LOOP_EXIT);
         depth++)
        kernel = kernel->operands[kernel->operand_count > 1 && kernel->operands[1] &&
                                  kernel->operands[0]->operation != OP_FUNCTION];
    ValueList values = {0};
    for (int i = 0; i < LAUNCH_ARGUMENTS; i++)
        VECTOR_PUSH(flattener->scratch, values, operands[i]);
    size_t given = (size_t)instruction->operand_count - LAUNCH_ARGUMENTS;
    for (size_t i = 0; kernel->operation == OP_FUNCTION && given && i < kernel->function->parameters.count;
         i++) {
        if (!instruction->is_packed && i >= given)
            break;
        Value *address = operands[LAUNCH_ARGUMENTS + (instruction->is_packed ? 0 : i)];
        if (instruction->is_packed)
            address = memory_load(flattener, value_offset(&flattener->values, address, (int64_t)i * 8),
                                  POINTER_SCALAR);
        FOR_EACH (field, kernel->function->parameters.items[i].fields)
            VECTOR_PUSH(flattener->scratch, values,
                        memory_load(flattener, value_offset(&flattener->values, address, field->offset),
                                    field->type));
    }
    return add_result(flattener,
                      add_effect(flattener, EFFECT_LAUNCH, instruction, values.items, values.count));
}

// A cluster that only the launch shapes is presumed to lie along x.
static Value *cluster_size(Flattener *flattener, int64_t axis)
{
    int64_t stated = flattener->graph->function->cluster[axis];
    if (stated || axis)
        return value_constant(&flattener->values, stated ? stated : 1);
    return value_shared(&flattener->values,
                        (Value){.operation = OP_OPAQUE, .type = UNSIGNED_SCALAR, .name = "<cluster size>"},
                        NULL, 0);
}

static Value *run_computation(Flattener *flattener, const Instruction *instruction, Value **operands)
{
    const Activation *activation = flattener->activation;
    if (instruction->operation == OP_ADDRESS)
        return memory_address(flattener, instruction->variable);
    if (instruction->operation == OP_PARAMETER && (size_t)instruction->number < activation->argument_count)
        return activation->arguments[instruction->number];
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
    enum { USUAL_OPERANDS = 8 };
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
        memory_overwrite(flattener, operands[0], 0, result);
        return result;
    }
    case CODE_CALL:
        return run_call(flattener, instruction, operands);
    case CODE_LAUNCH:
        return run_launch(flattener, instruction, operands);
    case CODE_SYNC:
        return add_result(flattener, add_effect(flattener, EFFECT_SYNC, instruction, operands, count));
    case CODE_COPY:
        add_effect(flattener, EFFECT_COPY, instruction, operands, count);
        memory_overwrite(flattener, operands[COPY_TARGET], 0, operands[COPY_SOURCE]);
        return NULL;
    case CODE_COPY_COMMIT:
    case CODE_COPY_WAIT:
        add_effect(flattener, instruction->opcode == CODE_COPY_WAIT ? EFFECT_COPY_WAIT : EFFECT_COPY_COMMIT,
                   instruction, operands, count);
        return NULL;
    case CODE_END_OF_LIFE:
        if (is_visible(flattener, operands[0]) && !flattener->graph->on_device)
            add_effect(flattener, EFFECT_END_OF_LIFE, instruction, operands, count);
        return NULL;
    default:
        add_effect(flattener, instruction->opcode == CODE_FENCE ? EFFECT_FENCE : EFFECT_EARLY_RETURN,
                   instruction, operands, 0);
        return NULL;
    }
}
