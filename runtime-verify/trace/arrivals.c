// Counts the arrivals at a trace's named barriers and mbarriers against what each expects.
#include "runtime-verify/trace/arrivals.h"

#include <string.h>

#include "runtime-verify/trace/clocks.h"

enum { LANES = 32 };

typedef struct {
    const TraceEvent *init, *latest;
    bool is_chosen;
    unsigned expected;
    uint64_t total;
    // Each thread's first arrival of one epoch:
    unsigned epoch, distinct;
    uint32_t has_come[BLOCK_THREAD_LIMIT / LANES];
    TracedMismatch worst;
} BarrierTally;

static void note(BarrierTally *barrier, ArrivalFault kind, const TraceEvent *event, unsigned arrived)
{
    if (kind > barrier->worst.kind || (kind == MISMATCH_TOO_MANY && kind == barrier->worst.kind))
        barrier->worst = (TracedMismatch){kind, event, barrier->init, barrier->expected, arrived, 0};
}

// A warp comes to a named barrier whole.
static void count_arrival(BarrierTally *barrier, const TracedBlock *block, const TraceEvent *event,
                          bool is_named)
{
    unsigned thread = event->thread % BLOCK_THREAD_LIMIT;
    uint32_t *warp = &barrier->has_come[thread / LANES], lanes = is_named ? UINT32_MAX : 1U << thread % LANES;
    if (barrier->epoch != block->epoch || (is_named && barrier->expected != event->operand)) {
        memset(barrier->has_come, 0, sizeof barrier->has_come);
        barrier->distinct = 0;
        barrier->epoch = block->epoch;
    }
    if (is_named)
        barrier->expected = (event->operand + LANES - 1) / LANES * LANES;
    else
        barrier->total += event->operand;
    if (*warp & lanes)
        return;
    *warp |= lanes;
    barrier->distinct += is_named ? LANES : event->operand;
    if (barrier->expected && barrier->distinct > barrier->expected)
        note(barrier, MISMATCH_TOO_MANY, event, barrier->distinct);
}

static bool is_mbarrier_use(TraceAction action)
{
    return action == TRACE_MBARRIER_ARRIVE || action == TRACE_COPY_ARRIVE || action == TRACE_MBARRIER_WAIT;
}

TracedMismatch trace_find_mismatch(const Records *records, const bool *is_chosen)
{
    Arena *arena = arena_create();
    Clocks *clocks = clocks_create(arena, records);
    Map by_address = {0};
    VECTOR(BarrierTally *) barriers = {0};
    uint64_t uses = 0;
    for (uint32_t i = 0; i < records->event_count; i++) {
        const TraceEvent *event = &records->events[i];
        const TracedBlock *block = clocks_advance(clocks, i);
        TraceAction action = block ? records->sites.items[event->site].action : TRACE_READ;
        bool is_named = action == TRACE_NAMED_SYNC || action == TRACE_NAMED_ARRIVE;
        if (!is_named && !is_mbarrier_use(action) && action != TRACE_MBARRIER_INIT)
            continue;
        uint64_t key[] = {(uintptr_t)block, event->address};
        void **slot = map_slot(arena, &by_address, key, sizeof key);
        if (!*slot)
            VECTOR_PUSH(arena, barriers, *slot = ARENA_NEW(arena, BarrierTally));
        BarrierTally *barrier = *slot;
        barrier->is_chosen |= is_chosen[event->site];
        barrier->latest = event;
        uses += is_chosen[event->site];
        if (action == TRACE_MBARRIER_INIT)
            *barrier =
                (BarrierTally){event, event, barrier->is_chosen, event->operand, .worst = barrier->worst};
        else if (!is_named &&
                 !(barrier->init && clocks_is_before(clocks, (uint32_t)(barrier->init - records->events))))
            note(barrier, MISMATCH_BEFORE_INIT, event, 0);
        else if (action != TRACE_MBARRIER_WAIT)
            count_arrival(barrier, block, event, is_named);
    }
    TracedMismatch worst = {0};
    FOR_EACH (each, barriers) {
        BarrierTally *barrier = *each;
        if (barrier->expected && barrier->total % barrier->expected)
            note(barrier, MISMATCH_UNFINISHED, barrier->latest,
                 (unsigned)(barrier->total % barrier->expected));
        if (barrier->is_chosen && barrier->worst.kind > worst.kind)
            worst = barrier->worst;
    }
    worst.uses = uses;
    arena_destroy(arena);
    return worst;
}
