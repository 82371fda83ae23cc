// The state and the steps that the parts of the emulator share.
#ifndef TPCHECK_ANALYSIS_KERNEL_EMULATE_MACHINE_H
#define TPCHECK_ANALYSIS_KERNEL_EMULATE_MACHINE_H

#include "analysis/kernel/emulate/emulator.h"
#include "support/integer_map.h"

enum { MOST_COUNTED_BARRIERS = 96 };

// Threads that are at the same place.
typedef struct {
    const Block *block;
    size_t next; // in SlicedBlock.effects
    ThreadSet threads;
    bool is_waiting; // they have arrived at that effect, and cannot pass yet
} ThreadGroup;

typedef struct {
    const Trip *trip;
    uint64_t stamp; // counts the trips of the whole run
    uint64_t start, allowance;
    int times_cut; // since it was entered
} LoopState;

// A named barrier or an mbarrier.
typedef struct {
    int64_t expected, arrived, phase;
    int32_t *gathered;
    const int32_t *released;
    uint32_t era;
    bool has_mixed_eras;
    int clock_index;
} CountedBarrier;

typedef struct {
    Touch *touch;
    int32_t *group; // by thread: how many commits came before it
} CopyInFlight;

typedef struct {
    Arena *arena, *phase_arena;
    Arena *trip_arena; // outlives the run
    const Slice *slice;
    const RunSetting *setting;
    PhaseObserver *observer;
    void *context;
    BlockRun run;
    int thread_count, live_count;
    int32_t time;

    Lanes *values;
    bool *is_current;
    Lanes *decisions; // by Block.id: the lineage of each thread's latest turn there
    IntegerMap contents;

    VECTOR(ThreadGroup) groups;
    LoopState *loops;
    VECTOR(Lanes) incoming; // the operands of a join's phis, while they are assigned

    Phase phase;
    const ThreadOrder *order, *first_order;
    IntegerMap barriers;
    int barrier_count;
    int64_t *awaited_phase; // by thread, at a named barrier
    VECTOR(CopyInFlight) copies;
    int32_t *commits[2]; // by CopyKind and thread
} Machine;

// evaluate.c
void machine_set_inputs(Machine *machine);
const Lanes *machine_value(Machine *machine, const Value *value);
void machine_invalidate(Machine *machine, const Value *value);
void machine_assign(Machine *machine, const Value *value, const ThreadSet *threads, const Lanes *source);
// For a caller that writes each thread's entry itself.
Lanes *machine_open(Machine *machine, const Value *value, bool is_made_up);
void machine_add_decisions(Machine *machine, const Value *value, const ThreadSet *threads);

// made_up.c
typedef struct {
    int64_t number;
    Lineage lineage;
} Datum;
Datum made_up_content(const Machine *machine, const Value *load, int64_t address, uint64_t version);
Datum made_up_result(const Machine *machine, const Value *value, uint64_t hash);
void make_up(Machine *machine, const Value *value, Lanes *result);

// contents.c
void run_memory_effect(Machine *machine, const Effect *effect, const ThreadSet *threads);

// collectives.c
void run_collective(Machine *machine, const Effect *effect, const ThreadSet *threads);

// touches.c
Touch *add_touch(Machine *machine, const Access *access, const ThreadSet *threads, bool writes);
void add_fence(Machine *machine, const Effect *effect, const ThreadSet *threads);
void end_phase(Machine *machine);

// clocks.c
int32_t *clock_create(Machine *machine);
// Adds what the threads know, and all that they have done, to the clock.
void clock_gather(const Machine *machine, int32_t *clock, const ThreadSet *threads);
ThreadOrder *order_change(Machine *machine);
void order_learn(Machine *machine, ThreadOrder *order, const ThreadSet *threads, const int32_t *clock);
void begin_era(Machine *machine, const ThreadSet *threads, bool is_common);
void run_tile_barrier(Machine *machine, const Effect *effect, const ThreadSet *threads);
void pass_unknown_sync(Machine *machine, const Effect *effect, const ThreadSet *threads);

// counted_barriers.c
// Returns false when the barrier cannot be told from the operands.
bool counted_arrive(Machine *machine, const Effect *effect, const ThreadSet *threads);
ThreadSet counted_pass(Machine *machine, const Effect *effect, const ThreadSet *threads);
void note_barrier_use(Machine *machine, const Effect *effect, const ThreadSet *threads, bool is_stuck);
const CountedBarrier *find_mbarrier(const Machine *machine, int64_t address);

// copies.c
void run_copy_effect(Machine *machine, const Effect *effect, const ThreadSet *threads);
// As if the threads had waited for all of their copies.
void finish_copies(Machine *machine, const ThreadSet *threads);
// Stops watching every copy in flight.
void abandon_copies(Machine *machine);
// Drops the copies that a block barrier has shown to every thread, and starts the new phase with the rest.
void carry_copies(Machine *machine, const ThreadOrder *at_barrier);

// effects.c. Both return the threads that get past the effect.
ThreadSet run_effect(Machine *machine, const Effect *effect, const ThreadSet *threads);
ThreadSet resume_effect(Machine *machine, const Effect *effect, const ThreadSet *threads, bool is_forced);

#endif
