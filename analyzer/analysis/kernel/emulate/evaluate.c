// Working out values for all threads at once. A computed value is kept until one of its inputs is assigned.
#include "analysis/kernel/emulate/intrinsics.h"
#include "analysis/kernel/emulate/machine.h"

static int64_t address_of(const Machine *machine, const Value *base)
{
    const AccessTable *table = machine->slice->table;
    const MemoryObject *object = table->object_of[base->id];
    int64_t offset = 0;
    if (!object)
        return (int64_t)(table->objects.count + (size_t)base->id + 2) << GLOBAL_SHIFT;
    if (base->operation == OP_PARAMETER)
        launch_buffer(machine->slice->launch, base, &offset);
    return object_place(object) + offset;
}

static uint64_t hash_of_name(const char *name)
{
    uint64_t hash = 0;
    for (; name && *name; name++)
        hash = hash * 31 + (unsigned char)*name;
    return hash;
}

void machine_set_inputs(Machine *machine)
{
    const ValueList *inputs = &machine->slice->inputs;
    for (size_t i = 0; i < inputs->count; i++) {
        const Value *value = inputs->items[i];
        int64_t number = machine->setting->inputs[value->id];
        if (value->type.kind == SCALAR_FLOAT)
            number = (int64_t)scramble((uint64_t)value->id, 0);
        else if (machine->slice->table->object_of[value->id] || value->type.kind == SCALAR_POINTER)
            number = number ? address_of(machine, value) : 0;
        lanes_set_uniform(machine->arena, &machine->values[value->id], number, 0);
        machine->is_current[value->id] = true;
    }
}

static void set_thread_index(Machine *machine, Lanes *result, int64_t axis)
{
    const int64_t *block = machine->setting->block;
    int64_t below = axis == 0 ? 1 : axis == 1 ? block[0] : block[0] * block[1];
    int count = lanes_prepare(machine->arena, result, block[axis] > 1 ? machine->thread_count : 1, false);
    for (int thread = 0; thread < count; thread++)
        result->numbers[thread] = thread / below % block[axis];
}

static int64_t uniform_input(const Machine *machine, const Value *value)
{
    switch (value->operation) {
    case OP_BLOCK_INDEX:
        return machine->setting->block_index[value->number];
    case OP_BLOCK_SIZE:
        return machine->setting->block[value->number];
    case OP_GRID_SIZE:
        return machine->setting->grid[value->number];
    case OP_CONSTANT:
        return value->number;
    default:
        return address_of(machine, value);
    }
}

// Sums do not wrap here, so an unsigned operand is put into its range where that changes the result.
static int64_t in_range(const Value *value, int64_t number)
{
    return value->type.is_unsigned && value->type.size == 4 ? (uint32_t)number : number;
}

static int64_t divide(const Value *value, int64_t left, int64_t right)
{
    bool wants_remainder = value->operation == OP_REMAINDER;
    left = in_range(value, left);
    if (right == 0 || right == -1)
        return wants_remainder || !right ? 0 : (int64_t)(0 - (uint64_t)left);
    if (left >= 0 && right > 0 && !(right & (right - 1)))
        return wants_remainder ? left & (right - 1) : left >> __builtin_ctzll((uint64_t)right);
    return wants_remainder ? left % right : left / right;
}

static bool are_equal(const Value *value, int64_t left, int64_t right)
{
    bool is_narrow = value->operands[0]->type.kind == SCALAR_INTEGER && value->operands[0]->type.size <= 4;
    return is_narrow ? (uint32_t)left == (uint32_t)right : left == right;
}

// An address keeps its place when it is aligned with a mask of 32 bits.
static int64_t conjunction(const Value *value, int64_t left, int64_t right)
{
    return left & (value->type.kind == SCALAR_POINTER ? (int32_t)right : right);
}

#define FOR_LANES(expression)                                                                                \
    for (int thread = 0; thread < count; thread++) {                                                         \
        int64_t left = lane_number(first, thread), right = lane_number(second, thread);                      \
        numbers[thread] = (int64_t)(expression);                                                             \
    }                                                                                                        \
    break

static void compute_binary(const Value *value, const Lanes *first, const Lanes *second, int64_t *numbers,
                           int count)
{
    Intrinsic *intrinsic = intrinsic_of(value);
    switch (value->operation) {
    // clang-format off
    case OP_ADD: FOR_LANES((uint64_t)left + (uint64_t)right);
    case OP_SUBTRACT: FOR_LANES((uint64_t)left - (uint64_t)right);
    case OP_MULTIPLY: FOR_LANES((uint64_t)left * (uint64_t)right);
    case OP_DIVIDE:
    case OP_REMAINDER: FOR_LANES(divide(value, left, right));
    case OP_SHIFT_LEFT: FOR_LANES(in_range(value, (int64_t)((uint64_t)left << (right & 63))));
    case OP_SHIFT_RIGHT: FOR_LANES(in_range(value, left) >> (right & 63));
    case OP_AND: FOR_LANES(conjunction(value, left, right));
    case OP_OR: FOR_LANES(left | right);
    case OP_XOR: FOR_LANES(left ^ right);
    case OP_MINIMUM: FOR_LANES(in_range(value, left) < in_range(value, right) ? left : right);
    case OP_MAXIMUM: FOR_LANES(in_range(value, left) > in_range(value, right) ? left : right);
    case OP_EQUAL: FOR_LANES(are_equal(value, left, right));
    case OP_LESS: FOR_LANES(value->number ? (uint64_t)left < (uint64_t)right : left < right);
    case OP_NOT: FOR_LANES(!(left | right));
    case OP_CONVERT: FOR_LANES(scalar_wrap(value->type, left | right));
    default: FOR_LANES(intrinsic ? intrinsic(left, right) : left);
        // clang-format on
    }
}

// Stands for a result that only has to be told apart from others. The order of two operands does not count,
// so that the lanes of a butterfly agree.
static uint64_t hash_of_operands(const Machine *machine, const Value *value, int thread)
{
    bool commutes =
        value->operand_count == 2 && value->operation != OP_SUBTRACT && value->operation != OP_DIVIDE;
    uint64_t hash = 0;
    for (int i = 0; i < value->operand_count; i++) {
        const Lanes *operand = &machine->values[value->operands[i]->id];
        uint64_t part = scramble((uint64_t)lane_number(operand, thread), lane_lineage(operand, thread));
        hash = commutes ? hash + part : scramble(hash, part);
    }
    return scramble(hash, value->operation + (uint64_t)value->number * 64);
}

static void compute_each(Machine *machine, const Value *value, Lanes *result, int count)
{
    const Lanes *first = &machine->values[value->operands[0]->id];
    uint64_t name = hash_of_name(value->name);
    for (int thread = 0; thread < count; thread++) {
        Datum datum;
        if (value->operation == OP_SELECT) {
            const Lanes *chosen = &machine->values[value->operands[lane_number(first, thread) ? 1 : 2]->id];
            datum = (Datum){lane_number(chosen, thread),
                            lineage_join(lane_lineage(first, thread), lane_lineage(chosen, thread))};
        } else if (value->operation == OP_LOAD) {
            datum = made_up_content(machine, value, lane_number(first, thread),
                                    (uint64_t)lane_number(&machine->values[value->operands[1]->id], thread));
            datum.lineage = lineage_join(datum.lineage, lane_lineage(first, thread));
        } else {
            datum = made_up_result(machine, value, hash_of_operands(machine, value, thread) + name);
            for (int i = 0; i < value->operand_count; i++)
                datum.lineage |=
                    lane_lineage(&machine->values[value->operands[i]->id], thread) & FROM_INVENTED;
        }
        result->numbers[thread] = datum.number;
        if (result->is_made_up)
            result->lineages[thread] = datum.lineage;
    }
}

void machine_add_decisions(Machine *machine, const Value *value, const ThreadSet *threads)
{
    Lanes *result = &machine->values[value->id];
    FOR_EACH (branch, machine->slice->values[value->id].deciders) {
        const Lanes *decision = &machine->decisions[(*branch)->id];
        if (!decision->is_made_up)
            continue;
        lanes_spread(machine->arena, result, machine->thread_count, true);
        FOR_EACH_THREAD(thread, threads)
        result->lineages[thread] = lineage_join(result->lineages[thread], lane_lineage(decision, thread));
    }
}

// What a loop would have left had it not been cut short is not known.
static void compute_loop_exit(Machine *machine, const Value *value, Lanes *result)
{
    lanes_copy(machine->arena, result, &machine->values[value->operands[0]->id], machine->thread_count);
    ThreadSet all = threads_below(machine->thread_count);
    machine_add_decisions(machine, value, &all);
    if (!machine->loops[value->exited_loop->id].times_cut)
        return;
    lanes_spread(machine->arena, result, machine->thread_count, true);
    for (int thread = 0; thread < machine->thread_count; thread++)
        result->lineages[thread] |=
            FROM_UNMODELLED | FROM_INVENTED | lineage_of_source((uint64_t)value->id, false);
}

static void compute(Machine *machine, const Value *value, Lanes *result)
{
    bool is_spread = false, is_made_up = false;
    for (int i = 0; i < value->operand_count; i++) {
        const Lanes *operand = machine_value(machine, value->operands[i]);
        is_spread |= operand->spread != 0;
        is_made_up |= operand->is_made_up;
    }
    machine->run.work += is_spread;
    if (value->operation == OP_LOOP_EXIT) {
        compute_loop_exit(machine, value, result);
        return;
    }
    bool is_exact =
        value->operation == OP_SELECT || (value->type.kind != SCALAR_FLOAT && value->operation != OP_LOAD &&
                                          (value->operation != OP_OPAQUE || intrinsic_of(value)));
    int count =
        lanes_prepare(machine->arena, result, is_spread ? machine->thread_count : 1, is_made_up || !is_exact);
    if (!is_exact || value->operation == OP_SELECT) {
        compute_each(machine, value, result, count);
        return;
    }
    const Lanes *first = &machine->values[value->operands[0]->id];
    const Lanes *second = &machine->values[value->operands[value->operand_count - 1]->id];
    compute_binary(value, first, second, result->numbers, count);
    for (int thread = 0; is_made_up && thread < count; thread++)
        result->lineages[thread] = lineage_join(lane_lineage(first, thread), lane_lineage(second, thread));
}

const Lanes *machine_value(Machine *machine, const Value *value)
{
    Lanes *result = &machine->values[value->id];
    if (machine->is_current[value->id])
        return result;
    ValueTreatment treatment = machine->slice->values[value->id].treatment;
    if (treatment == VALUE_COMPUTED)
        compute(machine, value, result);
    else if (treatment == VALUE_INPUT && value->operation == OP_THREAD_INDEX)
        set_thread_index(machine, result, value->number);
    else if (treatment == VALUE_INPUT)
        lanes_set_uniform(machine->arena, result, uniform_input(machine, value), 0);
    else if (treatment != VALUE_ASSIGNED || !result->capacity)
        make_up(machine, value, result);
    machine->is_current[value->id] = true;
    return result;
}

void machine_invalidate(Machine *machine, const Value *value)
{
    if (!machine->is_current[value->id])
        return;
    machine->is_current[value->id] = false;
    FOR_EACH (user, machine->slice->values[value->id].users)
        machine_invalidate(machine, *user);
}

Lanes *machine_open(Machine *machine, const Value *value, bool is_made_up)
{
    machine_invalidate(machine, value);
    machine->run.work++;
    lanes_spread(machine->arena, &machine->values[value->id], machine->thread_count, is_made_up);
    return &machine->values[value->id];
}

void machine_assign(Machine *machine, const Value *value, const ThreadSet *threads, const Lanes *source)
{
    if (threads_count(threads) == machine->live_count) {
        machine_invalidate(machine, value);
        lanes_copy(machine->arena, &machine->values[value->id], source, machine->thread_count);
        return;
    }
    Lanes *target = machine_open(machine, value, source->is_made_up);
    FOR_EACH_THREAD(thread, threads)
    {
        target->numbers[thread] = lane_number(source, thread);
        if (target->is_made_up)
            target->lineages[thread] = lane_lineage(source, thread);
    }
}
