// Splitting text into words, and finding the word that someone meant.
#ifndef TPCHECK_SUPPORT_WORDS_H
#define TPCHECK_SUPPORT_WORDS_H

#include "support/vector.h"

// Splits at blanks and removes quotes and backslashes as a shell does, but expands nothing. Returns false if
// a quote is left open; the words are added all the same.
bool words_split(Arena *arena, const char *text, StringList *words);

// Splits at commas, except in double quotes and after a backslash, as nvcc does. Empty items are left out.
StringList words_split_list(Arena *arena, const char *text);

// The candidate that takes the fewest edits; NULL only if there is none.
const char *words_nearest(Arena *arena, const char *word, const StringList *candidates);

// Whether one of the patterns, which single spaces divide, matches the whole name. In a pattern, {a,b} offers
// choices, ? stands for a space, and a * at the end for any rest.
bool words_match(const char *patterns, const char *name, size_t length);

// Sorts by bytes.
void words_sort(StringList *words);

#endif
