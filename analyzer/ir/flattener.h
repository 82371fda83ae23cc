// The state and the steps that the parts of flattening share.
//
// Flattening runs the lowered code symbolically, in block order. Memory is a set of slots that hold values;
// joins merge them with phis, and calls are entered as they are met. A loop is run on the guess that it
// changes nothing, and again with a phi for each slot that proved the guess wrong.
#ifndef TPCHECK_IR_FLATTENER_H
#define TPCHECK_IR_FLATTENER_H

#include "ir/flatten.h"
#include "ir/state.h"
#include "ir/values.h"

typedef enum {
    SLOT_SCALAR,  // at a constant offset from an address
    SLOT_INDEXED, // stands for whatever was stored at a variable offset
    SLOT_WHOLE,   // on the host, changes when a call may have rewritten the whole region
} SlotKind;

// The memory behind one base address.
typedef struct Region {
    Value *base;
    IndexList slots;
    int indexed, whole;
    bool is_local;
    bool is_lent;         // a call out of sight has its address
    bool has_mixed_sizes; // so that one slot may overlap another
} Region;

typedef struct {
    SlotKind kind;
    Region *region;
    Value *address; // without its constant offset
    int64_t offset;
    Scalar type;
    const Block *merged_at; // the join that last merged it
} Slot;

// Control on its way to a block of lowered code that has not been run yet.
typedef struct {
    Block *from;
    int successor;
    State state;
    Value *returned;
} Edge;
typedef VECTOR(Edge) EdgeList;

// A frame while it runs. It is kept when a loop runs again, so that its objects stay the same.
typedef struct {
    Frame *frame;
    const Shape *shape;
    Value **registers;
    Value *const *arguments;
    size_t argument_count;
    EdgeList *incoming; // per block, and one more for the returns
    bool *counted;      // per loop header: an exit test was constant on this trip
    VECTOR(Region *) locals;
} Activation;

typedef struct {
    FlattenContext *context;
    Arena *arena, *scratch;
    Graph *graph;
    ValueTable values;
    VECTOR(Slot) slots;
    Map slot_numbers, regions, objects, activations, loop_memos, inlined;
    const Variable *dynamic_shared; // the first `extern __shared__` array, which stands for them all
    Activation *activation;
    Block *block; // NULL where control cannot be
    const Loop *loop;
    State state;
    int unroll_depth;
    size_t steps, lent_count;
    bool has_asynchronous_copy;
} Flattener;

// memory.c
Region *region_of(Flattener *flattener, Value *address);
Value *memory_address(Flattener *flattener, const Variable *variable);
Value *memory_load(Flattener *flattener, Value *address, Scalar type);
void memory_store(Flattener *flattener, Value *address, Scalar type, Value *value);
// A value that depends on all that a local holds, or else on the address and the memory's version.
Value *memory_digest(Flattener *flattener, Value *address);
// Something is written at or after the address: on the device, a function of the digest.
void memory_overwrite(Flattener *flattener, Value *address, int64_t size, Value *digest);
// What a load of the slot would give; NULL when it is a local that nothing has written.
Value *memory_read_slot(Flattener *flattener, const State *state, int number);
bool slot_is_version(const Flattener *flattener, int slot);
Value *new_version(Flattener *flattener);
void memory_release_locals(Flattener *flattener, const Activation *activation);

// flatten.c
Block *start_block(Flattener *flattener);
Value *join_edges(Flattener *flattener, EdgeList *list, bool needs_block); // returns what they return
void read_operands(Flattener *flattener, const Instruction *instruction, Value **operands);
void run_region(Flattener *flattener, const CodeLoop *loop);
Value *run_function(Flattener *flattener, const Function *function, const Instruction *call,
                    Value *const *arguments, size_t count);

// flatten_loop.c
void run_loop(Flattener *flattener, const CodeLoop *code);

// flatten_instruction.c
Value *run_instruction(Flattener *flattener, const Instruction *instruction);

// finish.c: turns the device's traps into assumptions, drops dead values, numbers and finds dominators.
void finish_graph(Flattener *flattener);

#endif
