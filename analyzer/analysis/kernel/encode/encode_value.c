// Encoding the values of a kernel, and those of the host that reach it through the launch.
#include <string.h>

#include "analysis/kernel/encode/encoder.h"
#include "support/text.h"

// Where blocks are compared, each buffer gets a place of its own, further from the next than any index goes.
#define BUFFER_SPACING ((int64_t)1 << 48)

enum { HEAVIEST_HASH = 200 };

static Dependence dependence_of(const Encoder *encoder, const Moment *moment, const Value *value)
{
    return moment->thread == THREAD_HOST ? 0 : encoder->launch->uniformity->values[value->id];
}

static void push_trips(Encoder *encoder, const Moment *moment, TermList *operands)
{
    for (; moment->loop; moment = moment->outer)
        VECTOR_PUSH(encoder->arena, *operands, encode_trip(encoder, moment));
}

static void push_block(Encoder *encoder, const Moment *moment, TermList *operands)
{
    for (int axis = 0; encoder->spans_blocks && axis < 3; axis++)
        VECTOR_PUSH(encoder->arena, *operands, encoder->block_index[moment->thread != THREAD_FIRST][axis]);
}

const Term *encode_unknown(Encoder *encoder, const Moment *moment, Symbol symbol, Dependence dependence)
{
    Terms *terms = encoder->terms;
    TermList operands = {0};
    push_trips(encoder, moment, &operands);
    if (dependence & ON_BLOCK)
        push_block(encoder, moment, &operands);
    if (dependence & ON_THREAD) {
        int lowest = __builtin_ctz(dependence), beyond = 32 - __builtin_clz(dependence & ON_THREAD);
        const Term *rank = encode_rank(encoder, moment->thread);
        if (beyond < 10)
            rank = term_modulo(terms, rank, term_constant(terms, 1 << beyond));
        VECTOR_PUSH(encoder->arena, operands, term_divide(terms, rank, term_constant(terms, 1 << lowest)));
    }
    return term_unknown(terms, symbol, operands.items, operands.count);
}

static Symbol typed_symbol(Encoder *encoder, SymbolKind role, const void *first, const void *second,
                           Scalar type, bool may_be_negative)
{
    bool is_small = type.kind == SCALAR_INTEGER && type.size < 4;
    int64_t high = type.kind == SCALAR_BOOL ? 1
                   : is_small               ? ((int64_t)1 << (type.size * 8 - !type.is_unsigned)) - 1
                                            : INT32_MAX;
    return encoder_symbol(encoder, role, first, second, may_be_negative && !type.is_unsigned ? -high - 1 : 0,
                          high);
}

static Symbol standing_in(Encoder *encoder, Symbol symbol, const Value *value)
{
    *map_slot(encoder->arena, &encoder->stand_ins, &symbol.number, sizeof symbol.number) = (void *)value;
    return symbol;
}

static Symbol opaque_symbol(Encoder *encoder, const Value *value, bool is_signed)
{
    return standing_in(encoder, typed_symbol(encoder, SYMBOL_OPAQUE, value, NULL, value->type, is_signed),
                       value);
}

const Term *encode_opaque(Encoder *encoder, const Moment *moment, const Value *value)
{
    return encode_unknown(encoder, moment, opaque_symbol(encoder, value, true),
                          dependence_of(encoder, moment, value));
}

// Sizes are presumed not to be negative, unless the code itself reckons with that.
static bool may_be_negative(Encoder *encoder, const Graph *graph, const Value *value)
{
    void **is_scanned = map_pair_slot(encoder->arena, &encoder->properties, graph, NULL);
    for (size_t i = 0; !*is_scanned && i < graph->values.count; i++) {
        const Value *test = graph->values.items[i];
        for (int side = 0; (test->operation == OP_LESS || test->operation == OP_EQUAL) && side < 2; side++) {
            int64_t bound = 0;
            if (value_is_constant(test->operands[side], &bound) &&
                bound < (side && test->operation == OP_LESS))
                *map_pair_slot(encoder->arena, &encoder->properties, graph, test->operands[!side]) = encoder;
        }
    }
    *is_scanned = encoder;
    return map_get_pair(&encoder->properties, graph, value) != NULL;
}

static const Term *place_of_buffer(Encoder *encoder, const Value *buffer)
{
    return term_constant(encoder->terms, encoder_symbol(encoder, SYMBOL_SIZE, buffer, buffer, 0, 0).number %
                                             4096 * BUFFER_SPACING);
}

// Such as `align_up(count, 32)` from a header that is absent.
static bool may_round_to_warps(const Value *value)
{
    if (value->operation != OP_OPAQUE || value->type.kind != SCALAR_INTEGER || value->operand_count != 2)
        return false;
    int64_t unit = 0;
    return value->operands[1]->operation == OP_BLOCK_SIZE ||
           (value_is_constant(value->operands[1], &unit) && unit > 0 && unit % WARP_SIZE == 0);
}

const Term *encode_setting(Encoder *encoder, const Moment *moment, const Value *value)
{
    const Launch *launch = encoder->launch;
    bool is_pointer = value->type.kind == SCALAR_POINTER;
    if (is_pointer && (encoder->spans_blocks || value->operation == OP_ADDRESS))
        return place_of_buffer(encoder, value);
    // A template parameter has one name on both sides of a launch.
    const void *key = value;
    if (value->operation == OP_SYMBOL)
        key = map_slot(encoder->arena, &encoder->names, value->name, strlen(value->name));
    bool is_signed =
        may_be_negative(encoder, moment->thread == THREAD_HOST ? launch->host : launch->graph, value);
    const Term *setting = term_unknown(
        encoder->terms, typed_symbol(encoder, SYMBOL_SIZE, key, NULL, value->type, is_signed), NULL, 0);
    if (setting->kind == TERM_UNKNOWN && (value->operation == OP_SYMBOL || moment->thread != THREAD_HOST))
        standing_in(encoder, setting->symbol, value);
    if ((value->operation == OP_SYMBOL && value->type.kind == SCALAR_INTEGER) || may_round_to_warps(value))
        VECTOR_PUSH(encoder->arena, encoder->open_constants, setting);
    return setting;
}

static const Term *encode_parameter(Encoder *encoder, const Moment *moment, const Value *value)
{
    const Launch *launch = encoder->launch;
    const Value *argument =
        moment->thread == THREAD_HOST ? NULL : launch_argument(launch, value->number, value->offset);
    if (argument && (value->type.kind != SCALAR_POINTER || value_is_constant(argument, NULL)))
        return encode_host_value(encoder, argument);
    int64_t offset = 0;
    const Value *buffer = argument ? launch_buffer(launch, value, &offset) : NULL;
    if (buffer && encoder->spans_blocks)
        return term_plus(encoder->terms, place_of_buffer(encoder, buffer), offset);
    // Two pointers into one allocation may bound a loop between them.
    return buffer ? encode_host_value(encoder, argument) : encode_setting(encoder, moment, value);
}

static const Term *encode_load(Encoder *encoder, const Moment *moment, const Value *load)
{
    const Value *address = load->operands[0], *version = load->operands[1];
    const Variable *variable = value_variable(address);
    if (load->type.kind == SCALAR_POINTER && !dependence_of(encoder, moment, load) && !address->loop)
        return encode_setting(encoder, moment, load);
    const Term *place = term_subtract(encoder->terms, encode_integer(encoder, moment, address),
                                      encode_integer(encoder, moment, address->base));
    TermList operands = {0};
    VECTOR_PUSH(encoder->arena, operands, place);
    if (dependence_of(encoder, moment, address->base) || address->base->loop)
        VECTOR_PUSH(encoder->arena, operands, encode_integer(encoder, moment, address->base));
    push_trips(encoder, moment_in(encoder, moment, version->loop), &operands);
    if (variable && variable->storage == STORAGE_SHARED)
        push_block(encoder, moment, &operands);
    const Effect **racing = encoder->launch->uniformity->racing_updates;
    if (racing && racing[load->id])
        VECTOR_PUSH(encoder->arena, operands,
                    term_divide(encoder->terms, encode_rank(encoder, moment->thread),
                                term_constant(encoder->terms, WARP_SIZE)));
    // Loads of other widths from one region are told apart, since their ranges differ.
    const char *region =
        (const char *)address->base + load->type.size + (load->type.kind == SCALAR_BOOL ? 16 : 0);
    const Term *content =
        term_unknown(encoder->terms, typed_symbol(encoder, SYMBOL_DATA, version, region, load->type, true),
                     operands.items, operands.count);
    VECTOR_PUSH(encoder->arena, encoder->loads, (EncodedLoad){load, place, content});
    if (variable && variable->storage == STORAGE_SHARED)
        encode_broadcast(encoder, moment, load, content);
    return content;
}

// Equal operands give equal results, and nothing else is known.
static const Term *encode_function(Encoder *encoder, const Moment *moment, const Value *value)
{
    if (moment->thread == THREAD_HOST)
        return encode_setting(encoder, moment, value);
    if (text_equal(value->name, CLUSTER_SIZE))
        return encode_cluster_size(encoder, 0);
    if (!dependence_of(encoder, moment, value) && !value->loop)
        return encode_setting(encoder, moment, value);
    TermList operands = {0};
    for (int i = 0; i < value->operand_count; i++)
        if (dependence_of(encoder, moment, value->operands[i]) || value->operands[i]->loop)
            VECTOR_PUSH(encoder->arena, operands, encode_integer(encoder, moment, value->operands[i]));
    return term_unknown(encoder->terms, opaque_symbol(encoder, value, true), operands.items, operands.count);
}

static const Term *encode_join(Encoder *encoder, const Moment *moment, const Value *phi)
{
    const Term *result = NULL, *selector = NULL;
    // After a long stretch of host code the choices still count, though not how each comes about.
    if (moment->thread == THREAD_HOST && !is_short_host_branch(phi->block))
        selector =
            term_unknown(encoder->terms,
                         encoder_symbol(encoder, SYMBOL_SIZE, phi->block, phi->block, 0, INT32_MAX), NULL, 0);
    for (int i = phi->operand_count - 1; i >= 0; i--) {
        if (phi->operands[i]->operation == OP_UNDEFINED)
            continue;
        const Term *operand = encode_integer(encoder, moment, phi->operands[i]);
        if (!result || result == operand) {
            result = operand;
            continue;
        }
        const Term *is_chosen = selector ? term_equals(encoder->terms, selector, i)
                                         : encode_entry(encoder, moment, phi->block, (size_t)i);
        result = term_choice(encoder->terms, is_chosen, operand, result);
    }
    return result ? result : encode_opaque(encoder, moment, phi);
}

static const Term *encode_result(Encoder *encoder, const Moment *moment, const Value *value)
{
    const Effect *effect = value->effect;
    if (moment->thread == THREAD_HOST)
        return encode_setting(encoder, moment, value);
    bool is_shuffle = effect->kind == EFFECT_SYNC && sync_is_shuffle(effect->instruction->sync.kind);
    // Shuffling what the whole warp agrees on is the idiom for telling the compiler so.
    if (is_shuffle && !(dependence_of(encoder, moment, effect->operands[SYNC_VALUE]) & ON_LANE))
        return encode_integer(encoder, moment, effect->operands[SYNC_VALUE]);
    return encode_opaque(encoder, moment, value);
}

static const Term *encode_arithmetic(Encoder *encoder, const Moment *moment, const Value *value)
{
    const Value *last = value->operands[value->operand_count - 1];
    if (value->type.kind == SCALAR_FLOAT || value->operands[0]->type.kind == SCALAR_FLOAT ||
        last->type.kind == SCALAR_FLOAT)
        return encode_function(encoder, moment, value);
    const Term *left = encode_integer(encoder, moment, value->operands[0]),
               *right = encode_integer(encoder, moment, last);
    // The rounds of a hash would pile up without telling the solver anything.
    bool scrambles = value->operation == OP_XOR || value->operation == OP_REMAINDER;
    if (scrambles && left->kind == TERM_SUM && left->roles & 1U << SYMBOL_OPAQUE &&
        left->weight > HEAVIEST_HASH)
        return encode_opaque(encoder, moment, value);
    const Term *result = encode_operator(encoder->terms, value, left, right);
    if (result)
        return result;
    Symbol symbol = opaque_symbol(encoder, value, left->low < 0 && right->low < 0);
    return term_unknown(encoder->terms, symbol, (const Term *[]){left, right}, 2);
}

static const Term *encode_new(Encoder *encoder, const Moment *moment, const Value *value)
{
    Terms *terms = encoder->terms;
    bool on_host = moment->thread == THREAD_HOST, is_second = moment->thread != THREAD_FIRST;
    if (!on_host && encoder->launch->uniformity->is_reduced[value->id])
        return encode_opaque(encoder, moment, value);
    switch (value->operation) {
    case OP_CONSTANT:
        return term_constant(terms, value->number);
    case OP_PARAMETER:
        return encode_parameter(encoder, moment, value);
    case OP_THREAD_INDEX:
        return on_host ? term_constant(terms, 0) : encoder->thread_index[is_second][value->number];
    case OP_BLOCK_INDEX:
        return on_host ? term_constant(terms, 0) : encoder->block_index[is_second][value->number];
    case OP_BLOCK_SIZE:
        return on_host ? term_constant(terms, 1) : encoder->block_size[value->number];
    case OP_GRID_SIZE:
        return on_host ? term_constant(terms, 1) : encoder->grid_size[value->number];
    case OP_NOT:
        return term_not(terms, encode_condition(encoder, moment, value->operands[0]));
    case OP_SELECT:
        return term_choice(terms, encode_condition(encoder, moment, value->operands[0]),
                           encode_integer(encoder, moment, value->operands[1]),
                           encode_integer(encoder, moment, value->operands[2]));
    case OP_OPAQUE:
        return encode_function(encoder, moment, value);
    case OP_LOAD:
        return on_host ? encode_setting(encoder, moment, value) : encode_load(encoder, moment, value);
    case OP_PHI:
        return value->loop && value->loop->header == value->block ? encode_loop_phi(encoder, moment, value)
                                                                  : encode_join(encoder, moment, value);
    case OP_LOOP_EXIT:
        if (value->type.kind == SCALAR_FLOAT || on_host)
            return on_host ? encode_setting(encoder, moment, value) : encode_opaque(encoder, moment, value);
        return encode_integer(encoder, moment, value->operands[0]);
    case OP_RESULT:
        return encode_result(encoder, moment, value);
    default:
        return value->operand_count ? encode_arithmetic(encoder, moment, value)
                                    : encode_setting(encoder, moment, value);
    }
}

static const Term *encode(Encoder *encoder, const Moment *moment, const Value *value)
{
    moment = moment_in(encoder, moment, value->loop);
    void **known = map_pair_slot(encoder->arena, &encoder->values, moment, value);
    if (!*known) {
        const Term *term = encode_new(encoder, moment, value);
        bool is_too_heavy = moment->thread == THREAD_HOST && term->weight > HEAVIEST_HOST_TERM;
        *known = (void *)(is_too_heavy ? encode_setting(encoder, moment, value) : term);
    }
    return *known;
}

const Term *encode_integer(Encoder *encoder, const Moment *moment, const Value *value)
{
    return term_as_integer(encoder->terms, encode(encoder, moment, value));
}

const Term *encode_condition(Encoder *encoder, const Moment *moment, const Value *value)
{
    return term_as_condition(encoder->terms, encode(encoder, moment, value));
}
