// Launches whose arguments did not fit the kernel. Clang drops the configuration of those, so repair has made
// each a plain call that starts with it.
#include "frontend/lower/templates/templates.h"
#include "frontend/repair/usage.h"

static size_t configuration_length(const Token *opener)
{
    size_t count = 1;
    for (const Token *at = opener + 3; at->kind != TOKEN_END && !token_is(at, ";");
         at += at->kind != TOKEN_END) {
        if (token_is_triple(at, ">") && token_is(at + 3, "("))
            return count;
        count += token_is(at, ",");
        const Token *closer = at[-1].kind == TOKEN_NAME ? token_angle_closer(at) : NULL;
        at = closer && token_is_any(closer + 1, "( ::") ? closer : token_closer(at);
    }
    return 0;
}

static Operand kernel_for(Lowering *lowering, CXCursor name, OperandList arguments)
{
    CXCursor target = clang_getCursorReferenced(name);
    if (target.kind != CXCursor_OverloadedDeclRef)
        return lower_expression(lowering, name);
    Call call = call_start(name, NULL);
    FOR_EACH (argument, arguments)
        call_add_argument(lowering, &call, *argument, argument->layout);
    choose_overload(
        lowering, &call,
        (Overloads){{cursor_overloads(lowering, target), NULL}, written_arguments(lowering, name)});
    Function *kernel = clang_Cursor_isNull(call.declaration)
                           ? NULL
                           : request_function_in(lowering, call.declaration, call.scope);
    if (!kernel)
        return lower_expression(lowering, name);
    Instruction address = {.operation = OP_FUNCTION, .type = POINTER_SCALAR, .function = kernel};
    return make_value(emit(lowering, address, NULL, 0), lowering->integer);
}

// An array of the arguments' addresses, as cudaLaunchKernel takes it.
static Operand pack(Lowering *lowering, OperandList arguments, const Location *location)
{
    const Layout *pointer = layout_pointer(lowering, lowering->integer, false);
    Operand array = make_temporary(lowering, layout_array(lowering, pointer, (int64_t)arguments.count + 1));
    for (size_t i = 0; i < arguments.count; i++) {
        Operand argument = arguments.items[i];
        if (argument.layout->kind != LAYOUT_RECORD)
            argument = make_value(operand_value(lowering, argument, location),
                                  layout_decayed(lowering, argument.layout));
        emit_store(lowering, POINTER_SCALAR, emit_offset(lowering, array.reg, (int64_t)i * pointer->size),
                   operand_address(lowering, argument), NULL);
    }
    return array;
}

bool lower_broken_launch(Lowering *lowering, CXCursor cursor, Operand *result)
{
    CursorList operands = cursor_operands(lowering, cursor);
    const Token *name = operands.count > 2 ? cursor_first_token(lowering, operands.items[0]) : NULL;
    while (name && name->kind != TOKEN_END && (token_is(name, "::") || token_is(use_following(name), "::")))
        name = token_is(name, "::") ? name + 1 : use_following(name);
    if (!name || name->kind != TOKEN_NAME || !token_is_triple(use_following(name), "<") ||
        !parsed_is_patched(lowering->unit, use_following(name)))
        return false;
    size_t length = configuration_length(use_following(name));
    if (length < 2 || length >= operands.count)
        return false;
    OperandList settings = {0}, arguments = {0};
    for (size_t i = 1; i < operands.count; i++)
        VECTOR_PUSH(lowering->scratch, *(i <= length ? &settings : &arguments),
                    lower_expression(lowering, operands.items[i]));
    Call call = call_start(cursor, cursor_location(lowering, cursor));
    call.name = "cudaLaunchKernel";
    call.result = lowering->integer;
    Operand kernel = kernel_for(lowering, cursor_strip(lowering, operands.items[0]), arguments);
    call_add_argument(lowering, &call, kernel, kernel.layout);
    for (size_t i = 0; i < length; i++) {
        call_add_argument(lowering, &call, settings.items[i], settings.items[i].layout);
        Operand array = i == 1 ? pack(lowering, arguments, call.location) : settings.items[i];
        if (i == 1)
            call_add_argument(lowering, &call, array, array.layout);
    }
    return lower_launch_call(lowering, &call, result);
}
