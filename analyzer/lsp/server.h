// A language server on standard input and output. docs/editors.md describes it.
#ifndef TPCHECK_LSP_SERVER_H
#define TPCHECK_LSP_SERVER_H

#include "lsp/hover.h"
#include "project/settings.h"

// Returns the exit status that the protocol asks for: 0 after a shutdown request, and otherwise 1.
int lsp_serve(const Settings *settings, CallExplainer *explain);

#endif
