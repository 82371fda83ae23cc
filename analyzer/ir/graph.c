// Small questions about flattened graphs.
#include "ir/graph.h"

#include "support/text.h"

bool value_is_constant(const Value *value, int64_t *number)
{
    if (value->operation != OP_CONSTANT)
        return false;
    if (number)
        *number = value->number;
    return true;
}

Value *value_split_offset(Value *value, int64_t *offset)
{
    *offset = 0;
    bool is_sum = value->operation == OP_ADD && value->type.kind != SCALAR_FLOAT;
    return is_sum && value_is_constant(value->operands[1], offset) ? value->operands[0] : value;
}

const Variable *value_variable(const Value *address)
{
    return address->base->operation == OP_ADDRESS ? address->base->object->variable : NULL;
}

bool effect_is_access(const Effect *effect)
{
    return effect->kind == EFFECT_LOAD || effect->kind == EFFECT_STORE || effect->kind == EFFECT_ATOMIC;
}

static const Value *peer_rank(const Value *address, int depth)
{
    if (address->operation == OP_OPAQUE)
        return address->operand_count && text_equal(address->name, PEER_DISTANCE) ? address->operands[0]
                                                                                  : NULL;
    bool carries =
        address->operation == OP_ADD || address->operation == OP_PHI || address->operation == OP_LOOP_EXIT;
    const Value *rank = NULL;
    for (int i = 0; carries && !rank && depth < 8 && i < address->operand_count && i < 2; i++)
        rank = peer_rank(address->operands[i], depth + 1);
    return rank;
}

const Value *value_peer_rank(const Value *address)
{
    return address->is_inexact ? peer_rank(address, 0) : NULL;
}

static AddressSpace space_of(const Value *address, int depth)
{
    const Value *base = address->base;
    const Variable *variable = value_variable(base);
    if (variable)
        return variable->storage == STORAGE_SHARED  ? SPACE_SHARED
               : variable->storage == STORAGE_LOCAL ? SPACE_LOCAL
                                                    : SPACE_GLOBAL;
    if (base->operation != OP_PHI && base->operation != OP_SELECT)
        return SPACE_GLOBAL;
    AddressSpace space = SPACE_GENERIC;
    for (int i = base->operation == OP_SELECT; depth < 3 && i < base->operand_count; i++) {
        AddressSpace arm = space_of(base->operands[i], depth + 1);
        if (arm != SPACE_GENERIC && space != SPACE_GENERIC && arm != space)
            return SPACE_GENERIC;
        space = arm == SPACE_GENERIC ? space : arm;
    }
    return space;
}

AddressSpace effect_space(const Effect *access)
{
    if (value_peer_rank(access->operands[0]))
        return SPACE_CLUSTER;
    AddressSpace stated = access->instruction->access.space;
    return stated == SPACE_GENERIC ? space_of(access->operands[0], 0) : stated;
}

Scope sync_scope(const Effect *sync)
{
    int64_t group = 0;
    if (!value_is_constant(sync->operands[SYNC_GROUP], &group))
        return SCOPE_SYSTEM;
    if (group == GROUP_GRID || group == GROUP_CLUSTER)
        return group == GROUP_GRID ? SCOPE_GRID : SCOPE_CLUSTER;
    return group == 1 ? SCOPE_THREAD : group == GROUP_BLOCK || group > WARP_SIZE ? SCOPE_BLOCK : SCOPE_WARP;
}

bool loop_contains(const Loop *outer, const Loop *inner)
{
    while (outer && inner && inner->depth > outer->depth)
        inner = inner->parent;
    return !outer || inner == outer;
}

const Loop *loop_common(const Loop *left, const Loop *right)
{
    while (left && !loop_contains(left, right))
        left = left->parent;
    return left;
}

bool block_dominates(const Block *first, const Block *second)
{
    return first->dominator_entry <= second->dominator_entry &&
           second->dominator_exit <= first->dominator_exit;
}

const Frame *frame_root(const Frame *frame)
{
    while (frame->caller)
        frame = frame->caller;
    return frame;
}

const Frame *frame_in_common(const Frame *left, const Frame *right)
{
    while (left != right)
        if (left->depth >= right->depth)
            left = left->caller;
        else
            right = right->caller;
    return left;
}

Location location_in_frame(const Effect *effect, const Frame *frame)
{
    Location location = effect->location;
    // Code that the compiler writes has no place, and is shown at its caller's.
    bool is_inside = true;
    for (const Frame *inner = effect->frame; inner->caller; inner = inner->caller) {
        is_inside &= inner != frame;
        if (inner->call && (is_inside || !location.path))
            location = *inner->call;
    }
    return location.path ? location : frame->function->location;
}
