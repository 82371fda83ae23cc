// The stored form of an outline.
#include <string.h>

#include "link/outline.h"

// Arrays with no pointers are stored as they are, since every run reads those of the whole repository.
static void *record_array(Record *record, void *items, size_t *count, size_t item_size)
{
    items = record_items(record, items, count, item_size);
    size_t size = *count * item_size;
    if (!record->is_reading && size) {
        text_append_bytes(&record->written, items, size);
    } else if (size > (size_t)(record->end - record->next)) {
        record->is_damaged = true;
        *count = 0;
    } else if (size) {
        memcpy(items, record->next, size);
        record->next += size;
    }
    return items;
}

#define RECORD_ARRAY(record, vector)                                                                         \
    ((vector).items = record_array(record, (vector).items, &(vector).count, sizeof *(vector).items))

void record_outline(Record *record, Outline *outline)
{
    RECORD_MEMBER(record, outline->is_unreadable, true);
    RECORD_MEMBER(record, outline->mentions_cuda, true);
    RECORD_MEMBER(record, outline->hints_at_cuda, true);
    RECORD_MEMBER(record, outline->has_main, true);
    RECORD_MEMBER(record, outline->has_conditions, true);
    RECORD_MEMBER(record, outline->computes_with_architecture, true);
    record_strings(record, &outline->includes);
    RECORD_ARRAY(record, outline->definitions);
    RECORD_ARRAY(record, outline->uses);
    RECORD_ARRAY(record, outline->declarations);
    RECORD_ARRAY(record, outline->wrappers);
}
