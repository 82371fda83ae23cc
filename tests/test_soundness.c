// Random kernels, analysed and also run thread by thread: no divergence that a run shows may be missed, few
// races may, and each witness must replay. TPCHECK_SOUNDNESS_BATCHES asks for more than the few that run by
// default.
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
            VisitList first = run_thread(arena, kernel, block, 0, n, m).barriers;
            for (int thread = 1; thread < kernel->threads && !diverges; thread++)
                diverges = !are_equal(first, run_thread(arena, kernel, block, thread, n, m).barriers);
        }
        arena_destroy(arena);
    }
    return diverges;
}

static ThreadTrace run_witness(const RandomKernel *kernel, const Witness *witness, ThreadName thread)
{
    int arguments[2] = {0, 0};
    FOR_EACH (argument, witness->arguments)
        arguments[argument->parameter] = (int)argument->value;
    return run_thread(test_arena(), kernel, (int)witness->block_index[thread][0],
                      (int)witness->thread_index[thread][0], arguments[0], arguments[1]);
}

static bool replays(const RandomKernel *kernel, const Divergence *divergence)
{
    VisitList visits[2] = {run_witness(kernel, &divergence->witness, THREAD_FIRST).barriers,
                           run_witness(kernel, &divergence->witness, THREAD_SECOND).barriers};
    FOR_EACH (visit, visits[THREAD_FIRST])
        if (visit->line == divergence->site->location.line && !has_visit(visits[THREAD_SECOND], *visit))
            return true;
    return false;
}

typedef struct {
    RandomKernel kernel;
    unsigned first_line;
    const char *text;
} Sample;

static UnitGraphs *generate(int batch, bool uses_memory, Sample samples[KERNELS_PER_BATCH])
{
    Arena *arena = test_arena();
    Text source = {.arena = arena};
    unsigned line = 0;
    for (int i = 0; i < KERNELS_PER_BATCH; i++) {
        size_t start = source.length;
        samples[i].first_line = line + 1;
        samples[i].kernel = random_kernel(arena, (uint64_t)batch * KERNELS_PER_BATCH + (uint64_t)i + 1,
                                          uses_memory, &source, &line);
        samples[i].text = text_copy_bytes(arena, source.bytes + start, source.length - start);
    }
    return graphs_of(text_string(&source));
}

static bool is_about(const Witness *witness, const Sample *sample)
{
    return witness->launch->graph->function->location.line == sample->first_line;
}

START_TEST(divergences_agree_with_the_interpreter)
{
    Sample samples[KERNELS_PER_BATCH];
    const KernelFacts *facts =
        kernel_facts_find(test_arena(), generate(_i, false, samples),
                          (KernelQuestions){.divergences = true, .harmless_returns = true});
    int divergent = 0;
    for (const Sample *sample = samples; sample < samples + KERNELS_PER_BATCH; sample++) {
        bool is_reported = false;
        FOR_EACH (divergence, facts->divergences) {
            if (!is_about(&divergence->witness, sample))
                continue;
            is_reported = true;
            ck_assert_msg(divergence->is_undecided || replays(&sample->kernel, divergence),
                          "the witness for line %u does not replay:\n%s",
                          divergence->site->location.line - sample->first_line + 1, sample->text);
        }
        ck_assert_msg(is_reported || !ever_diverges(&sample->kernel), "a divergence was missed:\n%s",
                      sample->text);
        divergent += is_reported;
    }
    // The generator has to keep making both kinds.
    ck_assert(divergent > 0 && divergent < KERNELS_PER_BATCH);
}
END_TEST

// Lines of 0 stand for any.
static bool collide(const ThreadTrace *first, unsigned first_line, const ThreadTrace *second,
                    unsigned second_line)
{
    FOR_EACH (one, first->accesses)
        FOR_EACH (other, second->accesses)
            if (one->cell == other->cell && one->epoch == other->epoch && (one->writes || other->writes) &&
                (!first_line || (one->line == first_line && other->line == second_line)))
                return true;
    return false;
}

static bool race_replays(const RandomKernel *kernel, const Race *race)
{
    const Witness *witness = &race->witness;
    ThreadTrace traces[2] = {run_witness(kernel, witness, THREAD_FIRST),
                             run_witness(kernel, witness, THREAD_SECOND)};
    return witness_rank(witness, THREAD_FIRST) != witness_rank(witness, THREAD_SECOND) &&
           collide(&traces[0], race->earlier.effect->location.line, &traces[1],
                   race->later.effect->location.line);
}

static bool races_with(const RandomKernel *kernel, int n, int m)
{
    Arena *arena = arena_create();
    ThreadTrace *traces = ARENA_ARRAY(arena, ThreadTrace, (size_t)kernel->threads);
    bool races = false;
    for (int thread = 0; thread < kernel->threads && !races; thread++) {
        traces[thread] = run_thread(arena, kernel, 0, thread, n, m);
        for (int other = 0; other < thread && !races; other++)
            races = collide(&traces[other], 0, &traces[thread], 0);
    }
    arena_destroy(arena);
    return races;
}

// A race that only some arguments give may be taken for a misfit of the launch, so those are not demanded.
static bool always_races(const RandomKernel *kernel)
{
    return races_with(kernel, 1, 1) && races_with(kernel, 16, 2) && races_with(kernel, 32, LARGEST_M) &&
           races_with(kernel, 64, LARGEST_M) && races_with(kernel, LARGEST_N, 3);
}

START_TEST(races_agree_with_the_interpreter)
{
    Sample samples[KERNELS_PER_BATCH];
    const KernelFacts *facts =
        kernel_facts_find(test_arena(), generate(_i, true, samples), (KernelQuestions){.races = true});
    int racy = 0, missed = 0;
    const char *example = "";
    for (const Sample *sample = samples; sample < samples + KERNELS_PER_BATCH; sample++) {
        bool is_reported = false;
        FOR_EACH (race, facts->races) {
            if (!is_about(&race->witness, sample))
                continue;
            is_reported = true;
            ck_assert_msg(race_replays(&sample->kernel, race), "the witness for line %u does not replay:\n%s",
                          race->later.effect->location.line - sample->first_line + 1, sample->text);
        }
        bool is_racy = always_races(&sample->kernel);
        racy += is_racy;
        missed += is_racy && !is_reported;
        example = is_racy && !is_reported ? sample->text : example;
    }
    ck_assert(racy > 0 && racy < KERNELS_PER_BATCH);
    ck_assert_msg(missed * 4 <= racy, "%d of %d races were missed, such as:\n%s", missed, racy, example);
}
END_TEST

void add_tests(TCase *tests)
{
    const char *asked = getenv("TPCHECK_SOUNDNESS_BATCHES");
    int batches = asked ? (int)strtol(asked, NULL, 10) : USUAL_BATCHES;
    tcase_add_loop_test(tests, divergences_agree_with_the_interpreter, 0, batches);
    tcase_add_loop_test(tests, races_agree_with_the_interpreter, 0, batches);
}
