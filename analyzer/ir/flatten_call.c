// Flattening calls and launches: finding what they reach, and entering it.
#include "ir/flattener.h"

enum { MOST_TARGETS = 4, DEEPEST_CHOICE = 16 };

typedef struct {
    Value *items[MOST_TARGETS];
    int count;
} CallTargets;

// A pointer to one scalar, rather than to the start of a buffer.
bool names_one_scalar(Value *address, const Passing *passing)
{
    int64_t offset = 0;
    const Variable *variable = value_variable(address);
    if (passing->pointee.kind == SCALAR_VOID)
        return false;
    if (passing->pointee.kind == SCALAR_POINTER || !variable)
        return passing->pointee.kind == SCALAR_POINTER ||
               (value_split_offset(address, &offset) == address->base && offset);
    return value_split_offset(address, &offset) == address->base && !variable->arrays.count;
}

Value *pure_result(Flattener *flattener, const Instruction *instruction, Value **operands)
{
    ValueList inputs = {0};
    for (int i = 0; i < instruction->operand_count; i++) {
        const Passing *passing = &instruction->callee->passing[i];
        VECTOR_PUSH(flattener->scratch, inputs,
                    passing->is_address ? flattener->target->digest(flattener, operands[i]) : operands[i]);
    }
    Value result = {.operation = OP_OPAQUE, .type = instruction->type, .name = instruction->callee->name};
    return value_shared(&flattener->values, result, inputs.items, inputs.count);
}

static bool is_running(const Frame *frame, const Function *function)
{
    return frame->function == function || (frame->caller && is_running(frame->caller, function));
}

static Value *call_function(Flattener *flattener, const Instruction *instruction, const Function *function,
                            Value **operands)
{
    if (!function || function->is_kernel || is_running(flattener->activation->frame, function) ||
        !flattener->target->enters(flattener, function))
        return flattener->target->call(flattener, instruction, operands);
    int count = instruction->operand_count - instruction->callee->is_indirect;
    ValueList arguments = {operands, (size_t)count, 0};
    if (instruction->callee->is_indirect && function->is_lambda) {
        arguments = (ValueList){0};
        for (int i = -1; i < count; i++)
            VECTOR_PUSH(flattener->scratch, arguments, operands[i < 0 ? count : i]);
    }
    Value *result = run_function(flattener, function, instruction, arguments.items, arguments.count);
    return result ? result : undefined_value(flattener, INT_SCALAR);
}

// Returns false if the value may be anything but a few known functions.
static bool find_targets(Value *value, int depth, CallTargets *targets)
{
    if (value->operation == OP_FUNCTION) {
        for (int i = 0; i < targets->count; i++)
            if (targets->items[i] == value)
                return true;
        if (targets->count == MOST_TARGETS)
            return false;
        targets->items[targets->count++] = value;
        return true;
    }
    bool is_known = (value->operation == OP_PHI || value->operation == OP_SELECT) && depth < MOST_TARGETS;
    for (int i = value->operation == OP_SELECT; is_known && i < value->operand_count; i++)
        is_known = value->operands[i] && find_targets(value->operands[i], depth + 1, targets);
    return is_known;
}

static Value *call_each(Flattener *flattener, const Instruction *instruction, Value **operands, Value *code,
                        const CallTargets *targets)
{
    EdgeList returns = {0};
    for (int i = 0; i < targets->count; i++) {
        Edge otherwise = {0};
        if (i + 1 < targets->count) {
            Value test = {.operation = OP_EQUAL, .type = BOOL_SCALAR};
            flattener->block->condition =
                value_compute(&flattener->values, test, (Value *[]){code, targets->items[i]}, 2);
            end_block(flattener, END_BRANCH, instruction->location);
            otherwise = (Edge){flattener->block, 1, state_fork(&flattener->state), NULL};
            join_edges(flattener, &(EdgeList){&(Edge){otherwise.from, 0, otherwise.state, NULL}, 1, 1}, true);
        }
        Value *result = call_function(flattener, instruction, targets->items[i]->function, operands);
        if (flattener->block) {
            end_block(flattener, END_JUMP, NULL);
            VECTOR_PUSH(flattener->scratch, returns, (Edge){flattener->block, 0, flattener->state, result});
        }
        if (otherwise.from)
            join_edges(flattener, &(EdgeList){&otherwise, 1, 1}, true);
    }
    return join_edges(flattener, &returns, false);
}

Value *run_call(Flattener *flattener, const Instruction *instruction, Value **operands)
{
    if (!instruction->callee->is_indirect)
        return call_function(flattener, instruction, instruction->function, operands);
    Value *code = operands[instruction->operand_count - 1];
    if (code->operation == OP_ADDRESS)
        code = memory_load(flattener, value_offset(&flattener->values, code, CLOSURE_CODE_OFFSET),
                           POINTER_SCALAR);
    CallTargets targets = {0};
    if (!find_targets(code, 0, &targets))
        return call_function(flattener, instruction, instruction->function, operands);
    return targets.count == 1 ? call_function(flattener, instruction, targets.items[0]->function, operands)
                              : call_each(flattener, instruction, operands, code, &targets);
}

// Any of the kernels that a launch chooses between tells what the parameters are. NULL if none is known.
static const Function *launched_kernel(Flattener *flattener, Value *kernel, int depth)
{
    if (kernel->operation == OP_LOAD) {
        FOR_EACH (slot, region_of(flattener, kernel->operands[0])->slots) {
            const Value *entry = state_get(&flattener->state, *slot);
            if (entry && entry->operation == OP_FUNCTION)
                return entry->function;
        }
    }
    bool is_choice =
        kernel->operation == OP_PHI || kernel->operation == OP_SELECT || kernel->operation == OP_LOOP_EXIT;
    if (!is_choice || depth == DEEPEST_CHOICE)
        return kernel->function;
    Value *const *arms = kernel->operands + (kernel->operation == OP_SELECT);
    bool takes_second = kernel->operand_count > 1 && arms[1] && arms[0]->operation != OP_FUNCTION;
    return launched_kernel(flattener, arms[takes_second], depth + 1);
}

Value *run_launch(Flattener *flattener, const Instruction *instruction, Value **operands)
{
    const Function *kernel = launched_kernel(flattener, operands[LAUNCH_KERNEL], 0);
    ValueList values = {0};
    for (int i = 0; i < LAUNCH_ARGUMENTS; i++)
        VECTOR_PUSH(flattener->scratch, values, operands[i]);
    size_t given = (size_t)instruction->operand_count - LAUNCH_ARGUMENTS;
    for (size_t i = 0; kernel && given && i < kernel->parameters.count; i++) {
        if (!instruction->is_packed && i >= given)
            break;
        Value *address = operands[LAUNCH_ARGUMENTS + (instruction->is_packed ? 0 : i)];
        if (instruction->is_packed)
            address = memory_load(flattener, value_offset(&flattener->values, address, (int64_t)i * 8),
                                  POINTER_SCALAR);
        FOR_EACH (field, kernel->parameters.items[i].fields)
            VECTOR_PUSH(flattener->scratch, values,
                        memory_load(flattener, value_offset(&flattener->values, address, field->offset),
                                    field->type));
    }
    return add_result(flattener,
                      add_effect(flattener, EFFECT_LAUNCH, instruction, values.items, values.count));
}
