// Lowering CUB's collectives, and functions like them. An object holds the address and size of its storage.
#include <string.h>

#include "frontend/lower/device_lowering.h"

enum { STORAGE_SIZE_OFFSET = 8 };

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

// Every default-constructed object of one class uses the same hidden shared variable.
static Register private_storage(Lowering *lowering, const Layout *object)
{
    void **slot = map_pair_slot(lowering->arena, &lowering->declarations, object, object);
    if (!*slot) {
        Variable *variable = *slot = new_variable(lowering, "TempStorage", lowering->integer);
        variable->storage = STORAGE_SHARED;
    }
    return emit_address(lowering, *slot);
}

static void construct(Lowering *lowering, Operand object, const Operand *storage)
{
    Register address =
        storage ? operand_address(lowering, *storage) : private_storage(lowering, object.layout);
    emit_store(lowering, POINTER_SCALAR, object.reg, address, NULL);
    emit_store(lowering, INT_SCALAR, emit_offset(lowering, object.reg, STORAGE_SIZE_OFFSET),
               emit_constant(lowering, INT_SCALAR,
                             storage && !storage->layout->is_unknown ? storage->layout->size : 1),
               NULL);
}

bool lower_collective_construction(Lowering *lowering, Operand object, CursorList arguments)
{
    if (!object.layout->is_unknown || !device_type_is_collective(object.layout->name) || arguments.count > 1)
        return false;
    Operand storage = arguments.count ? lower_expression(lowering, arguments.items[0]) : object;
    construct(lowering, object, arguments.count ? &storage : NULL);
    return true;
}

// Returns what every member gets.
static Register emit_collective(Lowering *lowering, const DeviceOperation *operation, Register object,
                                CollectiveTraits traits, int64_t group)
{
    SyncOperands operands = usual_sync_operands(lowering, group);
    Register value = role_value(lowering, operation, 'v');
    operands.of[SYNC_VALUE] = value == NO_REGISTER ? operands.of[SYNC_VALUE] : value;
    if (!traits.synchronizes && !traits.uses_storage)
        return operands.of[SYNC_VALUE];
    if (traits.uses_storage && object != NO_REGISTER) {
        operands.of[SYNC_OBJECT] = emit_load(lowering, POINTER_SCALAR, object, NULL);
        operands.of[SYNC_BYTES] =
            emit_load(lowering, INT_SCALAR, emit_offset(lowering, object, STORAGE_SIZE_OFFSET), NULL);
    } else if (role_operand(operation, 'o')) {
        operands.of[SYNC_OBJECT] = role_value(lowering, operation, 'o');
        operands.of[SYNC_BYTES] = emit_constant(lowering, INT_SCALAR, operation->type.size);
    }
    SyncInfo info = {.kind = SYNC_ALL,
                     .arrives = traits.synchronizes,
                     .waits = traits.synchronizes,
                     .orders_memory = traits.synchronizes && (!traits.is_by_warp || traits.uses_storage),
                     .is_aligned = !traits.is_by_warp,
                     .is_collective = true};
    return emit_synchronization(lowering, operation, info, operands);
}

static void fill_outputs(Lowering *lowering, const Call *call, bool is_scan, Register shared)
{
    for (size_t i = 1; i < call->arguments.count; i++) {
        Operand argument = call->arguments.items[i];
        if (!is_output(lowering, call, i))
            continue;
        if (is_scan && is_scan_aggregate(lowering, call, i))
            operand_fill(lowering, argument, shared, call->location);
        else if (!is_scan || i <= 2) // a scan's later arguments are functors
            operand_fill(lowering, argument, emit_varying(lowering, INT_SCALAR, shared), call->location);
    }
}

Operand lower_collective(Lowering *lowering, const DeviceOperation *operation)
{
    Call *call = operation->call;
    const CollectiveTraits whole_block = {.synchronizes = true};
    const Layout *result = layout_referred(lowering, call->result);
    bool is_same_for_all = operation->row->detail == SYNC_ALL;
    Register shared = NO_REGISTER;
    if (call->is_constructor) {
        Operand object = call_destination(lowering, call);
        construct(lowering, object, call->arguments.count ? call->arguments.items : NULL);
        // BlockRunLengthDecode takes its runs here.
        if (call->arguments.count > 1) {
            shared = emit_collective(lowering, operation, object.reg,
                                     (CollectiveTraits){false, true, true, 0}, GROUP_BLOCK);
            for (size_t i = 3; i < call->arguments.count; i++)
                if (is_output(lowering, call, i) && call->arguments.items[i].layout->kind == LAYOUT_SCALAR)
                    operand_fill(lowering, call->arguments.items[i], shared, call->location);
        }
        return object;
    }
    if (call->has_object) {
        const Layout *object = call->written.items[0];
        CollectiveTraits traits = device_collective_traits(
            operation->scope, operation->name, layout_spelling(lowering, object), call->arguments.count - 1);
        int64_t width = layout_template_integer(object, traits.width_parameter);
        int64_t group = !traits.is_by_warp                    ? GROUP_BLOCK
                        : width > 0 && !(width & (width - 1)) ? width
                                                              : GROUP_COALESCED;
        shared = emit_collective(lowering, operation, operand_address(lowering, call->arguments.items[0]),
                                 traits, group);
        fill_outputs(lowering, call, is_same_for_all, shared);
        is_same_for_all = text_equal(operation->name, "Broadcast");
    } else {
        shared = emit_collective(lowering, operation, NO_REGISTER, whole_block, GROUP_BLOCK);
    }
    return make_unknown(lowering, result,
                        is_same_for_all ? shared : emit_varying(lowering, operation->type, shared),
                        call->location);
}
