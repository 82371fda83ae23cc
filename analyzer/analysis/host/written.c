// How a step's stream is written in its function, read from the lowered code: the flattened value no longer
// shows whether a null came from a literal or from a caller.
#include "analysis/host/written.h"

#include "support/text.h"

enum { LONGEST_CHAIN = 8, FURTHEST_STORE = 4096 };

static const Instruction *at(const Function *function, Register position)
{
    return &function->instructions.items[position];
}

// NULL if the call names no stream.
static const Instruction *stream_instruction(const Step *step)
{
    const Effect *effect = step->effect;
    for (int i = effect->kind == EFFECT_LAUNCH ? LAUNCH_STREAM : 0;
         step->stream && i < effect->operand_count && i < effect->instruction->operand_count; i++)
        if (effect->operands[i] == step->stream &&
            (effect->kind == EFFECT_LAUNCH || !value_is_constant(step->stream, NULL) ||
             step_argument_index(step, ROLE_STREAM) == i || argument_kind(step, i) == HOST_TYPE_STREAM ||
             argument_kind(step, i) == HOST_TYPE_DEFAULTED_STREAM ||
             argument_kind(step, i) >= HOST_TYPE_DEVICE_POLICY))
            return at(effect->frame->function, effect->instruction->operands[i]);
    return NULL;
}

static const Variable *loaded_variable(const Function *function, const Instruction *load)
{
    return load->opcode == CODE_LOAD ? at(function, load->operands[0])->variable : NULL;
}

// The latest store before a load from a local, as the code is written.
static const Instruction *stored_before(const Function *function, const Instruction *load)
{
    const Variable *variable = loaded_variable(function, load);
    const Instruction *store = load;
    for (int i = 0; variable && variable->storage == STORAGE_LOCAL && i < FURTHEST_STORE &&
                    store-- > function->instructions.items;
         i++)
        if (store->opcode == CODE_STORE && at(function, store->operands[0])->variable == variable)
            return at(function, store->operands[1]);
    return NULL;
}

// Through conversions and temporaries, and through named locals if asked.
static const Instruction *source_of(const Function *function, const Instruction *value, bool passes_names)
{
    for (int i = 0; value && i < LONGEST_CHAIN; i++) {
        const Variable *variable = loaded_variable(function, value);
        const Instruction *earlier = NULL;
        if (value->opcode == CODE_COMPUTE && value->operation == OP_CONVERT)
            earlier = at(function, value->operands[0]);
        else if (variable && (passes_names || !variable->name))
            earlier = stored_before(function, value);
        if (!earlier)
            break;
        value = earlier;
    }
    return value;
}

static const Instruction *origin_of(const Step *step)
{
    step = step->passed ? step->passed : step;
    return source_of(step->effect->frame->function, stream_instruction(step), true);
}

bool is_written_null(const Step *step)
{
    const Instruction *source = origin_of(step);
    return !source || (source->opcode == CODE_COMPUTE && source->operation == OP_CONSTANT);
}

bool is_written_call(const Step *step)
{
    const Instruction *source = origin_of(step);
    return source && source->opcode == CODE_CALL;
}

const char *stream_getter(const Step *step)
{
    const Instruction *source = origin_of(step);
    if (!source || source->opcode != CODE_CALL || source->operand_count > 0 || !*source->callee->name ||
        host_call_named(source->callee->name))
        return NULL;
    return source->callee->name;
}

bool is_from_elsewhere(const Step *step)
{
    const Instruction *source = origin_of(step);
    if (!source || source->opcode != CODE_CALL || source->callee->is_method || source->callee->is_indirect)
        return false;
    for (int i = 0; i < source->operand_count; i++)
        if (source->callee->passing[i].is_address || source->callee->passing[i].kind != HOST_TYPE_OTHER)
            return false;
    return true;
}

const char *stream_text(Arena *arena, const Step *step)
{
    step = step->passed ? step->passed : step;
    const Effect *effect = step->effect;
    const Function *function = effect->frame->function;
    const Instruction *source = source_of(function, stream_instruction(step), false);
    const Variable *variable = source ? loaded_variable(function, source) : NULL;
    if (variable && variable->name)
        return text_equal(variable->name, CURRENT_STREAM) ? CURRENT_STREAM_TEXT : variable->name;
    if (stream_getter(step))
        return text_format(arena, "%s()", stream_getter(step));
    if (effect->kind == EFFECT_LAUNCH)
        return effect->instruction->name;
    for (int i = effect->operand_count; step->stream && i-- > 0;)
        if (effect->operands[i] == step->stream && argument_kind(step, i) < HOST_TYPE_DEVICE_POLICY)
            return effect->instruction->callee->passing[i].source;
    return NULL;
}

const char *dropped_variable(const Step *drop)
{
    const Function *function = drop->effect->frame->function;
    const Variable *variable =
        loaded_variable(function, at(function, drop->effect->instruction->operands[0]));
    return variable ? variable->name : NULL;
}

bool tests_variable(const Function *function, const char *name)
{
    FOR_EACH (instruction, function->instructions) {
        bool is_test = instruction->opcode == CODE_COMPUTE && instruction->type.kind == SCALAR_BOOL;
        for (int i = 0; is_test && i < instruction->operand_count; i++) {
            const Variable *variable =
                loaded_variable(function, source_of(function, at(function, instruction->operands[i]), false));
            if (variable && text_equal(variable->name, name))
                return true;
        }
    }
    return false;
}

const Instruction *call_of_frame(Arena *arena, Map *calls, const Frame *frame)
{
    const Function *caller = frame->caller->function;
    void **is_listed = map_pair_slot(arena, calls, caller, NULL);
    if (!*is_listed)
        FOR_EACH (instruction, caller->instructions)
            if (instruction->opcode == CODE_CALL && instruction->location && !instruction->callee->is_library)
                *map_pair_slot(arena, calls, caller, instruction->location) = (void *)instruction;
    *is_listed = calls;
    return frame->call ? map_get_pair(calls, caller, frame->call) : NULL;
}
