// Judging collisions in the order of time, and listing with each race those that its barrier would order too.
#include "analysis/kernel/race/grouping.h"

#include <stdlib.h>

#include "support/text.h"

enum { MOST_CONFIRMATIONS = 32, MOST_DISMISSALS = 3, MOST_OTHERS = 4 };

// What the unit has made of a pair of lines so far.
typedef struct {
    int *race; // 1 more than its index, or 0
    int *dismissals;
} PairHistory;

typedef struct {
    const Collision *collision;
    size_t race; // in KernelFacts.races
} Reported;
typedef VECTOR(Reported) ReportedList;

typedef struct {
    LaunchAnalysis *analysis;
    const BlockRaceSearch *search;
    int confirmations;
} Grouping;

// Where one side is shown: in the function that holds both.
static Location place_of(const Collision *collision, const CollisionSide *side)
{
    return location_in_frame(side->access->effect, frame_in_common(collision->earlier.access->effect->frame,
                                                                   collision->later.access->effect->frame));
}

// Instantiations, launches, callers and unrolled trips all give the same pair of lines.
static PairHistory history_of(LaunchAnalysis *analysis, const Collision *collision)
{
    Location one = place_of(collision, &collision->earlier), other = place_of(collision, &collision->later);
    Location first = {.path = one.path, .line = one.line < other.line ? one.line : other.line};
    unsigned last = one.line < other.line ? other.line : one.line;
    const MemoryObject *object = collision->later.access->object;
    const char *pair = text_format(analysis->scratch, "race %d %u", collision->kind == RACE_UNORDERED, last);
    const char *dismissed =
        text_format(analysis->scratch, "no %s %u %s", pair, analysis->launch->graph->function->location.line,
                    object && object->name ? object->name : "");
    return (PairHistory){analysis_mark(analysis, pair, first), analysis_mark(analysis, dismissed, first)};
}

// A race that shows between warps needs more than the __syncwarp() that an earlier example asked for.
static bool is_news(const LaunchAnalysis *analysis, PairHistory history, const Collision *collision)
{
    if (*history.dismissals >= MOST_DISMISSALS)
        return false;
    return !*history.race || (collision_spans_warps(collision) &&
                              analysis->facts->races.items[*history.race - 1].stays_in_warp);
}

bool has_new_collision(LaunchAnalysis *analysis, const BlockRaceSearch *search, RaceTrialList trials)
{
    bool has_new = false;
    FOR_EACH (trial, trials)
        FOR_EACH (collision, (*trial)->shadow.collisions) {
            if (!is_news(analysis, history_of(analysis, *collision), *collision))
                continue;
            const char *presumption = why_intended(search, *trial, *collision);
            has_new |= !presumption;
            if (presumption)
                check_log_presumption(search->log, presumption);
        }
    return has_new;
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

// A run of statements such as `a[t] += a[t + d]` is mended as one.
static bool are_updates_in_a_row(const Collision *one, const Collision *other)
{
    return one->later.access->effect->block == other->later.access->effect->block &&
           one->later.trip == other->later.trip &&
           location_same_line(place_of(one, &one->earlier), place_of(one, &one->later)) &&
           location_same_line(place_of(other, &other->earlier), place_of(other, &other->later));
}

static const Reported *covering(ReportedList reported, const Collision *collision)
{
    FOR_EACH (earlier, reported) {
        const Collision *other = earlier->collision;
        bool is_between =
            collision->earlier.time < other->later.time && other->later.time <= collision->later.time;
        if ((other->kind == RACE_UNORDERED) == (collision->kind == RACE_UNORDERED) &&
            (is_between || are_updates_in_a_row(other, collision) ||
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

// A loop whose barrier is divergent has to be rewritten anyway, and one finding about it is enough.
static bool is_in_divergent_loop(const LaunchAnalysis *analysis, const Collision *collision)
{
    const Loop *common = loop_common(collision->earlier.access->effect->block->loop,
                                     collision->later.access->effect->block->loop);
    FOR_EACH (divergence, analysis->facts->divergences) {
        const Loop *divergent =
            divergence->leaves_loop && divergence->scope == SCOPE_BLOCK && !divergence->is_undecided
                ? divergence->cause->loop
                : NULL;
        for (const Loop *loop = common; divergent && loop; loop = loop->parent)
            if (loop->header->location && loop->header->location == divergent->header->location)
                return true;
    }
    return false;
}

static bool stands(Grouping *grouping, const RaceTrial *trial, Collision *collision, PairHistory history)
{
    if (why_intended(grouping->search, trial, collision) ||
        is_in_divergent_loop(grouping->analysis, collision) ||
        grouping->confirmations++ >= MOST_CONFIRMATIONS)
        return false;
    const char *presumption = why_unconfirmed(grouping->search, trial, collision);
    if (presumption)
        check_log_presumption(grouping->search->log, presumption);
    *history.dismissals += presumption != NULL;
    return !presumption;
}

static void add_covered(Grouping *grouping, const RaceTrial *trial, Collision *collision, PairHistory history,
                        size_t cover)
{
    Arena *arena = grouping->analysis->arena;
    Race *race = &grouping->analysis->facts->races.items[cover];
    bool widens = race->stays_in_warp && collision_spans_warps(collision) &&
                  race->witness.launch == grouping->analysis->launch;
    bool has_room = race->others.count < MOST_OTHERS && grouping->confirmations < MOST_CONFIRMATIONS / 2;
    if ((widens || has_room) && stands(grouping, trial, collision, history)) {
        race->stays_in_warp &= !widens;
        if (widens)
            find_barrier_place(grouping->search, race);
        add_other(arena, race, collision->later.access->effect);
        add_other(arena, race, collision->earlier.access->effect);
    }
    *history.race = *history.race ? *history.race : (int)cover + 1;
}

static void add_race(Grouping *grouping, const RaceTrial *trial, const Collision *collision,
                     PairHistory history)
{
    LaunchAnalysis *analysis = grouping->analysis;
    Race race = describe_race(analysis->arena, grouping->search, trial, collision);
    if (*history.race) {
        race.others = analysis->facts->races.items[*history.race - 1].others;
        analysis->facts->races.items[*history.race - 1] = race;
        return;
    }
    VECTOR_PUSH(analysis->arena, analysis->facts->races, race);
    *history.race = (int)analysis->facts->races.count;
}

static void add_races_of(Grouping *grouping, const RaceTrial *trial)
{
    LaunchAnalysis *analysis = grouping->analysis;
    CollisionList collisions = trial->shadow.collisions;
    ReportedList reported = {0};
    if (collisions.count)
        qsort(collisions.items, collisions.count, sizeof(Collision *), compare_times);
    FOR_EACH (each, collisions) {
        Collision *collision = *each;
        PairHistory history = history_of(analysis, collision);
        const Reported *cover = covering(reported, collision);
        bool is_new = is_news(analysis, history, collision);
        if (cover && is_new)
            add_covered(grouping, trial, collision, history, cover->race);
        else if (is_new && stands(grouping, trial, collision, history))
            add_race(grouping, trial, collision, history);
        if (!cover && *history.race)
            VECTOR_PUSH(analysis->scratch, reported, (Reported){collision, (size_t)*history.race - 1});
    }
}

bool add_races(LaunchAnalysis *analysis, const BlockRaceSearch *search, RaceTrialList trials)
{
    Grouping grouping = {.analysis = analysis, .search = search};
    FOR_EACH (trial, trials)
        add_races_of(&grouping, *trial);
    return grouping.confirmations <= MOST_CONFIRMATIONS;
}

static bool has_race_with(const LaunchAnalysis *analysis, const Collision *collision)
{
    const Effect *copy = collision->earlier.access->effect;
    FOR_EACH (race, analysis->facts->races)
        if (race->kind != RACE_UNORDERED &&
            location_same_line(
                location_in_frame(race->earlier.effect,
                                  frame_in_common(race->earlier.effect->frame, race->later.effect->frame)),
                place_of(collision, &collision->earlier)) &&
            location_same_line(race->earlier.effect->location, copy->location))
            return true;
    return false;
}

void add_unwaited_copies(LaunchAnalysis *analysis, const BlockRaceSearch *search, const RaceTrial *trial)
{
    Grouping grouping = {.analysis = analysis, .search = search};
    CollisionList collisions = find_unwaited_copies(search);
    FOR_EACH (collision, collisions) {
        PairHistory history = history_of(analysis, *collision);
        if (*history.race || has_race_with(analysis, *collision))
            continue;
        add_race(&grouping, trial, *collision, history);
        // The trial's numbers need not lead there.
        Witness *witness = &VECTOR_LAST(analysis->facts->races).witness;
        witness->needs_data = true;
        FOR_EACH (argument, witness->arguments)
            argument->matters = false;
    }
}
