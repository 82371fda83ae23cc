// std::invoke, memcpy into a local, and the methods of containers whose class is absent.
#include <string.h>

#include "frontend/lower/device_lowering.h"
#include "frontend/lower/templates/templates.h"

static bool lower_invoke(Lowering *lowering, Call *call, Operand *result)
{
    if (!text_equal(standard_name(call->name), "invoke") || !call->arguments.count)
        return false;
    Operand callee = call->arguments.items[0];
    OperandList arguments = {call->arguments.items + 1, call->arguments.count - 1, call->arguments.count - 1};
    if (callee.layout->kind == LAYOUT_RECORD)
        return lower_named_method(lowering, callee, "operator()", arguments, call->location, result);
    if (callee.layout->scalar.kind != SCALAR_POINTER && !callee.layout->is_unknown)
        return false;
    Call inner = call_start(call->cursor, call->location);
    inner.result = call->result;
    inner.destination = call->destination;
    call_set_target(lowering, &inner, callee);
    FOR_EACH (argument, arguments)
        call_add_argument(lowering, &inner, *argument, argument->layout);
    *result = emit_call(lowering, &inner, NULL);
    return true;
}

// A copy of a whole object into a local keeps its values, as an assignment would.
bool lower_local_copy(Lowering *lowering, Call *call, Operand *result)
{
    const char *name = *standard_name(call->name) ? standard_name(call->name) : call->name;
    int64_t size = 0;
    if (lowering->body.function->runs_on_host || call->arguments.count != 3 ||
        !(text_equal(name, "memcpy") || text_equal(name, "__builtin_memcpy")) ||
        !register_constant(lowering, call_value(lowering, call, 2, 0), &size))
        return false;
    const Layout *to = layout_element(lowering, call->written.items[0]),
                 *from = layout_element(lowering, call->written.items[1]);
    const Variable *target =
        lowering->body.function->instructions.items[call->arguments.items[0].reg].variable;
    if (to->size != size || from->size != size || to->kind == LAYOUT_ARRAY || !target ||
        target->storage != STORAGE_LOCAL)
        return false;
    *result = call->arguments.items[0];
    operand_assign(lowering, make_place(call_value(lowering, call, 0, 0), to),
                   make_place(call_value(lowering, call, 1, 0), to), call->location);
    return true;
}

// A container whose class is unknown still has one buffer, which its methods lead to.
bool lower_unknown_container(Lowering *lowering, Operand object, const char *method, const Operand *index,
                             Operand *result)
{
    Token name = {.text = method, .length = (uint32_t)strlen(method)};
    bool gives_pointer = !index && token_is_any(&name, "data begin cbegin");
    bool gives_element = token_is_any(&name, index ? "operator[] at" : "front");
    if (lowering->body.function->runs_on_device || !object.layout->is_unknown || !object.is_place ||
        !(gives_pointer || gives_element))
        return false;
    const Layout *element = layout_unknown(lowering, "auto");
    Register buffer = emit_opaque(lowering, POINTER_SCALAR, "<data>", &object.reg, 1);
    if (index)
        buffer = emit_element(lowering, buffer, operand_value(lowering, *index, NULL), element->size);
    *result = gives_pointer ? make_value(buffer, layout_pointer(lowering, element, false))
                            : make_place(buffer, element);
    return true;
}

bool lower_standard_call(Lowering *lowering, Call *call, Operand *result)
{
    bool is_absent = call->has_object && call->arguments.count <= 2 && !call->is_constructor &&
                     (*call->name == '.' || parsed_is_invented(lowering->unit, call->declaration));
    if (is_absent) {
        const char *method = strrchr(call->name, *call->name == '.' ? '.' : ':');
        const Operand *index = call->arguments.count == 2 ? call->arguments.items + 1 : NULL;
        if (!method ||
            !lower_unknown_container(lowering, call->arguments.items[0], method + 1, index, result))
            return false;
        // An invented class's conversions are methods of the result, and must not take it for a pointer to
        // one.
        if (!result->is_place && call->result->type.kind == CXType_Record)
            result->layout = call->result;
        return true;
    }
    return lower_tuple_call(lowering, call, result) || lower_invoke(lowering, call, result);
}
