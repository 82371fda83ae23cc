// Uniformity as a fixed point over a graph's values.
//
// A value is taken as slope * threadIdx.x + rest, with the rest a multiple of a known power of two. That is
// enough to see the index cancel out, and to see that index / 32 or index < 64 splits no warp.
#include "analysis/kernel/uniformity.h"

#include "analysis/kernel/butterfly.h"
#include "analysis/kernel/handshakes.h"
#include "support/map.h"

enum { MOST_ZEROS = 20, LARGEST_SLOPE = 1 << 20 };

typedef struct {
    bool is_known;
    int64_t slope;
    Dependence rest;
    int zeros; // the rest's trailing zero bits
} AffineForm;

typedef struct {
    const Graph *graph;
    const int64_t *block;
    Dependence axes[3];
    int aligned_bits; // threadIdx.x and the rank agree in this many low bits
    AffineForm *forms;
    BlockList *deciders; // by Block.id
    Uniformity *result;
} UniformitySolver;

Dependence group_dependence(int64_t group)
{
    if (group > 0)
        return (Dependence)(group - 1) & ON_THREAD;
    return group == GROUP_COALESCED                        ? ON_LANE
           : group == GROUP_GRID || group == GROUP_CLUSTER ? ON_THREAD | ON_BLOCK
                                                           : ON_THREAD;
}

BlockList deciding_branches(Arena *arena, const Block *join)
{
    BlockList region = {0}, branches = {0};
    Map is_inside = {0};
    for (size_t next = 0; next <= region.count; next++) {
        const Block *block = next ? region.items[next - 1] : join;
        if (block != join->dominator || block->loop != join->loop)
            FOR_EACH (from, block->predecessors) {
                // A loop that is left for the join is followed around, but no further out.
                bool is_outside =
                    (*from)->id < join->dominator->id && loop_contains((*from)->loop, join->loop);
                void **mark = is_outside ? NULL : map_pair_slot(arena, &is_inside, *from, NULL);
                if (mark && !*mark)
                    VECTOR_PUSH(arena, region, *mark = *from);
            }
    }
    FOR_EACH (each, region) {
        const Block *block = *each;
        bool decides = block->ending == END_BRANCH && !map_get_pair(&is_inside, block->post_dominator, NULL);
        for (int i = 0; decides && i < 2; i++)
            decides = block->successors[i] == join || map_get_pair(&is_inside, block->successors[i], NULL);
        if (decides)
            VECTOR_PUSH(arena, branches, *each);
    }
    return branches;
}

static int trailing_zeros(int64_t number)
{
    int zeros = number ? __builtin_ctzll((uint64_t)number) : MOST_ZEROS;
    return zeros < MOST_ZEROS ? zeros : MOST_ZEROS;
}

static Dependence low_bits(int count)
{
    return count >= 10 ? ON_THREAD : (1U << count) - 1;
}

static Dependence whole(const UniformitySolver *analysis, AffineForm form)
{
    return form.rest | (form.slope ? analysis->axes[0] : 0);
}

static Dependence of(const UniformitySolver *analysis, const Value *value)
{
    return whole(analysis, analysis->forms[value->id]);
}

static AffineForm plain(Dependence dependence)
{
    return (AffineForm){true, 0, dependence, 0};
}

static AffineForm flattened(const UniformitySolver *analysis, AffineForm form)
{
    int zeros = trailing_zeros(form.slope);
    return (AffineForm){true, 0, whole(analysis, form), zeros < form.zeros ? zeros : form.zeros};
}

static AffineForm join(const UniformitySolver *analysis, AffineForm left, AffineForm right)
{
    if (!left.is_known || !right.is_known)
        return left.is_known ? left : right;
    if (left.slope != right.slope)
        return join(analysis, flattened(analysis, left), flattened(analysis, right));
    return (AffineForm){true, left.slope, left.rest | right.rest,
                        left.zeros < right.zeros ? left.zeros : right.zeros};
}

static bool known_number(const UniformitySolver *analysis, const Value *value, int64_t *number)
{
    if (value->operation == OP_BLOCK_SIZE && analysis->block[value->number]) {
        *number = analysis->block[value->number];
        return true;
    }
    return value_is_constant(value, number);
}

// What is left of the dependence once the lowest bits of the value are dropped.
static Dependence above(const UniformitySolver *analysis, AffineForm form, int bits)
{
    if (form.slope != 1)
        return whole(analysis, form);
    bits = bits < form.zeros ? bits : form.zeros;
    return form.rest |
           (analysis->axes[0] & ~low_bits(bits < analysis->aligned_bits ? bits : analysis->aligned_bits));
}

static Dependence below(const UniformitySolver *analysis, AffineForm form, int bits)
{
    Dependence index =
        bits <= analysis->aligned_bits ? analysis->axes[0] & low_bits(bits) : analysis->axes[0];
    return (form.zeros >= bits ? 0 : form.rest) | (form.slope ? index : 0);
}

static AffineForm sum_form(AffineForm left, AffineForm right, int sign)
{
    return (AffineForm){true, left.slope + sign * right.slope, left.rest | right.rest,
                        left.zeros < right.zeros ? left.zeros : right.zeros};
}

static AffineForm product_form(const UniformitySolver *analysis, const Value *value, AffineForm left,
                               AffineForm right)
{
    int64_t factor = 0;
    if (known_number(analysis, value->operands[1], &factor) && factor > -LARGEST_SLOPE &&
        factor < LARGEST_SLOPE && left.slope > -LARGEST_SLOPE && left.slope < LARGEST_SLOPE)
        left.slope *= factor;
    else
        left = flattened(analysis, left);
    right = flattened(analysis, right);
    int zeros = left.zeros + right.zeros;
    return (AffineForm){true, left.slope, left.rest | right.rest, zeros < MOST_ZEROS ? zeros : MOST_ZEROS};
}

static AffineForm arithmetic_form(const UniformitySolver *analysis, const Value *value)
{
    AffineForm left = analysis->forms[value->operands[0]->id],
               right = analysis->forms[value->operands[1]->id];
    int64_t number = 0;
    bool is_constant = known_number(analysis, value->operands[1], &number) && number != 0;
    int zeros = trailing_zeros(number);
    switch (value->operation) {
    case OP_ADD:
    case OP_SUBTRACT: {
        AffineForm sum = sum_form(left, right, value->operation == OP_ADD ? 1 : -1);
        return sum.slope > -LARGEST_SLOPE && sum.slope < LARGEST_SLOPE ? sum : flattened(analysis, sum);
    }
    case OP_MULTIPLY:
        return product_form(analysis, value, left, right);
    case OP_DIVIDE:
        return plain(above(analysis, left, right.slope ? 0 : right.zeros) | whole(analysis, right));
    case OP_SHIFT_RIGHT:
        return plain(above(analysis, left, is_constant && number > 0 && number < 64 ? (int)number : 0) |
                     whole(analysis, right));
    case OP_REMAINDER:
        return plain(is_constant && number == (int64_t)1 << zeros
                         ? below(analysis, left, zeros)
                         : whole(analysis, left) | whole(analysis, right));
    case OP_AND:
        if (!is_constant)
            break;
        return (AffineForm){true, 0,
                            above(analysis, left, zeros) &
                                below(analysis, left, 64 - __builtin_clzll((uint64_t)number)),
                            zeros};
    case OP_EQUAL:
        return plain(whole(analysis, sum_form(left, right, -1)));
    case OP_LESS: {
        // a < b is a - b < 0, and b < a is not a - b - 1 < 0; the sign survives dropping low bits.
        AffineForm difference = sum_form(left, right, -1);
        if (difference.slope == -1 && known_number(analysis, value->operands[0], &number))
            difference = sum_form(
                right, (AffineForm){true, 0, 0, trailing_zeros(number < INT64_MAX ? number + 1 : 1)}, -1);
        return plain(above(analysis, difference, MOST_ZEROS));
    }
    default:
        break;
    }
    return plain(whole(analysis, left) | whole(analysis, right));
}

static AffineForm result_form(const UniformitySolver *analysis, const Effect *effect)
{
    if (effect->kind != EFFECT_SYNC)
        return plain(ON_THREAD | ON_BLOCK);
    int64_t group = GROUP_BLOCK, width = WARP_SIZE;
    value_is_constant(effect->operands[SYNC_GROUP], &group);
    value_is_constant(effect->operands[SYNC_WIDTH], &width);
    Dependence members = group_dependence(group), value = of(analysis, effect->operands[SYNC_VALUE]);
    Dependence mask = of(analysis, effect->operands[SYNC_MASK]),
               lane = of(analysis, effect->operands[SYNC_LANE]);
    switch (effect->instruction->sync.kind) {
    case SYNC_EACH:
        return plain(value | members | mask);
    case SYNC_SHUFFLE:
        members = group_dependence(width);
        return plain(value & members ? (value & ~members) | lane : value);
    case SYNC_SHUFFLE_UP:
    case SYNC_SHUFFLE_DOWN:
        return plain(value & ON_LANE ? value | ON_LANE | lane : value);
    case SYNC_SHUFFLE_XOR:
        return plain(value & ON_LANE ? value | lane : value);
    case SYNC_ACTIVE_MASK:
        return plain((ON_THREAD & ~ON_LANE) | ON_BLOCK);
    default:
        return plain((value | mask) & ~members);
    }
}

static AffineForm phi_form(const UniformitySolver *analysis, const Value *phi)
{
    AffineForm form = {0};
    for (int i = 0; i < phi->operand_count; i++)
        form = join(analysis, form, analysis->forms[phi->operands[i]->id]);
    FOR_EACH (branch, analysis->deciders[phi->block->id])
        form.rest |= of(analysis, (*branch)->condition);
    return form;
}

static AffineForm exit_form(const UniformitySolver *analysis, const Value *value)
{
    const Value *inner = value->operands[0];
    AffineForm form = analysis->forms[inner->id];
    form.rest |= analysis->result->trips[value->exited_loop->id];
    // A butterfly whose width is unknown is presumed to span the lanes that matter.
    bool is_carried = inner->operation == OP_PHI && inner->block == value->exited_loop->header;
    const Effect *step = butterfly_step(is_carried ? inner->operands[1] : inner);
    if (!step || value_is_constant(step->operands[SYNC_LANE], NULL))
        return form;
    analysis->result->is_reduced[value->id] = true;
    return plain(whole(analysis, form) & ~(Dependence)ON_LANE);
}

static AffineForm form_of(const UniformitySolver *analysis, const Value *value)
{
    int64_t number = 0;
    const Effect *step = butterfly_step(value);
    step = step ? step : logical_butterfly_step(value, analysis->deciders);
    if (step && value_is_constant(step->operands[SYNC_LANE], &number) && number > 0 &&
        !(number & (number - 1))) {
        analysis->result->is_reduced[value->id] = true;
        return plain(of(analysis, step->operands[SYNC_VALUE]) & ~(Dependence)number);
    }
    if (known_number(analysis, value, &number))
        return (AffineForm){true, 0, 0, trailing_zeros(number)};
    if (value->operation >= OP_ADD && value->operation <= OP_LESS &&
        value->operands[0]->type.kind != SCALAR_FLOAT && value->type.kind != SCALAR_FLOAT)
        return arithmetic_form(analysis, value);
    switch (value->operation) {
    case OP_THREAD_INDEX:
        if (!analysis->axes[value->number])
            return (AffineForm){true, 0, 0, MOST_ZEROS};
        return value->number ? plain(analysis->axes[value->number]) : (AffineForm){true, 1, 0, MOST_ZEROS};
    case OP_BLOCK_INDEX:
        return plain(ON_BLOCK);
    case OP_BLOCK_SIZE:
        return (AffineForm){true, 0, 0, value->number ? 0 : analysis->aligned_bits};
    case OP_PHI:
        return phi_form(analysis, value);
    case OP_LOOP_EXIT:
        return exit_form(analysis, value);
    case OP_RESULT:
        return result_form(analysis, value->effect);
    default:
        break;
    }
    const Variable *variable = value->operation == OP_LOAD ? value_variable(value->operands[0]) : NULL;
    Dependence dependence = variable && variable->storage == STORAGE_SHARED ? ON_BLOCK : 0;
    if (analysis->result->racing_updates && analysis->result->racing_updates[value->id])
        dependence = (ON_THREAD & ~ON_LANE) | ON_BLOCK;
    for (int i = 0; i < value->operand_count; i++)
        dependence |= of(analysis, value->operands[i]);
    return plain(dependence);
}

static void find_axes(UniformitySolver *analysis)
{
    const int64_t *block = analysis->block;
    int below_axis = 0;
    bool is_exact = true;
    for (int axis = 0; axis < 3; axis++) {
        int zeros = block[axis] ? trailing_zeros(block[axis]) : axis ? 0 : 5;
        is_exact &= block[axis] == (int64_t)1 << zeros;
        analysis->axes[axis] =
            block[axis] == 1 ? 0
                             : (is_exact ? low_bits(below_axis + zeros) : ON_THREAD) & ~low_bits(below_axis);
        below_axis += zeros;
        if (!axis)
            analysis->aligned_bits = block[0] && block[1] == 1 && block[2] == 1 ? 10 : zeros;
    }
}

// A branch affects the number of trips unless its arms meet again within the same trip.
static bool update_trips(UniformitySolver *analysis)
{
    bool changed = false;
    FOR_EACH (each, analysis->graph->blocks) {
        const Block *block = *each, *meeting = block->post_dominator;
        for (const Loop *loop = block->loop; block->ending == END_BRANCH && loop; loop = loop->parent) {
            if (meeting && loop_contains(loop, meeting->loop) &&
                (meeting->id > block->id || meeting->loop != loop))
                break;
            Dependence *trips = &analysis->result->trips[loop->id], more = of(analysis, block->condition);
            changed |= (more & ~*trips) != 0;
            *trips |= more;
        }
    }
    return changed;
}

static const Uniformity *find_uniformity(Arena *arena, const Graph *graph, const int64_t block[3],
                                         const Effect **racing_updates)
{
    Arena *scratch = arena_create();
    Uniformity *result = ARENA_NEW(arena, Uniformity);
    *result = (Uniformity){ARENA_ARRAY(arena, Dependence, graph->values.count),
                           ARENA_ARRAY(arena, bool, graph->values.count),
                           ARENA_ARRAY(arena, Dependence, graph->loops.count), racing_updates};
    UniformitySolver analysis = {.graph = graph,
                                 .block = block,
                                 .result = result,
                                 .forms = ARENA_ARRAY(scratch, AffineForm, graph->values.count)};
    analysis.deciders = ARENA_ARRAY(scratch, BlockList, graph->blocks.count);
    find_axes(&analysis);
    FOR_EACH (each, graph->blocks)
        if ((*each)->phis.count && !((*each)->loop && (*each)->loop->header == *each))
            analysis.deciders[(*each)->id] = deciding_branches(scratch, *each);
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH (value, graph->values) {
            AffineForm *old = &analysis.forms[(*value)->id],
                       form = join(&analysis, *old, form_of(&analysis, *value));
            changed |= form.is_known != old->is_known || form.slope != old->slope || form.rest != old->rest ||
                       form.zeros != old->zeros;
            *old = form;
        }
        changed |= update_trips(&analysis);
    }
    FOR_EACH (value, graph->values)
        result->values[(*value)->id] = of(&analysis, *value);
    arena_destroy(scratch);
    return result;
}

const Uniformity *uniformity_of(Arena *arena, const Graph *graph, const int64_t block[3])
{
    return find_uniformity(arena, graph, block, NULL);
}

const Uniformity *uniformity_in_grid(Arena *arena, const Graph *graph, const int64_t block[3])
{
    return find_uniformity(arena, graph, block,
                           graph->function->is_kernel ? find_racing_updates(arena, graph) : NULL);
}
