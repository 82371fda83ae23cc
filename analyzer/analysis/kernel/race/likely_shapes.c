// The shapes that a block may have when its launch does not say: first those that the kernel's own constants
// suggest, then the usual ones.
#include "analysis/kernel/race/settings.h"

enum { MOST_SHAPES = 12, MOST_HINTED_SHAPES = 5, DEEPEST = 8, STEEPEST = 1 << 16 };

typedef struct {
    Arena *arena;
    const Launch *launch;
    BlockShapeList shapes;
    size_t most;
} ShapeCollector;

int64_t shape_thread_count(BlockShape shape)
{
    return shape.extents[0] * shape.extents[1] * shape.extents[2];
}

static void add_shape(ShapeCollector *collector, int64_t x, int64_t y, int64_t z)
{
    const Launch *launch = collector->launch;
    BlockShape shape = {{x, y, z}};
    for (int axis = 0; axis < 3; axis++) {
        shape.extents[axis] = launch->block[axis] ? launch->block[axis] : shape.extents[axis];
        if (shape.extents[axis] < 1 || shape.extents[axis] > MOST_BLOCK_THREADS)
            return;
    }
    int64_t bound = launch->graph->function->maximum_threads, count = shape_thread_count(shape);
    if (count < 2 || count > MOST_BLOCK_THREADS || (bound > 0 && count > bound) ||
        collector->shapes.count >= collector->most)
        return;
    FOR_EACH (known, collector->shapes)
        if (known->extents[0] == shape.extents[0] && known->extents[1] == shape.extents[1] &&
            known->extents[2] == shape.extents[2])
            return;
    VECTOR_PUSH(collector->arena, collector->shapes, shape);
}

// By how much the value grows with the thread's index along the axis, as far as sums and products show.
static int64_t slope_of(const Value *value, int axis, int depth)
{
    int64_t factor = 0;
    if (value->operation == OP_THREAD_INDEX)
        return value->number == axis;
    if (depth == DEEPEST)
        return 0;
    if (value->operation == OP_PHI)
        return slope_of(value->operands[0], axis, depth + 1);
    if (value->operation == OP_ADD)
        return slope_of(value->operands[0], axis, depth + 1) + slope_of(value->operands[1], axis, depth + 1);
    if (value->operation != OP_MULTIPLY || !value_is_constant(value->operands[1], &factor) || factor < 0)
        return 0;
    int64_t slope = slope_of(value->operands[0], axis, depth + 1);
    return slope < STEEPEST && factor < STEEPEST ? slope * factor : 0;
}

// The same for the trips of a loop.
static int64_t step_of(const Value *value, const Loop *loop, int depth)
{
    int64_t number = 0;
    if (value->loop != loop || depth == DEEPEST)
        return 0;
    if (value->operation == OP_PHI)
        return value->block == loop->header && value_split_offset(value->operands[1], &number) == value &&
                       number < STEEPEST
                   ? number
                   : 0;
    if (value->operation == OP_ADD)
        return step_of(value->operands[0], loop, depth + 1) + step_of(value->operands[1], loop, depth + 1);
    if (value->operation != OP_MULTIPLY || !value_is_constant(value->operands[1], &number) || number < 0)
        return 0;
    int64_t step = step_of(value->operands[0], loop, depth + 1);
    return step > 0 && step < STEEPEST && number < STEEPEST ? step * number : 0;
}

// An index that goes with the thread's usually steps by the block's extent from trip to trip.
static int64_t stride_along(const Slice *slice, int axis)
{
    FOR_EACH (access, slice->table->accesses) {
        const Value *address = (*access)->address;
        int64_t slope = slope_of(address, axis, 0),
                step = address->loop ? step_of(address, address->loop, 0) : 0;
        if ((*access)->writes && slope && step % slope == 0 && step / slope > 1)
            return step / slope;
    }
    return 0;
}

BlockShapeList likely_block_shapes(Arena *arena, const Slice *slice)
{
    static const int64_t rows[][3] = {{32, 8, 1}, {16, 16, 1}, {32, 4, 1},  {32, 32, 1}, {8, 8, 1},
                                      {64, 4, 1}, {32, 2, 1},  {32, 16, 1}, {256, 1, 1}};
    static const int64_t boxes[][3] = {{32, 2, 2}, {8, 8, 4}, {8, 8, 8}, {4, 4, 4}};
    static const int64_t lines[] = {256, 128, 64, 512, 1024, 32};
    const Launch *launch = slice->launch;
    ShapeCollector collector = {arena, launch, {0}, MOST_HINTED_SHAPES};
    int64_t bound = launch->graph->function->maximum_threads,
            strides[2] = {stride_along(slice, 0), stride_along(slice, 1)};
    if (launch->block[1] == 1 || strides[1])
        add_shape(&collector, strides[0], strides[1], 1);
    for (int i = 0; i < launch->hints.suggested_count; i++)
        add_shape(&collector, launch->hints.suggested[i][0],
                  strides[1] ? strides[1] : launch->hints.suggested[i][1], 1);
    if (bound > 0)
        add_shape(&collector, launch->block[1] == 1 ? bound : WARP_SIZE, bound / WARP_SIZE, 1);
    collector.most = MOST_SHAPES;
    for (size_t i = 0; !launch->block[2] && i < COUNT_OF(boxes); i++)
        add_shape(&collector, boxes[i][0], boxes[i][1], boxes[i][2]);
    for (size_t i = 0; !launch->block[1] && i < COUNT_OF(rows); i++)
        add_shape(&collector, rows[i][0], rows[i][1], rows[i][2]);
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        add_shape(&collector, lines[i], 1, 1);
    return collector.shapes;
}
