// Memory during flattening: the regions behind base addresses, and the slots that hold their values.
#include "ir/flattener.h"

static int add_slot(Flattener *flattener, Slot slot)
{
    if (flattener->slots.count == STATE_SLOT_LIMIT) {
        flattener->graph->limit = "it has too many variables";
        return STATE_SLOT_LIMIT - 1;
    }
    VECTOR_PUSH(flattener->scratch, flattener->slots, slot);
    return (int)flattener->slots.count - 1;
}

Region *region_of(Flattener *flattener, Value *address)
{
    Value *base = address->base;
    void **known = map_pair_slot(flattener->scratch, &flattener->regions, base, NULL);
    if (!*known) {
        const Variable *variable = value_variable(base);
        Region *region = *known = ARENA_NEW(flattener->scratch, Region);
        *region = (Region){.base = base, .indexed = NO_SLOT, .whole = NO_SLOT};
        region->is_local = variable && variable->storage == STORAGE_LOCAL;
    }
    return *known;
}

Value *memory_address(Flattener *flattener, const Variable *variable)
{
    Activation *activation = flattener->activation;
    if (variable->storage == STORAGE_SHARED && variable->is_extern)
        variable = flattener->dynamic_shared =
            flattener->dynamic_shared ? flattener->dynamic_shared : variable;
    const Frame *frame = variable->storage == STORAGE_LOCAL ? activation->frame : NULL;
    void **known = map_pair_slot(flattener->scratch, &flattener->objects, variable, frame);
    if (!*known) {
        Value address = {.operation = OP_ADDRESS, .type = POINTER_SCALAR};
        address.object = arena_copy(flattener->arena, &(Object){variable, frame}, sizeof(Object));
        *known = value_fresh(&flattener->values, address, NULL, 0);
        if (frame && !variable->outlives_function)
            VECTOR_PUSH(flattener->scratch, activation->locals, region_of(flattener, *known));
    }
    return *known;
}

bool slot_is_version(const Flattener *flattener, int slot)
{
    const Slot *entry = &flattener->slots.items[slot];
    return entry->kind != SLOT_SCALAR && !(entry->region->is_local && flattener->target->blends_locals);
}

Value *new_version(Flattener *flattener)
{
    return value_fresh(&flattener->values, (Value){.operation = OP_VERSION, .loop = flattener->loop}, NULL,
                       0);
}

Value *slot_value(const State *state, int slot)
{
    return slot == NO_SLOT ? NULL : state_get(state, slot);
}

void set_summary(Flattener *flattener, Region *region, SlotKind kind, Value *value)
{
    int *slot = kind == SLOT_INDEXED ? &region->indexed : &region->whole;
    if (*slot == NO_SLOT)
        *slot = add_slot(flattener, (Slot){kind, region, region->base, 0, INT_SCALAR, NULL});
    state_set(flattener->scratch, &flattener->state, *slot, value);
}

Value *load_value(Flattener *flattener, const State *state, int version_slot, Value *address, Scalar type)
{
    Value *version = slot_value(state, version_slot);
    if (!version)
        version = value_shared(&flattener->values, (Value){.operation = OP_VERSION}, NULL, 0);
    return value_shared(&flattener->values, (Value){.operation = OP_LOAD, .type = type},
                        (Value *[]){address, version}, 2);
}

bool slot_overlaps(const Slot *slot, int64_t offset, int64_t size)
{
    return slot->offset < offset + size && offset < slot->offset + slot->type.size;
}

bool slot_is_indexable(const Slot *slot)
{
    const Variable *variable = value_variable(slot->region->base);
    if (!variable || !variable->arrays.count)
        return true;
    FOR_EACH (array, variable->arrays)
        if (slot_overlaps(slot, array->offset, array->size))
            return true;
    return false;
}

int scalar_slot(Flattener *flattener, Value *address, int64_t offset, Scalar type)
{
    int64_t key[] = {address->id, offset, type.size};
    void **known = map_slot(flattener->scratch, &flattener->slot_numbers, key, sizeof key);
    if (!*known) {
        Region *region = region_of(flattener, address);
        int number = add_slot(flattener, (Slot){SLOT_SCALAR, region, address, offset, type, NULL});
        *known = arena_copy(flattener->scratch, &number, sizeof number);
        region->has_mixed_sizes |=
            region->slots.count && flattener->slots.items[region->slots.items[0]].type.size != type.size;
        VECTOR_PUSH(flattener->scratch, region->slots, number);
    }
    return *(int *)*known;
}

Value *undefined_value(Flattener *flattener, Scalar type)
{
    return value_shared(&flattener->values, (Value){.operation = OP_UNDEFINED, .type = type}, NULL, 0);
}

Value *memory_read_slot(Flattener *flattener, const State *state, int number)
{
    Value *value = state_get(state, number);
    const Slot slot = flattener->slots.items[number];
    if (value || slot.kind != SLOT_SCALAR)
        return value;
    const Region *region = slot.region;
    // An integer read with another width, as when a kernel's argument is converted, is the same number.
    if (region->has_mixed_sizes && region->is_local && value_variable(region->base)->is_scalar &&
        slot.offset == 0)
        FOR_EACH (other, region->slots)
            if (flattener->slots.items[*other].offset == 0 && state_get(state, *other))
                return state_get(state, *other);
    return flattener->target->read_empty_slot(flattener, state, &slot);
}

Value *memory_load(Flattener *flattener, Value *address, Scalar type)
{
    int64_t offset = 0;
    Value *rest = value_split_offset(address, &offset);
    const Variable *variable = rest->operation == OP_ADDRESS ? rest->object->variable : NULL;
    if (variable && variable->storage == STORAGE_BUILTIN)
        return value_shared(
            &flattener->values,
            (Value){.operation = variable->builtin, .type = UNSIGNED_SCALAR, .number = offset / 4 % 3}, NULL,
            0);
    Value *value = flattener->target->load(flattener, address, type);
    return value ? value : undefined_value(flattener, type);
}

void store_in_slot(Flattener *flattener, Value *address, Scalar type, Value *value)
{
    int64_t offset = 0;
    Value *rest = value_split_offset(address, &offset);
    const Region *region = region_of(flattener, address);
    int number = scalar_slot(flattener, rest, offset, type);
    for (size_t i = 0; region->has_mixed_sizes && i < region->slots.count; i++) {
        const Slot *other = &flattener->slots.items[region->slots.items[i]];
        Value *old = other->address == rest && slot_overlaps(other, offset, type.size)
                         ? state_get(&flattener->state, region->slots.items[i])
                         : NULL;
        // A narrow store into a wide slot leaves a blend of the two.
        bool blends = old && other->type.size > type.size && flattener->target->blends_locals &&
                      !value_variable(rest)->is_scalar;
        if (old)
            state_set(flattener->scratch, &flattener->state, region->slots.items[i],
                      blends
                          ? blend(flattener, (ValueList){(Value *[]){old, value}, 2, 2}, other->type, offset)
                          : NULL);
    }
    state_set(flattener->scratch, &flattener->state, number, value);
}

Value *blend(Flattener *flattener, ValueList parts, Scalar type, int64_t number)
{
    Value prototype = {.operation = OP_OPAQUE, .type = type, .name = LOCAL_BLEND, .number = number};
    return value_shared(&flattener->values, prototype, parts.items, parts.count);
}

void memory_release_locals(Flattener *flattener, const Activation *activation)
{
    FOR_EACH (local, activation->locals) {
        const Region *region = *local;
        FOR_EACH (number, region->slots)
            state_set(flattener->scratch, &flattener->state, *number, NULL);
        if (region->indexed != NO_SLOT)
            state_set(flattener->scratch, &flattener->state, region->indexed, NULL);
        if (region->whole != NO_SLOT)
            state_set(flattener->scratch, &flattener->state, region->whole, NULL);
    }
}
