// Running trials, and picking the launch that a kernel seems to be written for.
#include "analysis/kernel/race/trials.h"

enum { USUAL_THREADS = 256 };

RaceTrial *run_trial(const BlockRaceSearch *search, const Slice *slice, SettingChoice choice,
                     TrialOptions options)
{
    RaceTrial *trial = ARENA_NEW(search->arena, RaceTrial);
    trial->choice = choice;
    trial->setting = choice_setting(search->space, &choice);
    trial->shadow =
        (Shadow){.arena = search->arena,
                 .slice = slice,
                 .oddities = ARENA_ARRAY(search->arena, AccessOddity, slice->table->accesses.count)};
    if (options.watched) {
        trial->shadow.watched[0] = options.watched->earlier.access;
        trial->shadow.watched[1] = options.watched->later.access;
    }
    if (options.counts_oddities)
        footprints_watch(&trial->shadow);
    trial->run = emulate(search->arena, slice, &trial->setting, shadow_observe, &trial->shadow);
    if (options.counts_oddities)
        footprints_finish(&trial->shadow, &trial->run);
    check_log_count(search->log, "blocks run for races", 1);
    return trial;
}

// Reading what was never written is the mildest sign: some kernels do, and mask the result.
int count_oddities(const RaceTrial *trial)
{
    enum { GRAVE = 3 };
    const Slice *slice = trial->shadow.slice;
    int count = trial->run.deadlock ? GRAVE : 0;
    for (size_t i = 0; i < slice->table->accesses.count; i++) {
        const AccessOddity *oddity = &trial->shadow.oddities[i];
        count += GRAVE * (oddity->is_out_of_bounds + oddity->overwrites_itself) + oddity->reads_unwritten;
    }
    for (size_t i = 0; i < slice->launch->graph->blocks.count; i++)
        count += GRAVE * (trial->run.blocks[i].fails_assertion + trial->run.blocks[i].splits_barrier);
    return count;
}

bool has_gone_round(RaceTrialList trials, const Loop *loop)
{
    FOR_EACH (trial, trials)
        if ((*trial)->run.loops[loop->id].most_trips > 1)
            return true;
    return false;
}

static bool start_with(const BlockRaceSearch *search, BlockShape shape, SettingChoice *choice)
{
    *choice = (SettingChoice){.usual = shape_thread_count(shape), .shape = shape};
    return choice_start(search->space, choice);
}

static RaceTrial *first_allowed_trial(const BlockRaceSearch *search)
{
    SettingChoice choice;
    FOR_EACH (shape, search->shapes)
        if (start_with(search, *shape, &choice))
            return run_trial(search, search->slice, choice, (TrialOptions){0});
    BlockShape shape = {{0}};
    for (int axis = 0; axis < 3; axis++)
        term_is_constant(search->space->block[axis], &shape.extents[axis]);
    int64_t threads = shape_thread_count(shape);
    choice = (SettingChoice){.usual = threads >= WARP_SIZE ? threads : USUAL_THREADS, .shape = shape};
    if (!choice_start(search->space, &choice))
        return NULL;
    return run_trial(search, search->slice, choice, (TrialOptions){0});
}

RaceTrial *first_trial(const BlockRaceSearch *search)
{
    RaceTrial *trial = first_allowed_trial(search);
    SettingSpace *space = search->space;
    TermList guards = space->guards;
    if (trial)
        return trial;
    space->guards.count = space->grid_guard_count;
    trial = first_allowed_trial(search);
    for (size_t i = space->guards.count; trial && i < guards.count; i++)
        if (choice_evaluate(space, &trial->choice, guards.items[i]))
            guards.items[space->guards.count++] = guards.items[i];
        else
            VECTOR_PUSH(search->arena, space->waived_guards, guards.items[i]);
    return trial;
}

static size_t count_reached(const RaceTrial *trial)
{
    const Slice *slice = trial->shadow.slice;
    size_t count = 0;
    FOR_EACH (access, slice->table->accesses)
        count +=
            slice->is_watched[(*access)->index] && trial->run.blocks[(*access)->effect->block->id].is_reached;
    return count;
}

// A launch in which little happens shows little that is odd, and is none the better for it.
static RaceTrial *better_of(const BlockRaceSearch *search, RaceTrial *best, SettingChoice choice)
{
    RaceTrial *other = run_trial(search, search->slice, choice, (TrialOptions){.counts_oddities = true});
    return count_oddities(other) < count_oddities(best) && 2 * count_reached(other) > count_reached(best)
               ? other
               : best;
}

RaceTrial *best_trial(const BlockRaceSearch *search, RaceTrial *first)
{
    static const int64_t smaller_sizes[] = {32, 16, 8, 4};
    RaceTrial *start =
        run_trial(search, search->slice, first->choice, (TrialOptions){.counts_oddities = true});
    RaceTrial *best = start;
    SettingChoice choice;
    FOR_EACH (shape, search->shapes)
        if (count_oddities(best) && start_with(search, *shape, &choice))
            best = better_of(search, best, choice);
    SettingChoice fitted = best->choice;
    for (size_t i = 0;
         i < COUNT_OF(smaller_sizes) && search->space->has_open_constants && count_oddities(best); i++) {
        choice =
            (SettingChoice){.usual = fitted.usual, .usual_constant = smaller_sizes[i], .shape = fitted.shape};
        best = choice_start(search->space, &choice) ? better_of(search, best, choice) : best;
    }
    fitted = best->choice;
    for (size_t i = 0; i < COUNT_OF(smaller_sizes) && search->space->has_open_sizes && count_oddities(best);
         i++) {
        choice = (SettingChoice){
            .usual = smaller_sizes[i], .usual_constant = fitted.usual_constant, .shape = fitted.shape};
        best = choice_start(search->space, &choice) ? better_of(search, best, choice) : best;
    }
    if (best != start)
        return best;
    *first = *start;
    return first;
}
