// States as radix trees that are copied on write.
#include "ir/state.h"

enum { BITS = 3, WIDTH = 1 << BITS, TOP_SHIFT = 18 };

typedef struct StateNode {
    const void *owner;
    void *children[WIDTH]; // values at the last level
} StateNode;

Value *state_get(const State *state, int slot)
{
    void *node = state->root;
    for (int shift = TOP_SHIFT; node && shift >= 0; shift -= BITS)
        node = ((StateNode *)node)->children[(slot >> shift) % WIDTH];
    return node;
}

void state_set(Arena *arena, State *state, int slot, Value *value)
{
    if (state_get(state, slot) == value)
        return;
    void *root = state->root, **place = &root;
    for (int shift = TOP_SHIFT; shift >= 0; shift -= BITS) {
        StateNode *node = *place;
        if (!node || node->owner != state->owner) {
            node = *place = node ? arena_copy(arena, node, sizeof *node) : ARENA_NEW(arena, StateNode);
            // The first node that a state makes serves as its mark.
            node->owner = state->owner = state->owner ? state->owner : node;
        }
        place = &node->children[(slot >> shift) % WIDTH];
    }
    *place = value;
    state->root = root;
}

State state_fork(State *state)
{
    state->owner = NULL;
    return *state;
}

static void compare(Arena *arena, const StateNode *left, const StateNode *right, int first, int shift,
                    IndexList *slots)
{
    for (int i = 0; i < WIDTH; i++) {
        const void *one = left ? left->children[i] : NULL, *other = right ? right->children[i] : NULL;
        if (one != other && shift)
            compare(arena, one, other, first + (i << shift), shift - BITS, slots);
        else if (one != other)
            VECTOR_PUSH(arena, *slots, first + i);
    }
}

void state_differences(Arena *arena, const State *left, const State *right, IndexList *slots)
{
    compare(arena, left->root, right->root, 0, TOP_SHIFT, slots);
}
