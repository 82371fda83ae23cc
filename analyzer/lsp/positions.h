// Places as the protocol has them: lines from 0, and columns in UTF-16 units from 0.
#ifndef TPCHECK_LSP_POSITIONS_H
#define TPCHECK_LSP_POSITIONS_H

#include "report/json.h"
#include "report/sources.h"

json_t *lsp_position(const SourceFile *source, const char *at);
json_t *lsp_range(const SourceFile *source, Span span);

// The place in the text; the end of its line if it lies past that.
const char *lsp_place(const SourceFile *source, const json_t *position);

bool lsp_ranges_share_line(const json_t *left, const json_t *right);

#endif
