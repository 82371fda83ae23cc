// Translating terms for Z3, and reading its models back.
#include "analysis/kernel/solver/solver.h"

#include <z3.h>

#include "analysis/kernel/solver/climb.h"
#include "support/text.h"

// Counted in Z3's own steps, so that results repeat from machine to machine.
enum { EFFORT = 300000, STEPS_PER_TERM = 2, STEPS_PER_TRANSLATION = 10 };
enum { GUESSING_EFFORT = 60000000 };

struct Solver {
    Arena *arena;
    Z3_context context;
    Z3_sort integer;
    Z3_solver engine;
    Map answers, guesses;
    size_t query_count;
    const Terms *terms;
    unsigned z3_steps; // wraps
    uint64_t steps, most_effort, guessing_left;
};

// One formula's translation. Z3 releases its terms when the query's scope is popped.
typedef struct {
    Solver *solver;
    Arena *arena;
    Map translated;
    TermList unknowns;
} Query;

Solver *solver_create(const Terms *terms)
{
    Solver solver = {
        .arena = terms->arena, .terms = terms, .most_effort = UINT64_MAX, .guessing_left = GUESSING_EFFORT};
    return arena_copy(terms->arena, &solver, sizeof solver);
}

uint64_t solver_effort(const Solver *solver)
{
    return solver->steps + solver->terms->requests * STEPS_PER_TERM;
}

void solver_allow(Solver *solver, uint64_t effort)
{
    solver->most_effort = solver_effort(solver) + effort;
}

bool solver_is_spent(const Solver *solver)
{
    return solver_effort(solver) > solver->most_effort;
}

void solver_destroy(Solver *solver)
{
    if (!solver->context)
        return;
    Z3_solver_dec_ref(solver->context, solver->engine);
    Z3_del_context(solver->context);
    solver->context = NULL;
}

size_t solver_query_count(const Solver *solver)
{
    return solver->query_count;
}

static void start(Solver *solver)
{
    Z3_config configuration = Z3_mk_config();
    Z3_context context = solver->context = Z3_mk_context(configuration);
    Z3_del_config(configuration);
    // A failure then shows as an undecided answer.
    Z3_set_error_handler(context, NULL);
    solver->integer = Z3_mk_int_sort(context);
    solver->engine = Z3_mk_simple_solver(context);
    Z3_solver_inc_ref(context, solver->engine);
    Z3_params parameters = Z3_mk_params(context);
    Z3_params_inc_ref(context, parameters);
    Z3_params_set_uint(context, parameters, Z3_mk_string_symbol(context, "rlimit"), EFFORT);
    // The older simplex stops at the limit; the newer one was seen to run on past it.
    Z3_params_set_uint(context, parameters, Z3_mk_string_symbol(context, "arith.solver"), 2);
    Z3_params_set_bool(context, parameters, Z3_mk_string_symbol(context, "ctrl_c"), false);
    Z3_solver_set_params(context, solver->engine, parameters);
    Z3_params_dec_ref(context, parameters);
}

static Z3_ast number(const Solver *solver, int64_t value)
{
    return Z3_mk_int64(solver->context, value, solver->integer);
}

static Z3_ast apply_unknown(Query *query, const Term *term, Z3_ast *operands)
{
    const Solver *solver = query->solver;
    Z3_context context = solver->context;
    Z3_sort *sorts = ARENA_ARRAY(query->arena, Z3_sort, (size_t)term->count + 1);
    for (int i = 0; i < term->count; i++)
        sorts[i] = solver->integer;
    int name = term->kind == TERM_UNKNOWN ? (term->symbol.number + 16) * 8 + (int)term->symbol.role
                                          : (int)term->kind;
    Z3_func_decl function = Z3_mk_func_decl(context, Z3_mk_int_symbol(context, name), (unsigned)term->count,
                                            sorts, solver->integer);
    Z3_ast result = Z3_mk_app(context, function, (unsigned)term->count, operands);
    if (term->low != INT64_MIN)
        Z3_solver_assert(context, solver->engine, Z3_mk_ge(context, result, number(solver, term->low)));
    if (term->high != INT64_MAX)
        Z3_solver_assert(context, solver->engine, Z3_mk_le(context, result, number(solver, term->high)));
    if (term->kind == TERM_UNKNOWN)
        VECTOR_PUSH(query->arena, query->unknowns, term);
    return result;
}

static Z3_ast apply(Query *query, const Term *term, Z3_ast *operands)
{
    const Solver *solver = query->solver;
    Z3_context context = solver->context;
    switch (term->kind) {
    case TERM_SUM:
        for (int i = 0; i < term->count; i++)
            operands[i] =
                Z3_mk_mul(context, 2, (Z3_ast[]){number(solver, term->coefficients[i]), operands[i]});
        operands[term->count] = number(solver, term->number);
        return term->count ? Z3_mk_add(context, (unsigned)term->count + 1, operands) : operands[0];
    case TERM_DIVIDE:
    case TERM_MODULO:
        if (!term_is_constant(term->operands[1], NULL))
            return apply_unknown(query, term, operands);
        return (term->kind == TERM_DIVIDE ? Z3_mk_div : Z3_mk_mod)(context, operands[0], operands[1]);
    case TERM_CHOICE:
        return Z3_mk_ite(context, operands[0], operands[1], operands[2]);
    case TERM_BOOLEAN:
        return term->number ? Z3_mk_true(context) : Z3_mk_false(context);
    case TERM_AT_MOST_ZERO:
        return Z3_mk_le(context, operands[0], number(solver, 0));
    case TERM_IS_ZERO:
        return Z3_mk_eq(context, operands[0], number(solver, 0));
    case TERM_NOT:
        return Z3_mk_not(context, operands[0]);
    case TERM_AND:
        return Z3_mk_and(context, 2, operands);
    case TERM_OR:
        return Z3_mk_or(context, 2, operands);
    default:
        return apply_unknown(query, term, operands);
    }
}

static Z3_ast translate(Query *query, const Term *term)
{
    void **slot = map_pair_slot(query->arena, &query->translated, term, NULL);
    if (!*slot) {
        Z3_ast *operands = ARENA_ARRAY(query->arena, Z3_ast, (size_t)term->count + 1);
        for (int i = 0; i < term->count; i++)
            operands[i] = translate(query, term->operands[i]);
        *slot = apply(query, term, operands);
    }
    return *slot;
}

static const Model *read_model(Query *query)
{
    Solver *solver = query->solver;
    Z3_context context = solver->context;
    Model *model = ARENA_NEW(solver->arena, Model);
    Evaluation evaluation = {.arena = query->arena, .model = model};
    Z3_model found = Z3_solver_get_model(context, solver->engine);
    Z3_model_inc_ref(context, found);
    FOR_EACH (unknown, query->unknowns) {
        Z3_ast result = NULL;
        int64_t value = 0;
        if (Z3_model_eval(context, found, translate(query, *unknown), true, &result))
            Z3_get_numeral_int64(context, result, &value);
        model_define(solver->arena, model, &evaluation, *unknown, value);
    }
    Z3_model_dec_ref(context, found);
    return model;
}

static void count_steps(Solver *solver)
{
    Z3_context context = solver->context;
    Z3_stats statistics = Z3_solver_get_statistics(context, solver->engine);
    Z3_stats_inc_ref(context, statistics);
    for (unsigned i = 0; i < Z3_stats_size(context, statistics); i++)
        if (Z3_stats_is_uint(context, statistics, i) &&
            text_equal(Z3_stats_get_key(context, statistics, i), "rlimit count")) {
            unsigned total = Z3_stats_get_uint_value(context, statistics, i);
            solver->steps += total - solver->z3_steps;
            solver->z3_steps = total;
        }
    Z3_stats_dec_ref(context, statistics);
}

static Solution ask(Solver *solver, const Term *formula)
{
    if (!solver->context)
        start(solver);
    Z3_context context = solver->context;
    solver->query_count++;
    Query query = {.solver = solver, .arena = arena_create()};
    Z3_solver_push(context, solver->engine);
    Z3_solver_assert(context, solver->engine, translate(&query, formula));
    Z3_lbool answer = Z3_solver_check(context, solver->engine);
    Solution solution = {answer == Z3_L_TRUE    ? ANSWER_YES
                         : answer == Z3_L_FALSE ? ANSWER_NO
                                                : ANSWER_UNDECIDED,
                         NULL};
    if (answer == Z3_L_TRUE)
        solution.model = read_model(&query);
    count_steps(solver);
    solver->steps += query.translated.count * STEPS_PER_TRANSLATION;
    Z3_solver_pop(context, solver->engine, 1);
    arena_destroy(query.arena);
    return solution;
}

Solution solver_check(Solver *solver, const Term *formula)
{
    if (formula->kind == TERM_BOOLEAN)
        return (Solution){formula->number ? ANSWER_YES : ANSWER_NO, ARENA_NEW(solver->arena, Model)};
    void **known = map_pair_slot(solver->arena, &solver->answers, formula, NULL);
    if (!*known && solver_is_spent(solver))
        return (Solution){ANSWER_UNDECIDED, NULL};
    if (!*known) {
        Solution solution = ask(solver, formula);
        *known = arena_copy(solver->arena, &solution, sizeof solution);
    }
    return *(Solution *)*known;
}

const Model *solver_guess(Solver *solver, const Term *formula)
{
    void **known = map_pair_slot(solver->arena, &solver->guesses, formula, NULL);
    if (!*known) {
        Solution solution = {.model = climb_to_model(solver->arena, formula, &solver->guessing_left)};
        *known = arena_copy(solver->arena, &solution, sizeof solution);
    }
    return ((const Solution *)*known)->model;
}
