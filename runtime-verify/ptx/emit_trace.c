// The PTX that adds an event to the trace. It has no branch and no call, so it leaves a warp as converged as
// it found it.
#include "runtime-verify/ptx/emit.h"

#include <string.h>

#include "runtime-verify/ptx/instructions.h"

// Takes %tpv_p for whether to write, %tpv_x for the address and %tpv_a for the operand.
static void emit_event(Emitter *emitter, size_t site)
{
    text_append(
        &emitter->text,
        "@%%tpv_p atom.global.add.u64 %%tpv_y, [" RECORDS_SYMBOL "%s+%zu], 1;\n"
        "setp.lt.and.u64 %%tpv_p, %%tpv_y, %d, %%tpv_p; mad.lo.u64 %%tpv_y, %%tpv_y, %zu, %%tpv_trace;\n"
        "min.u32 %%tpv_a, %%tpv_a, 0xffff; or.b32 %%tpv_a, %%tpv_a, %zu;\n"
        "mov.b64 %%tpv_counter, {%%tpv_a, %%tpv_who};\n"
        "@%%tpv_p st.volatile.v2.u64 [%%tpv_y], {%%tpv_x, %%tpv_counter};\n",
        emitter->id, offsetof(RecordHeader, trace_count), TRACE_EVENTS, sizeof(TraceEvent), site << 16);
}

// Takes the block's number in %tpv_who. Only traced blocks wait, since a large grid would take minutes.
static void emit_late_start(Emitter *emitter)
{
    enum { LONGEST_SLEEP_NANOSECONDS = 1000000, SLEEPS = 20 };
    text_append(&emitter->text, "setp.ne.and.u32 %%tpv_p, %%tpv_who, %u, %%tpv_traced;\n",
                emitter->witness_block);
    for (int i = 0; i < SLEEPS; i++)
        text_append(&emitter->text, "@%%tpv_p nanosleep.u32 %d;\n", LONGEST_SLEEP_NANOSECONDS);
}

// Leaves in %tpv_who the last word of this thread's events: its launch, its block's place and its rank.
void emit_trace_prologue(Emitter *emitter, const PtxFunction *function)
{
    Text *text = &emitter->text;
    text_append(text,
                ".reg .pred %%tpv_traced; .reg .b32 %%tpv_who; .reg .b64 %%tpv_trace, %%tpv_after;\n"
                "mov.u32 %%tpv_who, %%ctaid.z; mov.u32 %%tpv_a, %%nctaid.y; mov.u32 %%tpv_b, %%ctaid.y;\n"
                "mad.lo.u32 %%tpv_who, %%tpv_who, %%tpv_a, %%tpv_b;\n"
                "mov.u32 %%tpv_c, %%nctaid.x; mov.u32 %%tpv_b, %%ctaid.x;\n"
                "mad.lo.u32 %%tpv_who, %%tpv_who, %%tpv_c, %%tpv_b;\n"
                "mov.u32 %%tpv_b, %%nctaid.z; mul.lo.u32 %%tpv_a, %%tpv_a, %%tpv_b;\n"
                "mad.lo.s32 %%tpv_a, %%tpv_a, %%tpv_c, -1;\n"
                "setp.eq.u32 %%tpv_p, %%tpv_who, %%tpv_a; selp.u32 %%tpv_c, %d, 0, %%tpv_p;\n"
                "setp.eq.u32 %%tpv_p, %%tpv_who, %u; @%%tpv_p mov.u32 %%tpv_c, %d;\n"
                "setp.eq.u32 %%tpv_p, %%tpv_who, 0; @%%tpv_p mov.u32 %%tpv_c, %d;\n"
                "ld.global.u64 %%tpv_trace, [" RECORDS_SYMBOL "%s+%zu];\n"
                "setp.ne.u32 %%tpv_p, %%tpv_c, 0; setp.ne.and.u64 %%tpv_traced, %%tpv_trace, 0, %%tpv_p;\n",
                TRACED_LAST_BLOCK, emitter->witness_block, TRACED_WITNESS_BLOCK, TRACED_FIRST_BLOCK,
                emitter->id, offsetof(RecordHeader, trace));
    if (function->is_kernel && emitter->holds_other_blocks)
        emit_late_start(emitter);
    text_append(text,
                "mov.u32 %%tpv_who, %%tid.z; mov.u32 %%tpv_a, %%ntid.y; mov.u32 %%tpv_b, %%tid.y;\n"
                "mad.lo.u32 %%tpv_who, %%tpv_who, %%tpv_a, %%tpv_b;\n"
                "mov.u32 %%tpv_a, %%ntid.x; mov.u32 %%tpv_b, %%tid.x;\n"
                "mad.lo.u32 %%tpv_who, %%tpv_who, %%tpv_a, %%tpv_b;\n"
                "mad.lo.u32 %%tpv_who, %%tpv_c, %d, %%tpv_who;\n"
                "mov.u64 %%tpv_x, %%gridid; cvt.u32.u64 %%tpv_a, %%tpv_x;\n"
                "mad.lo.u32 %%tpv_who, %%tpv_a, 0x10000, %%tpv_who;\n",
                BLOCK_THREAD_LIMIT);
    if (!function->is_kernel)
        return;
    text_append(text, "mov.pred %%tpv_p, %%tpv_traced; mov.u32 %%tpv_a, 0;\n");
    emit_event(emitter, TRACE_START_SITE);
}

// The operand after the address, or the one after that if the first is a count of bytes.
static const char *mbarrier_count(Arena *arena, const PtxInstruction *statement)
{
    StringList operands = ptx_split_operands(arena, statement);
    bool is_last = *VECTOR_LAST(operands) == '[';
    return is_last || ptx_opcode_has(statement->opcode, "expect_tx") ? "1" : VECTOR_LAST(operands);
}

// Leaves the event's address in %tpv_x, and returns its operand.
static const char *emit_subject(Emitter *emitter, const ProbeSite *site)
{
    Text *text = &emitter->text;
    const PtxInstruction *statement = site->statement;
    if (site->action == TRACE_NAMED_SYNC || site->action == TRACE_NAMED_ARRIVE) {
        NamedBarrierOperands operands = ptx_named_barrier_operands(text->arena, statement);
        text_append(text, "mov.b32 %%tpv_a, %s; cvt.u64.u32 %%tpv_x, %%tpv_a;\n", operands.id);
        return operands.count ? operands.count : "%tpv_threads";
    }
    if (site->action == TRACE_WARP_BARRIER)
        text_append(text, "mov.b32 %%tpv_a, %s; cvt.u64.u32 %%tpv_x, %%tpv_a;\n", statement->operands);
    else if (strchr(statement->operands, '['))
        emit_address(emitter, site);
    else
        text_append(text, "mov.u64 %%tpv_x, %d;\n", CLUSTER_BARRIER_ADDRESS);
    if (site->action == TRACE_MBARRIER_INIT || site->action == TRACE_MBARRIER_ARRIVE)
        return mbarrier_count(text->arena, statement);
    if (site->action == TRACE_COPY_ARRIVE)
        return ptx_opcode_has(statement->opcode, "noinc") ? "1" : "0";
    return site->action == TRACE_COPY_WAIT && *statement->operands ? statement->operands : "0";
}

static bool comes_after(const ProbeSite *site)
{
    return site->action == TRACE_ACQUIRE || site->action == TRACE_MBARRIER_WAIT;
}

void emit_trace_before(Emitter *emitter, const ProbeSite *site)
{
    Text *text = &emitter->text;
    const char *opcode = site->statement->opcode, *operand = emit_subject(emitter, site);
    // The instruction may overwrite the register that holds its address.
    if (comes_after(site)) {
        text_append(text, "mov.u64 %%tpv_after, %%tpv_x;\n");
        return;
    }
    // Local memory has the same generic addresses in every thread.
    if (site->size)
        text_append(text, "isspacep.local %%tpv_p, %%tpv_x; not.pred %%tpv_p, %%tpv_p;\n"
                          "and.pred %%tpv_p, %%tpv_p, %%tpv_traced;\n");
    else
        text_append(text, "mov.pred %%tpv_p, %%tpv_traced;\n");
    // Eight lanes give the addresses of each matrix.
    if (ptx_opcode_has(opcode, "x1") || ptx_opcode_has(opcode, "x2"))
        text_append(text, "mov.u32 %%tpv_a, %%laneid; setp.lt.and.u32 %%tpv_p, %%tpv_a, %d, %%tpv_p;\n",
                    ptx_opcode_has(opcode, "x1") ? 8 : 16);
    text_append(text, "mov.b32 %%tpv_a, %s;\n", operand);
    emit_event(emitter, (size_t)(site - emitter->sites.items));
}

void emit_trace_after(Emitter *emitter, const ProbeSite *site)
{
    Text *text = &emitter->text;
    if (!comes_after(site))
        return;
    const char *succeeded = site->action == TRACE_MBARRIER_WAIT
                                ? ptx_split_operands(text->arena, site->statement).items[0]
                                : "%tpv_traced";
    text_append(text,
                "and.pred %%tpv_p, %%tpv_traced, %s; mov.u64 %%tpv_x, %%tpv_after; mov.u32 %%tpv_a, 0;\n",
                succeeded);
    // The event must not take its place in the trace before the load has its value.
    if (site->action == TRACE_ACQUIRE)
        text_append(text, "@%%tpv_p membar.cta;\n");
    emit_event(emitter, (size_t)(site - emitter->sites.items));
}
