// The rule barrier-mismatch: a named barrier, an mbarrier or a cluster is used against its protocol.
#include <inttypes.h>

#include "analysis/kernel/barrier_ids.h"
#include "rules/kernel_replay.h"
#include "rules/kernel_wording.h"

static const char RULE[] = "barrier-mismatch";

static bool is_named(const Effect *site)
{
    return site->kind == EFFECT_SYNC && site->instruction->sync.kind == SYNC_NAMED;
}

// The initialization is usually in a wrapper, and any of the calls that lead there may give the count.
static void remark_on_count(Arena *arena, Finding *finding, const Effect *init, const Effect *site)
{
    const Frame *common = frame_in_common(init->frame, site->frame);
    add_remark(arena, finding, location_in_frame(init, common), true, "its count is set here");
    for (const Frame *frame = init->frame; frame != common && frame->caller != common; frame = frame->caller)
        add_remark(arena, finding, *frame->call, false, "by way of this call");
}

static void word_count(Arena *arena, Finding *finding, const BarrierMismatch *mismatch)
{
    const char *unit = is_named(mismatch->site) ? "threads" : "arrivals";
    bool is_short = mismatch->kind == MISMATCH_TOO_FEW;
    finding->message = text_format(arena, "this barrier counts %" PRId64 " %s, but %s%" PRId64 " come",
                                   mismatch->expected, unit, is_short ? "only " : "", mismatch->actual);
    VECTOR_PUSH(arena, finding->witness,
                is_short ? "no other thread comes to it, so the kernel can hang"
                         : "it opens before all of them are there, and the rest count towards its next use");
    finding->help =
        is_named(mismatch->site)
            ? "give the number of threads that use this id: those that wait and those that only arrive"
            : "initialize it with the number of arrivals in each phase; threads that only wait do not count";
    if (mismatch->kind == MISMATCH_COUNTS) {
        finding->message = text_format(arena,
                                       "this barrier counts %" PRId64
                                       " threads, but others have arrived at it with a count of %" PRId64,
                                       mismatch->actual, mismatch->expected);
        VECTOR_LAST(finding->witness) = "the outcome is undefined unless all give the same count";
    } else if (mismatch->kind == MISMATCH_NO_WAITER) {
        finding->message = text_format(
            arena, "the %" PRId64 " threads that only arrive here make up this barrier's whole count",
            mismatch->actual);
        VECTOR_LAST(finding->witness) =
            "so it completes without those that wait for them, and orders nothing";
    }
    if (mismatch->other && is_named(mismatch->site))
        remark_on_effect(arena, finding, mismatch->other, mismatch->site, "the same barrier is used here");
    else if (mismatch->other)
        remark_on_count(arena, finding, mismatch->other, mismatch->site);
    remark_on_launch(arena, finding, mismatch->witness.launch, "the block's size is set here");
}

static void word_id(Arena *arena, Finding *finding, const Instruction *barrier, int64_t id)
{
    finding->message = text_format(arena, "there is no barrier %" PRId64 "; the ids run from 0 to 15", id);
    finding->help = text_starts_with(barrier->name, "cutlass::")
                        ? "CUTLASS adds 8 to the id that it is given, so pass one from 0 to 7"
                        : "use an id from 1 to 15; 0 is that of __syncthreads()";
}

static void word_initialization(Arena *arena, Finding *finding, const BarrierMismatch *mismatch)
{
    const Witness *witness = &mismatch->witness;
    finding->message = "a thread can use this barrier before another has initialized it";
    remark_on_effect(arena, finding, mismatch->other, mismatch->site,
                     "it is initialized here, and no block barrier follows");
    VECTOR_PUSH(arena, finding->witness,
                text_format(arena, "%s initializes it, and %s uses it",
                            describe_thread(arena, witness, THREAD_FIRST),
                            describe_thread(arena, witness, THREAD_SECOND)));
    finding->help = "call __syncthreads() in every thread between the initialization and the first use";
}

static void word_peer(Arena *arena, Finding *finding, const BarrierMismatch *mismatch)
{
    bool has_exited = mismatch->kind == MISMATCH_PEER_EXITED;
    finding->message = text_format(arena, "this uses the shared memory of a block of the cluster that may %s",
                                   has_exited ? "already have exited" : "not have started");
    VECTOR_PUSH(arena, finding->witness,
                text_format(arena,
                            "%s uses the memory of the block with rank %" PRId64
                            ", and no cluster barrier comes %s",
                            describe_thread(arena, &mismatch->witness, THREAD_FIRST), mismatch->actual,
                            has_exited ? "between that and the end of the kernel" : "before that"));
    finding->help = has_exited ? "call cluster.sync() in every block after the last such use; "
                                 "__syncthreads() does not hold a peer back"
                               : "call cluster.sync() in every block before the first such use; "
                                 "__syncthreads() does not wait for a peer";
}

static Finding word_mismatch(Arena *arena, const BarrierMismatch *mismatch)
{
    const Witness *witness = &mismatch->witness;
    Finding finding = kernel_finding(arena, RULE, LEVEL_ERROR, mismatch->site, witness->launch);
    bool is_about_peer =
        mismatch->kind == MISMATCH_PEER_EXITED || mismatch->kind == MISMATCH_PEER_NOT_STARTED;
    if (witness_thread_count(witness))
        VECTOR_PUSH(arena, finding.witness, describe_setting(arena, witness, false));
    if (is_about_peer) {
        word_peer(arena, &finding, mismatch);
    } else if (mismatch->kind == MISMATCH_ID) {
        word_id(arena, &finding, mismatch->site->instruction, mismatch->actual);
    } else if (mismatch->kind == MISMATCH_PARTIAL_WARP) {
        finding.message =
            text_format(arena, "this barrier counts %" PRId64 " threads, which is not a multiple of 32",
                        mismatch->actual);
        finding.help = "warps arrive whole, so count 32 threads for each warp that takes part";
    } else if (mismatch->kind == MISMATCH_ALIGNED) {
        finding.level = LEVEL_WARNING;
        finding.message = text_format(
            arena, "warps meet at barrier %" PRId64 " from different places, but %s is an aligned barrier",
            mismatch->actual, operation_name(arena, mismatch->site));
        remark_on_effect(arena, &finding, mismatch->other, mismatch->site,
                         "the other warps wait for it here");
        finding.help = "write 'barrier.sync', without '.aligned'; the aligned form promises that all threads "
                       "run the same instruction";
    } else if (mismatch->kind == MISMATCH_BEFORE_INIT) {
        word_initialization(arena, &finding, mismatch);
    } else {
        word_count(arena, &finding, mismatch);
    }
    apply_guess(arena, &finding, witness);
    ReplaySiteList sites = {0};
    VECTOR_PUSH(arena, sites, (ReplaySite){is_about_peer ? "access" : "barrier", mismatch->site->location});
    if (mismatch->other)
        VECTOR_PUSH(arena, sites, (ReplaySite){"barrier", mismatch->other->location});
    finding.replay = kernel_replay(arena, is_about_peer ? "cluster-exit" : RULE, witness, sites);
    return finding;
}

static void add_unreached_id(RuleContext *context, const KernelFacts *facts, const WrongBarrierId *wrong)
{
    FOR_EACH (mismatch, facts->barrier_misuses)
        if (mismatch->kind == MISMATCH_ID &&
            location_same_line(mismatch->site->location, *wrong->barrier->location))
            return;
    Finding finding = {.rule = RULE,
                       .level = LEVEL_WARNING,
                       .location = *wrong->barrier->location,
                       .function = wrong->function->name,
                       .sight = SIGHT_LAUNCH};
    word_id(context->arena, &finding, wrong->barrier, wrong->id);
    VECTOR_PUSH(context->arena, finding.witness,
                "this assumes a build that reaches it; the one that was checked does not");
    VECTOR_PUSH(context->arena, context->findings, finding);
}

void check_barrier_mismatch(RuleContext *context)
{
    const KernelFacts *facts = kernel_facts(context);
    FOR_EACH (mismatch, facts->barrier_misuses)
        VECTOR_PUSH(context->arena, context->findings, word_mismatch(context->arena, mismatch));
    WrongBarrierIdList wrong_ids = find_wrong_barrier_ids(context->arena, context->module);
    FOR_EACH (wrong, wrong_ids)
        add_unreached_id(context, facts, wrong);
    FOR_EACH (mismatch, facts->wrong_counts)
        VECTOR_PUSH(context->arena, context->findings, word_mismatch(context->arena, mismatch));
    FOR_EACH (mismatch, facts->absent_peers)
        VECTOR_PUSH(context->arena, context->findings, word_mismatch(context->arena, mismatch));
}
