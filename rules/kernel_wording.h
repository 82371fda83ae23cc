// What the kernel rules share: their analysis, and the way they describe causes and witnesses.
#ifndef TPCHECK_RULES_KERNEL_WORDING_H
#define TPCHECK_RULES_KERNEL_WORDING_H

#include "rules/kernel_facts.h"
#include "rules/wording.h"
#include "support/text.h"

// A finding at an effect, with the calls that lead there.
Finding kernel_finding(Arena *arena, const char *rule, Level level, const Effect *site, const Launch *launch);

// Lowers the level of a finding whose witness rests on a guess, and says what was assumed. Call it last.
void apply_guess(Arena *arena, Finding *finding, const Witness *witness);

// The same for a divergence, with its cause, the other operations behind it, and its witness.
// `members` is "threads" or "lanes".
Finding divergence_finding(Arena *arena, const char *rule, Level level, const Divergence *divergence,
                           const char *members);

// Where an effect is as seen from another's function: itself, or the call there that leads to it.
void remark_on_effect(Arena *arena, Finding *finding, const Effect *effect, const Effect *seen_from,
                      const char *message);

void remark_on_launch(Arena *arena, Finding *finding, const Launch *launch, const char *message);

// "with 256 threads per block and n = 1000, on trip 4:"
const char *describe_setting(Arena *arena, const Witness *witness, bool names_grid);
const char *describe_thread(Arena *arena, const Witness *witness, ThreadName thread);
const char *describe_block(Arena *arena, const Witness *witness, ThreadName thread);

// The name that a user knows an operation by, in quotes.
const char *operation_name(Arena *arena, const Effect *effect);

// The source's spelling of the first variable that the cause tests, or NULL.
const char *tested_variable(const Divergence *divergence);

#endif
