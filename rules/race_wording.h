// What the rules about races within a block share: how they name the accesses and show the witness.
#ifndef TPCHECK_RULES_RACE_WORDING_H
#define TPCHECK_RULES_RACE_WORDING_H

#include "rules/kernel_wording.h"

// A warning at the later access, with the earlier one, the witness and what tpverify needs. It lacks its
// message and its help.
Finding race_finding(Arena *arena, const char *rule, const Race *race, const char *earlier_remark);

// "'tile'", or "shared memory" for what has no name.
const char *race_object(Arena *arena, const Race *race);

// "read", "write", "atomic", "copy" or "collective".
const char *access_noun(const RaceAccess *access);

// "__syncthreads()", or "__syncwarp()" when that is enough.
const char *fitting_barrier(const Race *race);

// "before line 12", with the file's name if it is not the finding's.
const char *describe_place(Arena *arena, const Finding *finding, Location place);

// Offers to insert the statement at the race's place.
void offer_statement(Arena *arena, Finding *finding, const Race *race, const char *statement);

#endif
