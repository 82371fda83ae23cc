// Decodes the calls of Thrust, CUB and PyTorch, whose rows leave something to their arguments' types, and
// finds the device memory that a call's work uses.
#include <string.h>

#include "analysis/host/evaluate.h"
#include "support/text.h"

enum { LONG_FORM = 5, FEW_SEGMENTS = 300 };

static bool is_device_range(const Step *step)
{
    bool is_seen[HOST_TYPE_POOLED_POLICY + 1] = {0};
    for (int i = 0; i < step->effect->operand_count; i++)
        is_seen[argument_kind(step, i)] = true;
    return is_seen[HOST_TYPE_DEVICE_ITERATOR] || (argument_kind(step, 0) == HOST_TYPE_FREE_ITERATOR &&
                                                  !is_seen[HOST_TYPE_POINTER] && !is_seen[HOST_TYPE_TEXT]);
}

void decode_algorithm(HostGraph *host, Step *step)
{
    const Effect *effect = step->effect;
    HostType first = effect->operand_count > 0 ? argument_kind(step, 0) : HOST_TYPE_HOST_POLICY;
    bool has_policy = first >= HOST_TYPE_HOST_POLICY;
    if (step->call->long_form && effect->operand_count - has_policy >= LONG_FORM)
        step->behaviour = step->call->long_form;
    if (first < HOST_TYPE_DEVICE_POLICY)
        add_listed_accesses(host, step, has_policy);
    if (has_policy ? first == HOST_TYPE_HOST_POLICY : !is_device_range(step)) {
        step->action = ACTION_NONE;
        step->behaviour = NULL;
        return;
    }
    step->stream = has_policy ? effect->operands[0] : NULL;
    // A first argument that is no known iterator may be a policy, such as one whose type a parse error lost.
    step->is_stream_unknown = first == HOST_TYPE_UNKNOWN || first == HOST_TYPE_OTHER;
    step->queues_work = true;
}

// The number of segments is the second count.
static bool has_few_segments(HostGraph *host, const Step *step)
{
    int counts = 0;
    for (int i = 2; i < step->effect->operand_count; i++) {
        const LinearForm *number = static_form(host, step->effect->operands[i]);
        if (!step->effect->instruction->callee->passing[i].is_address && ++counts == 2)
            return number->count == 0 && number->constant <= FEW_SEGMENTS;
    }
    return false;
}

void decode_cub(HostGraph *host, Step *step)
{
    const LinearForm *scratch =
        step->effect->operand_count > 1 ? static_form(host, step->effect->operands[0]) : NULL;
    step->queues_work = scratch && (scratch->count > 0 || scratch->constant != 0);
    if (!step->queues_work || (step->behaviour->is_never_captured && has_few_segments(host, step)))
        step->behaviour = NULL;
}

// CUB's last argument is a count, unless it is the stream. A count comes right after the arrays.
bool may_end_with_stream(const Step *step)
{
    int last = step->effect->operand_count - 1;
    // A CUTLASS operator takes its arguments, a workspace and then the stream.
    if (text_equal(step->name, CUTLASS_RUN))
        return last > 2;
    return step->action != ACTION_CUB || last < 1 ||
           (argument_kind(step, last - 1) != HOST_TYPE_POINTER &&
            argument_kind(step, last - 1) != HOST_TYPE_TEXT);
}

bool makes_tensor(const Step *step)
{
    return (step->action == ACTION_TENSOR || step->action == ACTION_TENSOR_MOVE) && step->effect->result &&
           step->effect->result->type.kind == SCALAR_POINTER;
}

// A tensor that is made from nothing is on the CPU, unless its options say otherwise.
void decode_tensor(HostGraph *host, Step *step)
{
    step->queues_work = true;
    step->is_stream_unknown = !step->stream;
    const Value *device = argument_of_kind(step, HOST_TYPE_DEVICE);
    const LinearForm *place =
        device ? static_form(host, device) : form_constant(&host->forms, PLACE_UNSPECIFIED);
    if (!makes_tensor(step) || place->count > 0)
        return;
    bool has_source = argument_of_kind(step, HOST_TYPE_TENSOR) != NULL;
    const Value *flag = step->action == ACTION_TENSOR_MOVE && step->effect->operand_count > 2 &&
                                argument_kind(step, 2) == HOST_TYPE_FLAG
                            ? step->effect->operands[2]
                            : NULL;
    int64_t non_blocking = 0;
    if (place->constant == PLACE_GPU)
        step->memory = MEMORY_DEVICE;
    else if (place->constant == PLACE_PINNED ||
             (place->constant == PLACE_CPU && flag && value_is_constant(flag, &non_blocking) && non_blocking))
        step->memory = MEMORY_PINNED;
    else if (place->constant == PLACE_CPU || (place->constant == PLACE_UNSPECIFIED && !has_source))
        step->memory = MEMORY_PAGEABLE;
    step->queues_work = has_source || step->memory == MEMORY_DEVICE;
}

static void add_device_access(HostGraph *host, Step *step, DeviceAccess access)
{
    if (access.range.address && family_of(host, access.range.address))
        VECTOR_PUSH(host->arena, step->device_accesses, access);
}

static bool is_array(const Step *step, int argument)
{
    HostType kind = argument_kind(step, argument);
    return kind == HOST_TYPE_POINTER || kind == HOST_TYPE_TEXT || kind == HOST_TYPE_DEVICE_ITERATOR ||
           kind == HOST_TYPE_TENSOR;
}

// An array with no role is at least read. Only libraries whose declarations tell their outputs apart write
// one.
static void add_argument(HostGraph *host, Step *step, int argument)
{
    const Effect *effect = step->effect;
    bool is_algorithm = step->action == ACTION_ALGORITHM;
    int first = is_algorithm && step->stream;
    ArgumentRole role = argument < first ? ROLE_STREAM : host_call_role(step->call, argument - first);
    bool is_listed = role == ROLE_DEVICE_READ || role == ROLE_DEVICE_WRITTEN;
    if (role == ROLE_END || role == ROLE_HANDLE || role == ROLE_STREAM ||
        (!is_listed && !is_array(step, argument)))
        return;
    const Value *address = effect->operands[argument];
    const Variable *variable = value_variable(address);
    if (variable && (variable->storage == STORAGE_LOCAL || variable->storage == STORAGE_STATIC))
        return;
    bool is_declared = !is_algorithm && step->action != ACTION_CUB && !is_listed;
    bool writes = role == ROLE_DEVICE_WRITTEN || role == ROLE_WRITTEN ||
                  (is_declared && effect->instruction->callee->passing[argument].is_written);
    DeviceAccess access = {{writes ? USE_WRITE : USE_READ, address, .size = 1}, .is_whole = false};
    access.range.bytes = is_listed ? step_argument(step, ROLE_BYTES) : NULL;
    if (argument + 1 < effect->operand_count &&
        host_call_role(step->call, argument + 1 - first) == ROLE_END && is_array(step, argument + 1))
        access.range.end = effect->operands[argument + 1];
    access.is_whole =
        argument_kind(step, argument) == HOST_TYPE_TENSOR && form_atom(static_form(host, address));
    add_device_access(host, step, access);
}

// A copy's device side is known once its direction is.
void add_device_accesses(HostGraph *host, Step *step)
{
    const Effect *effect = step->effect;
    if (step->action == ACTION_FREE_IN_ORDER) {
        add_device_access(
            host, step,
            (DeviceAccess){{USE_RELEASE, step_argument(step, ROLE_BUFFER), .size = 1}, .is_whole = true});
        return;
    }
    if (step->action == ACTION_ALLOCATE || makes_tensor(step)) {
        const Value *memory = created_value(host, effect);
        add_device_access(host, step, (DeviceAccess){{USE_WRITE, memory, .size = 1}, .is_whole = true});
    }
    bool uses_arrays =
        step->action != ACTION_WORK || !host_call_is_runtime(step->name) || strpbrk(step->call->roles, "RW");
    if (step->action == ACTION_COPY || step->action == ACTION_ALLOCATE || step->action == ACTION_CALLBACK ||
        step->action == ACTION_LAUNCH_GRAPH || !uses_arrays)
        return;
    for (int i = 0; i < effect->operand_count; i++)
        add_argument(host, step, i);
}
