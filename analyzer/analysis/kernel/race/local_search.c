// Changing a choice, one number at a time, until it meets the guards and a goal.
#include "analysis/kernel/race/settings.h"

enum { MOST_STEPS = 10, MOST_UNKNOWNS_TRIED = 10, MOST_COMPARISONS = 6 };

typedef VECTOR(int64_t) NumberList;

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
    Evaluation evaluation = choice_evaluation(arena, space, choice, thread);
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
        int64_t here = choice_evaluate_for(space, choice, *difference, thread);
        choice->numbers[position] = now + size;
        double slope =
            ((double)choice_evaluate_for(space, choice, *difference, thread) - (double)here) / (double)size;
        choice->numbers[position] = now;
        double root = slope != 0 ? (double)now - (double)here / slope : INT32_MAX;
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
            if (unknown_position(space, *unknown) && ((*unknown)->symbol.role == SYMBOL_BLOCK) == is_index &&
                positions.count < MOST_UNKNOWNS_TRIED)
                VECTOR_PUSH(encoder->arena, positions, *unknown_position(space, *unknown));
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
            if (!choice_evaluate_for(space, choice, failed, thread))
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
        if (unknown_position(space, *unknown))
            choice->numbers[*unknown_position(space, *unknown)] = model_evaluate(&evaluation, *unknown);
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
            choice_evaluate_for(space, choice, *step, goal.thread))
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
