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
    char bytes[sizeof number * CHAR_BIT / BITS_PER_BYTE + 1];
    size_t count = 0;
    do {
        bytes[count++] = (char)(rest % MORE_BYTES + (rest >= MORE_BYTES ? MORE_BYTES : 0));
        rest >>= BITS_PER_BYTE;
    } while (rest);
    text_append_bytes(&record->written, bytes, count);
    return number;
}

// Everything that is counted takes a byte or more, which bounds what a damaged count can allocate.
static size_t record_count(Record *record, size_t count)
{
    count = record_number(record, count, UINT_MAX);
    return record->is_reading && count > (size_t)(record->end - record->next) + 1 ? damage(record) : count;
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

// With a root, a string is a run of pieces, each with a flag that says whether the root follows it. A piece's
// count is one more than its length, and 0 for NULL.
static void write_pieces(Record *record, const char *rest)
{
    for (bool has_root = true; has_root;) {
        const char *found = record->root ? find_root(rest, record->root) : NULL;
        has_root = record->root && record_number(record, found != NULL, true);
        size_t length = found ? (size_t)(found - rest) : rest ? strlen(rest) : 0;
        record_count(record, rest ? length + 1 : 0);
        text_append_bytes(&record->written, rest ? rest : "", length);
        rest = found ? found + strlen(record->root) : NULL;
    }
}

// Returns the string's size, which is 0 for NULL. Without a buffer it only measures.
static size_t read_pieces(Record *record, char *buffer)
{
    for (size_t length = 0;;) {
        bool has_root = record->root && record_number(record, 0, true);
        size_t count = record_count(record, 0), piece = count ? count - 1 : 0;
        size_t root = has_root ? strlen(record->root) : 0;
        if (buffer)
            memcpy(mempcpy(buffer + length, record->next, piece), has_root ? record->root : "", root);
        record->next += piece;
        length += piece + root;
        if (!has_root)
            return length || count ? length + 1 : 0;
    }
}

// A finding's source text names the root hundreds of times, so it is measured first and copied once.
void record_optional_string(Record *record, const char **string)
{
    if (!record->is_reading) {
        write_pieces(record, *string);
        return;
    }
    Record ahead = *record;
    size_t size = read_pieces(&ahead, NULL);
    char *buffer = size ? arena_allocate(record->written.arena, size) : NULL;
    read_pieces(record, buffer);
    *string = buffer;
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
