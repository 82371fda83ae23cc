// A local search over the unknowns of a launch: from one usual size for all, a number at a time.
#include "analysis/kernel/race/settings.h"

enum { USUAL_BLOCKS = 2, MOST_STEPS = 10, MOST_UNKNOWNS_TRIED = 10, MOST_COMPARISONS = 6, MOST_GUARDS = 64 };

typedef VECTOR(int64_t) NumberList;

static const size_t *position_of(const SettingSpace *space, const Term *unknown)
{
    return map_get_pair(&space->positions, unknown, NULL);
}

static bool is_shape(const Term *unknown)
{
    return unknown->symbol.role == SYMBOL_BLOCK_SIZE || unknown->symbol.role == SYMBOL_GRID_SIZE;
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

static void add_conjuncts(Arena *arena, const Term *term, TermList *list)
{
    const Term *negated = term->kind == TERM_NOT ? term->operands[0] : NULL;
    if (term->kind == TERM_AND && list->count < MOST_GUARDS) {
        add_conjuncts(arena, term->operands[0], list);
        add_conjuncts(arena, term->operands[1], list);
    } else if (term->kind != TERM_BOOLEAN || negated) {
        VECTOR_PUSH(arena, *list, term);
    }
}

static bool uses_known_unknown(const SettingSpace *space, const Term *term)
{
    TermList unknowns = {0};
    term_list_unknowns(space->encoder->arena, term, &(Map){0}, &unknowns);
    FOR_EACH (unknown, unknowns)
        if (position_of(space, *unknown))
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

// Two sizes that have to be equal share a number, since changing one at a time would never get anywhere.
static void tie_equal_sizes(SettingSpace *space, const Term *guard)
{
    const Term *sum = guard->kind == TERM_IS_ZERO ? guard->operands[0] : NULL;
    if (!sum || sum->kind != TERM_SUM || sum->count != 2 || sum->number ||
        sum->coefficients[0] != -sum->coefficients[1] || sum->operands[0]->kind != TERM_UNKNOWN ||
        sum->operands[1]->kind != TERM_UNKNOWN)
        return;
    size_t kept = *position_of(space, sum->operands[0]), dropped = *position_of(space, sum->operands[1]);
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
    FOR_EACH (input, slice->inputs) {
        add_input(space, *input);
        space->has_open_constants |=
            (*input)->operation == OP_SYMBOL && (*input)->type.kind == SCALAR_INTEGER;
        space->has_open_sizes |=
            (*input)->type.kind == SCALAR_INTEGER && !term_is_constant(VECTOR_LAST(space->input_terms), NULL);
    }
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

SettingChoice choice_copy(const SettingSpace *space, const SettingChoice *choice)
{
    SettingChoice copy = *choice;
    copy.numbers = ARENA_ARRAY(space->encoder->arena, int64_t, space->unknowns.count + 1);
    for (size_t i = 0; choice->numbers && i < space->unknowns.count; i++)
        copy.numbers[i] = choice->numbers[i];
    return copy;
}

static Evaluation evaluation_of(Arena *arena, const SettingSpace *space, const SettingChoice *choice,
                                int thread)
{
    const Encoder *encoder = space->encoder;
    Evaluation evaluation = {.arena = arena, .model = ARENA_NEW(arena, Model)};
    for (size_t i = 0; i < space->unknowns.count; i++)
        evaluation_assign(&evaluation, space->unknowns.items[i],
                          choice->numbers[*position_of(space, space->unknowns.items[i])]);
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

static int64_t evaluate_for(const SettingSpace *space, const SettingChoice *choice, const Term *term,
                            int thread)
{
    Arena *arena = arena_create();
    Evaluation evaluation = evaluation_of(arena, space, choice, thread);
    int64_t number = model_evaluate(&evaluation, term);
    arena_destroy(arena);
    return number;
}

int64_t choice_evaluate(const SettingSpace *space, const SettingChoice *choice, const Term *term)
{
    return evaluate_for(space, choice, term, 0);
}

// What has to hold: a goal if there is one, then the block's shape, then the guards.
static TermList demands_of(const SettingSpace *space, const SettingChoice *choice, const Term *goal)
{
    Encoder *encoder = space->encoder;
    Terms *terms = encoder->terms;
    TermList demands = {0};
    if (goal)
        add_conjuncts(encoder->arena, goal, &demands);
    const Term *threads = term_constant(terms, 1);
    for (int axis = 0; axis < 3; axis++) {
        int64_t extent = choice->shape.extents[axis];
        const Term *fits = extent ? term_equals(terms, space->block[axis], extent)
                                  : term_between(terms, space->block[axis], 1, MOST_BLOCK_THREADS);
        if (fits->kind != TERM_BOOLEAN || !fits->number)
            VECTOR_PUSH(encoder->arena, demands, fits);
        threads = term_multiply(terms, threads, space->block[axis]);
    }
    VECTOR_PUSH(encoder->arena, demands,
                term_at_most(terms, threads, term_constant(terms, MOST_BLOCK_THREADS)));
    FOR_EACH (guard, space->guards)
        VECTOR_PUSH(encoder->arena, demands, *guard);
    return demands;
}

// Sets `first` to the earliest that fails.
static size_t count_failures(const SettingSpace *space, const SettingChoice *choice, TermList demands,
                             int thread, const Term **first)
{
    Arena *arena = arena_create();
    Evaluation evaluation = evaluation_of(arena, space, choice, thread);
    size_t failures = 0;
    for (size_t i = demands.count; i > 0; i--)
        if (!model_evaluate(&evaluation, demands.items[i - 1])) {
            failures++;
            *first = demands.items[i - 1];
        }
    arena_destroy(arena);
    return failures;
}

static void list_comparisons(Arena *arena, const Term *term, int depth, TermList *differences)
{
    enum { DEEPEST = 6 };
    if ((term->kind == TERM_AT_MOST_ZERO || term->kind == TERM_IS_ZERO) &&
        differences->count < MOST_COMPARISONS)
        VECTOR_PUSH(arena, *differences, term->operands[0]);
    for (int i = 0; depth < DEEPEST && differences->count < MOST_COMPARISONS && i < term->count; i++)
        list_comparisons(arena, term->operands[i], depth + 1, differences);
}

// Ordinary numbers come first; then those at which a comparison would turn, were it linear.
static NumberList numbers_to_try(const SettingSpace *space, SettingChoice *choice, size_t position,
                                 TermList differences, int thread)
{
    enum { LARGE = 1 << 20 };
    Arena *arena = space->encoder->arena;
    int64_t now = choice->numbers[position], size = now > 0 && now < LARGE ? now : choice->usual;
    const int64_t ordinary[] = {size * 4,
                                size / 2,
                                size / 4,
                                size * 64,
                                size / 8,
                                size / 32,
                                1,
                                0,
                                2,
                                3,
                                size * choice->usual * 4,
                                size * choice->usual * choice->usual * 4};
    NumberList numbers = {0};
    for (size_t i = 0; i < COUNT_OF(ordinary); i++)
        VECTOR_PUSH(arena, numbers, ordinary[i]);
    FOR_EACH (difference, differences) {
        int64_t here = evaluate_for(space, choice, *difference, thread);
        choice->numbers[position] = now + size;
        double slope =
            ((double)evaluate_for(space, choice, *difference, thread) - (double)here) / (double)size;
        choice->numbers[position] = now;
        double root = slope != 0 ? (double)now - (double)here / slope : INT64_MAX;
        for (int step = 0; root > INT32_MIN && root < INT32_MAX && step < 3; step++)
            VECTOR_PUSH(arena, numbers, (int64_t)root + (step == 2 ? -1 : step));
    }
    return numbers;
}

// The block and the grid are whatever the host makes of its own unknowns.
static PositionList movable_unknowns(const SettingSpace *space, const Term *term)
{
    Encoder *encoder = space->encoder;
    TermList unknowns = {0};
    Map seen = {0};
    term_list_unknowns(encoder->arena, term, &seen, &unknowns);
    for (int axis = 0; axis < 3; axis++) {
        if (map_get_pair(&seen, encoder->block_size[axis], NULL))
            term_list_unknowns(encoder->arena, space->block[axis], &seen, &unknowns);
        if (map_get_pair(&seen, encoder->grid_size[axis], NULL))
            term_list_unknowns(encoder->arena, space->grid[axis], &seen, &unknowns);
    }
    PositionList positions = {0};
    for (int is_index = 1; is_index >= 0; is_index--)
        FOR_EACH (unknown, unknowns)
            if (position_of(space, *unknown) && ((*unknown)->symbol.role == SYMBOL_BLOCK) == is_index &&
                positions.count < MOST_UNKNOWNS_TRIED)
                VECTOR_PUSH(encoder->arena, positions, *position_of(space, *unknown));
    return positions;
}

// Small sizes leave most threads idle, so a number is raised rather than lowered, and lowered by little.
static size_t shrinkage(int64_t before, int64_t after)
{
    size_t halvings = 0;
    for (; before > after && before > 0; before /= 2)
        halvings++;
    return halvings;
}

// Mends one demand by changing one number. That may break others, which the next steps see to.
static bool improve(const SettingSpace *space, SettingChoice *choice, TermList demands, int thread,
                    const Term *failed, const SettingChoice *start)
{
    enum { PER_FAILURE = 5, FOR_SECOND_CHANGE = 6 };
    TermList differences = {0};
    list_comparisons(space->encoder->arena, failed, 0, &differences);
    PositionList positions = movable_unknowns(space, failed);
    int64_t *best = NULL, best_number = 0;
    size_t least = SIZE_MAX;
    FOR_EACH (position, positions) {
        const Term *unknown = space->unknowns.items[*position];
        NumberList numbers =
            least ? numbers_to_try(space, choice, *position, differences, thread) : (NumberList){0};
        int64_t *slot = &choice->numbers[*position], before = *slot;
        FOR_EACH (number, numbers) {
            size_t cost =
                shrinkage(before, *number) + (before != start->numbers[*position] ? FOR_SECOND_CHANGE : 0);
            if (cost >= least || *number < unknown->low || *number > unknown->high)
                continue;
            *slot = *number;
            if (!evaluate_for(space, choice, failed, thread))
                continue;
            cost += PER_FAILURE * count_failures(space, choice, demands, thread, &(const Term *){NULL});
            if (cost < least) {
                least = cost;
                best = slot;
                best_number = *number;
            }
        }
        *slot = before;
    }
    if (best)
        *best = best_number;
    return best != NULL;
}

// For a guard that no single number mends, such as the way to one case of a switch.
static bool improve_with_solver(const SettingSpace *space, SettingChoice *choice, const Term *guard)
{
    Encoder *encoder = space->encoder;
    Solution solution = solver_check(encoder->solver, guard);
    if (solution.answer != ANSWER_YES)
        return false;
    TermList unknowns = {0};
    term_list_unknowns(encoder->arena, guard, &(Map){0}, &unknowns);
    Evaluation evaluation = {.arena = encoder->arena, .model = solution.model};
    SettingChoice before = choice_copy(space, choice);
    FOR_EACH (unknown, unknowns)
        if (position_of(space, *unknown))
            choice->numbers[*position_of(space, *unknown)] = model_evaluate(&evaluation, *unknown);
    // The solver's numbers are seldom ordinary, so only those that are needed stay.
    for (size_t i = 0; i < space->unknowns.count; i++) {
        int64_t solved = choice->numbers[i];
        choice->numbers[i] = before.numbers[i];
        choice->numbers[i] =
            solved == before.numbers[i] || choice_evaluate(space, choice, guard) ? before.numbers[i] : solved;
    }
    return choice_evaluate(space, choice, guard);
}

static bool is_guard(const SettingSpace *space, const Term *demand)
{
    FOR_EACH (guard, space->guards)
        if (*guard == demand)
            return true;
    return false;
}

bool choice_steer(const SettingSpace *space, SettingChoice *choice, SettingGoal goal)
{
    if (goal.condition && term_is_false(goal.condition))
        return false;
    TermList demands = demands_of(space, choice, goal.condition), steps = {0};
    if (goal.way_there)
        add_conjuncts(space->encoder->arena, goal.way_there, &steps);
    FOR_EACH (step, steps)
        if (!term_needs_data(*step) && !((*step)->roles & 1U << SYMBOL_TRIP) &&
            evaluate_for(space, choice, *step, goal.thread))
            VECTOR_PUSH(space->encoder->arena, demands, *step);
    SettingChoice start = choice_copy(space, choice);
    for (int step = 0;; step++) {
        const Term *failed = NULL;
        if (!count_failures(space, choice, demands, goal.thread, &failed))
            break;
        if (step == MOST_STEPS ||
            (!improve(space, choice, demands, goal.thread, failed, &start) &&
             (goal.condition || !is_guard(space, failed) || !improve_with_solver(space, choice, failed))))
            return false;
    }
    for (int axis = 0; axis < 3; axis++)
        choice->shape.extents[axis] = choice_evaluate(space, choice, space->block[axis]);
    return true;
}

bool choice_is_allowed(const SettingSpace *space, const SettingChoice *choice)
{
    return !count_failures(space, choice, demands_of(space, choice, NULL), 0, &(const Term *){NULL});
}

static bool is_template_parameter(const SettingSpace *space, const Term *unknown)
{
    FOR_EACH (constant, space->encoder->open_constants)
        if (*constant == unknown)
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
    else if (!is_shape(unknown) && width && width < number && is_template_parameter(space, unknown))
        number = width;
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
    RunSetting setting = {.inputs = inputs, .data = choice->data};
    Arena *arena = arena_create();
    Evaluation evaluation = evaluation_of(arena, space, choice, 0);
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
        if (position_of(space, *unknown) && (*unknown)->high > 1)
            VECTOR_PUSH(encoder->arena, *positions, *position_of(space, *unknown));
}
