// What a launch leaves open: its unknowns, the terms over them that the kernel gets, and the guards on them.
#include "analysis/kernel/race/settings.h"

enum { MOST_GUARDS = 64 };

const size_t *unknown_position(const SettingSpace *space, const Term *unknown)
{
    return map_get_pair(&space->positions, unknown, NULL);
}

static void add_unknowns(SettingSpace *space, const Term *term)
{
    Arena *arena = space->encoder->arena;
    TermList unknowns = {0};
    term_list_unknowns(arena, term, &(Map){0}, &unknowns);
    FOR_EACH (unknown, unknowns) {
        void **position = map_pair_slot(arena, &space->positions, *unknown, NULL);
        if (*position)
            continue;
        *position = arena_copy(arena, &space->unknowns.count, sizeof(size_t));
        VECTOR_PUSH(arena, space->unknowns, *unknown);
    }
}

void add_conjuncts(Arena *arena, const Term *term, TermList *list)
{
    if (term->kind == TERM_AND && list->count < MOST_GUARDS) {
        add_conjuncts(arena, term->operands[0], list);
        add_conjuncts(arena, term->operands[1], list);
    } else if (term->kind != TERM_BOOLEAN) {
        VECTOR_PUSH(arena, *list, term);
    }
}

static bool uses_known_unknown(const SettingSpace *space, const Term *term)
{
    TermList unknowns = {0};
    term_list_unknowns(space->encoder->arena, term, &(Map){0}, &unknowns);
    FOR_EACH (unknown, unknowns)
        if (unknown_position(space, *unknown))
            return true;
    return false;
}

static void add_shape(SettingSpace *space)
{
    Encoder *encoder = space->encoder;
    const Effect *launch = encoder->launch->effect;
    for (int axis = 0; axis < 3; axis++) {
        bool is_open = !term_is_constant(encoder->block_size[axis], NULL);
        space->block[axis] = is_open && launch
                                 ? encode_host_value(encoder, launch->operands[LAUNCH_BLOCK + axis])
                                 : encoder->block_size[axis];
        space->grid[axis] = launch && !term_is_constant(encoder->grid_size[axis], NULL)
                                ? encode_host_value(encoder, launch->operands[LAUNCH_GRID + axis])
                                : encoder->grid_size[axis];
        space->has_open_block |= !term_is_constant(space->block[axis], NULL);
        add_unknowns(space, space->block[axis]);
        add_unknowns(space, space->grid[axis]);
        add_unknowns(space, encoder->block_index[THREAD_FIRST][axis]);
        add_conjuncts(encoder->arena,
                      term_less(encoder->terms, encoder->block_index[THREAD_FIRST][axis], space->grid[axis]),
                      &space->guards);
    }
}

// An assertion that every thread passes, about the launch alone, is as good as the host's guard.
static void add_assertions(SettingSpace *space, TermList *guards)
{
    Encoder *encoder = space->encoder;
    for (const Block *block = encoder->launch->graph->blocks.items[0]; block; block = block->post_dominator)
        FOR_EACH (effect, block->effects) {
            const Term *holds =
                (*effect)->kind == EFFECT_ASSUME && !block->loop
                    ? encode_condition(encoder, encoder->roots[THREAD_FIRST], (*effect)->operands[0])
                    : NULL;
            if (holds && term_is_setting(holds) && !term_needs_data(holds))
                add_conjuncts(encoder->arena, holds, guards);
        }
}

static void add_input(SettingSpace *space, Value *input)
{
    Encoder *encoder = space->encoder;
    const Term *term = encode_integer(encoder, encoder->roots[THREAD_FIRST], input);
    VECTOR_PUSH(encoder->arena, space->inputs, input);
    VECTOR_PUSH(encoder->arena, space->input_terms, term);
    add_unknowns(space, term);
}

static void find_masks(SettingSpace *space, const Slice *slice)
{
    for (size_t i = 0; i < space->inputs.count; i++)
        FOR_EACH (user, slice->values[space->inputs.items[i]->id].users)
            if ((*user)->operation == OP_AND && slice->launch->uniformity->values[(*user)->id] & ON_THREAD)
                VECTOR_PUSH(space->encoder->arena, space->masks, space->input_terms.items[i]);
}

// Two sizes that have to be equal share a number, since changing one at a time would never get anywhere.
static void tie_equal_sizes(SettingSpace *space, const Term *guard)
{
    const Term *sum = guard->kind == TERM_IS_ZERO ? guard->operands[0] : NULL;
    if (!sum || sum->kind != TERM_SUM || sum->count != 2 || sum->number ||
        sum->coefficients[0] != -sum->coefficients[1] || sum->operands[0]->kind != TERM_UNKNOWN ||
        sum->operands[1]->kind != TERM_UNKNOWN)
        return;
    size_t kept = *unknown_position(space, sum->operands[0]),
           dropped = *unknown_position(space, sum->operands[1]);
    FOR_EACH (unknown, space->unknowns) {
        size_t *position = map_get_pair(&space->positions, *unknown, NULL);
        *position = *position == dropped ? kept : *position;
    }
}

SettingSpace *setting_space(Encoder *encoder, const Slice *slice)
{
    SettingSpace *space = ARENA_NEW(encoder->arena, SettingSpace);
    space->encoder = encoder;
    add_shape(space);
    space->grid_guard_count = space->guards.count;
    FOR_EACH (input, slice->inputs) {
        add_input(space, *input);
        space->has_open_constants |=
            (*input)->operation == OP_SYMBOL && (*input)->type.kind == SCALAR_INTEGER;
        space->has_open_sizes |=
            (*input)->type.kind == SCALAR_INTEGER && !term_is_constant(VECTOR_LAST(space->input_terms), NULL);
    }
    find_masks(space, slice);
    TermList guards = {0}, on_host = encode_host_guards(encoder);
    FOR_EACH (guard, on_host)
        add_conjuncts(encoder->arena, *guard, &guards);
    add_assertions(space, &guards);
    FOR_EACH (guard, guards)
        if (space->guards.count < MOST_GUARDS && uses_known_unknown(space, *guard))
            VECTOR_PUSH(encoder->arena, space->guards, *guard);
    FOR_EACH (guard, space->guards)
        add_unknowns(space, *guard);
    FOR_EACH (guard, space->guards)
        tie_equal_sizes(space, *guard);
    // The rest only matter to a witness, and to the values that are stored.
    FOR_EACH (value, encoder->launch->graph->values)
        if (((*value)->operation == OP_PARAMETER || (*value)->operation == OP_SYMBOL) &&
            (*value)->type.kind != SCALAR_FLOAT && slice->values[(*value)->id].treatment == VALUE_UNUSED)
            add_input(space, *value);
    return space;
}

void add_sizes_behind(const SettingSpace *space, const Value *value, Map *seen, PositionList *positions)
{
    Encoder *encoder = space->encoder;
    void **mark = map_pair_slot(encoder->arena, seen, value, NULL);
    if (*mark || value->operation == OP_LOAD || value->type.kind == SCALAR_FLOAT)
        return;
    *mark = seen;
    for (int i = 0; i < value->operand_count; i++)
        add_sizes_behind(space, value->operands[i], seen, positions);
    if ((value->operation != OP_PARAMETER && value->operation != OP_SYMBOL) ||
        value->type.kind != SCALAR_INTEGER)
        return;
    TermList unknowns = {0};
    term_list_unknowns(encoder->arena, encode_integer(encoder, encoder->roots[THREAD_FIRST], value), seen,
                       &unknowns);
    FOR_EACH (unknown, unknowns)
        if (unknown_position(space, *unknown) && (*unknown)->high > 1)
            VECTOR_PUSH(encoder->arena, *positions, *unknown_position(space, *unknown));
}
