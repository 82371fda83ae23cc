// Lowering the calls that the table of device calls describes.
#include <string.h>

#include "frontend/lower/device_lowering.h"

const Operand *role_operand(const DeviceOperation *operation, char role)
{
    const char *found = strchr(operation->roles, role);
    size_t index = found ? (size_t)(found - operation->roles) : SIZE_MAX;
    return index < operation->arguments.count ? &operation->arguments.items[index] : NULL;
}

Register role_value(Lowering *lowering, const DeviceOperation *operation, char role)
{
    const Operand *operand = role_operand(operation, role);
    return operand ? operand_value(lowering, *operand, operation->call->location) : NO_REGISTER;
}

bool register_constant(const Lowering *lowering, Register value, int64_t *number)
{
    const Instruction *source = &lowering->body.function->instructions.items[value];
    *number = source->number;
    return source->opcode == CODE_COMPUTE && source->operation == OP_CONSTANT;
}

static Operand result_of(Lowering *lowering, const Call *call, Register value)
{
    return make_unknown(lowering, layout_referred(lowering, call->result), value, call->location);
}

static Operand pointee_of(Lowering *lowering, const DeviceOperation *operation)
{
    return make_place(role_value(lowering, operation, 'a'),
                      layout_element(lowering, role_operand(operation, 'a')->layout));
}

static Operand lower_load_call(Lowering *lowering, const DeviceOperation *operation)
{
    Call *call = operation->call;
    if (operation->traits & TRAIT_BY_WARP) {
        operand_fill(lowering, call->arguments.items[0],
                     emit_varying(lowering, INT_SCALAR, lower_load(lowering, operation, 0)), call->location);
    } else if (call->result->kind == LAYOUT_RECORD && !call->has_object) {
        operand_assign(lowering, call_destination(lowering, call), pointee_of(lowering, operation),
                       call->location);
        return call_destination(lowering, call);
    } else {
        return result_of(lowering, call, lower_load(lowering, operation, 0));
    }
    return make_value(emit_constant(lowering, INT_SCALAR, 0), lowering->integer);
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

// A name alone is not enough: std::min also takes a list, std::move a range, and CUB has other classes.
static bool fits(Lowering *lowering, const DeviceOperation *operation)
{
    const Call *call = operation->call;
    const DeviceCall *row = operation->row;
    size_t count = operation->arguments.count;
    const Function *function = lowering->body.function;
    if (row->meaning < MEANS_TRAP && !function->runs_on_device && !function->is_lambda)
        return false;
    if (strchr(row->roles, 'a') && !role_operand(operation, 'a'))
        return false;
    switch (row->meaning) {
    case MEANS_SYNC:
        // A NamedBarrier object keeps its count and id to itself.
        return !strchr(row->roles, 'u') || count == 2;
    case MEANS_COLLECTIVE:
        return *row->roles == 'v' || (device_type_is_collective(operation->scope) &&
                                      *operation->name != '~' && (call->has_object || call->is_constructor) &&
                                      !clang_CXXConstructor_isCopyConstructor(call->declaration) &&
                                      !clang_CXXConstructor_isMoveConstructor(call->declaration));
    case MEANS_ATOMIC_VIEW:
        return !strstr(call->arguments.items[0].layout->name, "atomic_ref");
    case MEANS_BYTES:
        return !function->runs_on_host;
    case MEANS_OPERATOR:
    case MEANS_DIVIDE_UP:
        return count == 2 && layout_referred(lowering, call->result)->kind == LAYOUT_SCALAR &&
               call->arguments.items[0].layout->kind == LAYOUT_SCALAR;
    case MEANS_SWAP:
        return count == 2;
    case MEANS_PEER_ADDRESS:
    case MEANS_STORE:
        return count >= 2;
    case MEANS_IDENTITY:
        return count == 1 || (count && text_starts_with(call->name, "__builtin"));
    case MEANS_ADDRESS:
        return count > 0;
    case MEANS_CONSTRUCT:
        return call->result->kind == LAYOUT_RECORD && (count || call->is_constructor) &&
               !strchr(operation->name, '=');
    default:
        return true;
    }
}

// The lane that is elected is not specified. Taking the first keeps it exactly one.
static Register lower_election(Lowering *lowering, const DeviceOperation *operation)
{
    Register mask = role_value(lowering, operation, 'm');
    Register first = emit_binary(lowering, OP_EQUAL, BOOL_SCALAR, emit_lane(lowering),
                                 emit_constant(lowering, INT_SCALAR, 0));
    if (mask == NO_REGISTER)
        return first;
    Register has_first =
        emit_binary(lowering, OP_AND, INT_SCALAR, mask, emit_constant(lowering, INT_SCALAR, 1));
    return emit_select(lowering, BOOL_SCALAR, emit_convert(lowering, has_first, BOOL_SCALAR), first,
                       emit_varying(lowering, BOOL_SCALAR, mask));
}

static void lower_trap(Lowering *lowering, const Call *call)
{
    // On the host, the status tells a program's ordinary end from a failure.
    if (text_ends_with(call->name, "exit") && !lowering->body.function->runs_on_device)
        emit_named_call(lowering, "exit", VOID_SCALAR, (Register[]){call_value(lowering, call, 0, 1)}, 1,
                        false, call->location);
    emit_end(lowering, END_TRAP, NO_REGISTER, call->location);
}

Register lower_operation(Lowering *lowering, const DeviceOperation *operation)
{
    switch (operation->row->meaning) {
    case MEANS_SYNC:
        return lower_synchronization(lowering, operation);
    case MEANS_ATOMIC:
        return lower_atomic(lowering, operation);
    case MEANS_ELECT:
        return lower_election(lowering, operation);
    case MEANS_SAME_ADDRESS:
        return role_value(lowering, operation, 'a');
    case MEANS_PEER_ADDRESS: {
        Register rank = role_value(lowering, operation, 'v');
        return emit_binary(lowering, OP_ADD, POINTER_SCALAR, role_value(lowering, operation, 'a'),
                           emit_opaque(lowering, LONG_SCALAR, PEER_DISTANCE, &rank, rank != NO_REGISTER));
    }
    case MEANS_COPY:
    case MEANS_COMMIT:
    case MEANS_COPY_WAIT:
        lower_copy_step(lowering, operation);
        break;
    case MEANS_FENCE:
        lower_fence(lowering, operation);
        break;
    case MEANS_SPIN:
        lower_spin(lowering, operation);
        break;
    case MEANS_TRAP:
        lower_trap(lowering, operation->call);
        break;
    default:
        return NO_REGISTER;
    }
    return emit_constant(lowering, INT_SCALAR, 0);
}

static Register lower_simple(Lowering *lowering, const DeviceOperation *operation)
{
    Call *call = operation->call;
    Register value = NO_REGISTER;
    switch (operation->row->meaning) {
    case MEANS_GROUP:
        return emit_constant(lowering, INT_SCALAR, operation->row->group);
    case MEANS_PARTITION:
        return call->result->group ? emit_constant(lowering, INT_SCALAR, call->result->group)
                                   : call_value(lowering, call, 1, GROUP_COALESCED);
    case MEANS_REGISTER:
        value = emit_special_register(lowering, operation->name + strlen("get_sreg_"));
        return value == NO_REGISTER ? emit_opaque(lowering, operation->type, call->name, NULL, 0) : value;
    case MEANS_VARYING:
        return emit_clock(lowering, operation->type);
    case MEANS_ADDRESS:
        return operand_address(lowering, call->arguments.items[0]);
    case MEANS_STORE:
        if (operation->traits & TRAIT_BY_WARP)
            lower_store(lowering, operation, 0, role_value(lowering, operation, 'v'));
        else
            operand_assign(lowering, pointee_of(lowering, operation), call->arguments.items[1],
                           call->location);
        break;
    case MEANS_ASSUME:
        lower_assumption(lowering, call);
        break;
    case MEANS_SWAP:
        lower_swap(lowering, call);
        break;
    default:
        return lower_operation(lowering, operation);
    }
    return emit_constant(lowering, INT_SCALAR, 0);
}

// A method goes by the class of its object, whichever base declares it.
static void name_operation(Lowering *lowering, DeviceOperation *operation)
{
    const Call *call = operation->call;
    const char *name = call->name, *end = strstr(name, "operator");
    for (const char *at = name; (at = strstr(at, "::")) && (!end || at < end); at += 2)
        operation->name = at + 2;
    operation->scope =
        operation->name ? text_copy_bytes(lowering->scratch, name, (size_t)(operation->name - name) - 2) : "";
    operation->name = operation->name ? operation->name : name;
    if (call->has_object && *call->written.items[0]->name && call->written.items[0]->is_library)
        operation->scope = call->written.items[0]->name;
    if (call->declaration.kind == CXCursor_ConversionFunction && strstr(operation->scope, "atomic"))
        operation->name = "load";
}

// cuda::ptx chooses among an instruction's modifiers by arguments of types such as dot_sem.
static OperandList without_modifiers(Lowering *lowering, const Call *call)
{
    OperandList arguments = {0};
    FOR_EACH (argument, call->arguments)
        if (!strstr(layout_spelling(lowering, argument->layout), "dot_"))
            VECTOR_PUSH(lowering->scratch, arguments, *argument);
    return arguments;
}

static bool find_operation(Lowering *lowering, Call *call, DeviceOperation *operation)
{
    *operation = (DeviceOperation){.call = call, .arguments = call->arguments};
    name_operation(lowering, operation);
    if (text_equal(operation->scope, "cuda::ptx"))
        operation->arguments = without_modifiers(lowering, call);
    const DeviceCall *row = operation->row =
        string_list_contains(&lowering->project_calls->barriers, call->name)
            ? device_call_find("", "__syncthreads", 0)
            : device_call_find(operation->scope, operation->name, operation->arguments.count);
    // What is not modelled is better read from its body.
    if (!row || (row->meaning == MEANS_SYNC && row->detail == SYNC_UNKNOWN && !call->is_library))
        return false;
    operation->roles = row->roles;
    operation->traits = row->traits;
    bool has_type = call->result->kind == LAYOUT_SCALAR && call->result->scalar.kind != SCALAR_VOID;
    operation->type = has_type && !call->result->is_reference ? call->result->scalar : INT_SCALAR;
    return fits(lowering, operation);
}

bool lower_device_call(Lowering *lowering, Call *call, Operand *result)
{
    DeviceOperation operation;
    if (!find_operation(lowering, call, &operation))
        return false;
    switch (operation.row->meaning) {
    case MEANS_COLLECTIVE:
        *result = lower_collective(lowering, &operation);
        break;
    case MEANS_PIPELINE:
        lower_pipeline_step(lowering, &operation);
        *result = operation.row->detail == PIPELINE_MAKE
                      ? call_destination(lowering, call)
                      : result_of(lowering, call, emit_constant(lowering, INT_SCALAR, 1));
        break;
    case MEANS_GROUP_QUERY:
        *result = lower_query(lowering, &operation);
        break;
    case MEANS_ATOMIC_VIEW:
        *result = call_destination(lowering, call);
        emit_store(lowering, POINTER_SCALAR, result->reg, operand_address(lowering, call->arguments.items[0]),
                   NULL);
        break;
    case MEANS_LOAD:
        *result = lower_load_call(lowering, &operation);
        break;
    case MEANS_BYTES:
        lower_byte_accesses(lowering, &operation);
        return false;
    case MEANS_OPERATOR:
    case MEANS_DIVIDE_UP:
        *result = lower_integer_helper(lowering, call, operation.row);
        break;
    case MEANS_IDENTITY:
        *result = call->arguments.items[0];
        break;
    case MEANS_CONSTRUCT:
        *result = lower_construct(lowering, call);
        break;
    default:
        *result = result_of(lowering, call, lower_simple(lowering, &operation));
    }
    return true;
}
