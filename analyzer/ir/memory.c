// Memory during flattening: which slot an address names, and what loads and stores do to the slots.
//
// On the device only locals have slots, since other threads write the rest. On the host all memory has, and
// distinct base addresses are presumed not to alias.
#include "ir/flattener.h"

enum { NO_SLOT = -1 };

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
    return entry->kind != SLOT_SCALAR && !(entry->region->is_local && flattener->graph->on_device);
}

Value *new_version(Flattener *flattener)
{
    return value_fresh(&flattener->values, (Value){.operation = OP_VERSION, .loop = flattener->loop}, NULL,
                       0);
}

static Value *held(const State *state, int slot)
{
    return slot == NO_SLOT ? NULL : state_get(state, slot);
}

static void set_summary(Flattener *flattener, Region *region, SlotKind kind, Value *value)
{
    int *slot = kind == SLOT_INDEXED ? &region->indexed : &region->whole;
    if (*slot == NO_SLOT)
        *slot = add_slot(flattener, (Slot){kind, region, region->base, 0, INT_SCALAR, NULL});
    state_set(flattener->scratch, &flattener->state, *slot, value);
}

static Value *load_value(Flattener *flattener, const State *state, int version_slot, Value *address,
                         Scalar type)
{
    Value *version = held(state, version_slot);
    if (!version)
        version = value_shared(&flattener->values, (Value){.operation = OP_VERSION}, NULL, 0);
    return value_shared(&flattener->values, (Value){.operation = OP_LOAD, .type = type},
                        (Value *[]){address, version}, 2);
}

static Value *mix(Flattener *flattener, ValueList parts, Scalar type, int64_t number)
{
    Value prototype = {.operation = OP_OPAQUE, .type = type, .name = "<memory>", .number = number};
    return value_shared(&flattener->values, prototype, parts.items, parts.count);
}

static bool overlaps(const Slot *slot, int64_t offset, int64_t size)
{
    return slot->offset < offset + size && offset < slot->offset + slot->type.size;
}

static bool is_indexable(const Slot *slot)
{
    const Variable *variable = value_variable(slot->region->base);
    if (!variable || !variable->arrays.count)
        return true;
    FOR_EACH (array, variable->arrays)
        if (overlaps(slot, array->offset, array->size))
            return true;
    return false;
}

// Collects what the region holds in the range; a size of 0 means wherever an index can reach, and -1 all of
// it.
static void gather(Flattener *flattener, const State *state, const Region *region, ByteRange range,
                   ValueList *parts)
{
    if (held(state, region->indexed))
        VECTOR_PUSH(flattener->scratch, *parts, held(state, region->indexed));
    if (range.size > 0 && !region->has_mixed_sizes)
        return;
    FOR_EACH (number, region->slots) {
        const Slot *slot = &flattener->slots.items[*number];
        bool counts =
            range.size > 0 ? overlaps(slot, range.offset, range.size) : range.size < 0 || is_indexable(slot);
        if (counts && state_get(state, *number))
            VECTOR_PUSH(flattener->scratch, *parts, state_get(state, *number));
    }
}

static int scalar_slot(Flattener *flattener, Value *address, int64_t offset, Scalar type)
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
    if (flattener->graph->on_device) {
        ValueList parts = {0};
        gather(flattener, state, region, (ByteRange){slot.offset, slot.type.size}, &parts);
        return parts.count ? mix(flattener, parts, slot.type, slot.offset) : NULL;
    }
    bool is_element = slot.address != region->base || (region->is_local && is_indexable(&slot));
    int version = is_element ? region->indexed : region->whole;
    if (region->is_local && slot.address == region->base && !held(state, version))
        return NULL;
    return load_value(flattener, state, version, value_offset(&flattener->values, slot.address, slot.offset),
                      slot.type);
}

// The locals that a choice between pointers may point into.
static void find_locals(Flattener *flattener, Value *address, int depth, ValueList *bases)
{
    Value *base = address->base;
    if (base->operation == OP_ADDRESS && region_of(flattener, base)->is_local)
        VECTOR_PUSH(flattener->scratch, *bases, base);
    for (int i = 0; base->operation == OP_PHI && depth < 3 && i < base->operand_count; i++)
        if (base->operands[i] && base->operands[i]->base != base)
            find_locals(flattener, base->operands[i], depth + 1, bases);
}

static Value *load_on_device(Flattener *flattener, Value *address, Scalar type, int64_t extent)
{
    ValueList bases = {0}, parts = {0};
    find_locals(flattener, address, 0, &bases);
    if (!bases.count)
        return load_value(flattener, &flattener->state, region_of(flattener, address)->indexed, address,
                          type);
    FOR_EACH (base, bases)
        gather(flattener, &flattener->state, region_of(flattener, *base),
               (ByteRange){0, bases.count > 1 ? -1 : extent}, &parts);
    // The object's own address is left out where it can be, so that equal copies give equal values.
    int64_t offset = 0;
    Value *rest = value_split_offset(address, &offset);
    if (rest->operation != OP_ADDRESS)
        VECTOR_PUSH(flattener->scratch, parts,
                    rest->operation == OP_ADD && rest->operands[0]->operation == OP_ADDRESS
                        ? rest->operands[1]
                        : rest);
    return mix(flattener, parts, type, offset);
}

Value *memory_digest(Flattener *flattener, Value *address)
{
    if (flattener->graph->on_device)
        return load_on_device(flattener, address, INT_SCALAR, -1);
    return load_value(flattener, &flattener->state, region_of(flattener, address)->whole, address,
                      INT_SCALAR);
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
    if (flattener->graph->on_device && !(variable && variable->storage == STORAGE_LOCAL))
        return load_on_device(flattener, address, type, 0);
    Value *value = memory_read_slot(flattener, &flattener->state, scalar_slot(flattener, rest, offset, type));
    // A field may have been written through a table of pointers, so each has an unknown value of its own.
    if (!value && !flattener->graph->on_device && variable && !variable->is_scalar)
        return load_value(flattener, &flattener->state, NO_SLOT, address, type);
    return value
               ? value
               : value_shared(&flattener->values, (Value){.operation = OP_UNDEFINED, .type = type}, NULL, 0);
}

// A store at an unknown place in a local: what it may replace lives on in the summary.
static void blur_local(Flattener *flattener, Region *region, int64_t extent, Value *address, Value *value)
{
    ValueList parts = {0};
    gather(flattener, &flattener->state, region, (ByteRange){0, extent}, &parts);
    VECTOR_PUSH(flattener->scratch, parts, address);
    VECTOR_PUSH(flattener->scratch, parts, value);
    FOR_EACH (number, region->slots)
        if (extent < 0 || is_indexable(&flattener->slots.items[*number]))
            state_set(flattener->scratch, &flattener->state, *number, NULL);
    set_summary(flattener, region, SLOT_INDEXED, mix(flattener, parts, INT_SCALAR, 0));
}

static void store_on_device(Flattener *flattener, Value *address, Value *value, int64_t extent)
{
    ValueList bases = {0};
    find_locals(flattener, address, 0, &bases);
    FOR_EACH (base, bases)
        blur_local(flattener, region_of(flattener, *base), bases.count > 1 ? -1 : extent, address, value);
    if (!bases.count)
        set_summary(flattener, region_of(flattener, address), SLOT_INDEXED, new_version(flattener));
}

// An indexed store on the host leaves the fields beside the array alone, so that they keep their identity.
static void forget_elements(Flattener *flattener, Region *region, int64_t first, int64_t size)
{
    set_summary(flattener, region, SLOT_INDEXED, new_version(flattener));
    FOR_EACH (number, region->slots) {
        const Slot *slot = &flattener->slots.items[*number];
        bool is_field = slot->address == region->base;
        bool is_hit = region->is_local ? is_indexable(slot)
                                       : slot->offset >= first && slot->type.kind != SCALAR_POINTER &&
                                             (!size || slot->type.size == size);
        if (!is_field || is_hit)
            state_set(flattener->scratch, &flattener->state, *number, NULL);
    }
}

void memory_store(Flattener *flattener, Value *address, Scalar type, Value *value)
{
    int64_t offset = 0;
    Value *rest = value_split_offset(address, &offset);
    Region *region = region_of(flattener, address);
    if (flattener->graph->on_device && (!region->is_local || rest != region->base)) {
        store_on_device(flattener, address, value, 0);
        return;
    }
    if (rest != region->base)
        forget_elements(flattener, region, offset, type.size);
    int number = scalar_slot(flattener, rest, offset, type);
    for (size_t i = 0; region->has_mixed_sizes && i < region->slots.count; i++) {
        const Slot *other = &flattener->slots.items[region->slots.items[i]];
        // A narrow store into a wide slot leaves a blend of the two.
        Value *old = other->address == rest && overlaps(other, offset, type.size)
                         ? state_get(&flattener->state, region->slots.items[i])
                         : NULL;
        bool blends = old && other->type.size > type.size && flattener->graph->on_device &&
                      !value_variable(rest)->is_scalar;
        if (old)
            state_set(flattener->scratch, &flattener->state, region->slots.items[i],
                      blends ? mix(flattener, (ValueList){(Value *[]){old, value}, 2, 2}, other->type, offset)
                             : NULL);
    }
    state_set(flattener->scratch, &flattener->state, number, value);
}

void memory_overwrite(Flattener *flattener, Value *address, int64_t size, Value *digest)
{
    if (flattener->graph->on_device) {
        store_on_device(flattener, address, digest, -1);
        return;
    }
    int64_t offset = 0;
    Region *region = region_of(flattener, address);
    bool is_field = value_split_offset(address, &offset) == region->base;
    if (!is_field || offset != 0 || (!size && !region->is_local)) {
        forget_elements(flattener, region, is_field && !size ? INT64_MAX : offset, 0);
        Value *version = held(&flattener->state, region->indexed);
        FOR_EACH (number, region->slots) {
            const Slot *slot = &flattener->slots.items[*number];
            if (is_field && slot->address == region->base && overlaps(slot, offset, size ? size : 1))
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
