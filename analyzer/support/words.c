// Splitting text into words, and finding the word that someone meant.
#include "support/words.h"

#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "support/text.h"

bool words_split(Arena *arena, const char *text, StringList *words)
{
    char quote = '\0';
    while (*text) {
        if (isspace((unsigned char)*text)) {
            text++;
            continue;
        }
        Text word = {.arena = arena};
        for (; *text && (quote || !isspace((unsigned char)*text)); text++) {
            if (*text == quote)
                quote = '\0';
            else if (!quote && (*text == '"' || *text == '\''))
                quote = *text;
            else if (*text == '\\' && text[1] && (!quote || (quote == '"' && strchr("\"\\$`", text[1]))))
                text_append_bytes(&word, ++text, 1);
            else
                text_append_bytes(&word, text, 1);
        }
        VECTOR_PUSH(arena, *words, text_string(&word));
    }
    return !quote;
}

StringList words_split_list(Arena *arena, const char *text)
{
    StringList items = {0};
    while (*text) {
        Text item = {.arena = arena};
        for (bool is_quoted = false; *text && (is_quoted || *text != ','); text++) {
            is_quoted ^= *text == '"';
            text += text_starts_with(text, "\\,");
            text_append_bytes(&item, text, 1);
        }
        text += *text == ',';
        if (item.length)
            VECTOR_PUSH(arena, items, text_string(&item));
    }
    return items;
}

const char *words_nearest(Arena *arena, const char *word, const StringList *candidates)
{
    const char *nearest = NULL;
    size_t least = SIZE_MAX;
    FOR_EACH (candidate, *candidates) {
        // A word that was cut short is as good as one slip.
        size_t distance = strlen(word) > 3 && text_starts_with(*candidate, word)
                              ? 1
                              : text_distance(arena, word, *candidate);
        if (distance < least) {
            least = distance;
            nearest = *candidate;
        }
    }
    return nearest;
}

static int compare_words(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

void words_sort(StringList *words)
{
    if (words->count)
        qsort((void *)words->items, words->count, sizeof *words->items, compare_words);
}

static bool pattern_matches(const char *pattern, const char *name, const char *end)
{
    while (name < end && *pattern != ' ' && *name == (*pattern == '?' ? ' ' : *pattern)) {
        pattern++;
        name++;
    }
    if (*pattern == '*')
        return true;
    if (*pattern != '{')
        return name == end && (*pattern == ' ' || *pattern == '\0');
    const char *rest = strchr(pattern, '}') + 1;
    for (const char *choice = pattern + 1; choice < rest;) {
        size_t length = strcspn(choice, ",}");
        if (length <= (size_t)(end - name) && memcmp(choice, name, length) == 0 &&
            pattern_matches(rest, name + length, end))
            return true;
        choice += length + 1;
    }
    return false;
}

bool words_match(const char *patterns, const char *name, size_t length)
{
    for (const char *pattern = patterns; pattern; pattern = strchr(pattern, ' ')) {
        pattern += *pattern == ' ';
        if (pattern_matches(pattern, name, name + length))
            return true;
    }
    return false;
}
