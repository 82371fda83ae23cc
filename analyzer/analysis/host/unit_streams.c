// What the rest of a translation unit says about the stream that a function with none of its own should use.
#include "analysis/host/evaluate.h"
#include "analysis/host/function_streams.h"
#include "analysis/host/written.h"
#include "support/text.h"

enum { FEWEST_LAUNCHERS = 4, NAMED_PER_DEFAULT = 4 };

static FileStreams *file_of(UnitStreams *unit, const Step *step)
{
    const char *path = step->effect->location.path ? step->effect->location.path : "";
    if (!map_get_text(&unit->files, path))
        map_put_text(unit->arena, &unit->files, path, ARENA_NEW(unit->arena, FileStreams));
    return map_get_text(&unit->files, path);
}

static bool describe_shared(const FunctionStreams *streams, const Step *step, SharedStream *shared)
{
    const LinearForm *stream = static_stream(streams->host, step);
    const Variable *global = stream_global(step);
    *shared = (SharedStream){.stream = {STREAM_FROM_UNIT, step, NULL, stream, STREAM_BLOCKING},
                             .name = stream_getter(step),
                             .is_getter = stream_getter(step) != NULL,
                             .is_per_thread = is_default_stream(stream)};
    if (shared->is_getter) {
        shared->stream.text = getter_text(streams->host->arena, step);
    } else if (shared->is_per_thread) {
        shared->name = shared->stream.text = "cudaStreamPerThread";
    } else if (global) {
        shared->name = global->name;
        shared->is_element = !global->is_scalar;
        shared->stream.text = shared->is_element ? NULL : global->name;
    }
    if (!shared->is_per_thread)
        shared->stream.kind = provenance_of(streams->provenances, streams->host, stream).stream;
    return shared->name != NULL;
}

static void note_launcher(UnitStreams *unit, const FunctionStreams *streams, const Step *step)
{
    FileStreams *file = file_of(unit, step);
    const FrameStreams *frame = streams_of_frame(streams, step->effect->frame);
    if (frame->streams.count == 0 || frame->streams.items[0].source < STREAM_FROM_USE ||
        frame->owns_streams || stream_global(step))
        return;
    file->named_launches++;
    file->example = file->example ? file->example : step;
    FOR_EACH (launcher, file->launchers)
        if (location_compare((*launcher)->location, frame->frame->function->location) == 0)
            return;
    if (file->launchers.count < FEWEST_LAUNCHERS)
        VECTOR_PUSH(unit->arena, file->launchers, frame->frame->function);
}

// Each place in the source counts once, however often it is instantiated and inlined.
void note_unit_work(UnitStreams *unit, const FunctionStreams *streams, const Step *step)
{
    const LinearForm *stream = static_stream(streams->host, step);
    Location at = step->effect->location;
    bool is_named = names_stream(step, stream);
    if (!is_named && (!stream || !is_written_null(step)))
        return;
    const char *place = text_format(unit->arena, "%s:%u:%u", at.path ? at.path : "", at.line, at.column);
    bool is_launch = step->effect->kind == EFFECT_LAUNCH && !map_get_text(&unit->counted, place);
    map_put_text(unit->arena, &unit->counted, place, unit);
    SharedStream found;
    if (!is_named) {
        unit->default_launches += is_launch;
        file_of(unit, step)->default_launches += is_launch;
        return;
    }
    if (is_launch)
        note_launcher(unit, streams, step);
    if (!describe_shared(streams, step, &found)) {
        file_of(unit, step)->has_other_streams = true;
        return;
    }
    size_t index = 0;
    while (index < unit->shared.count && !text_equal(unit->shared.items[index].name, found.name))
        index++;
    if (index == unit->shared.count)
        VECTOR_PUSH(unit->arena, unit->shared, found);
    SharedStream *shared = &unit->shared.items[index];
    shared->launches += is_launch;
    shared->stream.text = shared->stream.text ? shared->stream.text : found.stream.text;
    if (at.path && !string_list_contains(&shared->paths, at.path))
        VECTOR_PUSH(unit->arena, shared->paths, at.path);
}

// A global is the unit's stream only if most launches go there. The thread's own stream is the file's if the
// file uses no other.
static bool is_meant_for(UnitStreams *unit, const SharedStream *shared, const Step *step)
{
    const char *path = step->effect->location.path;
    if (shared->is_per_thread)
        return string_list_contains(&shared->paths, path) && !file_of(unit, step)->has_other_streams;
    if (shared->is_getter)
        return shared->launches >= unit->default_launches || string_list_contains(&shared->paths, path);
    return shared->launches > unit->default_launches &&
           (!shared->is_element || shared->stream.kind == STREAM_NON_BLOCKING);
}

ExpectedStream unit_stream_for(UnitStreams *unit, const Step *step)
{
    const SharedStream *best = NULL;
    FOR_EACH (shared, unit->shared)
        if (is_meant_for(unit, shared, step) && (!best || shared->launches > best->launches))
            best = shared;
    if (best)
        return best->stream;
    // The one launcher in a file of them that takes no stream.
    const FileStreams *file = file_of(unit, step);
    bool stands_out = step->effect->kind == EFFECT_LAUNCH && file->launchers.count >= FEWEST_LAUNCHERS &&
                      file->named_launches >= NAMED_PER_DEFAULT * file->default_launches;
    return stands_out ? (ExpectedStream){STREAM_FROM_NEIGHBOURS, file->example, NULL, NULL, STREAM_UNKNOWN}
                      : (ExpectedStream){0};
}

bool launches_mostly_per_thread(const UnitStreams *unit)
{
    FOR_EACH (shared, unit->shared)
        if (shared->is_per_thread && shared->launches > unit->default_launches)
            return true;
    return false;
}
