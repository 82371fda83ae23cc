// Reading, converting and assigning the results of expressions.
#include "frontend/lower/host_library.h"
#include "frontend/lower/templates/templates.h"

Operand make_value(Register value, const Layout *layout)
{
    return (Operand){value, layout, false};
}

Operand make_place(Register address, const Layout *layout)
{
    return (Operand){address, layout, true};
}

Operand make_temporary(Lowering *lowering, const Layout *layout)
{
    return make_place(emit_address(lowering, new_variable(lowering, NULL, layout)), layout);
}

Operand make_unknown(Lowering *lowering, const Layout *layout, Register digest, const Location *location)
{
    if (layout->kind == LAYOUT_SCALAR)
        return make_value(digest, layout);
    Operand temporary = make_temporary(lowering, layout);
    operand_fill(lowering, temporary, digest, location);
    return temporary;
}

// An address that stands for every element of the arrays within an object.
static Register any_element(Lowering *lowering, Register address)
{
    return emit_binary(lowering, OP_ADD, POINTER_SCALAR, address,
                       emit_symbol(lowering, LONG_SCALAR, "<element>"));
}

// A record has no single value, so it gives one that depends on all of its fields.
Register operand_value(Lowering *lowering, Operand operand, const Location *location)
{
    const Layout *layout = operand.layout;
    if (layout->group)
        return emit_constant(lowering, INT_SCALAR, layout->group);
    if (!operand.is_place || layout->kind == LAYOUT_ARRAY || layout->type.kind == CXType_FunctionProto)
        return operand.reg;
    if (layout->kind == LAYOUT_SCALAR) {
        Instruction load = {.opcode = CODE_LOAD, .type = layout->scalar, .is_volatile = layout->is_volatile};
        load.location = location;
        return emit(lowering, load, &operand.reg, 1);
    }
    const Contents *contents = layout_contents(lowering, layout);
    RegisterList parts = {0};
    FOR_EACH (field, contents->fields)
        VECTOR_PUSH(
            lowering->scratch, parts,
            emit_load(lowering, field->type, emit_offset(lowering, operand.reg, field->offset), location));
    if (contents->is_partial)
        VECTOR_PUSH(lowering->scratch, parts,
                    emit_load(lowering, INT_SCALAR, any_element(lowering, operand.reg), location));
    return parts.count == 1 ? parts.items[0]
                            : emit_opaque(lowering, INT_SCALAR, "<record>", parts.items, parts.count);
}

Register operand_address(Lowering *lowering, Operand operand)
{
    if (operand.is_place)
        return operand.reg;
    Operand temporary = make_temporary(lowering, operand.layout);
    emit_store(lowering, operand.layout->scalar, temporary.reg, operand.reg, NULL);
    return temporary.reg;
}

void operand_fill(Lowering *lowering, Operand target, Register digest, const Location *location)
{
    const Contents *contents = layout_contents(lowering, target.layout);
    if (contents->is_partial)
        emit_store(lowering, INT_SCALAR, any_element(lowering, target.reg), digest, location);
    FOR_EACH (field, contents->fields) {
        Instruction part = {
            .operation = OP_OPAQUE, .type = field->type, .name = "<field>", .number = field->offset};
        Register value = contents->fields.count == 1 ? digest : emit(lowering, part, &digest, 1);
        emit_store(lowering, field->type, emit_offset(lowering, target.reg, field->offset), value, location);
    }
}

// From a class to its base, or back.
static Register to_relative(Lowering *lowering, Register address, const Layout *from, const Layout *to)
{
    if (from == to || from->kind != LAYOUT_RECORD || to->kind != LAYOUT_RECORD)
        return address;
    int64_t up = layout_base_offset(lowering, from, to->declaration);
    if (up >= 0)
        return up ? emit_offset(lowering, address, up) : address;
    int64_t down = layout_base_offset(lowering, to, from->declaration);
    return down > 0 ? emit_offset(lowering, address, -down) : address;
}

static bool same_scalar(Scalar left, Scalar right)
{
    return left.kind == right.kind && left.size == right.size && left.is_unsigned == right.is_unsigned;
}

Operand operand_convert(Lowering *lowering, Operand operand, const Layout *to, const Location *location)
{
    const Layout *from = operand.layout;
    if (to->is_unknown || from == to || (from->is_group && to->is_group))
        return operand;
    if (to->kind == LAYOUT_RECORD) {
        if (from->kind == LAYOUT_ARRAY && text_equal(to->name, "std::initializer_list"))
            return host_library_list(lowering, operand, to);
        if (from->kind == LAYOUT_RECORD)
            return make_place(to_relative(lowering, operand.reg, from, to), to);
        return make_unknown(lowering, to, operand_value(lowering, operand, location), location);
    }
    if (to->kind == LAYOUT_ARRAY)
        return operand;
    if (to->scalar.kind == SCALAR_VOID)
        return make_value(emit_constant(lowering, INT_SCALAR, 0), to);
    Operand converted;
    if (lowering->body.scope && from->kind == LAYOUT_RECORD && !from->is_library &&
        lower_named_method(lowering, operand, CONVERSION_NAME, (OperandList){0}, location, &converted))
        return make_value(operand_value(lowering, converted, location), to);
    bool is_pointer = from->scalar.kind == SCALAR_POINTER && to->scalar.kind == SCALAR_POINTER;
    const Layout *pointee = is_pointer ? layout_element(lowering, from) : NULL;
    // A change of qualifiers leaves the place as it is, since a reference may yet bind to it.
    if (from->kind == LAYOUT_SCALAR && same_scalar(from->scalar, to->scalar) &&
        (!pointee || pointee == layout_element(lowering, to)))
        return (Operand){operand.reg, from->is_volatile ? from : to, operand.is_place};
    Register value = operand_value(lowering, operand, location);
    if (pointee)
        value = to_relative(lowering, value, pointee, layout_element(lowering, to));
    return make_value(emit_convert(lowering, value, to->scalar), to);
}

static void copy_fields(Lowering *lowering, Operand target, Operand source, const Location *location)
{
    const Contents *contents = layout_contents(lowering, target.layout);
    if (contents->is_partial)
        emit_store(lowering, INT_SCALAR, any_element(lowering, target.reg),
                   emit_load(lowering, INT_SCALAR, any_element(lowering, source.reg), location), location);
    FOR_EACH (field, contents->fields) {
        Register value =
            emit_load(lowering, field->type, emit_offset(lowering, source.reg, field->offset), location);
        emit_store(lowering, field->type, emit_offset(lowering, target.reg, field->offset), value, location);
    }
}

void operand_assign(Lowering *lowering, Operand target, Operand source, const Location *location)
{
    const Layout *layout = target.layout;
    if (!target.is_place)
        return;
    if (layout->kind == LAYOUT_SCALAR) {
        Register value =
            operand_value(lowering, operand_convert(lowering, source, layout, location), location);
        Instruction store = {
            .opcode = CODE_STORE, .type = layout->scalar, .is_volatile = layout->is_volatile};
        store.location = location;
        emit(lowering, store, (Register[]){target.reg, value}, 2);
    } else if (source.layout->kind == layout->kind) {
        copy_fields(lowering, target, operand_convert(lowering, source, layout, location), location);
    } else {
        operand_fill(lowering, target, operand_value(lowering, source, location), location);
    }
}

// Where the layout is unknown, the member's name stands for its offset. A reference member is not followed.
Operand operand_member(Lowering *lowering, Operand object, CXCursor member)
{
    const Layout *layout = layout_member_type(lowering, object.layout, member);
    if (object.layout->is_volatile)
        layout = layout_qualified(lowering, layout, layout->is_const, true);
    Register address = operand_address(lowering, object);
    int64_t offset = layout_member_offset(lowering, object.layout, member);
    if (offset >= 0)
        return make_place(emit_offset(lowering, address, offset), layout);
    const char *name = text_format(lowering->arena, ".%s", cursor_spelling(lowering, member));
    return make_place(
        emit_binary(lowering, OP_ADD, POINTER_SCALAR, address, emit_symbol(lowering, LONG_SCALAR, name)),
        layout);
}
