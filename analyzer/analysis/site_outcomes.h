// Working out how far the analyses got with each site of a translation unit.
#ifndef TPCHECK_ANALYSIS_SITE_OUTCOMES_H
#define TPCHECK_ANALYSIS_SITE_OUTCOMES_H

#include "analysis/unit_graphs.h"

// Which of the unit's graphs some rule has had analysed.
typedef struct {
    bool device, host;
} AnalysedSides;

// Takes the audit's sites, and adds those that only the graphs and the log show.
CoveredSiteList site_outcomes(Arena *arena, const Module *module, UnitGraphs *unit, CoveredSiteList audited,
                              AnalysedSides sides);

#endif
