// Cutting each job's result down to what concerns the files that were named.
#ifndef TPCHECK_PROJECT_RELEVANCE_H
#define TPCHECK_PROJECT_RELEVANCE_H

#include "project/plan.h"

// The map holds the paths of the named files. Returns false if nothing of the job is to be shown.
bool keep_what_is_relevant(Arena *arena, const Map *named, Job *job);

#endif
