// Lists the queued work that uses each buffer, so that the search for races visits only that.
#include "analysis/host/buffer_users.h"

#include "analysis/host/footprints.h"

BufferUsers *users_of(HostGraph *host, Map *index, const void *key)
{
    void **slot = map_pair_slot(host->arena, index, key, NULL);
    if (!*slot)
        *slot = ARENA_NEW(host->arena, BufferUsers);
    return *slot;
}

static void add_user(HostGraph *host, Map *index, const Step *step, const DeviceAccess *access)
{
    BufferUsers *users = users_of(host, index, access_key(host, access));
    const LinearForm *stream = static_stream(host, step);
    bool is_new = true;
    FOR_EACH (other, users->streams)
        is_new &= static_stream(host, *other) != stream;
    users->has_more_streams |= (is_new && users->streams.count == FEW_STREAMS) ||
                               (step->stream && host->depends_on_path[step->stream->id]);
    if (is_new && users->streams.count < FEW_STREAMS)
        VECTOR_PUSH(host->arena, users->streams, step);
    users->is_written |= access->range.kind != USE_READ;
    if (users->steps.count == 0 || VECTOR_LAST(users->steps) != step)
        VECTOR_PUSH(host->arena, users->steps, step);
}

// A function out of sight that gets a stream is taken to read on it the arrays that it gets.
static void add_presumed_reads(HostGraph *host, Step *step)
{
    FOR_EACH (access, step->accesses)
        if (access->is_presumed && !value_variable(access->address) && access->address != step->stream)
            VECTOR_PUSH(host->arena, step->device_accesses,
                        (DeviceAccess){{USE_READ, access->address, .size = 1}, .is_whole = false});
}

void index_users(HostGraph *host, Map *index)
{
    FOR_EACH (each, host->steps) {
        Step *step = *each;
        if (step->kind == STEP_UNKNOWN_CALL && step->stream)
            add_presumed_reads(host, step);
        FOR_EACH (access, step->device_accesses)
            if (feeds_stream(step))
                add_user(host, index, step, access);
        bool is_store = step->effect->kind == EFFECT_STORE;
        const Value *tensor = is_store ? step->effect->operands[1] : step_argument(step, ROLE_BUFFER);
        if (!family_of(host, tensor) ||
            !(is_store || step->action == ACTION_DROP_TENSOR || step->action == ACTION_KEEP_TENSOR))
            continue;
        BufferUsers *users = users_of(host, index, family_of(host, tensor));
        const Variable *holder = is_store ? value_variable(step->effect->operands[0]) : NULL;
        if (step->action == ACTION_DROP_TENSOR) {
            users->last_drop = step;
            VECTOR_PUSH(host->arena, users->steps, step);
        }
        users->is_kept |=
            step->action == ACTION_KEEP_TENSOR ||
            (is_store && (!holder || holder->storage != STORAGE_LOCAL || holder->arrays.count > 0));
    }
}

bool can_race(HostGraph *host, ProvenanceTable *provenances)
{
    const LinearForm *first = NULL;
    Map roots = {0};
    FOR_EACH (each, host->steps) {
        const Step *step = *each;
        const LinearForm *stream = feeds_stream(step) ? static_stream(host, step) : NULL;
        if (stream &&
            ((first && first != stream) || (step->stream && host->depends_on_path[step->stream->id])))
            return true;
        first = first ? first : stream;
        FOR_EACH (access, step->accesses) {
            void **is_seen =
                map_pair_slot(host->arena, &roots, form_root(static_form(host, access->address)), NULL);
            if (*is_seen)
                continue;
            *is_seen = host;
            MemoryKind memory = provenance_of(provenances, host, static_form(host, access->address)).memory;
            if (memory == MEMORY_MANAGED || memory == MEMORY_PINNED || memory == MEMORY_POOLED)
                return true;
        }
    }
    return false;
}
