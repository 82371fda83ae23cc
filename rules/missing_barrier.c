// The rule missing-barrier: two threads of a block touch the same bytes, one writes, and nothing orders them.
#include "rules/race_wording.h"

static const char *describe_problem(Arena *arena, const Race *race)
{
    const char *object = race_object(arena, race);
    const char *other = race->stays_in_warp ? "another lane of the warp" : "another thread";
    if (race->kind == RACE_EARLY_SIGNAL)
        return text_format(arena, "this signals that work is done while %s may not have written %s yet",
                           other, object);
    if (race->later.kind == ACCESS_STORAGE)
        return text_format(arena, "this collective uses %s while %s may still be using it", object, other);
    if (!race->earlier.writes)
        return text_format(arena, "this %s %s while %s may still be reading it",
                           race->later.kind == ACCESS_ATOMIC ? "updates" : "overwrites", object, other);
    if (!race->later.writes)
        return text_format(arena, "this reads %s before %s is sure to have written it", object, other);
    if (race->later.kind == ACCESS_ATOMIC)
        return text_format(arena, "this updates %s before %s is sure to have written it", object, other);
    return text_format(arena, "this writes %s while %s may still be writing it", object, other);
}

static const char *advise(Arena *arena, const Finding *finding, const Race *race)
{
    const char *barrier = fitting_barrier(race);
    const char *why =
        race->stays_in_warp ? "; lanes do not run in step, and shuffles and volatile order nothing" : "";
    if (race->place)
        return text_format(arena, "call %s %s%s", barrier, describe_place(arena, finding, *race->place), why);
    if (race->is_one_place)
        return "use an atomic, or let one thread do this; no barrier can order threads within one statement";
    if (location_same_line(
            location_in_frame(race->earlier.effect,
                              frame_in_common(race->earlier.effect->frame, race->later.effect->frame)),
            finding->location))
        return text_format(arena,
                           "read into a variable, call %s where all threads reach it, and then write%s",
                           barrier, why);
    return text_format(arena,
                       "split the branch or loop between the two, and call %s where all threads reach it%s",
                       barrier, why);
}

void check_missing_barrier(RuleContext *context)
{
    Arena *arena = context->arena;
    FOR_EACH (race, kernel_facts(context)->races) {
        if (race->kind != RACE_UNORDERED && race->kind != RACE_EARLY_SIGNAL)
            continue;
        Finding finding = race_finding(
            arena, "missing-barrier", race,
            text_format(arena, "no barrier lies between this %s and it", access_noun(&race->earlier)));
        finding.message = describe_problem(arena, race);
        finding.help = advise(arena, &finding, race);
        if (race->place)
            offer_statement(arena, &finding, race, fitting_barrier(race));
        VECTOR_PUSH(arena, context->findings, finding);
    }
}
