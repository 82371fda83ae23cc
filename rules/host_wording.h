// What the host rules share: their analysis, and the way they name and place things.
#ifndef TPCHECK_RULES_HOST_WORDING_H
#define TPCHECK_RULES_HOST_WORDING_H

#include "analysis/host/host_facts.h"
#include "rules/wording.h"

const HostFacts *host_facts(RuleContext *context);

// A finding at a step, with the calls that lead there. The place is in `frame`, which holds the step.
Finding host_finding(Arena *arena, const char *rule, Level level, const Step *step, const Frame *frame);

// Adds the finding, unless one with the same place and cause is there; a higher level takes that one's place.
void add_once_per_place(RuleContext *context, Map *places, Finding finding);

// The innermost frame that holds both steps.
const Frame *common_frame(const Step *left, const Step *right);

// Where a step is, or the call in `frame` that leads to it.
Location location_in(const Step *step, const Frame *frame);

// The object that a call's argument starts with, as it is written; or NULL.
const char *argument_object(Arena *arena, const Step *step, const Value *argument);

// In quotes where they have a name in the source, and otherwise described.
const char *buffer_name(Arena *arena, const Step *copy, const Frame *frame);
const char *stream_name(Arena *arena, const Step *step, const Frame *frame);
const char *call_name(Arena *arena, const Step *step);

// How the step's stream is written, if it is a default one.
const char *default_stream_text(const Step *step);

// The call that would wait for the step's stream, as source text.
const char *synchronize_call(Arena *arena, const Step *step, const Frame *frame);

// The blocking twin of an asynchronous copy.
const char *blocking_copy_name(Arena *arena, const Step *copy);

// Adds a remark on where pageable memory comes from, if that is known.
void remark_on_origin(Arena *arena, Finding *finding, const AsyncCopy *copy, const char *buffer);

// See docs/sarif.md. A site with no path is left out.
const char *host_replay(Arena *arena, const char *kind, ReplaySite first, ReplaySite second);

#endif
