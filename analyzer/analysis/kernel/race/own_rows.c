// Telling when two threads only meet because a guessed length or index ran past the row that each has to
// itself, as in `scratch[threadIdx.x][i]`.
#include "analysis/kernel/race/trials.h"

enum { SHORTEST_ROW = 8, MOST_TERMS = 32 };

// An address as `owner * stride + offset`, plus terms that are the same for all threads.
typedef struct {
    const Value *owner;
    int owner_count, term_count;
    uint64_t stride, offset;
    uint64_t longest_step; // of the other terms; one as long as a row is meant to pick another row
} Row;

static void add_to_row(const Launch *launch, Row *row, const Value *value, uint64_t factor)
{
    int64_t number = 0;
    if (++row->term_count > MOST_TERMS) {
        row->longest_step = UINT64_MAX;
    } else if (value_is_constant(value, &number)) {
        row->offset += factor * (uint64_t)number;
    } else if (value->operation == OP_ADD) {
        add_to_row(launch, row, value->operands[0], factor);
        add_to_row(launch, row, value->operands[1], factor);
    } else if (value->operation == OP_MULTIPLY && value_is_constant(value->operands[1], &number)) {
        add_to_row(launch, row, value->operands[0], factor * (uint64_t)number);
    } else if (launch->uniformity->values[value->id] & ON_THREAD) {
        row->owner = value;
        row->owner_count++;
        row->stride = factor;
    } else if (factor > row->longest_step) {
        row->longest_step = factor;
    }
}

static bool is_own_row(const Row *row)
{
    return row->owner_count == 1 && row->owner->operation == OP_THREAD_INDEX &&
           row->longest_step < row->stride;
}

static bool rests_on_guess(const BlockRaceSearch *search, const Value *value)
{
    PositionList sizes = {0};
    add_sizes_behind(search->space, value, &(Map){0}, &sizes);
    return sizes.count || search->slice->values[value->id].comes_from_guess;
}

static bool walks_by_guess(const BlockRaceSearch *search, const Access *access)
{
    FOR_EACH (branch, search->slice->blocks[access->effect->block->id].controllers)
        if ((*branch)->loop == access->address->loop && branch_exit_side(*branch) >= 0 &&
            rests_on_guess(search, (*branch)->condition))
            return true;
    return rests_on_guess(search, access->address);
}

// Threads that differ only along another axis share the row itself.
static bool have_other_rows(BlockShape shape, const Collision *collision, int64_t axis)
{
    int64_t step = 1;
    for (int i = 0; i < axis; i++)
        step *= shape.extents[i];
    return collision->earlier.thread / step % shape.extents[axis] !=
           collision->later.thread / step % shape.extents[axis];
}

bool overruns_own_row(const BlockRaceSearch *search, BlockShape shape, const Collision *collision)
{
    const Access *one = collision->earlier.access, *other = collision->later.access;
    Row first = {0}, second = {0};
    add_to_row(search->slice->launch, &first, one->address, 1);
    add_to_row(search->slice->launch, &second, other->address, 1);
    if (!is_own_row(&first) || !is_own_row(&second) || first.owner != second.owner ||
        first.stride != second.stride)
        return false;
    int64_t smaller = one->size < other->size ? one->size : other->size;
    uint64_t apart =
        first.offset < second.offset ? second.offset - first.offset : first.offset - second.offset;
    return have_other_rows(shape, collision, first.owner->number) && smaller &&
           first.stride >= SHORTEST_ROW * (uint64_t)smaller && apart < first.stride &&
           (collision->has_loaded_index || walks_by_guess(search, one) || walks_by_guess(search, other));
}
