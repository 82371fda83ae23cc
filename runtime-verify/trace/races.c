// Shadows each word that the two sides touch with its latest accesses, and asks the clocks about each new
// one.
#include "runtime-verify/trace/races.h"

#include "runtime-verify/trace/clocks.h"

enum { WORD_BYTES = 4, LANES = 32, WORD_LIMIT = 1 << 20 };
typedef enum { USE_READ, USE_WRITE, USE_ATOMIC, USE_KINDS } WordUse;

// Events plus one, by side and use: the latest, and one of another thread.
typedef struct {
    uint32_t events[2][USE_KINDS][2];
} WordShadow;

typedef struct {
    Arena *arena;
    const Records *records;
    Clocks *clocks;
    Map words;
    TracedRace race;
    // The access at hand:
    const TracedBlock *block;
    uint32_t event;
    WordUse use;
} ShadowSearch;

static bool overlap(const Records *records, const TraceEvent *left, const TraceEvent *right)
{
    return left->address < right->address + records->sites.items[right->site].size &&
           right->address < left->address + records->sites.items[left->site].size;
}

static void compare(ShadowSearch *search, const uint32_t others[2])
{
    const TraceEvent *events = search->records->events, *later = &events[search->event];
    for (size_t i = 0; i < 2 && others[i] && !search->race.later; i++) {
        uint32_t other = others[i] - 1;
        if (other == search->event || !overlap(search->records, &events[other], later))
            continue;
        search->race.sides_meet = true;
        if (clocks_is_before(search->clocks, other))
            continue;
        search->race.earlier = &events[other];
        search->race.later = later;
        search->race.is_pending = clocks_is_pending(search->clocks, other);
        search->race.epoch = search->block->epoch;
    }
}

// Another warp's access of this epoch outlasts those of the warp's own lanes, which __syncwarp may order.
static void remember(const ShadowSearch *search, uint32_t kept[2])
{
    const TraceEvent *events = search->records->events;
    unsigned thread = events[search->event].thread;
    if (kept[0] && events[kept[0] - 1].thread != thread) {
        bool keeps_other_warp = kept[1] > search->block->epoch_start &&
                                events[kept[1] - 1].thread / LANES != thread / LANES &&
                                events[kept[0] - 1].thread / LANES == thread / LANES;
        kept[1] = keeps_other_warp ? kept[1] : kept[0];
    }
    kept[0] = search->event + 1;
}

static void touch_word(ShadowSearch *search, uint64_t word, unsigned sides)
{
    uint64_t key[] = {(uintptr_t)search->block, word};
    WordShadow *shadow = map_get(&search->words, key, sizeof key);
    if (!shadow && search->words.count >= WORD_LIMIT)
        return;
    if (!shadow)
        map_put(search->arena, &search->words, key, sizeof key,
                shadow = ARENA_NEW(search->arena, WordShadow));
    for (unsigned side = 0; side < 2; side++)
        for (WordUse use = 0; sides >> side & 1 && use < USE_KINDS; use++)
            if (use != search->use || use == USE_WRITE)
                compare(search, shadow->events[!side][use]);
    for (unsigned side = 0; side < 2; side++)
        if (sides >> side & 1)
            remember(search, shadow->events[side][search->use]);
}

TracedRace trace_find_race(const Records *records, const unsigned char *sides)
{
    ShadowSearch search = {.arena = arena_create(), .records = records};
    search.clocks = clocks_create(search.arena, records);
    for (; search.event < records->event_count && !search.race.later; search.event++) {
        const TraceEvent *event = &records->events[search.event];
        search.block = clocks_advance(search.clocks, search.event);
        if (!search.block || !sides[event->site])
            continue;
        const ProbeSite *site = &records->sites.items[event->site];
        search.use = site->action == TRACE_READ     ? USE_READ
                     : site->action == TRACE_ATOMIC ? USE_ATOMIC
                                                    : USE_WRITE;
        search.race.accesses[0] += (sides[event->site] & RACE_FIRST_SIDE) != 0;
        search.race.accesses[1] += (sides[event->site] & RACE_SECOND_SIDE) != 0;
        for (uint64_t word = event->address / WORD_BYTES; word * WORD_BYTES < event->address + site->size;
             word++)
            touch_word(&search, word, sides[event->site]);
    }
    arena_destroy(search.arena);
    return search.race;
}
