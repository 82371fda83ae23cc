// What shared memory holds during a run, where an index, a pointer or a condition is loaded from it.
#include "analysis/kernel/emulate/machine.h"

typedef struct {
    Datum datum;
    int64_t size; // 0 when what was written is not known
    int32_t time;
} Content;

static bool is_used(const Machine *machine, const Value *value)
{
    return value && machine->slice->values[value->id].treatment != VALUE_UNUSED;
}

static Datum read_content(const Machine *machine, const Effect *effect, int64_t address)
{
    const Content *content = integer_map_get(&machine->contents, address);
    if (content && content->size == effect->size)
        return content->datum;
    return made_up_content(machine, effect->result, address, content ? (uint64_t)content->time : 0);
}

static void write_content(Machine *machine, int64_t address, Datum datum, int64_t size)
{
    void **slot = integer_map_slot(machine->arena, &machine->contents, address);
    *slot = *slot ? *slot : ARENA_NEW(machine->arena, Content);
    *(Content *)*slot = (Content){datum, size, machine->time};
}

static void run_load(Machine *machine, const Effect *effect, const ThreadSet *threads, const Lanes *addresses)
{
    if (!addresses->spread) {
        Datum datum = read_content(machine, effect, addresses->numbers[0]);
        datum.lineage = lineage_join(datum.lineage, lane_lineage(addresses, 0));
        machine_assign(machine, effect->result, threads,
                       &(Lanes){&datum.number, &datum.lineage, 0, 1, datum.lineage != 0});
        return;
    }
    Lanes *result = machine_open(machine, effect->result, true);
    FOR_EACH_THREAD(thread, threads)
    {
        Datum datum = read_content(machine, effect, lane_number(addresses, thread));
        result->numbers[thread] = datum.number;
        result->lineages[thread] = lineage_join(datum.lineage, lane_lineage(addresses, thread));
    }
}

// The threads take their turns in order. Any other order is as likely, so each result is as good as data.
static Datum run_atomic(Machine *machine, const Effect *effect, int64_t address, const Lanes *operand,
                        int thread)
{
    Datum old = read_content(machine, effect, address);
    AtomicOperation operation = effect->instruction->access.operation;
    int64_t number = operand ? lane_number(operand, thread) : 0;
    Datum updated = {operation == ATOMIC_ADD ? (int64_t)((uint64_t)old.number + (uint64_t)number) : number,
                     lineage_of_source(scramble((uint64_t)address, 0), false)};
    bool is_known = operand && operation != ATOMIC_OTHER && operation != ATOMIC_COMPARE_EXCHANGE;
    write_content(machine, address, updated, is_known ? effect->size : 0);
    old.lineage |=
        FROM_INVENTED | lineage_of_source(scramble((uint64_t)machine->time, (uint64_t)thread), true);
    return old;
}

static bool keeps_contents(const Machine *machine, const Effect *effect)
{
    const AccessList *accesses = &machine->slice->table->of_effect[effect->id];
    const MemoryObject *object = accesses->count ? accesses->items[0]->object : NULL;
    return !object || machine->slice->keeps_contents[object->index];
}

void run_memory_effect(Machine *machine, const Effect *effect, const ThreadSet *threads)
{
    bool has_result =
        effect->result && machine->slice->values[effect->result->id].treatment == VALUE_ASSIGNED;
    if (effect->kind == EFFECT_LOAD ? !has_result || effect->result->operation != OP_LOAD
                                    : !keeps_contents(machine, effect))
        return;
    const Lanes *addresses = machine_value(machine, effect->operands[0]);
    if (effect->kind == EFFECT_LOAD) {
        run_load(machine, effect, threads, addresses);
        return;
    }
    bool has_operand = effect->operand_count > 1 && is_used(machine, effect->operands[1]);
    const Lanes *operand = has_operand ? machine_value(machine, effect->operands[1]) : NULL;
    Lanes *result = has_result ? machine_open(machine, effect->result, true) : NULL;
    machine->run.work += 2;
    FOR_EACH_THREAD(thread, threads)
    {
        int64_t address = lane_number(addresses, thread);
        Datum datum = {0};
        if (effect->kind == EFFECT_ATOMIC) {
            datum = run_atomic(machine, effect, address, operand, thread);
        } else if (operand) {
            datum = (Datum){lane_number(operand, thread),
                            lineage_join(lane_lineage(operand, thread), lane_lineage(addresses, thread))};
            write_content(machine, address, datum, effect->size);
        } else {
            write_content(machine, address, datum, 0);
        }
        if (result) {
            result->numbers[thread] = datum.number;
            result->lineages[thread] = datum.lineage;
        }
    }
}
