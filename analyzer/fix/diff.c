// The lines in which two texts differ.
#include "fix/diff.h"

#include <string.h>

#include "support/utf8.h"

enum { CONTEXT_LINES = 3 };

// Nothing after the last ending is no line.
static size_t count_lines(const SourceFile *source)
{
    return source->line_starts.count - (VECTOR_LAST(source->line_starts) == source->size);
}

Span diff_span(const SourceFile *source, size_t start, size_t end)
{
    const char *first = source_line(source, (unsigned)start + 1).bytes;
    return (Span){first, (size_t)(source_line(source, (unsigned)end + 1).bytes - first)};
}

static bool lines_agree(const SourceFile *old, size_t old_start, const SourceFile *new, size_t new_start,
                        size_t count)
{
    Span left = diff_span(old, old_start, old_start + count),
         right = diff_span(new, new_start, new_start + count);
    return left.length == right.length && memcmp(left.bytes, right.bytes, left.length) == 0;
}

// The nearest place where two lines agree again, or else both texts end.
static LineChange change_from(const SourceFile *old, size_t old_start, const SourceFile *new,
                              size_t new_start)
{
    for (size_t distance = 1;; distance++)
        for (size_t removed = 0; removed <= distance; removed++) {
            LineChange change = {old_start, old_start + removed, new_start, new_start + distance - removed};
            if (change.old_end <= count_lines(old) && change.new_end <= count_lines(new) &&
                lines_agree(old, change.old_end, new, change.new_end, 2))
                return change;
        }
}

// Lines that agree alone, between changes, are taken out of them.
static void add_change(Arena *arena, const SourceFile *old, const SourceFile *new, LineChange change,
                       LineChangeList *changes)
{
    for (size_t i = change.old_start; i < change.old_end; i++)
        for (size_t j = change.new_start; j < change.new_end; j++)
            if (lines_agree(old, i, new, j, 1)) {
                if (i > change.old_start || j > change.new_start)
                    VECTOR_PUSH(arena, *changes, (LineChange){change.old_start, i, change.new_start, j});
                change.old_start = i + 1;
                change.new_start = j + 1;
                break;
            }
    if (change.old_start < change.old_end || change.new_start < change.new_end)
        VECTOR_PUSH(arena, *changes, change);
}

LineChangeList diff_lines(Arena *arena, const SourceFile *old, const SourceFile *new)
{
    LineChangeList changes = {0};
    for (size_t i = 0, j = 0; i < count_lines(old) || j < count_lines(new);) {
        LineChange passed = {i, i + 1, j, j + 1};
        if (!lines_agree(old, i, new, j, 1))
            add_change(arena, old, new, passed = change_from(old, i, new, j), &changes);
        i = passed.old_end;
        j = passed.new_end;
    }
    return changes;
}

static void write_lines(Text *text, char mark, const SourceFile *source, size_t start, size_t end)
{
    for (size_t line = start; line < end; line++) {
        Span span = diff_span(source, line, line + 1);
        text_append_bytes(text, &mark, 1);
        text_append_bytes(text, span.bytes, span.length);
        if (span.bytes[span.length - 1] != '\n')
            text_append(text, "\n%s",
                        line + 1 == count_lines(source) ? "\\ No newline at end of file\n" : "");
    }
}

static void write_hunk(Text *text, const SourceFile *old, const SourceFile *new, const LineChange *first,
                       const LineChange *last)
{
    size_t before = first->old_start < CONTEXT_LINES ? first->old_start : CONTEXT_LINES,
           after = count_lines(old) - last->old_end;
    after = after < CONTEXT_LINES ? after : CONTEXT_LINES;
    size_t done = first->old_start - before;
    text_append(text, "@@ -%zu,%zu +%zu,%zu @@\n", done + 1, last->old_end + after - done,
                first->new_start - before + 1, last->new_end + after - first->new_start + before);
    for (const LineChange *change = first; change <= last; done = change++->old_end) {
        write_lines(text, ' ', old, done, change->old_start);
        write_lines(text, '-', old, change->old_start, change->old_end);
        write_lines(text, '+', new, change->new_start, change->new_end);
    }
    write_lines(text, ' ', old, done, done + after);
}

void diff_write(Text *text, const char *name, const SourceFile *old, const SourceFile *new)
{
    LineChangeList changes = diff_lines(text->arena, old, new);
    name = utf8_visible(text->arena, name);
    // The tab ends a name that has spaces.
    const char *tab = strchr(name, ' ') ? "\t" : "";
    if (changes.count)
        text_append(text, "--- a/%s%s\n+++ b/%s%s\n", name, tab, name, tab);
    for (size_t first = 0, last = 0; first < changes.count; first = ++last) {
        while (last + 1 < changes.count &&
               changes.items[last + 1].old_start <= changes.items[last].old_end + 2 * CONTEXT_LINES)
            last++;
        write_hunk(text, old, new, &changes.items[first], &changes.items[last]);
    }
}
