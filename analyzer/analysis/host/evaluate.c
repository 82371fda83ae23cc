// Values as forms. What a phi or a call gives is worked out in evaluate_phi.c and evaluate_call.c.
#include "analysis/host/evaluate.h"

#include <string.h>

#include "analysis/host/evaluation.h"
#include "support/text.h"

enum { DEEPEST_VALUE = 160 };

// A new trip of a loop forgets what happened inside it.
const History *latest_entry(const History *history, const Block *block)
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

int64_t instance_in(const History *history, const Loop *loop)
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

Atom atom_for(const Value *value)
{
    return (Atom){.operation = value->operation, .traits = type_traits(value->type), .value = value};
}

const LinearForm *unknown_form(FormContext context, const Value *value, unsigned traits)
{
    Atom atom = atom_for(value);
    atom.traits |= traits;
    atom.identity = value;
    atom.instance = instance_in(context.history, value->loop);
    if (value->operation > OP_GRID_SIZE && value->operation < OP_PHI)
        atom.operation = OP_UNDEFINED;
    return form_of_atom(forms_of(context), atom);
}

static const LinearForm *compare(Forms *forms, Operator operation, const LinearForm *operand)
{
    return form_operation(forms,
                          (Atom){.operation = operation, .traits = TRAIT_BOOLEAN, .operands = {operand}});
}

const void *interned_name(HostGraph *host, const char *name)
{
    void **slot = map_slot(host->arena, &host->names, name, strlen(name));
    return (const void *)slot;
}

// What the variables of libraries hold from the start, or NULL.
static const LinearForm *library_value(FormContext context, const LinearForm *address)
{
    static const char *const handles[] = {[LEGACY_STREAM] = "cuda_stream_legacy",
                                          [PER_THREAD_STREAM] = "cuda_stream_per_thread",
                                          [0] = "cuda_stream_default"};
    const Atom *atom = form_atom(address);
    const Variable *variable = atom && atom->operation == OP_ADDRESS ? atom->value->object->variable : NULL;
    if (!variable || variable->storage != STORAGE_STATIC || variable->location.path)
        return NULL;
    if (text_equal(variable->name, CURRENT_STREAM))
        return current_stream_form(context.evaluator->host);
    for (size_t i = 0; i < COUNT_OF(handles); i++)
        if (text_equal(variable->name, handles[i]))
            return form_constant(forms_of(context), (int64_t)i);
    return NULL;
}

const LinearForm *current_stream_form(HostGraph *host)
{
    static const Value stream = {.operation = OP_PARAMETER, .number = -1};
    return form_of_atom(
        &host->forms,
        (Atom){.operation = OP_PARAMETER, .traits = TRAIT_POINTER, .identity = &stream, .value = &stream});
}

const LinearForm *load_form(FormContext context, const Value *value, const LinearForm *address)
{
    const LinearForm *known = library_value(context, address);
    if (known)
        return known;
    Atom atom = atom_for(value);
    atom.operation = OP_LOAD;
    atom.operands[0] = address;
    if (value->operation == OP_LOAD && context.evaluator->host->is_mutable[value->id]) {
        atom.traits |= TRAIT_DOUBTFUL;
        atom.identity = value->operands[1];
        atom.instance = instance_in(context.history, value->operands[1]->loop);
    }
    return form_operation(forms_of(context), atom);
}

bool is_exception_test(const Value *condition)
{
    return condition->operation == OP_SYMBOL && text_starts_with(condition->name, "<no exception");
}

static const LinearForm *symbol_form(FormContext context, const Value *value)
{
    // A handler is reached only by a `throw` in sight.
    if (is_exception_test(value))
        return form_constant(forms_of(context), 1);
    // The status constants of a CUDA library whose header is missing.
    bool is_library = text_starts_with(value->name, "CU") || text_starts_with(value->name, "NPP_") ||
                      text_starts_with(value->name, "nccl");
    if (is_library && (strcasestr(value->name, "success") || text_ends_with(value->name, "_NO_ERROR")))
        return form_constant(forms_of(context), 0);
    return unknown_form(context, value, 0);
}

static const LinearForm *operation_form(FormContext context, const Value *value)
{
    // Objects that could not be modelled may look alike, which does not give them one buffer.
    bool is_guess = value->type.kind == SCALAR_POINTER && text_equal(value->name, "<field>");
    if (value->operand_count > ATOM_OPERANDS || (is_guess && value->operands[0]->operation == OP_RESULT))
        return unknown_form(context, value, TRAIT_DOUBTFUL);
    Atom atom = atom_for(value);
    atom.traits = is_guess ? TRAIT_DOUBTFUL : atom.traits;
    if (value->operation == OP_OPAQUE) {
        atom.identity = interned_name(context.evaluator->host, value->name ? value->name : "");
        atom.instance = value->number;
    }
    for (int i = 0; i < value->operand_count; i++)
        atom.operands[i] = form_of(context, value->operands[i]);
    return form_operation(forms_of(context), atom);
}

static const LinearForm *compute(FormContext context, const Value *value)
{
    Forms *forms = forms_of(context);
    Value *const *operands = value->operands;
    switch (value->operation) {
    case OP_CONSTANT:
        return form_constant(forms, value->number);
    case OP_SYMBOL:
        return symbol_form(context, value);
    case OP_ADD:
    case OP_SUBTRACT:
        return form_add(forms, form_of(context, operands[0]), value->operation == OP_ADD ? 1 : -1,
                        form_of(context, operands[1]));
    case OP_EQUAL:
    case OP_LESS:
        return compare(forms, value->operation,
                       form_subtract(forms, form_of(context, operands[0]), form_of(context, operands[1])));
    case OP_NOT:
        return compare(forms, OP_EQUAL, form_of(context, operands[0]));
    case OP_CONVERT:
        if (value->type.kind == SCALAR_FLOAT || operands[0]->type.kind == SCALAR_FLOAT)
            return operation_form(context, value);
        return form_of(context, operands[0]);
    case OP_LOOP_EXIT:
        return form_of(context, operands[0]);
    case OP_PHI:
        return phi_form(context, value);
    case OP_LOAD:
        return load_form(context, value, form_of(context, operands[0]));
    case OP_OUTPUT:
        return output_form(context, value);
    case OP_RESULT:
        return result_form(context, value);
    default:
        return value->operand_count > 0 && value->operation != OP_VERSION ? operation_form(context, value)
                                                                          : unknown_form(context, value, 0);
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

const LinearForm *form_of(FormContext context, const Value *value)
{
    HostGraph *host = context.evaluator->host;
    if (++context.depth > DEEPEST_VALUE)
        return unknown_form(context, value, TRAIT_DOUBTFUL);
    if (!host->static_forms[value->id]) {
        host->static_forms[value->id] = compute(as_of(context, NULL), value);
        host->depends_on_path[value->id] = depends_on_path(host, value);
    }
    if (!context.history || !host->depends_on_path[value->id])
        return host->static_forms[value->id];
    void **slot = map_pair_slot(context.evaluator->arena, &context.evaluator->forms, value, context.history);
    if (!*slot)
        *slot = (void *)compute(context, value);
    return *slot;
}

const LinearForm *evaluate(Evaluator *evaluator, const History *history, const Value *value)
{
    return form_of((FormContext){evaluator, history, 0}, value);
}

const LinearForm *static_form(HostGraph *host, const Value *value)
{
    return evaluate(&(Evaluator){.host = host}, NULL, value);
}

const LinearForm *created_form(HostGraph *host, const Effect *effect, int argument)
{
    return creation_form((FormContext){&(Evaluator){.host = host}, NULL, 0}, effect, argument, NULL);
}

const LinearForm *evaluate_stream(Evaluator *evaluator, const History *history, const Step *step)
{
    if (step->is_stream_unknown)
        return NULL;
    const LinearForm *stream = step->stream ? evaluate(evaluator, history, step->stream) : NULL;
    if (stream && stream->count == 0 && stream->constant == NAMED_DEFAULT_STREAM)
        return form_constant(&evaluator->host->forms, LEGACY_STREAM);
    if (stream && (stream->count > 0 || stream->constant != 0))
        return stream;
    return form_constant(&evaluator->host->forms, step->is_per_thread ? PER_THREAD_STREAM : LEGACY_STREAM);
}

const LinearForm *static_stream(HostGraph *host, const Step *step)
{
    return evaluate_stream(&(Evaluator){.host = host}, NULL, step);
}

ByteSpan evaluate_span(Evaluator *evaluator, const History *history, const BufferAccess *access)
{
    Forms *forms = &evaluator->host->forms;
    ByteSpan span = {evaluate(evaluator, history, access->address), form_constant(forms, access->size)};
    if (access->end)
        span.size = form_subtract(forms, evaluate(evaluator, history, access->end), span.start);
    if (access->bytes)
        span.size = form_multiply(forms, span.size, evaluate(evaluator, history, access->bytes));
    if (access->count)
        span.size = form_multiply(forms, span.size, evaluate(evaluator, history, access->count));
    return span;
}

bool is_default_stream(const LinearForm *stream)
{
    return stream && stream->count == 0;
}

bool is_legacy_stream(const LinearForm *stream)
{
    return is_default_stream(stream) && stream->constant != PER_THREAD_STREAM;
}
