// The collisions that are no bugs: idioms that race on purpose, and threads that a guess brought together.
#include "analysis/kernel/emulate/polls.h"
#include "analysis/kernel/race/trials.h"

// What picks the threads that make an access, from the surest to the least sure.
typedef enum { SELECTED_EXACTLY, SELECTED_BY_DATA, SELECTED_BY_GUESS } Selection;

typedef struct {
    Selection selection;
    BlockList branches; // those that data or a guess decides
    BlockList all;
} Guards;

static bool tests_equality(const Value *condition)
{
    return condition->operation == OP_NOT ? tests_equality(condition->operands[0])
                                          : condition->operation != OP_LESS;
}

// A ticket from an atomic picks one thread, which then has the place to itself. A slot only has to fit.
static Selection selection_at(const Block *branch, Lineage lineage)
{
    if (!(lineage & FROM_VARYING))
        return SELECTED_EXACTLY;
    return lineage & FROM_INVENTED && (lineage & FROM_UNMODELLED || tests_equality(branch->condition))
               ? SELECTED_BY_GUESS
               : SELECTED_BY_DATA;
}

static Guards guards_of(const BlockRaceSearch *search, const RaceTrial *trial, const Effect *effect)
{
    const Slice *slice = search->slice;
    Guards guards = {.selection = SELECTED_EXACTLY};
    BlockList work = {0};
    Map seen = {0};
    for (const Block *block = effect->block; block; block = work.count ? work.items[--work.count] : NULL)
        FOR_EACH (branch, slice->blocks[block->id].controllers) {
            void **mark = map_pair_slot(search->arena, &seen, *branch, NULL);
            if (*mark || slice->blocks[(*branch)->id].guards_block_barrier)
                continue;
            VECTOR_PUSH(search->arena, work, *mark = *branch);
            VECTOR_PUSH(search->arena, guards.all, *branch);
            Selection selection = selection_at(*branch, trial->run.blocks[(*branch)->id].decided_by);
            guards.selection = selection > guards.selection ? selection : guards.selection;
            if (selection != SELECTED_EXACTLY)
                VECTOR_PUSH(search->arena, guards.branches, *branch);
        }
    return guards;
}

static bool have_branch_in_common(const Guards *left, const Guards *right)
{
    FOR_EACH (one, left->branches)
        FOR_EACH (other, right->branches)
            if (*one == *other)
                return true;
    return false;
}

static bool differs_within_warp(const BlockRaceSearch *search, const Value *value)
{
    return search->slice->launch->uniformity->values[value->id] & ON_LANE;
}

static bool decides(const Effect *read, const Guards *guards)
{
    FOR_EACH (branch, guards->all)
        if (read->result && value_rests_on((*branch)->condition, read->result))
            return true;
    return false;
}

// A glance before an atomic saves work, or gives a compare-and-swap its first guess. A stale value is
// harmless.
static bool is_glance(const Access *read, const Access *atomic, const Guards *guards)
{
    bool accumulates =
        atomic->effect->kind == EFFECT_ATOMIC && atomic->effect->instruction->access.operation == ATOMIC_ADD;
    if (read->effect->instruction->is_volatile ||
        (read->address == atomic->address && decides(read->effect, guards)))
        return true;
    if (accumulates)
        return access_is_in(atomic, SPACE_GLOBAL) && read->effect->id < atomic->effect->id;
    return access_is_in(atomic, SPACE_GLOBAL) ||
           (read->address == atomic->address && read->effect->id < atomic->effect->id);
}

static const char *why_read_is_intended(const BlockRaceSearch *search, const Access *read,
                                        const Access *write, const Guards *write_guards)
{
    if (read->kind != ACCESS_PLAIN)
        return NULL;
    if (write->kind == ACCESS_ATOMIC)
        return is_glance(read, write, write_guards) ? "glance-before-atomic" : NULL;
    if (write->effect->kind != EFFECT_STORE)
        return NULL;
    const Value *stored = write->effect->operands[1];
    bool is_fixed = !stored->loop && !(search->slice->launch->uniformity->values[stored->id] & ON_THREAD);
    if (is_fixed && read->address == write->address && decides(read->effect, write_guards))
        return "test-and-set";
    if (is_fixed && read->address == write->address && write->effect->id < read->effect->id &&
        block_dominates(write->effect->block, read->effect->block))
        return "equal-values";
    if (is_fixed && read->effect->instruction->is_volatile && write->effect->instruction->is_volatile &&
        read->effect->block->loop && !loop_contains(read->effect->block->loop, write->effect->block->loop) &&
        read->effect->id < write->effect->id)
        return "stop-flag";
    if (access_is_in(write, SPACE_GLOBAL) &&
        (read->effect->instruction->is_volatile || (is_fixed && write_guards->selection != SELECTED_EXACTLY)))
        return "stop-flag";
    return NULL;
}

// Whichever thread writes one shared place, the block's other threads have to wait before they read it.
static bool is_broadcast(const BlockRaceSearch *search, const Collision *collision, const Guards *readers)
{
    const Access *write = collision->earlier.access, *read = collision->later.access;
    return collision->kind == RACE_UNORDERED && collision->earlier.writes && !collision->later.writes &&
           readers->selection == SELECTED_EXACTLY && access_is_in(write, SPACE_SHARED) &&
           write->kind == ACCESS_PLAIN && write->effect->id < read->effect->id &&
           !read->effect->instruction->is_volatile &&
           !(search->slice->launch->uniformity->values[write->address->id] & ON_THREAD);
}

const char *why_intended(const BlockRaceSearch *search, const RaceTrial *trial, const Collision *collision)
{
    const CollisionSide *earlier = &collision->earlier, *later = &collision->later;
    Guards first = guards_of(search, trial, earlier->access->effect);
    Guards second = guards_of(search, trial, later->access->effect);
    if (second.selection == SELECTED_BY_GUESS ||
        (first.selection == SELECTED_BY_GUESS && !is_broadcast(search, collision, &second)))
        return "elected-thread";
    if (collision->kind != RACE_UNORDERED)
        return NULL;
    bool both_write = earlier->writes && later->writes;
    if (first.selection && second.selection &&
        (both_write ||
         (have_branch_in_common(&first, &second) && !differs_within_warp(search, later->access->address))))
        return "data-picks-one-thread";
    if (both_write)
        return access_is_in(later->access, SPACE_GLOBAL) &&
                       location_same_line(earlier->access->effect->location,
                                          later->access->effect->location) &&
                       earlier->access->effect->frame == later->access->effect->frame
                   ? "any-writer-wins"
                   : NULL;
    return earlier->writes ? why_read_is_intended(search, later->access, earlier->access, &first)
                           : why_read_is_intended(search, earlier->access, later->access, &second);
}
