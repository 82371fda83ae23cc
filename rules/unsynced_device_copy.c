// The rule unsynced-device-copy: a kernel uses the memory of an asynchronous copy that may not be done.
#include "rules/kernel_replay.h"
#include "rules/race_wording.h"

// The call that waits for every copy of the kind, in the spelling of the code that made this one.
static const char *wait_for(const Effect *copy)
{
    if (copy->instruction->copy.kind == COPY_BULK)
        return "asm volatile(\"cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;\" ::: \"memory\")";
    return "asm volatile(\"cp.async.wait_all;\" ::: \"memory\")";
}

static bool completes_on_barrier(const Effect *copy)
{
    int64_t barrier = 0;
    return !value_is_constant(copy->operands[COPY_BARRIER], &barrier) || barrier;
}

static void word_in_flight(Arena *arena, Finding *finding, const Race *race)
{
    const Effect *copy = race->earlier.effect;
    finding->message = text_format(arena, "this %s %s while an asynchronous copy may still be %s it",
                                   race->later.writes ? "changes" : "reads", race_object(arena, race),
                                   race->earlier.writes ? "writing" : "reading");
    if (completes_on_barrier(copy)) {
        finding->help =
            "wait on the copy's mbarrier first, in this thread or in one that a barrier orders before it";
        return;
    }
    if (race->wait)
        remark_on_effect(arena, finding, race->wait, race->later.effect,
                         "this wait lets the copy stay in flight");
    finding->help = race->wait
                        ? "commit the copy before the wait, and let the wait leave fewer groups in flight"
                        : "commit the copy and wait for it first";
    bool is_own = witness_rank(&race->witness, THREAD_FIRST) == witness_rank(&race->witness, THREAD_SECOND);
    if (!is_own)
        finding->help = text_format(arena, "%s; other threads then need a barrier too", finding->help);
    offer_statement(arena, finding, race, wait_for(copy));
    offer_statement(arena, finding, race, text_format(arena, "%s; __syncthreads()", wait_for(copy)));
}

static void word_unshared(Arena *arena, Finding *finding, const Race *race)
{
    const char *barrier = fitting_barrier(race);
    finding->message =
        text_format(arena, "this %s %s, but only the thread that copies %s it has waited for the copy",
                    race->later.writes ? "changes" : "reads", race_object(arena, race),
                    race->earlier.writes ? "into" : "from");
    if (race->wait)
        remark_on_effect(arena, finding, race->wait, race->later.effect,
                         "a wait covers only the thread's own copies");
    finding->help = text_format(arena, "call %s after the wait%s%s", barrier, race->place ? ", " : "",
                                race->place ? describe_place(arena, finding, *race->place) : "");
    offer_statement(arena, finding, race, barrier);
}

static void word_unfenced(Arena *arena, Finding *finding, const Race *race)
{
    finding->message =
        text_format(arena,
                    race->earlier.writes
                        ? "this bulk copy may not see what was written to %s: no proxy fence lies between"
                        : "this bulk copy may overtake the reads of %s: the proxy fence comes after it",
                    race_object(arena, race));
    finding->help = text_format(
        arena, "use fence.proxy.async after the %ss, before the barrier that comes before the copy",
        access_noun(&race->earlier));
    add_fix(arena, finding, "insert a proxy fence",
            (Edit){.kind = EDIT_BEFORE_STATEMENT,
                   .location = finding->location,
                   .text = "asm volatile(\"fence.proxy.async.shared::cta;\" ::: \"memory\");"});
}

// Those who read the output are in other blocks or on other devices, so there is no pair of threads to
// replay.
static Finding announced_finding(Arena *arena, const Race *race)
{
    const Effect *store = race->earlier.effect;
    Effect signal = *race->later.effect;
    signal.frame = frame_in_common(store->frame, signal.frame);
    signal.location = location_in_frame(race->later.effect, signal.frame);
    Finding finding =
        kernel_finding(arena, "unsynced-device-copy", LEVEL_WARNING, &signal, race->witness.launch);
    finding.message = text_format(arena, "this %s while a bulk store may still be writing its output",
                                  signal.kind == EFFECT_SYNC ? "lets other blocks go on" : "raises a flag");
    add_remark(arena, &finding, location_in_frame(store, signal.frame), true, "the copy starts here");
    finding.help = "commit the copy and wait for it with cp.async.bulk.wait_group 0 first; '.read' only "
                   "frees its source";
    finding.replay =
        kernel_replay(arena, "unawaited-store", &race->witness,
                      (ReplaySiteList){&(ReplaySite){"flag", race->later.effect->location}, 1, 1});
    return finding;
}

void check_unsynced_device_copy(RuleContext *context)
{
    Arena *arena = context->arena;
    FOR_EACH (race, kernel_facts(context)->races) {
        if (race->kind == RACE_UNORDERED || race->kind == RACE_EARLY_SIGNAL)
            continue;
        if (race->kind == RACE_COPY_ANNOUNCED) {
            VECTOR_PUSH(arena, context->findings, announced_finding(arena, race));
            continue;
        }
        bool is_unfenced = race->kind == RACE_COPY_UNFENCED;
        Finding finding =
            race_finding(arena, "unsynced-device-copy", race,
                         is_unfenced ? text_format(arena, "the %s is here", access_noun(&race->earlier))
                                     : "the copy starts here");
        (is_unfenced                        ? word_unfenced
         : race->kind == RACE_COPY_UNSHARED ? word_unshared
                                            : word_in_flight)(arena, &finding, race);
        VECTOR_PUSH(arena, context->findings, finding);
    }
}
