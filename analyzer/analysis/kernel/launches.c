// Matching the host's launches to kernels, and filling in what they leave open.
#include "analysis/kernel/launches.h"

#include <string.h>

#include "support/map.h"

int64_t sync_group(const Effect *effect)
{
    int64_t group = 0;
    if (effect->kind != EFFECT_SYNC || !sync_is_groupwide(effect->instruction->sync.kind) ||
        !effect->instruction->sync.waits)
        return 0;
    return value_is_constant(effect->operands[SYNC_GROUP], &group) && group != GROUP_COALESCED ? group : 0;
}

bool is_block_barrier(const Effect *effect)
{
    int64_t group = sync_group(effect);
    return group == GROUP_BLOCK || group == GROUP_CLUSTER || group == GROUP_GRID;
}

bool ends_thread(const Effect *effect)
{
    const Frame *root = frame_root(effect->frame);
    if (effect->kind != EFFECT_EARLY_RETURN || !root->function->is_kernel)
        return false;
    for (const Block *block = effect->block; effect->frame != root; block = block->successors[0]) {
        FOR_EACH (later, block->effects)
            if ((*later)->id > effect->id && (*later)->kind != EFFECT_EARLY_RETURN)
                return false;
        if (block->ending != END_JUMP || block->successors[0]->id <= block->id)
            return block->ending == END_RETURN;
    }
    return true;
}

const Value *launch_argument(const Launch *launch, int64_t index, int64_t offset)
{
    const Function *kernel = launch->graph->function;
    int at = LAUNCH_ARGUMENTS;
    for (int64_t i = 0; launch->effect && i <= index; i++)
        FOR_EACH (field, kernel->parameters.items[i].fields) {
            if (i == index && field->offset == offset && at < launch->effect->operand_count)
                return launch->effect->operands[at]->operation == OP_UNDEFINED ? NULL
                                                                               : launch->effect->operands[at];
            at++;
        }
    return NULL;
}

const Value *launch_buffer(const Launch *launch, const Value *parameter, int64_t *offset)
{
    const Value *argument = launch_argument(launch, parameter->number, parameter->offset);
    *offset = 0;
    if (!argument || argument->operation == OP_PHI || argument->base->operation == OP_UNDEFINED ||
        argument->base->type.kind != SCALAR_POINTER)
        return NULL;
    return value_split_offset((Value *)argument, offset);
}

bool launch_block_is_open(const Launch *launch)
{
    return !launch->block[0] || !launch->block[1] || !launch->block[2];
}

bool launch_is_one_block(const Launch *launch)
{
    return launch->grid[0] == 1 && launch->grid[1] == 1 && launch->grid[2] == 1;
}

static void read_cluster(Launch *launch)
{
    memcpy(launch->cluster, launch->graph->function->cluster, sizeof launch->cluster);
    int64_t stated[3] = {0};
    bool is_stated = launch->effect && !launch->cluster[0];
    for (int axis = 0; is_stated && axis < 3; axis++)
        is_stated = value_is_constant(launch->effect->operands[LAUNCH_CLUSTER + axis], &stated[axis]) &&
                    stated[axis] > 0;
    if (is_stated)
        memcpy(launch->cluster, stated, sizeof stated);
}

// An axis that the kernel never reads is presumed to be 1, unless the launch sets it. One that reads
// none of the grid's may well have forgotten that it is launched as a row of blocks.
static void read_shape(Launch *launch, const int64_t *borrowed)
{
    unsigned thread_axes = 1, block_axes = 0;
    FOR_EACH (function, launch->graph->inlined) {
        thread_axes |= (*function)->thread_axes;
        block_axes |= (*function)->block_axes;
    }
    block_axes = block_axes ? block_axes : launch->effect != NULL;
    for (int axis = 0; axis < 3; axis++) {
        if (!launch->effect ||
            !value_is_constant(launch->effect->operands[LAUNCH_BLOCK + axis], &launch->block[axis]) ||
            launch->block[axis] < 1 || launch->block[axis] > LARGEST_BLOCK)
            launch->block[axis] = borrowed ? borrowed[axis] : thread_axes >> axis & 1 ? 0 : 1;
        if (!launch->effect ||
            !value_is_constant(launch->effect->operands[LAUNCH_GRID + axis], &launch->grid[axis]) ||
            launch->grid[axis] < 1)
            launch->grid[axis] = block_axes >> axis & 1 ? 0 : 1;
    }
    read_cluster(launch);
    if (launch_block_is_open(launch))
        launch->hints = block_hints_of(launch->graph);
    launch->most_threads = launch->block[0] ? launch->block[0] : launch->hints.most[0];
}

// A launch that repeats an earlier one's values under that one's guards adds nothing.
static bool repeats(const Launch *earlier, const Launch *later)
{
    const Effect *first = earlier->effect, *second = later->effect;
    return first && second && earlier->host == later->host && block_dominates(first->block, second->block) &&
           first->operand_count == second->operand_count &&
           memcmp(first->operands, second->operands, (size_t)first->operand_count * sizeof(Value *)) == 0;
}

static void add_launch(Arena *arena, Kernel *kernel, Launch launch, const int64_t *borrowed_block)
{
    launch.graph = kernel->graph;
    read_shape(&launch, borrowed_block);
    FOR_EACH (earlier, kernel->launches) {
        if (repeats(earlier, &launch))
            return;
        if (memcmp(earlier->block, launch.block, sizeof launch.block) == 0 &&
            launch_is_one_block(earlier) == launch_is_one_block(&launch))
            launch.uniformity = earlier->uniformity;
    }
    if (!launch.uniformity)
        launch.uniformity = (launch_is_one_block(&launch) ? uniformity_of : uniformity_in_grid)(
            arena, kernel->graph, launch.block);
    VECTOR_PUSH(arena, kernel->launches, launch);
}

typedef VECTOR(Kernel *) KernelPointers;

// A choice between kernels, or a table of them, is a launch of each.
static void add_launches(Arena *arena, const Map *kernels, const Graph *host, const Effect *effect,
                         const Value *target, int depth)
{
    const KernelPointers *variants =
        target->operation == OP_FUNCTION ? map_get_pair(kernels, target->function, NULL) : NULL;
    for (size_t i = 0; variants && i < variants->count; i++)
        add_launch(arena, variants->items[i], (Launch){.host = host, .effect = effect}, NULL);
    bool is_choice =
        target->operation == OP_PHI || target->operation == OP_LOOP_EXIT || target->operation == OP_SELECT;
    for (int i = 0; depth < 6 && is_choice && i < target->operand_count; i++)
        add_launches(arena, kernels, host, effect, target->operands[i], depth + 1);
    if (target->operation != OP_LOAD)
        return;
    FOR_EACH (block, host->blocks)
        FOR_EACH (store, (*block)->effects)
            if ((*store)->kind == EFFECT_STORE && (*store)->operands[0]->base == target->operands[0]->base &&
                (*store)->operands[1]->operation == OP_FUNCTION)
                add_launches(arena, kernels, host, effect, (*store)->operands[1], depth);
}

typedef struct {
    const int64_t *block; // NULL if they differ
    int kernel_count;
} CommonBlock;

// A block that several instantiations of a template all get is that of the others too.
static Map find_common_blocks(Arena *arena, KernelList kernels)
{
    Map blocks = {0};
    FOR_EACH (kernel, kernels) {
        CommonBlock **common =
            (CommonBlock **)map_location_slot(arena, &blocks, kernel->graph->function->location);
        if (!kernel->launches.count)
            continue;
        if (!*common)
            *common =
                arena_copy(arena, &(CommonBlock){kernel->launches.items[0].block, 0}, sizeof(CommonBlock));
        (*common)->kernel_count++;
        FOR_EACH (launch, kernel->launches)
            if ((*common)->block && (launch_block_is_open(launch) ||
                                     memcmp((*common)->block, launch->block, sizeof launch->block) != 0))
                (*common)->block = NULL;
    }
    return blocks;
}

static KernelList kernels_of(Arena *arena, GraphList graphs)
{
    KernelList kernels = {0};
    FOR_EACH (graph, graphs) {
        Kernel kernel = {.graph = *graph};
        FOR_EACH (block, (*graph)->blocks)
            FOR_EACH (effect, (*block)->effects)
                if ((*effect)->kind == EFFECT_SYNC)
                    VECTOR_PUSH(arena, kernel.syncs, *effect);
        VECTOR_PUSH(arena, kernels, kernel);
    }
    return kernels;
}

KernelList find_kernels(Arena *arena, UnitGraphs *unit)
{
    KernelList kernels = kernels_of(arena, unit_graphs_on_device(unit));
    Map by_function = {0};
    FOR_EACH (kernel, kernels) {
        const Function *function = kernel->graph->function;
        void **variants =
            map_pair_slot(arena, &by_function, function->variant_of ? function->variant_of : function, NULL);
        *variants = *variants ? *variants : ARENA_NEW(arena, KernelPointers);
        VECTOR_PUSH(arena, *(KernelPointers *)*variants, kernel);
    }
    GraphList hosts = kernels.count ? unit_graphs_with_launches(unit) : (GraphList){0};
    FOR_EACH (host, hosts)
        FOR_EACH (block, (*host)->blocks)
            FOR_EACH (effect, (*block)->effects)
                if ((*effect)->kind == EFFECT_LAUNCH)
                    add_launches(arena, &by_function, *host, *effect, (*effect)->operands[LAUNCH_KERNEL], 0);
    Map blocks = find_common_blocks(arena, kernels);
    FOR_EACH (kernel, kernels) {
        if (kernel->launches.count)
            continue;
        const CommonBlock *common = *map_location_slot(arena, &blocks, kernel->graph->function->location);
        add_launch(arena, kernel, (Launch){0}, common && common->kernel_count > 1 ? common->block : NULL);
    }
    return kernels;
}

static const int64_t *block_of_user(KernelList kernels, const Function *function)
{
    FOR_EACH (kernel, kernels)
        FOR_EACH (inlined, kernel->graph->inlined)
            if (location_compare((*inlined)->location, function->location) == 0)
                return launch_block_is_open(kernel->launches.items) ? NULL : kernel->launches.items[0].block;
    return NULL;
}

KernelList find_dropped_arms(Arena *arena, UnitGraphs *unit, KernelList kernels)
{
    KernelList arms = kernels_of(arena, unit_graphs_of_dropped_arms(unit));
    FOR_EACH (arm, arms)
        add_launch(arena, arm, (Launch){0}, block_of_user(kernels, arm->graph->function));
    return arms;
}

bool launch_may_be_cooperative(const Launch *launch)
{
    int64_t is_cooperative = 0;
    return launch->effect &&
           (!value_is_constant(launch->effect->operands[LAUNCH_IS_COOPERATIVE], &is_cooperative) ||
            is_cooperative);
}

bool launch_says_nothing_of_grid(const Launch *launch)
{
    for (int axis = 0; launch->effect && axis < 3; axis++) {
        Operator operation = launch->effect->operands[LAUNCH_GRID + axis]->operation;
        if (operation != OP_LOAD && operation != OP_PARAMETER)
            return false;
    }
    return true;
}
