// Making up what a run cannot know: input data, floats, and the results of what is not modelled.
//
// What differs between threads is small, so that as an index it stays at the start of its array. What the
// block agrees on is usually a size or an offset, so it is larger, and grows along its array as offsets do.
#include "analysis/kernel/emulate/machine.h"

enum { SMALL_VALUES = 4, FIRST_OFFSET = 37, OFFSET_STEP = 67, OFFSETS = 64, FEW = 3 };

static bool varies(const Machine *machine, const Value *value)
{
    return machine->slice->launch->uniformity->values[value->id] & ON_THREAD;
}

static int64_t plausible_number(const Machine *machine, Scalar type, uint64_t hash, bool is_varying,
                                uint64_t position)
{
    DataPattern data = machine->setting->data;
    if (type.kind == SCALAR_FLOAT)
        return (int64_t)hash;
    if (type.kind == SCALAR_POINTER)
        return (int64_t)((hash >> 44 | 1U << 20) << 40) + ((int64_t)1 << 38);
    if (data == DATA_ZEROS)
        return 0;
    if (type.kind == SCALAR_BOOL)
        return data == DATA_ONES || hash >> 40 & 1;
    if (data == DATA_ONES)
        return is_varying ? 1 : (int64_t)(position % OFFSETS) * FEW + 1;
    if (is_varying || type.size == 1)
        return (int64_t)(hash >> 40) % SMALL_VALUES;
    if (data == DATA_ROUND)
        return machine->thread_count;
    return FIRST_OFFSET + (int64_t)(position % OFFSETS) * OFFSET_STEP;
}

Datum made_up_content(const Machine *machine, const Value *load, int64_t address, uint64_t version)
{
    uint64_t hash = scramble((uint64_t)address, version);
    bool is_varying = varies(machine, load);
    uint64_t position = (uint64_t)address / (load->type.size ? load->type.size : 1);
    return (Datum){plausible_number(machine, load->type, hash, is_varying, position),
                   lineage_of_source(hash, is_varying)};
}

static bool has_float_operand(const Value *value)
{
    bool has_float = false;
    for (int i = 0; i < value->operand_count; i++)
        has_float |= value->operands[i]->type.kind == SCALAR_FLOAT;
    return has_float;
}

// A function that is given no number to work on may well read the thread's index itself.
static bool may_read_thread_index(const Value *value)
{
    if (value->operation == OP_UNDEFINED || value->operation == OP_OUTPUT)
        return true;
    if (value->operation != OP_OPAQUE || value->type.kind > SCALAR_INTEGER)
        return false;
    bool has_number = false;
    for (int i = 0; i < value->operand_count; i++) {
        const Value *operand = value->operands[i];
        has_number |= operand->type.kind != SCALAR_POINTER && operand->operation != OP_CONSTANT &&
                      operand->operation != OP_UNDEFINED &&
                      (operand->operation != OP_OPAQUE || operand->operand_count > 0);
    }
    return !has_number;
}

Datum made_up_result(const Machine *machine, const Value *value, uint64_t hash)
{
    bool is_varying = varies(machine, value);
    Datum datum = {plausible_number(machine, value->type, hash, is_varying, 1),
                   lineage_of_source(hash, is_varying)};
    if (value->type.kind == SCALAR_FLOAT || has_float_operand(value))
        return datum;
    if (value->operation != OP_RESULT || value->effect->kind != EFFECT_ATOMIC)
        datum.lineage |= FROM_UNMODELLED;
    if (!machine->slice->values[value->id].comes_from_data)
        datum.lineage |= FROM_INVENTED;
    return datum;
}

void make_up(Machine *machine, const Value *value, Lanes *result)
{
    uint64_t stamp = value->loop ? machine->loops[value->loop->id].stamp : 0;
    uint64_t seed = scramble((uint64_t)value->id, stamp);
    if (value->operation == OP_VERSION) {
        lanes_set_uniform(machine->arena, result, (int64_t)seed, 0);
        return;
    }
    // Members overlap nothing but themselves and the whole, which is how loaded indices behave too.
    if (is_unknown_member(value)) {
        lanes_set_uniform(machine->arena, result, 0, lineage_of_source(seed, true));
        return;
    }
    Dependence dependence = machine->slice->launch->uniformity->values[value->id] & ON_THREAD;
    bool may_vary = may_read_thread_index(value);
    int count =
        lanes_prepare(machine->arena, result, dependence || may_vary ? machine->thread_count : 1, true);
    machine->run.work += count > 1;
    for (int thread = 0; thread < count; thread++) {
        Datum datum = made_up_result(machine, value, scramble(seed, (unsigned)thread & dependence));
        if (may_vary) {
            datum.number =
                value->type.kind == SCALAR_POINTER ? datum.number : machine->setting->data == DATA_ONES;
            datum.lineage |= lineage_of_source(scramble(seed, (uint64_t)thread), true);
        }
        result->numbers[thread] = datum.number;
        result->lineages[thread] = datum.lineage;
    }
}
