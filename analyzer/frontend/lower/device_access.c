// Lowering atomics, fences and special loads and stores from their rows.
#include <string.h>

#include "frontend/lower/device_lowering.h"

// A row of the smallest matrix, which is all that every shape and stride is sure to touch.
enum { MATRIX_ROW_BYTES = 16 };

static MemoryOrder order_of(Lowering *lowering, const DeviceOperation *operation)
{
    // By std::memory_order, which __NV_ATOMIC_RELAXED and its kin follow.
    static const MemoryOrder orders[] = {MEMORY_RELAXED, MEMORY_ACQUIRE, MEMORY_ACQUIRE, MEMORY_RELEASE};
    Register stated = role_value(lowering, operation, 'r');
    int64_t order = 0;
    if (stated != NO_REGISTER)
        return register_constant(lowering, stated, &order) && order >= 0 && order < (int64_t)COUNT_OF(orders)
                   ? orders[order]
                   : MEMORY_ACQUIRE_RELEASE;
    if (operation->access.order)
        return operation->access.order;
    if (operation->traits & TRAIT_SEQUENTIAL)
        return MEMORY_ACQUIRE_RELEASE;
    return operation->row->meaning == MEANS_ATOMIC ? MEMORY_RELAXED : MEMORY_PLAIN;
}

static Scope scope_of(Lowering *lowering, const DeviceOperation *operation)
{
    Register library = role_value(lowering, operation, 'q'), built_in = role_value(lowering, operation, 'Q');
    int64_t scope = 0;
    if (library != NO_REGISTER && register_constant(lowering, library, &scope))
        return scope == 2 ? SCOPE_BLOCK : scope == 10 ? SCOPE_THREAD : SCOPE_GRID;
    // No scope, which a declaration may give as 0, is the widest.
    if (built_in != NO_REGISTER && register_constant(lowering, built_in, &scope))
        return scope == 1 ? SCOPE_BLOCK : scope == 2 ? SCOPE_CLUSTER : SCOPE_GRID;
    if (operation->access.scope)
        return operation->access.scope;
    if (operation->call->has_object)
        return object_scope(operation->call->written.items[0]);
    int group = text_ends_with(operation->name, "_block") ? GROUP_BLOCK : operation->row->group;
    return group == GROUP_GRID ? SCOPE_GRID : group == GROUP_CLUSTER ? SCOPE_CLUSTER : SCOPE_BLOCK;
}

void lower_fence(Lowering *lowering, const DeviceOperation *operation)
{
    Instruction fence = {
        .opcode = CODE_FENCE, .name = operation->call->name, .location = operation->call->location};
    fence.fence =
        (FenceInfo){operation->row->detail, scope_of(lowering, operation), order_of(lowering, operation)};
    emit(lowering, fence, NULL, 0);
}

static Register address_of(Lowering *lowering, const DeviceOperation *operation)
{
    const Call *call = operation->call;
    if (!call->has_object)
        return role_value(lowering, operation, 'a');
    Register object = operand_address(lowering, operation->arguments.items[0]);
    return strstr(call->written.items[0]->name, "atomic_ref")
               ? emit_load(lowering, POINTER_SCALAR, object, NULL)
               : object;
}

static Instruction access_of(Lowering *lowering, const DeviceOperation *operation, Opcode opcode)
{
    Instruction access = {.opcode = opcode,
                          .type = operation->type,
                          .is_volatile = operation->traits & TRAIT_VOLATILE,
                          .access = operation->access,
                          .name = operation->call->name,
                          .location = operation->call->location};
    access.access.order = order_of(lowering, operation);
    access.access.scope = access.access.order ? scope_of(lowering, operation) : SCOPE_THREAD;
    access.access.is_by_warp = operation->traits & TRAIT_BY_WARP;
    access.access.size = access.access.is_by_warp ? MATRIX_ROW_BYTES : access.access.size;
    return access;
}

Register lower_load(Lowering *lowering, const DeviceOperation *operation, int64_t offset)
{
    Register address = emit_offset(lowering, address_of(lowering, operation), offset);
    return emit(lowering, access_of(lowering, operation, CODE_LOAD), &address, 1);
}

// A store with an order is atomic.
void lower_store(Lowering *lowering, const DeviceOperation *operation, int64_t offset, Register value)
{
    Instruction store = access_of(lowering, operation, CODE_STORE);
    if (store.access.order) {
        store.opcode = CODE_ATOMIC;
        store.access.operation = ATOMIC_STORE;
    }
    emit(lowering, store, (Register[]){emit_offset(lowering, address_of(lowering, operation), offset), value},
         2);
}

Register lower_atomic(Lowering *lowering, const DeviceOperation *operation)
{
    Instruction atomic = access_of(lowering, operation, CODE_ATOMIC);
    atomic.access.operation = operation->row->detail;
    Register address = address_of(lowering, operation), value = role_value(lowering, operation, 'v');
    value = value == NO_REGISTER ? emit_constant(lowering, INT_SCALAR, 1) : value;
    const Operand *expected = role_operand(operation, 'x');
    if (!expected)
        return emit(lowering, atomic, (Register[]){address, value}, 2);
    Register compared = role_value(lowering, operation, 'x');
    if (operation->type.kind != SCALAR_BOOL)
        return emit(lowering, atomic, (Register[]){address, compared, value}, 3);
    // C++'s form says whether it succeeded, and leaves what it found in the expected value.
    Operand place = operation->call->has_object
                        ? *expected
                        : make_place(compared, layout_element(lowering, expected->layout));
    compared = operand_value(lowering, place, operation->call->location);
    atomic.type = place.layout->scalar;
    Register found = emit(lowering, atomic, (Register[]){address, compared, value}, 3);
    operand_assign(lowering, place, make_value(found, place.layout), operation->call->location);
    return emit_binary(lowering, OP_EQUAL, BOOL_SCALAR, found, compared);
}

void lower_spin(Lowering *lowering, const DeviceOperation *operation)
{
    DeviceOperation attempt = *operation;
    attempt.traits |= TRAIT_VOLATILE;
    Register old = role_value(lowering, operation, 'v');
    old = old == NO_REGISTER ? emit_constant(lowering, INT_SCALAR, 0) : old;
    int again = new_block(lowering), after = new_block(lowering);
    emit_enter(lowering, again);
    Register seen = operation->row->detail == ATOMIC_NONE ? lower_load(lowering, &attempt, 0)
                                                          : lower_atomic(lowering, &attempt);
    emit_branch(lowering, emit_binary(lowering, OP_EQUAL, BOOL_SCALAR, seen, old), again, after,
                operation->call->location);
    lowering->body.block = after;
}

// The call itself is still made, for what it does to locals.
void lower_byte_accesses(Lowering *lowering, const DeviceOperation *operation)
{
    int64_t size = 0;
    if (operation->arguments.count != 3 ||
        !register_constant(lowering, role_value(lowering, operation, 'b'), &size) || size < 1 ||
        size > INT32_MAX)
        return;
    Instruction access = {.opcode = CODE_LOAD,
                          .type = INT_SCALAR,
                          .access.size = (int32_t)size,
                          .location = operation->call->location};
    Register source = role_value(lowering, operation, 's');
    Register value =
        source == NO_REGISTER ? role_value(lowering, operation, 'v') : emit(lowering, access, &source, 1);
    access.opcode = CODE_STORE;
    emit(lowering, access, (Register[]){role_value(lowering, operation, 't'), value}, 2);
}
