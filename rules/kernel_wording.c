// Wording that the kernel rules share.
#include "rules/kernel_wording.h"

#include <inttypes.h>
#include <string.h>

#include "ir/print.h"
#include "rules/picture.h"

enum { MOST_NAMED_VARIABLES = 4, MOST_NAMED_ARGUMENTS = 4 };

Finding kernel_finding(Arena *arena, const char *rule, Level level, const Effect *site, const Launch *launch)
{
    Finding finding = {.rule = rule,
                       .level = level,
                       .location = site->location,
                       .function = site->frame->function->name,
                       .sight = sight_of(launch)};
    finding.subject = launch->graph->function->location;
    finding.holder = site->frame->function->location;
    add_calls(arena, &finding, site->frame);
    return finding;
}

// Repair marks its guesses with a '?', and hangs unknown members on a class of its own.
static const char *plain_name(const char *name)
{
    const char *member = strstr(name, "__tpcheck_opaque::");
    return member ? member + strlen("__tpcheck_opaque::") : name + strspn(name, "?.");
}

static const char *describe_guess(Arena *arena, const Witness *witness)
{
    const char *name = witness->guess.name ? plain_name(witness->guess.name) : NULL;
    bool is_nameable = name && *name && !strpbrk(name, " %$\n") && !strstr(name, "__tpcheck");
    switch (witness->guess.kind) {
    case GUESS_BLOCK_SHAPE:
        return witness->launch->effect ? "this assumes such a block; the launch leaves its size open"
                                       : "this assumes such a block; no launch is in sight";
    case GUESS_ARGUMENTS:
        return "this assumes such arguments; the host leaves them open";
    case GUESS_CONSTANT:
        return is_nameable
                   ? text_format(arena, "this assumes a value for '%s', which is not known here", name)
                   : "this assumes a value for a constant that is not known here";
    case GUESS_VALUE:
        return is_nameable
                   ? text_format(arena, "this assumes a value for '%s', whose computation was not followed",
                                 name)
                   : "this assumes a value whose computation was not followed";
    default:
        return is_nameable
                   ? text_format(arena, "this assumes that '%s' can return anything for such arguments", name)
                   : "this assumes that code which was not followed can give any result";
    }
}

void apply_guess(Arena *arena, Finding *finding, const Witness *witness)
{
    if (!witness->guess.kind)
        return;
    Level highest = witness->guess.kind == GUESS_OPEN_METHOD ? LEVEL_NOTE : LEVEL_WARNING;
    finding->level = finding->level < highest ? finding->level : highest;
    VECTOR_PUSH(arena, finding->witness, describe_guess(arena, witness));
}

void remark_on_effect(Arena *arena, Finding *finding, const Effect *effect, const Effect *seen_from,
                      const char *message)
{
    add_remark(arena, finding, location_in_frame(effect, frame_in_common(effect->frame, seen_from->frame)),
               false, message);
}

void remark_on_launch(Arena *arena, Finding *finding, const Launch *launch, const char *message)
{
    if (launch->effect)
        add_remark(arena, finding, launch->effect->location, false, message);
}

const char *operation_name(Arena *arena, const Effect *effect)
{
    const char *name = effect->instruction->name;
    if (text_starts_with(name, "cooperative_groups::"))
        name = strrchr(name, ':') + 1;
    return text_format(arena, "'%s'", plain_name(name));
}

const char *tested_variable(const Divergence *divergence)
{
    return divergence->origin.steps.count ? divergence->origin.steps.items[0]->variable : NULL;
}

static void append_source(Arena *arena, Text *text, const Value *source)
{
    if (!source)
        text_append(text, "the thread");
    else if (source->operation != OP_RESULT)
        text_append(text, "%s.%c", builtin_name(source->operation), (char)('x' + source->number));
    else
        text_append(text, "the result of %s, which differs between threads",
                    operation_name(arena, source->effect));
}

// "'done' comes from 'i' (line 12), which comes from threadIdx.x"
static const char *describe_origin(Arena *arena, const DependenceChain *origin, Location at)
{
    Text text = {.arena = arena};
    const char *lead = "", *next_lead = " comes from ";
    FOR_EACH (each, origin->steps) {
        const Value *value = *each;
        if (each - origin->steps.items == MOST_NAMED_VARIABLES)
            break;
        if (value->variable) {
            text_append(&text, "%s'%s'", lead, value->variable);
            if (value->location && text_equal(value->location->path, at.path) &&
                value->location->line != at.line)
                text_append(&text, " (line %u)", value->location->line);
            lead = next_lead;
        }
        if (value->operation == OP_LOAD) {
            text_append(&text, "%sdata", text.length ? lead : "it tests ");
            lead = " indexed by ";
        }
        next_lead = ", from ";
        lead = *lead ? lead : next_lead;
    }
    if (origin->update)
        return text_format(arena, "%s that other blocks change, and that warps read at different times",
                           text_string(&text));
    text_append(&text, "%s", text.length ? lead : "it depends on ");
    append_source(arena, &text, origin->source);
    return text_string(&text);
}

static void append_extents(Text *text, const int64_t extents[3], const char *between, bool is_index)
{
    int last = extents[2] != !is_index ? 2 : extents[1] != !is_index;
    for (int axis = 0; axis <= last; axis++)
        text_append(text, "%s%" PRId64, axis ? between : is_index && last ? "(" : "", extents[axis]);
    text_append(text, "%s", is_index && last ? ")" : "");
}

const char *describe_thread(Arena *arena, const Witness *witness, ThreadName thread)
{
    return text_format(arena, "thread %" PRId64, witness_rank(witness, thread));
}

const char *describe_block(Arena *arena, const Witness *witness, ThreadName thread)
{
    Text text = {.arena = arena};
    text_append(&text, "block ");
    append_extents(&text, witness->block_index[thread], ", ", true);
    return text_string(&text);
}

const char *describe_setting(Arena *arena, const Witness *witness, bool names_grid)
{
    Text text = {.arena = arena};
    text_append(&text, "with ");
    if (names_grid) {
        append_extents(&text, witness->grid, " x ", false);
        text_append(&text, " blocks of ");
    }
    append_extents(&text, witness->block, " x ", false);
    text_append(&text, names_grid ? " threads" : " threads per block");
    size_t count = 0, written = 0;
    FOR_EACH (argument, witness->arguments)
        count += argument->matters && count < MOST_NAMED_ARGUMENTS;
    FOR_EACH (argument, witness->arguments)
        if (argument->matters && written++ < count)
            text_append(&text, "%s%s = %" PRId64, written == count ? " and " : ", ", argument->name,
                        argument->value);
    const int64_t *block = witness->block_index[THREAD_FIRST];
    if (!names_grid && (block[0] || block[1] || block[2]))
        text_append(&text, ", in %s", describe_block(arena, witness, THREAD_FIRST));
    if (witness->trip)
        text_append(&text, ", on trip %" PRId64, witness->trip);
    text_append(&text, ":");
    return text_string(&text);
}

static const char *describe_sizes(Arena *arena, const Witness *witness)
{
    Text names = {.arena = arena}, test = {.arena = arena};
    FOR_EACH (name, witness->ragged_sizes) {
        bool is_first = name == witness->ragged_sizes.items;
        text_append(&names, "%s%s", is_first ? "" : " or ", *name);
        text_append(&test, "%s%s %% %" PRId64 " == 0", is_first ? "" : " && ", *name, witness->multiple);
    }
    if (names.length)
        return text_format(arena,
                           "only when %s is not a multiple of %" PRId64
                           "; assert(%s) before the launch silences this",
                           text_string(&names), witness->multiple, text_string(&test));
    FOR_EACH (argument, witness->arguments)
        if (argument->matters && !witness->needs_data)
            return "if such arguments cannot occur, an assertion before the launch or in the kernel silences "
                   "this";
    return NULL;
}

static void add_witness(Arena *arena, Finding *finding, const Divergence *divergence, const char *members)
{
    const Witness *witness = &divergence->witness;
    if (divergence->skip == SKIP_UNDECIDED)
        return;
    bool spans_blocks =
        memcmp(witness->block_index[0], witness->block_index[1], sizeof witness->block_index[0]) != 0;
    VECTOR_PUSH(arena, finding->witness, describe_setting(arena, witness, spans_blocks));
    if (spans_blocks)
        VECTOR_PUSH(arena, finding->witness,
                    text_format(arena, "%s arrives, %s does not",
                                describe_block(arena, witness, THREAD_FIRST),
                                describe_block(arena, witness, THREAD_SECOND)));
    else if (witness->arrives)
        VECTOR_PUSH(arena, finding->witness,
                    draw_arrivals(arena, witness, divergence->scope == SCOPE_WARP, members));
    else
        VECTOR_PUSH(arena, finding->witness,
                    text_format(arena, "%s arrives and %s does not%s",
                                describe_thread(arena, witness, THREAD_FIRST),
                                describe_thread(arena, witness, THREAD_SECOND),
                                witness->needs_data ? ", given the right data" : ""));
    const char *sizes = describe_sizes(arena, witness);
    if (sizes)
        VECTOR_PUSH(arena, finding->witness, sizes);
}

Finding divergence_finding(Arena *arena, const char *rule, Level level, const Divergence *divergence,
                           const char *members)
{
    Finding finding = kernel_finding(arena, rule, level, divergence->site, divergence->witness.launch);
    Location cause = divergence->cause->location ? *divergence->cause->location : divergence->site->location;
    const char *lead = divergence->leaves_loop ? "the loop ends at different times"
                                               : text_format(arena, "%s part ways here", members);
    add_remark(arena, &finding, cause, true,
               text_format(arena, "%s: %s", lead, describe_origin(arena, &divergence->origin, cause)));
    FOR_EACH (other, divergence->affected)
        if (*other != divergence->elsewhere)
            add_remark(arena, &finding, (*other)->location, false, "they miss this one too");
    if (divergence->origin.update) {
        finding.level = level < LEVEL_WARNING ? level : LEVEL_WARNING;
        add_remark(arena, &finding, divergence->origin.update->location, false,
                   "other blocks change it here");
    }
    const Effect *launch = divergence->witness.launch->effect;
    if (launch &&
        !text_equal(launch->location.path, divergence->witness.launch->graph->function->location.path))
        add_remark(arena, &finding, launch->location, false, "the kernel is launched here");
    finding.is_follow_up = divergence->is_fallback;
    add_witness(arena, &finding, divergence, members);
    return finding;
}
