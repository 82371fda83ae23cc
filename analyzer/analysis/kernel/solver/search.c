// Making queries linear by trying ordinary values for their unknown factors.
#include "analysis/kernel/solver/search.h"

#include <string.h>

enum { ATTEMPTS = 5, MOST_GUIDED_STEPS = 8, MOST_FIXES = 64, USUAL_SHAPES = 3 };

typedef struct {
    const Term *unknown;
    int64_t value;
} FixedValue;

// A formula on its way to being linear. The record of the choices is kept apart, or it would simplify away.
typedef struct {
    const Term *formula, *record;
    VECTOR(FixedValue) fixes;
} Attempt;

static Attempt fix(const Search *search, Attempt attempt, const Term *unknown, int64_t value)
{
    Terms *terms = search->terms;
    attempt.formula = value < unknown->low || value > unknown->high
                          ? term_boolean(terms, false)
                          : term_with_value(terms, attempt.formula, unknown, value);
    attempt.record = term_and(terms, attempt.record, term_equals(terms, unknown, value));
    attempt.fixes.capacity = 0; // other attempts share the list
    VECTOR_PUSH(search->arena, attempt.fixes, (FixedValue){unknown, value});
    return attempt;
}

// A value that the formula demands outright, as `gridDim.x == (n + 255) / 256` does once n is fixed.
static bool find_demanded(const Term *formula, const Term *unknown, int depth, int64_t *value)
{
    if (formula->kind == TERM_AND && depth < 64)
        return find_demanded(formula->operands[1], unknown, depth + 8, value) ||
               find_demanded(formula->operands[0], unknown, depth + 1, value);
    const Term *sum = formula->kind == TERM_IS_ZERO ? formula->operands[0] : NULL;
    if (!sum || (sum != unknown && (sum->kind != TERM_SUM || sum->count != 1 || sum->operands[0] != unknown)))
        return false;
    *value = sum == unknown ? 0 : -sum->number / sum->coefficients[0];
    return true;
}

static int64_t usual_value(SymbolKind role, int rank)
{
    static const int64_t sizes[] = {64, 3, 1000, 1, 4096, 256, 32, 2, 1024, 8, 16, 128, 4, 512};
    static const int64_t grids[] = {2, 4, 3, 1, 16, 64}, indices[] = {1, 0, 2, 3, 31, 32};
    if (role == SYMBOL_GRID_SIZE)
        return grids[(size_t)rank % COUNT_OF(grids)];
    return role >= SYMBOL_BLOCK ? indices[(size_t)rank % COUNT_OF(indices)]
                                : sizes[(size_t)rank % COUNT_OF(sizes)];
}

// Gives every factor the first usual value, from the rank on, that does not plainly contradict the formula.
static Attempt fix_all(const Search *search, Attempt attempt, int rank)
{
    enum { TRIES = 14 };
    for (const Term *unknown; attempt.fixes.count < MOST_FIXES && !solver_is_spent(search->solver) &&
                              (unknown = attempt.formula->first_factor);) {
        int64_t value = 0;
        bool is_demanded = find_demanded(attempt.formula, unknown, 0, &value);
        Attempt next =
            fix(search, attempt, unknown, is_demanded ? value : usual_value(unknown->symbol.role, rank));
        for (int i = 1; !is_demanded && i < TRIES && term_is_false(next.formula); i++)
            next = fix(search, attempt, unknown, usual_value(unknown->symbol.role, rank + i));
        attempt = next;
    }
    return attempt;
}

// Branch and bound can wander in wide ranges, where a witness with small values is quick to find.
static const Term *with_small_values(const Search *search, const Term *formula)
{
    static const int64_t largest[] = {[SYMBOL_SIZE] = 2048,
                                      [SYMBOL_GRID_SIZE] = 8,
                                      [SYMBOL_BLOCK] = 7,
                                      [SYMBOL_TRIP] = 3,
                                      [SYMBOL_THREAD] = 0};
    TermList unknowns = {0};
    term_list_unknowns(search->arena, formula, &(Map){0}, &unknowns);
    FOR_EACH (unknown, unknowns)
        if (largest[(*unknown)->symbol.role])
            formula = term_and(search->terms, formula,
                               term_between(search->terms, *unknown, 0, largest[(*unknown)->symbol.role]));
    return formula;
}

static Found unanswered(const Search *search, Attempt attempt)
{
    Found found = {.answer = ANSWER_UNDECIDED,
                   .formula = term_and(search->terms, attempt.formula, attempt.record)};
    FOR_EACH (each, attempt.fixes)
        *map_pair_slot(search->arena, &found.fixed, each->unknown, NULL) =
            (void *)term_constant(search->terms, each->value);
    return found;
}

static Found check(const Search *search, Attempt attempt)
{
    Found found = unanswered(search, attempt);
    Solution solution = solver_check(search->solver, found.formula);
    if (solution.answer == ANSWER_UNDECIDED && attempt.formula->is_linear) {
        const Term *small = with_small_values(search, found.formula);
        if (solver_check(search->solver, small).answer == ANSWER_YES)
            solution = solver_check(search->solver, found.formula = small);
    }
    found.answer = solution.answer;
    found.model = solution.model;
    return found;
}

// With factors left over, a model of the formula is no witness.
static Found check_with_usual_values(const Search *search, Attempt attempt, int rank)
{
    attempt = fix_all(search, attempt, rank);
    return attempt.formula->first_factor ? (Found){.answer = ANSWER_UNDECIDED} : check(search, attempt);
}

// When the guards rule out the usual values, the solver proposes others.
static Found follow_models(const Search *search, Attempt attempt)
{
    static const int64_t ranges[][2] = {{2, 8}, {1, 1 << 16}, {0, 1 << 16}};
    const Term *unknown = NULL;
    for (int step = 0; step < MOST_GUIDED_STEPS && (unknown = attempt.formula->first_factor); step++) {
        Found found = {.answer = ANSWER_NO};
        // A size of 0 is no ordinary one, but an index of 0 is.
        for (size_t i = 0;
             found.answer != ANSWER_YES && i < COUNT_OF(ranges) - (unknown->symbol.role < SYMBOL_BLOCK);
             i++) {
            Attempt bounded = attempt;
            bounded.record = term_and(search->terms, attempt.record,
                                      term_between(search->terms, unknown, ranges[i][0], ranges[i][1]));
            found = check(search, bounded);
        }
        if (found.answer != ANSWER_YES)
            return found;
        attempt = fix(search, attempt, unknown,
                      model_evaluate(&(Evaluation){.arena = search->arena, .model = found.model}, unknown));
    }
    return check_with_usual_values(search, attempt, 0);
}

static Found solve_for_shape(const Search *search, Attempt attempt)
{
    Found found = check(search, attempt);
    if (found.answer == ANSWER_NO || attempt.formula->is_linear)
        return found;
    bool is_undecided = false;
    for (int rank = 0; rank <= ATTEMPTS; rank++) {
        found =
            rank < ATTEMPTS ? check_with_usual_values(search, attempt, rank) : follow_models(search, attempt);
        if (found.answer == ANSWER_YES || (found.answer == ANSWER_UNDECIDED && is_undecided))
            return found;
        is_undecided |= found.answer == ANSWER_UNDECIDED;
    }
    found.answer = is_undecided ? ANSWER_UNDECIDED : ANSWER_NO;
    found.is_exhausted = !is_undecided;
    return found;
}

// The factors keep the values that were found, so that what narrows the answer later is linear.
static Found guess_for_shape(const Search *search, Attempt attempt)
{
    const Model *model =
        solver_guess(search->solver, term_and(search->terms, attempt.formula, attempt.record));
    Evaluation evaluation = {.arena = search->arena, .model = model};
    for (const Term *unknown;
         model && attempt.fixes.count < MOST_FIXES && (unknown = attempt.formula->first_factor);)
        attempt = fix(search, attempt, unknown, model_evaluate(&evaluation, unknown));
    Found found = unanswered(search, attempt);
    if (model && !attempt.formula->first_factor) {
        found.answer = ANSWER_YES;
        found.model = model;
    }
    return found;
}

static Attempt with_shape(const Search *search, const Term *formula, const int64_t shape[3])
{
    Attempt attempt = {.formula = formula, .record = term_boolean(search->terms, true)};
    for (int axis = 0; axis < 3; axis++)
        if (!term_is_constant(search->block[axis], NULL))
            attempt = fix(search, attempt, search->block[axis], shape[axis]);
    return attempt;
}

// Block shapes are tried in this order, until a few have been found that the guards allow.
static const int64_t flat_shapes[][3] = {{256, 1, 1}, {32, 1, 1},  {64, 1, 1},
                                         {128, 1, 1}, {512, 1, 1}, {1024, 1, 1}};
static const int64_t row_shapes[][3] = {{32, 8, 1}, {32, 2, 2},  {64, 2, 1}, {32, 4, 1},
                                        {32, 1, 1}, {32, 16, 1}, {32, 1, 4}};

// For a launch that gives one unknown size to several axes, where the solver would settle for one thread.
static const int64_t square_shapes[][3] = {{16, 16, 1}, {32, 32, 1}, {8, 8, 8}};

typedef struct {
    size_t next;
    int allowed_count; // of the shapes so far that the guards allow
    Map tried;
    int64_t shape[3];
} ShapeCursor;

// The usual shapes, those that the kernel suggests, and if none of them will do, whatever the guards allow.
static bool propose_shape(const Search *search, ShapeCursor *cursor)
{
    size_t rows = search->uses_rows ? COUNT_OF(row_shapes) : 0, usual = rows + COUNT_OF(flat_shapes);
    size_t suggested = usual + (size_t)search->suggested_count, listed = suggested + COUNT_OF(square_shapes);
    if (cursor->next < usual && cursor->allowed_count == USUAL_SHAPES)
        cursor->next = usual;
    size_t index = cursor->next++;
    if (index > listed || (index >= suggested && cursor->allowed_count))
        return false;
    if (index < listed) {
        memcpy(cursor->shape,
               index < rows        ? row_shapes[index]
               : index < usual     ? flat_shapes[index - rows]
               : index < suggested ? search->suggested[index - usual]
                                   : square_shapes[index - suggested],
               sizeof cursor->shape);
        return true;
    }
    Solution solution = solver_check(search->solver, search->guards);
    for (int axis = 0; solution.answer == ANSWER_YES && axis < 3; axis++)
        cursor->shape[axis] = model_evaluate(&(Evaluation){.arena = search->arena, .model = solution.model},
                                             search->block[axis]);
    return solution.answer == ANSWER_YES;
}

static bool next_shape(const Search *search, ShapeCursor *cursor)
{
    while (propose_shape(search, cursor)) {
        Attempt guards = with_shape(search, search->guards, cursor->shape);
        void **is_tried = map_pair_slot(search->arena, &cursor->tried, guards.record, NULL);
        if (*is_tried || (guards.fixes.count && solve_for_shape(search, guards).answer == ANSWER_NO))
            continue;
        *is_tried = cursor;
        cursor->allowed_count++;
        return true;
    }
    return false;
}

Found search_solve(const Search *search, const Term *goal)
{
    const Term *formula = term_and(search->terms, search->guards, goal);
    Found result = {.answer = ANSWER_NO};
    for (ShapeCursor cursor = {0}; !term_is_false(formula) && next_shape(search, &cursor);) {
        Attempt attempt = with_shape(search, formula, cursor.shape);
        Found found = solve_for_shape(search, attempt);
        if (found.answer != ANSWER_NO)
            return found.answer == ANSWER_YES ? found : guess_for_shape(search, attempt);
        result.is_exhausted |= found.is_exhausted;
    }
    return result;
}

const char *found_doubt(const Found *found)
{
    if (found->answer == ANSWER_UNDECIDED)
        return "the solver gave up";
    return found->answer == ANSWER_NO && found->is_exhausted
               ? "it depends on a product of unknowns, for which only ordinary values were tried"
               : NULL;
}

bool search_holds_for_any_shape(const Search *search, const Term *goal)
{
    const Term *formula = term_and(search->terms, search->guards, goal);
    for (ShapeCursor cursor = {0}; next_shape(search, &cursor);)
        if (solve_for_shape(search, with_shape(search, formula, cursor.shape)).answer != ANSWER_YES)
            return false;
    return true;
}

bool search_narrow(const Search *search, Found *found, const Term *condition)
{
    condition = term_substitute(search->terms, search->arena, condition, &found->fixed);
    const Term *formula = term_and(search->terms, found->formula, condition);
    Evaluation evaluation = {.arena = search->arena, .model = found->model};
    if (!model_evaluate(&evaluation, condition) || evaluation.is_guessing) {
        Solution solution = solver_check(search->solver, formula);
        if (solution.answer != ANSWER_YES)
            return false;
        found->model = solution.model;
    }
    found->formula = formula;
    return true;
}

void search_simplify(const Search *search, Found *found)
{
    static const struct {
        SymbolKind role;
        int64_t ranges[4][2]; // tried in turn
    } preferences[] = {
        {SYMBOL_SIZE, {{2, 4096}, {1, 65536}, {0, 65536}, {0, 1 << 24}}},
        {SYMBOL_TRIP, {{0, 0}, {0, 1}, {0, 3}, {0, 16}}},
        {SYMBOL_GRID_SIZE, {{2, 4}, {1, 16}, {1, 256}, {1, 4096}}},
        {SYMBOL_BLOCK, {{0, 0}, {0, 1}, {0, 3}, {0, 64}}},
        {SYMBOL_DATA, {{0, 1}, {0, 16}, {-16, 1024}, {-65536, 65536}}},
    };
    TermList unknowns = {0};
    term_list_unknowns(search->arena, found->formula, &(Map){0}, &unknowns);
    for (size_t i = 0; i < COUNT_OF(preferences); i++)
        for (size_t choice = 0; choice < COUNT_OF(preferences[i].ranges); choice++) {
            const int64_t *range = preferences[i].ranges[choice];
            const Term *wish = term_boolean(search->terms, true);
            FOR_EACH (unknown, unknowns) {
                const Term *free = term_substitute(search->terms, search->arena, *unknown, &found->fixed);
                if (free->kind == TERM_UNKNOWN && free->symbol.role == preferences[i].role && free->high > 1)
                    wish =
                        term_and(search->terms, wish, term_between(search->terms, free, range[0], range[1]));
            }
            if (search_narrow(search, found, wish))
                break;
        }
}
