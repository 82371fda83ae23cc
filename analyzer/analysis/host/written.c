// How a step's stream is written in its function, read from the lowered code: the flattened value no longer
// shows whether a null came from a literal or from a caller.
#include "analysis/host/written.h"

#include <string.h>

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

// The variable that a call builds its result in, or NULL.
static const Variable *builds_result(const Function *function, const Instruction *call)
{
    int last = call->operand_count - 1;
    return last >= 0 && call->type.kind == SCALAR_VOID && call->callee->passing[last].is_written &&
                   call->callee->passing[last].kind == HOST_TYPE_OTHER
               ? at(function, call->operands[last])->variable
               : NULL;
}

// What a local was last given before an instruction, as the code is written.
static const Instruction *stored_in(const Function *function, const Variable *variable,
                                    const Instruction *before)
{
    const Instruction *store = before;
    for (int i = 0; variable && variable->storage == STORAGE_LOCAL && i < FURTHEST_STORE &&
                    store-- > function->instructions.items;
         i++)
        if (store->opcode == CODE_STORE && at(function, store->operands[0])->variable == variable)
            return at(function, store->operands[1]);
        else if (store->opcode == CODE_CALL && builds_result(function, store) == variable)
            return store;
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
            earlier = stored_in(function, variable, value);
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

// The call that an expression starts from, if all that it is given are constants, and such calls.
static const Instruction *root_call(const Function *function, const Instruction *value, bool takes_numbers,
                                    int depth)
{
    value = source_of(function, value, true);
    if (!value || depth == 0)
        return NULL;
    if (value->opcode == CODE_LOAD || (value->opcode == CODE_COMPUTE && value->operation == OP_ADD))
        return root_call(function, at(function, value->operands[0]), takes_numbers, depth - 1);
    if (value->opcode != CODE_CALL || !*value->callee->name || host_call_named(value->callee->name))
        return NULL;
    const Instruction *root = value;
    for (int i = 0; root && i < value->operand_count - (builds_result(function, value) != NULL); i++) {
        const Passing *passing = &value->callee->passing[i];
        if (i == 0 && value->callee->is_method)
            root = root_call(function, at(function, value->operands[0]), takes_numbers, depth - 1);
        else if (passing->kind != HOST_TYPE_DEFAULTED &&
                 (!takes_numbers || passing->is_address || passing->kind != HOST_TYPE_OTHER))
            root = NULL;
    }
    return root;
}

const char *stream_getter(const Step *step)
{
    const Function *function = (step->passed ? step->passed : step)->effect->frame->function;
    const Instruction *root = root_call(function, origin_of(step), false, LONGEST_CHAIN);
    return root ? root->callee->name : NULL;
}

const Variable *stream_global(const Step *step)
{
    const Function *function = (step->passed ? step->passed : step)->effect->frame->function;
    const Instruction *load = origin_of(step);
    if (!load || load->opcode != CODE_LOAD)
        return NULL;
    const Instruction *address = at(function, load->operands[0]);
    while (address->opcode == CODE_COMPUTE && address->operation == OP_ADD)
        address = at(function, address->operands[0]);
    const Variable *variable = address->variable;
    return variable && variable->storage == STORAGE_STATIC && variable->location.path ? variable : NULL;
}

const char *getter_text(Arena *arena, const Step *step)
{
    const Instruction *source = origin_of(step);
    if (source->opcode == CODE_CALL && !source->callee->is_method)
        return text_format(arena, "%s()", source->callee->name);
    const char *text = stream_text(arena, step);
    return text && strchr(text, '(') ? text : NULL;
}

bool is_from_elsewhere(const Step *step)
{
    const Function *function = (step->passed ? step->passed : step)->effect->frame->function;
    return root_call(function, origin_of(step), true, LONGEST_CHAIN) != NULL;
}

// An object that is passed by value is built in a temporary.
bool passes_other_stream(const Function *caller, const Instruction *call)
{
    for (int i = 0; call && i < call->operand_count; i++) {
        HostType kind = call->callee->passing[i].kind;
        const Instruction *value = at(caller, call->operands[i]);
        if (kind == HOST_TYPE_STREAM_OBJECT && value->variable)
            value = stored_in(caller, value->variable, call);
        if (kind == HOST_TYPE_DEFAULTED_STREAM ||
            ((kind == HOST_TYPE_STREAM || kind == HOST_TYPE_STREAM_OBJECT) &&
             root_call(caller, value, false, LONGEST_CHAIN)))
            return true;
    }
    return false;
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
    if (source && source->opcode == CODE_CALL && !source->callee->is_method && stream_getter(step))
        return text_format(arena, "%s()", source->callee->name);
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
