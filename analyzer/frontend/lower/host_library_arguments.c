// Rewrites the arguments of a call that has a row, so that the host analysis gets pointers and handles.
#include <string.h>

#include "frontend/lower/host_library_models.h"

enum { LONGEST_BATCH = 8 };

static Operand untyped_pointer(Lowering *lowering, Register address, bool is_written)
{
    Layout *layouts = ARENA_ARRAY(lowering->scratch, Layout, 2);
    layouts[1] = (Layout){.scalar = VOID_SCALAR, .size = 1, .name = "", .is_const = !is_written};
    layouts[0] =
        (Layout){.scalar = POINTER_SCALAR, .size = POINTER_SCALAR.size, .name = "", .element = &layouts[1]};
    return make_value(address, layouts);
}

// A project's own policy chooses its stream out of sight.
static Register policy_stream(Lowering *lowering, const Call *call, size_t index)
{
    const Layout *policy = layout_referred(lowering, call->written.items[index]);
    if (is_default_policy(policy))
        return emit_constant(lowering, POINTER_SCALAR, 0);
    if (!policy_holds_stream(lowering, policy))
        return emit_opaque(lowering, POINTER_SCALAR, "<policy>", &call->arguments.items[index].reg, 1);
    return emit_load(lowering, POINTER_SCALAR, call->arguments.items[index].reg, call->location);
}

// A call gets pointers for its iterators, and the stream for a policy or a stream object.
void unwrap_arguments(Lowering *lowering, Call *call, const HostCall *row)
{
    bool changed = false;
    for (size_t i = 0; i < call->arguments.count; i++) {
        Operand *argument = &call->arguments.items[i];
        // Lowering may have deduced what `auto` stands for.
        if (call->written.items[i]->is_unknown && argument->layout->is_library)
            call->written.items[i] = argument->layout;
        LibraryModel model = model_of(lowering, call->written.items[i]);
        // An invented function would take an object of an unknown class by reference.
        bool may_be_stream = host_call_role(row, (int)i) == ROLE_STREAM ||
                             (host_call_argument(row, ROLE_TYPED_STREAM) >= 0 && i >= call->has_object &&
                              i + 1 == call->arguments.count);
        if (may_be_stream && argument->layout->is_unknown && argument->is_place)
            *argument = make_value(operand_value(lowering, *argument, call->location), argument->layout);
        if (argument->layout->kind != LAYOUT_RECORD)
            continue;
        if (host_type_of(lowering, call->written.items[i]) >= HOST_TYPE_DEVICE_POLICY)
            *argument = untyped_pointer(lowering, policy_stream(lowering, call, i), false);
        else if (model == MODEL_ITERATOR || model_of(lowering, argument->layout) == MODEL_STREAM)
            *argument =
                untyped_pointer(lowering, emit_load(lowering, POINTER_SCALAR, argument->reg, call->location),
                                model == MODEL_ITERATOR && strchr(row->roles, ROLE_WRITTEN));
        else
            continue;
        changed = true;
    }
    if (changed)
        call->declaration = clang_getNullCursor();
}

static Operand load_field(Lowering *lowering, const Call *call, const HostField *field, int64_t element)
{
    bool is_pointer =
        field->role == ROLE_SOURCE || field->role == ROLE_DESTINATION || field->role == ROLE_STREAM;
    Scalar type = is_pointer ? POINTER_SCALAR : field->size == LONG_SCALAR.size ? LONG_SCALAR : INT_SCALAR;
    int64_t offset = field->offset + (field->role == ROLE_FLAGS ? 0 : element * field->size);
    Register address = emit_offset(lowering, call_value(lowering, call, (size_t)field->argument, 0), offset);
    Register value = emit_load(lowering, type, address, call->location);
    return is_pointer ? untyped_pointer(lowering, value, field->role == ROLE_DESTINATION)
                      : make_value(value, lowering->integer);
}

// A batch whose arrays are in sight becomes one call for each of its copies.
Operand pass_fields(Lowering *lowering, Call *call, const HostCall *row)
{
    const Layout *first = call->written.items[0];
    bool is_batch =
        row->fields[0].offset == 0 && first->kind == LAYOUT_ARRAY && first->count <= LONGEST_BATCH;
    OperandList values = {0};
    for (int64_t element = 0; element == 0 || (is_batch && element < first->count); element++)
        for (const HostField *field = row->fields; field->role; field++)
            VECTOR_PUSH(lowering->scratch, values, load_field(lowering, call, field, element));
    size_t count = call->arguments.count;
    Operand result = {0};
    FOR_EACH (value, values) {
        call_add_argument(lowering, call, *value, lowering->integer);
        if (call->arguments.count == count + (size_t)host_call_field_count(row)) {
            result = emit_call(lowering, call, NULL);
            call->arguments.count = call->written.count = count;
        }
    }
    return result;
}
