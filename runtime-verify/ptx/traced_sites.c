// The events that an instruction adds to the trace.
#include "runtime-verify/ptx/traced_sites.h"

#include <stdlib.h>
#include <string.h>

#include "runtime-verify/ptx/instructions.h"

// Each thread names one row of a matrix. A wmma load reads more, from the same address on.
enum { MATRIX_ROW_BYTES = 16, LARGEST_ACCESS = 64 };

static bool is_copy(const char *opcode)
{
    return ptx_opcode_is(opcode, "cp.async.ca") || ptx_opcode_is(opcode, "cp.async.cg");
}

bool traced_access(Arena *arena, ProbeSite *site)
{
    const PtxInstruction *statement = site->statement;
    const char *opcode = statement->opcode;
    bool loads_matrix = ptx_opcode_is(opcode, "ldmatrix") || ptx_opcode_is(opcode, "wmma.load");
    if (!strchr(statement->operands, '['))
        return false;
    if (ptx_may_access_memory(arena, site->function, statement)) {
        site->action = ptx_is_atomic(opcode) ? TRACE_ATOMIC : ptx_is_load(opcode) ? TRACE_READ : TRACE_WRITE;
        site->size = ptx_element_count(opcode) * ptx_element_size(opcode);
    } else if (loads_matrix || ptx_opcode_is(opcode, "stmatrix") || ptx_opcode_is(opcode, "wmma.store")) {
        site->action = loads_matrix ? TRACE_READ : TRACE_WRITE;
        site->size = MATRIX_ROW_BYTES;
    } else if (is_copy(opcode)) {
        StringList operands = ptx_split_operands(arena, statement);
        site->action = TRACE_COPY;
        site->size = operands.count > 2 ? (unsigned)strtoul(operands.items[2], NULL, 0) : 0;
    } else {
        return false;
    }
    return site->size > 0 && site->size <= LARGEST_ACCESS;
}

static void add(Arena *arena, ProbeSiteList *sites, ProbeSite site, TraceAction action)
{
    site.kind = SITE_TRACED;
    site.action = action;
    site.size = 0;
    VECTOR_PUSH(arena, *sites, site);
}

void traced_orderings(Arena *arena, ProbeSite site, bool has_fence, ProbeSiteList *sites)
{
    static const struct {
        const char *opcode;
        TraceAction action;
        bool needs_operands;
    } rows[] = {{"bar.warp.sync", TRACE_WARP_BARRIER, true},
                {"barrier.cluster.arrive", TRACE_RELEASE, false},
                {"barrier.cluster.wait", TRACE_ACQUIRE, false},
                {"cp.async.commit_group", TRACE_COPY_COMMIT, false},
                {"cp.async.wait_all", TRACE_COPY_COMMIT, false},
                {"cp.async.wait_all", TRACE_COPY_WAIT, false},
                {"cp.async.wait_group", TRACE_COPY_WAIT, true},
                {"cp.async.mbarrier.arrive", TRACE_COPY_ARRIVE, true},
                {"griddepcontrol.wait", TRACE_DEPENDENCY_WAIT, false},
                {"mbarrier.init", TRACE_MBARRIER_INIT, true},
                {"mbarrier.arrive", TRACE_MBARRIER_ARRIVE, true},
                {"mbarrier.arrive_drop", TRACE_MBARRIER_ARRIVE, true}};
    const PtxInstruction *statement = site.statement;
    const char *opcode = statement->opcode;
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (ptx_opcode_is(opcode, rows[i].opcode) && (*statement->operands || !rows[i].needs_operands))
            add(arena, sites, site, rows[i].action);
    if (ptx_is_block_barrier(arena, statement))
        add(arena, sites, site, TRACE_BLOCK_BARRIER);
    if (ptx_is_named_barrier(arena, statement))
        add(arena, sites, site, ptx_opcode_has(opcode, "arrive") ? TRACE_NAMED_ARRIVE : TRACE_NAMED_SYNC);
    if (ptx_is_mbarrier_wait(statement))
        add(arena, sites, site, TRACE_MBARRIER_WAIT);
    if (!has_fence || !ptx_may_access_memory(arena, site.function, statement))
        return;
    bool is_strong = ptx_opcode_has(opcode, "volatile") || ptx_opcode_has(opcode, "relaxed") ||
                     ptx_opcode_has(opcode, "release");
    if (ptx_is_atomic(opcode) || (is_strong && !ptx_is_load(opcode)))
        add(arena, sites, site, TRACE_RELEASE);
    if (ptx_is_poll(opcode))
        add(arena, sites, site, TRACE_ACQUIRE);
}
