// Finds the calls that stall a loop which feeds several streams. A call stalls it if work is in flight before
// it and more is queued after it, with no wait for everything in between.
#include "analysis/host/evaluate.h"
#include "analysis/host/host_facts.h"
#include "analysis/host/written.h"

enum { LONGEST_SCAN = 256, MOST_STREAMS = 16, DEEPEST_STREAM = 4, MOST_CHOICES = 4 };

// The copies of one call that unrolling made, as positions in the timeline.
typedef struct {
    size_t first, last;
} Extent;

typedef struct {
    HostGraph *host;
    ProvenanceTable *provenances;
    StepList timeline; // work, waits and records
    Extent **sites;    // by position
    Extent *unrolled;  // by position: the outermost unrolled loop around it
} Pipelines;

// One call within one loop, which is NULL if it was unrolled.
typedef struct {
    const Step *step;
    size_t position;
    const Loop *loop;
    Extent extent;
    const LinearForm *awaited[MOST_STREAMS];
    int awaited_count;
    const Step *work;
    bool feeds_several, feeds_blocking, switches_device;
    bool has_work_on_device; // since the last switch
} Window;

static void find_unrolled_loops(Pipelines *pipelines)
{
    Arena *arena = pipelines->host->arena;
    size_t count = pipelines->timeline.count;
    pipelines->sites = ARENA_ARRAY(arena, Extent *, count);
    pipelines->unrolled = ARENA_ARRAY(arena, Extent, count);
    Map sites = {0};
    for (size_t i = 0; i < count; i++) {
        void **slot = map_pair_slot(arena, &sites, pipelines->timeline.items[i]->site, NULL);
        if (!*slot)
            *slot = arena_copy(arena, &(Extent){i, i}, sizeof(Extent));
        pipelines->sites[i] = *slot;
        pipelines->sites[i]->last = i;
    }
    for (size_t first = 0; first < count;) {
        Extent extent = {first, first};
        for (size_t i = first; i <= extent.last; i++)
            extent.last = pipelines->sites[i]->last > extent.last ? pipelines->sites[i]->last : extent.last;
        while (first <= extent.last)
            pipelines->unrolled[first++] = extent;
    }
}

// Where a stream is kept, or else the stream itself.
static const LinearForm *holder_of(HostGraph *host, const LinearForm *stream)
{
    const Atom *atom = form_atom(stream);
    int argument = atom && atom->operation == OP_OUTPUT && !(atom->traits & TRAIT_DOUBTFUL)
                       ? created_argument(host, atom->identity)
                       : -1;
    if (argument >= 0)
        return static_form(host, ((const Effect *)atom->identity)->operands[argument]);
    return atom && atom->operation == OP_LOAD ? atom->operands[0] : stream;
}

// Whether it names different things on different trips, as opposed to one field that is read again. `holder`
// remembers the first of the things that a choice can give.
static bool changes(HostGraph *host, const LinearForm *form, const LinearForm **holder, int depth)
{
    const Atom *root = form_root(form), *whole = form_atom(form);
    if (whole && (whole->operation == OP_RESULT || whole->operation == OP_OPAQUE))
        return false;
    for (int64_t i = 0; i < form->count; i++) {
        const Value *index = form->addends[i].atom->value;
        if (form->addends[i].atom != root && (!index || host->depends_on_path[index->id]))
            return true;
    }
    if (!root || depth == 0 || root->operation == OP_RESULT)
        return false;
    if (root->operation == OP_SELECT)
        return changes(host, root->operands[1], holder, depth - 1) ||
               changes(host, root->operands[2], holder, depth - 1);
    if (root->operation == OP_PHI) {
        for (int i = 0; i < root->value->operand_count && i < MOST_CHOICES; i++)
            if (changes(host, static_form(host, root->value->operands[i]), holder, depth - 1))
                return true;
        return false;
    }
    if (*holder && *holder != holder_of(host, form))
        return true;
    *holder = holder_of(host, form);
    if (root->operation == OP_LOAD)
        return changes(host, root->operands[0], &(const LinearForm *){NULL}, depth - 1);
    return root->operation == OP_OUTPUT && !(root->traits & TRAIT_DOUBTFUL) &&
           ((const Effect *)root->identity)->block->loop;
}

// The loop in which a step goes from one stream to another, or NULL.
static const Loop *changing_loop(HostGraph *host, const Step *step)
{
    if (!step->stream || !step->stream->loop || stream_getter(step) ||
        !changes(host, static_form(host, step->stream), &(const LinearForm *){NULL}, DEEPEST_STREAM))
        return NULL;
    return step->stream->loop;
}

// Tensor operations and stream-ordered allocations are too small to make a loop a pipeline.
static bool is_feeding(const Step *step)
{
    return feeds_stream(step) && step->action != ACTION_TENSOR && step->action != ACTION_TENSOR_MOVE &&
           step->action != ACTION_ALLOCATE && step->action != ACTION_FREE_IN_ORDER;
}

static bool is_on_own_stream(HostGraph *host, const Step *step)
{
    const LinearForm *stream = static_stream(host, step);
    return is_feeding(step) && stream && !is_default_stream(stream);
}

static bool drains(Pipelines *pipelines, const Window *window, const Step *step)
{
    if (step->action != ACTION_WAIT)
        return false;
    HostGraph *host = pipelines->host;
    if (!step->event) {
        const Loop *loop = changing_loop(host, step);
        return step->waits == WAITS_FOR_DEVICE || is_legacy_stream(static_stream(host, step)) ||
               (loop && !loop_contains(loop, window->step->effect->block->loop));
    }
    size_t index = steps_after(&host->ordering, step->effect->id);
    for (int i = 0; i < LONGEST_SCAN && index-- > 0; i++)
        if (host->ordering.items[index]->action == ACTION_RECORD &&
            host->ordering.items[index]->event == step->event)
            return is_legacy_stream(static_stream(host, host->ordering.items[index]));
    return false;
}

// A function that the loop calls created the stream for its own use, as each case of a test does.
static bool is_private_stream(HostGraph *host, const Step *step, const Loop *loop)
{
    const Atom *atom = form_atom(static_stream(host, step));
    if (!loop || !atom || atom->operation != OP_OUTPUT || (atom->traits & TRAIT_DOUBTFUL))
        return false;
    const Effect *creation = atom->identity;
    const Frame *frame = step->effect->frame;
    while (frame && frame != creation->frame)
        frame = frame->caller;
    return frame && frame->depth > loop->header->frame->depth && loop_contains(loop, creation->block->loop);
}

// What two calls return may be one stream.
static bool is_traced(const Step *step, const LinearForm *stream)
{
    const Atom *atom = form_atom(stream);
    return atom && atom->operation != OP_RESULT && atom->operation != OP_OPAQUE &&
           !(atom->traits & TRAIT_DOUBTFUL) && !stream_getter(step);
}

static void note_work(Pipelines *pipelines, Window *window, const Step *step, bool is_earlier_trip)
{
    HostGraph *host = pipelines->host;
    if (is_private_stream(host, step, window->loop))
        return;
    const LinearForm *stream = static_stream(host, step),
                     *first = window->work ? static_stream(host, window->work) : stream;
    const Loop *loop = changing_loop(host, step);
    if (loop && loop_contains(loop, window->step->effect->block->loop))
        window->feeds_several |= loop == window->loop && is_earlier_trip;
    else
        window->feeds_several |= loop != NULL;
    window->feeds_several |= first != stream && is_traced(step, stream) && is_traced(window->work, first) &&
                             are_distinct_streams(pipelines->provenances, host, first, stream);
    window->feeds_blocking |=
        provenance_of(pipelines->provenances, host, stream).stream != STREAM_NON_BLOCKING;
    window->work = window->work ? window->work : step;
}

static bool is_awaited(const Window *window, const LinearForm *stream)
{
    for (int i = 0; i < window->awaited_count; i++)
        if (window->awaited[i] == stream)
            return true;
    return false;
}

static void look_back(Pipelines *pipelines, Window *window)
{
    HostGraph *host = pipelines->host;
    bool is_earlier_trip = false;
    size_t position = window->position;
    for (int i = 0; i < LONGEST_SCAN; i++) {
        if (position == window->extent.first) {
            if (!window->loop || is_earlier_trip)
                return;
            is_earlier_trip = true;
            position = window->extent.last + 1;
            // The same expression names another stream on the trip before.
            for (int j = 0; j < window->awaited_count; j++)
                if (form_atom(window->awaited[j])->value &&
                    host->depends_on_path[form_atom(window->awaited[j])->value->id])
                    window->awaited[j--] = window->awaited[--window->awaited_count];
        }
        const Step *step = pipelines->timeline.items[--position];
        const LinearForm *stream = static_stream(host, step);
        window->switches_device |= step->action == ACTION_SET_DEVICE;
        if (drains(pipelines, window, step))
            return;
        if ((step->action == ACTION_WAIT || step->action == ACTION_DESTROY_STREAM) && stream &&
            form_atom(stream) && window->awaited_count < MOST_STREAMS)
            window->awaited[window->awaited_count++] = stream;
        else if (is_on_own_stream(host, step) && !is_awaited(window, stream))
            note_work(pipelines, window, step, is_earlier_trip);
        window->has_work_on_device |= window->work && !window->switches_device;
    }
}

static bool queues_more(Pipelines *pipelines, Window *window)
{
    size_t position = window->position;
    bool has_more = false;
    for (int i = 0; i < LONGEST_SCAN && !(has_more && window->feeds_several); i++) {
        if (position == window->extent.last && !window->loop)
            break;
        position = position == window->extent.last ? window->extent.first : position + 1;
        const Step *step = pipelines->timeline.items[position];
        if (drains(pipelines, window, step))
            break;
        window->switches_device |= step->action == ACTION_SET_DEVICE;
        // A stream that ends before any other gets work was never one of several.
        if (step->action == ACTION_DESTROY_STREAM && !window->feeds_several)
            break;
        if (is_on_own_stream(pipelines->host, step)) {
            has_more = true;
            note_work(pipelines, window, step, false);
        }
        if (position == window->position)
            break;
    }
    return has_more;
}

static const Step *stalled_work(Pipelines *pipelines, size_t position, const Loop *loop, Extent extent)
{
    const Step *step = pipelines->timeline.items[position];
    Window window = {.step = step, .position = position, .loop = loop, .extent = extent};
    look_back(pipelines, &window);
    if (!window.work || !queues_more(pipelines, &window) || !window.feeds_several)
        return NULL;
    // Each GPU has a legacy stream of its own, so only waiting for a result of this one holds up the next.
    if (window.switches_device &&
        (step->waits == WAITS_FOR_NOTHING || step->direction == HOST_TO_DEVICE || !window.has_work_on_device))
        return NULL;
    return step->waits != WAITS_FOR_NOTHING || window.feeds_blocking ? window.work : NULL;
}

static bool can_stall(HostGraph *host, const Step *step)
{
    if (step->action == ACTION_WAIT)
        return false;
    if (step->waits != WAITS_FOR_NOTHING && !step->is_wait_presumed)
        return true;
    return (step->queues_work || step->action == ACTION_RECORD) &&
           is_legacy_stream(static_stream(host, step));
}

// The program goes on to wait for the same stream, so it would gain nothing if the call did not.
static bool is_awaited_anyway(const Pipelines *pipelines, size_t position)
{
    const Step *step = pipelines->timeline.items[position];
    const Step *next =
        position + 1 < pipelines->timeline.count ? pipelines->timeline.items[position + 1] : NULL;
    return next && step->waits == WAITS_FOR_STREAM && next->action == ACTION_WAIT && !next->event &&
           next->effect->frame->function == step->effect->frame->function &&
           location_compare(next->effect->location, step->effect->location) > 0 &&
           pipelines->host->flows[next->effect->block->id].guard ==
               pipelines->host->flows[step->effect->block->id].guard &&
           static_stream(pipelines->host, next) == static_stream(pipelines->host, step);
}

static Extent loop_extent(const Pipelines *pipelines, const Loop *loop)
{
    const HostGraph *host = pipelines->host;
    size_t after = (size_t)loop->latch->id + 1;
    int end = after < host->graph->blocks.count ? host->flows[after].first_effect : host->graph->effect_count;
    return (Extent){steps_after(&pipelines->timeline, host->flows[loop->header->id].first_effect - 1),
                    steps_after(&pipelines->timeline, end - 1) - 1};
}

const Step **find_pipeline_stalls(HostGraph *host, ProvenanceTable *provenances)
{
    const Step **stalls = ARENA_ARRAY(host->arena, const Step *, (size_t)host->graph->effect_count);
    Pipelines pipelines = {.host = host, .provenances = provenances};
    FOR_EACH (step, host->steps)
        if (feeds_stream(*step) || (*step)->action == ACTION_RECORD || (*step)->waits != WAITS_FOR_NOTHING ||
            (*step)->action == ACTION_SET_DEVICE || (*step)->action == ACTION_DESTROY_STREAM)
            VECTOR_PUSH(host->arena, pipelines.timeline, *step);
    find_unrolled_loops(&pipelines);
    for (size_t i = 0; i < pipelines.timeline.count; i++) {
        const Step *step = pipelines.timeline.items[i], *work = NULL;
        if (!can_stall(host, step) || is_awaited_anyway(&pipelines, i))
            continue;
        for (const Loop *loop = step->effect->block->loop; loop && !work; loop = loop->parent)
            work = stalled_work(&pipelines, i, loop, loop_extent(&pipelines, loop));
        if (!work && pipelines.unrolled[i].first != pipelines.unrolled[i].last)
            work = stalled_work(&pipelines, i, NULL, pipelines.unrolled[i]);
        stalls[step->effect->id] = work;
    }
    return stalls;
}
