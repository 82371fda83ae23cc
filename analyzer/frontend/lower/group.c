// Groups of threads: their ranks and sizes as arithmetic on the built-in indices, and synchronizing them.
#include "frontend/lower/lowering.h"

static Register arithmetic(Lowering *lowering, Operator operation, Register left, Register right)
{
    return emit_binary(lowering, operation, UNSIGNED_SCALAR, left, right);
}

static Register linear_rank(Lowering *lowering, Operator index, Operator size)
{
    Register rank = emit_builtin(lowering, index, 2);
    for (int axis = 1; axis >= 0; axis--) {
        rank = arithmetic(lowering, OP_MULTIPLY, rank, emit_builtin(lowering, size, axis));
        rank = arithmetic(lowering, OP_ADD, rank, emit_builtin(lowering, index, axis));
    }
    return rank;
}

static Register volume(Lowering *lowering, Operator size)
{
    Register product = emit_builtin(lowering, size, 0);
    for (int axis = 1; axis < 3; axis++)
        product = arithmetic(lowering, OP_MULTIPLY, product, emit_builtin(lowering, size, axis));
    return product;
}

Register emit_thread_rank(Lowering *lowering)
{
    return linear_rank(lowering, OP_THREAD_INDEX, OP_BLOCK_SIZE);
}

Register emit_varying(Lowering *lowering, Scalar type, Register input)
{
    Register inputs[] = {input, emit_thread_rank(lowering),
                         linear_rank(lowering, OP_BLOCK_INDEX, OP_GRID_SIZE)};
    return emit_opaque(lowering, type, "<per thread>", inputs, COUNT_OF(inputs));
}

// The group is usually a constant once inlined, and then the choice folds away.
static Register by_group(Lowering *lowering, Register group, Register tile, Register block, Register grid,
                         Register other)
{
    Register is_tile =
        emit_binary(lowering, OP_LESS, BOOL_SCALAR, emit_constant(lowering, INT_SCALAR, 0), group);
    Register is_block =
        emit_binary(lowering, OP_EQUAL, BOOL_SCALAR, group, emit_constant(lowering, INT_SCALAR, GROUP_BLOCK));
    Register is_grid =
        emit_binary(lowering, OP_EQUAL, BOOL_SCALAR, group, emit_constant(lowering, INT_SCALAR, GROUP_GRID));
    Register larger = emit_select(lowering, UNSIGNED_SCALAR, is_block, block,
                                  emit_select(lowering, UNSIGNED_SCALAR, is_grid, grid, other));
    return emit_select(lowering, UNSIGNED_SCALAR, is_tile, tile, larger);
}

static Register scalar_query(Lowering *lowering, GroupQuery query, Register group, const char *name)
{
    Register rank = emit_thread_rank(lowering), size = volume(lowering, OP_BLOCK_SIZE);
    Register block = linear_rank(lowering, OP_BLOCK_INDEX, OP_GRID_SIZE),
             blocks = volume(lowering, OP_GRID_SIZE);
    Register unknown = emit_opaque(lowering, UNSIGNED_SCALAR, name, &group, 1);
    Register per_block = emit_opaque(lowering, UNSIGNED_SCALAR, name, &block, 1);
    switch (query) {
    case QUERY_THREAD_RANK:
        return by_group(lowering, group, arithmetic(lowering, OP_REMAINDER, rank, group), rank,
                        arithmetic(lowering, OP_ADD, arithmetic(lowering, OP_MULTIPLY, block, size), rank),
                        emit_varying(lowering, UNSIGNED_SCALAR, group));
    case QUERY_THREAD_COUNT:
        return by_group(lowering, group, group, size, arithmetic(lowering, OP_MULTIPLY, blocks, size),
                        unknown);
    case QUERY_TILE_RANK:
        return by_group(lowering, group, arithmetic(lowering, OP_DIVIDE, rank, group), unknown, unknown,
                        unknown);
    case QUERY_TILE_COUNT:
        return by_group(lowering, group, arithmetic(lowering, OP_DIVIDE, size, group), unknown, unknown,
                        unknown);
    case QUERY_BLOCK_RANK:
        return by_group(lowering, group, per_block, per_block, block, per_block);
    default:
        return by_group(lowering, group, unknown, unknown, blocks, unknown);
    }
}

Operand lower_group_query(Lowering *lowering, Call *call, GroupQuery query)
{
    Register group = call_value(lowering, call, 0, GROUP_BLOCK);
    if (query == QUERY_BLOCK_RANK || query == QUERY_BLOCK_INDEX ||
        (call->arguments.count && call->arguments.items[0].layout->group == GROUP_GRID))
        lowering->body.function->block_axes |= 1;
    if (query < QUERY_THREAD_INDEX)
        return make_unknown(lowering, call->result, scalar_query(lowering, query, group, call->name),
                            call->location);
    Operator builtin = query == QUERY_THREAD_INDEX  ? OP_THREAD_INDEX
                       : query == QUERY_BLOCK_INDEX ? OP_BLOCK_INDEX
                                                    : OP_BLOCK_SIZE;
    Operand result = call_destination(lowering, call);
    for (int axis = 0; axis < 3; axis++)
        emit_store(lowering, UNSIGNED_SCALAR, emit_offset(lowering, result.reg, 4L * axis),
                   emit_builtin(lowering, builtin, axis), NULL);
    return result;
}

Register emit_sync(Lowering *lowering, SyncKind kind, const Call *call, const Register *operands, Scalar type)
{
    static const int64_t usual[SYNC_OPERAND_COUNT] = {GROUP_BLOCK, UINT32_MAX, 0, 0, WARP_SIZE};
    Register complete[SYNC_OPERAND_COUNT];
    for (int i = 0; i < SYNC_OPERAND_COUNT; i++)
        complete[i] = i > SYNC_WIDTH || operands[i] == NO_REGISTER
                          ? emit_constant(lowering, LONG_SCALAR, usual[i])
                          : operands[i];
    Instruction sync = {
        .opcode = CODE_SYNC, .type = type, .number = kind, .name = call->name, .location = call->location};
    bool waits = kind != SYNC_ACTIVE_MASK;
    sync.sync = (SyncInfo){.kind = kind, .arrives = waits, .waits = waits};
    sync.sync.orders_memory = kind == SYNC_BARRIER || (waits && operands[SYNC_GROUP] == NO_REGISTER);
    return emit(lowering, sync, complete, SYNC_OPERAND_COUNT);
}
