// Judges a kernel's finding by what the probes recorded, and words the evidence.
#include "runtime-verify/findings/kernel_verdict.h"

#include <limits.h>

#include "runtime-verify/findings/site_names.h"
#include "runtime-verify/findings/trace_verdict.h"

typedef struct {
    Arena *arena;
    const SarifFinding *finding;
    const Records *records;
    uint64_t fences; // that ran
    // One side of a conflict between blocks has no access at its lines, and any stands in (see sites.c).
    bool takes_any_read, takes_any_write;
} Judge;

// The kinds of site that speak to each kind of finding, and what the user calls them.
static const struct {
    unsigned sites;
    const char *noun, *when_clean;
} subjects[] = {
    [FINDING_BARRIER] = {1 << SITE_BARRIER, "barrier of the whole block", "always with the whole block"},
    [FINDING_WARP] = {1 << SITE_WARP, "warp intrinsic", "always with the lanes that the mask named"},
    [FINDING_CROSS_BLOCK] = {1 << SITE_READ, "such access to global memory",
                             "and none touched what another block wrote"},
    [FINDING_GRID_LAUNCH] = {1 << SITE_TRAP | 1 << SITE_BARRIER, "grid.sync()",
                             "and the launch did not fail"},
    [FINDING_GRID_DIVERGENCE] = {1 << SITE_BARRIER | 1 << SITE_SPIN, "grid.sync()",
                                 "always with the whole grid"},
    [FINDING_GRID_SPIN] = {1 << SITE_SPIN, "poll of global memory",
                           "and none was left waiting for a block that had not started"},
    [FINDING_LAUNCH] = {(1 << SITE_MBARRIER_WAIT) - 1, "barrier, warp intrinsic or global access",
                        "and no probe saw a fault"},
};

static bool is_subject(const Judge *judge, const ProbeSite *site)
{
    return subjects[judge->finding->kind].sites >> site->kind & 1 &&
           (judge->finding->kind == FINDING_LAUNCH || judge->takes_any_read ||
            lines_find(&site->frames, &judge->finding->sites));
}

static const char *line_name(const Judge *judge, SourceLine line)
{
    return name_of_line(judge->arena, judge->finding, line);
}

static const char *site_name(const Judge *judge, const ProbeSite *site)
{
    return name_of_site(judge->arena, judge->finding, site);
}

// The first of a site's frames that the other site lacks, or NULL.
static const SourceLine *distinct_frame(const ProbeSite *site, const ProbeSite *other)
{
    FOR_EACH (frame, site->frames)
        if (!lines_find(&(LineList){frame, 1, 1}, &other->frames))
            return frame;
    return NULL;
}

// One line can be several sites, by being called from several places or by being unrolled.
static const char *other_name(const Judge *judge, const ProbeSite *site, const Fault *fault)
{
    if (fault->other_site >= judge->records->sites.count)
        return "another site";
    const ProbeSite *other = &judge->records->sites.items[fault->other_site];
    const char *name = site_name(judge, other);
    if (!text_equal(name, site_name(judge, site)))
        return name;
    const SourceLine *call = distinct_frame(other, site);
    if (call)
        return text_format(judge->arena, "%s by way of %s", name, line_name(judge, *call));
    return text_format(judge->arena, "%s on another trip or call", name);
}

static GpuVerdict barrier_evidence(const Judge *judge, const ProbeSite *site, const Fault *fault)
{
    Text text = {.arena = judge->arena};
    text_append(&text, "%u of %u threads of block %u arrived at %s", fault->arrived, fault->expected,
                fault->block, site_name(judge, site));
    unsigned elsewhere = fault->live - fault->arrived - fault->other;
    if (fault->other)
        text_append(&text, "; %u %s at %s", fault->other, fault->other == 1 ? "was" : "were",
                    other_name(judge, site, fault));
    if (elsewhere)
        text_append(&text, "; %u %s", elsewhere,
                    elsewhere == 1 ? "was at a third barrier" : "were at other barriers");
    if (fault->live < fault->expected)
        text_append(&text, "; %u had left the kernel", fault->expected - fault->live);
    return (GpuVerdict){
        VERDICT_CONFIRMED,
        text_string(&text),
        {{"block", fault->block}, {"expected", fault->expected}, {"arrived", fault->arrived}}};
}

static GpuVerdict warp_evidence(const Judge *judge, const ProbeSite *site, const Fault *fault, FaultKind kind)
{
    if (kind == FAULT_UNNAMED && !judge->finding->uses_source_lane)
        return (GpuVerdict){0};
    Text text = {.arena = judge->arena};
    text_append(
        &text, "in warp %u of block %u the mask at %s named %s (0x%08x) and %d came (0x%08x)", fault->warp,
        fault->block, site_name(judge, site),
        verdict_quantity(judge->arena, (uint64_t)__builtin_popcount(fault->expected), "lane", "lanes"),
        fault->expected, __builtin_popcount(fault->arrived), fault->arrived);
    int outside = __builtin_popcount(fault->arrived & ~fault->expected),
        others = __builtin_popcount(fault->other);
    if (kind == FAULT_SOURCE)
        text_append(&text, "; the shuffle read lane %u, which was gone", fault->other);
    else if (kind == FAULT_UNNAMED)
        text_append(&text, "; the shuffle read lane %u, which the mask does not name", fault->other);
    else if (kind == FAULT_EXITED)
        text_append(&text, "; the rest left the kernel without calling it");
    else if (outside)
        text_append(&text, "; %d of those %s not in the mask", outside, outside == 1 ? "was" : "were");
    else
        text_append(&text, "; %d %s at %s", others, others == 1 ? "was" : "were",
                    other_name(judge, site, fault));
    return (GpuVerdict){VERDICT_CONFIRMED,
                        text_string(&text),
                        {{"block", fault->block},
                         {"warp", fault->warp},
                         {"mask", fault->expected},
                         {"lanes", fault->arrived}}};
}

static GpuVerdict access_evidence(const Judge *judge, const ProbeSite *site, const Fault *fault)
{
    const SarifFinding *finding = judge->finding;
    if (fault->other_site >= judge->records->sites.count)
        return (GpuVerdict){0};
    const ProbeSite *write = &judge->records->sites.items[fault->other_site];
    // A control has no analysis behind it to say that the fence is in the wrong place.
    if (finding->kind == FINDING_LAUNCH
            ? judge->fences > 0
            : !judge->takes_any_write && !lines_find(&write->frames, &finding->causes))
        return (GpuVerdict){0};
    GpuVerdict verdict =
        VERDICT(judge->arena, VERDICT_CONFIRMED,
                "block %u wrote address 0x%llx at %s, and block %u %s it at %s in the same launch%s%s%s",
                fault->other, (unsigned long long)fault->address, site_name(judge, write), fault->block,
                finding->is_second_store ? "wrote" : "read", site_name(judge, site),
                finding->has_ticket && !judge->fences ? "; no fence ran" : "",
                note_on_moved_site(judge->arena, finding, site, &finding->sites),
                note_on_moved_site(judge->arena, finding, write, &finding->causes));
    verdict_count(&verdict, "writer", fault->other);
    verdict_count(&verdict, "reader", fault->block);
    return verdict;
}

static GpuVerdict spin_evidence(const Judge *judge, const ProbeSite *site, const Fault *fault)
{
    // With every block running, a hand-made spin may be waiting for data that was only made up.
    if (fault->arrived >= fault->expected && judge->finding->kind != FINDING_GRID_DIVERGENCE)
        return (GpuVerdict){0};
    GpuVerdict verdict = VERDICT(
        judge->arena, VERDICT_CONFIRMED,
        "block %u was still waiting at %s after %d ms, when %u of %u blocks had started", fault->block,
        site_name(judge, site), SPIN_LIMIT_MILLISECONDS, fault->arrived, fault->expected);
    verdict_count(&verdict, "started", fault->arrived);
    verdict_count(&verdict, "blocks", fault->expected);
    return verdict;
}

static GpuVerdict evidence_of(const Judge *judge, const ProbeSite *site, const Fault *fault, FaultKind kind)
{
    switch (site->kind) {
    case SITE_BARRIER:
        return judge->finding->kind == FINDING_GRID_LAUNCH ? (GpuVerdict){0}
                                                           : barrier_evidence(judge, site, fault);
    case SITE_WARP:
        return warp_evidence(judge, site, fault, kind);
    case SITE_READ:
        return access_evidence(judge, site, fault);
    case SITE_SPIN:
        return spin_evidence(judge, site, fault);
    case SITE_TRAP:
        return VERDICT(judge->arena, VERDICT_CONFIRMED,
                       "the launch failed: grid.sync() at %s trapped, since the launch was not cooperative",
                       site_name(judge, site));
    default:
        return (GpuVerdict){0};
    }
}

// Threads at two copies of one line, as unrolling makes, show the bug less plainly than any other fault.
static bool is_between_copies(const Judge *judge, const ProbeSite *site, const Fault *fault)
{
    const ProbeSiteList *sites = &judge->records->sites;
    return site->kind == SITE_BARRIER && fault->other && fault->other_site < sites->count &&
           text_equal(site_name(judge, site), site_name(judge, &sites->items[fault->other_site])) &&
           !distinct_frame(&sites->items[fault->other_site], site);
}

// The gravest kind of fault, and of those one at the finding's own line.
static GpuVerdict find_fault(const Judge *judge)
{
    const ProbeSiteList *sites = &judge->records->sites;
    LineList own = {judge->finding->sites.items, judge->finding->sites.count ? 1 : 0, 0};
    GpuVerdict best = {0};
    unsigned best_rank = UINT_MAX;
    FOR_EACH (site, *sites) {
        for (FaultKind kind = 0; kind < FAULT_KINDS; kind++) {
            const Fault *fault = records_fault(judge->records, (size_t)(site - sites->items), kind);
            if (!fault->is_written || !is_subject(judge, site))
                continue;
            unsigned rank = 2 * (is_between_copies(judge, site, fault) ? FAULT_KINDS : kind) +
                            !lines_find(&site->frames, &own);
            GpuVerdict verdict = evidence_of(judge, site, fault, kind);
            if (verdict.evidence && rank < best_rank) {
                best = verdict;
                best_rank = rank;
            }
        }
    }
    return best;
}

static bool has_site_at(const Records *records, ProbeKind kind, const LineList *lines)
{
    FOR_EACH (site, records->sites)
        if (site->kind == kind && !site->stands_in && lines_find(&site->frames, lines))
            return true;
    return false;
}

GpuVerdict kernel_verdict(Arena *arena, const SarifFinding *finding, const Records *records)
{
    if (finding->kind == FINDING_RACE)
        return race_verdict(arena, finding, records);
    if (finding->kind == FINDING_EARLY_READ)
        return early_read_verdict(arena, finding, records);
    if (finding->kind == FINDING_EARLY_FLAG)
        return early_flag_verdict(arena, finding, records);
    if (finding->kind == FINDING_BARRIER_MISMATCH)
        return mismatch_verdict(arena, finding, records);
    Judge judge = {.arena = arena, .finding = finding, .records = records};
    if (finding->kind == FINDING_CROSS_BLOCK) {
        bool has_read = has_site_at(records, SITE_READ, &finding->sites);
        bool has_write = has_site_at(records, SITE_WRITE, &finding->causes);
        judge.takes_any_read = has_write && !has_read;
        judge.takes_any_write = has_read && !has_write;
    }
    uint64_t probed = 0, arrivals = 0;
    bool has_write = finding->kind != FINDING_CROSS_BLOCK;
    FOR_EACH (site, records->sites) {
        uint64_t count = records_arrivals(records, (size_t)(site - records->sites.items));
        judge.fences += site->kind == SITE_FENCE ? count : 0;
        has_write |= site->kind == SITE_WRITE &&
                     (judge.takes_any_write || lines_find(&site->frames, &finding->causes));
        if (is_subject(&judge, site)) {
            probed++;
            arrivals += count;
        }
    }
    const char *place = finding->sites.count ? line_name(&judge, finding->sites.items[0]) : "the kernel";
    if (!probed)
        return VERDICT(arena, VERDICT_NOT_RUN, "%s yields no %s in the PTX", place,
                       subjects[finding->kind].noun);
    if (!has_write)
        return VERDICT(arena, VERDICT_NOT_RUN, "%s yields no store to global memory in the PTX",
                       line_name(&judge, finding->causes.items[0]));
    if (finding->kind == FINDING_LAUNCH)
        place = verdict_quantity(arena, probed, "site", "sites");
    GpuVerdict verdict = find_fault(&judge);
    if (!verdict.evidence && arrivals)
        verdict =
            VERDICT(arena, VERDICT_NOT_REPRODUCED, "threads came to %s at least %s, %s", place,
                    verdict_quantity(arena, arrivals, "time", "times"), subjects[finding->kind].when_clean);
    else if (!verdict.evidence)
        verdict = VERDICT(arena, VERDICT_NOT_REPRODUCED, "no thread came to %s", place);
    verdict_count(&verdict, "sites", probed);
    verdict_count(&verdict, "arrivals", arrivals);
    return verdict;
}
