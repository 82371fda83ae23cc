// Random kernels, analysed and also run thread by thread: no divergence that a run shows may be missed, and
// each witness must replay. TPCHECK_SOUNDNESS_BATCHES asks for more than the few that run by default.
#include <stdlib.h>

#include "analysis/kernel/facts.h"
#include "tests/harness/graphs.h"
#include "tests/harness/program.h"
#include "tests/harness/random_kernel.h"

enum { KERNELS_PER_BATCH = 50, USUAL_BATCHES = 4 };

static bool has_visit(VisitList visits, Visit wanted)
{
    FOR_EACH (visit, visits)
        if (visit->line == wanted.line && visit->trips == wanted.trips)
            return true;
    return false;
}

static bool are_equal(VisitList left, VisitList right)
{
    for (size_t i = 0; left.count == right.count && i < left.count; i++)
        if (left.items[i].line != right.items[i].line || left.items[i].trips != right.items[i].trips)
            return false;
    return left.count == right.count;
}

static bool ever_diverges(const RandomKernel *kernel)
{
    bool diverges = false;
    for (int n = 0; n <= LARGEST_N && !diverges; n += n < 4 ? 1 : 3) {
        Arena *arena = arena_create();
        for (int setting = 0; setting < (LARGEST_M + 1) * RANDOM_BLOCKS; setting++) {
            int m = setting / RANDOM_BLOCKS, block = setting % RANDOM_BLOCKS;
            VisitList first = run_thread(arena, kernel, block, 0, n, m);
            for (int thread = 1; thread < kernel->threads && !diverges; thread++)
                diverges = !are_equal(first, run_thread(arena, kernel, block, thread, n, m));
        }
        arena_destroy(arena);
    }
    return diverges;
}

static bool replays(const RandomKernel *kernel, const Divergence *divergence)
{
    const Witness *witness = &divergence->witness;
    int arguments[2] = {0, 0};
    FOR_EACH (argument, witness->arguments)
        arguments[argument->parameter] = (int)argument->value;
    VisitList visits[2];
    for (int thread = 0; thread < 2; thread++)
        visits[thread] = run_thread(test_arena(), kernel, (int)witness->block_index[thread][0],
                                    (int)witness->thread_index[thread][0], arguments[0], arguments[1]);
    FOR_EACH (visit, visits[THREAD_FIRST])
        if (visit->line == divergence->site->location.line && !has_visit(visits[THREAD_SECOND], *visit))
            return true;
    return false;
}

START_TEST(analysis_and_interpreter_agree)
{
    Arena *arena = test_arena();
    Text source = {.arena = arena};
    RandomKernel kernels[KERNELS_PER_BATCH];
    size_t starts[KERNELS_PER_BATCH + 1] = {0};
    unsigned line = 0, first_lines[KERNELS_PER_BATCH];
    for (int i = 0; i < KERNELS_PER_BATCH; i++) {
        first_lines[i] = line + 1;
        kernels[i] = random_kernel(arena, (uint64_t)_i * KERNELS_PER_BATCH + (uint64_t)i + 1, &source, &line);
        starts[i + 1] = source.length;
    }
    const KernelFacts *facts =
        kernel_facts_find(arena, graphs_of(text_string(&source)),
                          (KernelQuestions){.divergences = true, .harmless_returns = true});
    int divergent = 0;
    for (int i = 0; i < KERNELS_PER_BATCH; i++) {
        const char *text = text_copy_bytes(arena, source.bytes + starts[i], starts[i + 1] - starts[i]);
        bool is_reported = false;
        FOR_EACH (divergence, facts->divergences) {
            if (divergence->witness.launch->graph->function->location.line != first_lines[i])
                continue;
            is_reported = true;
            ck_assert_msg(divergence->is_undecided || replays(&kernels[i], divergence),
                          "the witness for line %u does not replay:\n%s",
                          divergence->site->location.line - first_lines[i] + 1, text);
        }
        ck_assert_msg(is_reported || !ever_diverges(&kernels[i]), "a divergence was missed:\n%s", text);
        divergent += is_reported;
    }
    // The generator has to keep making both kinds.
    ck_assert(divergent > 0 && divergent < KERNELS_PER_BATCH);
}
END_TEST

void add_tests(TCase *tests)
{
    const char *batches = getenv("TPCHECK_SOUNDNESS_BATCHES");
    tcase_add_loop_test(tests, analysis_and_interpreter_agree, 0,
                        batches ? (int)strtol(batches, NULL, 10) : USUAL_BATCHES);
}
