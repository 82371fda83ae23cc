// Ordering a lowered function's blocks and finding its natural loops.
#include "ir/shape.h"

enum { MOST_COPIED_BLOCKS = 24 };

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

// Visiting the second successor first keeps the reverse order close to the source's.
static IndexList postorder(Arena *arena, const Shape *shape, bool second_first)
{
    IndexList order = {0}, stack = {0};
    int *visits = ARENA_ARRAY(arena, int, shape->blocks.count);
    VECTOR_PUSH(arena, stack, 0);
    visits[0] = 1;
    while (stack.count) {
        int index = VECTOR_LAST(stack);
        const CodeBlock *block = &shape->blocks.items[index];
        int slot = code_successor_count(block) - visits[index]++;
        slot = slot < 0 || second_first ? slot : code_successor_count(block) - 1 - slot;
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

static void find_loops(Arena *arena, Shape *shape, bool second_first)
{
    size_t count = shape->blocks.count;
    shape->whole = (CodeLoop){0};
    shape->whole.header = -1;
    shape->loops = ARENA_ARRAY(arena, CodeLoop *, count);
    shape->ranks = ARENA_ARRAY(arena, int, count);
    for (size_t i = 0; i < count; i++) {
        shape->loops[i] = &shape->whole;
        shape->ranks[i] = -1;
    }
    IndexList order = postorder(arena, shape, second_first),
              *predecessors = ARENA_ARRAY(arena, IndexList, count);
    FOR_EACH (index, order) {
        const CodeBlock *block = &shape->blocks.items[*index];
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
}

bool shape_follows(const Shape *shape, int from, int target)
{
    return shape->ranks[target] > shape->ranks[from] ||
           (shape->loops[target]->header == target &&
            code_loop_contains(shape->loops[target], shape->loops[from]));
}

// Returns the successor that goes back into a cycle which is no natural loop, or NULL.
static int *find_stray_edge(Shape *shape)
{
    FOR_EACH (block, shape->blocks) {
        int from = (int)(block - shape->blocks.items);
        for (int slot = 0; shape->ranks[from] >= 0 && slot < code_successor_count(block); slot++)
            if (!shape_follows(shape, from, block->successors[slot]))
                return &block->successors[slot];
    }
    return NULL;
}

// Two copies of a barrier would look like two barriers.
static bool may_synchronize(const Function *function, const CodeBlock *block)
{
    FOR_EACH (result, block->instructions) {
        const Instruction *instruction = &function->instructions.items[*result];
        if (instruction->opcode == CODE_SYNC ||
            (instruction->opcode == CODE_CALL && !instruction->callee->is_library))
            return true;
    }
    return false;
}

// Gives each stray edge a copy of its target, until every cycle has one way in.
static bool split_entries(Arena *arena, Shape *shape, const Function *function, bool second_first)
{
    shape->blocks.items =
        arena_copy(arena, function->blocks.items, function->blocks.count * sizeof(CodeBlock));
    shape->blocks.count = shape->blocks.capacity = function->blocks.count;
    for (int copies = 0; copies < MOST_COPIED_BLOCKS; copies++) {
        find_loops(arena, shape, second_first);
        int *edge = find_stray_edge(shape);
        if (!edge)
            return true;
        CodeBlock copy = shape->blocks.items[*edge];
        if (function->runs_on_device && may_synchronize(function, &copy))
            return false;
        *edge = (int)shape->blocks.count;
        VECTOR_PUSH(arena, shape->blocks, copy);
    }
    return false;
}

const Shape *shape_of(Arena *arena, const Function *function)
{
    Shape *plain = ARENA_NEW(arena, Shape);
    plain->blocks.items = function->blocks.items;
    plain->blocks.count = function->blocks.count;
    find_loops(arena, plain, true);
    FOR_EACH (instruction, function->instructions)
        plain->configures_launch |=
            instruction->opcode == CODE_LAUNCH && instruction->number == LAUNCH_WITH_ATTRIBUTES;
    if (!find_stray_edge(plain))
        return plain;
    Shape *split = arena_copy(arena, plain, sizeof *plain);
    return split_entries(arena, split, function, false) || split_entries(arena, split, function, true)
               ? split
               : plain;
}
