// Asks the system for large pages under the heap, since faults on small ones take a tenth of a parse and a
// fifth of a cached run.
#ifndef TPCHECK_SUPPORT_HEAP_H
#define TPCHECK_SUPPORT_HEAP_H

#include <stddef.h>

// For about the next so many megabytes that any thread allocates.
void heap_prefer_large_pages(size_t megabytes);

#endif
