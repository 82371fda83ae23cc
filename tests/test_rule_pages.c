// Each rule's page: it has its sections, and its examples behave as it says.
#include <string.h>

#include "rules/rules.h"
#include "support/text.h"
#include "tests/harness/program.h"

static Run check_example(const char *page, const char *heading)
{
    const char *section = strstr(page, heading);
    const char *start = section ? strstr(section, "```cuda\n") : NULL;
    const char *end = start ? strstr(start + 1, "```") : NULL;
    ck_assert_msg(end != NULL, "no example under %s", heading);
    start += strlen("```cuda\n");
    put_bytes("example.cu", start, (size_t)(end - start));
    return run_tpcheck("--no-toolkit example.cu");
}

START_TEST(the_examples_behave_as_the_page_says)
{
    const Rule *rule = &rules[_i];
    const char *page = rule_page(rule);
    ASSERT_HAS(page, "## What goes wrong");
    ASSERT_HAS(page, "## Known limits");
    Run bad = check_example(page, "## Bad example");
    ASSERT_STATUS(bad, 1);
    ck_assert_uint_eq(count_occurrences(bad.out, text_format(test_arena(), "[%s]\n", rule->id)), 1);
    ck_assert_uint_eq(count_occurrences(bad.out, "   help: "), 1);
    Run good = check_example(page, "## Good example");
    ASSERT_STATUS(good, 0);
    ASSERT_LACKS(good.errors, "parse error");
    if (!text_equal(rule->id, "unchecked-code"))
        ASSERT_LACKS(bad.errors, "parse error");
}
END_TEST

void add_tests(TCase *tests)
{
    int count = 0;
    while (rules[count].id)
        count++;
    tcase_add_loop_test(tests, the_examples_behave_as_the_page_says, 0, count);
}
