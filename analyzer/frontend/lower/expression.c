// Lowering expressions other than operators and calls: names, literals and casts.
#include "frontend/lower/templates/templates.h"

Register lower_value(Lowering *lowering, CXCursor cursor)
{
    Operand operand = lower_expression(lowering, cursor);
    return operand_value(lowering, operand, operand.is_place ? cursor_location(lowering, cursor) : NULL);
}

// What cannot be modelled varies as its operands do, and their effects still happen.
Operand lower_unknown(Lowering *lowering, CXCursor cursor)
{
    const Layout *layout = layout_of_value(lowering, cursor);
    CursorList operands = cursor_operands(lowering, cursor);
    RegisterList values = {0};
    FOR_EACH (operand, operands)
        VECTOR_PUSH(lowering->scratch, values, lower_value(lowering, *operand));
    const char *name = cursor_source(lowering, cursor);
    if (cursor_is_broken(lowering, cursor))
        name = text_format(lowering->arena, "?%s", name);
    Register digest = values.count ? emit_opaque(lowering, layout->scalar, name, values.items, values.count)
                                   : emit_symbol(lowering, layout->scalar, name);
    return make_unknown(lowering, layout, digest, NULL);
}

static Operand lower_literal(Lowering *lowering, CXCursor cursor)
{
    const Layout *layout = layout_of_value(lowering, cursor);
    int64_t value = 0;
    if (cursor.kind == CXCursor_CXXNullPtrLiteralExpr || cursor.kind == CXCursor_GNUNullExpr ||
        cursor_constant(lowering, cursor, &value))
        return make_value(emit_constant(lowering, layout->scalar, value), layout);
    if (lowering->body.scope)
        return lower_template_constant(lowering, constant_of_expression(lowering, cursor), layout);
    // The operand of sizeof is not evaluated, so this must not look at it.
    return make_value(emit_symbol(lowering, layout->scalar, cursor_source(lowering, cursor)), layout);
}

static Operand lower_float(Lowering *lowering, CXCursor cursor)
{
    const Layout *layout = layout_of_value(lowering, cursor);
    CXEvalResult result = clang_Cursor_Evaluate(cursor);
    if (!result)
        return lower_unknown(lowering, cursor);
    const char *text = text_format(lowering->arena, "%.17g", clang_EvalResult_getAsDouble(result));
    clang_EvalResult_dispose(result);
    return make_value(emit_symbol(lowering, layout->scalar, text), layout);
}

static Operand lower_function_name(Lowering *lowering, CXCursor cursor, CXCursor declaration)
{
    const TemplateScope *scope =
        cursor_is_function(declaration) ? scope_without_inventions(lowering, cursor, declaration) : NULL;
    Function *function = scope ? request_function_in(lowering, scope->declaration, scope)
                         : cursor_is_function(declaration)
                             ? request_function(lowering, declaration)
                             : choose_named_function(lowering, cursor, declaration);
    function = function ? function : request_forwarder(lowering, cursor, declaration);
    if (declaration.kind == CXCursor_OverloadedDeclRef && clang_getNumOverloadedDecls(declaration) == 1) {
        declaration = clang_getOverloadedDecl(declaration, 0);
        // A variable template in a template comes here too.
        if (!cursor_is_function(declaration))
            return lower_literal(lowering, cursor);
    }
    Instruction address = {
        .operation = function ? OP_FUNCTION : OP_SYMBOL, .type = POINTER_SCALAR, .function = function};
    address.name = function ? NULL : cursor_source(lowering, cursor);
    // Another file may define it.
    const char *linkage =
        !function && cursor_is_function(declaration) ? cursor_linkage(lowering, declaration) : NULL;
    if (linkage) {
        Callee callee = {.name = cursor_qualified_name(lowering, declaration), .linkage = linkage};
        address.callee = arena_copy(lowering->arena, &callee, sizeof callee);
    }
    return make_value(emit(lowering, address, NULL, 0), layout_of_value(lowering, cursor));
}

static Operand lower_name(Lowering *lowering, CXCursor cursor)
{
    CXCursor declaration = clang_getCursorReferenced(cursor);
    if (cursor_is_function(declaration) || declaration.kind == CXCursor_OverloadedDeclRef)
        return lower_function_name(lowering, cursor, declaration);
    // libclang does not expose the instances of a variable template.
    int64_t constant = 0;
    if (declaration.kind == CXCursor_EnumConstantDecl ||
        (declaration.kind == CXCursor_UnexposedDecl && !find_binding(lowering, declaration) &&
         cursor_constant(lowering, cursor, &constant)))
        return lower_literal(lowering, cursor);
    if (clang_isDeclaration(declaration.kind))
        return lower_variable_use(lowering, cursor, declaration);
    // An instantiated template argument has its value as a child; `T::N` has nothing.
    CursorList operands = cursor_operands(lowering, cursor);
    if (operands.count == 1 && !layout_of_value(lowering, cursor)->is_unknown)
        return lower_expression(lowering, operands.items[0]);
    return lower_literal(lowering, cursor);
}

static Operand lower_in_temporary(Lowering *lowering, CXCursor cursor)
{
    const Layout *layout = layout_referred(lowering, layout_of(lowering, clang_getCursorType(cursor)));
    // In a template a braced list may have no type yet.
    if (layout->scalar.kind == SCALAR_VOID)
        return lower_unknown(lowering, cursor);
    Operand temporary = make_temporary(lowering, layout);
    lower_initialize(lowering, temporary, cursor);
    return temporary;
}

static bool casts_to_reference(const Token *first)
{
    const Token *closer = token_is(first, "(") ? token_closer(first) : token_angle_closer(first + 1);
    return closer && token_is_any(closer - 1, "& &&");
}

static Operand lower_cast(Lowering *lowering, CXCursor cursor)
{
    CursorList operands = cursor_operands(lowering, cursor);
    if (!operands.count)
        return lower_unknown(lowering, cursor);
    const Layout *to = layout_of(lowering, clang_getCursorType(cursor));
    Operand operand = lower_expression(lowering, VECTOR_LAST(operands));
    // A cast to a reference has the type referred to. No other cast could do these conversions.
    bool changes_shape = (to->kind != LAYOUT_SCALAR) != (operand.layout->kind == LAYOUT_RECORD);
    // In a template, the call of a constructor or a conversion is not shown.
    const Token *first = lowering->body.scope ? cursor_first_token(lowering, cursor) : NULL;
    if (first && cursor.kind != CXCursor_CXXReinterpretCastExpr && !casts_to_reference(first))
        changes_shape = false;
    bool changes_bits = cursor.kind == CXCursor_CXXReinterpretCastExpr && to->scalar.kind != SCALAR_POINTER &&
                        operand.layout->scalar.kind != SCALAR_POINTER;
    if (operand.is_place && !to->is_unknown && to->scalar.kind != SCALAR_VOID &&
        (operand.layout->is_unknown ? first && casts_to_reference(first) : changes_shape || changes_bits))
        return make_place(operand.reg, to);
    return operand_convert(lowering, operand, layout_decayed(lowering, to),
                           cursor_location(lowering, cursor));
}

// Implicit casts and other wrappers, default arguments, and expressions with errors.
static Operand lower_unexposed(Lowering *lowering, CXCursor cursor)
{
    CursorList operands = cursor_operands(lowering, cursor);
    const Layout *layout = layout_of(lowering, clang_getCursorType(cursor));
    OperandList elements = {0};
    if (layout->is_unknown && lower_pack_expansion(lowering, cursor, &elements)) {
        RegisterList values = {0};
        FOR_EACH (element, elements)
            VECTOR_PUSH(lowering->scratch, values, operand_value(lowering, *element, NULL));
        return make_value(emit_opaque(lowering, layout->scalar, cursor_source(lowering, cursor), values.items,
                                      values.count),
                          layout);
    }
    if (operands.count < 2 && cursor_is_broken(lowering, cursor) &&
        !(operands.count && is_broken_call(lowering, cursor, operands)))
        return lower_unknown(lowering, cursor);
    if (!operands.count) {
        if (layout->kind == LAYOUT_SCALAR && layout->scalar.kind == SCALAR_POINTER)
            return make_value(emit_constant(lowering, layout->scalar, 0), layout);
        return layout->kind == LAYOUT_SCALAR ? lower_literal(lowering, cursor)
                                             : lower_unknown(lowering, cursor);
    }
    if (is_broken_call(lowering, cursor, operands))
        return lower_call(lowering, cursor, NO_REGISTER);
    if (operands.count != 1)
        return lower_unknown(lowering, cursor);
    Operand operand = lower_expression(lowering, operands.items[0]);
    // Reading an `auto *` in a template must not lose what it was found to point to.
    bool knows_better = lowering->body.scope && layout->scalar.kind == SCALAR_POINTER &&
                        operand.layout->kind == LAYOUT_SCALAR &&
                        operand.layout->scalar.kind == SCALAR_POINTER && layout->kind == LAYOUT_SCALAR &&
                        layout_element(lowering, layout)->is_unknown &&
                        clang_equalTypes(clang_getUnqualifiedType(clang_getCursorType(operands.items[0])),
                                         clang_getCursorType(cursor));
    if (layout->kind == LAYOUT_ARRAY || layout == operand.layout || knows_better)
        return operand;
    return operand_convert(lowering, operand, layout,
                           operand.is_place ? cursor_location(lowering, cursor) : NULL);
}

static Operand lower_statement_expression(Lowering *lowering, CXCursor cursor)
{
    CursorList block = cursor_children(lowering, cursor);
    CursorList statements = block.count ? cursor_children(lowering, block.items[0]) : block;
    FOR_EACH (statement, statements) {
        if (statement == &VECTOR_LAST(statements) && clang_isExpression(statement->kind))
            return lower_expression(lowering, *statement);
        lower_statement(lowering, *statement);
    }
    return make_value(emit_constant(lowering, INT_SCALAR, 0), lowering->integer);
}

static Operand lower_throw(Lowering *lowering, CXCursor cursor)
{
    Operand thrown = lower_unknown(lowering, cursor);
    const Location *location = cursor_location(lowering, cursor);
    JumpTarget handler = lowering->body.catch_target;
    if (handler.block) {
        leave_scopes(lowering, handler.live_count, location);
        emit_jump(lowering, handler.block);
    } else {
        leave_scopes(lowering, 0, location);
        emit_end(lowering, END_THROW, NO_REGISTER, location);
    }
    return thrown;
}

static Operand dispatch(Lowering *lowering, CXCursor cursor)
{
    switch (cursor.kind) {
    case CXCursor_IntegerLiteral:
    case CXCursor_CharacterLiteral:
    case CXCursor_CXXBoolLiteralExpr:
    case CXCursor_CXXNullPtrLiteralExpr:
    case CXCursor_GNUNullExpr:
    case CXCursor_UnaryExpr:
    case CXCursor_SizeOfPackExpr:
        return lower_literal(lowering, cursor);
    case CXCursor_StringLiteral:
        return make_value(emit_symbol(lowering, POINTER_SCALAR, "<string>"),
                          layout_of_value(lowering, cursor));
    case CXCursor_FloatingLiteral:
        return lower_float(lowering, cursor);
    case CXCursor_DeclRefExpr:
        return lower_name(lowering, cursor);
    case CXCursor_MemberRefExpr:
        return lower_member(lowering, cursor);
    case CXCursor_CXXThisExpr:
        return make_value(lower_this(lowering), layout_of_value(lowering, cursor));
    case CXCursor_ArraySubscriptExpr:
        return lower_subscript(lowering, cursor);
    case CXCursor_ParenExpr:
    case CXCursor_PackExpansionExpr:
    case CXCursor_UnexposedExpr:
        return lower_unexposed(lowering, cursor);
    case CXCursor_CStyleCastExpr:
    case CXCursor_CXXStaticCastExpr:
    case CXCursor_CXXReinterpretCastExpr:
    case CXCursor_CXXConstCastExpr:
    case CXCursor_CXXDynamicCastExpr:
    case CXCursor_CXXFunctionalCastExpr:
    case CXCursor_CompoundLiteralExpr:
        return lower_cast(lowering, cursor);
    case CXCursor_InitListExpr:
    case CXCursor_CXXParenListInitExpr:
        return lower_in_temporary(lowering, cursor);
    case CXCursor_UnaryOperator:
        return lower_unary(lowering, cursor);
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator:
        return lower_binary(lowering, cursor);
    case CXCursor_ConditionalOperator:
        return lower_conditional(lowering, cursor);
    case CXCursor_CallExpr:
        return lower_call(lowering, cursor, NO_REGISTER);
    case CXCursor_LambdaExpr:
        return lower_lambda(lowering, cursor);
    case CXCursor_CXXNewExpr:
        return lower_new(lowering, cursor);
    case CXCursor_CXXDeleteExpr:
        return lower_delete(lowering, cursor);
    case CXCursor_StmtExpr:
        return lower_statement_expression(lowering, cursor);
    case CXCursor_CXXThrowExpr:
        return lower_throw(lowering, cursor);
    default:
        return lower_unknown(lowering, cursor);
    }
}

Operand lower_expression(Lowering *lowering, CXCursor cursor)
{
    if (!enter_nesting(lowering))
        return make_value(emit_symbol(lowering, INT_SCALAR, "<too deep>"), lowering->integer);
    Operand result = dispatch(lowering, cursor);
    lowering->body.depth--;
    return result;
}
