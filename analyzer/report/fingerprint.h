// Identities for findings that outlast edits elsewhere in the file.
#ifndef TPCHECK_REPORT_FINGERPRINT_H
#define TPCHECK_REPORT_FINGERPRINT_H

#include "report/report.h"

// A finding without its line numbers. Code is spelt without blanks and comments.
typedef struct {
    const char *path, *rule, *function;
    const char *code;    // at the location
    const char *cause;   // at the first cause
    const char *context; // hashes of the code before and after it, to tell findings of one shape apart
} Signature;

Signature signature_of(Report *report, const Finding *finding);

// Whether the file still holds the signature's code.
bool signature_may_occur(Report *report, const Signature *signature, const char *path);

// The identifier that starts there.
const char *name_at(Report *report, Location location);

// Equal for signatures that differ at most in their context.
const char *signature_key(Arena *arena, const Signature *signature);

// On how many of their two sides the contexts agree.
int signature_likeness(const Signature *left, const Signature *right);

// Gives each result a fingerprint of its own. One that was read back keeps its hash.
void fingerprint_results(Report *report);

// The value that GitHub computes as primaryLocationLineHash.
const char *fingerprint_line(SourceFiles *sources, const char *path, unsigned line);

#endif
