// Places as the protocol has them.
#include "lsp/positions.h"

#include <limits.h>

#include "support/utf8.h"

// Passes one character, and returns the UTF-16 units that it takes.
static json_int_t pass_character(const char **at, const char *end)
{
    uint32_t character = 0;
    *at += utf8_read(*at, (size_t)(end - *at), &character);
    return character > UINT16_MAX ? 2 : 1;
}

json_t *lsp_position(const SourceFile *source, const char *at)
{
    Location location = source_locate(source, NULL, at, at);
    json_int_t units = 0;
    for (const char *passed = at - (location.column - 1); passed < at;)
        units += pass_character(&passed, at);
    return json_pack("{sI sI}", "line", (json_int_t)location.line - 1, "character", units);
}

json_t *lsp_range(const SourceFile *source, Span span)
{
    return json_pack("{so so}", "start", lsp_position(source, span.bytes), "end",
                     lsp_position(source, span.bytes + span.length));
}

static json_int_t integer_at(const json_t *value, const char *path)
{
    return json_integer_value(member_at(value, path));
}

const char *lsp_place(const SourceFile *source, const json_t *position)
{
    json_int_t number = integer_at(position, "line"), units = integer_at(position, "character");
    Span line = source_line(source, number >= 0 && number < INT_MAX ? (unsigned)number + 1 : 0);
    const char *at = line.bytes, *end = at + line.length;
    while (units > 0 && at < end)
        units -= pass_character(&at, end);
    return at;
}

bool lsp_ranges_share_line(const json_t *left, const json_t *right)
{
    return integer_at(left, "start.line") <= integer_at(right, "end.line") &&
           integer_at(right, "start.line") <= integer_at(left, "end.line");
}
