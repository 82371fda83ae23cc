// The text of the user's files, read once.
#include "report/sources.h"

#include "support/source_text.h"
#include "support/utf8.h"

Source *source_create(Arena *arena, const char *text, size_t size)
{
    Source *source = ARENA_NEW(arena, Source);
    source->text = text;
    source->size = size;
    VECTOR_PUSH(arena, source->line_starts, 0);
    for (size_t at = 0; at < size; at++)
        if (text[at] == '\n' || (text[at] == '\r' && (at + 1 == size || text[at + 1] != '\n')))
            VECTOR_PUSH(arena, source->line_starts, at + 1);
    return source;
}

Source *sources_get(Sources *sources, const char *path)
{
    Source *source = map_get_text(&sources->files, path);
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

Span source_line(const Source *source, unsigned line)
{
    if (line == 0 || line > source->line_starts.count)
        return (Span){source->text + source->size, 0};
    size_t start = source->line_starts.items[line - 1];
    size_t end = line < source->line_starts.count ? source->line_starts.items[line] : source->size;
    while (end > start && (source->text[end - 1] == '\n' || source->text[end - 1] == '\r'))
        end--;
    return (Span){source->text + start, end - start};
}

static const char *position(const Source *source, unsigned line, unsigned column)
{
    Span span = source_line(source, line);
    size_t offset = column ? column - 1 : 0;
    return span.bytes + (offset < span.length ? offset : span.length);
}

Span source_span(const Source *source, Location location)
{
    const char *start = position(source, location.line, location.column);
    const char *end = location.end_line ? position(source, location.end_line, location.end_column) : start;
    if (end <= start) {
        Span line = source_line(source, location.line);
        end = line.bytes + line.length;
    }
    return (Span){start, (size_t)(end - start)};
}

static unsigned character_column(const Source *source, unsigned line, unsigned column)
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

Location sources_in_characters(Sources *sources, Location location)
{
    const Source *source = sources_get(sources, location.path);
    location.line = location.line ? location.line : 1;
    location.column = character_column(source, location.line, location.column);
    location.end_column = character_column(source, location.end_line, location.end_column);
    if (location.end_line < location.line ||
        (location.end_line == location.line && location.end_column <= location.column)) {
        location.end_line = location.line;
        location.end_column = location.column + 1;
    }
    return location;
}
