// Decides for each call, from its arguments, whether the host waits and for what.
#include "analysis/host/evaluate.h"
#include "analysis/host/provenance.h"
#include "support/text.h"

typedef struct {
    ProvenanceTable *provenances;
    HostGraph *host;
    Map registrations; // by a buffer's root: the step that last pinned or unpinned it
    Map modes;         // by a library's handle: the step that last set it
} Waits;

static MemoryKind memory_at(Waits *waits, const Value *address)
{
    return address ? provenance_of(waits->provenances, waits->host, static_form(waits->host, address)).memory
                   : MEMORY_UNKNOWN;
}

static bool is_host(MemoryKind memory)
{
    return memory == MEMORY_PAGEABLE || memory == MEMORY_PINNED;
}

static bool is_device(MemoryKind memory)
{
    return memory == MEMORY_DEVICE || memory == MEMORY_POOLED;
}

static void infer_direction(Step *step, MemoryKind target, MemoryKind source)
{
    Direction fixed = step->call->direction;
    if (fixed == HOST_TO_DEVICE)
        target = MEMORY_DEVICE;
    if (fixed == DEVICE_TO_HOST)
        source = MEMORY_DEVICE;
    if (is_host(source))
        step->direction = is_host(target) ? HOST_TO_HOST : HOST_TO_DEVICE;
    else if (is_device(target))
        step->direction = is_device(source) ? DEVICE_TO_DEVICE : HOST_TO_DEVICE;
    else
        step->direction = DEVICE_TO_HOST;
    step->is_direction_presumed = !is_host(source) && !is_host(target) && step->direction != DEVICE_TO_DEVICE;
}

static void **registration_of(Waits *waits, const Value *buffer)
{
    return map_pair_slot(waits->host->arena, &waits->registrations,
                         form_root(static_form(waits->host, buffer)), NULL);
}

static bool is_unpinned(Waits *waits, const Step *copy)
{
    const Step *last = *registration_of(waits, copy->host_side->address);
    return last && last->action == ACTION_UNREGISTER &&
           block_dominates(last->effect->block, copy->effect->block);
}

static void find_direction(Waits *waits, Step *step)
{
    const Value *target = step_argument(step, ROLE_DESTINATION), *source = step_argument(step, ROLE_SOURCE);
    const Value *kind = step_argument(step, ROLE_DIRECTION);
    const LinearForm *number = kind ? static_form(waits->host, kind) : NULL;
    if (number && number->count == 0 && number->constant >= 0 && number->constant < DEVICE_TO_DEVICE)
        step->direction = (Direction)(HOST_TO_HOST + number->constant);
    else if (!kind && step->call->direction)
        step->direction = step->call->direction;
    else
        infer_direction(step, memory_at(waits, target), memory_at(waits, source));

    // Only the host's side of a copy is an access by the host.
    size_t kept = 0;
    FOR_EACH (access, step->accesses)
        if (step->direction == HOST_TO_HOST ||
            step->direction == (access->kind == USE_WRITE ? DEVICE_TO_HOST : HOST_TO_DEVICE))
            step->accesses.items[kept++] = *access;
        else
            VECTOR_PUSH(waits->host->arena, step->device_accesses,
                        (DeviceAccess){*access, .offset = step_argument(step, ROLE_OFFSET)});
    step->accesses.count = kept;
    if (kept > 0 && step->direction != HOST_TO_HOST) {
        step->host_side = &step->accesses.items[0];
        step->memory =
            is_unpinned(waits, step) ? MEMORY_PAGEABLE : memory_at(waits, step->host_side->address);
    }
}

static void wait_as_listed(Step *step, bool is_promised)
{
    step->waits = step->behaviour->scope;
    step->is_promised = is_promised;
}

static void find_copy_wait(Waits *waits, Step *step)
{
    find_direction(waits, step);
    if (step->behaviour->blocking == BLOCKS_NEVER)
        return;
    const char *alternative = step->behaviour->alternative;
    step->behaviour = copy_behaviour(step->is_asynchronous, step->direction, step->memory);
    if (step->behaviour->blocking == BLOCKS_NEVER)
        return;
    wait_as_listed(step, step->behaviour->evidence == EVIDENCE_DOCUMENTED);
    step->is_wait_presumed = step->is_direction_presumed || step->behaviour->blocking == BLOCKS_SOMETIMES;
    if (text_starts_with(step->name, "cublas")) {
        Behaviour *own = arena_copy(waits->host->arena, step->behaviour, sizeof(Behaviour));
        own->alternative = alternative;
        step->behaviour = own;
    }
}

static void find_free_wait(Waits *waits, Step *step)
{
    const Value *buffer = step_argument(step, ROLE_BUFFER);
    bool is_null = buffer && static_form(waits->host, buffer)->count == 0;
    if (step->behaviour->blocking != BLOCKS_NEVER && !is_null && memory_at(waits, buffer) != MEMORY_POOLED)
        wait_as_listed(step, false);
}

static void find_algorithm_wait(Step *step)
{
    HostType policy = argument_kind(step, 0);
    if (policy < HOST_TYPE_NOSYNC_POLICY || step->behaviour->blocking == BLOCKS_ALWAYS)
        wait_as_listed(step, true);
    else if (step->behaviour->breaks_capture && policy != HOST_TYPE_POOLED_POLICY)
        step->waits = WAITS_FOR_DEVICE;
    else
        step->behaviour = NULL;
}

static void find_handle_wait(Waits *waits, Step *step)
{
    const Value *value = step_argument(step, ROLE_HANDLE);
    const LinearForm *handle = value ? static_form(waits->host, value) : NULL;
    const Step *setting = map_get_pair(&waits->modes, handle, NULL);
    bool is_fresh = handle && form_atom(handle) && form_atom(handle)->operation == OP_OUTPUT;
    if (step->behaviour->blocking == BLOCKS_NEVER || !handle)
        return;
    const Value *mode = setting ? step_argument(setting, ROLE_FLAGS) : NULL;
    int64_t number = 0;
    bool is_known =
        mode ? value_is_constant(mode, &number) : is_fresh || !waits->provenances->has_device_pointer_mode;
    MemoryKind result = memory_at(waits, step->effect->operands[step->effect->operand_count - 1]);
    if (number != 0 || (is_device(result) && !text_ends_with(step->name, "Ex")))
        return;
    wait_as_listed(step, true);
    step->is_wait_presumed = !is_known && result != MEMORY_PAGEABLE;
}

// A non-blocking move to the CPU is a copy like cudaMemcpyAsync's.
static void start_download(Waits *waits, Step *step, const Value *target)
{
    if (!family_of(waits->host, target))
        return;
    VECTOR_PUSH(waits->host->arena, step->accesses, (BufferAccess){USE_WRITE, target, .size = 1});
    step->action = ACTION_COPY;
    step->direction = DEVICE_TO_HOST;
    step->host_side = &VECTOR_LAST(step->accesses);
    step->memory = memory_at(waits, target);
}

// to() is mostly a change of type, and copy_() mostly stays on the GPU.
static void find_move_wait(Waits *waits, Step *step)
{
    const Effect *effect = step->effect;
    bool is_copy = text_ends_with(step->name, "copy_");
    const Value *device = argument_of_kind(step, HOST_TYPE_DEVICE), *flag = NULL;
    for (int i = effect->operand_count; i-- > 0;)
        flag = argument_kind(step, i) == HOST_TYPE_FLAG ? effect->operands[i] : flag;
    int64_t non_blocking = 0, place = PLACE_GPU;
    if (flag && !value_is_constant(flag, &non_blocking))
        return;
    if (device)
        value_is_constant(device, &place);
    const Value *target = is_copy ? effect->operands[0] : effect->result;
    MemoryKind from = memory_at(waits, effect->operands[is_copy && effect->operand_count > 1]);
    bool is_download = is_host(memory_at(waits, target)) && !is_host(from);
    if (non_blocking && is_download)
        start_download(waits, step, target);
    else if (!non_blocking && (is_copy || (device && place != PLACE_UNSPECIFIED)))
        wait_as_listed(step, true);
    step->is_wait_presumed = is_copy && !is_download;
}

static void find_wait(Waits *waits, Step *step)
{
    HostGraph *host = waits->host;
    const Value *handle = step_argument(step, ROLE_HANDLE);
    const Value *buffer = step_argument(step, ROLE_BUFFER);
    if (buffer && (step->action == ACTION_REGISTER || step->action == ACTION_UNREGISTER))
        *registration_of(waits, buffer) = step;
    // A tensor that is already on the CPU has nothing to wait for.
    if (step->action == ACTION_TENSOR &&
        is_host(memory_at(waits, argument_of_kind(step, HOST_TYPE_TENSOR))) &&
        step->memory != MEMORY_DEVICE) {
        step->queues_work = false;
        return;
    }
    switch (step->action) {
    case ACTION_COPY:
        find_copy_wait(waits, step);
        break;
    case ACTION_FILL:
        if (memory_at(waits, step_argument(step, ROLE_DEVICE_WRITTEN)) == MEMORY_PINNED)
            wait_as_listed(step, true);
        break;
    case ACTION_FREE:
    case ACTION_UNREGISTER:
        find_free_wait(waits, step);
        break;
    case ACTION_ALGORITHM:
        find_algorithm_wait(step);
        break;
    case ACTION_CUB:
        step->waits = step->behaviour->scope;
        step->is_wait_presumed = true;
        break;
    case ACTION_POINTER_MODE:
        if (handle)
            *map_pair_slot(host->arena, &waits->modes, static_form(host, handle), NULL) = step;
        break;
    case ACTION_HANDLE_WORK:
        find_handle_wait(waits, step);
        break;
    case ACTION_TENSOR_MOVE:
        find_move_wait(waits, step);
        break;
    default:
        if (step->behaviour->blocking != BLOCKS_NEVER)
            wait_as_listed(step, true);
        step->is_wait_presumed = step->behaviour->blocking == BLOCKS_SOMETIMES;
        if (step->action == ACTION_WAIT && (step->event || step->stream))
            step->waits = step->event ? WAITS_FOR_EVENT : WAITS_FOR_STREAM;
        break;
    }
}

void find_waits(ProvenanceTable *provenances, HostGraph *host)
{
    Waits waits = {.provenances = provenances, .host = host};
    FOR_EACH (step, host->steps)
        if ((*step)->behaviour)
            find_wait(&waits, *step);
    FOR_EACH (step, host->failure_steps)
        find_wait(&waits, *step);
}
