// What a step's arguments are, by their role in its row or by their type; above all, which is its stream.
#include "analysis/host/evaluate.h"
#include "support/text.h"

static int argument_count(const Step *step)
{
    return step->effect->operand_count - host_call_field_count(step->call);
}

HostType argument_kind(const Step *step, int argument)
{
    return step->effect->instruction->callee->passing[argument].kind;
}

const Value *argument_of_kind(const Step *step, HostType kind)
{
    for (int i = step->effect->operand_count; i-- > 0;)
        if (argument_kind(step, i) == kind)
            return step->effect->operands[i];
    return NULL;
}

bool feeds_stream(const Step *step)
{
    return step->queues_work || (step->kind == STEP_UNKNOWN_CALL && step->stream);
}

const Value *step_argument(const Step *step, ArgumentRole role)
{
    if (!step->call)
        return NULL;
    int count = argument_count(step), argument = host_call_argument(step->call, role);
    if (argument >= 0)
        return argument < count ? step->effect->operands[argument] : NULL;
    for (int i = 0; count >= 0 && count + i < step->effect->operand_count; i++)
        if (step->call->fields[i].role == role)
            return step->effect->operands[count + i];
    return NULL;
}

int step_argument_index(const Step *step, ArgumentRole role)
{
    return step->call ? host_call_argument(step->call, role) : -1;
}

bool is_repeated(const Step *step)
{
    return step->effect->block->loop || (step->site && step->first_of_site != *step->site);
}

StreamSource offered_source(const Step *step)
{
    return step->action == ACTION_OFFER_STREAM ? (StreamSource)step_argument(step, ROLE_FLAGS)->number
                                               : STREAM_FROM_NOWHERE;
}

bool is_staged_upload(const Step *step)
{
    return step->action == ACTION_COPY && !step->is_asynchronous && step->direction == HOST_TO_DEVICE &&
           step->memory != MEMORY_PINNED;
}

void find_typed_stream(Step *step)
{
    const Effect *effect = step->effect;
    for (int i = effect->operand_count; i-- > 0 && !step->stream;) {
        HostType kind = argument_kind(step, i);
        bool is_unwrapped = kind == HOST_TYPE_STREAM_OBJECT && step->call;
        if (kind == HOST_TYPE_STREAM || kind == HOST_TYPE_DEFAULTED_STREAM || is_unwrapped)
            step->stream = effect->operands[i];
        step->is_stream_defaulted = kind == HOST_TYPE_DEFAULTED_STREAM;
    }
}

void pass_stream(HostGraph *host, const Step *step)
{
    // An object of an unknown class is a stream if a library's accessor gave it.
    if (argument_kind(step, 0) == HOST_TYPE_UNKNOWN && !text_equal(step->stream->name, OFFERED_STREAM))
        return;
    size_t index = host->steps.count;
    while (index > 0 && host->steps.items[index - 1]->kind == STEP_MEMORY)
        index--;
    Step *call = index > 0 ? host->steps.items[index - 1] : NULL;
    if (call && call->kind == STEP_UNKNOWN_CALL && !text_starts_with(call->name, "std::")) {
        call->stream = step->stream;
        call->passed = arena_copy(host->arena, step, sizeof *step);
    }
}

// An argument of an unknown type is a stream if it is used as one elsewhere. Until then, work that ends with
// such an argument is on an unknown stream.
void find_untyped_streams(HostGraph *host)
{
    Map streams = {0};
    FOR_EACH (step, host->steps)
        if ((*step)->stream && static_form(host, (*step)->stream)->count > 0)
            *map_pair_slot(host->arena, &streams, static_form(host, (*step)->stream), NULL) = host;
    FOR_EACH (each, host->steps) {
        Step *step = *each;
        bool is_typed = step->call && host_call_argument(step->call, ROLE_TYPED_STREAM) >= 0;
        if (step->stream || !(is_typed || (step->kind == STEP_UNKNOWN_CALL &&
                                           !step->effect->instruction->callee->is_library)))
            continue;
        for (int i = 0; i < step->effect->operand_count; i++) {
            if (argument_kind(step, i) != HOST_TYPE_UNKNOWN)
                continue;
            if (map_get_pair(&streams, static_form(host, step->effect->operands[i]), NULL))
                step->stream = step->effect->operands[i];
            else if (is_typed && i + 1 == step->effect->operand_count && may_end_with_stream(step))
                step->is_stream_unknown = true;
        }
        step->is_stream_unknown &= !step->stream;
    }
}
