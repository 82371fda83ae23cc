// Runs the host analyses over every flattened host function.
#include "analysis/host/host_facts.h"

#include "analysis/host/evaluate.h"
#include "support/text.h"

enum { BASE_EFFORT = 1000000, EFFORT_PER_EFFECT = 50 };

bool copy_is_misused(const AsyncCopy *copy)
{
    return copy && copy->hazards.count > 0 && !copy->hazards.items[0].incidental_wait;
}

static HostGraph *prepare(Arena *arena, const Module *module, const Graph *graph, const ProjectCalls *calls)
{
    HostGraph *host = ARENA_NEW(arena, HostGraph);
    *host = (HostGraph){.arena = arena,
                        .graph = graph,
                        .project_calls = calls,
                        .is_per_thread = module->per_thread_default_stream,
                        .effort_allowed = BASE_EFFORT + (int64_t)EFFORT_PER_EFFECT * graph->effect_count,
                        .forms = {.arena = arena}};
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

static void analyze(HostFacts *facts, HostGraph *host, ProvenanceTable *provenances)
{
    find_waits(provenances, host);
    index_steps(host);
    find_flow_waits(host);
    Captures captures = find_captures(host, provenances);
    const Step **stalls = find_pipeline_stalls(host, provenances);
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

        BlockingCall call = {.step = step, .copy = copy};
        if ((call.cause = captures.broken[step->effect->id]))
            call.setting = SETTING_CAPTURE;
        else if (!capture && (call.cause = stalls[step->effect->id]))
            call.setting = SETTING_PIPELINE;
        else if (capture || step->waits == WAITS_FOR_NOTHING)
            continue;
        add_blocking_call(facts, host, call);
    }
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
    GraphList graphs = unit_graphs_on_host(unit);
    FOR_EACH (graph, graphs) {
        VECTOR_PUSH(arena, hosts, prepare(arena, module, *graph, project_calls));
        collect_provenance(&provenances, VECTOR_LAST(hosts));
    }
    FOR_EACH (host, hosts) {
        analyze(facts, *host, &provenances);
        if ((*host)->hit_limit)
            unit_graphs_note_limit(
                unit, text_format(arena, "'%s' has too many paths to follow its copies along them all",
                                  (*host)->graph->function->name));
    }
    return facts;
}
