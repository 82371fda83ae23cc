// Flattening device code. Only locals have slots, since other threads write the rest, and every call whose
// body is in sight is entered.
#include "ir/flattener.h"
#include "support/text.h"

enum { MAXIMUM_STEPS = 4000000, MAXIMUM_VARIANT_STEPS = 500000, MAXIMUM_EFFECTS = 100000 };

// Collects what the region holds in the range; a size of 0 means wherever an index can reach, and -1 all of
// it.
static void gather(Flattener *flattener, const State *state, const Region *region, ByteRange range,
                   ValueList *parts)
{
    if (slot_value(state, region->indexed))
        VECTOR_PUSH(flattener->scratch, *parts, slot_value(state, region->indexed));
    if (range.size > 0 && !region->has_mixed_sizes)
        return;
    FOR_EACH (number, region->slots) {
        const Slot *slot = &flattener->slots.items[*number];
        bool counts = range.size > 0 ? slot_overlaps(slot, range.offset, range.size)
                                     : range.size < 0 || slot_is_indexable(slot);
        if (counts && state_get(state, *number))
            VECTOR_PUSH(flattener->scratch, *parts, state_get(state, *number));
    }
}

static Value *read_empty_slot(Flattener *flattener, const State *state, const Slot *slot)
{
    ValueList parts = {0};
    gather(flattener, state, slot->region, (ByteRange){slot->offset, slot->type.size}, &parts);
    return parts.count ? blend(flattener, parts, slot->type, slot->offset) : NULL;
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

static Value *load_anywhere(Flattener *flattener, Value *address, Scalar type, int64_t extent)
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
    return blend(flattener, parts, type, offset);
}

static Value *digest(Flattener *flattener, Value *address)
{
    return load_anywhere(flattener, address, INT_SCALAR, -1);
}

// An array of indices or flags that a loop's counter indexes stays exact only if that loop is unrolled.
static void note_indexing(Flattener *flattener, Value *address)
{
    if (address->loop && region_of(flattener, address)->holds_indices)
        *map_pair_slot(flattener->scratch, &flattener->indexing_loops, address->loop, NULL) = flattener;
}

// NULL unless the address is a plain sum.
static Value *distance_from_base(ValueTable *values, Value *address)
{
    if (address == address->base)
        return value_constant(values, 0);
    int side = address->operation == OP_ADD && address->operands[1]->base == address->base;
    Value *inner = address->operation == OP_ADD ? distance_from_base(values, address->operands[side]) : NULL;
    return inner ? value_compute(values, (Value){.operation = OP_ADD, .type = LONG_SCALAR},
                                 (Value *[]){inner, address->operands[!side]}, 2)
                 : NULL;
}

// `buffers[stage % 2]`: an element of a short local array of pointers or offsets is a choice among them all.
// Returns NULL unless each is known.
static Value *choose_element(Flattener *flattener, Value *address, Scalar type)
{
    enum { MOST_POINTERS = 8, MOST_NUMBERS = 4 };
    const Region *region = region_of(flattener, address);
    const Variable *variable = value_variable(address);
    if (!region->is_local || !region->holds_indices || region->has_mixed_sizes || type.kind == SCALAR_FLOAT ||
        slot_value(&flattener->state, region->indexed) || variable->arrays.count != 1)
        return NULL;
    ByteRange array = variable->arrays.items[0];
    int64_t count = type.size ? array.size / type.size : 0;
    if (count > (type.kind == SCALAR_POINTER ? MOST_POINTERS : MOST_NUMBERS))
        return NULL;
    ValueTable *values = &flattener->values;
    Value *distance = distance_from_base(values, address), *choice = NULL;
    for (int64_t i = count - 1; distance && i >= 0; i--) {
        int64_t offset = array.offset + i * type.size;
        Value *element = state_get(&flattener->state, scalar_slot(flattener, region->base, offset, type));
        if (!element || element->is_inexact)
            return NULL;
        Value *matches = value_compute(values, (Value){.operation = OP_EQUAL, .type = BOOL_SCALAR},
                                       (Value *[]){distance, value_constant(values, offset)}, 2);
        choice = choice ? value_compute(values, (Value){.operation = OP_SELECT, .type = type},
                                        (Value *[]){matches, element, choice}, 3)
                        : element;
    }
    return choice;
}

// `sums[j] = total; out = sums[j];`: the summary of a local array ends with its latest store at an unknown
// place. Returns NULL unless that is the store to this very address.
static Value *latest_store(Flattener *flattener, Value *address, Scalar type)
{
    const Region *region = region_of(flattener, address);
    const Value *summary = region->is_local ? slot_value(&flattener->state, region->indexed) : NULL;
    if (!summary || summary->operation != OP_OPAQUE || !text_equal(summary->name, LOCAL_BLEND) ||
        !type.size || summary->number != type.size ||
        summary->operands[summary->operand_count - 2] != address)
        return NULL;
    FOR_EACH (number, region->slots)
        if (state_get(&flattener->state, *number) && slot_is_indexable(&flattener->slots.items[*number]))
            return NULL;
    Value *value = summary->operands[summary->operand_count - 1];
    return value->type.kind == type.kind ? value : NULL;
}

static Value *load(Flattener *flattener, Value *address, Scalar type)
{
    int64_t offset = 0;
    Value *rest = value_split_offset(address, &offset);
    if (rest->operation == OP_ADDRESS && region_of(flattener, rest)->is_local)
        return memory_read_slot(flattener, &flattener->state, scalar_slot(flattener, rest, offset, type));
    note_indexing(flattener, address);
    Value *element = latest_store(flattener, address, type);
    element = element ? element : choose_element(flattener, address, type);
    return element ? element : load_anywhere(flattener, address, type, 0);
}

// A store at an unknown place in a local: what it may replace lives on in the summary. The size is that of a
// scalar, or -1 for any part of the local.
static void blur_local(Flattener *flattener, Region *region, int64_t size, Value *address, Value *value)
{
    int64_t extent = size < 0 ? -1 : 0;
    ValueList parts = {0};
    gather(flattener, &flattener->state, region, (ByteRange){0, extent}, &parts);
    VECTOR_PUSH(flattener->scratch, parts, address);
    VECTOR_PUSH(flattener->scratch, parts, value);
    FOR_EACH (number, region->slots)
        if (extent < 0 || slot_is_indexable(&flattener->slots.items[*number]))
            state_set(flattener->scratch, &flattener->state, *number, NULL);
    set_summary(flattener, region, SLOT_INDEXED, blend(flattener, parts, INT_SCALAR, size));
}

static void store_anywhere(Flattener *flattener, Value *address, Value *value, int64_t size)
{
    ValueList bases = {0};
    find_locals(flattener, address, 0, &bases);
    FOR_EACH (base, bases)
        blur_local(flattener, region_of(flattener, *base), bases.count > 1 ? -1 : size, address, value);
    if (!bases.count)
        set_summary(flattener, region_of(flattener, address), SLOT_INDEXED, new_version(flattener));
}

static void store(Flattener *flattener, Value *address, Scalar type, Value *value)
{
    int64_t offset = 0, constant = 0;
    Region *region = region_of(flattener, address);
    bool is_data = value->is_inexact || value->operation == OP_LOAD || value->operation == OP_RESULT ||
                   (value_is_constant(value, &constant) && !constant);
    region->holds_indices |= region->is_local && type.kind != SCALAR_FLOAT && !is_data;
    if (region->is_local && value_split_offset(address, &offset) == region->base) {
        store_in_slot(flattener, address, type, value);
        return;
    }
    note_indexing(flattener, address);
    store_anywhere(flattener, address, value, type.size);
}

static void overwrite(Flattener *flattener, Value *address, int64_t size, Value *written)
{
    (void)size;
    store_anywhere(flattener, address, written, -1);
}

static bool is_visible(Flattener *flattener, Value *address)
{
    const Variable *variable = value_variable(address);
    return !region_of(flattener, address)->is_local && (!variable || variable->storage != STORAGE_BUILTIN);
}

static bool enters(Flattener *flattener, const Function *function)
{
    enum { SMALL_FUNCTION = 200 };
    if (flattener->graph->takes_every_arm && function->instructions.count > SMALL_FUNCTION)
        return false;
    size_t most_steps = flattener->graph->function->variant_of ? MAXIMUM_VARIANT_STEPS : MAXIMUM_STEPS;
    if (flattener->activation->frame->depth >= MAXIMUM_CALL_DEPTH || flattener->steps >= most_steps ||
        flattener->effect_count >= MAXIMUM_EFFECTS) {
        flattener->graph->limit = "it is too large, or its calls too deep, to inline";
        return false;
    }
    return true;
}

static Value *call(Flattener *flattener, const Instruction *instruction, Value **operands)
{
    const Callee *callee = instruction->callee;
    Value *result = pure_result(flattener, instruction, operands);
    if (!callee->is_library)
        add_effect(flattener, EFFECT_CALL, instruction, operands, (size_t)instruction->operand_count)
            ->result = result;
    // A method of a small library type, such as __half's conversions, is an access to its object.
    if (callee->is_library && callee->is_method && callee->passing[0].size && callee->passing[0].size <= 16 &&
        is_visible(flattener, operands[0])) {
        bool writes = callee->passing[0].is_written;
        Effect *access = add_effect(flattener, writes ? EFFECT_STORE : EFFECT_LOAD, instruction,
                                    (Value *[]){operands[0], result}, 1 + writes);
        access->size = callee->passing[0].size;
        access->result = writes ? NULL : result;
    }
    for (int i = 0; i < instruction->operand_count; i++) {
        const Passing *passing = &callee->passing[i];
        if (!passing->is_written)
            continue;
        Value output = {.operation = OP_OPAQUE, .type = passing->pointee, .name = "<output>", .number = i};
        if (region_of(flattener, operands[i])->is_local && names_one_scalar(operands[i], passing))
            store(flattener, operands[i], passing->pointee,
                  value_shared(&flattener->values, output, &result, 1));
        else
            overwrite(flattener, operands[i], passing->size, result);
    }
    return result;
}

const FlattenTarget device_target = {.blends_locals = true,
                                     .read_empty_slot = read_empty_slot,
                                     .load = load,
                                     .store = store,
                                     .overwrite = overwrite,
                                     .digest = digest,
                                     .is_visible = is_visible,
                                     .enters = enters,
                                     .call = call};
