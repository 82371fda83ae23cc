// The main() of every test program.
#include "tests/harness/suite.h"

#include <string.h>

#include "tests/harness/program.h"

// Only a guard against hangs: sanitizers and busy machines are slow.
enum { TIMEOUT_SECONDS = 900 };
enum { LONGEST_MESSAGE = 64 * 1024 };

int main(int count, char **arguments)
{
    const char *slash = count ? strrchr(arguments[0], '/') : NULL;
    const char *name = slash ? slash + 1 : "tests";
    check_set_max_msg_size(LONGEST_MESSAGE);
    Suite *suite = suite_create(name);
    TCase *tests = tcase_create(name);
    tcase_set_timeout(tests, TIMEOUT_SECONDS);
    tcase_add_checked_fixture(tests, test_begin, test_end);
    add_tests(tests);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failures = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failures != 0;
}
