// Groups of threads and special registers, as arithmetic on the built-in indices.
#include <string.h>

#include "frontend/lower/device_lowering.h"

static Register arithmetic(Lowering *lowering, Operator operation, Register left, Register right)
{
    return emit_binary(lowering, operation, UNSIGNED_SCALAR, left, right);
}

// The block's index within its cluster, or the cluster's within the grid.
static Register cluster_axis(Lowering *lowering, Operator part, int axis)
{
    return arithmetic(lowering, part, emit_builtin(lowering, OP_BLOCK_INDEX, axis),
                      emit_builtin(lowering, OP_CLUSTER_SIZE, axis));
}

// The index is one of the built-in ones, or OP_REMAINDER for the block's within its cluster.
static Register linear_rank(Lowering *lowering, Operator index, Operator size)
{
    Register rank = emit_constant(lowering, UNSIGNED_SCALAR, 0);
    for (int axis = 2; axis >= 0; axis--)
        rank = arithmetic(lowering, OP_ADD,
                          arithmetic(lowering, OP_MULTIPLY, rank, emit_builtin(lowering, size, axis)),
                          index == OP_REMAINDER ? cluster_axis(lowering, index, axis)
                                                : emit_builtin(lowering, index, axis));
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

Register emit_lane(Lowering *lowering)
{
    return arithmetic(lowering, OP_REMAINDER, emit_thread_rank(lowering),
                      emit_constant(lowering, INT_SCALAR, WARP_SIZE));
}

Register emit_varying(Lowering *lowering, Scalar type, Register input)
{
    Register inputs[] = {input, emit_thread_rank(lowering),
                         linear_rank(lowering, OP_BLOCK_INDEX, OP_GRID_SIZE)};
    return emit_opaque(lowering, type, "<per thread>", inputs, COUNT_OF(inputs));
}

// The lanes that are together read the clock in one instruction.
Register emit_clock(Lowering *lowering, Scalar type)
{
    Register inputs[] = {emit(lowering, (Instruction){.operation = OP_VERSION, .type = type}, NULL, 0),
                         arithmetic(lowering, OP_DIVIDE, emit_thread_rank(lowering),
                                    emit_constant(lowering, INT_SCALAR, WARP_SIZE)),
                         linear_rank(lowering, OP_BLOCK_INDEX, OP_GRID_SIZE)};
    return emit_opaque(lowering, type, "<per warp>", inputs, COUNT_OF(inputs));
}

static bool is_named(const char *name, size_t length, const char *wanted)
{
    return strlen(wanted) == length && strncmp(name, wanted, length) == 0;
}

static Register axis_register(Lowering *lowering, const char *name, size_t length, int axis)
{
    Function *function = lowering->body.function;
    static const struct {
        const char *name;
        Operator builtin;
    } registers[] = {
        {"tid", OP_THREAD_INDEX},
        {"ntid", OP_BLOCK_SIZE},
        {"ctaid", OP_BLOCK_INDEX},
        {"nctaid", OP_GRID_SIZE},
        {"clusterid", OP_DIVIDE},
        {"cluster_ctaid", OP_REMAINDER},
        {"cluster_nctaid", OP_CLUSTER_SIZE},
    };
    for (size_t i = 0; i < COUNT_OF(registers); i++) {
        Operator builtin = registers[i].builtin;
        if (!is_named(name, length, registers[i].name))
            continue;
        *(builtin == OP_THREAD_INDEX || builtin == OP_BLOCK_SIZE ? &function->thread_axes
                                                                 : &function->block_axes) |= 1U << axis;
        return builtin == OP_DIVIDE || builtin == OP_REMAINDER ? cluster_axis(lowering, builtin, axis)
                                                               : emit_builtin(lowering, builtin, axis);
    }
    return is_named(name, length, "nclusterid")
               ? arithmetic(lowering, OP_DIVIDE, emit_builtin(lowering, OP_GRID_SIZE, axis),
                            emit_builtin(lowering, OP_CLUSTER_SIZE, axis))
               : NO_REGISTER;
}

// The relation is "eq", "lt", "le", "ge" or "gt".
static Register lane_mask(Lowering *lowering, const char *relation)
{
    bool includes_own = text_equal(relation, "le") || text_equal(relation, "gt");
    Register first = emit_constant(lowering, LONG_SCALAR, includes_own ? 2 : 1);
    Register bit = emit_binary(lowering, OP_SHIFT_LEFT, LONG_SCALAR, first, emit_lane(lowering));
    if (text_equal(relation, "eq"))
        return bit;
    Register below =
        emit_binary(lowering, OP_SUBTRACT, LONG_SCALAR, bit, emit_constant(lowering, LONG_SCALAR, 1));
    return *relation == 'l' ? below
                            : emit_binary(lowering, OP_SUBTRACT, LONG_SCALAR,
                                          emit_constant(lowering, LONG_SCALAR, UINT32_MAX), below);
}

Register emit_special_register(Lowering *lowering, const char *name)
{
    size_t length = strlen(name);
    if (length > 2 && strchr("._", name[length - 2]) && strchr("xyz", name[length - 1]))
        return axis_register(lowering, name, length - 2, name[length - 1] - 'x');
    if (text_equal(name, "laneid"))
        return emit_lane(lowering);
    if (text_equal(name, "warpid"))
        return arithmetic(lowering, OP_DIVIDE, emit_thread_rank(lowering),
                          emit_constant(lowering, INT_SCALAR, WARP_SIZE));
    if (text_equal(name, "cluster_nctarank"))
        return volume(lowering, OP_CLUSTER_SIZE);
    if (text_equal(name, "cluster_ctarank")) {
        lowering->body.function->block_axes |= 1;
        return linear_rank(lowering, OP_REMAINDER, OP_CLUSTER_SIZE);
    }
    if (text_starts_with(name, "lanemask_"))
        return lane_mask(lowering, name + strlen("lanemask_"));
    Register block = linear_rank(lowering, OP_BLOCK_INDEX, OP_GRID_SIZE);
    if (text_equal(name, "smid"))
        return emit_opaque(lowering, UNSIGNED_SCALAR, "%smid", &block, 1);
    bool varies = text_starts_with(name, "clock") || text_starts_with(name, "globaltimer");
    return varies ? emit_clock(lowering, LONG_SCALAR) : NO_REGISTER;
}

// One answer for each kind of group.
typedef struct {
    Register tile, block, cluster, grid, other;
} GroupAnswers;

// The group is usually a constant once inlined, and then the choice folds away.
static Register by_group(Lowering *lowering, Register group, GroupAnswers answers)
{
    const int groups[] = {GROUP_GRID, GROUP_CLUSTER, GROUP_BLOCK};
    const Register choices[] = {answers.grid, answers.cluster, answers.block};
    Register answer = answers.other;
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        answer = emit_select(lowering, UNSIGNED_SCALAR,
                             emit_binary(lowering, OP_EQUAL, BOOL_SCALAR, group,
                                         emit_constant(lowering, INT_SCALAR, groups[i])),
                             choices[i], answer);
    Register is_tile =
        emit_binary(lowering, OP_LESS, BOOL_SCALAR, emit_constant(lowering, INT_SCALAR, 0), group);
    return emit_select(lowering, UNSIGNED_SCALAR, is_tile, answers.tile, answer);
}

// The threads of the tile that this one was cut from, or 0 if that was the block.
static int parent_size(Lowering *lowering, const Call *call)
{
    const Layout *tile = call->has_object ? call->written.items[0] : NULL;
    if (!tile || clang_Type_getNumTemplateArguments(tile->type) < 2)
        return 0;
    int group = layout_of(lowering, clang_Type_getTemplateArgumentAsType(tile->type, 1))->group;
    return group > 0 ? group : 0;
}

static Register scalar_query(Lowering *lowering, const DeviceOperation *operation, Register group)
{
    Register rank = emit_thread_rank(lowering), size = volume(lowering, OP_BLOCK_SIZE);
    Register block = linear_rank(lowering, OP_BLOCK_INDEX, OP_GRID_SIZE),
             blocks = volume(lowering, OP_GRID_SIZE);
    Register peer = linear_rank(lowering, OP_REMAINDER, OP_CLUSTER_SIZE),
             peers = volume(lowering, OP_CLUSTER_SIZE);
    Register unknown = emit_opaque(lowering, UNSIGNED_SCALAR, operation->call->name, &group, 1);
    GroupAnswers answers = {unknown, unknown, unknown, unknown, unknown};
    int parent = parent_size(lowering, operation->call);
    switch (operation->row->detail) {
    case QUERY_THREAD_RANK:
        answers =
            (GroupAnswers){arithmetic(lowering, OP_REMAINDER, rank, group), rank,
                           arithmetic(lowering, OP_ADD, arithmetic(lowering, OP_MULTIPLY, peer, size), rank),
                           arithmetic(lowering, OP_ADD, arithmetic(lowering, OP_MULTIPLY, block, size), rank),
                           emit_varying(lowering, UNSIGNED_SCALAR, group)};
        break;
    case QUERY_THREAD_COUNT:
        answers = (GroupAnswers){group, size, arithmetic(lowering, OP_MULTIPLY, peers, size),
                                 arithmetic(lowering, OP_MULTIPLY, blocks, size), unknown};
        break;
    case QUERY_TILE_RANK:
        if (parent)
            rank = arithmetic(lowering, OP_REMAINDER, rank, emit_constant(lowering, INT_SCALAR, parent));
        answers.tile = arithmetic(lowering, OP_DIVIDE, rank, group);
        break;
    case QUERY_TILE_COUNT:
        answers.tile = arithmetic(lowering, OP_DIVIDE,
                                  parent ? emit_constant(lowering, INT_SCALAR, parent) : size, group);
        break;
    case QUERY_BLOCK_RANK:
        answers = (GroupAnswers){block, block, peer, block, block};
        break;
    default:
        answers.cluster = peers;
        answers.grid = blocks;
    }
    return by_group(lowering, group, answers);
}

static Register axis_query(Lowering *lowering, GroupQuery query, Register group, int axis)
{
    Register thread = emit_builtin(lowering, OP_THREAD_INDEX, axis),
             size = emit_builtin(lowering, OP_BLOCK_SIZE, axis);
    Register block = emit_builtin(lowering, OP_BLOCK_INDEX, axis);
    if (query == QUERY_GROUP_INDEX)
        return block;
    bool is_index = query == QUERY_THREAD_INDEX || query == QUERY_BLOCK_INDEX;
    Register none = emit_constant(lowering, UNSIGNED_SCALAR, !is_index);
    Register blocks = by_group(
        lowering, group,
        is_index ? (GroupAnswers){none, none, cluster_axis(lowering, OP_REMAINDER, axis), block, none}
                 : (GroupAnswers){none, none, emit_builtin(lowering, OP_CLUSTER_SIZE, axis),
                                  emit_builtin(lowering, OP_GRID_SIZE, axis), none});
    if (query == QUERY_BLOCK_INDEX || query == QUERY_BLOCK_EXTENT)
        return blocks;
    Register threads = arithmetic(lowering, OP_MULTIPLY, blocks, size);
    return is_index ? arithmetic(lowering, OP_ADD, threads, thread) : threads;
}

Operand lower_query(Lowering *lowering, const DeviceOperation *operation)
{
    Call *call = operation->call;
    GroupQuery query = operation->row->detail;
    Register group = operation_group(lowering, operation);
    int64_t known = 0;
    if (query == QUERY_BLOCK_RANK || query == QUERY_BLOCK_INDEX || query == QUERY_GROUP_INDEX ||
        (register_constant(lowering, group, &known) && (known == GROUP_GRID || known == GROUP_CLUSTER)))
        lowering->body.function->block_axes |= 1;
    if (query < QUERY_THREAD_INDEX)
        return make_unknown(lowering, call->result, scalar_query(lowering, operation, group), call->location);
    Operand result = call_destination(lowering, call);
    for (int axis = 0; axis < 3; axis++)
        emit_store(lowering, UNSIGNED_SCALAR, emit_offset(lowering, result.reg, 4L * axis),
                   axis_query(lowering, query, group, axis), NULL);
    return result;
}
