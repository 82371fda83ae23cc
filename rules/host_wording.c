// Names and places for the findings of the host rules.
#include "rules/host_wording.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/host/written.h"
#include "support/text.h"

enum { LONGEST_NAME = 48 };

const HostFacts *host_facts(RuleContext *context)
{
    if (!context->host_facts)
        context->host_facts =
            analyze_host(context->arena, context->module, context->unit, context->project_calls);
    return context->host_facts;
}

const Frame *common_frame(const Step *left, const Step *right)
{
    return frame_in_common(left->effect->frame, right->effect->frame);
}

Location location_in(const Step *step, const Frame *frame)
{
    return location_in_frame(step->effect, frame);
}

Finding host_finding(Arena *arena, const char *rule, Level level, const Step *step, const Frame *frame)
{
    Finding finding = {.rule = rule,
                       .level = level,
                       .location = location_in(step, frame),
                       .function = frame->function->name,
                       .sight = SIGHT_LAUNCH};
    add_calls(arena, &finding, frame);
    return finding;
}

void add_once_per_place(RuleContext *context, Map *places, Finding finding)
{
    Location at = finding.location, cause = finding.remarks.count > 0 && finding.remarks.items[0].is_cause
                                                ? finding.remarks.items[0].location
                                                : at;
    const char *place = text_format(context->arena, "%s:%u:%u", at.path, at.line, at.column);
    const char *key = text_format(context->arena, "%s %s:%u", place, cause.path, cause.line);
    void **slot = map_slot(context->arena, places, key, strlen(key));
    void **first = map_slot(context->arena, places, key, strlen(place));
    finding.is_follow_up = *first && *first != slot;
    *first = *first ? *first : slot;
    if (!*slot) {
        *slot = arena_copy(context->arena, &context->findings.count, sizeof(size_t));
        VECTOR_PUSH(context->arena, context->findings, finding);
    } else if (context->findings.items[*(size_t *)*slot].level < finding.level) {
        context->findings.items[*(size_t *)*slot] = finding;
    }
}

static const char *written_argument(const Step *step, const Value *value)
{
    const Effect *effect = step->effect;
    for (int i = 0; effect->kind == EFFECT_CALL && i < effect->operand_count; i++)
        if (effect->operands[i] == value && effect->instruction->callee->passing[i].source)
            return effect->instruction->callee->passing[i].source;
    return NULL;
}

// The object that an expression starts with: `&(char *)job->rows[i].data() + 4` gives `job->rows[i]`.
static const char *leading_object(Arena *arena, const char *source)
{
    const char *cast = strstr(source, "_cast<");
    if (cast && strstr(cast, ">("))
        source = strstr(cast, ">(") + 2;
    source += strspn(source, "&( ");
    const char *close = strchr(source, ')');
    if (close && close > source && close[-1] == '*')
        source = close + strspn(close, ")&( ");
    size_t length = 0;
    for (int depth = 0; source[length] && source[length] != '\n'; length++) {
        char character = source[length];
        depth += (character == '[') - (character == ']');
        if (character == '-' && source[length + 1] == '>')
            length++;
        else if (depth == 0 && !isalnum((unsigned char)character) && !strchr("_.:]", character))
            break;
    }
    if (source[length] == '(')
        while (length > 0 && !strchr(".-", source[length]))
            length--;
    return length > 0 && length <= LONGEST_NAME ? text_copy_bytes(arena, source, length) : NULL;
}

const char *argument_object(Arena *arena, const Step *step, const Value *argument)
{
    const char *source = written_argument(step, argument);
    return source ? leading_object(arena, source) : NULL;
}

static const char *variable_name(const Value *value)
{
    const Variable *variable = value_variable(value);
    return variable && variable->name ? variable->name : value->base->variable;
}

// In another function than the copy's, the name that the pointer first had is the one that the reader knows.
const char *buffer_name(Arena *arena, const Step *copy, const Frame *frame)
{
    const Value *address = copy->host_side->address;
    const char *source = written_argument(copy, address);
    const char *written = source ? leading_object(arena, source) : NULL, *first = variable_name(address);
    bool is_element = written && first && text_starts_with(written, first) && written[strlen(first)] == '[' &&
                      *source == '&';
    // A helper's own name for a member, such as `this->data_`, means nothing in its caller.
    if (!first && frame != copy->effect->frame) {
        const char *holder =
            address->base->operation == OP_LOAD ? variable_name(address->base->operands[0]) : NULL;
        return holder && !text_equal(holder, "this") ? text_format(arena, "the buffer in '%s'", holder)
                                                     : "the buffer";
    }
    const char *name = first && (!written || is_element || frame != copy->effect->frame) ? first : written;
    return name ? text_format(arena, "'%s'", name) : "the buffer";
}

static bool has_default_stream(const Step *step)
{
    return !step->is_stream_unknown && (!step->stream || step->stream->operation == OP_CONSTANT);
}

static const char *stream_source(Arena *arena, const Step *step, const Frame *frame)
{
    if (!step->stream)
        return NULL;
    const char *source = stream_text(arena, step);
    bool is_short = source && strlen(source) <= LONGEST_NAME && !strchr(source, '\n');
    // A stream that was created in a field is named after the whole object.
    const Value *stream = step->stream;
    const Variable *holder =
        stream->operation == OP_OUTPUT ? value_variable(stream->effect->operands[stream->number]) : NULL;
    const char *first = holder && !holder->is_scalar && is_short ? NULL : stream->variable;
    return first && (!is_short || frame != (step->passed ? step->passed : step)->effect->frame) ? first
           : is_short                                                                           ? source
                                                                                                : NULL;
}

const char *stream_name(Arena *arena, const Step *step, const Frame *frame)
{
    if (has_default_stream(step))
        return text_equal(default_stream_text(step), "0") ? "the default stream"
                                                          : "the thread's default stream";
    const char *source = stream_source(arena, step, frame);
    if (text_equal(source, CURRENT_STREAM_TEXT))
        return "the current stream";
    return source ? text_format(arena, "'%s'", source) : "its stream";
}

const char *call_name(Arena *arena, const Step *step)
{
    if (step->effect->kind == EFFECT_LAUNCH)
        return "this launch";
    if (text_equal(step->name, "thrust::device_reference"))
        return "this access to an element on the device";
    if (text_equal(step->name, "rmm::device_buffer::allocate_async"))
        return "this allocation";
    if (text_equal(step->name, CUTLASS_RUN))
        return "this CUTLASS operator";
    if (text_equal(step->name, TENSOR_OPERATION))
        return "this tensor operation";
    return *step->name ? text_format(arena, "'%s'", step->name) : "this call";
}

const char *default_stream_text(const Step *step)
{
    int64_t handle = 0;
    return step->stream && value_is_constant(step->stream, &handle) && handle == PER_THREAD_STREAM
               ? "cudaStreamPerThread"
               : "0";
}

const char *synchronize_call(Arena *arena, const Step *step, const Frame *frame)
{
    const char *source =
        has_default_stream(step) ? default_stream_text(step) : stream_source(arena, step, frame);
    const char *name = text_starts_with(step->name, "cuM") ? "cuStreamSynchronize" : "cudaStreamSynchronize";
    return source ? text_format(arena, "%s(%s)", name, source)
                  : text_format(arena, "%s on %s stream", name,
                                step->action == ACTION_COPY ? "the copy's" : "that");
}

const char *blocking_copy_name(Arena *arena, const Step *copy)
{
    if (strstr(copy->name, "Batch") || !text_ends_with(copy->name, "Async"))
        return "cudaMemcpy";
    return text_copy_bytes(arena, copy->name, strlen(copy->name) - strlen("Async"));
}

void remark_on_origin(Arena *arena, Finding *finding, const AsyncCopy *copy, const char *buffer)
{
    const Provenance *origin = &copy->origin;
    if (origin->memory != MEMORY_PAGEABLE)
        return;
    const char *message = text_format(arena, "%s is pageable memory from here", buffer);
    if (origin->variable)
        add_remark(arena, finding, origin->variable->location, false, message);
    else if (origin->step && origin->step->action == ACTION_ALLOCATE)
        add_remark(arena, finding, origin->step->effect->location, false, message);
}

const char *host_replay(Arena *arena, const char *kind, ReplaySite first, ReplaySite second)
{
    return finish_replay(arena, json_object(), kind, (ReplaySiteList){(ReplaySite[]){first, second}, 2, 2});
}
