// Reading limits on a block, and shapes worth trying, off launch bounds, shared arrays and comparisons.
#include "analysis/kernel/block_shapes.h"

#include <string.h>

enum { DEEPEST_SUM = 8, LARGEST_USUAL_BLOCK = 256, LARGEST_FACTOR = 1 << 20 };

// Adds up how far a value moves with threadIdx.x and threadIdx.y. Returns false if anything else that is not
// constant goes into it.
static bool find_strides(const Value *value, int64_t factor, int depth, int64_t strides[2])
{
    int64_t number = 0;
    if (value->operation == OP_THREAD_INDEX && value->number < 2) {
        strides[value->number] += factor;
        return true;
    }
    if (depth == DEEPEST_SUM || factor > LARGEST_FACTOR)
        return false;
    if (value->operation == OP_ADD)
        return find_strides(value->operands[0], factor, depth + 1, strides) &&
               find_strides(value->operands[1], factor, depth + 1, strides);
    if (value->operation == OP_MULTIPLY && value_is_constant(value->operands[1], &number))
        return number > 0 && number <= LARGEST_FACTOR &&
               find_strides(value->operands[0], factor * number, depth + 1, strides);
    return value->operation == OP_CONSTANT || value->operation == OP_ADDRESS;
}

static void limit(BlockHints *hints, int axis, int64_t most)
{
    if (most < 1 || most >= hints->most[axis])
        return;
    hints->most[axis] = most;
    hints->arrays_set_limit = true;
}

// `tile[threadIdx.y][threadIdx.x] = ...`, outside any branch, shows how large a block can be.
static void read_store(BlockHints *hints, const Value *address)
{
    const Variable *variable = value_variable(address);
    int64_t strides[2] = {0};
    if (!variable || variable->storage != STORAGE_SHARED || !find_strides(address, 1, 0, strides))
        return;
    int outer = strides[1] > strides[0];
    if (strides[outer])
        limit(hints, outer, variable->size / strides[outer]);
    if (strides[!outer] && strides[outer] > strides[!outer])
        limit(hints, !outer, strides[outer] / strides[!outer]);
}

static void suggest(BlockHints *hints, int64_t columns, int64_t rows)
{
    int64_t shape[3] = {columns, rows, 1};
    bool is_new = columns <= hints->most[0] && rows <= hints->most[1] && columns * rows <= LARGEST_BLOCK;
    for (int i = 0; i < hints->suggested_count; i++)
        is_new &= memcmp(hints->suggested[i], shape, sizeof shape) != 0;
    if (is_new && hints->suggested_count < MOST_SUGGESTED_SHAPES)
        memcpy(hints->suggested[hints->suggested_count++], shape, sizeof shape);
}

static int64_t power_of_two_at_most(int64_t number)
{
    return (int64_t)1 << (63 - __builtin_clzll((uint64_t)number));
}

// `threadIdx.x < 256` and `warp == 8` are only worth writing if a block can be larger than that.
static void read_comparison(BlockHints *hints, const Value *index, int64_t bound)
{
    int64_t number = 0;
    if (bound < 1 || bound >= LARGEST_BLOCK)
        return;
    if ((index->operation == OP_DIVIDE || index->operation == OP_SHIFT_RIGHT) &&
        value_is_constant(index->operands[1], &number) && number > 0 && number <= WARP_SIZE) {
        bound = index->operation == OP_DIVIDE ? bound * number : bound << number;
        index = index->operands[0];
    }
    // A block's width is often a template parameter.
    bool is_width = index->operation == OP_SYMBOL || (index->operation == OP_BLOCK_SIZE && !index->number);
    for (int64_t width = power_of_two_at_most(bound); is_width && width <= 2 * bound; width *= 2)
        if (width > LARGEST_USUAL_BLOCK)
            suggest(hints, width, 1);
    if (index->operation != OP_THREAD_INDEX || index->number > 1)
        return;
    int64_t extent = 2 * power_of_two_at_most(bound);
    if (index->number)
        suggest(hints, hints->most[0] < WARP_SIZE ? power_of_two_at_most(hints->most[0]) : WARP_SIZE, extent);
    else if (extent > LARGEST_USUAL_BLOCK)
        suggest(hints, extent, 1);
}

BlockHints block_hints_of(const Graph *graph)
{
    int64_t bound = graph->function->maximum_threads > 0 ? graph->function->maximum_threads : LARGEST_BLOCK;
    BlockHints hints = {.most = {bound, LARGEST_BLOCK, LARGEST_BLOCK}};
    for (const Block *block = graph->blocks.items[0]; block; block = block->post_dominator)
        FOR_EACH (effect, block->effects)
            if ((*effect)->kind == EFFECT_STORE)
                read_store(&hints, (*effect)->operands[0]);
    // Rows are often padded, or have a halo.
    if (hints.most[1] < LARGEST_BLOCK && hints.most[0] < bound)
        suggest(&hints, power_of_two_at_most(hints.most[0]), power_of_two_at_most(hints.most[1]));
    else if ((hints.most[0] % WARP_SIZE == 0 || hints.most[0] < WARP_SIZE) &&
             (hints.most[0] < LARGEST_BLOCK || graph->function->maximum_threads > 0))
        suggest(&hints, hints.most[0], 1);
    FOR_EACH (each, graph->values) {
        const Value *test = *each;
        for (int side = 0; (test->operation == OP_LESS || test->operation == OP_EQUAL) && side < 2; side++)
            if (test->operands[side]->operation == OP_CONSTANT)
                read_comparison(&hints, test->operands[!side], test->operands[side]->number);
    }
    return hints;
}
