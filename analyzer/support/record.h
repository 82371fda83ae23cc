// A compact binary form for numbers and strings of any bytes.
//
// One function describes a structure for both directions: it hands each member to record_number or
// record_string, which write it or fill it in. Reading damaged bytes gives zeros and sets is_damaged.
#ifndef TPCHECK_SUPPORT_RECORD_H
#define TPCHECK_SUPPORT_RECORD_H

#include <stdint.h>

#include "support/location.h"
#include "support/text.h"

typedef struct {
    Text written;
    const char *next, *end;
    const char *root; // if set, strings are stored without this folder, and read with it
    bool is_reading, is_damaged;
} Record;

Record record_writer(Arena *arena);
Record record_reader(Arena *arena, const char *bytes, size_t size);

// Returns the number written or read, which is at most the limit.
uint64_t record_number(Record *record, uint64_t number, uint64_t limit);

// A NULL string is damage, unless it is optional.
void record_string(Record *record, const char **string);
void record_optional_string(Record *record, const char **string);
void record_strings(Record *record, StringList *strings);
void record_location(Record *record, Location *location);

#define RECORD_MEMBER(record, member, limit)                                                                 \
    ((member) = (__typeof__(member))record_number(record, (uint64_t)(member), limit))

// Writes a vector's length, or gives it the length read; its items are the caller's to describe.
void *record_items(Record *record, void *items, size_t *count, size_t item_size);
#define RECORD_VECTOR(record, vector)                                                                        \
    ((vector).items = (__typeof__((vector).items))record_items(record, (void *)(vector).items,               \
                                                               &(vector).count, sizeof *(vector).items))

#endif
