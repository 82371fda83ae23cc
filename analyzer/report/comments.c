// Finding the comments in C++ source, which takes knowing where its literals are.
#include "report/comments.h"

#include <ctype.h>
#include <string.h>

static bool is_line_end(char character)
{
    return character == '\n' || character == '\r';
}

static const char *after(const char *at, const char *end, const char *wanted, size_t length)
{
    const char *found = memmem(at, (size_t)(end - at), wanted, length);
    return found ? found + length : end;
}

// An unclosed literal ends with its line, so that an apostrophe in disabled text hides no more than that.
static const char *skip_quoted(const char *at, const char *end)
{
    char quote = *at++;
    while (at < end && *at != quote && !is_line_end(*at))
        at += *at == '\\' && at + 1 < end ? 2 : 1;
    return at < end ? at + 1 : end;
}

static const char *skip_raw_string(const char *quote, const char *end)
{
    enum { LONGEST_DELIMITER = 16 };
    char closing[LONGEST_DELIMITER + 2] = ")";
    size_t length = 1;
    const char *at = quote + 1;
    while (at < end && *at != '(' && length <= LONGEST_DELIMITER)
        closing[length++] = *at++;
    if (at == end || *at != '(')
        return skip_quoted(quote, end);
    closing[length++] = '"';
    return after(at, end, closing, length);
}

// A name or a number. Only a number holds apostrophes, as digit separators.
static const char *skip_word(const char *at, const char *end)
{
    bool is_number = isdigit((unsigned char)*at);
    while (at < end && (isalnum((unsigned char)*at) || *at == '_' || (is_number && *at == '\'')))
        at++;
    return at < end && *at == '"' && at[-1] == 'R' ? skip_raw_string(at, end) : at;
}

Span next_comment(Span text, size_t offset)
{
    const char *at = text.bytes + offset, *end = text.bytes + text.length;
    while (at < end) {
        if (*at == '/' && at + 1 < end && at[1] == '*')
            return (Span){at, (size_t)(after(at + 2, end, "*/", 2) - at)};
        if (*at == '/' && at + 1 < end && at[1] == '/') {
            const char *stop = at;
            while (stop < end && !is_line_end(*stop))
                stop++;
            return (Span){at, (size_t)(stop - at)};
        }
        if (*at == '"' || *at == '\'')
            at = skip_quoted(at, end);
        else
            at = isalnum((unsigned char)*at) || *at == '_' ? skip_word(at, end) : at + 1;
    }
    return (Span){end, 0};
}
