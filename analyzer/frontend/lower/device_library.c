// Lowering the calls that the table of device calls describes.
#include <string.h>

#include "frontend/lower/lowering.h"

static Register optional_value(Lowering *lowering, const Call *call, size_t index)
{
    return index < call->arguments.count ? call_value(lowering, call, index, 0) : NO_REGISTER;
}

static Operand result_of(Lowering *lowering, const Call *call, Register value)
{
    return make_unknown(lowering, layout_referred(lowering, call->result), value, call->location);
}

static Scalar result_type(const Call *call)
{
    return call->result->kind == LAYOUT_SCALAR ? call->result->scalar : INT_SCALAR;
}

// `thread_block::sync()` may be called without an object.
static Register group_of(Lowering *lowering, const Call *call)
{
    if (call->arguments.count)
        return call_value(lowering, call, 0, 0);
    const Layout *owner =
        layout_of(lowering, clang_getCursorType(clang_getCursorSemanticParent(call->declaration)));
    return emit_constant(lowering, INT_SCALAR, owner->group ? owner->group : GROUP_COALESCED);
}

static Operand lower_sync(Lowering *lowering, const Call *call, const DeviceCall *row)
{
    Register operands[SYNC_OPERAND_COUNT] = {NO_REGISTER, NO_REGISTER, NO_REGISTER, NO_REGISTER, NO_REGISTER};
    size_t next = 0;
    if (row->meaning == MEANS_WARP_SYNC) {
        operands[SYNC_GROUP] = emit_constant(lowering, INT_SCALAR, WARP_SIZE);
        operands[SYNC_MASK] = optional_value(lowering, call, next++);
    } else if (row->meaning == MEANS_MASK_LAST_SYNC) {
        operands[SYNC_GROUP] = emit_constant(lowering, INT_SCALAR, WARP_SIZE);
        operands[SYNC_MASK] = optional_value(lowering, call, row->detail == SYNC_BALLOT ? 1 : 3);
    } else if (row->meaning == MEANS_UNMASKED_SYNC) {
        operands[SYNC_GROUP] = emit_constant(lowering, INT_SCALAR, GROUP_COALESCED);
    } else if (row->meaning == MEANS_GROUP_SYNC) {
        operands[SYNC_GROUP] = operands[SYNC_WIDTH] = group_of(lowering, call);
        next++;
    }
    bool is_shuffle = row->detail >= SYNC_SHUFFLE && row->detail <= SYNC_SHUFFLE_XOR;
    if (row->detail != SYNC_BARRIER && row->detail != SYNC_UNKNOWN)
        operands[SYNC_VALUE] = optional_value(lowering, call, next++);
    if (is_shuffle)
        operands[SYNC_LANE] = optional_value(lowering, call, next++);
    if (is_shuffle && row->meaning != MEANS_GROUP_SYNC)
        operands[SYNC_WIDTH] = optional_value(lowering, call, next);
    return result_of(lowering, call, emit_sync(lowering, row->detail, call, operands, result_type(call)));
}

static bool is_output(Lowering *lowering, const Call *call, size_t index)
{
    const Layout *parameter = call_parameter(lowering, call, index);
    Operand argument = call->arguments.items[index];
    if (!parameter)
        return argument.is_place && argument.layout->kind == LAYOUT_ARRAY;
    return parameter->is_reference && !layout_element(lowering, parameter)->is_const && argument.is_place;
}

// A scan's last output, if it has the type of one item, is the aggregate that every thread gets.
static bool is_scan_aggregate(Lowering *lowering, const Call *call, size_t index)
{
    const Layout *item = call->arguments.items[1].layout, *last = call->arguments.items[index].layout;
    if (item->kind == LAYOUT_ARRAY)
        item = layout_element(lowering, item);
    return index >= 3 && index + 1 == call->arguments.count && last->kind == item->kind &&
           last->size == item->size && text_equal(last->name, item->name) &&
           !text_ends_with(call->name, "::Scan");
}

static Operand lower_collective(Lowering *lowering, const Call *call, const DeviceCall *row)
{
    const Layout *object = call->written.items[0];
    Register operands[SYNC_OPERAND_COUNT] = {NO_REGISTER, NO_REGISTER, optional_value(lowering, call, 1),
                                             NO_REGISTER, NO_REGISTER};
    if (row->meaning == MEANS_WARP_COLLECTIVE) {
        int64_t width = layout_template_integer(object, 1);
        bool is_tile = width > 0 && !(width & (width - 1));
        operands[SYNC_GROUP] = emit_constant(lowering, INT_SCALAR, is_tile ? width : GROUP_COALESCED);
    }
    Register shared = call_value(lowering, call, 1, 0);
    if (row->meaning == MEANS_WARP_COLLECTIVE ||
        device_collective_synchronizes(call->name, layout_spelling(lowering, object),
                                       call->arguments.count - 1)) {
        shared = emit_sync(lowering, SYNC_ALL, call, operands, INT_SCALAR);
        lowering->body.function->instructions.items[shared].is_collective = true;
        lowering->body.function->instructions.items[shared].sync.is_collective = true;
    }
    bool is_scan = row->detail == SYNC_ALL;
    for (size_t i = 1; i < call->arguments.count; i++) {
        Operand argument = call->arguments.items[i];
        if (!is_output(lowering, call, i))
            continue;
        if (is_scan && is_scan_aggregate(lowering, call, i))
            operand_fill(lowering, argument, shared, call->location);
        else if (!is_scan || i <= 2) // a scan's later arguments are functors
            operand_fill(lowering, argument, emit_varying(lowering, INT_SCALAR, shared), call->location);
    }
    if (text_ends_with(call->name, "::Broadcast"))
        return result_of(lowering, call, shared);
    return result_of(lowering, call, emit_varying(lowering, result_type(call), shared));
}

static Operand lower_atomic(Lowering *lowering, const Call *call, bool is_ordered)
{
    RegisterList operands = {0};
    for (size_t i = 0; i < call->arguments.count; i++) {
        Operand argument = call->arguments.items[i];
        Register value = NO_REGISTER;
        if (i > 0 || !is_ordered)
            value = call_value(lowering, call, i, 0);
        else if (strstr(call->written.items[0]->name, "atomic_ref"))
            value = emit_load(lowering, POINTER_SCALAR, operand_address(lowering, argument), NULL);
        else
            value = operand_address(lowering, argument);
        VECTOR_PUSH(lowering->scratch, operands, value);
    }
    if (is_ordered)
        emit(lowering, (Instruction){.opcode = CODE_FENCE, .location = call->location}, NULL, 0);
    Instruction atomic = {
        .opcode = CODE_ATOMIC, .type = result_type(call), .name = call->name, .location = call->location};
    if (atomic.type.kind == SCALAR_VOID)
        atomic.type = INT_SCALAR;
    if (is_ordered && text_ends_with(call->name, "::load")) {
        atomic.opcode = CODE_LOAD;
        atomic.is_volatile = true;
        operands.count = 1;
    }
    return result_of(lowering, call, emit(lowering, atomic, operands.items, operands.count));
}

static Operand pointee_of(Lowering *lowering, const Call *call)
{
    return make_place(call_value(lowering, call, 0, 0),
                      layout_element(lowering, call->arguments.items[0].layout));
}

static Operand lower_load(Lowering *lowering, Call *call, bool is_volatile)
{
    Operand source = pointee_of(lowering, call);
    if (source.layout->kind != LAYOUT_SCALAR) {
        operand_assign(lowering, call_destination(lowering, call), source, call->location);
        return call_destination(lowering, call);
    }
    Instruction load = {.opcode = CODE_LOAD,
                        .type = source.layout->scalar,
                        .is_volatile = is_volatile,
                        .location = call->location};
    return result_of(lowering, call, emit(lowering, load, &source.reg, 1));
}

static Operand lower_construct(Lowering *lowering, Call *call)
{
    Operand result = call_destination(lowering, call);
    size_t index = 0;
    FOR_EACH (field, layout_contents(lowering, result.layout)->fields) {
        Register value = NO_REGISTER;
        if (call->arguments.count == 1 && call->arguments.items[0].layout->kind == LAYOUT_RECORD)
            value =
                emit_load(lowering, field->type,
                          emit_offset(lowering, call->arguments.items[0].reg, field->offset), call->location);
        else
            value = call_value(lowering, call, index++, 1);
        emit_store(lowering, field->type, emit_offset(lowering, result.reg, field->offset), value,
                   call->location);
    }
    return result;
}

static void lower_swap(Lowering *lowering, const Call *call)
{
    Operand left = call->arguments.items[0], right = call->arguments.items[1];
    Operand held = make_temporary(lowering, left.layout);
    operand_assign(lowering, held, left, call->location);
    operand_assign(lowering, left, right, call->location);
    operand_assign(lowering, right, held, call->location);
}

static void lower_assumption(Lowering *lowering, const Call *call)
{
    int holds = new_block(lowering), fails = new_block(lowering);
    emit_branch(lowering, emit_convert(lowering, call_value(lowering, call, 0, 1), BOOL_SCALAR), holds, fails,
                call->location);
    lowering->body.block = holds;
}

static Operand lower_integer_helper(Lowering *lowering, const Call *call, const DeviceCall *row)
{
    Scalar type = layout_referred(lowering, call->result)->scalar;
    Register left = call_value(lowering, call, 0, 0), right = call_value(lowering, call, 1, 0);
    if (row->meaning == MEANS_OPERATOR)
        return result_of(lowering, call, emit_binary(lowering, row->detail, type, left, right));
    Register sum = emit_binary(lowering, OP_ADD, type, left, right);
    sum = emit_binary(lowering, OP_SUBTRACT, type, sum, emit_constant(lowering, type, 1));
    return result_of(lowering, call, emit_binary(lowering, OP_DIVIDE, type, sum, right));
}

// A name alone is not enough: std::min also takes a list, std::move a range, and CUB's classes are built.
static bool fits(Lowering *lowering, const Call *call, const DeviceCall *row)
{
    size_t count = call->arguments.count;
    const Body *body = &lowering->body;
    if (row->meaning < MEANS_TRAP && !body->function->runs_on_device && !body->function->is_lambda)
        return false;
    switch (row->meaning) {
    case MEANS_BLOCK_COLLECTIVE:
    case MEANS_WARP_COLLECTIVE:
        return call->has_object;
    case MEANS_ORDERED_ATOMIC:
        return call->has_object && strstr(call->written.items[0]->name, "atomic");
    case MEANS_OPERATOR:
    case MEANS_DIVIDE_UP:
        return count == 2 && layout_referred(lowering, call->result)->kind == LAYOUT_SCALAR &&
               call->arguments.items[0].layout->kind == LAYOUT_SCALAR;
    case MEANS_SWAP:
    case MEANS_STORE:
        return count == 2;
    case MEANS_IDENTITY:
        return count == 1 || (count && text_starts_with(call->name, "__builtin"));
    case MEANS_ATOMIC:
    case MEANS_ATOMIC_VIEW:
    case MEANS_LOAD:
    case MEANS_ADDRESS:
        return count > 0;
    case MEANS_CONSTRUCT:
        return call->result->kind == LAYOUT_RECORD && (count || call->is_constructor);
    default:
        return true;
    }
}

static Register lower_simple(Lowering *lowering, Call *call, const DeviceCall *row)
{
    switch (row->meaning) {
    case MEANS_GROUP:
        return emit_constant(lowering, INT_SCALAR, row->detail);
    case MEANS_PARTITION:
        return call->result->group ? emit_constant(lowering, INT_SCALAR, call->result->group)
                                   : call_value(lowering, call, 1, GROUP_COALESCED);
    case MEANS_LANE:
        return emit_binary(lowering, OP_REMAINDER, UNSIGNED_SCALAR, emit_thread_rank(lowering),
                           emit_constant(lowering, INT_SCALAR, WARP_SIZE));
    case MEANS_VARYING:
        return emit_varying(lowering, result_type(call), emit_symbol(lowering, INT_SCALAR, call->name));
    case MEANS_ADDRESS:
        return operand_address(lowering, call->arguments.items[0]);
    case MEANS_FENCE:
        return emit(lowering, (Instruction){.opcode = CODE_FENCE, .location = call->location}, NULL, 0);
    case MEANS_STORE:
        operand_assign(lowering, pointee_of(lowering, call), call->arguments.items[1], call->location);
        break;
    case MEANS_TRAP:
        // On the host, the status tells a program's ordinary end from a failure.
        if (text_ends_with(call->name, "exit") && !lowering->body.function->runs_on_device)
            emit_named_call(lowering, "exit", VOID_SCALAR, (Register[]){call_value(lowering, call, 0, 1)}, 1,
                            false, call->location);
        emit_end(lowering, END_TRAP, NO_REGISTER, call->location);
        break;
    case MEANS_ASSUME:
        lower_assumption(lowering, call);
        break;
    default:
        lower_swap(lowering, call);
    }
    return emit_constant(lowering, INT_SCALAR, 0);
}

bool lower_device_call(Lowering *lowering, Call *call, Operand *result)
{
    static const DeviceCall project_barrier = {"", MEANS_BLOCK_SYNC, SYNC_BARRIER};
    const DeviceCall *row = string_list_contains(&lowering->project_calls->barriers, call->name)
                                ? &project_barrier
                                : device_call_find(call->name);
    if (!row || !fits(lowering, call, row))
        return false;
    switch (row->meaning) {
    case MEANS_BLOCK_SYNC:
    case MEANS_WARP_SYNC:
    case MEANS_MASK_LAST_SYNC:
    case MEANS_UNMASKED_SYNC:
    case MEANS_GROUP_SYNC:
        *result = lower_sync(lowering, call, row);
        break;
    case MEANS_BLOCK_COLLECTIVE:
    case MEANS_WARP_COLLECTIVE:
        *result = lower_collective(lowering, call, row);
        break;
    case MEANS_GROUP_QUERY:
        *result = lower_group_query(lowering, call, row->detail);
        break;
    case MEANS_ATOMIC:
    case MEANS_ORDERED_ATOMIC:
        *result = lower_atomic(lowering, call, row->meaning == MEANS_ORDERED_ATOMIC);
        break;
    case MEANS_ATOMIC_VIEW:
        *result = call_destination(lowering, call);
        emit_store(lowering, POINTER_SCALAR, result->reg, operand_address(lowering, call->arguments.items[0]),
                   NULL);
        break;
    case MEANS_LOAD:
        *result = lower_load(lowering, call, row->detail);
        break;
    case MEANS_OPERATOR:
    case MEANS_DIVIDE_UP:
        *result = lower_integer_helper(lowering, call, row);
        break;
    case MEANS_IDENTITY:
        *result = call->arguments.items[0];
        break;
    case MEANS_CONSTRUCT:
        *result = lower_construct(lowering, call);
        break;
    default:
        *result = result_of(lowering, call, lower_simple(lowering, call, row));
    }
    return true;
}
