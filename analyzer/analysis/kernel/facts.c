// Running the kernel analyses over each launch of each kernel.
#include "analysis/kernel/launch_analysis.h"
#include "support/text.h"

Encoder *analysis_encoder(LaunchAnalysis *analysis, bool spans_blocks)
{
    if (!analysis->encoders[spans_blocks])
        analysis->encoders[spans_blocks] = encoder_create(analysis->scratch, analysis->terms,
                                                          analysis->solver, analysis->launch, spans_blocks);
    return analysis->encoders[spans_blocks];
}

// A launch in sight says more than none, so the two are settled apart.
int *analysis_mark(LaunchAnalysis *analysis, const char *kind, Location place)
{
    const Function *function = analysis->launch->graph->function;
    const char *key = text_format(analysis->scratch, "%s %d%d%d %u:%u %s", kind,
                                  analysis->launch->effect != NULL, function->is_kernel, function->is_pattern,
                                  place.line, place.column, place.path ? place.path : "");
    int *mark = map_get_text(&analysis->settled, key);
    if (!mark)
        map_put_text(analysis->arena, &analysis->settled, key, mark = ARENA_NEW(analysis->arena, int));
    return mark;
}

// Any values under which the launch happens, with every argument given one.
static void describe_launch(LaunchAnalysis *analysis)
{
    Encoder *encoder = analysis_encoder(analysis, false);
    const Term *goal = term_boolean(analysis->terms, true);
    FOR_EACH (value, analysis->launch->graph->values)
        if ((*value)->operation == OP_PARAMETER && (*value)->type.kind == SCALAR_INTEGER) {
            const Term *argument = encode_integer(encoder, encoder->roots[THREAD_FIRST], *value);
            if (!term_is_constant(argument, NULL))
                goal = term_and(analysis->terms, goal,
                                term_not(analysis->terms, term_equals(analysis->terms, argument, 0)));
        }
    Found found = encoder_solve(encoder, goal);
    if (found.answer == ANSWER_YES)
        VECTOR_PUSH(analysis->arena, analysis->facts->launches,
                    witness_read(analysis->arena, encoder, goal, &found, NULL));
}

static void run_checks(LaunchAnalysis *analysis)
{
    KernelQuestions questions = analysis->questions;
    if (questions.divergences)
        find_divergences(analysis);
    if (questions.races)
        find_races(analysis);
    if (!analysis->launch->graph->function->is_kernel)
        return;
    if (questions.masks)
        find_callers_outside_mask(analysis);
    if (questions.conflicts)
        find_conflicts(analysis);
    if (questions.grid_barriers)
        find_grid_barrier_problems(analysis);
    if (questions.launches && analysis->launch->effect)
        describe_launch(analysis);
}

KernelFacts *kernel_facts_find(Arena *arena, UnitGraphs *unit, KernelQuestions questions)
{
    KernelFacts *facts = ARENA_NEW(arena, KernelFacts);
    facts->kernels = find_kernels(arena, unit);
    Terms terms = {.arena = arena_create()};
    LaunchAnalysis analysis = {
        .arena = arena, .unit = unit, .questions = questions, .facts = facts, .terms = &terms};
    analysis.solver = solver_create(terms.arena);
    FOR_EACH (kernel, facts->kernels)
        FOR_EACH (launch, kernel->launches) {
            analysis.scratch = arena_create();
            analysis.kernel = kernel;
            analysis.launch = launch;
            analysis.encoders[0] = analysis.encoders[1] = NULL;
            run_checks(&analysis);
            arena_destroy(analysis.scratch);
        }
    solver_destroy(analysis.solver);
    arena_destroy(terms.arena);
    return facts;
}
