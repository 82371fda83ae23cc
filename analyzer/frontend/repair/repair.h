// Repair: making up what a file needs in order to parse, from the errors of the last attempt.
#ifndef TPCHECK_FRONTEND_REPAIR_REPAIR_H
#define TPCHECK_FRONTEND_REPAIR_REPAIR_H

#include "frontend/conditions.h"
#include "frontend/diagnostics.h"
#include "frontend/repair/inventions.h"

typedef struct {
    Arena *arena;
    Usage usage;
    const MacroTable *macros; // those that the user's files define
    Inventions inventions;
    unsigned round_count;
    bool skims;   // the parse leaves templates uninstantiated
    Map attempts; // how often this round has looked into each name
} Repair;

// Returns whether another parse would differ.
bool repair_learn(Repair *repair, const Diagnostics *errors);

// Corrects the inventions that an error shows to be wrong. Returns whether any changed.
bool repair_revise(Repair *repair, const Diagnostic *error);

// Returns whether the error is of a launch that is not yet known to be broken.
bool note_broken_launch(Repair *repair, const Diagnostic *error);

// The repairs of an earlier run spare all parses but the last. They stand only if that parse leaves the same
// errors and the names are used as they were; else the caller starts afresh, as it would with no cache.
void repair_remember(Repair *repair, const char *path, const Diagnostics *errors);

// Returns false, with nothing invented, if there is no such memory or the names' uses have changed.
bool repair_recall(Repair *repair, const char *path, const char **errors_key);
void repair_forget(Repair *repair);
const char *repair_errors_key(Arena *arena, const Diagnostics *errors);

#endif
