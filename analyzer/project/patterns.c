// Patterns for paths, as .gitignore has them.
#include "project/patterns.h"

#include <fnmatch.h>
#include <string.h>

#include "support/path.h"
#include "support/text.h"

static void add_parts(Arena *arena, StringList *parts, const char *path)
{
    char *rest = text_copy(arena, path);
    for (const char *part; (part = strsep(&rest, "/"));)
        if (*part && !text_equal(part, "."))
            VECTOR_PUSH(arena, *parts, part);
}

// As Windows writes paths. Only what names really hold, and patterns give a meaning, can be escaped.
static const char *with_slashes(Arena *arena, const char *pattern)
{
    char *copy = text_copy(arena, pattern);
    for (char *at = copy; (at = strchr(at, '\\')); at++)
        if (!at[1] || !strchr("[]!# ", at[1]))
            *at = '/';
    return copy;
}

static bool matches(Arena *arena, const char *pattern, const StringList *names)
{
    // A pattern with no slash before its end applies at any depth.
    StringList parts = {0};
    const char *slash = strchr(pattern, '/');
    if (!slash || !slash[1])
        VECTOR_PUSH(arena, parts, "**");
    add_parts(arena, &parts, pattern);

    // Whether the parts so far can match exactly the first i names.
    bool *reached = ARENA_ARRAY(arena, bool, names->count + 1);
    reached[0] = true;
    FOR_EACH (part, parts) {
        if (text_equal(*part, "**")) {
            for (size_t i = 1; i <= names->count; i++)
                reached[i] |= reached[i - 1];
            continue;
        }
        for (size_t i = names->count; i > 0; i--)
            reached[i] = reached[i - 1] && fnmatch(*part, names->items[i - 1], 0) == 0;
        reached[0] = false;
    }
    return *pattern && memchr(reached, true, names->count + 1);
}

bool patterns_match(Arena *arena, const StringList *patterns, const char *folder, const char *path)
{
    if (!patterns->count)
        return false;
    bool is_matched = false;
    FOR_EACH (item, *patterns) {
        bool is_negative = **item == '!';
        const char *pattern = with_slashes(arena, *item + is_negative), *rest = path_below(path, folder);
        // One that leads out of the folder, or spells it out, is taken from the root.
        if (text_starts_with(pattern, "../") || path_below(pattern, folder)) {
            pattern = path_resolve(arena, folder, pattern);
            rest = path;
        }
        StringList names = {0};
        add_parts(arena, &names, rest ? rest : "");
        if (rest && matches(arena, pattern, &names))
            is_matched = !is_negative;
    }
    return is_matched;
}
