// Inline PTX as a list of statements, each with its row of the table of instructions.
#ifndef TPCHECK_CUDA_INLINE_PTX_H
#define TPCHECK_CUDA_INLINE_PTX_H

#include "cuda/device_calls.h"

// Each part is "$0" for an operand of the asm statement, a number, or a name. `{a, b}`, `a|b` and
// `[map, {x, y}]` have several.
typedef struct {
    StringList parts;
    int64_t offset; // in `[a + 16]`
    bool is_negated;
} PtxOperand;

typedef struct {
    const char *label; // a label is a statement of its own, with nothing else
    PtxOperand guard;  // has no parts unless the statement is predicated
    const char *opcode;
    VECTOR(PtxOperand) operands;
    const DeviceCall *row; // NULL for one that only computes its first operand from the rest

    // What the opcode's modifiers add to the row.
    unsigned traits;
    AccessInfo access;
    Scalar type;
} PtxStatement;
typedef VECTOR(PtxStatement) PtxStatementList;

// The text is an asm statement's template, as Clang hands it to LLVM.
PtxStatementList inline_ptx_read(Arena *arena, const char *text);

bool inline_ptx_has_modifier(const char *opcode, const char *modifier);

#endif
