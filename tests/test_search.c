// Terms, the linear forms of C's operators, and the search for a model.
#include "analysis/kernel/encode/encoder.h"
#include "tests/harness/program.h"

static Search new_search(void)
{
    Arena *arena = test_arena();
    Terms *terms = arena_copy(arena, &(Terms){.arena = arena}, sizeof(Terms));
    const Term *one = term_constant(terms, 1);
    return (Search){
        terms, solver_create(terms), arena, {one, one, one}, term_boolean(terms, true), false, NULL, 0};
}

static const Term *variable(const Search *search, SymbolKind role, int number, int64_t low, int64_t high)
{
    return term_unknown(search->terms, (Symbol){role, number, low, high}, NULL, 0);
}

START_TEST(polynomials_have_one_form)
{
    Search search = new_search();
    Terms *terms = search.terms;
    const Term *x = variable(&search, SYMBOL_SIZE, 0, 0, 100), *y = variable(&search, SYMBOL_SIZE, 1, 0, 100);
    const Term *product = term_multiply(terms, term_add(terms, x, y), term_subtract(terms, x, y));
    ck_assert_ptr_eq(product, term_subtract(terms, term_multiply(terms, x, x), term_multiply(terms, y, y)));
    const Term *index = term_add(terms, term_scale(terms, x, 128), y);
    ck_assert_ptr_eq(term_divide(terms, index, term_constant(terms, 128)), x);
    ck_assert_ptr_eq(term_modulo(terms, index, term_constant(terms, 128)), y);
    ck_assert(term_is_false(term_less(terms, term_constant(terms, 100), x)));
}
END_TEST

static int64_t in_c(Operator operation, int left, int right)
{
    const int results[] = {[OP_DIVIDE] = left / right, [OP_REMAINDER] = left % right,
                           [OP_AND] = left & right,    [OP_OR] = left | right,
                           [OP_XOR] = left ^ right,    [OP_MAXIMUM] = left > right ? left : right};
    return results[operation];
}

START_TEST(operators_agree_with_c)
{
    static const Operator operations[] = {OP_DIVIDE, OP_REMAINDER, OP_AND, OP_OR, OP_XOR, OP_MAXIMUM};
    static const int constants[] = {1, 3, 12, 31, 0x55, 256, -32};
    Search search = new_search();
    const Term *x = variable(&search, SYMBOL_DATA, 0, -300, 300);
    Value value = {.operation = operations[_i], .type = INT_SCALAR};
    for (size_t i = 0; i < COUNT_OF(constants) - (value.operation < OP_AND); i++) {
        const Term *term =
            encode_operator(search.terms, &value, x, term_constant(search.terms, constants[i]));
        for (int left = -300; left <= 300; left += 7) {
            Evaluation evaluation = {.arena = test_arena()};
            evaluation_assign(&evaluation, x, left);
            ck_assert_int_eq(model_evaluate(&evaluation, term), in_c(value.operation, left, constants[i]));
        }
    }
}
END_TEST

START_TEST(a_factor_is_given_a_value_that_the_guards_allow)
{
    Search search = new_search();
    Terms *terms = search.terms;
    const Term *stride = variable(&search, SYMBOL_SIZE, 0, 0, INT32_MAX),
               *trip = variable(&search, SYMBOL_TRIP, 0, 0, 100);
    search.guards = term_between(terms, stride, 7001, 7002);
    const Term *place = term_multiply(terms, stride, trip);
    Found found = search_solve(&search, term_between(terms, place, 20000, 22000));
    ck_assert_int_eq(found.answer, ANSWER_YES);
    ck_assert_int_eq(model_evaluate(&(Evaluation){.arena = test_arena(), .model = found.model}, trip), 3);
    ck_assert_int_eq(search_solve(&search, term_between(terms, place, 1, 7000)).answer, ANSWER_NO);
    solver_destroy(search.solver);
}
END_TEST

START_TEST(a_spent_solver_still_finds_a_plain_witness_and_invents_none)
{
    Search search = new_search();
    Terms *terms = search.terms;
    const Term *size = variable(&search, SYMBOL_SIZE, 0, 1, INT32_MAX),
               *thread = variable(&search, SYMBOL_THREAD, 0, 0, 255),
               *trip = variable(&search, SYMBOL_TRIP, 0, 0, 100);
    const Term *place = term_add(terms, term_multiply(terms, size, trip), thread);
    const Term *loads[2];
    for (int i = 0; i < 2; i++)
        loads[i] = term_unknown(terms, (Symbol){SYMBOL_DATA, 0, -9, 9}, i ? &place : &thread, 1);
    const Term *differ = term_less(terms, loads[0], loads[1]);
    solver_allow(search.solver, 0);
    const Term *goal =
        term_and(terms, differ, term_equals(terms, term_modulo(terms, place, term_constant(terms, 7)), 3));
    Found found = search_solve(&search, goal);
    ck_assert_int_eq(found.answer, ANSWER_YES);
    ck_assert(found.formula->is_linear);
    ck_assert(model_evaluate(&(Evaluation){.arena = test_arena(), .model = found.model}, goal));
    // On the first trip both load from one address.
    ck_assert_int_eq(search_solve(&search, term_and(terms, differ, term_equals(terms, trip, 0))).answer,
                     ANSWER_UNDECIDED);
    ck_assert_uint_eq(solver_query_count(search.solver), 0);
    solver_destroy(search.solver);
}
END_TEST

START_TEST(a_repeated_query_is_answered_from_memory)
{
    Search search = new_search();
    const Term *goal = term_equals(search.terms, variable(&search, SYMBOL_SIZE, 0, 0, 9), 4);
    ck_assert_ptr_eq(solver_check(search.solver, goal).model, solver_check(search.solver, goal).model);
    solver_destroy(search.solver);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, polynomials_have_one_form);
    tcase_add_loop_test(tests, operators_agree_with_c, 0, 6);
    tcase_add_test(tests, a_factor_is_given_a_value_that_the_guards_allow);
    tcase_add_test(tests, a_spent_solver_still_finds_a_plain_witness_and_invents_none);
    tcase_add_test(tests, a_repeated_query_is_answered_from_memory);
}
