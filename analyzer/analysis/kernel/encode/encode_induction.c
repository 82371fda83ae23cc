// Encoding what a loop carries from trip to trip: a closed form where the step is fixed, the values one by
// one where the variable feeds only on itself, and otherwise an unknown after the first trips.
#include "analysis/kernel/encode/encoder.h"

enum { MOST_LISTED_TRIPS = 33, LISTED_TRIPS = 12, STATE_TRIPS = 6, EXACT_TRIPS = 2, MOST_DEPTH = 8 };

static bool changes_in(const Value *value, const Loop *loop)
{
    return value->loop && loop_contains(loop, value->loop);
}

// Returns what `value` adds to the phi, or NULL unless it is the phi plus something that the loop leaves
// alone.
static const Term *find_step(Encoder *encoder, const Moment *outer, const Value *phi, const Value *value)
{
    if (value == phi)
        return term_constant(encoder->terms, 0);
    if (value->operation != OP_ADD && value->operation != OP_SUBTRACT)
        return NULL;
    int carried = value->operation == OP_ADD && !changes_in(value->operands[0], phi->loop);
    const Value *addend = value->operands[!carried];
    const Term *step =
        changes_in(addend, phi->loop) ? NULL : find_step(encoder, outer, phi, value->operands[carried]);
    if (!step)
        return NULL;
    return (value->operation == OP_ADD ? term_add : term_subtract)(encoder->terms, step,
                                                                   encode_integer(encoder, outer, addend));
}

// Halving, doubling, and two pointers that trade places.
static bool feeds_on_itself(const Value *phi, const Value *value, int depth)
{
    if (value == phi || !changes_in(value, phi->loop))
        return true;
    if (value->operation == OP_PHI)
        return value->block == phi->block && value->operands[1] == phi;
    if (value->operation < OP_ADD || value->operation > OP_MAXIMUM || depth == MOST_DEPTH)
        return false;
    return feeds_on_itself(phi, value->operands[0], depth + 1) &&
           feeds_on_itself(phi, value->operands[1], depth + 1);
}

typedef enum { STATE_KEPT = 1, STATE_STEPPED = 2, STATE_SET = 4, STATE_OTHER = 8 } StateChange;

static unsigned find_changes(const Value *phi, const Value *value, int depth)
{
    int64_t offset = 0;
    const Value *rest = value_split_offset((Value *)value, &offset);
    if (rest == phi || value_is_constant(value, NULL))
        return rest != phi ? STATE_SET : offset ? STATE_STEPPED : STATE_KEPT;
    if (value->operation != OP_PHI || value->loop != phi->loop || value->block == phi->block ||
        depth == MOST_DEPTH / 2)
        return STATE_OTHER;
    unsigned changes = 0;
    for (int i = 0; i < value->operand_count; i++)
        changes |= find_changes(phi, value->operands[i], depth + 1);
    return changes;
}

// The stage of a state machine: it starts at a constant, and each trip steps it or sets it to another.
static bool is_stage(const Value *phi)
{
    unsigned changes = find_changes(phi, phi->operands[1], 0);
    return phi->type.kind == SCALAR_INTEGER && value_is_constant(phi->operands[0], NULL) &&
           changes & STATE_SET && !(changes & STATE_OTHER);
}

static const Term *on_trip(Encoder *encoder, const Moment *moment, int64_t trip, const Value *value)
{
    return encode_integer(
        encoder, moment_on_trip(encoder, moment->outer, moment->loop, term_constant(encoder->terms, trip)),
        value);
}

const Term *encode_loop_phi(Encoder *encoder, const Moment *moment, const Value *phi)
{
    Terms *terms = encoder->terms;
    const Term *first = encode_integer(encoder, moment->outer, phi->operands[0]),
               *trip = encode_trip(encoder, moment);
    bool is_integer = phi->type.kind != SCALAR_FLOAT;
    const Term *step = is_integer ? find_step(encoder, moment->outer, phi, phi->operands[1]) : NULL;
    if (step)
        return term_add(terms, first, term_multiply(terms, trip, step));
    bool is_listed = is_integer && feeds_on_itself(phi, phi->operands[1], 0);
    int64_t count = is_listed                                                              ? LISTED_TRIPS
                    : is_integer && !moment->loop->parent && moment->thread != THREAD_HOST ? EXACT_TRIPS
                                                                                           : 1,
            number = 0;
    if (!is_listed && moment->thread == THREAD_HOST)
        return encode_setting(encoder, moment, phi);
    bool has_stages = !is_listed && !moment->loop->parent && is_stage(phi);
    if (has_stages)
        count = STATE_TRIPS;
    if (is_listed && term_is_constant(first, NULL))
        count = MOST_LISTED_TRIPS;
    if (term_is_constant(trip, &number)) {
        if (number <= 0)
            return first;
        return number < count ? on_trip(encoder, moment, number - 1, phi->operands[1])
                              : encode_opaque(encoder, moment, phi);
    }
    // The list ends where the values settle, or stop being ones that a program could hold.
    const Term *last = first;
    for (int64_t i = 1; is_listed && i < count; i++) {
        const Term *next = on_trip(encoder, moment, i, phi);
        if (next == last ||
            (term_is_constant(next, &number) && number > INT32_MAX && phi->type.kind != SCALAR_POINTER) ||
            (!term_is_constant(next, NULL) && i >= LISTED_TRIPS))
            count = i;
        else
            last = next;
    }
    const Term *result = is_listed ? last : encode_opaque(encoder, moment, phi);
    if (is_listed && moment->trip)
        VECTOR_PUSH(encoder->arena, encoder->facts, term_at_most(terms, trip, term_constant(terms, count)));
    if (has_stages && moment->trip)
        VECTOR_PUSH(encoder->arena, encoder->facts, term_less(terms, trip, term_constant(terms, count)));
    for (int64_t i = count - 1; i >= 0; i--)
        result = term_choice(terms, term_equals(terms, trip, i), on_trip(encoder, moment, i, phi), result);
    return result;
}
