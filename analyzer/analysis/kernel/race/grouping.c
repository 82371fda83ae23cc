// Judging collisions in the order of time, and listing with each race those that its barrier would order too.
#include "analysis/kernel/race/grouping.h"

#include <stdlib.h>

#include "support/text.h"

enum { MOST_CONFIRMATIONS = 32, MOST_OTHERS = 4 };

typedef struct {
    const Collision *collision;
    size_t race; // in KernelFacts.races
} Reported;
typedef VECTOR(Reported) ReportedList;

typedef struct {
    LaunchAnalysis *analysis;
    const RaceSearch *search;
    Map is_dismissed; // by mark, for this launch
    int confirmations;
} Grouping;

// Where one side is shown: in the function that holds both.
static Location place_of(const Collision *collision, const CollisionSide *side)
{
    return location_in_frame(side->access->effect, frame_in_common(collision->earlier.access->effect->frame,
                                                                   collision->later.access->effect->frame));
}

// Instantiations, launches, callers and unrolled trips all give the same pair of lines. The mark is 1 more
// than the index of their race.
static int *mark_of(LaunchAnalysis *analysis, const Collision *collision)
{
    Location one = place_of(collision, &collision->earlier), other = place_of(collision, &collision->later);
    const char *kind = text_format(analysis->scratch, "race %d %u", collision->kind == RACE_UNORDERED,
                                   one.line < other.line ? other.line : one.line);
    return analysis_mark(analysis, kind,
                         (Location){.path = one.path, .line = one.line < other.line ? one.line : other.line});
}

bool has_new_collision(LaunchAnalysis *analysis, const RaceSearch *search, TrialList trials)
{
    FOR_EACH (trial, trials)
        FOR_EACH (collision, (*trial)->shadow.collisions) {
            if (*mark_of(analysis, *collision))
                continue;
            const char *presumption = why_intended(search, *trial, *collision);
            if (!presumption)
                return true;
            check_log_presumption(search->log, presumption);
        }
    return false;
}

// At one step, a read against a write tells more than two writes, and the nearer partner more than the
// further.
static int compare_times(const void *left, const void *right)
{
    const Collision *one = *(const Collision *const *)left, *other = *(const Collision *const *)right;
    if (one->later.time != other->later.time)
        return one->later.time < other->later.time ? -1 : 1;
    if (one->earlier.writes != other->earlier.writes)
        return one->earlier.writes ? 1 : -1;
    if (one->earlier.time != other->earlier.time)
        return one->earlier.time > other->earlier.time ? -1 : 1;
    return one->earlier.access->index - other->earlier.access->index;
}

static const Reported *covering(ReportedList reported, const Collision *collision)
{
    FOR_EACH (earlier, reported) {
        const Collision *other = earlier->collision;
        bool is_between =
            collision->earlier.time < other->later.time && other->later.time <= collision->later.time;
        if ((other->kind == RACE_UNORDERED) == (collision->kind == RACE_UNORDERED) &&
            (is_between ||
             location_same_line(place_of(other, &other->later), place_of(collision, &collision->later))))
            return earlier;
    }
    return NULL;
}

static void add_other(Arena *arena, Race *race, const Effect *effect)
{
    bool is_new = !location_same_line(effect->location, race->later.effect->location) &&
                  !location_same_line(effect->location, race->earlier.effect->location);
    FOR_EACH (other, race->others)
        is_new &= !location_same_line((*other)->location, effect->location);
    if (is_new && race->others.count < MOST_OTHERS)
        VECTOR_PUSH(arena, race->others, effect);
}

static bool stands(Grouping *grouping, const Trial *trial, Collision *collision)
{
    const char *presumption = why_intended(grouping->search, trial, collision);
    if (!presumption && grouping->confirmations++ >= MOST_CONFIRMATIONS)
        return false;
    presumption = presumption ? presumption : why_unconfirmed(grouping->search, trial, collision);
    if (presumption)
        check_log_presumption(grouping->search->log, presumption);
    return !presumption;
}

// A race that shows between warps needs more than the __syncwarp() that the first pair asked for.
static void add_covered(Grouping *grouping, const Trial *trial, Collision *collision, const Reported *cover)
{
    Arena *arena = grouping->analysis->arena;
    Race *race = &grouping->analysis->facts->races.items[cover->race];
    bool widens = race->stays_in_warp && collision_spans_warps(collision);
    bool has_room = race->others.count < MOST_OTHERS && grouping->confirmations < MOST_CONFIRMATIONS / 2;
    if ((!widens && !has_room) || !stands(grouping, trial, collision))
        return;
    if (widens && race->witness.launch == grouping->analysis->launch) {
        race->stays_in_warp = false;
        find_barrier_place(grouping->search, race);
    }
    add_other(arena, race, collision->later.access->effect);
    add_other(arena, race, collision->earlier.access->effect);
}

static void add_races_of(Grouping *grouping, const Trial *trial)
{
    LaunchAnalysis *analysis = grouping->analysis;
    CollisionList collisions = trial->shadow.collisions;
    ReportedList reported = {0};
    if (collisions.count)
        qsort(collisions.items, collisions.count, sizeof(Collision *), compare_times);
    FOR_EACH (each, collisions) {
        Collision *collision = *each;
        int *mark = mark_of(analysis, collision);
        void **is_dismissed =
            map_pair_slot(analysis->scratch, &grouping->is_dismissed, mark, collision->later.access->object);
        const Reported *cover = covering(reported, collision);
        if (*is_dismissed)
            continue;
        if (cover && (!*mark || (collision_spans_warps(collision) &&
                                 analysis->facts->races.items[cover->race].stays_in_warp)))
            add_covered(grouping, trial, collision, cover);
        if (cover) {
            *mark = *mark ? *mark : (int)cover->race + 1;
            continue;
        }
        if (!*mark && !stands(grouping, trial, collision)) {
            *is_dismissed = why_intended(grouping->search, trial, collision) ? NULL : grouping;
            continue;
        }
        if (!*mark) {
            VECTOR_PUSH(analysis->arena, analysis->facts->races,
                        describe_race(analysis->arena, grouping->search, trial, collision));
            *mark = (int)analysis->facts->races.count;
        }
        VECTOR_PUSH(analysis->scratch, reported, (Reported){collision, (size_t)*mark - 1});
    }
}

bool add_races(LaunchAnalysis *analysis, const RaceSearch *search, TrialList trials)
{
    Grouping grouping = {.analysis = analysis, .search = search};
    FOR_EACH (trial, trials)
        add_races_of(&grouping, *trial);
    return grouping.confirmations <= MOST_CONFIRMATIONS;
}
