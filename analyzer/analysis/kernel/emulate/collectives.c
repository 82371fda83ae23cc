// The results of shuffles, votes and other collective operations.
#include "analysis/kernel/emulate/machine.h"

static int source_of_shuffle(Machine *machine, const Effect *effect, int thread)
{
    int64_t operand = lane_number(machine_value(machine, effect->operands[SYNC_LANE]), thread);
    int64_t width = lane_number(machine_value(machine, effect->operands[SYNC_WIDTH]), thread);
    width = width > 0 && width < WARP_SIZE ? width : WARP_SIZE;
    int64_t own = thread % width, source = operand & (width - 1);
    operand &= WARP_SIZE - 1;
    switch (effect->instruction->sync.kind) {
    case SYNC_SHUFFLE_UP:
        source = own - operand;
        break;
    case SYNC_SHUFFLE_DOWN:
        source = own + operand;
        break;
    case SYNC_SHUFFLE_XOR:
        source = own ^ operand;
        break;
    default:
        break;
    }
    return source >= 0 && source < width ? (int)(thread - own + source) : thread;
}

static void run_shuffle(Machine *machine, const Effect *effect, const ThreadSet *threads)
{
    const Lanes *values = machine_value(machine, effect->operands[SYNC_VALUE]);
    const Lanes *lanes = machine_value(machine, effect->operands[SYNC_LANE]);
    Lanes *result = machine_open(machine, effect->result, values->is_made_up || lanes->is_made_up);
    FOR_EACH_THREAD(thread, threads)
    {
        int source = source_of_shuffle(machine, effect, thread);
        source = source < machine->thread_count && threads_have(threads, source) ? source : thread;
        result->numbers[thread] = lane_number(values, source);
        if (result->is_made_up)
            result->lineages[thread] =
                lineage_join(lane_lineage(values, source), lane_lineage(lanes, thread));
    }
}

// Which vote or reduction it is goes unsaid. The first member's value is a possible answer if data decides
// the others', and 0 is the answer if all of them are.
static Datum combine(const Effect *effect, const Lanes *values, const ThreadSet *threads, int first, int end)
{
    Datum datum = {0};
    int leader = threads_next(threads, first);
    for (int thread = leader; thread >= 0 && thread < end; thread = threads_next(threads, thread + 1)) {
        datum.number |= (int64_t)(!values || lane_number(values, thread)) << (thread - first) % WARP_SIZE;
        datum.lineage = lineage_join(datum.lineage, values ? lane_lineage(values, thread) : 0);
    }
    if (effect->instruction->sync.kind != SYNC_ALL || !values)
        return datum;
    if (datum.number && !datum.lineage)
        datum.lineage = FROM_UNMODELLED | FROM_INVENTED | lineage_of_source((uint64_t)first, true);
    datum.number = lane_number(values, leader);
    return datum;
}

static void run_vote(Machine *machine, const Effect *effect, const ThreadSet *threads)
{
    bool has_values = effect->instruction->sync.kind != SYNC_ACTIVE_MASK;
    const Lanes *values = has_values ? machine_value(machine, effect->operands[SYNC_VALUE]) : NULL;
    int64_t group = lane_number(machine_value(machine, effect->operands[SYNC_GROUP]), 0);
    int size = group > 0 && group < MOST_BLOCK_THREADS   ? (int)group
               : group == GROUP_COALESCED || !has_values ? WARP_SIZE
                                                         : MOST_BLOCK_THREADS;
    Lanes *result = machine_open(machine, effect->result, true);
    Datum datum = {0};
    int end = 0;
    FOR_EACH_THREAD(thread, threads)
    {
        if (thread >= end) {
            end = thread / size * size + size;
            datum = combine(effect, values, threads, end - size, end);
        }
        result->numbers[thread] = datum.number;
        result->lineages[thread] = datum.lineage;
    }
}

void run_collective(Machine *machine, const Effect *effect, const ThreadSet *threads)
{
    if (!effect->result || machine->slice->values[effect->result->id].treatment != VALUE_ASSIGNED)
        return;
    const SyncInfo *sync = &effect->instruction->sync;
    if (sync_is_shuffle(sync->kind) && !sync->is_collective) {
        run_shuffle(machine, effect, threads);
    } else if (!sync->is_collective &&
               (sync->kind == SYNC_ALL || sync->kind == SYNC_BALLOT || sync->kind == SYNC_ACTIVE_MASK)) {
        run_vote(machine, effect, threads);
    } else {
        Lanes result = {0};
        make_up(machine, effect->result, &result);
        machine_assign(machine, effect->result, threads, &result);
    }
}
