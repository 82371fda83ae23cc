// Appending instructions and blocks to the function being lowered.
#include "frontend/lower/lowering.h"

static CodeBlock *current_block(Lowering *lowering)
{
    return &lowering->body.function->blocks.items[lowering->body.block];
}

Register emit(Lowering *lowering, Instruction instruction, const Register *operands, size_t count)
{
    Function *function = lowering->body.function;
    instruction.operand_count = (int)count;
    instruction.operands = count ? arena_copy(lowering->arena, operands, count * sizeof *operands) : NULL;
    Register result = (Register)function->instructions.count;
    VECTOR_PUSH(lowering->scratch, function->instructions, instruction);
    CodeBlock *block = current_block(lowering);
    VECTOR_PUSH(lowering->arena, block->instructions, result);
    return result;
}

Register emit_constant(Lowering *lowering, Scalar type, int64_t number)
{
    if (type.kind == SCALAR_FLOAT)
        return emit_symbol(lowering, type, text_format(lowering->arena, "%lld", (long long)number));
    return emit(lowering, (Instruction){.operation = OP_CONSTANT, .type = type, .number = number}, NULL, 0);
}

Register emit_symbol(Lowering *lowering, Scalar type, const char *name)
{
    return emit(lowering, (Instruction){.operation = OP_SYMBOL, .type = type, .name = name}, NULL, 0);
}

Register emit_builtin(Lowering *lowering, Operator builtin, int axis)
{
    return emit(lowering, (Instruction){.operation = builtin, .type = UNSIGNED_SCALAR, .number = axis}, NULL,
                0);
}

Register emit_unary(Lowering *lowering, Operator operation, Scalar type, Register operand)
{
    return emit(lowering, (Instruction){.operation = operation, .type = type}, &operand, 1);
}

Register emit_binary(Lowering *lowering, Operator operation, Scalar type, Register left, Register right)
{
    return emit(lowering, (Instruction){.operation = operation, .type = type}, (Register[]){left, right}, 2);
}

Register emit_select(Lowering *lowering, Scalar type, Register condition, Register yes, Register no)
{
    return emit(lowering, (Instruction){.operation = OP_SELECT, .type = type},
                (Register[]){condition, yes, no}, 3);
}

Register emit_opaque(Lowering *lowering, Scalar type, const char *name, const Register *operands,
                     size_t count)
{
    return emit(lowering, (Instruction){.operation = OP_OPAQUE, .type = type, .name = name}, operands, count);
}

Register emit_offset(Lowering *lowering, Register address, int64_t offset)
{
    if (!offset)
        return address;
    return emit_binary(lowering, OP_ADD, POINTER_SCALAR, address,
                       emit_constant(lowering, LONG_SCALAR, offset));
}

Register emit_element(Lowering *lowering, Register address, Register index, int64_t size)
{
    Register bytes =
        emit_binary(lowering, OP_MULTIPLY, LONG_SCALAR, index, emit_constant(lowering, LONG_SCALAR, size));
    return emit_binary(lowering, OP_ADD, POINTER_SCALAR, address, bytes);
}

Register emit_address(Lowering *lowering, const Variable *variable)
{
    return emit(lowering,
                (Instruction){.operation = OP_ADDRESS, .type = POINTER_SCALAR, .variable = variable}, NULL,
                0);
}

Register emit_load(Lowering *lowering, Scalar type, Register address, const Location *location)
{
    return emit(lowering, (Instruction){.opcode = CODE_LOAD, .type = type, .location = location}, &address,
                1);
}

void emit_store(Lowering *lowering, Scalar type, Register address, Register value, const Location *location)
{
    emit(lowering, (Instruction){.opcode = CODE_STORE, .type = type, .location = location},
         (Register[]){address, value}, 2);
}

Register emit_convert(Lowering *lowering, Register value, Scalar to)
{
    const Instruction *source = &lowering->body.function->instructions.items[value];
    Scalar from = source->type;
    if (to.kind == SCALAR_VOID || (from.kind == to.kind && to.kind != SCALAR_INTEGER))
        return value;
    if (source->opcode == CODE_COMPUTE && source->operation == OP_CONSTANT)
        return emit_constant(lowering, to, scalar_wrap(to, source->number));
    if (to.kind == SCALAR_BOOL) {
        Register zero = emit_constant(lowering, from, 0);
        return emit_unary(lowering, OP_NOT, to, emit_binary(lowering, OP_EQUAL, to, value, zero));
    }
    bool narrows = to.size < 4 && to.size < from.size;
    bool changes = narrows || from.kind == SCALAR_FLOAT || to.kind == SCALAR_FLOAT;
    return changes ? emit_unary(lowering, OP_CONVERT, to, value) : value;
}

int new_block(Lowering *lowering)
{
    Function *function = lowering->body.function;
    VECTOR_PUSH(lowering->scratch, function->blocks, (CodeBlock){.ending = END_TRAP, .value = NO_REGISTER});
    return (int)function->blocks.count - 1;
}

void emit_enter(Lowering *lowering, int target)
{
    CodeBlock *block = current_block(lowering);
    block->ending = END_JUMP;
    block->successors[0] = target;
    lowering->body.block = target;
}

void emit_jump(Lowering *lowering, int target)
{
    emit_enter(lowering, target);
    lowering->body.block = new_block(lowering);
}

void emit_branch(Lowering *lowering, Register condition, int yes, int no, const Location *location)
{
    const Instruction *test = &lowering->body.function->instructions.items[condition];
    // In a device template, an arm that a named constant turns off is still looked at.
    bool keeps_arms = location && lowering->body.scope && lowering->body.function->runs_on_device;
    if (test->opcode == CODE_COMPUTE && test->operation == OP_CONSTANT && !keeps_arms) {
        emit_enter(lowering, test->number ? yes : no);
        return;
    }
    CodeBlock *block = current_block(lowering);
    block->ending = END_BRANCH;
    block->value = condition;
    block->successors[0] = yes;
    block->successors[1] = no;
    block->location = location;
}

void emit_end(Lowering *lowering, Ending ending, Register value, const Location *location)
{
    CodeBlock *block = current_block(lowering);
    block->ending = ending;
    block->value = value;
    block->location = location;
    lowering->body.block = new_block(lowering);
}
