// The stand-in headers: each parses on its own, and they agree with the real ones on what code relies on.
#include <stdio.h>
#include <string.h>

#include "frontend/built_in_headers.h"
#include "frontend/parse.h"
#include "support/embedded.h"
#include "support/text.h"
#include "tests/harness/parsing.h"
#include "tests/harness/program.h"

extern const EmbeddedFile stand_in_headers[];

// In tests/stand_ins/. Their static assertions hold the right answers.
static const char *const samples[] = {"device.cu", "host.cu", "standard.cu", "torch.cu"};

static bool is_stand_in(const char *name)
{
    return text_ends_with(name, ".h") && !text_starts_with(name, "prelude/");
}

static const EmbeddedFile *find_embedded(const char *name)
{
    for (const EmbeddedFile *file = stand_in_headers; file->name; file++)
        if (text_equal(file->name, name))
            return file;
    return NULL;
}

// The words of aliases.txt: an include's name, then its target, and so on.
static StringList alias_words(void)
{
    return split_words(find_embedded("aliases.txt")->text);
}

static void assert_parses_without_repair(const char *path, const char *toolkit)
{
    ParseRequest request = {.path = path, .toolkit = toolkit};
    const char *error = NULL;
    ParsedUnit *unit = parse_unit(test_arena(), &request, &error);
    ck_assert_msg(unit, "%s: %s", path, error);
    const ParseReport *report = parse_report(unit);
    ck_assert_msg(!report->problems.count, "%s: %s", path, report->problems.items[0].message);
    ck_assert_msg(!report->invented_names.count, "%s lacks %s", path, report->invented_names.items[0]);
    parse_release(unit);
}

// An alias only forwards, so a stand-in and all its other names can share one parse.
static void assert_parses_under_every_name(const char *stand_in, StringList aliases)
{
    Arena *arena = test_arena();
    const char *name = strchr(stand_in, '/') + 1;
    const char *source = text_format(arena, "#include \"" BUILT_IN_ROOT "/%s\"\n", stand_in);
    for (size_t i = 0; i + 1 < aliases.count; i += 2)
        if (text_equal(aliases.items[i + 1], stand_in))
            source = text_format(arena, "%s#include <%s>\n", source, aliases.items[i]);
    const char *file = text_format(arena, "%s.cu", name);
    put_file(file, source);
    assert_parses_without_repair(text_format(arena, "%s/%s", test_folder(), file), NULL);
}

START_TEST(each_stand_in_parses_on_its_own)
{
    StringList aliases = alias_words();
    int parsed = 0;
    for (const EmbeddedFile *file = stand_in_headers; file->name; file++) {
        if (is_stand_in(file->name)) {
            assert_parses_under_every_name(file->name, aliases);
            parsed++;
        }
    }
    ck_assert_int_gt(parsed, 0);
}
END_TEST

START_TEST(each_alias_is_new_and_leads_to_a_stand_in)
{
    StringList aliases = alias_words();
    ck_assert_uint_eq(aliases.count % 2, 0);
    for (size_t i = 0; i + 1 < aliases.count; i += 2) {
        const char *name = aliases.items[i], *target = aliases.items[i + 1];
        ck_assert_msg(is_stand_in(target) && find_embedded(target), "%s leads nowhere", name);
        const char *path = text_format(test_arena(), "%.*s/%s", (int)strcspn(target, "/"), target, name);
        ck_assert_msg(!find_embedded(path), "%s hides a stand-in", name);
        for (size_t earlier = 0; earlier < i; earlier += 2)
            ck_assert_msg(!text_equal(aliases.items[earlier], name), "%s is listed twice", name);
    }
}
END_TEST

static const char *sample_path(int index)
{
    return text_format(test_arena(), SOURCE_DIRECTORY "/tests/stand_ins/%s", samples[index]);
}

START_TEST(sample_parses_with_the_stand_ins)
{
    assert_parses_without_repair(sample_path(_i), NULL);
}
END_TEST

START_TEST(sample_parses_with_the_toolkit)
{
    assert_parses_without_repair(sample_path(_i), installed_toolkit(test_arena()));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, each_stand_in_parses_on_its_own);
    tcase_add_test(tests, each_alias_is_new_and_leads_to_a_stand_in);
    tcase_add_loop_test(tests, sample_parses_with_the_stand_ins, 0, COUNT_OF(samples));

    Arena *arena = arena_create();
    if (installed_toolkit(arena))
        tcase_add_loop_test(tests, sample_parses_with_the_toolkit, 0, COUNT_OF(samples));
    else
        puts("skipped sample_parses_with_the_toolkit: no CUDA toolkit is installed");
    arena_destroy(arena);
}
