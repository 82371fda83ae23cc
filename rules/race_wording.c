// Wording that the rules about races within a block share.
#include "rules/race_wording.h"

#include <inttypes.h>
#include <string.h>

#include "rules/kernel_replay.h"

const char *race_object(Arena *arena, const Race *race)
{
    if (race->object)
        return text_format(arena, "'%s'", race->object);
    return race->space == SPACE_SHARED   ? "shared memory"
           : race->space == SPACE_GLOBAL ? "global memory"
                                         : "memory";
}

const char *access_noun(const RaceAccess *access)
{
    static const char *const nouns[] = {
        [ACCESS_ATOMIC] = "atomic", [ACCESS_COPY] = "copy", [ACCESS_STORAGE] = "collective"};
    return access->kind != ACCESS_PLAIN ? nouns[access->kind] : access->writes ? "write" : "read";
}

const char *fitting_barrier(const Race *race)
{
    return race->stays_in_warp ? "__syncwarp()" : "__syncthreads()";
}

const char *describe_place(Arena *arena, const Finding *finding, Location place)
{
    if (text_equal(place.path, finding->location.path))
        return text_format(arena, "before line %u", place.line);
    const char *slash = strrchr(place.path, '/');
    return text_format(arena, "before line %u of %s", place.line, slash ? slash + 1 : place.path);
}

static const char *verb_of(const RaceAccess *access)
{
    if (access->kind == ACCESS_COPY)
        return access->writes ? "copies into" : "copies from";
    return access->kind == ACCESS_STORAGE  ? "uses"
           : access->kind == ACCESS_ATOMIC ? "updates"
           : access->writes                ? "writes"
                                           : "reads";
}

static const char *describe_element(Arena *arena, const Race *race)
{
    const char *object = race_object(arena, race);
    if (race->is_scalar || race->later.kind == ACCESS_STORAGE)
        return object;
    if (race->offset < 0 || race->has_loaded_index)
        return text_format(arena, "an element of %s", object);
    if (race->size > 0 && race->offset % race->size == 0 && race->size == race->earlier.effect->size)
        return text_format(arena, "element %" PRId64 " of %s", race->offset / race->size, object);
    return text_format(arena, "byte %" PRId64 " of %s", race->offset, object);
}

static const char *describe_trip(Arena *arena, const RaceAccess *access)
{
    return access->trip ? text_format(arena, " on trip %" PRId64, access->trip) : "";
}

static void add_witness(Arena *arena, Finding *finding, const Race *race)
{
    const Witness *witness = &race->witness;
    const char *first = describe_thread(arena, witness, THREAD_FIRST),
               *second = describe_thread(arena, witness, THREAD_SECOND);
    VECTOR_PUSH(arena, finding->witness, describe_setting(arena, witness, false));
    VECTOR_PUSH(arena, finding->witness,
                text_format(arena, "%s %s %s%s, and %s %s %s%s%s", first, verb_of(&race->earlier),
                            describe_element(arena, race), describe_trip(arena, &race->earlier), second,
                            race->kind == RACE_EARLY_SIGNAL ? "signals" : verb_of(&race->later),
                            race->kind == RACE_EARLY_SIGNAL ? "meanwhile" : "it",
                            describe_trip(arena, &race->later),
                            race->has_loaded_index ? ", given the right data" : ""));
    if (race->assumes_block)
        VECTOR_PUSH(arena, finding->witness,
                    "the block's shape is assumed; no other that fits the kernel was seen to avoid this");
}

// The finding stands in the function that holds both accesses, or the calls that make them: a helper that
// only loads serves other memory too, and a barrier between two calls goes in their caller.
Finding race_finding(Arena *arena, const char *rule, const Race *race, const char *earlier_remark)
{
    const Effect *earlier = race->earlier.effect;
    Effect later = *race->later.effect;
    later.frame = frame_in_common(earlier->frame, later.frame);
    later.location = location_in_frame(race->later.effect, later.frame);
    Finding finding = kernel_finding(arena, rule, LEVEL_WARNING, &later, race->witness.launch);
    add_remark(arena, &finding, race->later.effect->location, false,
               text_format(arena, "the %s itself is here", access_noun(&race->later)));
    add_remark(arena, &finding, location_in_frame(earlier, later.frame), true, earlier_remark);
    if (earlier->frame != later.frame)
        add_remark(arena, &finding, earlier->location, false,
                   text_format(arena, "that %s itself is here", access_noun(&race->earlier)));
    FOR_EACH (other, race->others)
        add_remark(arena, &finding, (*other)->location, false, "this access races across the same place");
    add_witness(arena, &finding, race);
    finding.replay = race_replay(arena, race);
    return finding;
}

void offer_statement(Arena *arena, Finding *finding, const Race *race, const char *statement)
{
    add_fix(arena, finding, text_format(arena, "insert %s", statement),
            (Edit){.kind = EDIT_BEFORE_STATEMENT,
                   .location = race->place ? *race->place : finding->location,
                   .text = text_format(arena, "%s;", statement)});
}
