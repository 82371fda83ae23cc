// Decoding source files, and splitting them into tokens.
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "frontend/conditions.h"
#include "support/source_text.h"
#include "support/text.h"
#include "tests/harness/program.h"

#define BYTES(text) text, sizeof(text) - 1

static const struct {
    const char *bytes;
    size_t size;
    const char *decoded;
} encodings[] = {
    {BYTES("a\r\n// caf\xE9"), "a\r\n// caf\xE9"},
    {BYTES("\xEF\xBB\xBFint"), "int"},
    {BYTES("\xFF\xFEi\0\xE9\0\x3D\xD8\x00\xDE"), "i\xC3\xA9\xF0\x9F\x98\x80"},
    {BYTES("\xFE\xFF\0i\0n"), "in"},
    {BYTES(""), ""},
};

START_TEST(decodes)
{
    SourceText text;
    const char *error = NULL;
    ck_assert(source_text_decode(test_arena(), encodings[_i].bytes, encodings[_i].size, &text, &error));
    ck_assert_str_eq(text.bytes, encodings[_i].decoded);
    ck_assert_uint_eq(text.size, strlen(encodings[_i].decoded));
    Text again = {.arena = test_arena()};
    ck_assert(source_text_encode(test_arena(), encodings[_i].bytes, encodings[_i].size, text, &again));
    ck_assert_uint_eq(again.length, encodings[_i].size);
    ck_assert_mem_eq(text_string(&again), encodings[_i].bytes, again.length);
}
END_TEST

static const char *refusal(const char *path)
{
    SourceText text;
    const char *error = NULL;
    ck_assert(!source_text_read(test_arena(), path, &text, &error));
    return error;
}

START_TEST(refuses_what_is_no_source)
{
    put_bytes("object.cu", BYTES("\177ELF\2\1\1\0\0\0\0\0\0\0\0\0\3\0>\0"));
    ASSERT_HAS(refusal("object.cu"), "binary");
    put_bytes("unmarked.cu", BYTES("i\0n\0t\0"));
    ASSERT_HAS(refusal("unmarked.cu"), "UTF-16 with no byte order mark");
    put_bytes("broken.cu", BYTES("\xFF\xFE\x00\xD8x\0y"));
    ASSERT_HAS(refusal("broken.cu"), "UTF-16LE");
    ASSERT_HAS(refusal("absent.cu"), "No such file");
    ck_assert_int_eq(mkfifo("pipe.cu", 0600), 0);
    ASSERT_HAS(refusal("pipe.cu"), "not a regular file");
    put_file("huge.cu", "");
    ck_assert_int_eq(truncate("huge.cu", SOURCE_SIZE_LIMIT + 1), 0);
    ASSERT_HAS(refusal("huge.cu"), "64 MiB");
}
END_TEST

static Tokens tokens_of(const char *text)
{
    return tokens_read(test_arena(), text, strlen(text));
}

static const char *const token_cases[][2] = {
    {"a/*b\n*/c//d\\\ne\nf", "a@1:1 c@2:3 f@4:1 "},
    {"a\r\nb\rc", "a@1:1 b@2:1 c@3:1 "},
    {"R\"x(\")\n)x\" 'y' \"\\\"//\"", "R\"x(\")\n)x\"@1:1 'y'@2:5 \"\\\"//\"@2:9 "},
    {"1'000 1e-3-x", "1'000@1:1 1e-3@1:7 -@1:11 x@1:12 "},
    {"#define a \\\n b\n  # if it's\nc", "c@4:1 "},
    {"a::b->c>>d", "a@1:1 ::@1:2 b@1:4 ->@1:5 c@1:7 >@1:8 >@1:9 d@1:10 "},
    {"a /* never closed", "a@1:1 "},
};

START_TEST(splits_tokens)
{
    Tokens tokens = tokens_of(token_cases[_i][0]);
    Text listing = {.arena = test_arena()};
    FOR_EACH (token, tokens.code)
        if (token->kind != TOKEN_END)
            text_append(&listing, "%.*s@%u:%u ", (int)token->length, token->text, token->line, token->column);
    ck_assert_str_eq(text_string(&listing), token_cases[_i][1]);
}
END_TEST

static bool has_only_found(void *context, const Token *name)
{
    (void)context;
    return token_is(name, "<a/found.h>");
}

static const struct {
    const char *expression;
    bool holds;
} conditions[] = {
    {"defined(VERSION) && !defined OTHER", true},
    {"VERSION >= 12040 || 1 / 0", false},
    {"(1 << 4) - 2 * 3 == 10 ? VERSION % 1000 == 30 : 0", true},
    {"__has_include(<a/found.h>) && !__has_include(\"b.h\")", true},
    {"UNKNOWN || CALL(1, 2)", false},
    {"CIRCLE", false},
    {"((", false},
};

START_TEST(evaluates_conditions)
{
    Tokens tokens = tokens_of(
        text_format(test_arena(), "#define VERSION (12000 + 30)\n#define CIRCLE CIRCLE + CIRCLE\n#if %s",
                    conditions[_i].expression));
    MacroTable table = {.has_include = has_only_found};
    const Token *directive = tokens_next_directive(&tokens, NULL);
    for (; token_is(directive, "define"); directive = tokens_next_directive(&tokens, directive))
        map_put(test_arena(), &table.macros, directive[1].text, directive[1].length, (void *)directive);
    ck_assert(condition_holds(&table, directive + 1) == conditions[_i].holds);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, decodes, 0, COUNT_OF(encodings));
    tcase_add_test(tests, refuses_what_is_no_source);
    tcase_add_loop_test(tests, splits_tokens, 0, COUNT_OF(token_cases));
    tcase_add_loop_test(tests, evaluates_conditions, 0, COUNT_OF(conditions));
}
