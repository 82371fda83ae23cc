// What a test program provides; the harness has its main().
#ifndef TPCHECK_TESTS_HARNESS_SUITE_H
#define TPCHECK_TESTS_HARNESS_SUITE_H

#include <check.h>

// Adds the program's tests to its one test case.
void add_tests(TCase *tests);

#endif
