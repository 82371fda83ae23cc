// The two halves of checking a translation unit: parsing and lowering it, and running the rules.
#include "project/engine.h"

#include <link.h>
#include <stdlib.h>
#include <string.h>

#include "frontend/audit.h"
#include "frontend/cut_out.h"
#include "frontend/lower.h"
#include "report/duplicates.h"

// Errors after these mostly follow from them.
enum { MOST_PROBLEMS = 20 };

static void add_new(Arena *arena, StringList *list, StringList additions)
{
    Map seen = {0};
    FOR_EACH (item, additions)
        if (!map_get_text(&seen, *item)) {
            map_put_text(arena, &seen, *item, list);
            VECTOR_PUSH(arena, *list, *item);
        }
}

static int add_library(struct dl_phdr_info *library, size_t size, void *text)
{
    (void)size;
    if (library->dlpi_name[0] == '/')
        text_append(text, "%s%c", library->dlpi_name, '\0');
    return 0;
}

static void take_parse_report(Arena *arena, const ParseReport *parsed, UnitResult *result,
                              Dependencies *dependencies)
{
    FOR_EACH (problem, parsed->problems) {
        if (result->problems.count < MOST_PROBLEMS)
            VECTOR_PUSH(arena, result->problems,
                        (Remark){.location = problem->location, .message = problem->message});
        if (problem->kind == PROBLEM_ERROR && problem->location.path)
            VECTOR_PUSH(arena, result->errors, problem->location);
    }
    result->user_files = parsed->user_files;
    result->include_folders = parsed->include_folders;
    result->invented_names = parsed->invented_names;
    result->has_too_many_switches = parsed->has_too_many_switches;
    dependencies->searched_names = parsed->searched_names;
    add_new(arena, &dependencies->paths, parsed->user_files);
    add_new(arena, &dependencies->paths, parsed->absent_paths);
    add_new(arena, &dependencies->paths, parsed->system_files);
    Text libraries = {.arena = arena};
    dl_iterate_phdr(add_library, &libraries);
    for (size_t at = 0; at < libraries.length; at += strlen(libraries.bytes + at) + 1)
        VECTOR_PUSH(arena, dependencies->paths, libraries.bytes + at);
}

static void take_checked_functions(Arena *arena, CheckedFunctionList sites, UnitResult *result)
{
    Sights sights = {0};
    FOR_EACH (site, sites)
        if (sights_add(arena, &sights, *site))
            VECTOR_PUSH(arena, result->checked_functions, *site);
    FOR_EACH (site, result->checked_functions)
        site->sight = sights_at(arena, &sights, site->location);
}

static const char *print_ir(Arena *arena, UnitGraphs *unit)
{
    char *bytes = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&bytes, &size);
    if (!stream)
        return NULL;
    unit_graphs_print(unit, stream);
    fclose(stream);
    const char *text = text_copy_bytes(arena, bytes, size);
    free(bytes);
    return text;
}

// It takes another parse of each file whose code came from the store.
static void add_sources_to_replays(Arena *arena, const UnitRequest *request, LoweredUnit *unit)
{
    Cutter *cutter = cutter_create(arena, &request->parse, unit->parsed);
    FOR_EACH (finding, unit->result.findings) {
        Location entry = finding->calls.count ? finding->calls.items[0].location : finding->location;
        if (finding->replay && request->wants_sources)
            finding->replay = cutter_extend_replay(cutter, finding->replay, entry);
        else if (finding->replay)
            unit->result.lacks_sources = true;
    }
    cutter_release(cutter);
}

static bool is_in_focus(const void *request, Location location)
{
    return locations_hold(((const UnitRequest *)request)->focus, location);
}

static void analyse(Arena *arena, const UnitRequest *request, LoweredUnit *unit)
{
    const Module *module = unit->module;
    UnitResult *result = &unit->result;
    RuleContext context = {
        .arena = arena,
        .module = module,
        .unit = unit_graphs_create(arena, module),
        .project_calls = &request->project_calls,
        .sync_debug_mode = request->sync_debug_mode,
        .wants_notes = request->wants_notes,
        .wants_launches = request->wants_launches,
        .skipped = request->skipped_rules,
        .sites = result->sites,
    };
    FOR_EACH (function, module->functions)
        FOR_EACH (name, request->called_elsewhere)
            if ((*function)->linkage && *name == hash_of_function((*function)->name))
                unit_graphs_add_entry(context.unit, *function);
    if (request->focus.count)
        unit_graphs_focus(context.unit, is_in_focus, request);
    if (request->wants_ir)
        result->ir = print_ir(arena, context.unit);
    else
        rules_run(&context);
    result->findings = context.findings;
    add_sources_to_replays(arena, request, unit);
    result->sites = context.sites;
    FOR_EACH (statistic, unit_graphs_log(context.unit)->statistics)
        statistics_add(arena, &result->statistics, *statistic);
    take_checked_functions(arena, context.checked_functions, result);
    add_new(arena, &result->launches, context.launches);
    add_new(arena, &result->limits, module->limits);
}

static LoweredUnit lower(Arena *arena, const UnitRequest *request)
{
    LoweredUnit unit = {0};
    UnitResult *result = &unit.result;
    const char *error = "it could not be parsed";
    unit.parsed = parse_unit(arena, &request->parse, &error);
    uint64_t start = statistics_clock();
    if (!unit.parsed) {
        result->error = error;
        return unit;
    }
    FOR_EACH (statistic, parse_report(unit.parsed)->statistics)
        statistics_add(arena, &result->statistics, *statistic);
    unit.module = lower_unit(arena, unit.parsed, &request->project_calls);
    result->sites = audit_sites(arena, unit.parsed, unit.module);
    take_parse_report(arena, parse_report(unit.parsed), result, &unit.dependencies);
    statistics_time(arena, &result->statistics, "lower", start);
    return unit;
}

const Engine tpcheck_engine = {TPCHECK_VERSION, lower, analyse, parse_library_version};
