// Flattening host code. All memory has slots, distinct base addresses are presumed not to alias, and a call
// is entered only if it is small or bears on CUDA.
#include "ir/flattener.h"
#include "support/text.h"

enum {
    MAXIMUM_STEPS = 1000000,
    SMALL_FUNCTION = 160, // instructions; larger functions stay calls unless they use CUDA
    MEDIUM_FUNCTION = 2000,
    SMALL_FUNCTION_DEPTH = 12,
    MOST_KEPT_ADDRESSES = 64,
    MOST_INSTANTIATIONS = 8,
};

static Value *read_empty_slot(Flattener *flattener, const State *state, const Slot *slot)
{
    const Region *region = slot->region;
    bool is_element = slot->address != region->base || (region->is_local && slot_is_indexable(slot));
    int version = is_element ? region->indexed : region->whole;
    if (region->is_local && slot->address == region->base && !slot_value(state, version))
        return NULL;
    return load_value(flattener, state, version,
                      value_offset(&flattener->values, slot->address, slot->offset), slot->type);
}

static Value *digest(Flattener *flattener, Value *address)
{
    return load_value(flattener, &flattener->state, region_of(flattener, address)->whole, address,
                      INT_SCALAR);
}

static Value *load(Flattener *flattener, Value *address, Scalar type)
{
    int64_t offset = 0;
    Value *rest = value_split_offset(address, &offset);
    Value *value = memory_read_slot(flattener, &flattener->state, scalar_slot(flattener, rest, offset, type));
    // A field may have been written through a table of pointers, so each has an unknown value of its own.
    if (!value && rest->operation == OP_ADDRESS && !rest->object->variable->is_scalar)
        return load_value(flattener, &flattener->state, NO_SLOT, address, type);
    return value;
}

// An indexed store on the host leaves the fields beside the array alone, so that they keep their identity.
static void forget_elements(Flattener *flattener, Region *region, int64_t first, int64_t size)
{
    set_summary(flattener, region, SLOT_INDEXED, new_version(flattener));
    FOR_EACH (number, region->slots) {
        const Slot *slot = &flattener->slots.items[*number];
        bool is_field = slot->address == region->base;
        bool is_hit = region->is_local ? slot_is_indexable(slot)
                                       : slot->offset >= first && slot->type.kind != SCALAR_POINTER &&
                                             (!size || slot->type.size == size);
        if (!is_field || is_hit)
            state_set(flattener->scratch, &flattener->state, *number, NULL);
    }
}

static void store(Flattener *flattener, Value *address, Scalar type, Value *value)
{
    int64_t offset = 0;
    if (value_split_offset(address, &offset) != address->base)
        forget_elements(flattener, region_of(flattener, address), offset, type.size);
    store_in_slot(flattener, address, type, value);
}

static void overwrite(Flattener *flattener, Value *address, int64_t size, Value *written)
{
    (void)written;
    int64_t offset = 0;
    Region *region = region_of(flattener, address);
    bool is_field = value_split_offset(address, &offset) == region->base;
    if (!is_field || offset != 0 || (!size && !region->is_local)) {
        forget_elements(flattener, region, is_field && !size ? INT64_MAX : offset, 0);
        Value *version = slot_value(&flattener->state, region->indexed);
        FOR_EACH (number, region->slots) {
            const Slot *slot = &flattener->slots.items[*number];
            if (is_field && slot->address == region->base && slot_overlaps(slot, offset, size ? size : 1))
                state_set(
                    flattener->scratch, &flattener->state, *number,
                    value_shared(
                        &flattener->values, (Value){.operation = OP_LOAD, .type = slot->type},
                        (Value *[]){value_offset(&flattener->values, slot->address, slot->offset), version},
                        2));
        }
        return;
    }
    FOR_EACH (number, region->slots)
        if (!size || flattener->slots.items[*number].offset < size ||
            flattener->slots.items[*number].address != region->base)
            state_set(flattener->scratch, &flattener->state, *number, NULL);
    set_summary(flattener, region, SLOT_INDEXED, new_version(flattener));
    set_summary(flattener, region, SLOT_WHOLE, new_version(flattener));
}

static bool is_visible(Flattener *flattener, Value *address)
{
    const Variable *variable = value_variable(address);
    const Region *region = region_of(flattener, address);
    return region->is_local ? region->is_lent : !variable || variable->storage != STORAGE_BUILTIN;
}

// Nested dispatch macros call a hundred instantiations of one template. Kernels need all their launches.
static bool is_one_instantiation_too_many(const Flattener *flattener, const Function *function)
{
    if (flattener->steps < MAXIMUM_STEPS / 8 || !function->pattern || function->is_lambda ||
        flattener->context->launches[function->index] || map_get_pair(&flattener->inlined, function, NULL))
        return false;
    int count = 0;
    FOR_EACH (inlined, flattener->graph->inlined)
        if ((*inlined)->pattern == function->pattern && ++count == MOST_INSTANTIATIONS)
            return true;
    return false;
}

static bool enters(Flattener *flattener, const Function *function)
{
    int depth = flattener->activation->frame->depth;
    // It is worth seeing what a longer function does to a buffer in flight, or to a launch's configuration.
    bool looks_closer =
        (flattener->has_asynchronous_copy || flattener->activation->shape->configures_launch) &&
        flattener->steps < MAXIMUM_STEPS / 8;
    bool is_small = function->instructions.count <= (looks_closer ? MEDIUM_FUNCTION : SMALL_FUNCTION) &&
                    depth < SMALL_FUNCTION_DEPTH;
    return (is_small || function->is_lambda || flattener->context->matters_on_host[function->index]) &&
           depth < MAXIMUM_CALL_DEPTH && flattener->steps < MAXIMUM_STEPS &&
           !is_one_instantiation_too_many(flattener, function);
}

static void store_output(Flattener *flattener, const Effect *effect, int argument, Value *address,
                         Scalar type)
{
    const Variable *variable = value_variable(address);
    Value output = {.operation = OP_OUTPUT,
                    .type = type,
                    .number = argument,
                    .effect = effect,
                    .loop = flattener->loop,
                    .variable = variable ? variable->name : NULL,
                    .location = effect->instruction->location};
    store(flattener, address, type, value_fresh(&flattener->values, output, NULL, 0));
}

// An object that is handed the address of a number may keep it and write there later, as option parsers do.
static void follow_kept_addresses(Flattener *flattener, const Effect *effect)
{
    const Callee *callee = effect->instruction->callee;
    if (!effect->operand_count || !callee->passing[0].is_written ||
        callee->passing[0].pointee.kind != SCALAR_VOID || text_starts_with(callee->name, "std::") ||
        (callee->is_library && !callee->is_method))
        return;
    Region *keeper = region_of(flattener, effect->operands[0]);
    FOR_EACH (kept, keeper->kept)
        if (!kept->address->loop)
            store_output(flattener, effect, 0, kept->address, kept->type);
    for (int i = 1; i < effect->operand_count && keeper->kept.count < MOST_KEPT_ADDRESSES; i++) {
        const Passing *passing = &callee->passing[i];
        bool is_number = passing->pointee.kind == SCALAR_INTEGER || passing->pointee.kind == SCALAR_BOOL;
        if (passing->is_written && is_number && names_one_scalar(effect->operands[i], passing))
            VECTOR_PUSH(flattener->scratch, keeper->kept,
                        (KeptAddress){effect->operands[i], passing->pointee});
    }
}

static Value *call(Flattener *flattener, const Instruction *instruction, Value **operands)
{
    const Callee *callee = instruction->callee;
    Effect *effect =
        add_effect(flattener, EFFECT_CALL, instruction, operands, (size_t)instruction->operand_count);
    flattener->has_asynchronous_copy |= callee->starts_copy;
    effect->result =
        callee->is_pure ? pure_result(flattener, instruction, operands) : add_result(flattener, effect);
    follow_kept_addresses(flattener, effect);
    for (int i = 0; i < instruction->operand_count; i++) {
        const Passing *passing = &callee->passing[i];
        Region *region = region_of(flattener, operands[i]);
        flattener->lent_count += region->is_local && !region->is_lent;
        region->is_lent = true;
        if (passing->is_written && names_one_scalar(operands[i], passing))
            store_output(flattener, effect, i, operands[i], passing->pointee);
        else if (passing->is_written)
            overwrite(flattener, operands[i], passing->pointee.kind == SCALAR_VOID ? passing->size : 0, NULL);
    }
    return effect->result;
}

const FlattenTarget cpu_target = {.read_empty_slot = read_empty_slot,
                                  .load = load,
                                  .store = store,
                                  .overwrite = overwrite,
                                  .digest = digest,
                                  .is_visible = is_visible,
                                  .enters = enters,
                                  .call = call};
