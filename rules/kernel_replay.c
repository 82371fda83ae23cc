// A kernel finding's launch, arguments and memory, as JSON.
#include "rules/kernel_replay.h"

static json_t *triple(const int64_t numbers[3])
{
    return json_pack("[III]", (json_int_t)numbers[0], (json_int_t)numbers[1], (json_int_t)numbers[2]);
}

// The first pointer before this one to which the launch gives the same address.
static json_t *find_alias(const Launch *launch, const Value *argument, int64_t index, int64_t offset)
{
    for (int64_t i = 0; i <= index; i++)
        FOR_EACH (field, launch->graph->function->parameters.items[i].fields)
            if ((i < index || field->offset < offset) &&
                launch_argument(launch, i, field->offset) == argument)
                return json_pack("{sIsI}", "argument", (json_int_t)i, "offset", (json_int_t)field->offset);
    return NULL;
}

static json_t *describe_field(const Witness *witness, int64_t index, const Field *field)
{
    bool is_pointer = field->type.kind == SCALAR_POINTER, is_float = field->type.kind == SCALAR_FLOAT;
    json_t *object =
        json_pack("{sIsiss}", "offset", (json_int_t)field->offset, "size", field->type.size, "kind",
                  is_pointer ? "pointer"
                  : is_float ? "float"
                             : "integer");
    if (field->pointee)
        json_object_set_new(object, "pointee", json_string(field->pointee));
    const Value *argument = launch_argument(witness->launch, index, field->offset);
    int64_t number = 0;
    if (argument && value_is_constant(argument, &number))
        json_object_set_new(object, "value", json_integer(number));
    else if (argument && is_pointer)
        json_object_set_new(object, "sameAs", find_alias(witness->launch, argument, index, field->offset));
    FOR_EACH (value, witness->arguments)
        if (value->parameter == index && value->offset == field->offset)
            json_object_set_new(object, "value", json_integer(value->value));
    return object;
}

static json_t *describe_arguments(const Witness *witness)
{
    const Function *kernel = witness->launch->graph->function;
    json_t *arguments = json_array();
    FOR_EACH (parameter, kernel->parameters) {
        json_t *fields = json_array();
        FOR_EACH (field, parameter->fields)
            json_array_append_new(fields,
                                  describe_field(witness, parameter - kernel->parameters.items, field));
        json_array_append_new(arguments,
                              json_pack("{sssssIso}", "name", parameter->name, "type", parameter->type,
                                        "size", (json_int_t)parameter->size, "fields", fields));
    }
    return arguments;
}

static json_t *describe_launch(const Witness *witness)
{
    const Launch *launch = witness->launch;
    bool is_cooperative = launch_may_be_cooperative(launch);
    bool is_fixed = launch->effect && launch->grid[0] && launch->grid[1] && launch->grid[2];
    json_t *object = json_pack("{sososbsb}", "grid", triple(witness->grid), "block", triple(witness->block),
                               "cooperative", is_cooperative, "fixedGrid", is_fixed);
    if (witness->shared_bytes >= 0)
        json_object_set_new(object, "sharedBytes", json_integer(witness->shared_bytes));
    return object;
}

static json_t *describe_witness(const Witness *witness)
{
    const Function *function = witness->launch->graph->function;
    json_t *replay = json_object();
    json_object_set_new(replay, "kernel",
                        json_pack("{ssssss*ss*si}", "name", function->name, "displayName",
                                  function->display_name, "symbol", function->symbol, "file",
                                  function->location.path, "line", (int)function->location.line));
    json_object_set_new(replay, "launch", describe_launch(witness));
    json_object_set_new(replay, "arguments", describe_arguments(witness));
    json_t *memory = json_array(), *threads = json_array();
    FOR_EACH (value, witness->memory)
        json_array_append_new(memory,
                              json_pack("{sIsIsIsIsI}", "argument", (json_int_t)value->parameter, "offset",
                                        (json_int_t)value->offset, "byte", (json_int_t)value->byte, "size",
                                        (json_int_t)value->size, "value", (json_int_t)value->value));
    for (int thread = 0; thread < 2; thread++)
        json_array_append_new(threads, json_pack("{soso}", "block", triple(witness->block_index[thread]),
                                                 "thread", triple(witness->thread_index[thread])));
    json_t *constants = json_object();
    FOR_EACH (known, function->template_values)
        json_object_set_new(constants, known->name, json_integer(known->value));
    FOR_EACH (constant, witness->constants)
        json_object_set_new(constants, constant->name, json_integer(constant->value));
    json_object_set_new(replay, "constants", constants);
    json_object_set_new(replay, "memory", memory);
    json_object_set_new(replay, "threads", threads);
    return replay;
}

const char *kernel_replay(Arena *arena, const char *kind, const Witness *witness, ReplaySiteList sites)
{
    return finish_replay(arena, describe_witness(witness), kind, sites);
}

const char *divergence_replay(Arena *arena, const char *kind, const char *role, const Divergence *divergence)
{
    if (divergence->is_undecided)
        return NULL;
    ReplaySiteList sites = {0};
    VECTOR_PUSH(arena, sites, (ReplaySite){role, divergence->site->location});
    FOR_EACH (other, divergence->affected)
        if (location_compare((*other)->location, VECTOR_LAST(sites).location) != 0)
            VECTOR_PUSH(arena, sites, (ReplaySite){role, (*other)->location});
    if (divergence->scope == SCOPE_BLOCK && divergence->elsewhere &&
        divergence->elsewhere->kind == EFFECT_SYNC)
        VECTOR_PUSH(arena, sites, (ReplaySite){"other", divergence->elsewhere->location});
    return kernel_replay(arena, kind, &divergence->witness, sites);
}

const char *site_replay(Arena *arena, const char *kind, const char *role, const SiteProblem *problem)
{
    return kernel_replay(arena, kind, &problem->witness,
                         (ReplaySiteList){&(ReplaySite){role, problem->site->location}, 1, 1});
}

// Line tables name an access by its own line whether or not its function was inlined.
const char *race_replay(Arena *arena, const Race *race)
{
    const Effect *first = race->later.effect, *second = race->earlier.effect;
    json_t *replay = describe_witness(&race->witness);
    if (race->space == SPACE_SHARED || race->space == SPACE_GLOBAL)
        json_object_set_new(replay, "space", json_string(race->space == SPACE_SHARED ? "shared" : "global"));
    ReplaySite sites[] = {{"access", location_in_frame(first, first->frame)},
                          {"other-access", location_in_frame(second, second->frame)}};
    return finish_replay(arena, replay, "race", (ReplaySiteList){sites, COUNT_OF(sites), COUNT_OF(sites)});
}
