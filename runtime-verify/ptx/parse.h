// Splits PTX into functions and statements, each with its place in the text and in the user's source.
#ifndef TPVERIFY_PTX_PARSE_H
#define TPVERIFY_PTX_PARSE_H

#include "support/map.h"
#include "support/vector.h"

typedef struct PtxFrame {
    unsigned file, line;
    const struct PtxFrame *caller; // where it was inlined, or NULL
} PtxFrame;

// An instruction or a label; declarations are left out.
typedef struct {
    size_t start, end; // in the text, from the guard to just after the semicolon
    const char *label; // NULL for an instruction
    const char *guard; // "%p1", "!%p1" or NULL
    const char *opcode;
    const char *operands;
    const PtxFrame *frame; // NULL without line information
} PtxInstruction;

typedef struct {
    const char *name;
    size_t size;
} PtxParameter;

typedef struct {
    const char *name;
    bool is_kernel;
    VECTOR(PtxParameter) parameters;
    size_t start, body, end; // the body starts after its brace
    const PtxFrame *first_frame;
    VECTOR(PtxInstruction) statements;
    Map named_registers; // those that inline assembly declares without a %
} PtxFunction;

// A function or a kernel that another file defines.
typedef struct {
    const char *name;
    bool is_kernel;
    size_t start, end; // from `.extern` to just before the semicolon
} PtxPrototype;

typedef struct {
    const char *text;
    size_t size;
    size_t header_end; // after .address_size
    unsigned target;   // 90 for sm_90
    bool has_dynamic_shared;
    Map files; // paths, by their unsigned number
    VECTOR(PtxFunction) functions;
    VECTOR(PtxPrototype) prototypes;
} PtxModule;

// The text must end with a NUL, and outlive the module. Returns NULL, or what is wrong with the text.
const char *ptx_parse(Arena *arena, const char *text, PtxModule *module);

StringList ptx_split_operands(Arena *arena, const PtxInstruction *statement);

// Whether the opcode is this one or a variant: "bar" and "bar.sync" both cover "bar.sync.aligned".
bool ptx_opcode_is(const char *opcode, const char *base);
// Whether a part of the opcode after the first is this one: "shared" for "ld.shared::cta.u32".
bool ptx_opcode_has(const char *opcode, const char *part);

#endif
