// Showing text that may hold any bytes.
#include "support/utf8.h"

#include <locale.h>
#include <string.h>
#include <wchar.h>

size_t utf8_read(const char *bytes, size_t length, uint32_t *character)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    unsigned char first = (unsigned char)bytes[0];
    *character = first;
    size_t size = 1 + (size_t)(first >= 0xC0) + (first >= 0xE0) + (first >= 0xF0);
    if (size == 1 || size > length || first > 0xF4)
        return 1;
    uint32_t value = first & (0xFFU >> (size + 1));
    for (size_t i = 1; i < size; i++) {
        if (((unsigned char)bytes[i] & 0xC0) != 0x80)
            return 1;
        value = value << 6 | ((unsigned char)bytes[i] & 0x3F);
    }
    if (value < least[size] || value > 0x10FFFF || (value >= 0xD800 && value <= 0xDFFF))
        return 1;
    *character = value;
    return size;
}

void utf8_write(Text *text, uint32_t character)
{
    static const unsigned char marks[] = {0, 0, 0xC0, 0xE0, 0xF0};
    size_t size = 1 + (size_t)(character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    char bytes[4];
    for (size_t i = size - 1; i > 0; i--, character >>= 6)
        bytes[i] = (char)(0x80 | (character & 0x3F));
    bytes[0] = (char)(marks[size] | character);
    text_append_bytes(text, bytes, size);
}

const char *utf8_repair(Arena *arena, const char *string)
{
    Text text = {.arena = arena};
    for (size_t at = 0, length = strlen(string); at < length;) {
        uint32_t character = 0;
        at += utf8_read(string + at, length - at, &character);
        utf8_write(&text, character);
    }
    return text_string(&text);
}

bool utf8_is_control(uint32_t character)
{
    return character < 0x20 || (character >= 0x7F && character < 0xA0) || character == 0x61C ||
           character == 0x200E || character == 0x200F || (character >= 0x2028 && character <= 0x202E) ||
           (character >= 0x2066 && character <= 0x2069);
}

unsigned utf8_width(uint32_t character)
{
    enum { FIRST_COMBINING = 0x300 };
    if (character < FIRST_COMBINING)
        return 1;
    // The output is UTF-8 whatever the user's locale, so the widths must not depend on it.
    locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    if (!unicode)
        return 1;
    locale_t before = uselocale(unicode);
    int width = wcwidth((wchar_t)character);
    uselocale(before);
    freelocale(unicode);
    return width < 0 ? 1 : (unsigned)width;
}

unsigned utf8_write_visible(Text *text, uint32_t character)
{
    if (!utf8_is_control(character)) {
        utf8_write(text, character);
        return utf8_width(character);
    }
    size_t before = text->length;
    text_append(text, "<U+%04X>", character);
    return (unsigned)(text->length - before);
}

const char *utf8_visible(Arena *arena, const char *string)
{
    Text text = {.arena = arena};
    for (size_t at = 0, length = strlen(string); at < length;) {
        uint32_t character = 0;
        at += utf8_read(string + at, length - at, &character);
        if (utf8_is_control(character))
            utf8_write_visible(&text, character);
        else
            utf8_write(&text, character);
    }
    return text_string(&text);
}
