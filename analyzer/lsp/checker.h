// Checking one document for an editor. This runs in a process of its own, which a newer edit ends.
#ifndef TPCHECK_LSP_CHECKER_H
#define TPCHECK_LSP_CHECKER_H

#include "project/settings.h"

// The settings have the document as their one path, and the unsaved buffers as their files. Sends one message
// with `diagnostics` and the `files` that were read, and then one with an `action` for each code action.
void check_document(Arena *arena, const Settings *settings, const char *uri, int descriptor);

#endif
