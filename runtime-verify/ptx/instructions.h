// What a PTX instruction does, as far as the probes care.
#ifndef TPVERIFY_PTX_INSTRUCTIONS_H
#define TPVERIFY_PTX_INSTRUCTIONS_H

#include "runtime-verify/ptx/parse.h"

// Barrier 0 of the whole block, with or without a vote.
bool ptx_is_block_barrier(Arena *arena, const PtxInstruction *statement);

// Any other bar or barrier within a block.
bool ptx_is_named_barrier(Arena *arena, const PtxInstruction *statement);

typedef struct {
    const char *id;
    const char *count; // NULL for the whole block
} NamedBarrierOperands;

NamedBarrierOperands ptx_named_barrier_operands(Arena *arena, const PtxInstruction *statement);

bool ptx_is_warp_intrinsic(Arena *arena, const PtxInstruction *statement);
bool ptx_is_mbarrier_wait(const PtxInstruction *statement);

bool ptx_is_load(const char *opcode);
bool ptx_is_atomic(const char *opcode);

// Whether the instruction orders memory at any scope, and whether it does for other blocks.
bool ptx_orders_memory(const char *opcode);
bool ptx_is_device_fence(const char *opcode);

// Whether the instruction could see another thread's store if it were repeated.
bool ptx_is_poll(const char *opcode);

// The first address among the operands.
typedef struct {
    const char *base; // a register, a variable or a number; NULL if there is no address
    long long offset;
    bool is_register;
} PtxAddress;

PtxAddress ptx_address(Arena *arena, const PtxFunction *function, const PtxInstruction *statement);

// Whether it is a load, a store or an atomic that may reach global memory; or that or shared memory.
bool ptx_may_access_global(Arena *arena, const PtxFunction *function, const PtxInstruction *statement);
bool ptx_may_access_memory(Arena *arena, const PtxFunction *function, const PtxInstruction *statement);

// The elements that an access moves, and the bytes of each.
unsigned ptx_element_count(const char *opcode);
unsigned ptx_element_size(const char *opcode);

#endif
