// A phi takes the operand that the path's history names, so a loop's counter is a number on the trips that
// are followed one by one. Calls into CUDA are taken to succeed.
#include "analysis/host/evaluate.h"

#include <ctype.h>
#include <string.h>

#include "support/text.h"

enum { DEEPEST_VALUE = 160, MOST_PHIS = 16 };

typedef struct {
    Evaluator *evaluator;
    const History *history;
    int depth;
} Context;

static const Term *term_of(Context context, const Value *value);

static Terms *terms_of(Context context)
{
    return &context.evaluator->host->terms;
}

static Context as_of(Context context, const History *history)
{
    context.history = history;
    return context;
}

// A new trip of a loop forgets what happened inside it.
static const History *latest_entry(const History *history, const Block *block)
{
    for (; history; history = history->older) {
        if (history->block == block)
            return history;
        if (history->kind != ENTRY_EDGE && loop_contains(history->block->loop, block->loop))
            return NULL;
    }
    return NULL;
}

const History *current_trip(const History *history, const Loop *loop)
{
    return latest_entry(history, loop->header);
}

static int64_t instance_in(const History *history, const Loop *loop)
{
    for (; loop; loop = loop->parent) {
        const History *trip = current_trip(history, loop);
        if (trip)
            return trip->serial;
    }
    return 0;
}

static unsigned type_traits(Scalar type)
{
    return type.kind == SCALAR_POINTER ? TRAIT_POINTER
           : type.kind == SCALAR_BOOL  ? TRAIT_BOOLEAN
           : type.is_unsigned          ? TRAIT_UNSIGNED
                                       : 0;
}

static Atom atom_for(const Value *value)
{
    return (Atom){.operation = value->operation, .traits = type_traits(value->type), .value = value};
}

static const Term *unknown(Context context, const Value *value, unsigned traits)
{
    Atom atom = atom_for(value);
    atom.traits |= traits;
    atom.identity = value;
    atom.instance = instance_in(context.history, value->loop);
    if (value->operation > OP_GRID_SIZE && value->operation < OP_PHI)
        atom.operation = OP_UNDEFINED;
    return term_of_atom(terms_of(context), atom);
}

static const Term *compare(Terms *terms, Operator operation, const Term *operand)
{
    return term_operation(terms,
                          (Atom){.operation = operation, .traits = TRAIT_BOOLEAN, .operands = {operand}});
}

static const void *interned(HostGraph *host, const char *name)
{
    void **slot = map_slot(host->arena, &host->names, name, strlen(name));
    return (const void *)slot;
}

// Finds the one pointer that every operand of a web of phis is an offset from.
static bool find_only_base(const Value *value, const Value **seen, int *seen_count, const Value **base)
{
    value = value->base;
    if (value->operation != OP_PHI && value->operation != OP_LOOP_EXIT) {
        bool agrees = !*base || *base == value;
        *base = value;
        return agrees;
    }
    for (int i = 0; i < *seen_count; i++)
        if (seen[i] == value)
            return true;
    if (*seen_count == MOST_PHIS)
        return false;
    seen[(*seen_count)++] = value;
    for (int i = 0; i < value->operand_count; i++)
        if (!find_only_base(value->operands[i], seen, seen_count, base))
            return false;
    return true;
}

// A pointer that moves about within one buffer still points into that buffer.
static const Term *unknown_phi(Context context, const Value *phi)
{
    const Value *seen[MOST_PHIS], *base = NULL;
    int seen_count = 0;
    const Term *whole = unknown(context, phi, TRAIT_DOUBTFUL);
    if (phi->type.kind != SCALAR_POINTER || !find_only_base(phi, seen, &seen_count, &base) || !base ||
        base->id > phi->id || base->operation == OP_CONSTANT)
        return whole;
    Atom offset = *term_atom(whole);
    offset.traits = TRAIT_DOUBTFUL | TRAIT_UNSIGNED;
    return term_add(terms_of(context), term_of(context, base), 1, term_of_atom(terms_of(context), offset));
}

// A field that is loaded again on each trip still has one value.
static bool varies_in(Context context, const Value *value, const Loop *loop)
{
    term_of(as_of(context, NULL), value);
    return value->loop && loop_contains(loop, value->loop) &&
           context.evaluator->host->depends_on_path[value->id];
}

// What a header's phi gains on each trip, or NULL if that is not the same every time.
static const Term *step_of(Context context, const Value *phi)
{
    const Value *next = phi->operands[1];
    const Term *step = term_constant(terms_of(context), 0);
    while (next != phi) {
        bool is_sum = next->operation == OP_ADD;
        if (!is_sum && next->operation != OP_SUBTRACT)
            return NULL;
        bool varies[] = {varies_in(context, next->operands[0], phi->block->loop),
                         varies_in(context, next->operands[1], phi->block->loop)};
        if (varies[0] == varies[1] || (varies[1] && !is_sum))
            return NULL;
        step =
            term_add(terms_of(context), step, is_sum ? 1 : -1, term_of(context, next->operands[varies[0]]));
        next = next->operands[varies[1]];
    }
    return step;
}

static const Term *header_phi(Context context, const Value *phi, const History *entry)
{
    Terms *terms = terms_of(context);
    Context before = as_of(context, entry->older);
    bool is_first = entry->kind == ENTRY_FIRST_TRIP || entry->kind == ENTRY_ANY_TRIP;
    const Term *start = term_of(before, phi->operands[is_first ? 0 : 1]);
    // Simplifying on each trip keeps what a loop accumulates shallow.
    const Term *settled = term_simplify(terms, entry->known, start);
    if (entry->kind == ENTRY_FIRST_TRIP || entry->kind == ENTRY_NEXT_TRIP)
        return settled;
    const Term *step = step_of(before, phi);
    if (step) {
        Atom counter = {.operation = OP_UNDEFINED,
                        .traits = TRAIT_UNSIGNED | (is_first ? 0 : TRAIT_SWEEPS),
                        .instance = entry->serial};
        return term_add(terms, start, 1, term_multiply(terms, step, term_of_atom(terms, counter)));
    }
    // What the last trip left unchanged, such as a poll's answer, is taken to stay so.
    if (!is_first && settled == term_simplify(terms, entry->known, term_of(before, phi)))
        return settled;
    return unknown_phi(context, phi);
}

// Which successor of a branch is the only way from it to a join through one predecessor, or -1.
static int side_of(const Flow *branch, const Flow *predecessor, const Block *join)
{
    const Block *first = join;
    for (const Flow *flow = predecessor; flow && flow != branch; flow = flow->dominator)
        first = flow->predecessor_count == 1 ? flow->block : NULL;
    for (int side = 0; side < branch->block->successor_count; side++)
        if (branch->block->successors[side] == first)
            return side;
    return -1;
}

static bool is_live_edge(const Flow *from, const Block *to)
{
    for (int side = 0; side < from->block->successor_count; side++)
        if (from->is_live && from->takes[side] && from->block->successors[side] == to)
            return true;
    return false;
}

// A join that the history does not mention: its operands may agree, or follow from one test.
static const Term *join_phi(Context context, const Value *phi)
{
    const Flow *flows = context.evaluator->host->flows, *branch = flows[phi->block->id].dominator;
    const Term *common = NULL, *sides[2] = {NULL, NULL};
    bool agree = true, follows_test = branch && branch->block->ending == END_BRANCH;
    for (int i = 0; i < phi->operand_count; i++) {
        const Flow *predecessor = &flows[phi->block->predecessors.items[i]->id];
        if (!is_live_edge(predecessor, phi->block) || phi->operands[i]->operation == OP_UNDEFINED)
            continue;
        const Term *term = term_of(context, phi->operands[i]);
        agree &= !common || common == term;
        common = term;
        int side = follows_test ? side_of(branch, predecessor, phi->block) : -1;
        follows_test = side >= 0 && (!sides[side] || sides[side] == term);
        if (follows_test)
            sides[side] = term;
    }
    if (common && agree)
        return common;
    if (!follows_test || !sides[0] || !sides[1])
        return unknown_phi(context, phi);
    Atom choice = atom_for(phi);
    choice.operation = OP_SELECT;
    choice.operands[0] = term_of(context, branch->block->condition);
    choice.operands[1] = sides[0];
    choice.operands[2] = sides[1];
    return term_operation(terms_of(context), choice);
}

static const Term *phi_term(Context context, const Value *phi)
{
    const History *entry = latest_entry(context.history, phi->block);
    bool is_header = phi->block->loop && phi->block->loop->header == phi->block;
    if (!entry)
        return is_header ? unknown_phi(context, phi) : join_phi(context, phi);
    if (is_header)
        return header_phi(context, phi, entry);
    return term_of(as_of(context, entry->older), phi->operands[entry->predecessor]);
}

static const Term *load_term(Context context, const Value *value, const Term *address)
{
    Atom atom = atom_for(value);
    atom.operation = OP_LOAD;
    atom.operands[0] = address;
    if (value->operation == OP_LOAD && context.evaluator->host->is_mutable[value->id]) {
        atom.traits |= TRAIT_DOUBTFUL;
        atom.identity = value->operands[1];
        atom.instance = instance_in(context.history, value->operands[1]->loop);
    }
    return term_operation(terms_of(context), atom);
}

static const Term *creation(Context context, const Effect *effect, int argument, const Value *value)
{
    HostGraph *host = context.evaluator->host;
    Atom atom = {.operation = OP_OUTPUT, .traits = TRAIT_POINTER, .identity = effect, .value = value};
    // An array filled in a loop is known by its elements' addresses, so that other loops can find them.
    if (term_offset(&host->terms, static_term(host, effect->operands[argument]))->count > 0) {
        Atom element = {.operation = OP_LOAD, .traits = TRAIT_POINTER, .value = value};
        element.operands[0] = term_of(context, effect->operands[argument]);
        return term_of_atom(&host->terms, element);
    }
    atom.instance = instance_in(context.history, effect->block->loop);
    return term_of_atom(&host->terms, atom);
}

static const Term *output_term(Context context, const Value *value)
{
    const Effect *effect = value->effect;
    if (value->type.size == POINTER_SCALAR.size && value->offset == 0 &&
        created_argument(context.evaluator->host, effect) == value->number)
        return creation(context, effect, (int)value->number, value);
    if (value->type.kind != SCALAR_POINTER)
        return unknown(context, value, TRAIT_DOUBTFUL);
    // A call that is given a structure is taken to leave the pointers and handles in it alone.
    const Term *address = term_of(context, effect->operands[value->number]);
    if (effect->kind == EFFECT_CALL && effect->instruction->callee->passing[value->number].pointee.kind)
        return unknown(context, value, TRAIT_DOUBTFUL);
    return load_term(context, value, term_plus(terms_of(context), address, value->offset));
}

static bool is_getter(const Effect *effect, Scalar type)
{
    const Callee *callee = effect->instruction->callee;
    if (effect->operand_count == 1)
        return callee->is_method && !callee->passing[0].is_written;
    return effect->operand_count == 0 && type.kind == SCALAR_BOOL && !effect->block->loop;
}

// CUDA's libraries all return zero for success, whether or not their headers were found.
static bool returns_status(const Callee *callee)
{
    static const char *const prefixes[] = {"cublas",   "cudnn",    "cufft", "curand", "cusolver",
                                           "cusparse", "cutensor", "nccl",  "npp",    "cub::Device"};
    const char *name = callee->name;
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (text_starts_with(name, prefixes[i]))
            return !strstr(name, "_to_") && !strstr(name, "Version");
    return callee->is_library && text_starts_with(name, "cu") &&
           isupper((unsigned char)name[text_starts_with(name, "cuda") ? 4 : 2]);
}

static const Term *result_term(Context context, const Value *value)
{
    HostGraph *host = context.evaluator->host;
    const Effect *effect = value->effect;
    if (effect->kind != EFFECT_CALL)
        return effect->kind == EFFECT_LAUNCH ? term_constant(&host->terms, 0) : unknown(context, value, 0);
    const Callee *callee = effect->instruction->callee;
    const HostCall *call = host->calls[effect->id];
    if (call && text_starts_with(callee->name, "cu") && value->type.kind == SCALAR_INTEGER) {
        // Running out of memory and a bad launch are the failures that programs recover from.
        if (call->action == ACTION_ALLOCATE || host->checks_launch[effect->id])
            return unknown(context, value, TRAIT_STATUS);
        return call->action == ACTION_QUERY ? unknown(context, value, 0) : term_constant(&host->terms, 0);
    }
    if (value->type.kind == SCALAR_INTEGER && effect->operand_count > 0 && returns_status(callee))
        return term_constant(&host->terms, 0);
    if (!call && *callee->name && is_getter(effect, value->type)) {
        Atom atom = atom_for(value);
        atom.traits |= callee->is_library ? TRAIT_DOUBTFUL : 0;
        atom.identity = interned(host, callee->name);
        atom.operands[0] = effect->operand_count ? term_of(context, effect->operands[0]) : NULL;
        atom.instance = value->type.kind == SCALAR_POINTER ? 0 : instance_in(context.history, value->loop);
        return term_of_atom(&host->terms, atom);
    }
    return unknown(context, value, !call && callee->is_method ? TRAIT_DOUBTFUL : 0);
}

static const Term *operation_term(Context context, const Value *value)
{
    if (value->operand_count > ATOM_OPERANDS)
        return unknown(context, value, 0);
    Atom atom = atom_for(value);
    if (value->operation == OP_OPAQUE) {
        atom.identity = interned(context.evaluator->host, value->name ? value->name : "");
        atom.instance = value->number;
    }
    for (int i = 0; i < value->operand_count; i++)
        atom.operands[i] = term_of(context, value->operands[i]);
    return term_operation(terms_of(context), atom);
}

static const Term *compute(Context context, const Value *value)
{
    Terms *terms = terms_of(context);
    Value *const *operands = value->operands;
    switch (value->operation) {
    case OP_CONSTANT:
        return term_constant(terms, value->number);
    case OP_SYMBOL: // a handler is reached only by a `throw` in sight
        return text_starts_with(value->name, "<no exception") ? term_constant(terms, 1)
                                                              : unknown(context, value, 0);
    case OP_ADD:
    case OP_SUBTRACT:
        return term_add(terms, term_of(context, operands[0]), value->operation == OP_ADD ? 1 : -1,
                        term_of(context, operands[1]));
    case OP_EQUAL:
    case OP_LESS:
        return compare(terms, value->operation,
                       term_subtract(terms, term_of(context, operands[0]), term_of(context, operands[1])));
    case OP_NOT:
        return compare(terms, OP_EQUAL, term_of(context, operands[0]));
    case OP_CONVERT:
        if (value->type.kind == SCALAR_FLOAT || operands[0]->type.kind == SCALAR_FLOAT)
            return operation_term(context, value);
        return term_of(context, operands[0]);
    case OP_LOOP_EXIT:
        return term_of(context, operands[0]);
    case OP_PHI:
        return phi_term(context, value);
    case OP_LOAD:
        return load_term(context, value, term_of(context, operands[0]));
    case OP_OUTPUT:
        return output_term(context, value);
    case OP_RESULT:
        return result_term(context, value);
    default:
        return value->operand_count > 0 && value->operation != OP_VERSION ? operation_term(context, value)
                                                                          : unknown(context, value, 0);
    }
}

static bool depends_on_path(const HostGraph *host, const Value *value)
{
    switch (value->operation) {
    case OP_PHI:
        return true;
    case OP_OUTPUT:
    case OP_RESULT:
        for (int i = 0; i < value->effect->operand_count; i++)
            if (host->depends_on_path[value->effect->operands[i]->id])
                return true;
        return value->loop != NULL;
    case OP_LOAD:
        return host->depends_on_path[value->operands[0]->id] || (host->is_mutable[value->id] && value->loop);
    default:
        for (int i = 0; i < value->operand_count; i++)
            if (host->depends_on_path[value->operands[i]->id])
                return true;
        return value->operand_count == 0 && value->loop;
    }
}

static const Term *term_of(Context context, const Value *value)
{
    HostGraph *host = context.evaluator->host;
    if (++context.depth > DEEPEST_VALUE)
        return unknown(context, value, TRAIT_DOUBTFUL);
    if (!host->static_terms[value->id]) {
        host->static_terms[value->id] = compute(as_of(context, NULL), value);
        host->depends_on_path[value->id] = depends_on_path(host, value);
    }
    if (!context.history || !host->depends_on_path[value->id])
        return host->static_terms[value->id];
    void **slot = map_pair_slot(context.evaluator->arena, &context.evaluator->terms, value, context.history);
    if (!*slot)
        *slot = (void *)compute(context, value);
    return *slot;
}

const Term *evaluate(Evaluator *evaluator, const History *history, const Value *value)
{
    return term_of((Context){evaluator, history, 0}, value);
}

const Term *static_term(HostGraph *host, const Value *value)
{
    return evaluate(&(Evaluator){.host = host}, NULL, value);
}

const Term *created_term(HostGraph *host, const Effect *effect, int argument)
{
    return creation((Context){&(Evaluator){.host = host}, NULL, 0}, effect, argument, NULL);
}

const Term *evaluate_stream(Evaluator *evaluator, const History *history, const Step *step)
{
    if (step->is_stream_unknown)
        return NULL;
    const Term *stream = step->stream ? evaluate(evaluator, history, step->stream) : NULL;
    if (stream && (stream->count > 0 || stream->constant != 0))
        return stream;
    return term_constant(&evaluator->host->terms, step->is_per_thread ? PER_THREAD_STREAM : LEGACY_STREAM);
}

const Term *static_stream(HostGraph *host, const Step *step)
{
    return evaluate_stream(&(Evaluator){.host = host}, NULL, step);
}

Span evaluate_span(Evaluator *evaluator, const History *history, const Access *access)
{
    Terms *terms = &evaluator->host->terms;
    Span span = {evaluate(evaluator, history, access->address), term_constant(terms, access->size)};
    if (access->end)
        span.size = term_subtract(terms, evaluate(evaluator, history, access->end), span.start);
    if (access->bytes)
        span.size = term_multiply(terms, span.size, evaluate(evaluator, history, access->bytes));
    if (access->count)
        span.size = term_multiply(terms, span.size, evaluate(evaluator, history, access->count));
    return span;
}

bool is_default_stream(const Term *stream)
{
    return stream && stream->count == 0;
}

bool is_legacy_stream(const Term *stream)
{
    return is_default_stream(stream) && stream->constant != PER_THREAD_STREAM;
}
