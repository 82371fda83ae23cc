// Choosing numbers for all that a launch leaves open: sizes, flags, the grid and the block.
//
// The kernel's inputs are terms over the host's unknowns, so a choice keeps the relations between them, and
// the host's guards say which choices launch at all.
#ifndef TPCHECK_ANALYSIS_KERNEL_RACE_SETTINGS_H
#define TPCHECK_ANALYSIS_KERNEL_RACE_SETTINGS_H

#include "analysis/kernel/emulate/emulator.h"
#include "analysis/kernel/encode/encoder.h"

typedef struct {
    int64_t extents[3];
} BlockShape;
typedef VECTOR(BlockShape) BlockShapeList;

typedef struct {
    Encoder *encoder;
    ValueList inputs;
    TermList input_terms, unknowns, guards;
    size_t grid_guard_count; // the first guards only say that the block lies in the grid
    TermList waived_guards;  // those that no choice was found for
    Map positions;           // from an unknown to its place in the list
    TermList masks;          // the unknowns that the kernel takes bits with
    const Term *block[3], *grid[3];
    bool has_open_block, has_open_sizes, has_open_constants;
} SettingSpace;

typedef struct {
    int64_t *numbers;       // by position in SettingSpace.unknowns
    int64_t usual;          // what a size is unless something calls for another number
    int64_t usual_constant; // the same for a template parameter; 0 for the width of the block
    BlockShape shape;
    DataPattern data;
    const signed char *detours; // as in RunSetting
} SettingChoice;

// What a choice should bring about, for one thread of the block.
typedef struct {
    const Term *condition;
    const Term *way_there; // what holds of it now should stay so; may be NULL
    int thread;
} SettingGoal;

SettingSpace *setting_space(Encoder *encoder, const Slice *slice);
const size_t *unknown_position(const SettingSpace *space, const Term *unknown); // NULL for one of no setting
void add_conjuncts(Arena *arena, const Term *term, TermList *list);

// Each returns false when it finds no choice that the guards allow. Extents of 0 leave the shape to the host.
bool choice_start(const SettingSpace *space, SettingChoice *choice); // given all but its numbers
bool choice_reshape(const SettingSpace *space, SettingChoice *choice, BlockShape shape);
bool choice_steer(const SettingSpace *space, SettingChoice *choice, SettingGoal goal);

SettingChoice choice_copy(const SettingSpace *space, const SettingChoice *choice);
bool choice_is_allowed(const SettingSpace *space, const SettingChoice *choice);
int64_t choice_evaluate(const SettingSpace *space, const SettingChoice *choice, const Term *term);
int64_t choice_evaluate_for(const SettingSpace *space, const SettingChoice *choice, const Term *term,
                            int thread);
Evaluation choice_evaluation(Arena *arena, const SettingSpace *space, const SettingChoice *choice,
                             int thread);
RunSetting choice_setting(const SettingSpace *space, const SettingChoice *choice);

int64_t usual_number(const SettingSpace *space, const SettingChoice *choice, const Term *unknown);

// The positions of the sizes that a value is computed from.
typedef VECTOR(size_t) PositionList;
void add_sizes_behind(const SettingSpace *space, const Value *value, Map *seen, PositionList *positions);

// likely_shapes.c: the shapes that an open block may have, the likeliest first.
BlockShapeList likely_block_shapes(Arena *arena, const Slice *slice);
int64_t shape_thread_count(BlockShape shape);

#endif
