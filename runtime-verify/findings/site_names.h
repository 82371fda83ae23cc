// How evidence names a line or a probe's site.
#ifndef TPVERIFY_FINDINGS_SITE_NAMES_H
#define TPVERIFY_FINDINGS_SITE_NAMES_H

#include "runtime-verify/findings/findings.h"

// "line 7" in the finding's own file, and "other.cuh:7" elsewhere.
const char *name_of_line(Arena *arena, const SarifFinding *finding, SourceLine line);

// By the frame that the finding names, or else by the innermost.
const char *name_of_site(Arena *arena, const SarifFinding *finding, const ProbeSite *site);

// What to add to the evidence when the site stands in for these lines, which have no such instruction; or "".
const char *note_on_moved_site(Arena *arena, const SarifFinding *finding, const ProbeSite *site,
                               const LineList *lines);

#endif
