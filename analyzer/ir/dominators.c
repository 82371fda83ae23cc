// Dominators and post-dominators, by intersecting paths up the tree (Cooper, Harvey and Kennedy).
#include "ir/dominators.h"

#include "ir/shape.h"

static void find_forward(Arena *scratch, Graph *graph)
{
    size_t count = graph->blocks.count;
    // The blocks are in order and every loop is natural, so one pass is enough.
    FOR_EACH (block, graph->blocks)
        FOR_EACH (from, (*block)->predecessors) {
            Block *one = *from, *other = (*block)->dominator;
            if (one->id >= (*block)->id)
                continue;
            while (other && one != other)
                if (one->id > other->id)
                    one = one->dominator;
                else
                    other = other->dominator;
            (*block)->dominator = one;
        }
    int *sizes = ARENA_ARRAY(scratch, int, count), *next = ARENA_ARRAY(scratch, int, count);
    for (size_t i = count - 1; i > 0; i--)
        sizes[graph->blocks.items[i]->dominator->id] += sizes[i] + 1;
    FOR_EACH (each, graph->blocks) {
        Block *block = *each;
        if (block->dominator) {
            block->dominator_entry = next[block->dominator->id];
            next[block->dominator->id] += sizes[block->id] + 1;
        }
        block->dominator_exit = block->dominator_entry + sizes[block->id];
        next[block->id] = block->dominator_entry + 1;
    }
}

// Visits the blocks backwards from one that ends the graph, and appends them in postorder.
static void order_backwards(Arena *scratch, const Graph *graph, int start, size_t *visits, IndexList *order)
{
    IndexList stack = {0};
    VECTOR_PUSH(scratch, stack, start);
    visits[start] = 1;
    while (stack.count) {
        const Block *block = graph->blocks.items[VECTOR_LAST(stack)];
        size_t next = visits[block->id]++ - 1;
        if (next >= block->predecessors.count) {
            VECTOR_PUSH(scratch, *order, block->id);
            stack.count--;
        } else if (!visits[block->predecessors.items[next]->id]) {
            visits[block->predecessors.items[next]->id] = 1;
            VECTOR_PUSH(scratch, stack, block->predecessors.items[next]->id);
        }
    }
}

static int intersect(const int *parents, const int *ranks, int one, int other)
{
    while (one != other)
        if (ranks[one] < ranks[other])
            one = parents[one];
        else
            other = parents[other];
    return one;
}

static void find_backward(Arena *scratch, Graph *graph)
{
    int end = (int)graph->blocks.count;
    size_t *visits = ARENA_ARRAY(scratch, size_t, graph->blocks.count);
    bool *is_last = ARENA_ARRAY(scratch, bool, graph->blocks.count);
    IndexList order = {0};
    // First the real ends; then each endless loop is taken to end at its latch.
    for (int pass = 0; pass < 2; pass++)
        for (int i = end - 1; i >= 0; i--) {
            const Block *block = graph->blocks.items[i];
            if (!visits[i] && (pass || !block->successor_count)) {
                is_last[i] = true;
                order_backwards(scratch, graph, i, visits, &order);
            }
        }
    int *ranks = ARENA_ARRAY(scratch, int, graph->blocks.count + 1),
        *parents = ARENA_ARRAY(scratch, int, graph->blocks.count + 1);
    FOR_EACH (id, order) {
        ranks[*id] = (int)(id - order.items);
        parents[*id] = is_last[*id] ? end : -1;
    }
    ranks[end] = parents[end] = end;
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = order.count; i > 0; i--) {
            const Block *block = graph->blocks.items[order.items[i - 1]];
            int parent = is_last[block->id] ? end : -1;
            for (int next = 0; next < block->successor_count; next++) {
                int successor = block->successors[next]->id;
                if (parents[successor] >= 0)
                    parent = parent < 0 ? successor : intersect(parents, ranks, parent, successor);
            }
            changed |= parent != parents[block->id];
            parents[block->id] = parent;
        }
    }
    FOR_EACH (block, graph->blocks)
        (*block)->post_dominator =
            parents[(*block)->id] == end ? NULL : graph->blocks.items[parents[(*block)->id]];
}

void find_dominators(Arena *scratch, Graph *graph)
{
    find_forward(scratch, graph);
    find_backward(scratch, graph);
}
