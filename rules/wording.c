// Remarks, call chains and replay data, as every rule adds them.
#include "rules/wording.h"

#include <stdlib.h>

#include "support/text.h"

void add_remark(Arena *arena, Finding *finding, Location location, bool is_cause, const char *message)
{
    FOR_EACH (remark, finding->remarks)
        if (location_same_line(remark->location, location) && text_equal(remark->message, message))
            return;
    if (location.path && (is_cause || location_compare(location, finding->location) != 0))
        VECTOR_PUSH(arena, finding->remarks, (Remark){location, message, is_cause});
}

void add_calls(Arena *arena, Finding *finding, const Frame *frame)
{
    if (!frame->caller)
        return;
    add_calls(arena, finding, frame->caller);
    const char *callee =
        frame->function->is_lambda ? "the lambda" : text_format(arena, "'%s'", frame->function->name);
    if (frame->call && frame->call->path)
        VECTOR_PUSH(
            arena, finding->calls,
            (Remark){.location = *frame->call, .message = text_format(arena, "%s is called here", callee)});
}

Fix *add_fix(Arena *arena, Finding *finding, const char *description, Edit edit)
{
    Fix fix = {.description = description};
    VECTOR_PUSH(arena, fix.edits, edit);
    VECTOR_PUSH(arena, finding->fixes, fix);
    return &VECTOR_LAST(finding->fixes);
}

const char *finish_replay(Arena *arena, json_t *replay, const char *kind, ReplaySiteList sites)
{
    json_t *list = json_array();
    FOR_EACH (site, sites)
        if (site->location.path)
            json_array_append_new(list, json_pack("{sssssisi}", "role", site->role, "file",
                                                  site->location.path, "line", (int)site->location.line,
                                                  "column", (int)site->location.column));
    json_object_set_new(replay, "kind", json_string(kind));
    json_object_set_new(replay, "sites", list);
    char *dumped = json_dumps(replay, JSON_COMPACT);
    const char *text = dumped ? text_copy(arena, dumped) : NULL;
    free(dumped);
    json_decref(replay);
    return text;
}
