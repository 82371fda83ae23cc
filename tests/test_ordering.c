// Paths between the effects of random kernels, against a plain search over single effects.
#include "analysis/kernel/ordering.h"
#include "support/text.h"
#include "tests/harness/graphs.h"
#include "tests/harness/program.h"

enum { STATEMENTS = 14, DEEPEST = 3 };

static unsigned next_random(uint32_t *seed, unsigned range)
{
    *seed = *seed * 1664525 + 1013904223;
    return (*seed >> 16) % range;
}

static void write_statements(Text *text, uint32_t *seed, int count, int depth)
{
    static const char *const simple[] = {"p[0] = 1;", "__syncthreads();", "__threadfence();",
                                         "if (p[1]) return;"};
    for (int i = 0; i < count; i++) {
        unsigned choice = next_random(seed, COUNT_OF(simple) + (depth < DEEPEST ? 2 : 0));
        if (choice < COUNT_OF(simple)) {
            text_append(text, "%s\n", simple[choice]);
            continue;
        }
        text_append(text, "%s (p[2]) {\n", choice == COUNT_OF(simple) ? "if" : "while");
        write_statements(text, seed, 2, depth + 1);
        text_append(text, "}\n");
    }
}

static bool is_fence(const Effect *effect)
{
    return effect->kind == EFFECT_FENCE;
}

typedef struct {
    const Effect *to;
    bool *is_seen; // by Block.id, and whether a fence was passed
} PlainSearch;

// Whether a path with a fence and no barrier leads on from this place in the block.
static bool finds_path(const PlainSearch *search, const Block *block, size_t next, bool has_fence)
{
    for (; next < block->effects.count; next++) {
        const Effect *effect = block->effects.items[next];
        if (effect == search->to && has_fence)
            return true;
        if (may_order_block(effect))
            return false;
        has_fence |= is_fence(effect);
    }
    for (int i = 0; i < block->successor_count; i++) {
        bool *is_seen = &search->is_seen[2 * block->successors[i]->id + has_fence];
        if (*is_seen)
            continue;
        *is_seen = true;
        if (finds_path(search, block->successors[i], 0, has_fence))
            return true;
    }
    return false;
}

START_TEST(paths_agree_with_a_plain_search)
{
    Arena *arena = test_arena();
    uint32_t seed = (uint32_t)_i;
    Text source = {.arena = arena};
    text_append(&source, "__global__ void k(volatile int *p) {\np[0] = 0;\n");
    write_statements(&source, &seed, STATEMENTS, 0);
    text_append(&source, "}");
    const Graph *graph = device_graph_of(text_string(&source));
    Ordering *ordering = ordering_create(arena, graph);
    EffectList stores = effects_of(graph, EFFECT_STORE);
    FOR_EACH (from, stores)
        FOR_EACH (to, stores) {
            const Block *block = (*from)->block;
            size_t next = (size_t)((*from)->id - block->effects.items[0]->id) + 1;
            for (int is_wanted = 0; is_wanted < 2; is_wanted++) {
                PlainSearch search = {*to, ARENA_ARRAY(arena, bool, 2 * graph->blocks.count)};
                bool answer = is_wanted
                                  ? ordering_between(ordering, *from, *to, is_fence, may_order_block) != NULL
                                  : ordering_reaches(ordering, *from, *to, may_order_block);
                ck_assert_msg(answer == finds_path(&search, block, next, !is_wanted),
                              "lines %u and %u of\n%s", (*from)->location.line, (*to)->location.line,
                              text_string(&source));
            }
        }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, paths_agree_with_a_plain_search, 0, 12);
}
