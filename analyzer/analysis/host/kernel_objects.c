// Which of a launch's arguments, and which variables, its kernel reads and writes.
#include "analysis/host/footprints.h"
#include "analysis/kernel/accesses.h"
#include "analysis/unit_graphs.h"

const Value *argument_for(const Effect *launch, const Function *kernel, const Value *parameter)
{
    int operand = LAUNCH_ARGUMENTS;
    for (size_t i = 0; i < kernel->parameters.count; i++)
        FOR_EACH (field, kernel->parameters.items[i].fields) {
            if (operand == launch->operand_count)
                return NULL;
            if ((int64_t)i == parameter->number && field->offset == parameter->offset)
                return launch->operands[operand];
            operand++;
        }
    return NULL;
}

// A kernel that polls memory is ordering itself with another one, or with the host.
static bool polls(const AccessTable *table)
{
    FOR_EACH (each, table->accesses) {
        const Access *access = *each;
        const Effect *effect = access->effect;
        if (access->object && access->object->space != SPACE_SHARED && effect->block->loop &&
            access->address->loop != effect->block->loop &&
            (effect->instruction->is_volatile ||
             (access->kind == ACCESS_ATOMIC && effect->block->ending == END_BRANCH &&
              effect->block->condition->loop && effect->block == effect->block->loop->header)))
            return true;
    }
    return false;
}

static const AccessTable *table_of(HostGraph *host, const Graph *kernel)
{
    static const AccessTable none = {0};
    void **slot = map_pair_slot(host->arena, host->kernel_accesses, kernel, NULL);
    if (!*slot) {
        const AccessTable *table = accesses_of(host->arena, kernel, NULL);
        *slot = (void *)(polls(table) ? &none : table);
    }
    return *slot;
}

static void add_launch_accesses(HostGraph *host, Step *step, const Map *symbols)
{
    const Function *function = step->effect->operands[LAUNCH_KERNEL]->function;
    const Graph *kernel = unit_graph_of_kernel(host->unit, function);
    FOR_EACH (each, table_of(host, kernel)->objects) {
        const MemoryObject *object = *each;
        const Variable *variable = value_variable(object->base);
        DeviceAccess access = {
            {object->is_written ? USE_WRITE : USE_READ, NULL, .size = 1}, .object = object, .kernel = kernel};
        if (object->base->operation == OP_PARAMETER)
            access.range.address = argument_for(step->effect, function, object->base);
        else if (variable && (variable->storage == STORAGE_DEVICE || variable->storage == STORAGE_MANAGED))
            access.range.address = map_get_pair(symbols, variable, NULL);
        else
            continue;
        if (variable || family_of(host, access.range.address))
            VECTOR_PUSH(host->arena, step->device_accesses, access);
    }
}

void add_kernel_accesses(HostGraph *host)
{
    Map symbols = {0};
    FOR_EACH (value, host->graph->values)
        if ((*value)->operation == OP_ADDRESS && (*value)->object->variable->storage != STORAGE_LOCAL)
            *map_pair_slot(host->arena, &symbols, (*value)->object->variable, NULL) = *value;
    FOR_EACH (step, host->steps) {
        const Effect *effect = (*step)->effect;
        if (effect->kind == EFFECT_LAUNCH && effect->operands[LAUNCH_KERNEL]->operation == OP_FUNCTION &&
            effect->operands[LAUNCH_KERNEL]->function->is_kernel)
            add_launch_accesses(host, *step, &symbols);
    }
}

const void *access_key(const HostGraph *host, const DeviceAccess *access)
{
    return access->range.address ? (const void *)family_of(host, access->range.address)
                                 : value_variable(access->object->base);
}

const char *device_buffer_name(const DeviceAccess *access)
{
    const Value *address = access->range.address ? access->range.address : access->object->base;
    const Variable *variable = value_variable(address);
    return variable && variable->name ? variable->name
           : address->base->variable  ? address->base->variable
                                      : address->variable;
}
