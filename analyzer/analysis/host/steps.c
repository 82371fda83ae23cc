// Decodes each effect into a step with the help of the table: its stream, its event and the memory that it
// touches. What depends on the kind of memory is left to blocking.c.
#include <string.h>

#include "analysis/host/evaluate.h"
#include "support/text.h"

static const Behaviour declared_wait = {
    .blocking = BLOCKS_ALWAYS,
    .scope = WAITS_FOR_DEVICE,
    .alternative = "order the dependent work with cudaStreamWaitEvent",
};
static const Behaviour no_wait = {0};
static const HostCall project_wait = {"", ACTION_WAIT, "Q", .behaviour = &declared_wait};
static const HostCall project_allocator = {"", ACTION_ALLOCATE, "o", &no_wait, .memory = MEMORY_PINNED};

static const HostCall *call_named(const HostGraph *host, const char *name)
{
    const ProjectCalls *project = host->project_calls;
    if (project && string_list_contains(&project->waits, name))
        return &project_wait;
    if (project && string_list_contains(&project->pinned_allocators, name))
        return &project_allocator;
    return host_call_named(name);
}

// A library's copy may have overloads that its row does not describe.
static bool fits(const HostCall *call, const Effect *effect)
{
    int stream = host_call_argument(call, ROLE_STREAM);
    return call->action != ACTION_COPY || stream < effect->operand_count ||
           host_call_returns_status(effect->instruction->callee->name);
}

void find_calls(HostGraph *host)
{
    size_t count = (size_t)host->graph->effect_count;
    host->calls = ARENA_ARRAY(host->arena, const HostCall *, count);
    host->checks_launch = ARENA_ARRAY(host->arena, bool, count);
    Map rows = {0};
    bool follows_launch = false;
    FOR_EACH (block, host->graph->blocks)
        FOR_EACH (each, (*block)->effects) {
            const Effect *effect = *each;
            follows_launch |= effect->kind == EFFECT_LAUNCH;
            if (effect->kind != EFFECT_CALL)
                continue;
            const Callee *callee = effect->instruction->callee;
            void **slot = map_slot(host->arena, &rows, callee->name, strlen(callee->name));
            if (!*slot) {
                const HostCall *row = call_named(host, callee->name);
                *slot = row ? (void *)row : host;
            }
            const HostCall *call = *slot == host || !fits(*slot, effect) ? NULL : *slot;
            host->calls[effect->id] = call;
            host->checks_launch[effect->id] = follows_launch && call && call->action == ACTION_LAST_ERROR;
            follows_launch &= !call || call->action == ACTION_NONE || call->action == ACTION_OFFER_STREAM;
        }
}

static void add_access(HostGraph *host, Step *step, BufferAccess access)
{
    if (access.address && family_of(host, access.address))
        VECTOR_PUSH(host->arena, step->accesses, access);
}

static void add_copy_side(HostGraph *host, Step *step, BufferUse kind, ArgumentRole role, ArgumentRole pitch)
{
    BufferAccess access = {kind, step_argument(step, role), .size = 1,
                           .bytes = step_argument(step, ROLE_BYTES),
                           .count = step_argument(step, ROLE_COUNT)};
    // Rows with gaps between them may be one band of a matrix, so only the first is certain.
    const Value *row_size = step_argument(step, pitch);
    if (row_size && access.bytes && static_form(host, row_size) == static_form(host, access.bytes))
        access.count = step_argument(step, ROLE_ROWS);
    const Value *stride = step_argument(step, ROLE_STRIDE);
    if (stride && static_form(host, stride) != form_constant(&host->forms, 1))
        access.count = NULL;
    add_access(host, step, access);
}

void add_listed_accesses(HostGraph *host, Step *step, int first)
{
    const Effect *effect = step->effect;
    for (int i = first; i < effect->operand_count; i++) {
        ArgumentRole role = host_call_role(step->call, i - first);
        // A stream's operator<< takes a scalar by value, and prints any pointer but a string's.
        if (role != ROLE_READ && role != ROLE_WRITTEN &&
            !(role == ROLE_TEXT && argument_kind(step, i) == HOST_TYPE_TEXT))
            continue;
        BufferAccess access = {role == ROLE_WRITTEN ? USE_WRITE : USE_READ, effect->operands[i], .size = 1};
        if (i + 1 < effect->operand_count && host_call_role(step->call, i + 1 - first) == ROLE_END)
            access.end = effect->operands[i + 1];
        access.bytes = step_argument(step, ROLE_BYTES);
        access.count = step_argument(step, ROLE_COUNT);
        add_access(host, step, access);
    }
}

// cuBLAS reads a host alpha or beta during the call.
static void add_scalar_arguments(HostGraph *host, Step *step)
{
    const Passing *passing = step->effect->instruction->callee->passing;
    for (int i = 1; i < step->effect->operand_count; i++)
        if (passing[i].is_address && !passing[i].is_written)
            add_access(host, step,
                       (BufferAccess){USE_READ, step->effect->operands[i], .size = 1, .is_presumed = true});
}

static void decode_listed_call(HostGraph *host, Step *step)
{
    const HostCall *call = step->call;
    step->action = call->action;
    step->behaviour = call->behaviour;
    step->memory = call->memory;
    step->stream = step_argument(step, ROLE_STREAM);
    step->event = step_argument(step, ROLE_EVENT);
    if (host_call_argument(call, ROLE_TYPED_STREAM) >= 0)
        find_typed_stream(step);
    if (call == &project_wait || (call->action == ACTION_WAIT && !step->event))
        step->event = argument_of_kind(step, HOST_TYPE_EVENT);
    step->is_asynchronous = step->stream || strpbrk(call->roles, "qQ");
    step->is_stream_unknown = step->stream && value_variable(step->stream);
    switch (call->action) {
    case ACTION_COPY:
        add_copy_side(host, step, USE_WRITE, ROLE_DESTINATION, ROLE_DESTINATION_PITCH);
        add_copy_side(host, step, USE_READ, ROLE_SOURCE, ROLE_SOURCE_PITCH);
        step->queues_work = true;
        break;
    case ACTION_FILL:
    case ACTION_WORK:
    case ACTION_LAUNCH_GRAPH:
    case ACTION_HANDLE_WORK:
    case ACTION_CALLBACK:
        step->queues_work = true;
        if (call->action == ACTION_HANDLE_WORK)
            add_scalar_arguments(host, step);
        if (call->action == ACTION_CALLBACK)
            add_access(host, step, (BufferAccess){USE_READ, step_argument(step, ROLE_BUFFER), .size = 1});
        break;
    case ACTION_FREE:
    case ACTION_UNREGISTER:
        add_access(host, step, (BufferAccess){USE_RELEASE, step_argument(step, ROLE_BUFFER), .size = 1});
        break;
    case ACTION_ALLOCATE:
    case ACTION_FREE_IN_ORDER:
        step->queues_work = step->is_asynchronous;
        break;
    case ACTION_CUB:
        decode_cub(host, step);
        break;
    case ACTION_RECORD:
    case ACTION_ORDER:
        step->is_stream_unknown = !step->is_asynchronous;
        break;
    case ACTION_ALGORITHM:
        decode_algorithm(host, step);
        break;
    case ACTION_TENSOR:
    case ACTION_TENSOR_MOVE:
        decode_tensor(host, step);
        break;
    case ACTION_WAIT:
        step->is_stream_unknown = call->behaviour->scope == WAITS_FOR_STREAM && !step->stream && !step->event;
        break;
    default:
        add_listed_accesses(host, step, 0);
        break;
    }
    if (step->queues_work)
        add_device_accesses(host, step);
}

static bool is_constructor(const char *name)
{
    const char *last = strrchr(name, ':');
    size_t length = last ? strlen(++last) : 0;
    return last && (size_t)(last - name) >= length + 2 && strncmp(last - 2 - length, last, length) == 0;
}

// A constructor or a library's function may only keep a pointer, but reads an element that it takes by
// reference.
static void decode_unknown_call(HostGraph *host, Step *step)
{
    const Effect *effect = step->effect;
    const Callee *callee = effect->instruction->callee;
    step->kind = STEP_UNKNOWN_CALL;
    bool only_keeps = callee->is_library || is_constructor(callee->name);
    if (!host_call_returns_status(callee->name) && !(callee->is_library && is_constructor(callee->name)) &&
        !text_starts_with(callee->name, "std::"))
        find_typed_stream(step);
    // An object's handle follows in a step of its own.
    for (int i = 0; i < effect->operand_count; i++)
        if (step->stream == effect->operands[i] && callee->passing[i].size > 0)
            step->stream = NULL;
    for (int i = 0; i < effect->operand_count - callee->is_indirect; i++) {
        const Passing *passing = &callee->passing[i];
        bool is_element =
            passing->size > 0 && passing->kind != HOST_TYPE_POINTER && passing->kind != HOST_TYPE_TEXT;
        if (!passing->is_address || (only_keeps && !is_element))
            continue;
        bool writes = passing->is_written && (!only_keeps || (i == 0 && text_ends_with(callee->name, "=")));
        add_access(host, step,
                   (BufferAccess){writes ? USE_WRITE : USE_READ, effect->operands[i], .size = 1,
                                  .is_presumed = !only_keeps});
    }
}

static void decode_call(HostGraph *host, Step *step)
{
    const char *name = step->effect->instruction->callee->name;
    step->name =
        text_copy_bytes(host->arena, name + (*name == '.'), host_call_stem_length(name) - (*name == '.'));
    step->is_per_thread |= host_call_is_per_thread(name);
    step->call = host->calls[step->effect->id];
    if (step->call)
        decode_listed_call(host, step);
    else
        decode_unknown_call(host, step);
}

// A loop that does nothing with CUDA but read one volatile word is waiting for the device to write it.
static bool is_spin(const HostGraph *host, const Effect *effect)
{
    const Loop *loop = effect->block->loop;
    if (effect->kind != EFFECT_LOAD || !effect->instruction->is_volatile || !loop ||
        effect->operands[0]->loop == loop)
        return false;
    for (int id = loop->header->id; id <= loop->latch->id; id++)
        FOR_EACH (other, host->graph->blocks.items[id]->effects)
            if (host->calls[(*other)->id] && host->calls[(*other)->id]->action == ACTION_COPY)
                return false;
    return true;
}

static void decode_memory(HostGraph *host, Step *step)
{
    const Effect *effect = step->effect;
    step->kind = STEP_MEMORY;
    if (effect->kind == EFFECT_ATOMIC || is_spin(host, effect)) {
        step->action = ACTION_THREAD;
        return;
    }
    bool is_store = effect->kind == EFFECT_STORE;
    add_access(host, step,
               (BufferAccess){is_store ? USE_WRITE : USE_READ, effect->operands[0],
                              .size = effect->size > 0 ? effect->size : 1});
}

static const void *call_path(Arena *arena, Map *paths, const Frame *frame)
{
    if (!frame->caller)
        return NULL;
    return (const void *)map_pair_slot(arena, paths, call_path(arena, paths, frame->caller), frame->call);
}

static void decode(HostGraph *host, const Effect *effect)
{
    Step step = {.effect = effect, .is_per_thread = host->is_per_thread, .name = ""};
    switch (effect->kind) {
    case EFFECT_CALL:
        decode_call(host, &step);
        break;
    case EFFECT_LAUNCH:
        step.action = ACTION_WORK;
        step.stream = effect->operands[LAUNCH_STREAM];
        step.queues_work = true;
        break;
    case EFFECT_LOAD:
    case EFFECT_STORE:
    case EFFECT_ATOMIC:
        decode_memory(host, &step);
        break;
    case EFFECT_END_OF_LIFE:
        step.kind = STEP_END_OF_LIFE;
        add_access(host, &step, (BufferAccess){USE_RELEASE, effect->operands[0], .size = 1});
        break;
    default:
        return;
    }
    if (step.kind == STEP_CALL || step.kind == STEP_UNKNOWN_CALL)
        step.site = map_pair_slot(host->arena, &host->sites,
                                  call_path(host->arena, &host->sites, effect->frame), effect->instruction);
    if (step.action == ACTION_PASS_STREAM && host->flows[effect->block->id].is_live)
        pass_stream(host, &step);
    Step *kept = arena_copy(host->arena, &step, sizeof step);
    if (step.site) {
        kept->first_of_site = *step.site ? ((const Step *)*step.site)->first_of_site : kept;
        *step.site = kept;
    }
    if (host->flows[effect->block->id].is_live)
        VECTOR_PUSH(host->arena, host->steps, kept);
    else if (step.behaviour)
        VECTOR_PUSH(host->arena, host->failure_steps, kept);
}

void decode_steps(HostGraph *host)
{
    FOR_EACH (block, host->graph->blocks)
        FOR_EACH (effect, (*block)->effects)
            decode(host, *effect);
    find_untyped_streams(host);
}
