// A flattened graph: one kernel or host function with its callees inlined, in SSA form.
//
// Pure values float outside the blocks and are shared: two values that compute the same thing from the same
// operands are the same pointer. Blocks hold only what has an effect or an order.
#ifndef TPCHECK_IR_GRAPH_H
#define TPCHECK_IR_GRAPH_H

#include "ir/code.h"

typedef struct Block Block;
typedef struct Effect Effect;
typedef struct Loop Loop;

// One inlined call.
typedef struct Frame {
    const struct Frame *caller; // NULL for the graph's own function
    const Function *function;
    const Location *call;
    int depth;
} Frame;

// A variable, in one frame if it is local.
typedef struct {
    const Variable *variable;
    const Frame *frame;
} Object;

typedef struct Value {
    int id; // the index in Graph.values; above those of its operands, but for a loop phi's second
    Operator operation;
    Scalar type;
    int operand_count;
    struct Value **operands;
    int64_t number, offset;
    const char *name;
    const Object *object;
    const Function *function;
    const Effect *effect;
    const Block *block;
    const Loop *exited_loop;
    const Loop *loop; // the innermost loop in which it changes, or NULL
    // Where an address points, with every offset taken off: an OP_ADDRESS, a parameter, a loaded pointer, a
    // call's result or output, or a phi or select of several of those. The value itself if it is none.
    struct Value *base;
    bool is_inexact;      // it stands in for something that is not modelled, or is computed from what does
    const char *variable; // the first variable that held it, for messages
    const Location *location; // where that variable got it, or where it was loaded
} Value;
typedef VECTOR(Value *) ValueList;

typedef enum {
    // Accesses to a local appear only on the host, and only if a call out of sight gets its address.
    EFFECT_LOAD,   // address; the result is the value read
    EFFECT_STORE,  // address, value
    EFFECT_ATOMIC, // address, other operands
    EFFECT_CALL,   // a call that was not inlined: its arguments
    EFFECT_LAUNCH, // see LAUNCH_KERNEL; then one value per field of each parameter, if the kernel is known
    EFFECT_SYNC,   // see SYNC_GROUP
    EFFECT_FENCE,
    EFFECT_COPY, // see COPY_TARGET
    EFFECT_COPY_COMMIT,
    EFFECT_COPY_WAIT,    // how many of the newest groups may stay in flight
    EFFECT_ASSUME,       // on the device, a condition whose failure would trap
    EFFECT_END_OF_LIFE,  // the address of a local, at the closing brace or jump that ends its scope
    EFFECT_EARLY_RETURN, // of the frame's function
} EffectKind;

struct Effect {
    int id; // increases in the order of the blocks and within each
    EffectKind kind;
    const Instruction *instruction; // the callee, name, kind and access type; NULL for EFFECT_ASSUME
    int operand_count;
    Value **operands;
    Value *result; // NULL when there is none
    int64_t size;  // the bytes that an access touches
    bool is_dead;  // it loads a field of a record that is copied for its other fields; compilers drop it
    const Block *block;
    const Frame *frame;
    Location location;
};
typedef VECTOR(const Effect *) EffectList;
typedef VECTOR(Block *) BlockList;

struct Block {
    int id; // the index in Graph.blocks: every edge but a loop's back edge leads to a higher one
    VECTOR(Effect *) effects;
    ValueList phis;
    Ending ending;
    Value *condition; // of END_BRANCH; never constant
    int successor_count;
    Block *successors[2];
    BlockList predecessors;
    const Location *location; // of the condition or of the ending statement; may be NULL
    const Frame *frame;
    const Loop *loop;
    Block *dominator;                    // NULL for the entry
    Block *post_dominator;               // NULL when paths from here end in different places
    int dominator_entry, dominator_exit; // numbering of the dominator tree
};

// A header has two predecessors: the way in, then the latch. The loop's blocks are numbered consecutively
// from the header to the latch, though a block in that range may lie outside, on a way out.
struct Loop {
    int id;
    const Loop *parent;
    int depth; // 1 when outermost
    Block *header, *latch;
};

typedef struct {
    const Function *function;
    bool on_device;
    BlockList blocks; // the first is the entry
    VECTOR(Loop *) loops;
    ValueList values;
    int effect_count;
    VECTOR(const Function *) inlined; // each function that went into it, once
    const char *limit;                // the limit that left part of it out, or NULL
    bool takes_every_arm; // if the function is a template's, its own constant conditions were left open
    bool lacks_edges;     // so that threads may seem to part where they meet again
} Graph;
typedef VECTOR(const Graph *) GraphList;

bool value_is_constant(const Value *value, int64_t *number);

// Splits off a constant addend: returns the rest and sets the offset.
Value *value_split_offset(Value *value, int64_t *offset);

// The variable that an address points into, or NULL.
const Variable *value_variable(const Value *address);

// Whether it is a load, a store or an atomic.
bool effect_is_access(const Effect *effect);

// For an address in the shared memory of a cluster's peer, that block's rank; otherwise NULL.
const Value *value_peer_rank(const Value *address);

// Where an access goes, from the instruction or from its address. SPACE_GENERIC for a choice between spaces.
AddressSpace effect_space(const Effect *access);

// The threads that a synchronizing operation can involve; SCOPE_SYSTEM when its group is unknown.
Scope sync_scope(const Effect *sync);

// That of the graph's own function.
const Frame *frame_root(const Frame *frame);

// The innermost frame that holds both.
const Frame *frame_in_common(const Frame *left, const Frame *right);

// Where an effect is, or the call in the frame that leads to it.
Location location_in_frame(const Effect *effect, const Frame *frame);

// A NULL loop stands for the whole graph.
bool loop_contains(const Loop *outer, const Loop *inner);
const Loop *loop_common(const Loop *left, const Loop *right);

bool block_dominates(const Block *first, const Block *second);

#endif
