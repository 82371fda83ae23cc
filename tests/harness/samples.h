// Small inputs that the tests of the command line, the cache and the writers share.
#ifndef TPCHECK_TESTS_HARNESS_SAMPLES_H
#define TPCHECK_TESTS_HARNESS_SAMPLES_H

#include "report/report.h"

// A divergent-barrier warning at 4:9, whose cause is on line 3.
#define BUGGY_KERNEL(name)                                                                                   \
    "__global__ void " name "(float *data)\n"                                                                \
    "{\n"                                                                                                    \
    "    if (threadIdx.x < 16) {\n"                                                                          \
    "        __syncthreads();\n"                                                                             \
    "    }\n"                                                                                                \
    "    data[threadIdx.x] = 1;\n"                                                                           \
    "}\n"

#define CLEAN_KERNEL(name)                                                                                   \
    "__global__ void " name "(float *data)\n{\n    data[threadIdx.x] = 1;\n    __syncthreads();\n}\n"

// A kernel that has that bug exactly when CONDITION depends on the thread.
#define CONDITIONAL_KERNEL                                                                                   \
    "__global__ void chosen(float *data)\n"                                                                  \
    "{\n"                                                                                                    \
    "    if (CONDITION) {\n"                                                                                 \
    "        __syncthreads();\n"                                                                             \
    "    }\n"                                                                                                \
    "    data[threadIdx.x] = 1;\n"                                                                           \
    "}\n"
#define DIVERGENT "#define CONDITION (threadIdx.x < 16)\n"
#define UNIFORM "#define CONDITION (blockIdx.x < 16)\n"

// An empty report for the test's folder, with the product's rules.
Report *sample_report(void);

// Where the text occurs in the file, for the given time counting from 0.
Location sample_location(Report *report, const char *name, const char *text, int occurrence);

// Adds a divergent-barrier warning, and returns it for the test to change.
Finding *sample_finding(Report *report, Location location);

void sample_remark(RemarkList *remarks, Location location, const char *message, bool is_cause);

#endif
