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

const AccessTable *analysis_accesses(LaunchAnalysis *analysis)
{
    if (!analysis->accesses)
        analysis->accesses = accesses_of(analysis->scratch, analysis->launch->graph, analysis->launch);
    return analysis->accesses;
}

Ordering *analysis_ordering(LaunchAnalysis *analysis)
{
    if (!analysis->ordering)
        analysis->ordering = ordering_create(analysis->scratch, analysis->launch->graph);
    return analysis->ordering;
}

Found analysis_solve(LaunchAnalysis *analysis, Encoder *encoder, const Term *goal, const Effect *site)
{
    Found found = encoder_solve(encoder, goal);
    if (found_doubt(&found))
        check_log_effect(analysis->log, site, OUTCOME_UNDECIDED, found_doubt(&found));
    return found;
}

// Instantiations have the same expression at different columns, as a conversion comes or goes.
static void append_place(Text *key, const Location *place, bool with_column)
{
    text_append(key, " %u:%u %s", place->line, with_column ? place->column : 0, place->path ? place->path : "");
}

// A launch in sight says more than none, so the two are settled apart.
int *analysis_mark(LaunchAnalysis *analysis, const char *kind, const Effect *effect)
{
    const Function *function = analysis->launch->graph->function;
    Text text = {.arena = analysis->scratch};
    text_append(&text, "%s %d%d", kind, analysis->launch->effect != NULL, function->is_pattern);
    append_place(&text, &function->location, true);
    append_place(&text, &effect->location, !effect_is_access(effect));
    for (const Frame *frame = effect->frame; frame; frame = frame->caller)
        if (frame->call)
            append_place(&text, frame->call, true);
    const char *key = text_string(&text);
    int *mark = map_get_text(&analysis->settled, key);
    if (!mark)
        map_put_text(analysis->arena, &analysis->settled, key, mark = ARENA_NEW(analysis->arena, int));
    return mark;
}

// Any values under which the launch happens, with every argument given one.
void find_launches(LaunchAnalysis *analysis)
{
    if (!analysis->launch->effect)
        return;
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

#define CHECK_ROW(name, tag, rules) {find_##name, analysis->questions.name},

static void run_checks(LaunchAnalysis *analysis)
{
    const struct {
        void (*run)(LaunchAnalysis *);
        bool is_wanted;
    } checks[] = {KERNEL_CHECKS(CHECK_ROW)};
    const Launch *launch = analysis->launch;
    uint64_t time = statistics_clock();
    // With an edge missing, threads can seem to part for good. The graph's limit says so.
    size_t count = launch->graph->lacks_edges ? 0 : launch->graph->function->is_kernel ? COUNT_OF(checks) : 1;
    for (size_t i = 0; i < count; i++)
        if (checks[i].is_wanted)
            checks[i].run(analysis);
    check_log_time(analysis->log, "kernel checks", time);
    if ((analysis->encoders[0] || analysis->encoders[1]) && launch_block_is_open(launch)) {
        check_log_presumption(analysis->log, PRESUME_USUAL_BLOCK);
        if (launch->hints.arrays_set_limit)
            check_log_presumption(analysis->log, PRESUME_ARRAY_BOUNDS_BLOCK);
    }
}

KernelFacts *kernel_facts_find(Arena *arena, UnitGraphs *unit, KernelQuestions questions)
{
    KernelFacts *facts = ARENA_NEW(arena, KernelFacts);
    facts->kernels = find_kernels(arena, unit);
    Terms terms = {.arena = arena_create()};
    LaunchAnalysis analysis = {
        .arena = arena, .unit = unit, .log = unit_graphs_log(unit), .questions = questions, .facts = facts, .terms = &terms};
    analysis.solver = solver_create(terms.arena);
    FOR_EACH (kernel, facts->kernels)
        FOR_EACH (launch, kernel->launches) {
            analysis.scratch = arena_create();
            analysis.kernel = kernel;
            analysis.launch = launch;
            analysis.encoders[0] = analysis.encoders[1] = NULL;
            analysis.accesses = NULL;
            analysis.ordering = NULL;
            run_checks(&analysis);
            arena_destroy(analysis.scratch);
        }
    check_log_count(analysis.log, "solver queries", solver_query_count(analysis.solver));
    solver_destroy(analysis.solver);
    arena_destroy(terms.arena);
    return facts;
}
