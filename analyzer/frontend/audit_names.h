// Telling from its spelling alone that a token starts a synchronizing operation or a copy.
#ifndef TPCHECK_FRONTEND_AUDIT_NAMES_H
#define TPCHECK_FRONTEND_AUDIT_NAMES_H

#include "frontend/sources.h"
#include "support/site.h"

bool token_starts_site(const Token *name, SiteKind *kind);

#endif
