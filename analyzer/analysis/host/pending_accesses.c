// Whether an access conflicts with a pending copy. Where the offsets do not decide, the way in which the
// buffer is used does.
#include "analysis/host/pending.h"

static ByteSpan simplified(Forms *forms, const Path *path, ByteSpan span)
{
    return (ByteSpan){form_simplify(forms, path->known, span.start),
                      form_simplify(forms, path->known, span.size)};
}

// A block or a loop that starts at an unknown offset looks like a part of the buffer with its own purpose.
static bool starts_a_run(HostGraph *host, const BufferAccess *access)
{
    const LinearForm *offset = form_offset(&host->forms, static_form(host, access->address));
    bool is_run = access->bytes || access->end || access->is_presumed, has_fixed_part = false;
    for (int64_t i = 0; i < offset->count; i++) {
        const Value *value = offset->addends[i].atom->value;
        bool moves = value && host->depends_on_path[value->id];
        is_run |= moves && value->operation == OP_PHI;
        has_fixed_part |= !moves;
    }
    return is_run && has_fixed_part;
}

// Chunks that a loop copied from the buffer's start on, with no wait since, are taken to make up all of it.
static bool follows_every_chunk(const Walk *walk, const Path *path)
{
    const CopySearch *search = walk->context;
    const Step *copy = search->copy->step, *last = *copy->site;
    const Loop *loop = copy->effect->block->loop;
    bool moves = loop && search->host->depends_on_path[copy->host_side->address->id];
    return ((const PendingCopy *)path->state)->miss.kind == MISS_NONE && path->position > last->effect->id &&
           (moves ? !loop_contains(loop, path->flow->block->loop) : last != copy);
}

static bool touches_buffer(Walk *walk, const Path *path, const BufferAccess *access)
{
    CopySearch *search = walk->context;
    Forms *forms = &search->host->forms;
    const Family *family = family_of(search->host, search->copy->step->host_side->address);
    if (family_of(search->host, access->address) != family)
        return false;
    ByteSpan copied = simplified(forms, path, search->span);
    ByteSpan used = simplified(forms, path, evaluate_span(&walk->evaluator, path->history, access));
    if (!form_root(copied.start) || form_root(copied.start) != form_root(used.start))
        return false;
    if (access->kind == USE_RELEASE)
        return true;
    Truth answer = spans_overlap(forms, path->known, copied, used);
    if (answer == TRUTH_MAYBE && family->is_partitioned)
        return form_atom(copied.start) && follows_every_chunk(walk, path) &&
               !starts_a_run(search->host, access);
    if (answer == TRUTH_YES || family->is_partitioned)
        return answer == TRUTH_YES;
    // Where no copy uses a part of the buffer, a single element of it is taken to be among those copied.
    if (!search->copy->step->host_side->bytes)
        return true;
    const LinearForm *beyond = form_subtract(forms, form_offset(forms, used.start), copied.size);
    return answer == TRUTH_MAYBE && form_range(forms, path->known, beyond).low < 0 &&
           !starts_a_run(search->host, access);
}

bool conflicts(Walk *walk, const Path *path, const Step *step, const BufferAccess *access)
{
    const CopySearch *search = walk->context;
    const Step *copy = search->copy->step;
    if ((access->kind == USE_READ && !search->is_download) ||
        (search->is_staged && access->kind != USE_RELEASE))
        return false;
    // Without a sure direction, the buffer may be on the device, where the host only passes it around.
    if (copy->is_direction_presumed &&
        (access->is_presumed || access->kind == USE_RELEASE || step->queues_work))
        return false;
    if (step->is_direction_presumed ||
        (step->action == ACTION_FREE && step->memory == MEMORY_DEVICE && copy->memory != MEMORY_MANAGED))
        return false;
    // Queued work conflicts only if it reads what the copy writes or the reverse, on an unordered stream.
    if (step->is_asynchronous && step->queues_work &&
        ((access->kind == USE_WRITE) == search->is_download ||
         reaches_follower(point_of(walk, path), ((const PendingCopy *)path->state)->followers, step)))
        return false;
    return touches_buffer(walk, path, access);
}
