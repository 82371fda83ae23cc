// The instructions that get a probe, and the table of them that travels with a module.
#include "runtime-verify/ptx/sites.h"

#include <limits.h>
#include <string.h>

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

bool sites_is_barrier(Arena *arena, const PtxStatement *statement)
{
    const char *opcode = statement->opcode;
    if ((!ptx_opcode_is(opcode, "bar") && !ptx_opcode_is(opcode, "barrier")) ||
        ptx_opcode_has(opcode, "warp") || ptx_opcode_has(opcode, "cluster"))
        return false;
    // One more operand would be a thread count, and then the block is not meant to come.
    StringList operands = ptx_split_operands(arena, statement);
    if (ptx_opcode_has(opcode, "red"))
        return operands.count == 3 && text_equal(operands.items[1], "0");
    return ptx_opcode_has(opcode, "sync") && operands.count == 1 && text_equal(operands.items[0], "0");
}

static bool is_warp_intrinsic(Arena *arena, const PtxStatement *statement)
{
    static const char *const names[] = {"vote", "match", "redux", "elect", "bar.warp"};
    if (!ptx_opcode_has(statement->opcode, "sync"))
        return false;
    if (ptx_opcode_is(statement->opcode, "shfl"))
        return ptx_split_operands(arena, statement).count == 5;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (ptx_opcode_is(statement->opcode, names[i]))
            return *statement->operands != 0;
    return false;
}

static bool is_atomic(const char *opcode)
{
    return ptx_opcode_is(opcode, "atom") || ptx_opcode_is(opcode, "red");
}

static bool is_load(const char *opcode)
{
    return ptx_opcode_is(opcode, "ld") || ptx_opcode_is(opcode, "ldu");
}

static bool may_access_global(const PtxStatement *statement)
{
    static const char *const others[] = {"shared", "local", "param", "const", "async", "bulk"};
    const char *opcode = statement->opcode, *address = strchr(statement->operands, '[');
    if (!address || !(is_load(opcode) || is_atomic(opcode) || ptx_opcode_is(opcode, "st")))
        return false;
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (ptx_opcode_has(opcode, others[i]))
            return false;
    // A variable that is named without a state space may be in any.
    return ptx_opcode_has(opcode, "global") || address[1 + strspn(address + 1, " ")] == '%';
}

static bool is_fence(const char *opcode)
{
    bool orders = ptx_opcode_is(opcode, "membar") || ptx_opcode_is(opcode, "fence") ||
                  ptx_opcode_has(opcode, "release") || ptx_opcode_has(opcode, "acq_rel");
    return orders && (ptx_opcode_has(opcode, "gl") || ptx_opcode_has(opcode, "gpu") ||
                      ptx_opcode_has(opcode, "sys") || ptx_opcode_has(opcode, "cluster"));
}

// Whether the instruction could see another block's store if it were repeated.
static bool is_poll(const char *opcode)
{
    return ptx_opcode_is(opcode, "atom") ||
           (is_load(opcode) && (ptx_opcode_has(opcode, "volatile") || ptx_opcode_has(opcode, "acquire") ||
                                ptx_opcode_has(opcode, "relaxed")));
}

// grid.sync() traps when the launch was not cooperative.
static bool is_grid_trap(const PtxModule *module, const PtxStatement *statement)
{
    if (!text_equal(statement->opcode, "trap") || !statement->frame)
        return false;
    const char *path = map_get(&module->files, &statement->frame->file, sizeof statement->frame->file);
    return path && strstr(path, "cooperative_groups");
}

static void add_site(Arena *arena, SiteList *sites, Site site, SiteKind kind, size_t channel)
{
    site.kind = kind;
    site.channel = (unsigned)channel;
    if ((kind != SITE_READ && kind != SITE_WRITE) || sites->count < ACCESS_SITE_LIMIT)
        VECTOR_PUSH(arena, *sites, site);
}

static bool is_at(const Site *site, const LineList *lines, const LineList *inner)
{
    FOR_EACH (line, *lines) {
        LineList one = {line, 1, 1};
        if (lines_find(&site->frames, &one) && !(site->function->is_kernel && lines_find(&one, inner)))
            return true;
    }
    return false;
}

static void add_accesses(Arena *arena, const ProbePlan *plan, SiteList *sites, Site site)
{
    const char *opcode = site.statement->opcode;
    bool returns_value = is_load(opcode) || ptx_opcode_is(opcode, "atom");
    if (plan->is_everything ? is_poll(opcode) : returns_value && lines_find(&site.frames, &plan->spins))
        add_site(arena, sites, site, SITE_SPIN, 0);
    if (plan->is_everything)
        add_site(arena, sites, site, is_load(opcode) ? SITE_READ : SITE_WRITE, 0);
    for (size_t i = 0; i < plan->channels.count; i++) {
        const Channel *channel = &plan->channels.items[i];
        if (!is_load(opcode) && is_at(&site, &channel->writes, &channel->inner))
            add_site(arena, sites, site, SITE_WRITE, i + 1);
        else if (returns_value && is_at(&site, &channel->reads, &channel->inner))
            add_site(arena, sites, site, SITE_READ, i + 1);
    }
}

SiteList sites_find(Arena *arena, const PtxModule *module, const ProbePlan *plan)
{
    SiteList sites = {0};
    bool wants_accesses = plan->is_everything || plan->channels.count || plan->spins.count;
    FOR_EACH (function, module->functions) {
        if (!plan_keeps(plan, function))
            continue;
        FOR_EACH (statement, function->statements) {
            bool is_barrier = sites_is_barrier(arena, statement),
                 is_warp = is_warp_intrinsic(arena, statement);
            bool is_access = wants_accesses && may_access_global(statement);
            bool is_trap = is_grid_trap(module, statement), orders = is_fence(statement->opcode);
            if (!is_barrier && !is_warp && !is_access && !is_trap && !orders)
                continue;
            Site site = {.frames = sites_frames(arena, module, plan, statement->frame),
                         .function = function,
                         .statement = statement};
            if (is_barrier || is_warp)
                add_site(arena, &sites, site, is_barrier ? SITE_BARRIER : SITE_WARP, 0);
            else if (is_trap || orders)
                add_site(arena, &sites, site, is_trap ? SITE_TRAP : SITE_FENCE, 0);
            if (is_access)
                add_accesses(arena, plan, &sites, site);
        }
    }
    return sites;
}

void sites_record(Record *record, SiteList *sites)
{
    RECORD_VECTOR(record, *sites);
    FOR_EACH (site, *sites) {
        RECORD_MEMBER(record, site->kind, SITE_FENCE);
        RECORD_VECTOR(record, site->frames);
        FOR_EACH (frame, site->frames) {
            record_string(record, &frame->path);
            RECORD_MEMBER(record, frame->line, UINT_MAX);
        }
    }
}
