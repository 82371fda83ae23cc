// Sets of a block's threads, and a value as each of them holds it.
#ifndef TPCHECK_ANALYSIS_KERNEL_EMULATE_LANES_H
#define TPCHECK_ANALYSIS_KERNEL_EMULATE_LANES_H

#include "ir/semantics.h"
#include "support/arena.h"

enum { MOST_BLOCK_THREADS = 1024, MOST_BLOCK_WARPS = MOST_BLOCK_THREADS / WARP_SIZE };

typedef struct {
    uint32_t warps[MOST_BLOCK_WARPS];
} ThreadSet;

ThreadSet threads_below(int count);
bool threads_are_empty(const ThreadSet *set);
int threads_count(const ThreadSet *set);
int threads_last(const ThreadSet *set); // -1 when empty
void threads_add_all(ThreadSet *set, const ThreadSet *more);
void threads_remove_all(ThreadSet *set, const ThreadSet *some);

static inline bool threads_have(const ThreadSet *set, int thread)
{
    return set->warps[thread / WARP_SIZE] >> thread % WARP_SIZE & 1;
}

static inline void threads_add(ThreadSet *set, int thread)
{
    set->warps[thread / WARP_SIZE] |= 1U << thread % WARP_SIZE;
}

// The first member from this one on, or -1.
static inline int threads_next(const ThreadSet *set, int from)
{
    for (unsigned at = (unsigned)from; at < MOST_BLOCK_THREADS; at = (at | (WARP_SIZE - 1)) + 1) {
        uint32_t rest = set->warps[at / WARP_SIZE] >> at % WARP_SIZE;
        if (rest)
            return (int)at + __builtin_ctz(rest);
    }
    return -1;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define FOR_EACH_THREAD(thread, set)                                                                         \
    for (int thread = threads_next(set, 0); thread >= 0; thread = threads_next(set, thread + 1))
// NOLINTEND(bugprone-macro-parentheses)

// Which made-up values a number was computed from; 0 for none. Two numbers with the same lineage would
// still be equal if other values had been made up.
typedef uint64_t Lineage;
#define FROM_VARYING ((Lineage)0xffffffff)       // a hash of those that differ between threads
#define FROM_UNIFORM ((Lineage)0x3fffffff << 32) // a Bloom filter of the others
#define FROM_UNMODELLED ((Lineage)1 << 62)       // the result of an operation that is not modelled
#define FROM_INVENTED ((Lineage)1 << 63)         // a result that not even input data decides

static inline uint64_t scramble(uint64_t first, uint64_t second)
{
    uint64_t mixed = (first * 0x9e3779b97f4a7c15U + second + 1) * 0xbf58476d1ce4e5b9U;
    mixed = (mixed ^ mixed >> 29) * 0x94d049bb133111ebU;
    return mixed ^ mixed >> 32;
}

static inline Lineage lineage_of_source(uint64_t hash, bool varies)
{
    return varies ? (hash & FROM_VARYING) | 1 : (Lineage)1 << (32 + hash % 30);
}

static inline Lineage lineage_join(Lineage left, Lineage right)
{
    Lineage first = left & FROM_VARYING, second = right & FROM_VARYING;
    if (!first || !second || first == second)
        return left | right;
    return ((left | right) & ~FROM_VARYING) | lineage_of_source(scramble(first + second, 0), true);
}

typedef struct {
    int64_t *numbers;
    Lineage *lineages; // only read when `is_made_up` is set
    int spread;        // a mask for the thread: 0 when all threads hold the first entry
    int capacity;
    bool is_made_up;
} Lanes;

static inline int64_t lane_number(const Lanes *lanes, int thread)
{
    return lanes->numbers[thread & lanes->spread];
}

static inline Lineage lane_lineage(const Lanes *lanes, int thread)
{
    return lanes->is_made_up ? lanes->lineages[thread & lanes->spread] : 0;
}

// Makes room for one entry or for one per thread, without keeping what was there. Returns how many.
int lanes_prepare(Arena *arena, Lanes *lanes, int count, bool is_made_up);

void lanes_set_uniform(Arena *arena, Lanes *lanes, int64_t number, Lineage lineage);

// Gives each of the threads an entry of its own, and keeps what they hold.
void lanes_spread(Arena *arena, Lanes *lanes, int thread_count, bool is_made_up);

void lanes_copy(Arena *arena, Lanes *target, const Lanes *source, int thread_count);

// Takes the threads that hold the same number as the first one out of the set.
ThreadSet threads_take_alike(ThreadSet *set, const Lanes *lanes);

#endif
