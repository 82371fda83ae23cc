// Looking for races in one launch, by trials: runs under chosen settings, with the collisions that each
// shows.
#ifndef TPCHECK_ANALYSIS_KERNEL_RACE_TRIALS_H
#define TPCHECK_ANALYSIS_KERNEL_RACE_TRIALS_H

#include "analysis/check_log.h"
#include "analysis/kernel/race/settings.h"
#include "analysis/kernel/race/shadow.h"

typedef struct {
    Arena *arena;
    CheckLog *log;
    const Slice *slice;
    SettingSpace *space;
    BlockShapeList shapes; // empty when the launch fixes the block
} BlockRaceSearch;

typedef struct RaceTrial {
    SettingChoice choice;
    RunSetting setting;
    BlockRun run;
    Shadow shadow;
    const struct RaceTrial *parent; // the one whose settings were changed to get this one, or NULL
} RaceTrial;
typedef VECTOR(RaceTrial *) RaceTrialList;

typedef struct {
    bool counts_oddities;
    const Collision *watched; // to learn whether its accesses meet; may be NULL
} TrialOptions;

// trials.c
RaceTrial *run_trial(const BlockRaceSearch *search, const Slice *slice, SettingChoice choice,
                     TrialOptions options);
int count_oddities(const RaceTrial *trial);
bool has_gone_round(RaceTrialList trials, const Loop *loop);
// The likeliest launch that the guards allow, or else one that passes only some of them; or NULL.
RaceTrial *first_trial(const BlockRaceSearch *search);
// The launch that fits the kernel best, which may be the first.
RaceTrial *best_trial(const BlockRaceSearch *search, RaceTrial *first);

// steering.c: the trial, and others whose settings take the paths that it left out.
RaceTrialList explore_paths(const BlockRaceSearch *search, RaceTrial *start, int most);

// detours.c
void explore_detours(const BlockRaceSearch *search, RaceTrialList *trials);
// Whether a size that was at odds with the path that the trial took, or with a guard, may be what made the
// accesses meet.
bool rests_on_detour(const BlockRaceSearch *search, const RaceTrial *trial, const Collision *collision);

// unwaited_copies.c: collisions that need no run. They name no place, and the first thread on both sides.
CollisionList find_unwaited_copies(const BlockRaceSearch *search);

// intended.c: the name of the presumption under which the collision is no bug, or NULL.
const char *why_intended(const BlockRaceSearch *search, const RaceTrial *trial, const Collision *collision);

// confirmation.c: the same, for a collision that another choice of what was guessed would do away with. One
// that stands may be replaced by a better example.
const char *why_unconfirmed(const BlockRaceSearch *search, const RaceTrial *trial, Collision *collision);

// description.c
Race describe_race(Arena *arena, const BlockRaceSearch *search, const RaceTrial *trial,
                   const Collision *collision);
void find_barrier_place(const BlockRaceSearch *search, Race *race);

// unawaited_stores.c
void find_unawaited_stores(const BlockRaceSearch *search, const bool *synchronizes,
                           CollisionList *collisions);

// own_rows.c
bool overruns_own_row(const BlockRaceSearch *search, BlockShape shape, const Collision *collision);

#endif
