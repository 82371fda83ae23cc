// The text of the user's files, read once.
#include "report/sources.h"

#include "support/source_text.h"
#include "support/utf8.h"

SourceFile *source_create(Arena *arena, const char *text, size_t size)
{
    SourceFile *source = ARENA_NEW(arena, SourceFile);
    source->text = text;
    source->size = size;
    VECTOR_PUSH(arena, source->line_starts, 0);
    for (size_t at = 0; at < size; at++)
        if (text[at] == '\n' || (text[at] == '\r' && (at + 1 == size || text[at + 1] != '\n')))
            VECTOR_PUSH(arena, source->line_starts, at + 1);
    return source;
}

SourceFile *sources_get(SourceFiles *sources, const char *path)
{
    SourceFile *source = map_get_text(&sources->files, path);
    if (source)
        return source;
    SourceText text = {0};
    const char *error = NULL;
    if (!file_source_read(sources->origin, sources->arena, path, &text, &error))
        text = (SourceText){.bytes = ""};
    source = source_create(sources->arena, text.bytes, text.size);
    map_put_text(sources->arena, &sources->files, path, source);
    return source;
}

const Tokens *source_tokens(Arena *arena, SourceFile *source)
{
    if (!source->tokens.code.count)
        source->tokens = tokens_read(arena, source->text, source->size);
    return &source->tokens;
}

static void find_line(const SourceFile *source, const char *at, unsigned *line, unsigned *column)
{
    size_t offset = (size_t)(at - source->text), low = 0, high = source->line_starts.count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(source->line_starts.items[middle] <= offset ? &low : &high) = middle;
    }
    *line = (unsigned)low + 1;
    *column = (unsigned)(offset - source->line_starts.items[low]) + 1;
}

Location source_locate(const SourceFile *source, const char *path, const char *start, const char *end)
{
    Location location = {.path = path};
    find_line(source, start, &location.line, &location.column);
    find_line(source, end, &location.end_line, &location.end_column);
    return location;
}

Span source_line(const SourceFile *source, unsigned line)
{
    if (line == 0 || line > source->line_starts.count)
        return (Span){source->text + source->size, 0};
    size_t start = source->line_starts.items[line - 1];
    size_t end = line < source->line_starts.count ? source->line_starts.items[line] : source->size;
    while (end > start && (source->text[end - 1] == '\n' || source->text[end - 1] == '\r'))
        end--;
    return (Span){source->text + start, end - start};
}

const char *source_position(const SourceFile *source, unsigned line, unsigned column)
{
    Span span = source_line(source, line);
    size_t offset = column ? column - 1 : 0;
    return span.bytes + (offset < span.length ? offset : span.length);
}

Span source_span(const SourceFile *source, Location location)
{
    const char *start = source_position(source, location.line, location.column);
    const char *end =
        location.end_line ? source_position(source, location.end_line, location.end_column) : start;
    if (end <= start) {
        Span line = source_line(source, location.line);
        end = line.bytes + line.length;
    }
    return (Span){start, (size_t)(end - start)};
}

unsigned source_character_column(const SourceFile *source, unsigned line, unsigned column)
{
    Span span = source_line(source, line);
    unsigned result = column ? column : 1;
    for (size_t at = 0; at < span.length && at + 1 < column;) {
        uint32_t character = 0;
        size_t size = utf8_read(span.bytes + at, span.length - at, &character);
        at += size;
        if (at < column)
            result -= (unsigned)size - 1;
    }
    return result;
}

unsigned source_byte_column(const SourceFile *source, unsigned line, unsigned column)
{
    Span span = source_line(source, line);
    size_t at = 0;
    for (uint32_t character = 0; column > 1 && at < span.length; column--)
        at += utf8_read(span.bytes + at, span.length - at, &character);
    return (unsigned)at + column;
}

Location sources_in_characters(SourceFiles *sources, Location location)
{
    const SourceFile *source = sources_get(sources, location.path);
    location.line = location.line ? location.line : 1;
    location.column = source_character_column(source, location.line, location.column);
    location.end_column = source_character_column(source, location.end_line, location.end_column);
    if (location.end_line < location.line ||
        (location.end_line == location.line && location.end_column <= location.column)) {
        location.end_line = location.line;
        location.end_column = location.column + 1;
    }
    return location;
}
