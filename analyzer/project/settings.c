// Reading the values that the command line and .tpcheck.yaml share.
#include "project/settings.h"

#include "support/words.h"

const char *const fail_on_names[] = {"error", "warning", "note", "never", NULL};
const char *const sync_debug_names[] = {"default", "warn", "error", NULL};

bool choice_read(const char *const *names, const char *word, Choice *choice)
{
    for (int i = 0; names[i]; i++)
        if (text_equal(names[i], word) || (names == sync_debug_names && word[0] == '0' + i && !word[1])) {
            *choice = (Choice){true, i};
            return true;
        }
    return false;
}

const char *choice_describe(Arena *arena, const char *const *names)
{
    Text text = {.arena = arena};
    text_append(&text, "%s", names[0]);
    for (size_t i = 1; names[i]; i++)
        text_append(&text, "%s%s", names[i + 1] ? ", " : " or ", names[i]);
    return text_string(&text);
}

int choice_first(Choice strongest, Choice next, int otherwise)
{
    if (strongest.is_set)
        return strongest.value;
    return next.is_set ? next.value : otherwise;
}

const char *describe_unknown_rule(Arena *arena, const char *name)
{
    StringList ids = {0};
    for (const Rule *rule = rules; rule->id; rule++)
        VECTOR_PUSH(arena, ids, rule->id);
    return text_format(arena, "no rule is named '%s'; did you mean '%s'?", name,
                       words_nearest(arena, name, &ids));
}
