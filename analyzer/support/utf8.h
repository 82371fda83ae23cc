// Showing text that may hold any bytes.
#ifndef TPCHECK_SUPPORT_UTF8_H
#define TPCHECK_SUPPORT_UTF8_H

#include <stdint.h>

#include "support/text.h"

// Reads one character and returns its size. A byte that starts no valid sequence is read as Latin-1.
size_t utf8_read(const char *bytes, size_t length, uint32_t *character);
void utf8_write(Text *text, uint32_t character);

// The string as valid UTF-8.
const char *utf8_repair(Arena *arena, const char *string);

// Whether a terminal would act on the character, or reorder text for it, rather than show it.
bool utf8_is_control(uint32_t character);

// The number of terminal cells that the character takes.
unsigned utf8_width(uint32_t character);

// Appends the character, or <U+001B> for a control character; returns the cells taken.
unsigned utf8_write_visible(Text *text, uint32_t character);

// The string, safe for a terminal and on one line.
const char *utf8_visible(Arena *arena, const char *string);

#endif
