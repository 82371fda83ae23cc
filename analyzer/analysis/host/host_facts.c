// Runs the host analyses over every flattened host function.
#include "analysis/host/host_facts.h"

#include "analysis/host/evaluate.h"
#include "analysis/host/function_streams.h"
#include "support/text.h"

enum { BASE_EFFORT = 1000000, EFFORT_PER_EFFECT = 50 };

bool copy_is_misused(const AsyncCopy *copy)
{
    return copy && copy->hazards.count > 0 && !copy->hazards.items[0].incidental_wait;
}

static HostGraph *prepare(HostGraph common, const Graph *graph)
{
    HostGraph *host = arena_copy(common.arena, &common, sizeof common);
    host->graph = graph;
    host->effort_allowed = BASE_EFFORT + (int64_t)EFFORT_PER_EFFECT * graph->effect_count;
    host->effort_left = host->effort_allowed;
    find_calls(host);
    find_flow(host);
    find_families(host);
    decode_steps(host);
    return host;
}

// A captured copy runs when its graph is launched, which is only known where there is one capture.
static const Step *launch_of_capture(const HostGraph *host, const Step *capture)
{
    FOR_EACH (step, host->ordering)
        if ((*step)->action == ACTION_BEGIN_CAPTURE && *step != capture)
            return NULL;
    for (size_t i = steps_after(&host->work, capture->effect->id); i < host->work.count; i++)
        if (host->work.items[i]->action == ACTION_LAUNCH_GRAPH)
            return host->work.items[i];
    return NULL;
}

static void add_blocking_call(HostFacts *facts, HostGraph *host, BlockingCall call)
{
    const Step *step = call.step;
    bool has_stream = step->queues_work || step->waits == WAITS_FOR_STREAM || step->action == ACTION_RECORD;
    call.uses_legacy_stream = has_stream && is_legacy_stream(static_stream(host, step));
    VECTOR_PUSH(host->arena, facts->blocking_calls, call);
}

// Outside a capture and a pipeline, only a wait matters.
static void find_setting(BlockingCall *call, const FunctionStreams *streams)
{
    const Step *step = call->step;
    bool is_forbidden = step->is_promised || (step->behaviour && step->behaviour->breaks_capture);
    if (is_forbidden && !step->is_wait_presumed && (call->cause = capture_known_at(streams->host, step)))
        call->setting = SETTING_CALLER_CAPTURE;
    else if (step->waits != WAITS_FOR_NOTHING && reads_elements(streams->host, step))
        call->setting = SETTING_ELEMENT_LOOP;
    else if (step->waits != WAITS_FOR_NOTHING && is_in_operator(streams, step))
        call->setting = SETTING_OPERATOR;
}

// The search has an allowance of its own, so that it takes nothing from the copies.
static void search_for_races(HostFacts *facts, HostGraph *host, ProvenanceTable *provenances,
                             Captures captures)
{
    bool hit_limit = host->hit_limit;
    host->hit_limit = false;
    find_stream_races(facts, host, provenances, captures);
    if (host->hit_limit)
        check_log_graph(unit_graphs_log(host->unit), host->graph, OUTCOME_UNDECIDED,
                        "it has too many paths to compare all the work of its streams");
    host->hit_limit = hit_limit;
    host->effort_left = host->effort_allowed;
}

// Code that was never meant to overlap waits at dozens of places, and one warning for each helps nobody.
static void thin_out_stalls(Arena *arena, BlockingCall *calls, size_t count)
{
    enum { MOST_IN_HELPERS = 3 };
    Map warned_of = {0};
    BlockingCall *last = NULL;
    // A helper often frees or allocates only to grow a buffer once, so those calls get the second turn.
    for (size_t i = 0; i < 2 * count; i++) {
        BlockingCall *call = &calls[i % count];
        if ((call->step->action == ACTION_FREE || call->step->action == ACTION_ALLOCATE) != (i >= count))
            continue;
        const Effect *effect = call->step->effect;
        const Loop *loop = call->setting == SETTING_PIPELINE
                               ? loop_common(effect->block->loop, call->cause->effect->block->loop)
                               : NULL;
        if (!loop || effect->frame == loop->header->frame ||
            map_get_pair(&warned_of, effect->instruction, NULL))
            continue;
        call->is_spoken_for = last && warned_of.count == MOST_IN_HELPERS;
        if (call->is_spoken_for)
            last->speaks_for_more = true;
        else
            *map_pair_slot(arena, &warned_of, effect->instruction, NULL) = last = call;
    }
}

static void analyze(HostFacts *facts, const FunctionStreams *streams, UnitStreams *unit)
{
    HostGraph *host = streams->host;
    ProvenanceTable *provenances = streams->provenances;
    Captures captures = find_captures(host, provenances);
    size_t first_race = facts->races.count, first_call = facts->blocking_calls.count;
    search_for_races(facts, host, provenances, captures);
    const Step **stalls = find_pipeline_stalls(host, provenances);
    find_misplaced_work(facts, streams, unit, captures, stalls, first_race);
    const Step *last_capture = NULL, *launch = NULL;
    FOR_EACH (each, host->steps) {
        const Step *step = *each, *capture = captures.recorded[step->effect->id];
        if (capture && capture != last_capture)
            launch = launch_of_capture(host, last_capture = capture);
        const AsyncCopy *copy = NULL;
        if (step->action == ACTION_COPY && step->is_asynchronous && step->host_side && (!capture || launch))
            copy = follow_copy(host, provenances, step, capture ? launch : step);
        if (copy)
            VECTOR_PUSH(host->arena, facts->copies, copy);
        if (copy && copy->guess && copy->hazards.count == 0)
            check_log_effect(unit_graphs_log(host->unit), step->effect, OUTCOME_GUESSED, copy->guess);

        BlockingCall call = {.step = step, .copy = copy};
        if ((call.cause = captures.broken[step->effect->id]))
            call.setting = SETTING_CAPTURE;
        else if (!capture && (call.cause = stalls[step->effect->id]))
            call.setting = SETTING_PIPELINE;
        else if (!capture)
            find_setting(&call, streams);
        if (call.setting != SETTING_PLAIN || (!capture && step->waits != WAITS_FOR_NOTHING))
            add_blocking_call(facts, host, call);
    }
    if (facts->blocking_calls.count > first_call)
        thin_out_stalls(host->arena, &facts->blocking_calls.items[first_call],
                        facts->blocking_calls.count - first_call);
    FOR_EACH (step, host->failure_steps)
        if ((*step)->waits != WAITS_FOR_NOTHING)
            add_blocking_call(facts, host, (BlockingCall){.step = *step});
}

HostFacts *analyze_host(Arena *arena, const Module *module, UnitGraphs *unit,
                        const ProjectCalls *project_calls)
{
    HostFacts *facts = ARENA_NEW(arena, HostFacts);
    ProvenanceTable provenances = {.arena = arena};
    VECTOR(HostGraph *) hosts = {0};
    HostGraph common = {.arena = arena,
                        .unit = unit,
                        .kernel_accesses = ARENA_NEW(arena, Map),
                        .project_calls = project_calls,
                        .is_per_thread = module->per_thread_default_stream,
                        .forms = {.arena = arena}};
    GraphList graphs = unit_graphs_on_host(unit);
    uint64_t start = statistics_clock();
    FOR_EACH (graph, graphs) {
        VECTOR_PUSH(arena, hosts, prepare(common, *graph));
        collect_provenance(&provenances, VECTOR_LAST(hosts));
    }
    UnitStreams unit_streams = {.arena = arena};
    VECTOR(const FunctionStreams *) streams = {0};
    FOR_EACH (host, hosts) {
        find_handle_streams(&provenances, *host);
        find_waits(&provenances, *host);
        index_steps(*host);
        find_flow_waits(*host);
        VECTOR_PUSH(arena, streams, find_function_streams(*host, &provenances, &unit_streams));
    }
    FOR_EACH (each, streams) {
        analyze(facts, *each, &unit_streams);
        if ((*each)->host->hit_limit)
            check_log_graph(unit_graphs_log(unit), (*each)->host->graph, OUTCOME_CUT_SHORT,
                            "it has too many paths to follow its copies along them all");
    }
    check_log_time(unit_graphs_log(unit), "host checks", start);
    return facts;
}
