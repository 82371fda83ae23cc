// std::invoke, and the methods of containers whose class is absent.
#include <string.h>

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
        return method &&
               lower_unknown_container(lowering, call->arguments.items[0], method + 1,
                                       call->arguments.count == 2 ? call->arguments.items + 1 : NULL, result);
    }
    return lower_tuple_call(lowering, call, result) || lower_invoke(lowering, call, result);
}
