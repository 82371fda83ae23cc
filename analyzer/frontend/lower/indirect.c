// Calls and launches whose callee is not named where they stand: aliases, tables and virtual methods.
#include "frontend/lower/templates/templates.h"

enum { LONGEST_ALIAS_CHAIN = 8, LONGEST_TABLE = 64 };

static bool is_fixed(Lowering *lowering, CXCursor variable)
{
    const Layout *layout = layout_as_written(lowering, clang_getCursorType(variable));
    while (layout->kind == LAYOUT_ARRAY && !layout->is_const)
        layout = layout_element(lowering, layout);
    return variable.kind == CXCursor_VarDecl && (layout->is_const || layout->is_reference);
}

CXCursor callee_behind_aliases(Lowering *lowering, CXCursor callee)
{
    CXCursor at = callee;
    for (int i = 0; i < LONGEST_ALIAS_CHAIN && !clang_Cursor_isNull(at); i++) {
        at = cursor_strip(lowering, at);
        CXCursor target =
            at.kind == CXCursor_DeclRefExpr ? clang_getCursorReferenced(at) : clang_getNullCursor();
        if (cursor_is_function(target))
            return at;
        if (target.kind == CXCursor_OverloadedDeclRef)
            break;
        // An instantiated template argument has its value as a child.
        bool wraps = at.kind == CXCursor_DeclRefExpr || at.kind == CXCursor_UnaryOperator ||
                     at.kind == CXCursor_CXXStaticCastExpr || at.kind == CXCursor_CStyleCastExpr;
        CursorList operands =
            wraps && !clang_isDeclaration(target.kind) ? cursor_operands(lowering, at) : (CursorList){0};
        at = is_fixed(lowering, target) ? cursor_initializer(lowering, target)
             : operands.count == 1      ? operands.items[0]
                                        : clang_getNullCursor();
    }
    return callee;
}

// An element of a constant table of functions is a choice among them.
bool lower_table_element(Lowering *lowering, CXCursor table, CXCursor index, Operand *result)
{
    CXCursor variable = clang_getCursorReferenced(cursor_strip(lowering, table));
    const Layout *layout = layout_as_written(lowering, clang_getCursorType(variable));
    if (variable.kind != CXCursor_VarDecl || layout->kind != LAYOUT_ARRAY || !is_fixed(lowering, variable))
        return false;
    const Layout *element = layout_element(lowering, layout);
    CXCursor list = cursor_initializer(lowering, variable);
    if (list.kind != CXCursor_InitListExpr || element->type.kind != CXType_Pointer ||
        layout_element(lowering, element)->type.kind != CXType_FunctionProto)
        return false;
    CursorList items = cursor_operands(lowering, list);
    if (!items.count || items.count > LONGEST_TABLE)
        return false;
    Register position = lower_value(lowering, index), choice = lower_value(lowering, VECTOR_LAST(items));
    for (size_t i = items.count - 1; i > 0; i--) {
        Register matches = emit_binary(lowering, OP_EQUAL, BOOL_SCALAR, position,
                                       emit_constant(lowering, INT_SCALAR, (int64_t)i - 1));
        choice =
            emit_select(lowering, POINTER_SCALAR, matches, lower_value(lowering, items.items[i - 1]), choice);
    }
    *result = make_value(choice, element);
    return true;
}

// An object holds the address of each of its overrides, far beyond its own bytes, at a place that is the
// same for all methods that override one.
static int64_t override_offset(Lowering *lowering, CXCursor method)
{
    CXCursor *overridden = NULL;
    unsigned count = 0;
    clang_getOverriddenCursors(method, &overridden, &count);
    CXCursor base = count ? overridden[0] : clang_getNullCursor();
    clang_disposeOverriddenCursors(overridden);
    if (count)
        return override_offset(lowering, base);
    // Other files must agree on the place.
    uint32_t hash = 0;
    for (const char *at = take_string(lowering, clang_getCursorUSR(method)); *at; at++)
        hash = (hash * 31 + (unsigned char)*at) % (1U << 20);
    return (INT64_C(1) << 52) + (int64_t)hash * POINTER_SCALAR.size;
}

typedef struct {
    Lowering *lowering;
    Register object;
} OverrideWriter;

static enum CXVisitorResult store_override(CXCursor method, CXClientData data)
{
    const OverrideWriter *writer = data;
    Lowering *lowering = writer->lowering;
    Function *function = method.kind == CXCursor_CXXMethod && clang_CXXMethod_isVirtual(method)
                             ? request_function(lowering, method)
                             : NULL;
    if (function) {
        Instruction address = {.operation = OP_FUNCTION, .type = POINTER_SCALAR, .function = function};
        emit_store(lowering, POINTER_SCALAR,
                   emit_offset(lowering, writer->object, override_offset(lowering, method)),
                   emit(lowering, address, NULL, 0), NULL);
    }
    return CXVisit_Continue;
}

// Only the first base shares the object's address.
void store_overrides(Lowering *lowering, Operand object)
{
    const Layout *layout = object.layout;
    if (layout->kind != LAYOUT_RECORD || layout->is_library || layout->scope || clang_isPODType(layout->type))
        return;
    CursorList members = layout_members(lowering, layout);
    if (!members.count || members.items[0].kind != CXCursor_CXXBaseSpecifier)
        return;
    store_overrides(lowering, make_place(object.reg, layout_member_type(lowering, layout, members.items[0])));
    clang_visitCXXMethods(layout->type, store_override, &(OverrideWriter){lowering, object.reg});
}

Register load_override(Lowering *lowering, const Call *call)
{
    if (!call->has_object || call->is_library || !clang_CXXMethod_isVirtual(call->declaration) ||
        !clang_Cursor_isDynamicCall(call->cursor) || call->arguments.items[0].layout->kind != LAYOUT_RECORD)
        return NO_REGISTER;
    Register place =
        emit_offset(lowering, call->arguments.items[0].reg, override_offset(lowering, call->declaration));
    return emit_load(lowering, POINTER_SCALAR, place, NULL);
}
