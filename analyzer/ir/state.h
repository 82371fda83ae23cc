// What each numbered slot of memory holds at one point. Copies are cheap, since they share what is equal.
#ifndef TPCHECK_IR_STATE_H
#define TPCHECK_IR_STATE_H

#include "ir/graph.h"
#include "ir/shape.h"

enum { STATE_SLOT_LIMIT = 1 << 21 };

typedef struct {
    struct StateNode *root;
    const void *owner; // nodes made under this mark are shared with no other state
} State;

Value *state_get(const State *state, int slot);
void state_set(Arena *arena, State *state, int slot, Value *value);

// After this, changes to either state leave the other alone.
State state_fork(State *state);

// Appends the slots in which two states differ.
void state_differences(Arena *arena, const State *left, const State *right, IndexList *slots);

#endif
