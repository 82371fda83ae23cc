// Building, comparing and copying strings in an arena.
#ifndef TPCHECK_SUPPORT_TEXT_H
#define TPCHECK_SUPPORT_TEXT_H

#include "support/vector.h"

// A string under construction. Start with `Text text = {.arena = arena}`.
typedef struct {
    Arena *arena;
    char *bytes;
    size_t length, capacity;
} Text;

void text_append_bytes(Text *text, const char *bytes, size_t length);
void text_append(Text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));
const char *text_string(const Text *text) __attribute__((returns_nonnull));

const char *text_format(Arena *arena, const char *format, ...)
    __attribute__((format(printf, 2, 3), returns_nonnull));
char *text_copy(Arena *arena, const char *string) __attribute__((returns_nonnull));
char *text_copy_bytes(Arena *arena, const char *bytes, size_t length) __attribute__((returns_nonnull));

// "a, b and c"
const char *text_join(Arena *arena, const StringList *parts, const char *between, const char *before_last)
    __attribute__((returns_nonnull));

// NULL equals only NULL.
bool text_equal(const char *left, const char *right);
bool text_starts_with(const char *string, const char *prefix);
bool text_ends_with(const char *string, const char *suffix);

// The number of single-character edits between two strings, ignoring case; for "did you mean".
size_t text_distance(Arena *arena, const char *left, const char *right);

#endif
