// Handles are compared as forms. Two that cannot be told apart count as the same, so a wait at an unknown
// index covers the whole array.
#include "analysis/host/stream_order.h"

#include "support/text.h"

static Forms *forms_of(PathPoint point)
{
    return &point.walk->evaluator.host->forms;
}

// An element of a map or a queue is reached through a call, and could be anything that was put there.
static bool is_in_opaque_container(const Atom *atom)
{
    const Atom *holder = atom->operation == OP_LOAD ? form_root(atom->operands[0]) : NULL;
    if (!holder)
        return atom->operation == OP_LOAD;
    if (holder->operation == OP_RESULT && holder->value->effect->kind == EFFECT_CALL)
        return !host_call_named(holder->value->effect->instruction->callee->name);
    return holder->operation == OP_OPAQUE || is_in_opaque_container(holder);
}

// Created here, passed in, or stored somewhere: as opposed to returned by a call or chosen by a test.
static bool has_identity(const Atom *atom)
{
    if (!atom)
        return true;
    bool is_traced = atom->operation == OP_OUTPUT || atom->operation == OP_PARAMETER ||
                     atom->operation == OP_ADDRESS || atom->operation == OP_LOAD;
    if (atom->operation == OP_RESULT && atom->value->effect->kind == EFFECT_CALL) {
        const HostCall *call = host_call_named(atom->value->effect->instruction->callee->name);
        is_traced = call && call->action == ACTION_CREATE_STREAM;
    }
    return is_traced && !(atom->traits & TRAIT_DOUBTFUL) && !is_in_opaque_container(atom);
}

static Truth same_place(PathPoint point, const LinearForm *left, const LinearForm *right)
{
    const Atom *left_root = form_root(left), *right_root = form_root(right);
    if (left_root == right_root) {
        const LinearForm *distance = form_subtract(forms_of(point), left, right);
        return (Truth)(TRUTH_YES - form_is_true(forms_of(point), point.path->known, distance));
    }
    if (!left_root || !right_root || (left_root->traits & TRAIT_DOUBTFUL) ||
        (right_root->traits & TRAIT_DOUBTFUL))
        return TRUTH_MAYBE;
    if (left_root->operation == OP_LOAD && right_root->operation == OP_LOAD)
        return same_place(point, left_root->operands[0], right_root->operands[0]) == TRUTH_NO ? TRUTH_NO
                                                                                              : TRUTH_MAYBE;
    // The same handle may have been copied from one array to another.
    return TRUTH_MAYBE;
}

static Truth same_handle(PathPoint point, const LinearForm *left, const LinearForm *right,
                         bool is_same_family)
{
    if (left == right || form_is_true(forms_of(point), point.path->known,
                                      form_subtract(forms_of(point), left, right)) == TRUTH_NO)
        return TRUTH_YES;
    const Atom *first = form_atom(left), *second = form_atom(right);
    if (first && first->operation == OP_SELECT)
        return same_handle(point, first->operands[1], right, is_same_family) == TRUTH_NO &&
                       same_handle(point, first->operands[2], right, is_same_family) == TRUTH_NO
                   ? TRUTH_NO
                   : TRUTH_MAYBE;
    if (second && second->operation == OP_SELECT)
        return same_handle(point, right, left, is_same_family);
    if (!has_identity(first) || !has_identity(second) || (!first && left->count) || (!second && right->count))
        return TRUTH_MAYBE;
    bool loaded[] = {first && first->operation == OP_LOAD, second && second->operation == OP_LOAD};
    if (!is_same_family || (!loaded[0] && !loaded[1]))
        return TRUTH_NO;
    return loaded[0] && loaded[1] ? same_place(point, first->operands[0], second->operands[0]) : TRUTH_MAYBE;
}

static Follower handle_of(PathPoint point, const Step *step, bool is_event)
{
    const HostGraph *host = point.walk->evaluator.host;
    if (is_event)
        return (Follower){NULL, path_form(point.walk, point.path, step->event), family_of(host, step->event),
                          true};
    return (Follower){NULL, path_stream(point.walk, point.path, step), family_of(host, step->stream), false};
}

static Truth is_same(PathPoint point, const Follower *follower, Follower other)
{
    if (follower->is_event != other.is_event)
        return TRUTH_NO;
    if (!other.handle || !follower->handle)
        return TRUTH_MAYBE;
    const LinearForm *handle = form_simplify(forms_of(point), point.path->known, follower->handle);
    if (is_default_stream(other.handle) &&
        form_is_true(forms_of(point), point.path->known, handle) == TRUTH_NO)
        return TRUTH_YES;
    return same_handle(point, handle, other.handle, follower->family == other.family);
}

static Truth is_among(PathPoint point, const Follower *followers, Follower other)
{
    Truth best = TRUTH_NO;
    for (; followers && best != TRUTH_YES; followers = followers->next) {
        Truth answer = is_same(point, followers, other);
        best = answer > best ? answer : best;
    }
    return best;
}

// A stream of unknown origin is taken to be a blocking one, as cudaStreamCreate makes them.
static bool is_blocking(PathPoint point, const LinearForm *stream)
{
    return !stream ||
           provenance_of(point.provenances, point.walk->evaluator.host, stream).stream != STREAM_NON_BLOCKING;
}

static Truth follows_through_legacy(PathPoint point, const Follower *followers, const LinearForm *stream)
{
    for (; followers; followers = followers->next)
        if (!followers->is_event && is_legacy_stream(stream) && is_blocking(point, followers->handle))
            return TRUTH_YES;
    return TRUTH_NO;
}

static bool has_legacy(const Follower *followers)
{
    while (followers && (followers->is_event || !is_legacy_stream(followers->handle)))
        followers = followers->next;
    return followers != NULL;
}

static const Follower *with_follower(PathPoint point, const Follower *followers, Follower added)
{
    for (const Follower *follower = followers; follower; follower = follower->next)
        if (follower->handle == added.handle && follower->is_event == added.is_event)
            return followers;
    added.next = followers;
    return arena_copy(point.walk->evaluator.arena, &added, sizeof added);
}

static const Follower *without_follower(PathPoint point, const Follower *followers, Follower removed)
{
    if (!followers)
        return NULL;
    if (is_same(point, followers, removed) == TRUTH_YES)
        return followers->next;
    const Follower *rest = without_follower(point, followers->next, removed);
    return rest == followers->next ? followers : with_follower(point, rest, *followers);
}

const Follower *first_follower(PathPoint point, const Step *step)
{
    return with_follower(point, NULL, handle_of(point, step, false));
}

const Follower *followers_after(PathPoint point, const Follower *followers, const Step *step)
{
    bool has_event = step->event && (step->action == ACTION_RECORD || step->action == ACTION_ORDER);
    if (!feeds_stream(step) && !has_event)
        return followers;
    Follower stream = handle_of(point, step, false);
    // Work on the legacy stream follows every blocking stream, and theirs follows it.
    if (stream.handle && (follows_through_legacy(point, followers, stream.handle) ||
                          (has_legacy(followers) && is_blocking(point, stream.handle))))
        followers = with_follower(point, followers, stream);
    if (!has_event)
        return followers;
    Follower event = handle_of(point, step, true);
    if (step->action == ACTION_ORDER)
        return is_among(point, followers, event) ? with_follower(point, followers, stream) : followers;
    return is_among(point, followers, stream) ? with_follower(point, followers, event)
                                              : without_follower(point, followers, event);
}

bool has_other_stream(const Follower *followers)
{
    int count = 0;
    for (; followers; followers = followers->next)
        count += !followers->is_event && !(followers->next && is_default_stream(followers->handle));
    return count > 1;
}

static bool is_about_event(const Step *step)
{
    return step->event && step->action != ACTION_RECORD && step->action != ACTION_ORDER;
}

Truth names_follower(PathPoint point, const Follower *followers, const Step *step)
{
    return is_among(point, followers, handle_of(point, step, is_about_event(step)));
}

Truth reaches_follower(PathPoint point, const Follower *followers, const Step *step)
{
    if (!is_about_event(step) &&
        follows_through_legacy(point, followers, path_stream(point.walk, point.path, step)))
        return TRUTH_YES;
    return names_follower(point, followers, step);
}

// Whether a handle was read from an object, or returned by one of its methods.
static bool comes_from(const LinearForm *handle, const Atom *object)
{
    const Atom *atom = handle ? form_root(handle) : NULL;
    if (handle && !atom) // a handle of an unknown type is not known to be a pointer
        atom = form_atom(handle);
    if (!atom || atom == object)
        return atom != NULL;
    return atom->operation != OP_SELECT && atom->operands[0] && comes_from(atom->operands[0], object);
}

bool is_given_follower(PathPoint point, const Follower *followers, const Step *step)
{
    const Effect *effect = step->effect;
    // A macro can name whatever is in scope.
    if (text_equal(step->name, UNKNOWN_MACRO) ||
        (step->stream && is_among(point, followers, handle_of(point, step, false))))
        return true;
    for (int i = 0; i < effect->operand_count; i++) {
        const Family *family = family_of(point.walk->evaluator.host, effect->operands[i]);
        const LinearForm *argument = path_form(point.walk, point.path, effect->operands[i]);
        bool is_event = argument_kind(step, i) == HOST_TYPE_EVENT;
        bool is_stream = argument_kind(step, i) == HOST_TYPE_STREAM;
        if (is_stream && argument->count == 0)
            argument =
                form_constant(forms_of(point), step->is_per_thread ? PER_THREAD_STREAM : LEGACY_STREAM);
        if ((is_event || is_stream) &&
            is_among(point, followers, (Follower){NULL, argument, family, is_event}))
            return true;
        const Family *held = family_pointee(family), *nested = family_pointee(held);
        for (const Follower *follower = followers; follower; follower = follower->next)
            if ((form_root(argument) && comes_from(follower->handle, form_root(argument))) ||
                (follower->family && (follower->family == held || follower->family == nested)))
                return true;
    }
    return false;
}

bool assume_not_ready(Walk *walk, Path *path, const Step *query)
{
    enum { NOT_READY = 600, BLOCKS_AFTER_QUERY = 8 };
    const Value *result = query->effect->result;
    int64_t answer = result->type.kind == SCALAR_BOOL ? 0 : NOT_READY;
    path->careful_steps = BLOCKS_AFTER_QUERY;
    return assume_range(walk->evaluator.arena, &walk->evaluator.host->forms, &path->known,
                        path_form(walk, path, result), (Range){answer, answer});
}

static bool is_swept(HostGraph *host, const Value *handle, const Follower *followers, const Loop *loop)
{
    if (!handle || !handle->loop || !loop_contains(loop, handle->loop))
        return false;
    const LinearForm *form = static_form(host, handle);
    for (; followers && host->depends_on_path[handle->id]; followers = followers->next)
        if (followers->family &&
            (followers->family == family_of(host, handle) || !has_identity(form_atom(form))))
            return true;
    return false;
}

bool sweeps_followers(HostGraph *host, const Follower *followers, const Loop *loop)
{
    size_t index = steps_after(&host->ordering, host->flows[loop->header->id].first_effect - 1);
    for (; index < host->ordering.count; index++) {
        const Step *step = host->ordering.items[index];
        if (step->effect->block->id > loop->latch->id)
            break;
        if (is_swept(host, step->stream, followers, loop) || is_swept(host, step->event, followers, loop))
            return true;
        for (int i = 0; step->kind == STEP_UNKNOWN_CALL && i < step->effect->operand_count; i++)
            if (step->effect->operands[i]->type.kind == SCALAR_POINTER &&
                is_swept(host, step->effect->operands[i], followers, loop))
                return true;
        // One wait for each GPU.
        if (step->is_promised && index > 0 && host->ordering.items[index - 1]->action == ACTION_SET_DEVICE)
            return true;
    }
    return false;
}
