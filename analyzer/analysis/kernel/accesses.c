// Collecting a kernel's accesses, and telling which object each one touches.
#include "analysis/kernel/accesses.h"

#include "support/map.h"

typedef struct {
    Arena *arena;
    const Graph *graph;
    const Launch *launch;
    AccessTable *table;
    Map by_identity, visited;
} AccessCollector;

static const void *identity_of(const AccessCollector *collector, const Value *base)
{
    const Variable *variable = value_variable(base);
    if (variable && variable->storage == STORAGE_SHARED && variable->is_extern)
        return collector;
    int64_t offset = 0;
    const Value *passed = collector->launch && base->operation == OP_PARAMETER
                              ? launch_buffer(collector->launch, base, &offset)
                              : NULL;
    return passed ? passed : base;
}

// A kernel's parameters and what they point to can only hold global addresses.
static AddressSpace space_of(const Graph *graph, const Value *base)
{
    const Variable *variable = value_variable(base);
    if (variable)
        return variable->storage == STORAGE_SHARED ? SPACE_SHARED : SPACE_GLOBAL;
    if (base->operation == OP_LOAD)
        return space_of(graph, base->operands[0]->base) == SPACE_GLOBAL ? SPACE_GLOBAL : SPACE_GENERIC;
    return base->operation == OP_PARAMETER && graph->function->is_kernel ? SPACE_GLOBAL : SPACE_GENERIC;
}

static MemoryObject *object_of(AccessCollector *collector, const Value *base)
{
    AccessTable *table = collector->table;
    void **known =
        map_pair_slot(collector->arena, &collector->by_identity, identity_of(collector, base), NULL);
    if (!*known) {
        const Variable *variable = value_variable(base);
        MemoryObject object = {.index = (int)table->objects.count,
                               .base = base,
                               .name = variable ? variable->name : base->variable,
                               .space = space_of(collector->graph, base)};
        VECTOR_PUSH(collector->arena, table->objects,
                    *known = arena_copy(collector->arena, &object, sizeof object));
    }
    table->object_of[base->id] = *known;
    return *known;
}

static bool is_choice(const Value *base)
{
    return base->operation == OP_PHI || base->operation == OP_SELECT;
}

static void list_under(AccessCollector *collector, Access *access, const Value *base)
{
    const Variable *variable = value_variable(base);
    void **mark = map_pair_slot(collector->arena, &collector->visited, base, access);
    if (*mark || (variable && variable->storage == STORAGE_LOCAL) || value_is_constant(base, NULL) ||
        base->operation == OP_UNDEFINED)
        return;
    *mark = access;
    if (is_choice(base)) {
        for (int i = base->operation == OP_SELECT; i < base->operand_count; i++)
            list_under(collector, access, base->operands[i]->base);
        return;
    }
    MemoryObject *object = object_of(collector, base);
    if (!object->accesses.count || VECTOR_LAST(object->accesses) != access)
        VECTOR_PUSH(collector->arena, object->accesses, access);
    object->is_read |= access->reads;
    object->is_written |= access->writes;
    if (base == access->address->base)
        access->object = object;
}

static void add_access(AccessCollector *collector, Access prototype)
{
    AccessTable *table = collector->table;
    prototype.index = (int)table->accesses.count;
    Access *access = arena_copy(collector->arena, &prototype, sizeof prototype);
    list_under(collector, access, access->address->base);
    if (!access->object && !is_choice(access->address->base))
        return;
    VECTOR_PUSH(collector->arena, table->accesses, access);
    VECTOR_PUSH(collector->arena, table->of_effect[access->effect->id], access);
}

static void add_effect(AccessCollector *collector, const Effect *effect)
{
    Access access = {.effect = effect};
    if (effect_is_access(effect)) {
        const Instruction *instruction = effect->instruction;
        bool is_atomic = effect->kind == EFFECT_ATOMIC ||
                         (instruction->opcode != CODE_CALL && instruction->access.order != MEMORY_PLAIN);
        access.kind = is_atomic ? ACCESS_ATOMIC : ACCESS_PLAIN;
        access.address = effect->operands[0];
        access.size = effect->size;
        access.reads = effect->kind == EFFECT_LOAD ||
                       (effect->kind == EFFECT_ATOMIC && instruction->access.operation != ATOMIC_STORE);
        access.writes = effect->kind != EFFECT_LOAD;
        add_access(collector, access);
    } else if (effect->kind == EFFECT_COPY) {
        access.kind = ACCESS_COPY;
        value_is_constant(effect->operands[COPY_BYTES], &access.size);
        for (int end = COPY_TARGET; end <= COPY_SOURCE; end++) {
            access.address = effect->operands[end];
            access.writes = end == COPY_TARGET;
            access.reads = !access.writes;
            add_access(collector, access);
        }
    } else if (effect->kind == EFFECT_SYNC && effect->instruction->sync.is_collective) {
        access.kind = ACCESS_STORAGE;
        access.address = effect->operands[SYNC_OBJECT];
        value_is_constant(effect->operands[SYNC_BYTES], &access.size);
        access.reads = access.writes = true;
        add_access(collector, access);
    }
}

const AccessTable *accesses_of(Arena *arena, const Graph *graph, const Launch *launch)
{
    AccessTable *table = ARENA_NEW(arena, AccessTable);
    table->object_of = ARENA_ARRAY(arena, const MemoryObject *, graph->values.count);
    table->of_effect = ARENA_ARRAY(arena, AccessList, (size_t)graph->effect_count);
    AccessCollector collector = {.arena = arena, .graph = graph, .launch = launch, .table = table};
    // A shared variable may only ever be reached through a pointer that is itself kept in memory.
    FOR_EACH (value, graph->values)
        if ((*value)->operation == OP_ADDRESS && value_variable(*value)->storage == STORAGE_SHARED)
            object_of(&collector, *value);
    FOR_EACH (block, graph->blocks)
        FOR_EACH (effect, (*block)->effects)
            if (!(*effect)->is_dead)
                add_effect(&collector, *effect);
    return table;
}
