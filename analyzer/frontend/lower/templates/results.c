// The result of a function in a template that leaves it to be deduced. libclang gives no type to a dependent
// expression, so that of what is returned is worked out from its parts.
#include "frontend/lower/templates/templates.h"

enum { DEEPEST_EXPRESSION = 8 };

static bool is_address(const Layout *layout)
{
    return layout->scalar.kind == SCALAR_POINTER && !layout->is_closure && layout->kind != LAYOUT_RECORD;
}

static const Layout *type_of(Lowering *lowering, const TemplateScope *scope, CXCursor expression, int depth)
{
    expression = cursor_strip(lowering, expression);
    const Layout *shown =
        layout_referred(lowering, layout_in(lowering, scope, clang_getCursorType(expression)));
    if (!depth || !(is_address(shown) ? layout_element(lowering, shown) : shown)->is_unknown)
        return shown;
    CursorList operands = cursor_operands(lowering, expression);
    if (expression.kind == CXCursor_DeclRefExpr) {
        CXCursor variable = clang_getCursorReferenced(expression);
        CXCursor initializer = variable.kind == CXCursor_VarDecl ? cursor_initializer(lowering, variable)
                                                                 : clang_getNullCursor();
        return clang_Cursor_isNull(initializer) || !is_declared_auto(lowering, variable)
                   ? shown
                   : type_of(lowering, scope, initializer, depth - 1);
    }
    const Layout *first = operands.count ? type_of(lowering, scope, operands.items[0], depth - 1) : NULL;
    enum CXUnaryOperatorKind unary = clang_getCursorUnaryOperatorKind(expression);
    enum CXBinaryOperatorKind binary = clang_getCursorBinaryOperatorKind(expression);
    if (first && unary == CXUnaryOperator_AddrOf)
        return layout_pointer(lowering, first, false);
    if (first && is_address(first) &&
        (expression.kind == CXCursor_ArraySubscriptExpr || unary == CXUnaryOperator_Deref))
        return layout_element(lowering, first);
    // With overloads in sight, an operator is a call that stands between its operands.
    bool adds =
        binary == CXBinaryOperator_Add ||
        (expression.kind == CXCursor_CallExpr && operands.count == 3 &&
         text_equal(cursor_spelling(lowering, clang_getCursorReferenced(operands.items[1])), "operator+"));
    return first && is_address(first) && adds ? layout_decayed(lowering, first) : shown;
}

static enum CXChildVisitResult find_return(CXCursor cursor, CXCursor parent, CXClientData found)
{
    if (parent.kind == CXCursor_ReturnStmt) {
        *(CXCursor *)found = cursor;
        return CXChildVisit_Break;
    }
    return clang_isStatement(cursor.kind) ? CXChildVisit_Recurse : CXChildVisit_Continue;
}

// It has the type of what is returned first, where that shows.
const Layout *layout_of_result(Lowering *lowering, const TemplateScope *scope, CXCursor function)
{
    CXType written = clang_getCursorResultType(lambda_signature(function));
    const Layout *declared = layout_in(lowering, scope, written),
                 *value = layout_referred(lowering, declared);
    CXCursor returned = clang_getNullCursor();
    bool is_open = scope && value->is_unknown && !value->is_library && value->type.kind != CXType_Record;
    if (is_open && function.kind == CXCursor_LambdaExpr)
        clang_visitChildren(function, find_return, &returned);
    else if (is_open && cursor_identity(scope->declaration) == cursor_identity(function))
        clang_visitChildren(scope->declaration, find_return, &returned);
    if (clang_Cursor_isNull(returned))
        return declared;
    const Layout *given = type_of(lowering, scope, returned, DEEPEST_EXPRESSION);
    if (given->is_unknown || given->is_closure || given->scalar.kind == SCALAR_VOID)
        return declared;
    bool is_element = cursor_strip(lowering, returned).kind == CXCursor_ArraySubscriptExpr;
    if (declared->is_reference ||
        (is_element && text_starts_with(take_string(lowering, clang_getTypeSpelling(written)), "decltype")))
        return layout_pointer(lowering, given, true);
    return layout_qualified(lowering, layout_decayed(lowering, given), false, false);
}
