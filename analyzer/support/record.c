// A compact binary form for numbers and strings. Numbers take seven bits a byte, lowest first.
#include "support/record.h"

#include <limits.h>
#include <string.h>

enum { MORE_BYTES = 0x80, BITS_PER_BYTE = 7 };

Record record_writer(Arena *arena)
{
    return (Record){.written = {.arena = arena}};
}

Record record_reader(Arena *arena, const char *bytes, size_t size)
{
    return (Record){.written = {.arena = arena}, .next = bytes, .end = bytes + size, .is_reading = true};
}

static uint64_t damage(Record *record)
{
    record->is_damaged = true;
    record->next = record->end;
    return 0;
}

static uint64_t read_number(Record *record, uint64_t limit)
{
    uint64_t number = 0;
    for (unsigned shift = 0; record->next != record->end && shift < 64; shift += BITS_PER_BYTE) {
        unsigned char byte = (unsigned char)*record->next++;
        number |= (uint64_t)(byte % MORE_BYTES) << shift;
        if (byte < MORE_BYTES)
            return number <= limit ? number : damage(record);
    }
    return damage(record);
}

uint64_t record_number(Record *record, uint64_t number, uint64_t limit)
{
    if (record->is_reading)
        return read_number(record, limit);
    uint64_t rest = number;
    do {
        char byte = (char)(rest % MORE_BYTES + (rest >= MORE_BYTES ? MORE_BYTES : 0));
        text_append_bytes(&record->written, &byte, 1);
        rest >>= BITS_PER_BYTE;
    } while (rest);
    return number;
}

// Everything that is counted takes a byte or more, which bounds what a damaged count can allocate.
static size_t record_count(Record *record, size_t count)
{
    count = record_number(record, count, UINT_MAX);
    return record->is_reading && count > (size_t)(record->end - record->next) + 1 ? damage(record) : count;
}

static void record_bytes(Record *record, const char **string)
{
    size_t size = record_count(record, *string ? strlen(*string) + 1 : 0);
    if (record->is_reading) {
        *string = size ? text_copy_bytes(record->written.arena, record->next, size - 1) : NULL;
        record->next += size ? size - 1 : 0;
    } else if (*string) {
        text_append_bytes(&record->written, *string, size - 1);
    }
}

// Where the text next names the root, or NULL.
static const char *find_root(const char *text, const char *root)
{
    size_t length = strlen(root);
    const char *found = text && length > 1 ? strstr(text, root) : NULL;
    while (found && found[length] && found[length] != '/')
        found = strstr(found + length, root);
    return found;
}

// With a root, a string is a run of pieces, each with a flag that says whether the root follows it.
void record_optional_string(Record *record, const char **string)
{
    Text read = {.arena = record->written.arena};
    const char *rest = record->is_reading ? NULL : *string;
    while (record->root) {
        const char *found = find_root(rest, record->root);
        if (!record_number(record, found != NULL, true))
            break;
        const char *piece = found ? text_copy_bytes(read.arena, rest, (size_t)(found - rest)) : NULL;
        record_bytes(record, &piece);
        if (found)
            rest = found + strlen(record->root);
        else
            text_append(&read, "%s%s", piece ? piece : "", record->root);
    }
    record_bytes(record, &rest);
    if (record->is_reading)
        *string = read.length ? text_format(read.arena, "%s%s", read.bytes, rest ? rest : "") : rest;
}

void record_string(Record *record, const char **string)
{
    if (!*string)
        *string = "";
    record_optional_string(record, string);
    if (!*string) {
        damage(record);
        *string = "";
    }
}

void *record_items(Record *record, void *items, size_t *count, size_t item_size)
{
    *count = record_count(record, *count);
    if (!record->is_reading)
        return items;
    return *count ? arena_allocate(record->written.arena, *count * item_size) : NULL;
}

void record_strings(Record *record, StringList *strings)
{
    RECORD_VECTOR(record, *strings);
    FOR_EACH (string, *strings)
        record_string(record, string);
}

void record_location(Record *record, Location *location)
{
    record_optional_string(record, &location->path);
    RECORD_MEMBER(record, location->line, UINT_MAX);
    RECORD_MEMBER(record, location->column, UINT_MAX);
    RECORD_MEMBER(record, location->end_line, UINT_MAX);
    RECORD_MEMBER(record, location->end_column, UINT_MAX);
}
