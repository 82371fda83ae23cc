// Files with fixes applied in memory, and how their findings compare with those from before.
#ifndef TPCHECK_RUN_DRAFT_H
#define TPCHECK_RUN_DRAFT_H

#include "run/check.h"

typedef struct {
    const char *path;
    Span before, after; // as source text
} MendedFile;
typedef VECTOR(MendedFile) MendedFileList;

// What tells a finding from the others while the text around it moves.
typedef struct {
    const char *rule;
    Level level;
    Location location, cause;
} FindingKey;
typedef VECTOR(FindingKey) FindingKeyList;

// The files with some fixes applied, and what checking them gave.
typedef struct {
    MendedFileList files;
    StringList descriptions;
    FindingKeyList goals;   // the findings to mend, where they now are
    FindingKeyList allowed; // what the files had before the fix that is being tried
    CheckRun run;           // its project is NULL until it is checked
} MendDraft;

FindingKey finding_key(const Finding *finding);

// Where the findings are once the fix is applied to the report's files.
FindingKeyList finding_keys_follow(Report *report, const TextFix *fix, FindingKeyList keys);

// A draft, not yet checked, with one more fix.
MendDraft draft_apply(Arena *arena, const MendDraft *draft, const TextFix *fix);

// The warning or error with that key, or one that is not allowed; or NULL.
const Result *draft_find(const MendDraft *draft, FindingKey key);
const Result *draft_find_gain(const MendDraft *draft);

// Copies a later draft, but for its check, into the arena.
void draft_keep(Arena *arena, const MendDraft *draft, MendDraft *kept);

// A finding also goes away when its code no longer parses, or can no longer be decided.
bool check_shows_less(const CheckRun *now, const CheckRun *before);

#endif
