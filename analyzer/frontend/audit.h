// Counting the barriers and copies in the tokens, and telling which of them were analysed.
#ifndef TPCHECK_FRONTEND_AUDIT_H
#define TPCHECK_FRONTEND_AUDIT_H

#include "frontend/parse.h"
#include "ir/code.h"
#include "support/site.h"

typedef enum { AUDIT_BARRIER, AUDIT_COPY } AuditKind;

// Several units may see one site. Its status over a run is the least that any of them gave it.
typedef enum {
    AUDIT_CHECKED,
    AUDIT_LOST,     // an error dropped it
    AUDIT_UNUSED,   // in a macro that nothing expands, or a branch that no instantiation takes
    AUDIT_DISABLED, // the preprocessor skipped it
} AuditStatus;

typedef struct {
    Location location;
    AuditKind kind;
    AuditStatus status;
    const char *name;   // as written: "__syncthreads"
    const char *reason; // why it was not checked, with the flag or header that would help; NULL if it was
} AuditSite;

typedef VECTOR(AuditSite) AuditSites;

// The sites of all the unit's user files. Call it before parse_release(); the result lives in the arena.
AuditSites audit_unit(Arena *arena, ParsedUnit *unit, const Module *module);

CoveredSiteList audit_sites(Arena *arena, ParsedUnit *unit, const Module *module);

#endif
