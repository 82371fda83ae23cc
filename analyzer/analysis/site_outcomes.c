// Working out how far the analyses got with each site: from the effects that reached a graph, and the log.
#include "analysis/site_outcomes.h"

#include <string.h>

#include "analysis/guesses.h"
#include "support/map.h"

// A call's name comes at most this many lines after its start, as in `group\n.sync()`.
enum { LINES_TO_NAME = 2 };

typedef VECTOR(CoveredSite *) SitePointers;

typedef struct {
    Arena *arena;
    SitePointers sites;
    Map audited_by_line, added;
    Map spellings;           // by where a macro is used, the lines of its definition that were lowered
    Map reached;             // the audit's sites that a graph holds
    CoveredSiteList damaged; // functions in which an error is left
    Map damage_by_function;
} SiteTable;

static void **line_slot(SiteTable *table, Map *map, const char *path, unsigned line, unsigned column)
{
    return map_location_slot(table->arena, map, (Location){.path = path, .line = line, .column = column});
}

static SitePointers *audited_on(SiteTable *table, const char *path, unsigned line)
{
    void **slot = line_slot(table, &table->audited_by_line, path, line, 0);
    if (!*slot)
        *slot = ARENA_NEW(table->arena, SitePointers);
    return *slot;
}

typedef VECTOR(Location) SpellingList;

static SpellingList *spellings_at(SiteTable *table, Location use)
{
    void **slot = line_slot(table, &table->spellings, use.path, use.line, 0);
    if (!*slot)
        *slot = ARENA_NEW(table->arena, SpellingList);
    return *slot;
}

static SiteKind kind_of(const Effect *effect)
{
    if (effect->kind == EFFECT_COPY_WAIT)
        return SITE_WAIT;
    if (effect->kind != EFFECT_SYNC)
        return SITE_OTHER;
    switch (effect->instruction->sync.kind) {
    case SYNC_ACTIVE_MASK:
    case SYNC_MBARRIER_INIT:
    case SYNC_MBARRIER_INVALIDATE:
    case SYNC_DEPENDENCY_TRIGGER:
        return SITE_OTHER;
    case SYNC_PIPELINE:
    case SYNC_DEPENDENCY_WAIT:
        return SITE_WAIT;
    default:
        return sync_scope(effect) <= SCOPE_WARP ? SITE_WARP : SITE_BARRIER;
    }
}

static const char *name_of(const Effect *effect)
{
    const Instruction *instruction = effect->instruction;
    if (!instruction)
        return NULL;
    return effect->kind == EFFECT_CALL && instruction->callee ? instruction->callee->name : instruction->name;
}

// Library code has no place of its own, and is shown at the call that leads to it.
static Location place_of(const Effect *effect)
{
    Location place = effect->location;
    for (const Frame *frame = effect->frame; !place.path && frame; frame = frame->caller)
        place = frame->call ? *frame->call : frame->function->location;
    return place;
}

static void match_line(SiteTable *table, const Effect *effect, const char *path, unsigned line,
                       SitePointers *matches)
{
    const char *name = name_of(effect);
    SiteKind kind = kind_of(effect);
    FOR_EACH (site, *audited_on(table, path, line))
        if ((name && strstr(name, (*site)->name)) || (*site)->kind == kind ||
            (kind != SITE_OTHER && strstr((*site)->name, "asm")))
            VECTOR_PUSH(table->arena, *matches, *site);
}

// Those of the sites that lie within the call, or all of them if none does.
static SitePointers narrow(Arena *arena, SitePointers sites, Location call)
{
    Location end = {.path = call.path, .line = call.end_line, .column = call.end_column};
    SitePointers within = {0};
    FOR_EACH (site, sites)
        if (location_compare(call, (*site)->location) <= 0 && location_compare((*site)->location, end) < 0)
            VECTOR_PUSH(arena, within, *site);
    return within.count ? within : sites;
}

// The audit's sites that the effect may come from. Within a line of a macro they are not told apart.
static SitePointers sites_of(SiteTable *table, const Effect *effect)
{
    SitePointers matches = {0};
    Location place = effect->location;
    if (!place.path)
        return matches;
    for (unsigned ahead = 0; !matches.count && ahead <= LINES_TO_NAME; ahead++)
        if (!ahead || place.line + ahead <= place.end_line)
            match_line(table, effect, place.path, place.line + ahead, &matches);
    if (!spellings_at(table, place)->count)
        return narrow(table->arena, matches, place);
    FOR_EACH (spelling, *spellings_at(table, place))
        match_line(table, effect, spelling->path, spelling->line, &matches);
    return matches;
}

// Within one unit, any doubt about a site outweighs the instantiations in which there is none.
static int doubt_in(SiteOutcome outcome)
{
    return outcome == OUTCOME_GUESSED ? OUTCOME_CHECKED + 1 : outcome + (outcome > OUTCOME_CHECKED);
}

static void update(SiteTable *table, CoveredSite *site, CoveredSite news)
{
    void **is_reached = map_pair_slot(table->arena, &table->reached, site, NULL);
    if (!*is_reached || doubt_in(news.outcome) > doubt_in(site->outcome)) {
        site->outcome = news.outcome;
        site->reason = news.reason;
        site->function = news.function;
    }
    if (!*is_reached && news.kind != SITE_OTHER)
        site->kind = news.kind;
    *is_reached = site;
}

static void add(SiteTable *table, CoveredSite news)
{
    Location at = news.location;
    if (!at.path)
        return;
    void **slot = line_slot(table, &table->added, at.path, at.line, at.column * SITE_KIND_COUNT + news.kind);
    if (!*slot) {
        *slot = arena_copy(table->arena, &news, sizeof news);
        VECTOR_PUSH(table->arena, table->sites, (CoveredSite *)*slot);
    }
    update(table, *slot, news);
}

static void note_effect(SiteTable *table, const Effect *effect, SiteOutcome outcome, const char *reason)
{
    const char *name = name_of(effect);
    CoveredSite news = {.location = place_of(effect),
                        .kind = kind_of(effect),
                        .outcome = outcome,
                        .reason = reason,
                        .name = name && *name ? name + (*name == '?') : NULL,
                        .function = effect->frame->function->name};
    SitePointers matches = sites_of(table, effect);
    FOR_EACH (site, matches)
        update(table, *site, news);
    if (!matches.count && (news.kind != SITE_OTHER || outcome != OUTCOME_CHECKED))
        add(table, news);
}

static void note_function(SiteTable *table, const Function *function, SiteKind kind, SiteOutcome outcome,
                          const char *reason)
{
    add(table, (CoveredSite){.location = function->location,
                             .kind = kind,
                             .outcome = outcome,
                             .reason = reason,
                             .name = text_format(table->arena, "'%s'", function->name),
                             .function = function->name});
}

static const char *damage_in(SiteTable *table, const Function *function)
{
    void **slot = map_pair_slot(table->arena, &table->damage_by_function, function, NULL);
    if (!*slot) {
        *slot = "";
        Location at = function->location;
        FOR_EACH (code, table->damaged)
            if (code->location.line <= at.line && at.line <= code->location.end_line &&
                text_equal(code->location.path, at.path))
                *slot = (void *)code->reason;
    }
    return *(const char *)*slot ? *slot : NULL;
}

// Any function of a kernel may compute a condition. On the host, only those on the way to a call count.
static const char *damage_in_kernel(SiteTable *table, const Graph *graph)
{
    FOR_EACH (function, graph->inlined)
        if (damage_in(table, *function))
            return damage_in(table, *function);
    return NULL;
}

static const char *damage_on_the_way(SiteTable *table, const Frame *frame)
{
    while (frame && !damage_in(table, frame->function))
        frame = frame->caller;
    return frame ? damage_in(table, frame->function) : NULL;
}

static void note_device_graph(SiteTable *table, const Graph *graph)
{
    Arena *scratch = arena_create();
    const char *damage = damage_in_kernel(table, graph), **guesses = guesses_about_blocks(scratch, graph);
    FOR_EACH (block, graph->blocks)
        FOR_EACH (each, (*block)->effects) {
            const Effect *effect = *each;
            const char *guess = damage ? damage : guesses[(*block)->id];
            if (effect->kind == EFFECT_CALL && sites_of(table, effect).count)
                note_effect(table, effect, OUTCOME_GUESSED, "it is not known what the call stands for");
            else if (kind_of(effect) == SITE_OTHER)
                continue;
            else if (effect->kind == EFFECT_SYNC && effect->instruction->sync.kind == SYNC_UNKNOWN)
                note_effect(table, effect, OUTCOME_UNDECIDED, "tpcheck has no model of it");
            else if (guess)
                note_effect(table, effect, OUTCOME_GUESSED, text_copy(table->arena, guess));
            else
                note_effect(table, effect, OUTCOME_CHECKED, NULL);
        }
    arena_destroy(scratch);
}

static void note_host_graph(SiteTable *table, const Graph *graph)
{
    FOR_EACH (block, graph->blocks)
        FOR_EACH (effect, (*block)->effects)
            if ((*effect)->kind == EFFECT_CALL && sites_of(table, *effect).count) {
                const char *damage = damage_on_the_way(table, (*effect)->frame);
                note_effect(table, *effect, damage ? OUTCOME_GUESSED : OUTCOME_CHECKED, damage);
            }
}

static void note_graphs(SiteTable *table, GraphList graphs)
{
    FOR_EACH (graph, graphs) {
        // The file does not build such a variant, so its arms stay what they were: not taken.
        if ((*graph)->limit && (*graph)->function->variant_of)
            continue;
        ((*graph)->on_device ? note_device_graph : note_host_graph)(table, *graph);
        if ((*graph)->limit)
            note_function(table, (*graph)->function, SITE_OTHER, OUTCOME_CUT_SHORT, (*graph)->limit);
    }
}

static void note_entry(SiteTable *table, const CheckLogEntry *entry)
{
    if (entry->effect) {
        note_effect(table, entry->effect, entry->outcome, entry->reason);
        return;
    }
    const Function *function = entry->graph->function;
    SiteKind kind = entry->is_about_races && function->is_kernel ? SITE_KERNEL : SITE_OTHER;
    const char *damage = damage_in_kernel(table, entry->graph);
    if (entry->outcome != OUTCOME_CHECKED)
        note_function(table, function, kind, entry->outcome, entry->reason);
    else if (kind == SITE_KERNEL)
        note_function(table, function, kind, damage ? OUTCOME_GUESSED : OUTCOME_CHECKED, damage);
}

// Where clang has instantiated a kernel, that is what the file builds. The instantiations that lowering makes
// for unused launchers see into no library, and so cannot be run.
static void note_entries(SiteTable *table, const CheckLog *log)
{
    Map built = {0};
    FOR_EACH (entry, log->entries)
        if (entry->is_about_races && entry->graph->function->pattern && !entry->graph->function->is_pattern)
            *map_pair_slot(table->arena, &built, entry->graph->function->pattern, NULL) = table;
    FOR_EACH (entry, log->entries)
        if (!entry->is_about_races || !entry->graph->function->is_pattern ||
            !map_get_pair(&built, entry->graph->function->pattern, NULL))
            note_entry(table, entry);
}

static void take_audit(SiteTable *table, const Module *module, CoveredSiteList audited)
{
    FOR_EACH (site, audited) {
        if (site->kind == SITE_OTHER && site->outcome == OUTCOME_GUESSED) {
            VECTOR_PUSH(table->arena, table->damaged, *site);
            continue;
        }
        CoveredSite *copy = arena_copy(table->arena, site, sizeof *site);
        if (copy->outcome == OUTCOME_CHECKED) {
            copy->outcome = OUTCOME_DROPPED;
            copy->reason = "it is in an arm that no launch or instantiation in sight takes";
        }
        VECTOR_PUSH(table->arena, table->sites, copy);
        if (site->name)
            VECTOR_PUSH(table->arena, *audited_on(table, site->location.path, site->location.line), copy);
    }
    FOR_EACH (site, module->sites)
        if (site->location.path && site->spelling.path &&
            !location_same_line(site->location, site->spelling) &&
            audited_on(table, site->spelling.path, site->spelling.line)->count)
            VECTOR_PUSH(table->arena, *spellings_at(table, site->location), site->spelling);
}

CoveredSiteList site_outcomes(Arena *arena, const Module *module, UnitGraphs *unit, CoveredSiteList audited,
                              AnalysedSides sides)
{
    SiteTable table = {.arena = arena};
    take_audit(&table, module, audited);
    if (sides.device)
        note_graphs(&table, unit_graphs_on_device(unit));
    if (sides.host)
        note_graphs(&table, unit_graphs_on_host(unit));
    note_entries(&table, unit_graphs_log(unit));
    CoveredSiteList sites = {0};
    // A site that no rule of this run is about is not counted.
    FOR_EACH (site, table.sites)
        if ((*site)->outcome != OUTCOME_DROPPED || ((*site)->kind == SITE_COPY ? sides.host : sides.device))
            VECTOR_PUSH(arena, sites, **site);
    return sites;
}
