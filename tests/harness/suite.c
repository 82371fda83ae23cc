// The main() of every test program.
#include "tests/harness/suite.h"

#include <string.h>

// Only a guard against hangs: sanitizers and busy machines are slow.
enum { TIMEOUT_SECONDS = 900 };

int main(int count, char **arguments)
{
    const char *slash = count ? strrchr(arguments[0], '/') : NULL;
    const char *name = slash ? slash + 1 : "tests";
    Suite *suite = suite_create(name);
    TCase *tests = tcase_create(name);
    tcase_set_timeout(tests, TIMEOUT_SECONDS);
    add_tests(tests);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failures = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failures != 0;
}
