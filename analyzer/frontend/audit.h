// Counting the synchronizing operations and copies in the tokens, and telling which of them were lowered.
#ifndef TPCHECK_FRONTEND_AUDIT_H
#define TPCHECK_FRONTEND_AUDIT_H

#include "frontend/parse.h"
#include "ir/code.h"
#include "support/site.h"

// The sites of all the unit's user files. One that was lowered counts as checked here, until
// analysis/site_outcomes.h has its say. Each function in which an error is left comes as a guessed SITE_OTHER
// that covers its lines. Call it before parse_release(); the result lives in the arena.
CoveredSiteList audit_sites(Arena *arena, ParsedUnit *unit, const Module *module);

#endif
