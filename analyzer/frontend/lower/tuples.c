// Pairs and tuples, whose parts are kept apart, and the structured bindings that name the parts of an object.
#include <string.h>

#include "frontend/lower/host_library.h"
#include "frontend/lower/templates/templates.h"

// The name without the namespace of the standard library, libcu++ or Thrust; or "".
const char *standard_name(const char *name)
{
    static const char *const spaces[] = {"std::", "cuda::std::", "thrust::"};
    for (size_t i = 0; i < COUNT_OF(spaces); i++)
        if (text_starts_with(name, spaces[i]))
            return name + strlen(spaces[i]);
    return "";
}

// The parts lie in order, each at its natural alignment, whatever the library does.
OpenMemberList tuple_parts(Lowering *lowering, const Layout *layout)
{
    OpenMemberList parts = {0};
    const char *name = standard_name(layout->name);
    if (layout->kind != LAYOUT_RECORD || !(text_equal(name, "tuple") || text_equal(name, "pair")))
        return parts;
    int count = layout->scope ? (int)layout->scope->arguments.count
                              : clang_Type_getNumTemplateArguments(layout->type);
    int64_t end = 0;
    for (int i = 0; i < count; i++) {
        const Layout *part = layout_template_type(lowering, layout, (unsigned)i);
        int64_t alignment = layout_alignment(lowering, part);
        int64_t offset = (end + alignment - 1) / alignment * alignment;
        VECTOR_PUSH(lowering->scratch, parts, (OpenMember){clang_getNullCursor(), part, offset});
        end = offset + part->size;
    }
    return parts;
}

static Operand storage_of_part(Lowering *lowering, Operand whole, OpenMember part)
{
    return make_place(emit_offset(lowering, whole.reg, part.offset), part.layout);
}

static Operand follow_reference(Lowering *lowering, Operand place)
{
    if (!place.layout->is_reference)
        return place;
    return make_place(emit_load(lowering, POINTER_SCALAR, place.reg, NULL),
                      layout_element(lowering, place.layout));
}

static OperandList parts_of(Lowering *lowering, Operand whole)
{
    OperandList places = {0};
    OpenMemberList parts = tuple_parts(lowering, whole.layout);
    FOR_EACH (part, parts)
        VECTOR_PUSH(lowering->scratch, places,
                    follow_reference(lowering, storage_of_part(lowering, whole, *part)));
    return places;
}

bool tuple_construct(Lowering *lowering, Operand whole, OperandList values, const Location *location)
{
    OpenMemberList parts = tuple_parts(lowering, whole.layout);
    if (values.count == 1 && parts.count &&
        tuple_parts(lowering, values.items[0].layout).count == parts.count)
        values = parts_of(lowering, values.items[0]);
    if (!parts.count || values.count != parts.count)
        return false;
    for (size_t i = 0; i < parts.count; i++) {
        Operand value = values.items[i], place = storage_of_part(lowering, whole, parts.items[i]);
        if (place.layout->is_reference)
            value = make_value(operand_address(lowering, value), place.layout);
        operand_assign(lowering, place, value, location);
    }
    return true;
}

// In a template, the result's type follows from the arguments.
static void deduce_result(Lowering *lowering, Call *call, const char *name)
{
    TemplateArguments types = {0};
    FOR_EACH (argument, call->arguments) {
        const Layout *type =
            layout_qualified(lowering, layout_decayed(lowering, argument->layout), false, false);
        VECTOR_PUSH(
            lowering->scratch, types,
            (TemplateArgument){text_equal(name, "tie") ? layout_pointer(lowering, type, true) : type, NULL});
    }
    call->result = library_class(lowering, text_equal(name, "make_pair") ? "std::pair" : "std::tuple", types);
}

bool lower_tuple_call(Lowering *lowering, Call *call, Operand *result)
{
    const char *name = standard_name(call->name);
    bool makes = text_equal(name, "make_pair") || text_equal(name, "make_tuple") || text_equal(name, "tie");
    if (!call->arguments.count)
        return false;
    if (makes && call->result->is_unknown)
        deduce_result(lowering, call, name);
    if ((makes || call->is_constructor) && tuple_parts(lowering, call->result).count) {
        *result = call_destination(lowering, call);
        if (!tuple_construct(lowering, *result, call->arguments, call->location))
            return false;
        host_library_after_call(lowering, call);
        return true;
    }
    Operand first = call->arguments.items[0];
    size_t count = tuple_parts(lowering, first.layout).count;
    if (count && text_equal(name, "get")) {
        int64_t index = call_template_integer(lowering, call, 0);
        OperandList parts = parts_of(lowering, first);
        if (index < 0 || (size_t)index >= parts.count)
            return false;
        *result = parts.items[index];
        return true;
    }
    *result = first;
    return text_ends_with(call->name, "::operator=") && call->arguments.count == 2 &&
           tuple_assign(lowering, first, call->arguments.items[1], call->location);
}

bool tuple_assign(Lowering *lowering, Operand target, Operand source, const Location *location)
{
    size_t count = tuple_parts(lowering, target.layout).count;
    if (!count || tuple_parts(lowering, source.layout).count != count)
        return false;
    OperandList targets = parts_of(lowering, target), sources = parts_of(lowering, source);
    for (size_t i = 0; i < targets.count && i < sources.count; i++)
        operand_assign(lowering, targets.items[i], sources.items[i], location);
    return true;
}

static const Layout *type_of_name(Lowering *lowering, CXCursor name)
{
    return layout_referred(lowering, layout_of(lowering, clang_getCursorType(name)));
}

static void skip_empty_names(Lowering *lowering, CursorList names, OperandList *parts)
{
    while (parts->count < names.count &&
           layout_is_empty(lowering, type_of_name(lowering, names.items[parts->count])))
        VECTOR_PUSH(lowering->scratch, *parts,
                    make_temporary(lowering, type_of_name(lowering, names.items[parts->count])));
}

// libclang does not show the calls of get<N>() behind a tuple of the project's own. Its parts are taken to be
// the nested fields that have the names' types, in order. Returns false if it holds any other data.
static bool find_nested_parts(Lowering *lowering, Operand whole, CursorList names, OperandList *parts)
{
    CursorList members = layout_members(lowering, whole.layout);
    FOR_EACH (member, members) {
        Operand part = follow_reference(lowering, operand_member(lowering, whole, *member));
        if (layout_is_empty(lowering, part.layout))
            continue;
        skip_empty_names(lowering, names, parts);
        if (parts->count == names.count)
            return false;
        CXType wanted = type_of_name(lowering, names.items[parts->count])->type;
        if (wanted.kind != CXType_Invalid && part.layout->type.kind != CXType_Invalid &&
            clang_equalTypes(clang_getUnqualifiedType(wanted), clang_getUnqualifiedType(part.layout->type)))
            VECTOR_PUSH(lowering->scratch, *parts, part);
        else if (part.layout->kind != LAYOUT_RECORD || !find_nested_parts(lowering, part, names, parts))
            return false;
    }
    return true;
}

static OperandList named_parts(Lowering *lowering, Operand whole, CursorList names)
{
    size_t count = names.count;
    OperandList parts = parts_of(lowering, whole);
    const Layout *layout = whole.layout;
    bool is_array = layout->kind == LAYOUT_ARRAY || text_equal(standard_name(layout->name), "array");
    for (size_t i = 0; is_array && i < count; i++) {
        const Layout *element = layout->kind == LAYOUT_ARRAY ? layout_element(lowering, layout)
                                                             : layout_template_type(lowering, layout, 0);
        VECTOR_PUSH(lowering->scratch, parts,
                    make_place(emit_offset(lowering, whole.reg, (int64_t)i * element->size), element));
    }
    CursorList members = parts.count ? (CursorList){0} : layout_members(lowering, layout);
    FOR_EACH (member, members)
        if (member->kind == CXCursor_FieldDecl)
            VECTOR_PUSH(lowering->scratch, parts,
                        follow_reference(lowering, operand_member(lowering, whole, *member)));
    if (parts.count == count)
        return parts;
    parts = (OperandList){0};
    if (!find_nested_parts(lowering, whole, names, &parts))
        return (OperandList){0};
    skip_empty_names(lowering, names, &parts);
    return parts.count == count ? parts : (OperandList){0};
}

void bind_structured_names(Lowering *lowering, CXCursor declaration, Operand whole)
{
    CursorList names = {0}, children = cursor_children(lowering, declaration);
    FOR_EACH (child, children)
        if (child->kind == CXCursor_UnexposedDecl)
            VECTOR_PUSH(lowering->scratch, names, *child);
    const Location *location = cursor_location(lowering, declaration);
    bool refers = layout_as_written(lowering, clang_getCursorType(declaration))->is_reference;
    OperandList parts = named_parts(lowering, whole, names);
    Register digest = parts.count ? NO_REGISTER : operand_value(lowering, whole, location);
    for (size_t i = 0; i < names.count; i++) {
        const Layout *layout = type_of_name(lowering, names.items[i]);
        Operand part = parts.count
                           ? parts.items[i]
                           : make_value(emit_opaque(lowering, layout->scalar,
                                                    cursor_spelling(lowering, names.items[i]), &digest, 1),
                                        lowering->integer);
        if (parts.count)
            layout = refers ? layout_pointer(lowering, part.layout, true) : part.layout;
        if (layout->is_reference)
            part = make_value(part.reg, layout);
        const Variable *variable = bind_local(lowering, names.items[i], layout)->variable;
        operand_assign(lowering, make_place(emit_address(lowering, variable), layout), part, location);
    }
}
