// Placing a fix among a file's tokens, and showing the change as a patch.
#include <string.h>

#include "fix/diff.h"
#include "fix/placement.h"
#include "tests/harness/program.h"
#include "tests/harness/samples.h"

#define IN(body) "void f()\n{\n" body "}\n"

// The edit is at `here`, or else at the first `}`. Its text is "X;" for a statement and otherwise "X".
static const struct {
    EditKind kind;
    unsigned number; // the argument, or the levels outwards
    const char *before, *after;
} cases[] = {
    {EDIT_BEFORE_STATEMENT, 0, IN("\ta;\n\tb = {1,\n\t     here};\n"),
     IN("\ta;\n\tX;\n\tb = {1,\n\t     here};\n")},
    {EDIT_BEFORE_STATEMENT, 0, "void f() { a; here; }", "void f() { a; X; here; }"},
    {EDIT_BEFORE_STATEMENT, 0, IN("  a;\n  // why\n#pragma unroll\n  for (;here;) b;\n"),
     IN("  a;\n  X;\n  // why\n#pragma unroll\n  for (;here;) b;\n")},
    {EDIT_BEFORE_STATEMENT, 1, IN("  UNROLL\n  for (;;) { here; }\n"),
     IN("  X;\n  UNROLL\n  for (;;) { here; }\n")},
    {EDIT_BEFORE_STATEMENT, 0, IN("  if (a)\n    here; // c\n  else\n    b;\n"),
     IN("  if (a) {\n    X;\n    here; // c\n  }\n  else\n    b;\n")},
    {EDIT_BEFORE_STATEMENT, 0, IN("if (a) b; else here;\n"), IN("if (a) b; else { X; here; }\n")},
    {EDIT_BEFORE_STATEMENT, 2, IN("if (a) { b; } else if (c) { here; }\n"),
     IN("X;\nif (a) { b; } else if (c) { here; }\n")},
    {EDIT_BEFORE_STATEMENT, 0, IN("switch (a) { case b::c: here; }\n"),
     IN("switch (a) { case b::c: X; here; }\n")},
    {EDIT_BEFORE_STATEMENT, 0, IN("EACH(i) { a; }\nhere;\n"), IN("EACH(i) { a; }\nX;\nhere;\n")},
    {EDIT_BEFORE_STATEMENT, 0, IN("DISPATCH(t, [&] { here; });\n"), IN("DISPATCH(t, [&] { X; here; });\n")},
    {EDIT_BEFORE_STATEMENT, 1, IN("auto g = [&] { here; };\n"), NULL},
    {EDIT_BEFORE_STATEMENT, 0, "#define M { here; }\n" IN("M;\n"), NULL},
    {EDIT_BEFORE_STATEMENT, 0, IN("if (a)\n#if B\nhere;\n#else\nc;\n#endif\n"), NULL},
    {EDIT_BEFORE_STATEMENT, 0, IN("do {\n  a;\n} while (here);\n"),
     IN("do {\n  a;\n  X;\n} while (here);\n")},
    {EDIT_BEFORE_STATEMENT, 0, "void f() {\n  a;\n}", "void f() {\n  a;\n  X;\n}"},
    {EDIT_BEFORE_STATEMENT, 0, "int f() {\n  return a;\n}", "int f() {\n  X;\n  return a;\n}"},
    {EDIT_AFTER_STATEMENT, 0, "void f()\r\n{\r\n  CHECK(here); // c\r\n}",
     "void f()\r\n{\r\n  CHECK(here); // c\r\n  X;\r\n}"},
    {EDIT_AFTER_STATEMENT, 0, IN("  here; /* c\n  d */\n"), IN("  here; X; /* c\n  d */\n")},
    {EDIT_AFTER_STATEMENT, 1, IN("  do { here; } while (a);\n  b;\n"),
     IN("  do { here; } while (a);\n  X;\n  b;\n")},
    {EDIT_AFTER_STATEMENT, 1, IN("if (a) here; else { b; }\n"), IN("if (a) here; else { b; }\nX;\n")},
    {EDIT_START_OF_BODY, 0, IN("while (here) {\n  a;\n  b;\n}\n"),
     IN("while (here) {\n  X;\n  a;\n  b;\n}\n")},
    {EDIT_END_OF_BODY, 0, IN("while (here) {\n  a;\n  if (b) {\n    c;\n  }\n}\n"),
     IN("while (here) {\n  a;\n  if (b) {\n    c;\n  }\n  X;\n}\n")},
    {EDIT_END_OF_BODY, 0, IN("for (; here;)\n  a;\n"), IN("for (; here;) {\n  a;\n  X;\n}\n")},
    {EDIT_ARGUMENT, 1, IN("here<a, b>(c<d, e>(f, g), 0, h);\n"), IN("here<a, b>(c<d, e>(f, g), X, h);\n")},
    {EDIT_ARGUMENT, 3, IN("here(a, b);\n"), IN("here(a, b, 0, X);\n")},
    {EDIT_ARGUMENT, 0, IN("here();\n"), IN("here(X);\n")},
    {EDIT_FIRST_ARGUMENT, 0, IN("here::sort(a, b);\n"), IN("here::sort(X, a, b);\n")},
    {EDIT_LAUNCH_ARGUMENT, 3, IN("here<a<b>><<<dim3(c, d), e>>>(f);\n"),
     IN("here<a<b>><<<dim3(c, d), e, 0, X>>>(f);\n")},
    {EDIT_LAUNCH_ARGUMENT, 3, IN("here<<<a, b, c >> 1, 0>>>();\n"), IN("here<<<a, b, c >> 1, X>>>();\n")},
    {EDIT_LAUNCH_ARGUMENT, 3, IN("here(k, a);\nk<<<1, 1>>>();\n"), NULL},
    {EDIT_REPLACE, 0, IN("a(here);\n"), IN("a(X);\n")},
    {EDIT_INCLUDE, 0, "#include <a>\n#if B\n#include <b>\n#endif\nhere",
     "#include <a>\n#include <X>\n#if B\n#include <b>\n#endif\nhere"},
    {EDIT_INCLUDE, 0, "#pragma once\n\n// what\nhere", "#pragma once\n\n#include <X>\n// what\nhere"},
    {EDIT_INCLUDE, 0, "#include \"X\"\nhere", NULL},
};

START_TEST(an_edit_follows_the_files_style)
{
    put_file("a.cu", cases[_i].before);
    Report *report = sample_report();
    bool is_statement = cases[_i].kind <= EDIT_END_OF_BODY;
    Edit edit = {cases[_i].kind,
                 sample_location(report, "a.cu", strstr(cases[_i].before, "here") ? "here" : "}", 0),
                 is_statement ? "X;" : "X", cases[_i].number};
    if (edit.kind == EDIT_INCLUDE)
        edit.text = "<X>";
    TextFix placed;
    bool is_placed =
        fix_place(&report->sources, &(Fix){"", {&edit, 1, 1}}, is_statement ? cases[_i].number : 0, &placed);
    ck_assert_pstr_eq(is_placed ? fix_apply(&report->sources, &placed, edit.location.path).bytes : NULL,
                      cases[_i].after);
}
END_TEST

static uint32_t next_random(uint32_t *state)
{
    return (*state = *state * 1664525 + 1013904223) >> 16;
}

// Few kinds of line, so that many are equal.
START_TEST(git_applies_the_patch_of_any_change)
{
    Arena *arena = test_arena();
    uint32_t state = (uint32_t)_i;
    Text old = {.arena = arena}, new = {.arena = arena}, patch = {.arena = arena};
    for (int line = 0; line < 40; line++) {
        uint32_t kind = next_random(&state) % 3, change = next_random(&state) % 12;
        const char *ending = line == 39 && _i % 2 ? "" : _i % 3 ? "\n" : "\r\n";
        if (change != 0 || !line)
            text_append(&old, "line %u%s", kind, ending);
        if (change != 1)
            text_append(&new, "line %u%s", change == 2 || line == 20 ? 3 : kind, ending);
    }
    diff_write(&patch, "a b.cu", source_create(arena, old.bytes, old.length),
               source_create(arena, new.bytes, new.length));
    put_file("a b.cu", old.bytes);
    put_file("patch", text_string(&patch));
    ASSERT_STATUS(run_line("git apply patch"), 0);
    ck_assert_str_eq(get_file("a b.cu"), new.bytes);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, an_edit_follows_the_files_style, 0, COUNT_OF(cases));
    tcase_add_loop_test(tests, git_applies_the_patch_of_any_change, 0, 24);
}
