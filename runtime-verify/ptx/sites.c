// The instructions that get a probe, and the table of them that travels with a module.
#include "runtime-verify/ptx/sites.h"

#include <limits.h>
#include <string.h>

#include "runtime-verify/device/records.h"
#include "runtime-verify/ptx/instructions.h"
#include "runtime-verify/ptx/traced_sites.h"
#include "support/path.h"

// An access's site shares a word with its block (see tpv_access).
enum { ACCESS_SITE_LIMIT = 0xffff, FRAME_LIMIT = 256 };

bool plan_keeps(const ProbePlan *plan, const PtxFunction *function)
{
    return !function->is_kernel || !plan->kernel || function == plan->kernel;
}

LineList sites_frames(Arena *arena, const PtxModule *module, const ProbePlan *plan, const PtxFrame *frame)
{
    LineList frames = {0};
    for (size_t depth = 0; frame && depth < FRAME_LIMIT; frame = frame->caller, depth++) {
        const char *path = map_get(&module->files, &frame->file, sizeof frame->file);
        if (!path)
            continue;
        path = path_resolve(arena, plan->folder, path);
        if (!path_below(path, "/usr/include") && !path_below(path, plan->toolkit))
            VECTOR_PUSH(arena, frames, (SourceLine){path, frame->line});
    }
    return frames;
}

bool sites_have(const ProbeSiteList *sites, ProbeKind kind)
{
    FOR_EACH (site, *sites)
        if (site->kind == kind)
            return true;
    return false;
}

// grid.sync() traps when the launch was not cooperative.
static bool is_grid_trap(const PtxModule *module, const PtxInstruction *statement)
{
    if (!text_equal(statement->opcode, "trap") || !statement->frame)
        return false;
    const char *path = map_get(&module->files, &statement->frame->file, sizeof statement->frame->file);
    return path && strstr(path, "cooperative_groups");
}

static void add_site(Arena *arena, ProbeSiteList *sites, ProbeSite site, ProbeKind kind, size_t channel)
{
    site.kind = kind;
    site.channel = (unsigned)channel;
    if ((kind != SITE_READ && kind != SITE_WRITE) || sites->count < ACCESS_SITE_LIMIT)
        VECTOR_PUSH(arena, *sites, site);
}

static bool is_at(const ProbeSite *site, const LineList *lines, const LineList *inner)
{
    FOR_EACH (line, *lines) {
        LineList one = {line, 1, 1};
        if (lines_find(&site->frames, &one) && !(site->function->is_kernel && lines_find(&one, inner)))
            return true;
    }
    return false;
}

static bool writes_global(const Channel *channel, const ProbeSite *site)
{
    (void)channel;
    return site->is_global && !ptx_is_load(site->statement->opcode);
}

static bool reads_global(const ProbeSite *site)
{
    const char *opcode = site->statement->opcode;
    return site->is_global && (ptx_is_load(opcode) || ptx_opcode_is(opcode, "atom"));
}

static bool meets_writes(const Channel *channel, const ProbeSite *site)
{
    return channel->reads_are_stores ? writes_global(channel, site) : reads_global(site);
}

// A copy names both spaces.
static bool is_traced_access(const Channel *race, const ProbeSite *site)
{
    return site->size > 0 && (site->action == TRACE_COPY || !race->other_space ||
                              !ptx_opcode_has(site->statement->opcode, race->other_space));
}

typedef bool SiteTest(const Channel *channel, const ProbeSite *site);

static bool any_is_at(const ProbeSiteList *candidates, const Channel *channel, SiteTest *test,
                      const LineList *lines)
{
    FOR_EACH (site, *candidates)
        if (test(channel, site) && is_at(site, lines, &channel->inner))
            return true;
    return false;
}

// nvcc may move an access to another line, such as that of its first use. If that leaves one side of a pair
// with none, every access stands in for it, and the addresses tell which it was.
static Channel widen(const ProbeSiteList *candidates, Channel channel, SiteTest *writes, SiteTest *reads)
{
    bool has_write = any_is_at(candidates, &channel, writes, &channel.writes);
    bool has_read = any_is_at(candidates, &channel, reads, &channel.reads);
    channel.takes_any_write = has_read && !has_write;
    channel.takes_any_read = has_write && !has_read;
    return channel;
}

static void add_accesses(Arena *arena, const ProbePlan *plan, ProbeSiteList *sites, ProbeSite site)
{
    const char *opcode = site.statement->opcode;
    if (plan->is_everything ? ptx_is_poll(opcode)
                            : reads_global(&site) && lines_find(&site.frames, &plan->spins))
        add_site(arena, sites, site, SITE_SPIN, 0);
    if (plan->is_everything)
        add_site(arena, sites, site, ptx_is_load(opcode) ? SITE_READ : SITE_WRITE, 0);
    for (size_t i = 0; i < plan->channels.count; i++) {
        const Channel *channel = &plan->channels.items[i];
        bool writes = writes_global(channel, &site) &&
                      (channel->takes_any_write || is_at(&site, &channel->writes, &channel->inner));
        site.stands_in = writes ? channel->takes_any_write : channel->takes_any_read;
        if (writes || (meets_writes(channel, &site) &&
                       (site.stands_in || is_at(&site, &channel->reads, &channel->inner))))
            add_site(arena, sites, site, writes ? SITE_WRITE : SITE_READ, i + 1);
    }
}

static bool is_in_race(const ProbePlan *plan, const ProbeSite *site, bool or_stands_in)
{
    FOR_EACH (race, plan->races)
        if (is_traced_access(race, site) &&
            (lines_find(&site->frames, &race->writes) || lines_find(&site->frames, &race->reads) ||
             (or_stands_in && (race->takes_any_write || race->takes_any_read))))
            return true;
    return false;
}

static void add_probes(Arena *arena, const PtxModule *module, const ProbePlan *plan, ProbeSiteList *sites,
                       ProbeSite site)
{
    const PtxInstruction *statement = site.statement;
    if (ptx_is_block_barrier(arena, statement))
        add_site(arena, sites, site, SITE_BARRIER, 0);
    else if (ptx_is_warp_intrinsic(arena, statement))
        add_site(arena, sites, site, SITE_WARP, 0);
    else if (plan->limits_waits && ptx_is_named_barrier(arena, statement))
        add_site(arena, sites, site, SITE_NAMED_BARRIER, 0);
    else if (plan->limits_waits && ptx_is_mbarrier_wait(statement))
        add_site(arena, sites, site, SITE_MBARRIER_WAIT, 0);
    else if (is_grid_trap(module, statement))
        add_site(arena, sites, site, SITE_TRAP, 0);
    else if (ptx_is_device_fence(statement->opcode))
        add_site(arena, sites, site, SITE_FENCE, 0);
    if (site.is_global)
        add_accesses(arena, plan, sites, site);
}

static bool may_synchronize(const char *opcode)
{
    static const char *const names[] = {"bar",   "barrier", "mbarrier", "cp",   "shfl",          "vote",
                                        "match", "redux",   "elect",    "trap", "griddepcontrol"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (ptx_opcode_is(opcode, names[i]))
            return true;
    return ptx_orders_memory(opcode);
}

// The instructions that a probe could be about, with their frames.
static ProbeSiteList find_candidates(Arena *arena, const PtxModule *module, const ProbePlan *plan)
{
    ProbeSiteList candidates = {0};
    Map frames = {0};
    bool wants_global = plan->is_everything || plan->channels.count || plan->spins.count;
    bool wants_trace = plan->races.count || plan->counted.count;
    FOR_EACH (function, module->functions) {
        for (size_t i = 0; plan_keeps(plan, function) && i < function->statements.count; i++) {
            const PtxInstruction *statement = &function->statements.items[i];
            ProbeSite site = {.function = function, .statement = statement};
            site.is_global = wants_global && ptx_may_access_global(arena, function, statement);
            site.size = wants_trace && traced_access(arena, &site) ? site.size : 0;
            if (!site.is_global && !site.size && !may_synchronize(statement->opcode))
                continue;
            void **known = map_pair_slot(arena, &frames, statement->frame, NULL);
            site.frames = *known ? *(LineList *)*known : sites_frames(arena, module, plan, statement->frame);
            *known = *known ? *known : arena_copy(arena, &site.frames, sizeof site.frames);
            VECTOR_PUSH(arena, candidates, site);
        }
    }
    return candidates;
}

// The kernels that have a finding's line are traced, with every device function. A line in one of those could
// be any kernel's, and then the key is NULL.
static Map find_traced_kernels(Arena *arena, const ProbePlan *plan, const ProbeSiteList *candidates)
{
    Map kernels = {0};
    FOR_EACH (site, *candidates)
        if (is_in_race(plan, site, false) || lines_find(&site->frames, &plan->counted))
            *map_pair_slot(arena, &kernels, site->function->is_kernel ? site->function : NULL, NULL) = arena;
    return kernels;
}

static bool may_run_with(const Map *kernels, const PtxFunction *function)
{
    return function->is_kernel ? map_get_pair(kernels, function, NULL) || map_get_pair(kernels, NULL, NULL)
                               : kernels->count > 0;
}

static ProbeSiteList choose_sites(Arena *arena, const PtxModule *module, const ProbePlan *plan,
                                  const ProbeSiteList *candidates, const Map *traced)
{
    Map fenced = {0};
    FOR_EACH (site, *candidates)
        if (ptx_orders_memory(site->statement->opcode))
            *map_pair_slot(arena, &fenced, site->function->is_kernel ? site->function : NULL, NULL) = arena;
    ProbeSiteList sites = {0};
    FOR_EACH (candidate, *candidates) {
        ProbeSite site = *candidate;
        if (may_run_with(traced, site.function)) {
            site.kind = SITE_TRACED;
            if (is_in_race(plan, &site, true))
                VECTOR_PUSH(arena, sites, site);
            traced_orderings(arena, site, may_run_with(&fenced, site.function), &sites);
        }
        site.size = 0;
        add_probes(arena, module, plan, &sites, site);
    }
    return sites;
}

ProbeSiteList sites_find(Arena *arena, const PtxModule *module, const ProbePlan *plan)
{
    ProbeSiteList candidates = find_candidates(arena, module, plan);
    ProbePlan widened = *plan;
    memset(&widened.channels, 0, sizeof widened.channels);
    memset(&widened.races, 0, sizeof widened.races);
    FOR_EACH (channel, plan->channels)
        VECTOR_PUSH(arena, widened.channels, widen(&candidates, *channel, writes_global, meets_writes));
    FOR_EACH (race, plan->races)
        VECTOR_PUSH(arena, widened.races, widen(&candidates, *race, is_traced_access, is_traced_access));
    Map traced = find_traced_kernels(arena, plan, &candidates);
    ProbeSiteList sites = choose_sites(arena, module, &widened, &candidates, &traced);
    // A trace that lacked some of its barriers would show races that are none.
    return sites.count < TRACE_START_SITE ? sites
                                          : choose_sites(arena, module, &widened, &candidates, &(Map){0});
}

void sites_record(Record *record, ProbeSiteList *sites)
{
    RECORD_VECTOR(record, *sites);
    FOR_EACH (site, *sites) {
        RECORD_MEMBER(record, site->kind, SITE_TRACED);
        RECORD_MEMBER(record, site->action, TRACE_MBARRIER_WAIT);
        RECORD_MEMBER(record, site->size, UCHAR_MAX);
        RECORD_MEMBER(record, site->stands_in, true);
        RECORD_VECTOR(record, site->frames);
        FOR_EACH (frame, site->frames) {
            record_string(record, &frame->path);
            RECORD_MEMBER(record, frame->line, UINT_MAX);
        }
    }
}
