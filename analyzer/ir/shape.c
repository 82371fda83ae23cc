// Ordering a lowered function's blocks and finding its natural loops.
#include "ir/shape.h"

int code_successor_count(const CodeBlock *block)
{
    return block->ending == END_BRANCH ? 2 : block->ending == END_JUMP;
}

bool code_loop_contains(const CodeLoop *outer, const CodeLoop *inner)
{
    while (inner && inner != outer)
        inner = inner->parent;
    return inner != NULL;
}

// The second successor is visited first, which keeps the reverse order close to the source's.
static IndexList postorder(Arena *arena, const Function *function)
{
    IndexList order = {0}, stack = {0};
    int *visits = ARENA_ARRAY(arena, int, function->blocks.count);
    VECTOR_PUSH(arena, stack, 0);
    visits[0] = 1;
    while (stack.count) {
        int index = VECTOR_LAST(stack);
        const CodeBlock *block = &function->blocks.items[index];
        int slot = code_successor_count(block) - visits[index]++;
        if (slot < 0) {
            VECTOR_PUSH(arena, order, index);
            stack.count--;
        } else if (!visits[block->successors[slot]]) {
            visits[block->successors[slot]] = 1;
            VECTOR_PUSH(arena, stack, block->successors[slot]);
        }
    }
    return order;
}

// A cycle that can be entered in the middle is no natural loop, and gets none.
static void find_loop(Arena *arena, Shape *shape, const IndexList *predecessors, int header, int *marks)
{
    IndexList body = {0};
    marks[header] = header + 1;
    bool has_back_edge = false;
    for (size_t next = 0, at = (size_t)header;; at = (size_t)body.items[next++]) {
        FOR_EACH (from, predecessors[at]) {
            if (shape->ranks[*from] < shape->ranks[header] && at == (size_t)header)
                continue;
            if (shape->ranks[*from] < shape->ranks[header])
                return;
            has_back_edge = true;
            if (marks[*from] != header + 1)
                VECTOR_PUSH(arena, body, *from);
            marks[*from] = header + 1;
        }
        if (next == body.count)
            break;
    }
    if (!has_back_edge)
        return;
    CodeLoop *loop = ARENA_NEW(arena, CodeLoop);
    *loop = (CodeLoop){.header = header, .parent = shape->loops[header], .is_innermost = true};
    loop->parent->is_innermost = false;
    shape->loops[header] = loop;
    FOR_EACH (block, body)
        shape->loops[*block] = loop;
}

const Shape *shape_of(Arena *arena, const Function *function)
{
    size_t count = function->blocks.count;
    Shape *shape = ARENA_NEW(arena, Shape);
    shape->whole.header = -1;
    shape->loops = ARENA_ARRAY(arena, CodeLoop *, count);
    shape->ranks = ARENA_ARRAY(arena, int, count);
    for (size_t i = 0; i < count; i++) {
        shape->loops[i] = &shape->whole;
        shape->ranks[i] = -1;
    }
    IndexList order = postorder(arena, function), *predecessors = ARENA_ARRAY(arena, IndexList, count);
    FOR_EACH (index, order) {
        const CodeBlock *block = &function->blocks.items[*index];
        shape->ranks[*index] = (int)(&VECTOR_LAST(order) - index);
        for (int slot = 0; slot < code_successor_count(block); slot++)
            VECTOR_PUSH(arena, predecessors[block->successors[slot]], *index);
    }
    // Outer headers come first, so each loop narrows what the one around it claimed.
    int *marks = ARENA_ARRAY(arena, int, count);
    for (size_t i = order.count; i > 0; i--)
        find_loop(arena, shape, predecessors, order.items[i - 1], marks);
    for (size_t i = order.count; i > 0; i--) {
        int index = order.items[i - 1];
        CodeLoop *loop = shape->loops[index];
        VECTOR_PUSH(arena, loop->members, index);
        if (loop->header == index)
            VECTOR_PUSH(arena, loop->parent->members, index);
        FOR_EACH (from, predecessors[index])
            for (CodeLoop *left = shape->loops[*from]; !code_loop_contains(left, loop); left = left->parent)
                if (!left->exits.count || VECTOR_LAST(left->exits) != index)
                    VECTOR_PUSH(arena, left->exits, index);
    }
    return shape;
}
