// Running the built tpcheck, and other programs, as a user would.
#ifndef TPCHECK_TESTS_HARNESS_PROGRAM_H
#define TPCHECK_TESTS_HARNESS_PROGRAM_H

#include <jansson.h>

#include "support/vector.h"
#include "tests/harness/suite.h"

#define TPCHECK_PROGRAM BUILD_DIRECTORY "/tpcheck"

// These last for one test: its memory, and an empty folder that is its working directory.
Arena *test_arena(void);
const char *test_folder(void);

// Paths start at the test's folder; missing folders are created.
void put_file(const char *path, const char *text);
void put_bytes(const char *path, const char *bytes, size_t size);
const char *get_file(const char *path);

typedef struct {
    int status;
    const char *out, *errors;
} Run;

// Words are split as a shell would, and nothing is expanded.
StringList split_words(const char *line);
Run run_words(StringList words);
Run run_line(const char *line);

// The tests share a cache in the build folder, so that the headers are precompiled once.
Run run_tpcheck(const char *arguments);

// Fails the test if the text is no JSON.
json_t *parse_json(const char *text);

size_t count_occurrences(const char *text, const char *part);

#define ASSERT_HAS(text, part) assert_has(text, part, true, __FILE__, __LINE__)
#define ASSERT_LACKS(text, part) assert_has(text, part, false, __FILE__, __LINE__)
#define ASSERT_STATUS(run, wanted) assert_status(run, wanted, __FILE__, __LINE__)
void assert_has(const char *text, const char *part, bool is_wanted, const char *file, int line);
void assert_status(Run run, int wanted, const char *file, int line);

// Compares with tests/snapshots/NAME. With TPCHECK_UPDATE_SNAPSHOTS set, it rewrites the file instead.
void assert_snapshot(const char *name, const char *text);

// For the harness's main().
void test_begin(void);
void test_end(void);

#endif
