// From source text to flattened graphs.
#include "tests/harness/graphs.h"

#include "frontend/lower.h"
#include "support/text.h"
#include "tests/harness/program.h"

UnitGraphs *graphs_of(const char *source)
{
    Arena *arena = test_arena();
    const char *error = NULL;
    put_file("unit.cu", source);
    ParsedUnit *unit =
        parse_unit(arena, &(ParseRequest){.path = text_format(arena, "%s/unit.cu", test_folder())}, &error);
    ck_assert_msg(unit != NULL, "%s", error);
    const Module *module = lower_unit(arena, unit, NULL);
    parse_release(unit);
    return unit_graphs_create(arena, module);
}

static const Graph *only_graph(GraphList graphs)
{
    ck_assert_uint_eq(graphs.count, 1);
    return graphs.items[0];
}

const Graph *device_graph_of(const char *source)
{
    return only_graph(unit_graphs_on_device(graphs_of(source)));
}

const Graph *host_graph_of(const char *source)
{
    return only_graph(unit_graphs_on_host(graphs_of(source)));
}

EffectList effects_of(const Graph *graph, EffectKind kind)
{
    EffectList effects = {0};
    FOR_EACH (block, graph->blocks)
        FOR_EACH (effect, (*block)->effects)
            if ((*effect)->kind == kind)
                VECTOR_PUSH(test_arena(), effects, *effect);
    return effects;
}

const Value *last_stored(const Graph *graph)
{
    EffectList stores = effects_of(graph, EFFECT_STORE);
    ck_assert_uint_gt(stores.count, 0);
    return stores.count ? VECTOR_LAST(stores)->operands[1] : NULL;
}
