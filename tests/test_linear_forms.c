// The host analysis's arithmetic: linear forms, the conditions on a path, and overlapping spans.
#include "analysis/host/overlap.h"
#include "tests/harness/program.h"

typedef struct {
    Forms forms;
    const Condition *known;
} World;

static World *new_world(void)
{
    World *world = ARENA_NEW(test_arena(), World);
    world->forms.arena = test_arena();
    return world;
}

static const LinearForm *named(World *world, char name, unsigned traits)
{
    return form_of_atom(&world->forms, (Atom){.operation = OP_UNDEFINED, .traits = traits, .instance = name});
}

static const LinearForm *number(World *world, int64_t value)
{
    return form_constant(&world->forms, value);
}

static const LinearForm *apply(World *world, Operator operation, const LinearForm *left,
                               const LinearForm *right)
{
    return form_operation(&world->forms, (Atom){.operation = operation, .operands = {left, right}});
}

static const LinearForm *less(World *world, const LinearForm *left, const LinearForm *right)
{
    return apply(world, OP_LESS, form_subtract(&world->forms, left, right), NULL);
}

static bool suppose(World *world, const LinearForm *condition, bool is_true)
{
    return assume_truth(test_arena(), &world->forms, &world->known, condition, is_true);
}

START_TEST(equal_forms_are_one_pointer)
{
    World *world = new_world();
    Forms *forms = &world->forms;
    const LinearForm *i = named(world, 'i', 0), *n = named(world, 'n', 0);
    ck_assert_ptr_eq(form_multiply(forms, form_plus(forms, i, 1), n),
                     form_add(forms, form_multiply(forms, n, i), 1, n));
    ck_assert_ptr_eq(apply(world, OP_AND, form_plus(forms, i, 2), number(world, 1)),
                     apply(world, OP_REMAINDER, i, number(world, 2)));
    ck_assert_ptr_ne(apply(world, OP_AND, form_plus(forms, i, 1), number(world, 1)),
                     apply(world, OP_REMAINDER, i, number(world, 2)));
    ck_assert_ptr_eq(
        apply(world, OP_DIVIDE, apply(world, OP_SHIFT_LEFT, n, number(world, 3)), number(world, 8)), n);
    ck_assert_int_eq(apply(world, OP_DIVIDE, number(world, 1), number(world, 0))->count, 1);
}
END_TEST

START_TEST(leaving_a_loop_fixes_its_bound)
{
    World *world = new_world();
    const LinearForm *n = named(world, 'n', 0);
    ck_assert(suppose(world, less(world, number(world, 1), n), true));
    ck_assert_int_eq(form_is_true(&world->forms, world->known, less(world, number(world, 0), n)), TRUTH_YES);
    ck_assert_int_eq(form_is_true(&world->forms, world->known, less(world, number(world, 2), n)),
                     TRUTH_MAYBE);
    ck_assert(suppose(world, less(world, number(world, 2), n), false));
    const LinearForm *last = apply(world, OP_REMAINDER, form_plus(&world->forms, n, -1), number(world, 2));
    ck_assert_ptr_eq(form_simplify(&world->forms, world->known, last), number(world, 1));
}
END_TEST

START_TEST(a_fixed_counter_can_contradict_an_older_test)
{
    World *world = new_world();
    const LinearForm *i = named(world, 'i', TRAIT_UNSIGNED);
    const LinearForm *residue = form_plus(&world->forms, apply(world, OP_REMAINDER, i, number(world, 4)), -3);
    ck_assert(suppose(world, residue, true));
    ck_assert(suppose(world, less(world, i, number(world, 64)), true));
    ck_assert(!suppose(world, less(world, i, number(world, 63)), false));
}
END_TEST

static Truth overlap(World *world, const LinearForm *first, const LinearForm *first_size,
                     const LinearForm *second, const LinearForm *second_size)
{
    const LinearForm *buffer = named(world, 'p', TRAIT_POINTER);
    return spans_overlap(&world->forms, world->known,
                         (ByteSpan){form_add(&world->forms, buffer, 1, first), first_size},
                         (ByteSpan){form_add(&world->forms, buffer, 1, second), second_size});
}

START_TEST(compares_spans)
{
    World *world = new_world();
    const LinearForm *n = named(world, 'n', 0), *m = named(world, 'm', 0), *zero = number(world, 0),
                     *one = number(world, 1);
    ck_assert_int_eq(overlap(world, zero, n, n, n), TRUTH_NO);
    ck_assert_int_eq(overlap(world, zero, apply(world, OP_MINIMUM, n, m), n, n), TRUTH_NO);
    ck_assert_int_eq(overlap(world, zero, n, form_plus(&world->forms, n, -1), one), TRUTH_YES);
    ck_assert_int_eq(overlap(world, zero, n, apply(world, OP_DIVIDE, n, number(world, 2)), one), TRUTH_YES);
    ck_assert_int_eq(overlap(world, zero, n, m, one), TRUTH_MAYBE);
    ByteSpan elsewhere = {named(world, 'q', TRAIT_POINTER), n};
    ck_assert_int_eq(
        spans_overlap(&world->forms, NULL, (ByteSpan){named(world, 'p', TRAIT_POINTER), n}, elsewhere),
        TRUTH_NO);
}
END_TEST

START_TEST(a_loop_sweeps_up_to_its_bound)
{
    World *world = new_world();
    const LinearForm *n = named(world, 'n', 0), *k = named(world, 'k', TRAIT_SWEEPS | TRAIT_UNSIGNED);
    ck_assert(suppose(world, less(world, k, n), true));
    ck_assert_int_eq(overlap(world, n, n, k, number(world, 1)), TRUTH_NO);
    ck_assert_int_eq(overlap(world, n, n, form_plus(&world->forms, k, 1), number(world, 1)), TRUTH_YES);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, equal_forms_are_one_pointer);
    tcase_add_test(tests, leaving_a_loop_fixes_its_bound);
    tcase_add_test(tests, a_fixed_counter_can_contradict_an_older_test);
    tcase_add_test(tests, compares_spans);
    tcase_add_test(tests, a_loop_sweeps_up_to_its_bound);
}
