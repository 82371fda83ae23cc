// The rule stream-race: memory is used on two streams, or on one and by the host, with nothing to order them.
#include "analysis/host/footprints.h"
#include "analysis/host/written.h"
#include "rules/host_fixes.h"
#include "support/text.h"

// The names of what a race is about, as they are in the innermost function that holds both steps.
typedef struct {
    const StreamRace *race;
    const Frame *frame;
    const char *memory, *earlier, *later; // the last two are streams
} RaceWords;

static const char *memory_name(Arena *arena, const StreamRace *race)
{
    const char *name = race->kind == RACE_WITH_TENSOR_END ? dropped_variable(race->later) : NULL;
    name = name ? name : device_buffer_name(race->memory);
    name = name ? name : argument_object(arena, race->earlier, race->memory->range.address);
    return name                                 ? text_format(arena, "'%s'", name)
           : race->kind == RACE_WITH_TENSOR_END ? "a tensor"
                                                : "device memory";
}

static const char *earlier_use(const StreamRace *race)
{
    return race->earlier->action == ACTION_ALLOCATE        ? "allocating"
           : race->earlier->action == ACTION_FREE_IN_ORDER ? "freeing"
           : race->earlier_writes                          ? "writing"
                                                           : "reading";
}

static const char *message_for(Arena *arena, RaceWords words)
{
    const StreamRace *race = words.race;
    const char *use = race->later_writes ? "written" : "read";
    const char *pending = text_format(
        arena, "%s may still be %s it",
        text_equal(words.earlier, words.later) ? "another stream" : words.earlier, earlier_use(race));
    switch (race->kind) {
    case RACE_WITH_HOST:
        return text_format(arena, "%s is %s by the host while %s", words.memory, use, pending);
    case RACE_WITH_FREE:
        return race->later->queues_work
                   ? text_format(arena, "%s is freed on %s while %s", words.memory, words.later, pending)
                   : text_format(arena, "%s is freed while %s", words.memory, pending);
    case RACE_WITH_TENSOR_END:
        return text_format(arena, "%s dies while %s", words.memory, pending);
    default:
        return text_format(arena, "%s is %s on %s while %s", words.memory, use, words.later, pending);
    }
}

static const char *witness_for(const StreamRace *race)
{
    if (race->kind == RACE_WITH_TENSOR_END)
        return "the caching allocator reuses its memory at once, on the stream that allocated it";
    if (race->kind == RACE_WITH_FREE)
        return race->later->queues_work
                   ? "the pool can hand the memory out again as soon as that stream reaches the free"
                   : "cudaFree does not wait for memory from cudaMallocAsync";
    if (race->earlier->is_promised)
        return "an upload from pageable memory can return before its data has landed";
    return race->kind == RACE_WITH_HOST ? "the host does not wait for that work in between"
                                        : "no event, wait or legacy default stream orders the two";
}

static const char *advice(Arena *arena, RaceWords words)
{
    const StreamRace *race = words.race;
    const char *wait = has_several_streams(arena, race->earlier)
                           ? "cudaDeviceSynchronize()"
                           : synchronize_call(arena, race->earlier, words.frame);
    unsigned line = location_in(race->later, words.frame).line,
             first = location_in(race->earlier, words.frame).line;
    if (race->kind == RACE_WITH_TENSOR_END)
        return text_format(arena,
                           "call its record_stream() with %s, or make its own stream wait for an event "
                           "recorded after line %u",
                           words.earlier, first);
    if (race->kind == RACE_WITH_HOST || !feeds_stream(race->later))
        return text_format(arena, "call %s before line %u", wait, line);
    return text_format(arena,
                       "record an event on %s after line %u and make %s wait for it with "
                       "cudaStreamWaitEvent, or call %s before line %u",
                       words.earlier, first, words.later, wait, line);
}

static void add_race_fixes(Arena *arena, Finding *finding, RaceWords words)
{
    const StreamRace *race = words.race;
    const char *tensor = race->kind == RACE_WITH_TENSOR_END ? dropped_variable(race->later) : NULL;
    const char *stream =
        race->earlier->effect->frame == words.frame ? stream_text(arena, race->earlier) : NULL;
    if (tensor && stream)
        add_fix(arena, finding, "record the stream that uses the tensor",
                (Edit){EDIT_AFTER_STATEMENT, location_in(race->earlier, words.frame),
                       text_format(arena, "%s.record_stream(%s);", tensor, stream), 0});
    else
        add_wait_fixes(arena, finding, race->earlier, words.frame, finding->location);
}

static Finding describe(Arena *arena, const StreamRace *race)
{
    static const Level levels[] = {LEVEL_NOTE, LEVEL_WARNING, LEVEL_ERROR};
    const Step *earlier = race->earlier, *later = race->later;
    const Frame *frame = common_frame(earlier, later);
    RaceWords words = {race, frame, memory_name(arena, race), stream_name(arena, earlier, frame),
                       feeds_stream(later) ? stream_name(arena, later, frame) : ""};
    Finding finding = host_finding(arena, "stream-race", levels[race->certainty], later, frame);
    finding.message = message_for(arena, words);
    add_remark(arena, &finding, earlier->effect->location, true,
               text_format(arena, "%s %s queued here, on %s",
                           earlier->effect->kind == EFFECT_LAUNCH ? "the kernel" : call_name(arena, earlier),
                           earlier->effect->id >= later->effect->id ? "of an earlier trip is" : "is",
                           stream_name(arena, earlier, earlier->effect->frame)));
    if (frame != earlier->effect->frame)
        add_remark(arena, &finding, location_in(earlier, frame), true,
                   "this call returns with that work still pending");
    add_remark(arena, &finding, later->effect->location, false, "the later use is here");
    if (race->skipped)
        add_remark(arena, &finding, race->skipped->effect->location, false,
                   "this orders them on some paths only");
    VECTOR_PUSH(arena, finding.witness, witness_for(race));
    finding.help = advice(arena, words);
    add_race_fixes(arena, &finding, words);
    const char *role = race->kind == RACE_WITH_TENSOR_END ? "release"
                       : race->kind == RACE_WITH_HOST     ? "use"
                                                          : "work";
    finding.replay = host_replay(arena, "stream-race", (ReplaySite){role, later->effect->location},
                                 (ReplaySite){"earlier", earlier->effect->location});
    return finding;
}

static Finding describe_side_stream(Arena *arena, const StreamRace *race)
{
    const Step *step = race->later;
    const Frame *frame = common_frame(step, race->earlier);
    const char *text = race->expected.text, *side = stream_name(arena, step, frame);
    const char *own = !text                                   ? "the function's stream"
                      : text_equal(text, CURRENT_STREAM_TEXT) ? "PyTorch's current stream"
                                                              : text_format(arena, "'%s'", text);
    Finding finding = host_finding(arena, "stream-race", LEVEL_WARNING, step, frame);
    finding.calls = (RemarkList){0};
    add_remark(arena, &finding, race->earlier->effect->location, false,
               "the function has its stream from here");
    add_remark(arena, &finding, step->effect->location, false, "the work is queued here");
    if (race->kind == RACE_WITH_CALLER) {
        finding.message = text_format(arena, "%s uses the caller's memory on %s, which does not wait for %s",
                                      call_name(arena, step), side, own);
        VECTOR_PUSH(arena, finding.witness, "what the caller has queued on its stream may not have run yet");
        finding.help = text_format(
            arena,
            "queue it on %s, or record an event there and make %s wait for it with cudaStreamWaitEvent", own,
            side);
    } else {
        finding.message = text_format(
            arena, "%s is still pending on %s when the function returns, and %s does not wait for it",
            call_name(arena, step), side, own);
        VECTOR_PUSH(arena, finding.witness, "the caller has neither that stream nor an event to wait for");
        finding.help = text_format(arena,
                                   "queue it on %s, or record an event on %s afterwards and make %s wait for "
                                   "it with cudaStreamWaitEvent",
                                   own, side, own);
    }
    if (text && frame == step->effect->frame)
        add_stream_fix(arena, &finding, step, text);
    finding.replay =
        host_replay(arena, "wrong-stream", (ReplaySite){"work", step->effect->location}, (ReplaySite){0});
    return finding;
}

void check_stream_race(RuleContext *context)
{
    const HostFacts *facts = host_facts(context);
    Map places = {0};
    FOR_EACH (race, facts->races)
        if (race->certainty != RACE_POSSIBLE || context->wants_notes)
            add_once_per_place(context, &places,
                               race->kind >= RACE_WITH_CALLER ? describe_side_stream(context->arena, race)
                                                              : describe(context->arena, race));
}
