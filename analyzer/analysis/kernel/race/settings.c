// Choices of numbers for a launch: the usual ones to start from, and what the kernel then gets.
#include "analysis/kernel/race/settings.h"

enum { USUAL_BLOCKS = 2 };

static bool is_shape(const Term *unknown)
{
    return unknown->symbol.role == SYMBOL_BLOCK_SIZE || unknown->symbol.role == SYMBOL_GRID_SIZE;
}

SettingChoice choice_copy(const SettingSpace *space, const SettingChoice *choice)
{
    SettingChoice copy = *choice;
    copy.numbers = ARENA_ARRAY(space->encoder->arena, int64_t, space->unknowns.count + 1);
    for (size_t i = 0; choice->numbers && i < space->unknowns.count; i++)
        copy.numbers[i] = choice->numbers[i];
    return copy;
}

Evaluation choice_evaluation(Arena *arena, const SettingSpace *space, const SettingChoice *choice, int thread)
{
    const Encoder *encoder = space->encoder;
    Evaluation evaluation = {.arena = arena, .model = ARENA_NEW(arena, Model)};
    for (size_t i = 0; i < space->unknowns.count; i++)
        evaluation_assign(&evaluation, space->unknowns.items[i],
                          choice->numbers[*unknown_position(space, space->unknowns.items[i])]);
    for (int axis = 0; axis < 3; axis++) {
        int64_t threads = model_evaluate(&evaluation, space->block[axis]);
        int64_t blocks = model_evaluate(&evaluation, space->grid[axis]);
        const Term *index = encoder->thread_index[THREAD_FIRST][axis];
        if (encoder->block_size[axis]->kind == TERM_UNKNOWN)
            evaluation_assign(&evaluation, encoder->block_size[axis], threads);
        if (encoder->grid_size[axis]->kind == TERM_UNKNOWN)
            evaluation_assign(&evaluation, encoder->grid_size[axis], blocks);
        if (index->kind == TERM_UNKNOWN && threads > 0)
            evaluation_assign(&evaluation, index, thread % threads);
        thread = threads > 0 ? (int)(thread / threads) : 0;
    }
    return evaluation;
}

int64_t choice_evaluate_for(const SettingSpace *space, const SettingChoice *choice, const Term *term,
                            int thread)
{
    Arena *arena = arena_create();
    Evaluation evaluation = choice_evaluation(arena, space, choice, thread);
    int64_t number = model_evaluate(&evaluation, term);
    arena_destroy(arena);
    return number;
}

int64_t choice_evaluate(const SettingSpace *space, const SettingChoice *choice, const Term *term)
{
    return choice_evaluate_for(space, choice, term, 0);
}

static bool is_among(TermList list, const Term *unknown)
{
    FOR_EACH (term, list)
        if (*term == unknown)
            return true;
    return false;
}

int64_t usual_number(const SettingSpace *space, const SettingChoice *choice, const Term *unknown)
{
    int64_t number = unknown->symbol.role == SYMBOL_GRID_SIZE ? USUAL_BLOCKS : choice->usual;
    int64_t width = choice->usual_constant ? choice->usual_constant : choice->shape.extents[0];
    if (unknown->symbol.role == SYMBOL_BLOCK || unknown->symbol.role == SYMBOL_TRIP)
        number = 0;
    else if (unknown->symbol.role == SYMBOL_BLOCK_SIZE)
        number = choice->shape.extents[unknown->symbol.number];
    else if (!is_shape(unknown) && width && width < number &&
             is_among(space->encoder->open_constants, unknown))
        number = width;
    number -= is_among(space->masks, unknown);
    return number < unknown->low ? unknown->low : number > unknown->high ? unknown->high : number;
}

bool choice_start(const SettingSpace *space, SettingChoice *choice)
{
    *choice = choice_copy(space, choice);
    for (size_t i = 0; i < space->unknowns.count; i++)
        choice->numbers[i] = usual_number(space, choice, space->unknowns.items[i]);
    return choice_steer(space, choice, (SettingGoal){0});
}

// What had its usual number gets the one that goes with the new shape.
bool choice_reshape(const SettingSpace *space, SettingChoice *choice, BlockShape shape)
{
    SettingChoice before = *choice;
    *choice = choice_copy(space, choice);
    choice->shape = shape;
    if (before.usual == shape_thread_count(before.shape))
        choice->usual = shape_thread_count(shape);
    for (size_t i = 0; i < space->unknowns.count; i++)
        if (before.numbers[i] == usual_number(space, &before, space->unknowns.items[i]))
            choice->numbers[i] = usual_number(space, choice, space->unknowns.items[i]);
    return choice_steer(space, choice, (SettingGoal){0});
}

RunSetting choice_setting(const SettingSpace *space, const SettingChoice *choice)
{
    const Encoder *encoder = space->encoder;
    int64_t *inputs = ARENA_ARRAY(encoder->arena, int64_t, encoder->launch->graph->values.count);
    RunSetting setting = {.inputs = inputs, .data = choice->data, .detours = choice->detours};
    Arena *arena = arena_create();
    Evaluation evaluation = choice_evaluation(arena, space, choice, 0);
    for (int axis = 0; axis < 3; axis++) {
        setting.block[axis] = model_evaluate(&evaluation, space->block[axis]);
        setting.grid[axis] = model_evaluate(&evaluation, space->grid[axis]);
        setting.block_index[axis] = model_evaluate(&evaluation, encoder->block_index[THREAD_FIRST][axis]);
    }
    for (size_t i = 0; i < space->inputs.count; i++)
        inputs[space->inputs.items[i]->id] = model_evaluate(&evaluation, space->input_terms.items[i]);
    arena_destroy(arena);
    return setting;
}
