// Judges the findings that a trace speaks to, and words the evidence.
#include "runtime-verify/findings/trace_verdict.h"

#include "runtime-verify/findings/site_names.h"
#include "runtime-verify/trace/arrivals.h"
#include "runtime-verify/trace/races.h"

static unsigned rank_of(const TraceEvent *event)
{
    return event->thread % BLOCK_THREAD_LIMIT;
}

static const char *block_of(const TraceEvent *event)
{
    unsigned place = event->thread / BLOCK_THREAD_LIMIT;
    return place == TRACED_FIRST_BLOCK  ? "block 0"
           : place == TRACED_LAST_BLOCK ? "the last block"
                                        : "the witness's block";
}

static const char *note_on_length(const Records *records)
{
    return records->event_count == TRACE_EVENTS ? ", until the trace was full" : "";
}

// Marks the accesses at the lines, or all accesses if there is none. Returns whether there is one.
static bool mark_side(const ProbeSiteList *sites, const LineList *lines, unsigned side, unsigned char *sides)
{
    bool is_found = false;
    FOR_EACH (site, *sites)
        is_found |= site->size && lines_find(&site->frames, lines);
    FOR_EACH (site, *sites)
        if (site->size && (!is_found || lines_find(&site->frames, lines)))
            sides[site - sites->items] |= side;
    return is_found;
}

static const char *verb_of(const ProbeSite *site)
{
    static const char *const verbs[] = {[TRACE_READ] = "read",
                                        [TRACE_WRITE] = "wrote",
                                        [TRACE_ATOMIC] = "atomically updated",
                                        [TRACE_COPY] = "copied to"};
    return site->action < COUNT_OF(verbs) ? verbs[site->action] : "used";
}

static GpuVerdict race_evidence(Arena *arena, const SarifFinding *finding, const Records *records,
                                TracedRace race)
{
    const ProbeSite *earlier = &records->sites.items[race.earlier->site],
                    *later = &records->sites.items[race.later->site];
    bool later_is_own =
        lines_find(&later->frames, &finding->sites) || lines_find(&earlier->frames, &finding->causes);
    bool in_one_warp = rank_of(race.earlier) / 32 == rank_of(race.later) / 32;
    GpuVerdict verdict = VERDICT(
        arena, VERDICT_CONFIRMED, "in %s, thread %u %s an address at %s and thread %u %s it at %s, %s%s%s",
        block_of(race.later), rank_of(race.earlier), verb_of(earlier), name_of_site(arena, finding, earlier),
        rank_of(race.later), verb_of(later), name_of_site(arena, finding, later),
        race.is_pending ? "before any wait had finished the copy"
                        : text_format(arena, "both after %s of the block, with no %s between",
                                      verdict_quantity(arena, race.epoch, "barrier", "barriers"),
                                      in_one_warp ? "__syncwarp or barrier" : "barrier"),
        note_on_moved_site(arena, finding, later_is_own ? later : earlier, &finding->sites),
        note_on_moved_site(arena, finding, later_is_own ? earlier : later, &finding->causes));
    verdict_count(&verdict, "earlierThread", rank_of(race.earlier));
    verdict_count(&verdict, "laterThread", rank_of(race.later));
    verdict_count(&verdict, "epoch", race.epoch);
    return verdict;
}

GpuVerdict race_verdict(Arena *arena, const SarifFinding *finding, const Records *records)
{
    unsigned char *sides = arena_allocate(arena, records->sites.count + 1);
    const char *places[] = {name_of_line(arena, finding, finding->sites.items[0]),
                            name_of_line(arena, finding, finding->causes.items[0])};
    bool has_first = mark_side(&records->sites, &finding->sites, RACE_FIRST_SIDE, sides);
    if (!mark_side(&records->sites, &finding->causes, RACE_SECOND_SIDE, sides) && !has_first)
        return VERDICT(arena, VERDICT_NOT_RUN, "%s yields no load, store or cp.async in the PTX", places[0]);
    TracedRace race = trace_find_race(records, sides);
    GpuVerdict verdict = {0};
    if (race.later)
        verdict = race_evidence(arena, finding, records, race);
    else if (!race.accesses[0] || !race.accesses[1])
        verdict = VERDICT(arena, VERDICT_NOT_REPRODUCED, "no traced thread came to %s%s",
                          places[race.accesses[0] > 0], note_on_length(records));
    else
        verdict = VERDICT(arena, VERDICT_NOT_REPRODUCED, "threads made %s at %s and %llu at %s, %s%s",
                          verdict_quantity(arena, race.accesses[0], "access", "accesses"), places[0],
                          (unsigned long long)race.accesses[1], places[1],
                          race.sides_meet ? "always in order" : "never to the same address",
                          note_on_length(records));
    verdict_count(&verdict, "arrivals",
                  race.accesses[0] && race.accesses[1] ? race.accesses[0] + race.accesses[1] : 0);
    return verdict;
}

// One thread's wait serves those that meet it at a barrier, so any wait of the block counts.
GpuVerdict early_read_verdict(Arena *arena, const SarifFinding *finding, const Records *records)
{
    const char *place = name_of_line(arena, finding, finding->sites.items[0]);
    unsigned char *is_flagged = arena_allocate(arena, records->sites.count + 1);
    if (!mark_side(&records->sites, &finding->sites, 1, is_flagged))
        return VERDICT(arena, VERDICT_NOT_RUN, "%s yields no load of global memory in the PTX", place);
    Map waited = {0};
    uint64_t reads = 0;
    for (const TraceEvent *event = records->events; event < records->events + records->event_count; event++) {
        if (event->site >= records->sites.count)
            continue;
        TraceAction action = records->sites.items[event->site].action;
        unsigned block[] = {event->launch, event->thread / BLOCK_THREAD_LIMIT};
        if (action == TRACE_DEPENDENCY_WAIT)
            map_put(arena, &waited, block, sizeof block, arena);
        if (!is_flagged[event->site] || action == TRACE_WRITE)
            continue;
        if (!map_get(&waited, block, sizeof block))
            return VERDICT(
                arena, VERDICT_CONFIRMED,
                "thread %u of %s read global memory at %s before any thread of its block had waited "
                "for the kernel before",
                rank_of(event), block_of(event), place);
        reads++;
    }
    GpuVerdict verdict =
        reads ? VERDICT(arena, VERDICT_NOT_REPRODUCED, "threads made %s at %s, all after a dependency wait",
                        verdict_quantity(arena, reads, "read", "reads"), place)
              : VERDICT(arena, VERDICT_NOT_REPRODUCED, "no traced thread came to %s", place);
    verdict_count(&verdict, "arrivals", reads);
    return verdict;
}

static bool is_write_at(const ProbeSite *site, const LineList *lines)
{
    return site->size && site->action != TRACE_READ && lines_find(&site->frames, lines);
}

static bool has_write_at(const Records *records, const LineList *lines)
{
    FOR_EACH (site, records->sites)
        if (is_write_at(site, lines))
            return true;
    return false;
}

// Only a block's first write counts, since a later one may belong to the next round.
GpuVerdict early_flag_verdict(Arena *arena, const SarifFinding *finding, const Records *records)
{
    const char *flag_place = name_of_line(arena, finding, finding->sites.items[0]),
               *write_place = name_of_line(arena, finding, finding->causes.items[0]);
    if (!has_write_at(records, &finding->sites) || !has_write_at(records, &finding->causes))
        return VERDICT(arena, VERDICT_NOT_RUN, "%s yields no store to global memory in the PTX",
                       has_write_at(records, &finding->sites) ? write_place : flag_place);
    Map flags = {0}, writers = {0};
    for (const TraceEvent *event = records->events; event < records->events + records->event_count; event++) {
        if (event->site >= records->sites.count)
            continue;
        const ProbeSite *site = &records->sites.items[event->site];
        const TraceEvent *flag = map_get(&flags, &event->launch, sizeof event->launch);
        unsigned block[] = {event->launch, event->thread / BLOCK_THREAD_LIMIT};
        if (is_write_at(site, &finding->sites) && !flag)
            map_put(arena, &flags, &event->launch, sizeof event->launch, (void *)event);
        if (!is_write_at(site, &finding->causes) || map_get(&writers, block, sizeof block))
            continue;
        if (flag && flag->thread / BLOCK_THREAD_LIMIT != block[1])
            return VERDICT(
                arena, VERDICT_CONFIRMED,
                "%s raised the flag at %s before %s, which was held back, made its first write at %s",
                block_of(flag), flag_place, block_of(event), write_place);
        map_put(arena, &writers, block, sizeof block, arena);
    }
    if (!flags.count || !writers.count)
        return VERDICT(arena, VERDICT_NOT_REPRODUCED, "no traced thread came to %s",
                       flags.count ? write_place : flag_place);
    GpuVerdict verdict = VERDICT(arena, VERDICT_NOT_REPRODUCED,
                                 "no other traced block began to write at %s after the flag at %s was raised",
                                 write_place, flag_place);
    verdict_count(&verdict, "arrivals", writers.count);
    return verdict;
}

static bool is_counted(const ProbeSite *site)
{
    return site->kind == SITE_NAMED_BARRIER || site->kind == SITE_MBARRIER_WAIT ||
           (site->kind == SITE_TRACED && site->action >= TRACE_NAMED_SYNC);
}

static GpuVerdict counted(GpuVerdict verdict, unsigned expected, unsigned arrived)
{
    verdict_count(&verdict, "expected", expected);
    verdict_count(&verdict, "arrived", arrived);
    return verdict;
}

// A named barrier's own probe counts, in every block.
static GpuVerdict named_evidence(Arena *arena, const SarifFinding *finding, const Records *records,
                                 size_t site)
{
    const char *place = name_of_site(arena, finding, &records->sites.items[site]);
    const Fault *disagrees = records_fault(records, site, FAULT_SOURCE),
                *waits = records_fault(records, site, FAULT_APART);
    if (disagrees->is_written)
        return VERDICT(arena, VERDICT_CONFIRMED,
                       "warp %u of block %u came to the barrier at %s with a count of %u, and others with %u",
                       disagrees->warp, disagrees->block, place, disagrees->expected, disagrees->other);
    if (!waits->is_written)
        return (GpuVerdict){0};
    return counted(
        VERDICT(arena, VERDICT_CONFIRMED,
                "the barrier at %s expects %u threads, and after %d ms only %u of block %u had come", place,
                waits->expected, SPIN_LIMIT_MILLISECONDS, waits->arrived, waits->block),
        waits->expected, waits->arrived);
}

static GpuVerdict traced_evidence(Arena *arena, const SarifFinding *finding, const Records *records,
                                  TracedMismatch mismatch, const ProbeSite *stuck)
{
    if (mismatch.kind == MISMATCH_NONE || (mismatch.kind == MISMATCH_UNFINISHED && !stuck))
        return (GpuVerdict){0};
    const char *place = name_of_site(arena, finding, &records->sites.items[mismatch.event->site]);
    if (mismatch.kind == MISMATCH_BEFORE_INIT)
        return VERDICT(arena, VERDICT_CONFIRMED, "thread %u of %s used the mbarrier at %s %s",
                       rank_of(mismatch.event), block_of(mismatch.event), place,
                       mismatch.init ? text_format(arena, "with no barrier since thread %u initialized it",
                                                   rank_of(mismatch.init))
                                     : "before any thread had initialized it");
    GpuVerdict verdict =
        mismatch.kind == MISMATCH_TOO_MANY
            ? VERDICT(arena, VERDICT_CONFIRMED,
                      "the barrier at %s expects %u arrivals, and %u came from different threads of %s",
                      place, mismatch.expected, mismatch.arrived, block_of(mismatch.event))
            : VERDICT(arena, VERDICT_CONFIRMED,
                      "the mbarrier expects %u arrivals and had %u in %s; threads were still waiting at %s "
                      "after %d ms",
                      mismatch.expected, mismatch.arrived, block_of(mismatch.event),
                      name_of_site(arena, finding, stuck), SPIN_LIMIT_MILLISECONDS);
    return counted(verdict, mismatch.expected, mismatch.arrived);
}

GpuVerdict mismatch_verdict(Arena *arena, const SarifFinding *finding, const Records *records)
{
    const ProbeSiteList *sites = &records->sites;
    const char *place = name_of_line(arena, finding, finding->sites.items[0]);
    bool *is_chosen = ARENA_ARRAY(arena, bool, sites->count + 1), has_site = false;
    const ProbeSite *stuck = NULL;
    GpuVerdict verdict = {0};
    for (size_t i = 0; i < sites->count; i++) {
        const ProbeSite *site = &sites->items[i];
        is_chosen[i] = is_counted(site) && lines_find(&site->frames, &finding->sites);
        has_site |= is_chosen[i];
        if (site->kind == SITE_MBARRIER_WAIT && records_fault(records, i, FAULT_APART)->is_written)
            stuck = site;
        if (site->kind == SITE_NAMED_BARRIER && is_chosen[i] && !verdict.evidence)
            verdict = named_evidence(arena, finding, records, i);
    }
    if (!has_site)
        return VERDICT(arena, VERDICT_NOT_RUN, "%s yields no named barrier or mbarrier in the PTX", place);
    TracedMismatch mismatch = trace_find_mismatch(records, is_chosen);
    if (!verdict.evidence)
        verdict = traced_evidence(arena, finding, records, mismatch,
                                  records->event_count < TRACE_EVENTS ? stuck : NULL);
    if (!verdict.evidence)
        verdict =
            mismatch.uses
                ? VERDICT(arena, VERDICT_NOT_REPRODUCED, "threads came to %s %s, and no count was wrong%s",
                          place, verdict_quantity(arena, mismatch.uses, "time", "times"),
                          note_on_length(records))
                : VERDICT(arena, VERDICT_NOT_REPRODUCED, "no traced thread came to %s", place);
    verdict_count(&verdict, "arrivals", mismatch.uses);
    return verdict;
}
