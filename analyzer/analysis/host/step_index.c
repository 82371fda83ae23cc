// Sorts a function's steps into lists, so that following one copy takes time for the steps that concern it
// and not for the others.
#include <stdlib.h>

#include "analysis/host/evaluate.h"

enum { LARGEST_PLACED = 64, MOST_NEARBY = 256 };

static bool affects_order(const Step *step)
{
    switch (step->action) {
    case ACTION_QUERY:
    case ACTION_RECORD:
    case ACTION_ORDER:
    case ACTION_CALLBACK:
    case ACTION_BEGIN_CAPTURE:
    case ACTION_END_CAPTURE:
    case ACTION_SET_DEVICE:
    case ACTION_DESTROY_STREAM:
    case ACTION_THREAD:
        return true;
    case ACTION_COPY:
        return !step->is_asynchronous;
    default:
        return step->waits != WAITS_FOR_NOTHING ||
               (step->kind == STEP_UNKNOWN_CALL && !step->effect->instruction->callee->is_library);
    }
}

static void add_once(Arena *arena, StepList *list, const Step *step)
{
    if (list->count == 0 || VECTOR_LAST(*list) != step)
        VECTOR_PUSH(arena, *list, step);
}

static void file_under(HostGraph *host, Map *map, const LinearForm *key, const Step *step)
{
    void **slot = map_pair_slot(host->arena, map, key, NULL);
    if (!*slot)
        *slot = ARENA_NEW(host->arena, StepList);
    add_once(host->arena, *slot, step);
}

// No path and no condition can make it another address.
static bool is_settled(const LinearForm *address)
{
    const Atom *root = form_root(address);
    if (!root || address->count != 1 || (root->traits & TRAIT_DOUBTFUL))
        return false;
    return root->operation == OP_LOAD ? is_settled(root->operands[0]) : !root->operands[0];
}

static bool find_place(HostGraph *host, const BufferAccess *access, PlacedStep *placed)
{
    ByteSpan span = evaluate_span(&(Evaluator){.host = host}, NULL, access);
    if (host->depends_on_path[access->address->id] || !is_settled(span.start) || span.size->count > 0 ||
        span.size->constant > INT32_MAX || llabs(span.start->constant) > INT32_MAX)
        return false;
    *placed = (PlacedStep){form_root(span.start)->id, span.start->constant, span.size->constant, NULL};
    return true;
}

static void index_access(HostGraph *host, const Step *step, const BufferAccess *access)
{
    Family *family = family_of(host, access->address);
    if (access == step->host_side) {
        const LinearForm *address = static_form(host, access->address);
        const Atom *root = form_root(address);
        family->is_partitioned |=
            !root || !form_atom(address) || root->operation == OP_PHI || root->operation == OP_SELECT;
    }
    if (step->is_asynchronous && step->queues_work) {
        const LinearForm *stream = static_stream(host, step);
        family->has_several_streams |= (family->stream && family->stream != stream) ||
                                       (step->stream && host->depends_on_path[step->stream->id]);
        family->stream = stream;
        add_once(host->arena, &family->queued[access->kind], step);
        return;
    }
    AccessIndex *index = &family->accesses[access->kind];
    add_once(host->arena, &index->all, step);
    PlacedStep placed;
    if (access->kind == USE_RELEASE || !find_place(host, access, &placed) || placed.size > LARGEST_PLACED) {
        add_once(host->arena, &index->unplaced, step);
        return;
    }
    placed.step = step;
    VECTOR_PUSH(host->arena, index->placed, placed);
}

void index_steps(HostGraph *host)
{
    bool has_work[2] = {false, false};
    FOR_EACH (each, host->steps) {
        const Step *step = *each;
        FOR_EACH (access, step->accesses)
            index_access(host, step, access);
        if (step->action == ACTION_ASK_FOR_CPU && family_of(host, step->effect->operands[0]))
            family_of(host, step->effect->operands[0])->may_be_on_cpu = true;
        if (step->action == ACTION_CAPTURE_QUERY)
            VECTOR_PUSH(host->arena, host->capture_queries, step);
        if (affects_order(step))
            VECTOR_PUSH(host->arena, host->ordering, step);
        if (step->event)
            file_under(host, &host->event_steps, static_form(host, step->event), step);
        else if (step->action == ACTION_SET_DEVICE || (step->is_promised && step->waits == WAITS_FOR_DEVICE))
            VECTOR_PUSH(host->arena, host->device_waits, step);
        else if (step->is_promised)
            file_under(host, &host->stream_waits, static_stream(host, step), step);
        if (step->action == ACTION_RECORD && step->event)
            file_under(host, &host->stream_records, static_stream(host, step), step);
        if (step->queues_work) {
            VECTOR_PUSH(host->arena, host->work, step);
            has_work[is_legacy_stream(static_stream(host, step))] = true;
        }
    }
    host->mixes_legacy = has_work[0] && has_work[1];
}

static int compare_places(const void *first, const void *second)
{
    const PlacedStep *left = first, *right = second;
    if (left->root != right->root)
        return left->root < right->root ? -1 : 1;
    return (left->offset > right->offset) - (left->offset < right->offset);
}

static int compare_steps(const void *first, const void *second)
{
    return (*(const Step *const *)first)->effect->id - (*(const Step *const *)second)->effect->id;
}

static size_t first_from(const AccessIndex *index, PlacedStep place)
{
    size_t low = 0, high = index->placed.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (compare_places(&index->placed.items[middle], &place) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void find_nearby_steps(HostGraph *host, Arena *arena, const BufferAccess *buffer, BufferUse kind,
                       const StepList **lists)
{
    AccessIndex *index = &family_of(host, buffer->address)->accesses[kind];
    lists[0] = &index->all;
    lists[1] = NULL;
    PlacedStep place;
    if (index->placed.count == 0 || !buffer->bytes || !find_place(host, buffer, &place))
        return;
    if (!index->is_sorted)
        qsort(index->placed.items, index->placed.count, sizeof(PlacedStep), compare_places);
    index->is_sorted = true;
    size_t first =
        first_from(index, (PlacedStep){.root = place.root, .offset = place.offset - LARGEST_PLACED});
    size_t end = first_from(index, (PlacedStep){.root = place.root, .offset = place.offset + place.size});
    if (end > first + MOST_NEARBY)
        return;
    StepList *nearby = ARENA_NEW(arena, StepList);
    for (size_t i = first; i < end; i++)
        if (index->placed.items[i].offset + index->placed.items[i].size > place.offset)
            VECTOR_PUSH(arena, *nearby, index->placed.items[i].step);
    if (nearby->count > 0)
        qsort(nearby->items, nearby->count, sizeof(const Step *), compare_steps);
    lists[0] = &index->unplaced;
    lists[1] = nearby;
}

size_t steps_after(const StepList *steps, int effect_id)
{
    size_t low = 0, high = steps->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (steps->items[middle]->effect->id <= effect_id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
