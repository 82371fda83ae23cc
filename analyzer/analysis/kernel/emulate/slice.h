// The part of a kernel that bears on some of its accesses: what has to be run to know who touches what, and
// in which order.
#ifndef TPCHECK_ANALYSIS_KERNEL_EMULATE_SLICE_H
#define TPCHECK_ANALYSIS_KERNEL_EMULATE_SLICE_H

#include "analysis/kernel/accesses.h"

typedef enum {
    VALUE_UNUSED,
    VALUE_INPUT,    // a constant, an index, an address or an argument
    VALUE_COMPUTED, // from its operands, when it is asked for
    VALUE_MADE_UP,  // without looking at its operands
    VALUE_ASSIGNED, // by an edge or an effect, for the threads that pass there
} ValueTreatment;

typedef struct {
    ValueTreatment treatment;
    bool comes_from_data;  // a load or a float is among its inputs
    bool comes_from_guess; // so is a template parameter, or a constant from a missing header
    ValueList users;       // the computed values that have it as an operand
    BlockList deciders;    // of a phi or a loop's result: the branches that choose it
} SlicedValue;

typedef struct {
    bool matters;
    bool decides;     // its branch does; otherwise threads go straight to where the arms meet
    bool guards_sync; // its branch decides whether a synchronizing operation runs
    bool guards_block_barrier;
    bool leads_to_sync[2]; // by side
    bool has_work_ahead;
    BlockList controllers; // the branches that it is control dependent on
    EffectList effects;
} SlicedBlock;

typedef struct {
    bool has_accesses, synchronizes, has_block_barrier;
    const Effect *poll; // set when the loop only waits for another thread to change memory
    ValueList renewed;  // the values that are made up anew on each trip, and those that leave the loop
} SlicedLoop;

typedef struct {
    const Launch *launch;
    const AccessTable *table;
    const bool *is_watched; // by Access.index
    bool follows_values;    // what the watched stores write is worked out too
    SlicedValue *values;
    SlicedBlock *blocks;
    SlicedLoop *loops;
    bool *keeps_contents; // by MemoryObject.index: an index or a condition is loaded from it
    bool has_bulk_copy;
    ValueList inputs; // the parameters and the unknown constants
} Slice;

const Slice *slice_of(Arena *arena, const Launch *launch, const AccessTable *table, const bool *is_watched,
                      bool follows_values);

// The side of a branch that leaves its loop, or -1.
int branch_exit_side(const Block *branch);

// Whether it stands for the offset of a member within a type that is not known.
bool is_unknown_member(const Value *value);

#endif
