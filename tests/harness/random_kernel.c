// Generating random kernels, and interpreting them. The interpreter shares nothing with the analyzer.
#include "tests/harness/random_kernel.h"

enum { THREAD, BLOCK, N, M, FIRST_LOCAL, MOST_VARIABLES = 64 };

typedef enum {
    NUMBER,
    VARIABLE,
    BINARY,
    ASSIGN,
    IF,
    FOR,
    HALVING,
    BARRIER,
    BREAK,
    CONTINUE,
    RETURN,
    LOAD,
    STORE
} Kind;

// An expression, or a statement with the one after it.
typedef struct Node {
    Kind kind;
    int number; // the constant, the variable, the operator's character, or the line of a barrier or an access
    int step;
    const struct Node *left, *right, *body, *otherwise, *next;
} Node;

typedef struct {
    Arena *arena;
    uint64_t state;
    Text *source;
    unsigned *line;
    int variables, first_assignable, loops;
    bool uses_memory;
    int branches; // around the statement, other than loops that every thread takes alike
} Generator;

static int pick(Generator *generator, int count)
{
    generator->state = generator->state * 6364136223846793005U + 1442695040888963407U;
    return (int)(generator->state >> 33) % count;
}

static const Node *add(Generator *generator, Node node)
{
    return arena_copy(generator->arena, &node, sizeof node);
}

static const Node *number(Generator *generator)
{
    static const int numbers[] = {1, 2, 3, 4, 8, 16, 31, 32, 48, 64};
    return add(generator, (Node){.kind = NUMBER, .number = numbers[pick(generator, COUNT_OF(numbers))]});
}

static const Node *expression(Generator *generator, int depth)
{
    if (!depth || !pick(generator, 3))
        return pick(generator, 4)
                   ? add(generator, (Node){.kind = VARIABLE, .number = pick(generator, generator->variables)})
                   : number(generator);
    int choice = pick(generator, 7);
    Node node = {.kind = BINARY, .number = "+-*/%&^"[choice], .left = expression(generator, depth - 1)};
    node.right = choice < 2           ? expression(generator, depth - 1)
                 : node.number == '*' ? add(generator, (Node){.kind = NUMBER, .number = 2})
                                      : number(generator);
    return add(generator, node);
}

// 'a' and 'o' are && and ||.
static const Node *condition(Generator *generator, int depth)
{
    Node node = {.kind = BINARY, .number = "<<>=ao"[pick(generator, depth ? 6 : 4)]};
    node.left = node.number >= 'a' ? condition(generator, depth - 1) : expression(generator, 2);
    node.right = node.number >= 'a' ? condition(generator, depth - 1) : expression(generator, 1);
    return add(generator, node);
}

static const char *spell(Arena *arena, const Node *node)
{
    if (node->kind != BINARY)
        return text_format(arena, node->kind == NUMBER ? "%d" : "v%d", node->number);
    const char *sign = node->number == 'a'   ? "&&"
                       : node->number == 'o' ? "||"
                       : node->number == '=' ? "=="
                                             : text_format(arena, "%c", node->number);
    return text_format(arena, "(%s %s %s)", spell(arena, node->left), sign, spell(arena, node->right));
}

static void put_line(Generator *generator, const char *text)
{
    text_append(generator->source, "%s\n", text);
    ++*generator->line;
}

static const Node *statements(Generator *generator, int depth, int count);

// A loop carries nothing but its counter from trip to trip, which is what the encoding follows exactly.
static void loop(Generator *generator, Node *node, int depth)
{
    Arena *arena = generator->arena;
    Generator outside = *generator;
    node->left = expression(generator, 1);
    node->right = expression(generator, 1);
    node->step = (int[]){3, 16, 32}[pick(generator, 3)];
    int counter = node->number = generator->variables++;
    put_line(generator, node->kind == FOR ? text_format(arena, "for (int v%d = %s; v%d < %s; v%d += %d) {",
                                                        counter, spell(arena, node->left), counter,
                                                        spell(arena, node->right), counter, node->step)
                                          : text_format(arena, "for (int v%d = 32; v%d > 0; v%d /= 2) {",
                                                        counter, counter, counter));
    generator->first_assignable = generator->variables;
    generator->loops++;
    generator->branches += node->kind == FOR;
    node->body = statements(generator, depth - 1, 1 + pick(generator, 3));
    put_line(generator, "}");
    outside.state = generator->state;
    *generator = outside;
}

// Each store writes a value of its own, so that no two are equal.
static void memory_access(Generator *generator, Node *node)
{
    Arena *arena = generator->arena;
    const Node *thread = add(generator, (Node){.kind = VARIABLE, .number = THREAD});
    node->left = !pick(generator, 3)
                     ? thread
                     : add(generator, (Node){.kind = BINARY,
                                             .number = "+^"[pick(generator, 2)],
                                             .left = thread,
                                             .right = pick(generator, 2) ? number(generator)
                                                                         : expression(generator, 1)});
    node->number = (int)*generator->line + 1;
    const char *place = text_format(arena, "cells[%s & %d]", spell(arena, node->left), RANDOM_CELLS - 1);
    put_line(generator, node->kind == LOAD ? text_format(arena, "sum += %s;", place)
                                           : text_format(arena, "%s = v%d + %d * %d;", place, THREAD,
                                                         RANDOM_CELLS, node->number));
}

static void statement(Generator *generator, Node *node, int depth)
{
    Arena *arena = generator->arena;
    static const Kind kinds[] = {BARRIER, BARRIER, ASSIGN, ASSIGN, IF, IF, IF, FOR, HALVING};
    node->kind = kinds[pick(generator, !depth ? 4 : generator->loops > 1 ? 7 : 9)];
    // Most kernels with memory should have no divergent barrier, or there would be little to compare.
    if (generator->uses_memory && node->kind == BARRIER && (generator->branches || pick(generator, 2)))
        node->kind = pick(generator, 2) ? LOAD : STORE;
    if (node->kind == LOAD || node->kind == STORE) {
        memory_access(generator, node);
    } else if (node->kind == BARRIER) {
        put_line(generator, "__syncthreads();");
        node->number = (int)*generator->line;
    } else if (node->kind == ASSIGN) {
        node->left = expression(generator, 2);
        node->number = generator->first_assignable +
                       pick(generator, generator->variables - generator->first_assignable + 1);
        put_line(generator,
                 text_format(arena, "%sv%d = %s;", node->number == generator->variables ? "int " : "",
                             node->number, spell(arena, node->left)));
        generator->variables += node->number == generator->variables;
    } else if (node->kind == IF) {
        node->left = condition(generator, 1);
        put_line(generator, text_format(arena, "if %s {", spell(arena, node->left)));
        Kind jump = (Kind[]){RETURN, BREAK, CONTINUE}[pick(generator, generator->loops ? 3 : 1)];
        bool jumps = !pick(generator, 4) && !generator->uses_memory;
        generator->branches++;
        node->body = jumps ? add(generator, (Node){.kind = jump})
                           : statements(generator, depth - 1, 1 + pick(generator, 2));
        put_line(generator, !jumps           ? "} else {"
                            : jump == RETURN ? "return; } else {"
                            : jump == BREAK  ? "break; } else {"
                                             : "continue; } else {");
        node->otherwise = statements(generator, depth - 1, pick(generator, 2));
        generator->branches--;
        put_line(generator, "}");
    } else {
        loop(generator, node, depth);
    }
}

static const Node *statements(Generator *generator, int depth, int count)
{
    if (!count)
        return NULL;
    int variables = generator->variables;
    Node node = {0};
    statement(generator, &node, depth);
    node.next = statements(generator, depth, count - 1);
    generator->variables = variables;
    return add(generator, node);
}

RandomKernel random_kernel(Arena *arena, uint64_t seed, bool uses_memory, Text *source, unsigned *line)
{
    Generator generator = {
        arena, seed * 0x9e3779b97f4a7c15U, source, line, FIRST_LOCAL, FIRST_LOCAL, 0, uses_memory, 0};
    RandomKernel kernel = {.threads = (int[]){16, 32, 48, 64}[pick(&generator, 4)]};
    unsigned long long name = seed;
    put_line(&generator,
             text_format(arena,
                         "__global__ void k%llu(int v%d, int v%d) { int v%d = threadIdx.x, v%d = blockIdx.x;",
                         name, N, M, THREAD, BLOCK));
    if (uses_memory)
        put_line(&generator, text_format(arena, "__shared__ int cells[%d]; int sum = 0;", RANDOM_CELLS));
    kernel.body = uses_memory ? statements(&generator, 2, 5) : statements(&generator, 3, 3);
    put_line(
        &generator,
        text_format(
            arena,
            "} void run%llu(unsigned n, unsigned m) { if (n <= %d && m <= %d) k%llu<<<%d, %d>>>(n, m); }",
            name, LARGEST_N, LARGEST_M, name, RANDOM_BLOCKS, kernel.threads));
    return kernel;
}

typedef struct {
    Arena *arena;
    int variables[MOST_VARIABLES];
    ThreadTrace trace;
} Thread;

static int value_of(const Thread *thread, const Node *node)
{
    if (node->kind != BINARY)
        return node->kind == NUMBER ? node->number : thread->variables[node->number];
    int left = value_of(thread, node->left), right = value_of(thread, node->right);
    switch (node->number) {
    // clang-format off
    case '+': return left + right;
    case '-': return left - right;
    case '*': return left * right;
    case '/': return right ? left / right : 0;
    case '%': return right ? left % right : 0;
    case '&': return left & right;
    case '^': return left ^ right;
    case '<': return left < right;
    case '>': return left > right;
    case '=': return left == right;
    case 'a': return left && right;
    default: return left || right;
        // clang-format on
    }
}

static Kind run(Thread *thread, const Node *node, uint64_t trips);

static Kind run_loop(Thread *thread, const Node *node, uint64_t trips)
{
    int *counter = &thread->variables[node->number];
    *counter = node->kind == FOR ? value_of(thread, node->left) : 32;
    for (uint64_t trip = 1; node->kind == FOR ? *counter < value_of(thread, node->right) : *counter > 0;
         trip++) {
        Kind ending = run(thread, node->body, trips << 16 | trip);
        if (ending == BREAK || ending == RETURN)
            return ending == RETURN ? RETURN : NUMBER;
        *counter = node->kind == FOR ? *counter + node->step : *counter / 2;
    }
    return NUMBER;
}

// Returns the jump that ended the statements, or NUMBER for none.
static Kind run(Thread *thread, const Node *node, uint64_t trips)
{
    Kind ending = NUMBER;
    for (; node && ending == NUMBER; node = node->next)
        if (node->kind == BARRIER)
            VECTOR_PUSH(thread->arena, thread->trace.barriers, (Visit){(unsigned)node->number, trips});
        else if (node->kind == LOAD || node->kind == STORE)
            VECTOR_PUSH(thread->arena, thread->trace.accesses,
                        (CellAccess){(unsigned)node->number,
                                     value_of(thread, node->left) & (RANDOM_CELLS - 1),
                                     thread->trace.barriers.count, node->kind == STORE});
        else if (node->kind == ASSIGN)
            thread->variables[node->number] = value_of(thread, node->left);
        else if (node->kind == IF)
            ending = run(thread, value_of(thread, node->left) ? node->body : node->otherwise, trips);
        else
            ending = node->kind == FOR || node->kind == HALVING ? run_loop(thread, node, trips) : node->kind;
    return ending;
}

ThreadTrace run_thread(Arena *arena, const RandomKernel *kernel, int block, int thread, int n, int m)
{
    Thread state = {.arena = arena, .variables = {[THREAD] = thread, [BLOCK] = block, [N] = n, [M] = m}};
    run(&state, kernel->body, 0);
    return state.trace;
}
