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

enum { NO_SLOT = -1, MAXIMUM_CALL_DEPTH = 64 };

typedef struct {
    Value *address;
    Scalar type;
} KeptAddress;

// The memory behind one base address.
typedef struct Region {
    Value *base;
    IndexList slots;
    int indexed, whole;
    bool is_local;
    bool is_lent;             // a call out of sight has its address
    bool has_mixed_sizes;     // so that one slot may overlap another
    bool holds_indices;       // a local with integers or pointers that were computed, not loaded
    VECTOR(KeptAddress) kept; // the addresses that calls out of sight may have left in it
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

typedef struct Flattener Flattener;

// How memory and calls behave where the code runs.
typedef struct {
    bool blends_locals; // what is stored at an unknown place in a local lives on in a function of it
    // NULL from either of the first two stands for a local that nothing has written.
    Value *(*read_empty_slot)(Flattener *, const State *, const Slot *);
    Value *(*load)(Flattener *, Value *address, Scalar type);
    void (*store)(Flattener *, Value *address, Scalar type, Value *value);
    // Something is written at or after the address; a size of 0 is unknown.
    void (*overwrite)(Flattener *, Value *address, int64_t size, Value *written);
    // A value that depends on all that a local holds, or else on the address and the memory's version.
    Value *(*digest)(Flattener *, Value *address);
    bool (*is_visible)(Flattener *, Value *address); // an access to it is an effect
    bool (*enters)(Flattener *, const Function *);
    Value *(*call)(Flattener *, const Instruction *, Value **operands); // one that is not entered
} FlattenTarget;

extern const FlattenTarget device_target, cpu_target;

struct Flattener {
    const FlattenTarget *target;
    FlattenContext *context;
    Arena *arena, *scratch;
    Graph *graph;
    ValueTable values;
    VECTOR(Slot) slots;
    Map slot_numbers, regions, objects, activations, loop_memos, inlined, indexing_loops;
    const Variable *dynamic_shared; // the first `extern __shared__` array, which stands for them all
    Activation *activation;
    Block *block; // NULL where control cannot be
    Block *spare_block;
    const Loop *loop;
    State state;
    int unroll_depth;
    size_t steps, effect_count, lent_count;
    bool has_asynchronous_copy;
};

// slots.c
Region *region_of(Flattener *flattener, Value *address);
Value *memory_address(Flattener *flattener, const Variable *variable);
Value *memory_load(Flattener *flattener, Value *address, Scalar type);
int scalar_slot(Flattener *flattener, Value *address, int64_t offset, Scalar type);
void store_in_slot(Flattener *flattener, Value *address, Scalar type, Value *value);
Value *slot_value(const State *state, int slot); // NULL also for NO_SLOT
bool slot_overlaps(const Slot *slot, int64_t offset, int64_t size);
bool slot_is_indexable(const Slot *slot);
void set_summary(Flattener *flattener, Region *region, SlotKind kind, Value *value);
Value *load_value(Flattener *flattener, const State *state, int version_slot, Value *address, Scalar type);
Value *blend(Flattener *flattener, ValueList parts, Scalar type, int64_t number);
Value *undefined_value(Flattener *flattener, Scalar type);
// What a load of the slot would give; NULL when it is a local that nothing has written.
Value *memory_read_slot(Flattener *flattener, const State *state, int number);
bool slot_is_version(const Flattener *flattener, int slot);
Value *new_version(Flattener *flattener);
void memory_release_locals(Flattener *flattener, const Activation *activation);

// flatten.c
Block *start_block(Flattener *flattener);
void end_block(Flattener *flattener, Ending ending, const Location *location);
Value *join_edges(Flattener *flattener, EdgeList *list, bool needs_block); // returns what they return
void read_operands(Flattener *flattener, const Instruction *instruction, Value **operands);
void run_region(Flattener *flattener, const CodeLoop *loop);
Value *run_function(Flattener *flattener, const Function *function, const Instruction *call,
                    Value *const *arguments, size_t count);

// flatten_loop.c
void run_loop(Flattener *flattener, const CodeLoop *code);

// flatten_call.c
Value *run_call(Flattener *flattener, const Instruction *instruction, Value **operands);
Value *run_launch(Flattener *flattener, const Instruction *instruction, Value **operands);
Value *pure_result(Flattener *flattener, const Instruction *instruction, Value **operands);
bool names_one_scalar(Value *address, const Passing *passing);

// flatten_instruction.c
Effect *add_effect(Flattener *flattener, EffectKind kind, const Instruction *instruction,
                   Value *const *operands, size_t count);
Value *add_result(Flattener *flattener, Effect *effect);
Value *run_instruction(Flattener *flattener, const Instruction *instruction);

// finish.c: turns the device's traps into assumptions, drops dead values, numbers and finds dominators.
void finish_graph(Flattener *flattener);

#endif
