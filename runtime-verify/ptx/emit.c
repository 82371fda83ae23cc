// The PTX of each probe.
//
// A barrier becomes a non-aligned barrier.red that counts the threads which are where the last barrier
// predicted (%tpv_next). All threads share that prediction, so a full count proves that the whole block is at
// this barrier; on any other count all of them take the slow path, wherever they are.
#include "runtime-verify/ptx/emit.h"

#include "runtime-verify/ptx/instructions.h"
#include "runtime-verify/ptx/records.h"

enum { REACHED_BITS = 32 };

static size_t number_of(const Emitter *emitter, const ProbeSite *site)
{
    return (size_t)(site - emitter->sites.items);
}

void emit_prologue(Emitter *emitter, const PtxFunction *function)
{
    text_append(&emitter->text,
                "\n.reg .pred %%tpv_p, %%tpv_q, %%tpv_split, %%tpv_first;\n"
                ".reg .b32 %%tpv_a, %%tpv_b, %%tpv_c, %%tpv_next, %%tpv_threads, %%tpv_reached;\n"
                ".reg .b64 %%tpv_records, %%tpv_counter, %%tpv_counters, %%tpv_x, %%tpv_y, %%tpv_since;\n"
                "mov.u32 %%tpv_a, %%ntid.x; mov.u32 %%tpv_b, %%ntid.y; mov.u32 %%tpv_c, %%ntid.z;\n"
                "mul.lo.u32 %%tpv_a, %%tpv_a, %%tpv_b; mul.lo.u32 %%tpv_threads, %%tpv_a, %%tpv_c;\n"
                "mov.u32 %%tpv_a, %%tid.x; mov.u32 %%tpv_b, %%tid.y; mov.u32 %%tpv_c, %%tid.z;\n"
                "or.b32 %%tpv_a, %%tpv_a, %%tpv_b; or.b32 %%tpv_a, %%tpv_a, %%tpv_c;\n"
                "setp.eq.u32 %%tpv_first, %%tpv_a, 0;\n"
                "mov.u32 %%tpv_a, %%ctaid.x; and.b32 %%tpv_a, %%tpv_a, %d;\n"
                "mov.u64 %%tpv_counters, " RECORDS_SYMBOL "%s+%zu;\n"
                "mad.wide.u32 %%tpv_counters, %%tpv_a, %zu, %%tpv_counters;\n"
                "mov.u64 %%tpv_since, 0; mov.u32 %%tpv_reached, 0; mov.u32 %%tpv_next, %d;\n",
                COUNTER_STRIPES - 1, emitter->id, records_counters_offset(emitter->sites.count),
                emitter->sites.count * sizeof(uint64_t),
                function->is_kernel ? predict_barrier(emitter->predictor, 0) : NO_SITE);
    if (function->is_kernel && emitter->counts_blocks)
        text_append(&emitter->text,
                    "cvta.global.u64 %%tpv_records, " RECORDS_SYMBOL "%s;\n"
                    "@%%tpv_first call tpv_start, (%%tpv_records);\n",
                    emitter->id);
    if (function->is_kernel && emitter->has_named_barriers) {
        for (int id = 0; id < NAMED_BARRIERS; id++)
            text_append(&emitter->text, "@%%tpv_first st.shared.u32 [" NAMED_BARRIERS_SYMBOL "%s+%d], 0;\n",
                        emitter->id, 4 * id);
        text_append(&emitter->text, "barrier.sync 0;\n");
    }
    if (emitter->is_traced)
        emit_trace_prologue(emitter, function);
}

void emit_after_call(Emitter *emitter)
{
    text_append(&emitter->text, "\nmov.u32 %%tpv_next, %d;", NO_SITE);
}

// Every slow path takes the records, the site's counter and the site first.
static void emit_call(Emitter *emitter, const ProbeSite *site, const char *callee, const char *arguments)
{
    size_t number = number_of(emitter, site);
    text_append(&emitter->text,
                "cvta.global.u64 %%tpv_records, " RECORDS_SYMBOL "%s;\n"
                "add.u64 %%tpv_counter, %%tpv_counters, %zu; cvta.global.u64 %%tpv_counter, %%tpv_counter;\n"
                "call %s, (%%tpv_records, %%tpv_counter, %zu%s);\n",
                emitter->id, number * sizeof(uint64_t), callee, number, arguments);
}

static void emit_count(Emitter *emitter, const ProbeSite *site, const char *guard, const char *amount)
{
    text_append(&emitter->text, "%s red.global.add.u64 [%%tpv_counters+%zu], %s;\n", guard,
                number_of(emitter, site) * sizeof(uint64_t), amount);
}

// Leaves the vote in %tpv_q. "All true" is counted as "none false", which needs no count of the live threads.
static void emit_vote(Emitter *emitter, const char *opcode, const char *predicate)
{
    bool is_negated = *predicate == '!';
    text_append(&emitter->text, "%s.pred %%tpv_q, %s; selp.u32 %%tpv_b, 1, 0, %%tpv_q;\n",
                is_negated != ptx_opcode_has(opcode, "and") ? "not" : "mov", predicate + is_negated);
}

static void emit_vote_result(Emitter *emitter, const char *opcode, const char *result)
{
    if (ptx_opcode_has(opcode, "popc"))
        text_append(&emitter->text, "mov.u32 %s, %%tpv_a;\n", result);
    else
        text_append(&emitter->text, "setp.%s.u32 %s, %%tpv_a, 0;\n",
                    ptx_opcode_has(opcode, "and") ? "eq" : "ne", result);
}

// Counting on the fast path would cost more than the barrier, so a function's first barriers only set a bit,
// and are counted once when it returns.
static void emit_fast_arrival(Emitter *emitter, const ProbeSite *site)
{
    size_t bit = number_of(emitter, site) - emitter->first_own_site;
    if (bit < REACHED_BITS) {
        text_append(&emitter->text, "or.b32 %%tpv_reached, %%tpv_reached, %u;\n", 1U << bit);
    } else {
        text_append(&emitter->text, "cvt.u64.u32 %%tpv_x, %%tpv_threads;\n");
        emit_count(emitter, site, "@%tpv_first", "%tpv_x");
    }
}

void emit_before_return(Emitter *emitter, const PtxInstruction *statement)
{
    Text *text = &emitter->text;
    const char *guard = statement->guard;
    text_append(text, "setp.ne.and.u32 %%tpv_p, %%tpv_reached, 0, %%tpv_first;\n");
    if (guard)
        text_append(text,
                    "setp.ne.and.u32 %%tpv_q, %%tpv_reached, 0, %s; and.pred %%tpv_p, %%tpv_p, %%tpv_q;\n",
                    guard);
    text_append(text,
                "add.u64 %%tpv_counter, %%tpv_counters, %zu; cvta.global.u64 %%tpv_counter, %%tpv_counter;\n"
                "@%%tpv_p call tpv_count_reached, (%%tpv_counter, %%tpv_reached);\n",
                emitter->first_own_site * sizeof(uint64_t));
}

static void emit_barrier(Emitter *emitter, const ProbeSite *site)
{
    Text *text = &emitter->text;
    size_t number = number_of(emitter, site);
    const char *opcode = site->statement->opcode;
    StringList operands = ptx_split_operands(text->arena, site->statement);
    bool votes = ptx_opcode_has(opcode, "red");
    int next =
        predict_barrier(emitter->predictor, (size_t)(site->statement - site->function->statements.items) + 1);
    if (emitter->meets_warps) {
        text_append(text,
                    "activemask.b32 %%tpv_a; setp.eq.u32 %%tpv_p, %%tpv_a, -1; @%%tpv_p bra $tpv_met%zu;\n",
                    number);
        emit_call(emitter, site, "(%tpv_a), tpv_warp",
                  text_format(text->arena, ", %d, -1, 0, 0", MEET_BLOCK_BARRIER));
        text_append(text, "$tpv_met%zu:\n", number);
    }
    if (votes)
        emit_vote(emitter, opcode, operands.items[2]);
    // Lanes of one warp must not meet at two barrier.red instructions: ptxas gives the count to the register
    // of one alone. So a warp with any lane out of place does that step in the slow path too.
    text_append(text,
                "setp.eq.u32 %%tpv_p, %%tpv_next, %zu; vote.sync.all.pred %%tpv_p, %%tpv_p, -1;\n"
                "@!%%tpv_p bra.uni $tpv_slow%zu;\n"
                "barrier.red.popc.u32 %%tpv_a, 0, %%tpv_p;\n"
                "setp.ne.u32 %%tpv_split, %%tpv_a, %%tpv_threads; @%%tpv_split bra.uni $tpv_slow%zu;\n"
                "%smov.u32 %%tpv_next, %d;\n",
                number, number, number, votes ? "barrier.red.popc.u32 %tpv_a, 0, %tpv_q;\n" : "", next);
    emit_fast_arrival(emitter, site);
    int replaced = predict_replaced(emitter->predictor, number);
    text_append(text,
                "bra.uni $tpv_passed%zu;\n$tpv_slow%zu: selp.u32 %%tpv_c, %d, 0, %%tpv_p;\n"
                "setp.eq.u32 %%tpv_p, %%tpv_next, %d; @%%tpv_p or.b32 %%tpv_c, %%tpv_c, %d;\n",
                number, number, BARRIER_COUNTED, replaced,
                replaced == NO_SITE || votes ? 0 : BARRIER_SECOND_GUESS);
    emit_call(emitter, site, "(%tpv_a), tpv_barrier",
              text_format(text->arena, ", %%tpv_c, %zu, %u, %d, %s", emitter->first_site, emitter->bits,
                          emitter->has_votes, votes ? "%tpv_b" : "0"));
    text_append(text,
                "setp.lt.s32 %%tpv_p, %%tpv_a, 0; selp.b32 %%tpv_next, %d, %d, %%tpv_p;\n"
                "and.b32 %%tpv_a, %%tpv_a, 0xffff;\n"
                "$tpv_passed%zu: mov.u64 %%tpv_since, 0;\n",
                NO_SITE, next, number);
    if (votes)
        emit_vote_result(emitter, opcode, operands.items[0]);
}

static unsigned meeting_of(const char *opcode)
{
    static const char *const shuffles[] = {"up", "down", "bfly", "idx"};
    if (ptx_opcode_is(opcode, "bar"))
        return MEET_WARP_BARRIER;
    for (unsigned i = 0; i < COUNT_OF(shuffles); i++)
        if (ptx_opcode_is(opcode, "shfl") && ptx_opcode_has(opcode, shuffles[i]))
            return MEET_SHUFFLE_UP + i;
    unsigned sum = 0;
    for (; *opcode; opcode++)
        sum = (sum * 31 + (unsigned char)*opcode) % 1000003;
    return MEET_OTHER + sum;
}

// A whole warp that runs together under the full mask has nothing to show, and skips the meeting.
static void emit_warp_intrinsic(Emitter *emitter, const ProbeSite *site)
{
    Text *text = &emitter->text;
    size_t number = number_of(emitter, site);
    const char *opcode = site->statement->opcode;
    StringList operands = ptx_split_operands(text->arena, site->statement);
    bool is_shuffle = ptx_opcode_is(opcode, "shfl");
    text_append(text,
                "mov.b32 %%tpv_c, %s; activemask.b32 %%tpv_a;\n"
                "setp.ne.u32 %%tpv_p, %%tpv_a, -1; @%%tpv_p bra $tpv_meet%zu;\n"
                "setp.eq.u32 %%tpv_p, %%tpv_c, -1; vote.sync.all.pred %%tpv_p, %%tpv_p, -1;\n"
                "@!%%tpv_p bra $tpv_meet%zu;\n"
                "mov.u32 %%tpv_a, %%laneid; setp.eq.u32 %%tpv_p, %%tpv_a, 0;\n",
                VECTOR_LAST(operands), number, number);
    emit_count(emitter, site, "@%tpv_p", "32");
    text_append(text, "bra $tpv_met%zu;\n$tpv_meet%zu: mov.b32 %%tpv_a, %s; mov.b32 %%tpv_b, %s;\n", number,
                number, is_shuffle ? operands.items[2] : "0", is_shuffle ? operands.items[3] : "0");
    emit_call(emitter, site, "(%tpv_c), tpv_warp",
              text_format(text->arena, ", %u, %%tpv_c, %%tpv_a, %%tpv_b", meeting_of(opcode)));
    text_append(text, "$tpv_met%zu: %s ", number, opcode);
    for (size_t i = 0; i + 1 < operands.count; i++)
        text_append(text, "%s, ", operands.items[i]);
    text_append(text, "%%tpv_c;\n");
}

// A shared address is 32 bits in a register of either width.
void emit_address(Emitter *emitter, const ProbeSite *site)
{
    Text *text = &emitter->text;
    const char *opcode = site->statement->opcode;
    PtxAddress address = ptx_address(text->arena, site->function, site->statement);
    if (ptx_opcode_has(opcode, "shared")) {
        text_append(text,
                    "%s %%tpv_a, %s; add.s32 %%tpv_a, %%tpv_a, %lld;\n"
                    "cvt.u64.u32 %%tpv_x, %%tpv_a; cvta.shared.u64 %%tpv_x, %%tpv_x;\n",
                    address.is_register ? "cvt.u32.u32" : "mov.u32", address.base, address.offset);
        return;
    }
    text_append(text, "mov.u64 %%tpv_x, %s; add.s64 %%tpv_x, %%tpv_x, %lld;\n", address.base, address.offset);
    if (ptx_opcode_has(opcode, "global"))
        text_append(text, "cvta.global.u64 %%tpv_x, %%tpv_x;\n");
}

static void emit_access(Emitter *emitter, const ProbeSite *site)
{
    const char *opcode = site->statement->opcode;
    emit_address(emitter, site);
    text_append(&emitter->text, "cvta.global.u64 %%tpv_y, tpv_accesses_%s;\n", emitter->id);
    emit_call(emitter, site, "tpv_access",
              text_format(emitter->text.arena, ", %%tpv_y, %u, %d, %d, %%tpv_x, %u, %u", site->channel,
                          site->kind == SITE_WRITE, site->stands_in, ptx_element_count(opcode),
                          ptx_element_size(opcode)));
}

static void emit_named_barrier(Emitter *emitter, const ProbeSite *site)
{
    NamedBarrierOperands operands = ptx_named_barrier_operands(emitter->text.arena, site->statement);
    text_append(&emitter->text,
                "cvta.shared.u64 %%tpv_y, " NAMED_BARRIERS_SYMBOL
                "%s; mov.b32 %%tpv_a, %s; mov.b32 %%tpv_b, %s;\n",
                emitter->id, operands.id, operands.count ? operands.count : "%tpv_threads");
    emit_call(emitter, site, "tpv_named",
              text_format(emitter->text.arena, ", %%tpv_y, %%tpv_a, %%tpv_b, %d",
                          !ptx_opcode_has(site->statement->opcode, "arrive")));
}

// Returns whether it stands in for the instruction. A named barrier's vote is left to the hardware, once all
// its threads are known to come.
static bool emit_before(Emitter *emitter, const ProbeSite *site)
{
    switch (site->kind) {
    case SITE_BARRIER:
        emit_barrier(emitter, site);
        return true;
    case SITE_WARP:
        emit_warp_intrinsic(emitter, site);
        return true;
    case SITE_NAMED_BARRIER:
        emit_named_barrier(emitter, site);
        return !ptx_opcode_has(site->statement->opcode, "red");
    case SITE_SPIN:
    case SITE_MBARRIER_WAIT:
        emit_call(emitter, site, "(%tpv_since), tpv_spin", ", %tpv_since");
        return false;
    case SITE_TRAP:
        emit_call(emitter, site, "tpv_trap", "");
        return false;
    case SITE_FENCE:
        emit_count(emitter, site, "", "1");
        return false;
    case SITE_TRACED:
        emit_trace_before(emitter, site);
        return false;
    default:
        emit_access(emitter, site);
        return false;
    }
}

void emit_probes(Emitter *emitter, const ProbeSite *sites, size_t count)
{
    Text *text = &emitter->text;
    const PtxInstruction *statement = sites->statement;
    size_t number = number_of(emitter, sites);
    if (statement->guard) {
        bool is_negated = *statement->guard == '!';
        text_append(text, "@%s%s bra $tpv_skip%zu;\n", is_negated ? "" : "!", statement->guard + is_negated,
                    number);
    }
    bool is_replaced = false;
    for (const ProbeSite *site = sites; site < sites + count; site++)
        is_replaced |= emit_before(emitter, site);
    if (!is_replaced)
        text_append(text, "%s %s;\n", statement->opcode, statement->operands);
    for (const ProbeSite *site = sites; site < sites + count; site++) {
        if (site->kind == SITE_TRACED)
            emit_trace_after(emitter, site);
        else if (site->kind == SITE_MBARRIER_WAIT)
            text_append(text, "@%s mov.u64 %%tpv_since, 0;\n",
                        ptx_split_operands(text->arena, statement).items[0]);
    }
    if (statement->guard)
        text_append(text, "$tpv_skip%zu:\n", number);
}
