// Decides for each call, from its arguments, whether the host waits and for what.
#include <string.h>

#include "analysis/host/evaluate.h"
#include "analysis/host/provenance.h"
#include "support/text.h"

enum { NEARBY_EFFECTS = 8 };

typedef struct {
    ProvenanceTable *provenances;
    HostGraph *host;
    Map registrations;  // by a buffer's root: the step that last pinned or unpinned it
    Map streams, modes; // by a library's handle: the step that last set it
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
    const char *policy = step->effect->instruction->callee->passing[0].type;
    bool is_nosync = policy && strstr(policy, "nosync");
    if (!is_nosync || step->behaviour->blocking == BLOCKS_ALWAYS)
        wait_as_listed(step, true);
    else if (step->behaviour->breaks_capture && !strstr(policy, "allocator"))
        step->waits = WAITS_FOR_DEVICE;
    else
        step->behaviour = NULL;
}

static void find_handle_wait(Waits *waits, Step *step)
{
    const Value *value = step_argument(step, ROLE_HANDLE);
    const LinearForm *handle = value ? static_form(waits->host, value) : NULL;
    const Step *binding = map_get_pair(&waits->streams, handle, NULL);
    const Step *setting = map_get_pair(&waits->modes, handle, NULL);
    bool is_fresh = handle && form_atom(handle) && form_atom(handle)->operation == OP_OUTPUT;
    step->stream = binding ? binding->stream : NULL;
    step->is_stream_unknown = !binding && !is_fresh;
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

// Whether an argument is a device, or options that were built from one just before.
static bool names_device(const Effect *effect, int argument)
{
    const char *type = effect->instruction->callee->passing[argument].type;
    if (type && strstr(type, "Device"))
        return true;
    for (int id = effect->id - effect->block->effects.items[0]->id, i = 0; id-- > 0 && i < NEARBY_EFFECTS;
         i++) {
        const Effect *earlier = effect->block->effects.items[id];
        for (int j = 1; earlier->kind == EFFECT_CALL && j < earlier->operand_count; j++) {
            const char *given = earlier->instruction->callee->passing[j].type;
            if (given && strstr(given, "Device") && earlier->operands[0] == effect->operands[argument])
                return true;
        }
    }
    return false;
}

// to() is mostly a change of type, and copy_() mostly stays on the GPU.
static void find_move_wait(Step *step)
{
    const Effect *effect = step->effect;
    bool crosses = false, is_copy = text_ends_with(step->name, "copy_");
    int flag = 1;
    for (;
         flag < effect->operand_count && !text_equal(effect->instruction->callee->passing[flag].type, "bool");
         flag++)
        crosses |= names_device(effect, flag);
    int64_t non_blocking = 0;
    if (flag < effect->operand_count &&
        (!value_is_constant(effect->operands[flag], &non_blocking) || non_blocking))
        return;
    if (crosses || is_copy)
        wait_as_listed(step, true);
    step->is_wait_presumed = is_copy;
}

static void find_wait(Waits *waits, Step *step)
{
    HostGraph *host = waits->host;
    const Value *handle = step_argument(step, ROLE_HANDLE);
    const Value *buffer = step_argument(step, ROLE_BUFFER);
    if (buffer && (step->action == ACTION_REGISTER || step->action == ACTION_UNREGISTER))
        *registration_of(waits, buffer) = step;
    switch (step->action) {
    case ACTION_COPY:
        find_copy_wait(waits, step);
        break;
    case ACTION_FILL:
        if (memory_at(waits, step_argument(step, ROLE_DESTINATION)) == MEMORY_PINNED)
            wait_as_listed(step, true);
        break;
    case ACTION_FREE:
    case ACTION_UNREGISTER:
        find_free_wait(waits, step);
        break;
    case ACTION_ALGORITHM:
        find_algorithm_wait(step);
        break;
    case ACTION_BIND_STREAM:
    case ACTION_POINTER_MODE:
        if (handle)
            *map_pair_slot(host->arena, step->action == ACTION_BIND_STREAM ? &waits->streams : &waits->modes,
                           static_form(host, handle), NULL) = step;
        break;
    case ACTION_HANDLE_WORK:
        find_handle_wait(waits, step);
        break;
    case ACTION_TENSOR_MOVE:
        find_move_wait(step);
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
