// Finds the stream that the work of a library's handle or plan goes on. A handle starts on the default
// stream and keeps the last one set.
#include "analysis/host/evaluate.h"
#include "analysis/host/provenance.h"
#include "analysis/host/written.h"
#include "support/text.h"

// What the steps so far did to the handles of one library.
typedef struct {
    const Step *creation;
    const Step *first_use; // the latest binding, if each one so far was of a handle that had just been made
    bool has_plain_binding;
} LibraryState;

typedef struct {
    ProvenanceTable *provenances;
    HostGraph *host;
    Map libraries;        // LibraryState by name
    Map latest;           // by a handle's form: its binding, or the call out of sight that was last given it
    Map parameters;       // by form and frame: the streams that functions were given
    bool has_stream_keys; // a container is given a stream, so a cache may hold a handle for each
} Handles;

static LibraryState *state_of(Handles *handles, const Step *step)
{
    const char *name = library_of(handles->host->arena, step);
    if (!map_get_text(&handles->libraries, name))
        map_put_text(handles->host->arena, &handles->libraries, name,
                     ARENA_NEW(handles->host->arena, LibraryState));
    return map_get_text(&handles->libraries, name);
}

// Paths that only a failure takes do not count.
static bool always_precedes(const HostGraph *host, const Step *first, const Step *second)
{
    return flow_dominates(&host->flows[first->effect->block->id], &host->flows[second->effect->block->id]);
}

// A stream that an object or a global keeps is the same on the next call.
static bool varies_by_call(Handles *handles, const Step *binding)
{
    const LinearForm *stream = static_stream(handles->host, binding);
    const Atom *atom = form_atom(stream);
    return atom && !handles->has_stream_keys &&
           (map_get_pair(&handles->parameters, stream, binding->effect->frame) ||
            stream == current_stream_form(handles->host) || stream_getter(binding));
}

static void note_binding(Handles *handles, const Step *step, const Value *handle)
{
    LibraryState *state = state_of(handles, step);
    *map_pair_slot(handles->host->arena, &handles->latest, static_form(handles->host, handle), NULL) =
        (void *)step;
    bool is_new = state->creation && always_precedes(handles->host, state->creation, step) &&
                  handles->host->flows[state->creation->effect->block->id].guard;
    state->has_plain_binding |= !is_new || !varies_by_call(handles, step);
    state->first_use = state->has_plain_binding ? NULL : step;
}

static void find_stream(Handles *handles, Step *step, const Value *handle)
{
    HostGraph *host = handles->host;
    const LibraryState *state = state_of(handles, step);
    const Step *latest = map_get_pair(&handles->latest, static_form(host, handle), NULL);
    if (state->first_use && !always_precedes(host, state->creation, step))
        step->stale_binding = state->first_use;
    else if (latest && latest->action == ACTION_BIND_STREAM)
        step->stream = (step->passed = latest)->stream;
    if (latest && step->stream && latest->effect->frame == step->effect->frame &&
        map_get_pair(&handles->parameters, static_form(host, step->stream), step->effect->frame))
        map_put_text(host->arena, &handles->provenances->per_call_bindings, library_of(host->arena, step),
                     (void *)latest);
    step->has_unbound_handle = !latest && !state->has_plain_binding && !state->first_use &&
                               (handle->operation == OP_PARAMETER || handle->operation == OP_LOAD);
    // A handle from elsewhere may have been bound under another name.
    bool is_fresh = handle->operation == OP_OUTPUT;
    if (!latest && (is_fresh || !string_list_contains(&handles->provenances->bound_libraries,
                                                      library_of(host->arena, step))))
        step->handle_creation = handle_creation(handles->provenances, host, handle);
    step->is_stream_unknown = !step->stream && !step->handle_creation;
}

void find_handle_streams(ProvenanceTable *provenances, HostGraph *host)
{
    Handles handles = {.provenances = provenances, .host = host};
    FOR_EACH (step, host->failure_steps)
        (*step)->is_stream_unknown |= (*step)->action == ACTION_HANDLE_WORK;
    FOR_EACH (each, host->steps) {
        Step *step = *each;
        const Value *handle = step_argument(step, ROLE_HANDLE);
        if (step->action == ACTION_CREATE_HANDLE)
            state_of(&handles, step)->creation = step;
        else if (offered_source(step) == STREAM_FROM_PARAMETER)
            *map_pair_slot(host->arena, &handles.parameters, static_form(host, step->stream),
                           step->effect->frame) = step;
        else if (step->action == ACTION_BIND_STREAM && handle)
            note_binding(&handles, step, handle);
        else if (step->action == ACTION_HANDLE_WORK && handle)
            find_stream(&handles, step, handle);
        else if (step->action == ACTION_HANDLE_WORK)
            step->is_stream_unknown = true;
        handles.has_stream_keys |=
            step->kind == STEP_UNKNOWN_CALL && text_starts_with(step->name, "std::") &&
            (argument_of_kind(step, HOST_TYPE_STREAM) || argument_of_kind(step, HOST_TYPE_STREAM_OBJECT));
        if (step->kind != STEP_UNKNOWN_CALL || step->effect->instruction->callee->is_library ||
            host_call_returns_status(step->name))
            continue;
        for (int i = 0; i < step->effect->operand_count; i++)
            if (step->effect->operands[i]->operation == OP_OUTPUT ||
                step->effect->operands[i]->operation == OP_LOAD)
                *map_pair_slot(host->arena, &handles.latest, static_form(host, step->effect->operands[i]),
                               NULL) = step;
    }
}
