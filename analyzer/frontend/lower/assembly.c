// Lowering inline assembly.
#include <string.h>

#include "cuda/inline_ptx.h"
#include "frontend/lower/lowering.h"

static Register lower_meaning(Lowering *lowering, PtxMeaning meaning, const char *text, RegisterList inputs,
                              const Location *location)
{
    Register digest = emit_opaque(lowering, INT_SCALAR, text, inputs.items, inputs.count);
    if (meaning.kind == PTX_FENCE || meaning.is_ordered)
        emit(lowering, (Instruction){.opcode = CODE_FENCE, .location = location}, NULL, 0);
    switch (meaning.kind) {
    case PTX_SYNC: {
        Register mask = meaning.group == WARP_SIZE && inputs.count ? inputs.items[0] : NO_REGISTER;
        Register operands[] = {emit_constant(lowering, INT_SCALAR, meaning.group), mask, digest, NO_REGISTER,
                               NO_REGISTER};
        return emit_sync(lowering, meaning.sync, &(Call){.name = "asm", .location = location}, operands,
                         INT_SCALAR);
    }
    case PTX_TRAP:
        emit_end(lowering, END_TRAP, NO_REGISTER, location);
        return digest;
    case PTX_POLL:
    case PTX_ATOMIC: {
        bool is_load = meaning.kind == PTX_POLL;
        Instruction access = {.opcode = is_load ? CODE_LOAD : CODE_ATOMIC,
                              .type = INT_SCALAR,
                              .is_volatile = true,
                              .name = text,
                              .location = location};
        return inputs.count ? emit(lowering, access, inputs.items, is_load ? 1 : inputs.count) : digest;
    }
    case PTX_LANE:
    case PTX_WARP:
        return emit_binary(lowering, meaning.kind == PTX_LANE ? OP_REMAINDER : OP_DIVIDE, UNSIGNED_SCALAR,
                           emit_thread_rank(lowering), emit_constant(lowering, INT_SCALAR, WARP_SIZE));
    case PTX_REGISTER:
        return emit_builtin(lowering, meaning.builtin, meaning.axis);
    case PTX_VARYING:
        return emit_varying(lowering, INT_SCALAR, digest);
    default:
        return digest;
    }
}

void lower_assembly(Lowering *lowering, CXCursor cursor)
{
    const Location *location = cursor_location(lowering, cursor);
    RegisterList inputs = {0};
    OperandList outputs = {0};
    CXString constraint;
    CXCursor operand;
    for (unsigned i = 0; clang_Cursor_getGCCAssemblyInput(cursor, i, &constraint, &operand); i++) {
        clang_disposeString(constraint);
        VECTOR_PUSH(lowering->scratch, inputs, lower_value(lowering, operand));
    }
    for (unsigned i = 0; clang_Cursor_getGCCAssemblyOutput(cursor, i, &constraint, &operand); i++) {
        VECTOR_PUSH(lowering->scratch, outputs, lower_expression(lowering, operand));
        if (strchr(take_string(lowering, constraint), '+'))
            VECTOR_PUSH(lowering->scratch, inputs, operand_value(lowering, VECTOR_LAST(outputs), location));
    }
    const char *text = take_string(lowering, clang_Cursor_getGCCAssemblyTemplate(cursor));
    cursor_record_site(lowering, cursor);
    Register value = lower_meaning(lowering, inline_ptx_meaning(text), text, inputs, location);
    FOR_EACH (output, outputs) {
        Instruction part = {.operation = OP_OPAQUE,
                            .type = output->layout->scalar,
                            .name = "<field>",
                            .number = output - outputs.items};
        if (output->is_place)
            operand_fill(lowering, *output, outputs.count == 1 ? value : emit(lowering, part, &value, 1),
                         location);
    }
}
