// What all rules share when they put a finding together.
#ifndef TPCHECK_RULES_WORDING_H
#define TPCHECK_RULES_WORDING_H

#include <jansson.h>

#include "rules/rules.h"

// A place that has no path, or that the finding already points at, is left out unless it is the cause.
void add_remark(Arena *arena, Finding *finding, Location location, bool is_cause, const char *message);

// The calls that lead to a frame.
void add_calls(Arena *arena, Finding *finding, const Frame *frame);

// Offers a fix of one edit, after those that the finding has. Further edits go into the result's list.
Fix *add_fix(Arena *arena, Finding *finding, const char *description, Edit edit);

typedef struct {
    const char *role;
    Location location;
} ReplaySite;
typedef VECTOR(ReplaySite) ReplaySiteList;

// Adds the kind and the sites to the object, releases it, and returns its text (docs/sarif.md). A site with
// no path is left out.
const char *finish_replay(Arena *arena, json_t *replay, const char *kind, ReplaySiteList sites);

#endif
