// Vector clocks over a trace. A time is an event's index, and a clock's entry is the first time that it does
// not cover.
#include "runtime-verify/trace/clocks.h"

enum { LANES = 32, WARPS = BLOCK_THREAD_LIMIT / LANES };
#define STILL_PENDING UINT32_MAX

// An entry for each lane of a warp, or for each warp of a block.
typedef struct {
    uint32_t covers[LANES];
} VectorClock;

typedef struct {
    uint32_t event, group;
} UnwaitedCopy;

// An event is written before its barrier, so a barrier is known to be over when one of its threads goes on.
typedef struct {
    bool has_started;
    unsigned awaited_epoch;      // the one that its block's barrier leads to
    uint32_t awaited_lanes;      // the mask of its __syncwarp
    const VectorClock *acquired; // from the object that it waits for
    uint32_t commits;
    size_t retired; // of its copies
    VECTOR(UnwaitedCopy) copies;
} ThreadClock;

typedef struct {
    VectorClock warps;
    VectorClock *lanes; // one for each, from the warp's first __syncwarp on
    ThreadClock threads[LANES];
} WarpClock;

typedef struct {
    TracedBlock shown;
    WarpClock *warps[WARPS];
    Map objects;
} BlockClock;

struct Clocks {
    Arena *arena;
    const Records *records;
    uint32_t *times; // when each event took effect
    Map blocks;
    // Of the latest event:
    BlockClock *block;
    unsigned thread;
};

Clocks *clocks_create(Arena *arena, const Records *records)
{
    Clocks *clocks = ARENA_NEW(arena, Clocks);
    *clocks = (Clocks){arena, records, .times = ARENA_ARRAY(arena, uint32_t, records->event_count)};
    return clocks;
}

static void *find_or_add(Arena *arena, Map *map, uint64_t key, size_t size)
{
    void **slot = map_slot(arena, map, &key, sizeof key);
    return *slot = *slot ? *slot : arena_allocate(arena, size);
}

static void join(VectorClock *clock, const VectorClock *other)
{
    for (size_t i = 0; i < LANES; i++)
        if (other->covers[i] > clock->covers[i])
            clock->covers[i] = other->covers[i];
}

// The lanes of the mask that are not waiting have exited.
static void end_warp_barrier(Clocks *clocks, WarpClock *warp, uint32_t mask, uint32_t now)
{
    if (!warp->lanes)
        warp->lanes = ARENA_ARRAY(clocks->arena, VectorClock, LANES);
    VectorClock met = {0};
    for (size_t lane = 0; lane < LANES; lane++) {
        if (mask >> lane & 1) {
            join(&met, &warp->lanes[lane]);
            met.covers[lane] = now;
        }
    }
    for (size_t lane = 0; lane < LANES; lane++) {
        if (warp->threads[lane].awaited_lanes == mask) {
            join(&warp->lanes[lane], &met);
            warp->threads[lane].awaited_lanes = 0;
        }
    }
}

static void end_waits(Clocks *clocks, WarpClock *warp, ThreadClock *thread, uint32_t now)
{
    TracedBlock *block = &clocks->block->shown;
    if (thread->awaited_epoch > block->epoch)
        *block = (TracedBlock){thread->awaited_epoch, now};
    if (thread->awaited_lanes)
        end_warp_barrier(clocks, warp, thread->awaited_lanes, now);
    if (thread->acquired)
        join(&warp->warps, thread->acquired);
    thread->acquired = NULL;
}

static void retire_copies(Clocks *clocks, ThreadClock *thread, uint32_t groups, uint32_t now)
{
    for (; thread->retired < thread->copies.count && thread->copies.items[thread->retired].group < groups;
         thread->retired++)
        clocks->times[thread->copies.items[thread->retired].event] = now;
}

static VectorClock *object_at(Clocks *clocks, uint64_t address)
{
    return find_or_add(clocks->arena, &clocks->block->objects, address, sizeof(VectorClock));
}

static void release(Clocks *clocks, const WarpClock *warp, uint64_t address, uint32_t now)
{
    VectorClock *object = object_at(clocks, address);
    join(object, &warp->warps);
    object->covers[clocks->thread / LANES] = now + 1;
}

static void take_event(Clocks *clocks, WarpClock *warp, ThreadClock *thread, uint32_t now)
{
    const TraceEvent *event = &clocks->records->events[now];
    TraceAction action = clocks->records->sites.items[event->site].action;
    switch (action) {
    case TRACE_COPY:
        clocks->times[now] = STILL_PENDING;
        VECTOR_PUSH(clocks->arena, thread->copies, (UnwaitedCopy){now, thread->commits});
        break;
    case TRACE_COPY_COMMIT:
        thread->commits++;
        break;
    case TRACE_COPY_WAIT:
        retire_copies(clocks, thread, thread->commits > event->operand ? thread->commits - event->operand : 0,
                      now);
        break;
    case TRACE_BLOCK_BARRIER:
        thread->awaited_epoch = clocks->block->shown.epoch + 1;
        break;
    case TRACE_WARP_BARRIER:
        thread->awaited_lanes = (uint32_t)event->address;
        break;
    case TRACE_COPY_ARRIVE:
        retire_copies(clocks, thread, UINT32_MAX, now);
        release(clocks, warp, event->address, now);
        break;
    case TRACE_NAMED_SYNC:
    case TRACE_NAMED_ARRIVE:
    case TRACE_MBARRIER_ARRIVE:
    case TRACE_RELEASE:
        release(clocks, warp, event->address, now);
        break;
    default:
        break;
    }
    if (action == TRACE_NAMED_SYNC || action == TRACE_MBARRIER_WAIT || action == TRACE_ACQUIRE)
        thread->acquired = object_at(clocks, event->address);
}

static WarpClock *current_warp(const Clocks *clocks)
{
    WarpClock **warp = &clocks->block->warps[clocks->thread / LANES];
    return *warp = *warp ? *warp : ARENA_NEW(clocks->arena, WarpClock);
}

const TracedBlock *clocks_advance(Clocks *clocks, uint32_t event)
{
    const TraceEvent *written = &clocks->records->events[event];
    uint64_t key = (uint64_t)written->launch << 16 | written->thread / BLOCK_THREAD_LIMIT;
    void **slot = map_slot(clocks->arena, &clocks->blocks, &key, sizeof key);
    clocks->thread = written->thread % BLOCK_THREAD_LIMIT;
    clocks->block = *slot;
    bool starts = written->site == TRACE_START_SITE;
    // The launches of a graph share their tag, so a thread that starts again begins another.
    if (!*slot || (starts && current_warp(clocks)->threads[clocks->thread % LANES].has_started))
        clocks->block = *slot = ARENA_NEW(clocks->arena, BlockClock);
    WarpClock *warp = current_warp(clocks);
    ThreadClock *thread = &warp->threads[clocks->thread % LANES];
    thread->has_started = true;
    if (written->site >= clocks->records->sites.count)
        return NULL;
    clocks->times[event] = event;
    end_waits(clocks, warp, thread, event);
    take_event(clocks, warp, thread, event);
    return &clocks->block->shown;
}

bool clocks_is_pending(const Clocks *clocks, uint32_t event)
{
    return clocks->times[event] == STILL_PENDING;
}

bool clocks_is_before(const Clocks *clocks, uint32_t earlier)
{
    unsigned thread = clocks->records->events[earlier].thread % BLOCK_THREAD_LIMIT;
    uint32_t time = clocks->times[earlier];
    const WarpClock *warp = current_warp(clocks);
    if (time == STILL_PENDING)
        return false;
    if (thread == clocks->thread || time < clocks->block->shown.epoch_start ||
        time < warp->warps.covers[thread / LANES])
        return true;
    return thread / LANES == clocks->thread / LANES && warp->lanes &&
           time < warp->lanes[clocks->thread % LANES].covers[thread % LANES];
}
