// Building, comparing and copying strings in an arena.
#include "support/text.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static char *reserve(Text *text, size_t length)
{
    if (!text->bytes || text->length + length >= text->capacity) {
        text->capacity = text->length * 2 + length + 1;
        char *grown = arena_allocate(text->arena, text->capacity);
        if (text->bytes)
            memcpy(grown, text->bytes, text->length);
        text->bytes = grown;
    }
    char *end = text->bytes + text->length;
    text->length += length;
    text->bytes[text->length] = '\0';
    return end;
}

void text_append_bytes(Text *text, const char *bytes, size_t length)
{
    char *end = reserve(text, length);
    if (length)
        memcpy(end, bytes, length);
}

__attribute__((format(printf, 2, 0))) static void append_list(Text *text, const char *format, va_list list)
{
    va_list copy;
    va_copy(copy, list);
    int length = vsnprintf(NULL, 0, format, copy);
    va_end(copy);
    if (length > 0)
        vsnprintf(reserve(text, (size_t)length), (size_t)length + 1, format, list);
}

void text_append(Text *text, const char *format, ...)
{
    va_list list;
    va_start(list, format);
    append_list(text, format, list);
    va_end(list);
}

const char *text_string(const Text *text)
{
    return text->bytes ? text->bytes : "";
}

const char *text_format(Arena *arena, const char *format, ...)
{
    Text text = {.arena = arena};
    va_list list;
    va_start(list, format);
    append_list(&text, format, list);
    va_end(list);
    return text_string(&text);
}

char *text_copy_bytes(Arena *arena, const char *bytes, size_t length)
{
    char *copy = arena_allocate(arena, length + 1);
    if (length)
        memcpy(copy, bytes, length);
    return copy;
}

char *text_copy(Arena *arena, const char *string)
{
    return text_copy_bytes(arena, string, strlen(string));
}

const char *text_join(Arena *arena, const StringList *parts, const char *between, const char *before_last)
{
    Text text = {.arena = arena};
    for (size_t i = 0; i < parts->count; i++)
        text_append(&text, "%s%s",
                    i == 0                 ? ""
                    : i + 1 < parts->count ? between
                                           : before_last,
                    parts->items[i]);
    return text_string(&text);
}

bool text_equal(const char *left, const char *right)
{
    return left == right || (left && right && strcmp(left, right) == 0);
}

bool text_starts_with(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool text_ends_with(const char *string, const char *suffix)
{
    size_t length = strlen(string), suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(string + length - suffix_length, suffix) == 0;
}

size_t text_distance(Arena *arena, const char *left, const char *right)
{
    size_t width = strlen(right);
    size_t *row = ARENA_ARRAY(arena, size_t, width + 1);
    for (size_t j = 0; j <= width; j++)
        row[j] = j;
    for (; *left; left++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= width; j++) {
            size_t best = diagonal + (tolower((unsigned char)*left) != tolower((unsigned char)right[j - 1]));
            if (row[j] + 1 < best)
                best = row[j] + 1;
            if (row[j - 1] + 1 < best)
                best = row[j - 1] + 1;
            diagonal = row[j];
            row[j] = best;
        }
    }
    return row[width];
}
