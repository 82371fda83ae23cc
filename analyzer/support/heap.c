// Tunes glibc's allocator; with any other it does nothing.
#include "support/heap.h"

#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

void heap_prefer_large_pages(size_t megabytes)
{
#ifdef M_ARENA_MAX
    enum { MEGABYTE = 1024 * 1024, LARGE_PAGE = 2 * MEGABYTE, PADDING = 16 };
    // A second thread's heap would grow a page at a time.
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_TOP_PAD, PADDING * MEGABYTE);
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, (int)(megabytes + 2 * PADDING) * MEGABYTE);
    char *reserve = malloc(megabytes * MEGABYTE);
    if (reserve)
        madvise(reserve + (LARGE_PAGE - (uintptr_t)reserve % LARGE_PAGE), megabytes * MEGABYTE - LARGE_PAGE,
                MADV_HUGEPAGE);
    free(reserve);
#else
    (void)megabytes;
#endif
}
