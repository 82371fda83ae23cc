// Telling from its spelling alone that a token starts a synchronizing operation or a copy.
#ifndef TPCHECK_FRONTEND_AUDIT_NAMES_H
#define TPCHECK_FRONTEND_AUDIT_NAMES_H

#include "frontend/sources.h"
#include "support/site.h"

bool token_starts_site(const Token *name, SiteKind *kind);

// The name of the kernel whose definition has this `__global__`, with the `{` of its body; or NULL.
const Token *token_kernel_name(const Token *qualifier, const Token **body);

#endif
