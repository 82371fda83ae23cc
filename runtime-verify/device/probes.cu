// The probes' slow paths. tpverify compiles this file to PTX and splices it into the user's module;
// ptx/emit.c writes the calls.
#include "records.h"

#define PROBE extern "C" __device__ __noinline__
#define HELPER static __device__ __forceinline__

typedef unsigned long long Word;

static const unsigned ALL_LANES = 0xffffffffu;

HELPER unsigned thread_index()
{
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

HELPER unsigned block_threads()
{
    return blockDim.x * blockDim.y * blockDim.z;
}

HELPER unsigned block_index()
{
    return (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
}

// Tells one launch from those before it, and is never 0.
HELPER Word launch_tag()
{
    Word grid;
    asm("mov.u64 %0, %%gridid;" : "=l"(grid));
    return grid % 0xffff + 1;
}

HELPER Word read_now(const uint64_t *word)
{
    return *(const volatile uint64_t *)word;
}

HELPER Fault *fault_at(RecordHeader *records, unsigned site, FaultKind kind)
{
    return (Fault *)(records + 1) + site * FAULT_KINDS + kind;
}

HELPER void write_mirror(RecordHeader *records, unsigned site, FaultKind kind, const Fault &fault)
{
    if (!records->mirror)
        return;
    Fault *copy = fault_at((RecordHeader *)records->mirror, site, kind);
    *copy = fault;
    __threadfence_system();
    *(volatile uint32_t *)&copy->is_written = 1;
    __threadfence_system();
}

HELPER void record(RecordHeader *records, unsigned site, FaultKind kind, Fault fault)
{
    Fault *slot = fault_at(records, site, kind);
    // Once a spin is abandoned, the threads that leave would show as faults of their own.
    if (*(volatile uint32_t *)&slot->is_written || read_now(&records->abandoned) == launch_tag() ||
        atomicExch(&slot->is_written, 1))
        return;
    write_mirror(records, site, kind, fault);
    fault.is_written = 1;
    *slot = fault;
}

HELPER void add_to(Word *counter, Word amount)
{
    __builtin_assume(__isGlobal(counter));
    atomicAdd(counter, amount);
}

HELPER void count_arrival(Word *counter)
{
    unsigned lanes = __activemask();
    if (thread_index() % 32 == __ffs(lanes) - 1)
        add_to(counter, __popc(lanes));
}

// Not aligned, so threads may come to it by different paths. Threads that have exited do not count.
HELPER unsigned count_block(bool predicate)
{
    unsigned count;
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; barrier.red.popc.u32 %0, 0, p; }"
                 : "=r"(count)
                 : "r"((unsigned)predicate)
                 : "memory");
    return count;
}

// Finds the highest code among the candidates, a bit at a time, and leaves their number in `count`.
// Voting needs no shared memory, which the kernel may have used up.
HELPER unsigned elect(bool is_candidate, unsigned code, unsigned bits, unsigned &count)
{
    unsigned winner = 0;
#pragma unroll 1
    for (unsigned bit = (1u << bits) >> 1; bit; bit >>= 1) {
        unsigned with_bit = count_block(is_candidate && (code & bit));
        if (with_bit) {
            winner |= bit;
            count = with_bit;
            is_candidate = is_candidate && (code & bit);
        }
    }
    return winner;
}

// Every live thread of the block comes here together, whichever barrier it was at, so this cannot hang.
// Returns the number of true votes, with the top bit set if the threads were apart.
PROBE unsigned tpv_barrier(RecordHeader *records, Word *counter, unsigned site, unsigned flags,
                           unsigned first_site, unsigned bits, unsigned has_votes, unsigned vote)
{
    if (!(flags & BARRIER_COUNTED))
        count_block(false);
    if (count_block(flags & BARRIER_SECOND_GUESS) == block_threads()) {
        if (threadIdx.x + threadIdx.y + threadIdx.z == 0)
            add_to(counter, block_threads());
        return 0;
    }
    unsigned live = count_block(true), votes = has_votes ? count_block(vote) : 0, code = site - first_site;
    Fault fault = {0, block_index(), 0, block_threads(), 0, live};
#pragma unroll 1
    for (unsigned left = live; left;) {
        unsigned count = left;
        unsigned winner = elect(!fault.arrived, code, bits, count);
        if (winner == code) {
            fault.arrived = count;
        } else if (count > fault.other) {
            fault.other = count;
            fault.other_site = first_site + winner;
        }
        left -= count;
    }
    if (fault.arrived < fault.expected) {
        count_arrival(counter);
        record(records, site, fault.other ? FAULT_APART : FAULT_EXITED, fault);
    } else if (thread_index() == 0) {
        add_to(counter, live);
    }
    return votes | (fault.other ? 0x80000000u : 0);
}

// Called by the block's first thread, with a bit for each barrier that the whole block passed quickly.
PROBE void tpv_count_reached(Word *counters, unsigned reached)
{
    for (; reached; reached &= reached - 1)
        add_to(counters + __ffs(reached) - 1, block_threads());
}

// PTX ISA, shfl.sync: a lane whose source is out of range reads itself.
HELPER int shuffle_source(unsigned meeting, int lane, int operand, int control)
{
    operand &= 31;
    int segment = (control >> 8) & 31, limit = (lane & segment) | (control & 31 & ~segment);
    int source = meeting == MEET_SHUFFLE_UP          ? lane - operand
                 : meeting == MEET_SHUFFLE_DOWN      ? lane + operand
                 : meeting == MEET_SHUFFLE_BUTTERFLY ? lane ^ operand
                 : meeting == MEET_SHUFFLE_INDEX     ? (lane & segment) | (operand & ~segment)
                                                     : lane;
    return (meeting == MEET_SHUFFLE_UP ? source >= limit : source <= limit) ? source : lane;
}

HELPER void record_absent_lanes(RecordHeader *records, unsigned site, Fault fault, unsigned source)
{
    unsigned threads = block_threads() - fault.warp * 32;
    unsigned existing = threads >= 32 ? ALL_LANES : (1u << threads) - 1;
    fault.other = source;
    if (!(fault.live >> source & 1))
        record(records, site, FAULT_SOURCE, fault);
    else if (fault.expected & existing & ~fault.live)
        record(records, site, FAULT_EXITED, fault);
    else if (!(fault.expected >> source & 1))
        record(records, site, FAULT_UNNAMED, fault);
}

// The live lanes of a warp meet here before a warp intrinsic or a block barrier. Those whose partners have
// all come go on, and the rest meet again. When none can go on the hardware would hang: that is the fault,
// and no clock is needed to see it. Returns a mask under which the intrinsic completes.
PROBE unsigned tpv_warp(RecordHeader *records, Word *counter, unsigned site, unsigned meeting, unsigned mask,
                        unsigned operand, unsigned control)
{
    unsigned lane = thread_index() % 32;
    bool is_barrier = meeting == MEET_BLOCK_BARRIER, is_named = mask >> lane & 1;
    // Any __syncwarp() pairs with any other; the block's probe tells its barriers apart.
    Word place = meeting <= MEET_WARP_BARRIER ? ~meeting : site;
    if (!is_barrier)
        count_arrival(counter);
    for (;;) {
        unsigned live = __ballot_sync(ALL_LANES, true);
        unsigned group = __match_any_sync(ALL_LANES, place << 32 | mask);
        unsigned alike = __match_any_sync(ALL_LANES, (Word)meeting << 32 | mask);
        unsigned missing = is_named ? mask & live & ~group : 0;
        unsigned other_lane = missing ? __ffs(missing) - 1 : lane;
        unsigned other_site = __shfl_sync(ALL_LANES, site, other_lane);
        unsigned others = __shfl_sync(ALL_LANES, group, other_lane);
        bool can_any_go = __any_sync(ALL_LANES, !missing);
        if (missing && (can_any_go || is_barrier))
            continue;
        if (is_barrier)
            return mask;
        Fault fault = {0,     block_index(), thread_index() / 32, mask,
                       group, live,          other_site,          others & missing};
        if (missing || !is_named) {
            record(records, site, FAULT_APART, fault);
            return is_named ? mask & alike : group & ~mask;
        }
        record_absent_lanes(records, site, fault, shuffle_source(meeting, lane, operand, control));
        return mask;
    }
}

// Slots that earlier launches left are free. A full neighbourhood loses the address, and invents nothing.
// Stand-ins are many, so they claim slots in the table's first half only.
HELPER AccessSlot *find_slot(AccessSlot *table, Word address, unsigned channel, Word tag, bool stands_in)
{
    enum { STEPS_PER_HALF = 8, HALF = ACCESS_SLOTS / 2 };
    Word key = tag << 48 | ((address ^ (Word)channel << 40) & 0xffffffffffffull);
    unsigned start = (key * 0x9e3779b97f4a7c15ull) >> 40;
#pragma unroll 1
    for (unsigned step = 0; step < 2 * STEPS_PER_HALF; step++) {
        AccessSlot *slot = &table[(start + step) % HALF + step / STEPS_PER_HALF * HALF];
        Word seen = read_now(&slot->key);
        if (seen >> 48 != tag && (!stands_in || step < STEPS_PER_HALF)) {
            Word before = atomicCAS((Word *)&slot->key, seen, key);
            seen = before == seen ? key : before;
        }
        if (seen == key)
            return slot;
    }
    return nullptr;
}

// Logs the block at each element's address, and looks for another block that did the opposite there.
PROBE void tpv_access(RecordHeader *records, Word *counter, unsigned site, AccessSlot *table,
                      unsigned channel, unsigned is_write, unsigned stands_in, Word address, unsigned elements,
                      unsigned size)
{
    if (!__isGlobal((void *)address))
        return;
    count_arrival(counter);
    Word tag = launch_tag();
    unsigned block = block_index();
#pragma unroll 1
    for (; elements; elements--, address += size) {
        AccessSlot *slot = find_slot(table, address, channel, tag, stands_in);
        if (!slot)
            continue;
        atomicMax((Word *)&slot->blocks[is_write][0], tag << 48 | (Word)block << 16 | site);
        atomicMax((Word *)&slot->blocks[is_write][1], tag << 48 | (Word)~block << 16 | site);
        __threadfence();
#pragma unroll 1
        for (unsigned end = 0; end < 2; end++) {
            Word seen = read_now(&slot->blocks[!is_write][end]);
            unsigned other = end ? ~(unsigned)(seen >> 16) : (unsigned)(seen >> 16),
                     other_site = seen & 0xffff;
            if (seen >> 48 != tag || other == block)
                continue;
            Fault fault = {};
            fault.address = address;
            fault.block = is_write ? other : block;
            fault.other = is_write ? block : other;
            fault.other_site = is_write ? site : other_site;
            record(records, is_write ? other_site : site, FAULT_APART, fault);
        }
    }
}

// Called by one thread of each block.
PROBE void tpv_start(RecordHeader *records)
{
    Word tag = launch_tag(), seen = read_now(&records->started);
    if (seen >> 32 != tag)
        atomicCAS((Word *)&records->started, seen, tag << 32);
    atomicAdd((Word *)&records->started, 1);
}

HELPER Word nanoseconds()
{
    Word now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

// A named barrier's word holds its phase, the count that it expects, and the threads that have come.
enum { PHASE_SHIFT = 24, COUNT_SHIFT = 12, COUNT_MASK = 0xfff };

// Adds a warp to the barrier. Returns the phase that it joined.
HELPER unsigned join_phase(RecordHeader *records, unsigned site, unsigned *state, unsigned count)
{
    for (;;) {
        unsigned seen = *(volatile unsigned *)state, phase = seen >> PHASE_SHIFT;
        unsigned arrived = (seen & COUNT_MASK) + 32, their_count = seen >> COUNT_SHIFT & COUNT_MASK;
        unsigned next = arrived >= count ? (phase + 1) << PHASE_SHIFT : phase << PHASE_SHIFT | count << COUNT_SHIFT | arrived;
        if (atomicCAS(state, seen, next) != seen)
            continue;
        if (their_count && their_count != count)
            record(records, site, FAULT_SOURCE, {0, block_index(), thread_index() / 32, count, 0, 0, 0, their_count});
        return phase;
    }
}

// Returns false if the launch was abandoned first.
HELPER bool await_phase(RecordHeader *records, unsigned site, const unsigned *state, unsigned count, unsigned phase)
{
    for (Word since = nanoseconds(); read_now(&records->abandoned) != launch_tag();) {
        unsigned seen = *(const volatile unsigned *)state;
        if (seen >> PHASE_SHIFT != phase)
            return true;
        if (nanoseconds() - since > SPIN_LIMIT_MILLISECONDS * 1000000ull) {
            record(records, site, FAULT_APART, {0, block_index(), thread_index() / 32, count, seen & COUNT_MASK});
            atomicExch((Word *)&records->abandoned, launch_tag());
        }
    }
    return false;
}

// A named barrier in software, which ends its threads where the hardware's would hang. Warps arrive whole.
PROBE void tpv_named(RecordHeader *records, Word *counter, unsigned site, unsigned *states, unsigned id,
                     unsigned count, unsigned waits)
{
    count_arrival(counter);
    __threadfence_block();
    unsigned live = __ballot_sync(ALL_LANES, true), leader = __ffs(live) - 1, *state = states + id % NAMED_BARRIERS;
    count = (count + 31) / 32 * 32 & COUNT_MASK;
    bool goes_on = true;
    if (thread_index() % 32 == leader) {
        unsigned phase = join_phase(records, site, state, count);
        goes_on = !waits || await_phase(records, site, state, count, phase);
    }
    if (!__shfl_sync(live, goes_on, leader))
        asm volatile("exit;");
    __threadfence_block();
}

// Ends the thread when it has polled for too long. Returns when it began, for the next call.
PROBE Word tpv_spin(RecordHeader *records, Word *counter, unsigned site, Word since)
{
    Word now = nanoseconds();
    if (!since)
        count_arrival(counter);
    if (since && now - since > SPIN_LIMIT_MILLISECONDS * 1000000ull) {
        unsigned started = (unsigned)read_now(&records->started);
        record(records, site, FAULT_APART, {0, block_index(), 0, gridDim.x * gridDim.y * gridDim.z, started});
        atomicExch((Word *)&records->abandoned, launch_tag());
    }
    if (read_now(&records->abandoned) == launch_tag())
        asm volatile("exit;");
    return since ? since : now;
}

// The first thread to trap ends them all, so each writes the mirror before it goes on.
PROBE void tpv_trap(RecordHeader *records, Word *, unsigned site)
{
    write_mirror(records, site, FAULT_APART, {1, block_index()});
}
