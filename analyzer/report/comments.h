// Finding the comments in C++ source.
#ifndef TPCHECK_REPORT_COMMENTS_H
#define TPCHECK_REPORT_COMMENTS_H

#include "report/sources.h"

// The first comment from the offset on, with its markers; or an empty span at the end of the text.
Span next_comment(Span text, size_t offset);

#endif
