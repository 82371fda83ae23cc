// Launches a finding's witness, and then others like it, until one confirms the finding.
#include "runtime-verify/replay/replay.h"

#include <inttypes.h>

// Each fault costs a new process.
enum { FAULT_LIMIT = 3, ROUNDING_LIMIT = 12, DRAW_LIMIT = 64 };

// A spin's counter must start at zero, so there the grid changes and not the data.
static LaunchAttempts plan_patterns(Arena *arena, const ProbedLaunch *launch)
{
    LaunchAttempts attempts = {0};
    bool is_spin = launch->finding->kind == FINDING_GRID_SPIN;
    for (unsigned pattern = 0; pattern < (is_spin ? 1 : PATTERN_COUNT); pattern++)
        VECTOR_PUSH(arena, attempts, (LaunchAttempt){.pattern = pattern});
    if (is_spin && !launch->inputs.has_fixed_grid && !launch->inputs.is_cooperative)
        VECTOR_PUSH(arena, attempts, (LaunchAttempt){.raises_grid = true});
    return attempts;
}

// A witness knows nothing of alignment: a row length of 1 makes a vector load fault before the barrier.
static LaunchAttempts plan_roundings(Arena *arena, const ProbedLaunch *launch)
{
    LaunchAttempts attempts = {0};
    const KernelInputs *inputs = &launch->inputs;
    for (size_t i = inputs->fields.count; i-- > 0 && attempts.count < ROUNDING_LIMIT;) {
        const InputField *field = &inputs->fields.items[i];
        if (field->kind == FIELD_INTEGER && field->size > 1 && inputs_rounded(field->value) != field->value)
            VECTOR_PUSH(arena, attempts, (LaunchAttempt){.rounded = field});
    }
    return attempts;
}

// Made-up buffers and the probes' records are finite, and a witness's sizes may be those of a real job.
static LaunchAttempts plan_smaller(Arena *arena, int64_t limit)
{
    LaunchAttempts attempts = {0};
    for (unsigned pattern = 0; pattern < PATTERN_COUNT; pattern++)
        VECTOR_PUSH(arena, attempts, (LaunchAttempt){.pattern = pattern, .trims_grid = true, .limit = limit});
    return attempts;
}

// The analysis may have reached a line by overruling the tests before it, so its witness need not.
static LaunchAttempts plan_draws(Arena *arena)
{
    LaunchAttempts attempts = {0};
    for (unsigned draw = 1; draw <= DRAW_LIMIT; draw++)
        VECTOR_PUSH(arena, attempts,
                    (LaunchAttempt){.pattern = draw % 2 ? PATTERN_OF_INDICES : draw / 2 % PATTERN_COUNT,
                                    .trims_grid = true,
                                    .draw = draw});
    return attempts;
}

static const char *describe_change(Arena *arena, LaunchAttempt attempt, const LaunchResult *result)
{
    if (attempt.raises_grid)
        return text_format(arena, " (with the grid raised to %u blocks)", result->raised_grid);
    if (attempt.rounded)
        return text_format(arena, " (with %s rounded up to %" PRId64 ")", attempt.rounded->name,
                           inputs_rounded(attempt.rounded->value));
    Text text = {.arena = arena};
    if (attempt.draw)
        text_append(&text, " (with other integers and another grid, since the witness's missed the lines)");
    else if (attempt.trims_grid)
        text_append(&text, " (with the grid cut down to the witness's blocks)");
    if (attempt.limit)
        text_append(&text, " (with no integer above %" PRId64 " and no null pointer)", attempt.limit);
    if (attempt.pattern)
        text_append(&text, " (with data pattern %u)", attempt.pattern);
    return text_string(&text);
}

typedef enum { TRIED_FOR_GOOD, TRIED_WITH_FAULTS_ONLY, TRIED_IN_VAIN } Tried;

// Goes on after a fault with the next attempt.
static Tried try_attempts(Arena *arena, const ProbedLaunch *launch, LaunchAttempts attempts,
                          size_t fault_limit, GpuVerdict *best)
{
    bool only_faults = true;
    for (size_t next = 0, faults = 0; next < attempts.count && faults < fault_limit; faults++) {
        LaunchResult result = launch_attempts(arena, launch, &attempts.items[next], attempts.count - next);
        GpuVerdict verdict = result.verdict;
        if (verdict.status == VERDICT_CONFIRMED)
            verdict.evidence =
                text_format(arena, "%s%s", verdict.evidence,
                            describe_change(arena, attempts.items[next + result.last], &result));
        else if (!result.completed)
            verdict = VERDICT(arena, VERDICT_NOT_RUN, "%s", result.problem);
        else
            verdict.evidence = text_format(
                arena, "in %s, %s%s%s", verdict_quantity(arena, result.completed, "launch", "launches"),
                verdict.evidence, *result.problem ? "; in the next, " : "", result.problem);
        verdict_keep_best(best, verdict);
        if (result.end == LAUNCH_NOT_STARTED || verdict.status == VERDICT_CONFIRMED)
            return TRIED_FOR_GOOD;
        if (result.end != LAUNCH_FAULTED)
            return TRIED_IN_VAIN;
        only_faults &= !result.completed;
        next += result.last + 1;
    }
    return only_faults ? TRIED_WITH_FAULTS_ONLY : TRIED_IN_VAIN;
}

// Other sizes can part a block's threads where the program's own never do, so a finding about divergence gets
// them only when its witness cannot run. A control, a spin and a grid barrier are about the grid as it is.
static void try_launches(Arena *arena, const ProbedLaunch *launch, GpuVerdict *best)
{
    static const int64_t limits[] = {0, 64, 8};
    FindingKind kind = launch->finding->kind;
    bool is_about_accesses =
        kind == FINDING_RACE || kind == FINDING_CROSS_BLOCK || kind == FINDING_EARLY_FLAG;
    bool may_shrink = is_about_accesses || kind == FINDING_BARRIER || kind == FINDING_WARP;
    Tried tried = try_attempts(arena, launch, plan_patterns(arena, launch), FAULT_LIMIT, best);
    for (size_t i = 0; may_shrink && i < COUNT_OF(limits); i++)
        if (tried == TRIED_WITH_FAULTS_ONLY || (tried == TRIED_IN_VAIN && is_about_accesses))
            tried = try_attempts(arena, launch, plan_smaller(arena, limits[i]), FAULT_LIMIT, best);
    if (kind == FINDING_RACE && best->status == VERDICT_NOT_REPRODUCED && !verdict_counter(best, "arrivals"))
        try_attempts(arena, launch, plan_draws(arena), ROUNDING_LIMIT, best);
    if (best->status == VERDICT_NOT_RUN && tried == TRIED_WITH_FAULTS_ONLY)
        try_attempts(arena, launch, plan_roundings(arena, launch), ROUNDING_LIMIT, best);
}

GpuVerdict replay_finding(Arena *arena, Replayer *replayer, const SarifFinding *finding)
{
    Arena *scratch = arena_create();
    ProbedLaunch launch;
    GpuVerdict verdict = {.evidence = replay_prepare(scratch, replayer, finding, &launch)};
    bool is_ready = !verdict.evidence;
    if (is_ready)
        try_launches(scratch, &launch, &verdict);
    verdict.evidence = text_format(arena, "%s%s", verdict.evidence, is_ready ? launch.note : "");
    arena_destroy(scratch);
    return verdict;
}
