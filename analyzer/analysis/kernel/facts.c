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

const Moment *analysis_moment(Encoder *encoder, ThreadName thread, const Effect *effect)
{
    return moment_anywhere_in(encoder, encoder->roots[thread], effect->block->loop,
                              thread == THREAD_FIRST ? NULL : encoder);
}

Found analysis_solve(LaunchAnalysis *analysis, Encoder *encoder, const Term *goal, const Effect *site)
{
    Found found = encoder_solve(encoder, goal);
    if (found_doubt(&found))
        check_log_effect(analysis->log, site, OUTCOME_UNDECIDED, found_doubt(&found));
    return found;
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

int *analysis_effect_mark(LaunchAnalysis *analysis, const char *kind, const Effect *effect)
{
    Text callers = {.arena = analysis->scratch};
    text_append(&callers, "%s", kind);
    for (const Frame *frame = effect->frame; frame; frame = frame->caller) {
        const Location *place = frame->call ? frame->call : &frame->function->location;
        text_append(&callers, " %u:%u %s", place->line, place->column, place->path ? place->path : "");
    }
    // Instantiations have the same access at different columns, as a conversion comes or goes.
    Location place = effect->location;
    place.column = effect_is_access(effect) ? 0 : place.column;
    return analysis_mark(analysis, text_string(&callers), place);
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

// A template can have hundreds of launches, which mostly ask what the first did. So they share one allowance
// for each check, and once that is gone only each instantiation's first gets a little.
static void run_within_allowance(LaunchAnalysis *analysis, void (*check)(LaunchAnalysis *), size_t row)
{
    enum { SHARED_EFFORT = 2000000, EFFORT_PER_BLOCK = 500, LEAST_EFFORT = 50000 };
    const Graph *graph = analysis->launch->graph;
    int *spent =
        analysis_mark(analysis, text_format(analysis->scratch, "effort %zu", row), graph->function->location);
    uint64_t left = (uint64_t)(SHARED_EFFORT - *spent), before = solver_effort(analysis->solver);
    uint64_t least = analysis->launch == analysis->kernel->launches.items ? LEAST_EFFORT : 0;
    solver_allow(analysis->solver, left ? left + EFFORT_PER_BLOCK * graph->blocks.count : least);
    check(analysis);
    uint64_t used = solver_effort(analysis->solver) - before;
    *spent += (int)(used < left ? used : left);
}

#define CHECK_ROW(name, type, subjects, rules)                                                               \
    {find_##name, analysis->questions.name && (is_kernel || (subjects) == FUNCTIONS_TOO)},

static void run_checks(LaunchAnalysis *analysis)
{
    const Launch *launch = analysis->launch;
    bool is_kernel = launch->graph->function->is_kernel;
    const struct {
        void (*run)(LaunchAnalysis *);
        bool is_wanted;
    } checks[] = {KERNEL_CHECKS(CHECK_ROW)};
    // With an edge missing, threads can seem to part for good. The graph's limit says so.
    for (size_t i = 0; i < COUNT_OF(checks) && !launch->graph->lacks_edges; i++) {
        uint64_t start = statistics_clock();
        if (!checks[i].is_wanted)
            continue;
        run_within_allowance(analysis, checks[i].run, i);
        if (checks[i].run != find_races) // which keeps its own time
            check_log_time(analysis->log, "other kernel checks", start);
    }
    if ((analysis->encoders[0] || analysis->encoders[1]) && launch_block_is_open(launch)) {
        check_log_presumption(analysis->log, PRESUME_USUAL_BLOCK);
        if (launch->hints.arrays_set_limit)
            check_log_presumption(analysis->log, PRESUME_ARRAY_BOUNDS_BLOCK);
    }
}

static void analyse_kernels(LaunchAnalysis *analysis, KernelList kernels)
{
    FOR_EACH (kernel, kernels)
        FOR_EACH (launch, kernel->launches) {
            analysis->scratch = arena_create();
            analysis->kernel = kernel;
            analysis->launch = launch;
            analysis->encoders[0] = analysis->encoders[1] = NULL;
            analysis->accesses = NULL;
            analysis->ordering = NULL;
            run_checks(analysis);
            arena_destroy(analysis->scratch);
        }
}

// The numbers around such an arm are not those that it is written for, so only a branch within it is judged,
// and its sites still count as not checked.
static void analyse_dropped_arms(LaunchAnalysis analysis)
{
    uint64_t start = statistics_clock();
    KernelList kernels = analysis.facts->kernels,
               arms = find_dropped_arms(analysis.arena, analysis.unit, kernels);
    for (size_t i = 0; arms.count && i < kernels.count; i++)
        FOR_EACH (block, kernels.items[i].graph->blocks)
            if ((*block)->ending == END_BRANCH && (*block)->location)
                *map_location_slot(analysis.arena, &analysis.live_branches, *(*block)->location) = *block;
    CheckLog *log = analysis.log;
    analysis.log = &(CheckLog){.arena = analysis.arena};
    analysis.questions = (KernelQuestions){.divergences = true};
    analysis.settled = (Map){0};
    analyse_kernels(&analysis, arms);
    check_log_time(log, "other kernel checks", start);
}

KernelFacts *kernel_facts_find(Arena *arena, UnitGraphs *unit, KernelQuestions questions)
{
    KernelFacts *facts = ARENA_NEW(arena, KernelFacts);
    facts->kernels = find_kernels(arena, unit);
    Terms terms = {.arena = arena_create()};
    LaunchAnalysis analysis = {.arena = arena,
                               .unit = unit,
                               .log = unit_graphs_log(unit),
                               .questions = questions,
                               .facts = facts,
                               .terms = &terms};
    analysis.solver = solver_create(&terms);
    analyse_kernels(&analysis, facts->kernels);
    if (questions.divergences)
        analyse_dropped_arms(analysis);
    check_log_count(analysis.log, "solver queries", solver_query_count(analysis.solver));
    solver_destroy(analysis.solver);
    arena_destroy(terms.arena);
    return facts;
}
