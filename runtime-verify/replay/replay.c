// Launches a finding's witness, and then others like it, until one confirms the finding.
#include "runtime-verify/replay/replay.h"

#include <inttypes.h>

// Each fault costs a new process.
enum { FAULT_LIMIT = 3, ROUNDING_LIMIT = 12 };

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

static const char *describe_change(Arena *arena, LaunchAttempt attempt, const LaunchResult *result)
{
    if (attempt.raises_grid)
        return text_format(arena, " (with the grid raised to %u blocks)", result->raised_grid);
    if (attempt.rounded)
        return text_format(arena, " (with %s rounded up to %" PRId64 ")", attempt.rounded->name,
                           inputs_rounded(attempt.rounded->value));
    return attempt.pattern ? text_format(arena, " (with data pattern %u)", attempt.pattern) : "";
}

// Goes on after a fault with the next attempt. Returns whether other inputs might still do better.
static bool try_attempts(Arena *arena, const ProbedLaunch *launch, LaunchAttempts attempts,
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
        if (result.end != LAUNCH_FAULTED || verdict.status == VERDICT_CONFIRMED)
            return false;
        only_faults &= !result.completed;
        next += result.last + 1;
    }
    return only_faults;
}

GpuVerdict replay_finding(Arena *arena, Replayer *replayer, const SarifFinding *finding)
{
    Arena *scratch = arena_create();
    ProbedLaunch launch;
    GpuVerdict verdict = {.evidence = replay_prepare(scratch, replayer, finding, &launch)};
    bool is_ready = !verdict.evidence;
    if (is_ready && try_attempts(scratch, &launch, plan_patterns(scratch, &launch), FAULT_LIMIT, &verdict))
        try_attempts(scratch, &launch, plan_roundings(scratch, &launch), ROUNDING_LIMIT, &verdict);
    verdict.evidence = text_format(arena, "%s%s", verdict.evidence, is_ready ? launch.note : "");
    arena_destroy(scratch);
    return verdict;
}
