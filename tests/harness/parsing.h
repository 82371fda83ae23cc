// Parsing a file of the test's folder within the test's own process.
#ifndef TPCHECK_TESTS_HARNESS_PARSING_H
#define TPCHECK_TESTS_HARNESS_PARSING_H

#include "frontend/audit.h"
#include "tests/harness/program.h"

typedef struct {
    ParseReport report;
    CoveredSiteList sites;
    const char *problems; // a line for each: "3: message"
    const char *invented; // each name between spaces
} Parsed;

// NULL if there is none.
const char *installed_toolkit(Arena *arena);

// With the stand-in headers, the test's folder as the repository, and the cache that the tests share.
ParseRequest request_for(const char *name, const char *flags);

// Fails the test if nothing of the file can be checked.
Parsed parse_request(ParseRequest request);
Parsed parse_text(const char *text);

// Fails the test if any error is left but for missing includes.
void assert_no_errors(Parsed parsed);

#endif
