// A function's parameter pack in an open template. Its types follow the template's own arguments in the
// scope, after one that only marks the pack as bound.
#include "frontend/lower/templates/templates.h"

bool is_parameter_pack(Lowering *lowering, CXCursor parameter)
{
    CXType type = clang_getCursorType(parameter);
    return parameter.kind == CXCursor_ParmDecl && type.kind == CXType_Unexposed &&
           text_ends_with(take_string(lowering, clang_getTypeSpelling(type)), "...");
}

void pack_bind(Lowering *lowering, CXCursor parameter, OperandList given, TemplateArguments *arguments)
{
    bool refers =
        text_ends_with(take_string(lowering, clang_getTypeSpelling(clang_getCursorType(parameter))), "&...");
    VECTOR_PUSH(lowering->scratch, *arguments, (TemplateArgument){lowering->integer, NULL});
    FOR_EACH (argument, given) {
        const Layout *type = refers ? argument->layout : layout_decayed(lowering, argument->layout);
        type = layout_canonical(lowering, layout_qualified(lowering, type, false, false));
        VECTOR_PUSH(lowering->scratch, *arguments,
                    (TemplateArgument){refers ? layout_pointer(lowering, type, true) : type, NULL});
    }
}

bool pack_types(const TemplateScope *scope, TemplateArguments *types)
{
    size_t own = scope ? scope->names.count : 0;
    if (!scope || !cursor_is_function(scope->declaration) || scope->arguments.count <= own)
        return false;
    *types = (TemplateArguments){scope->arguments.items + own + 1, scope->arguments.count - own - 1, 0};
    return true;
}

static enum CXChildVisitResult find_pack(CXCursor cursor, CXCursor parent, CXClientData lowering)
{
    (void)parent;
    if (cursor.kind == CXCursor_DeclRefExpr && is_parameter_pack(lowering, clang_getCursorReferenced(cursor)))
        return CXChildVisit_Break;
    return cursor.kind == CXCursor_PackExpansionExpr || cursor.kind == CXCursor_SizeOfPackExpr
               ? CXChildVisit_Continue
               : CXChildVisit_Recurse;
}

// libclang does not expose a fold, which is the only other expression to have a bare `...` in its
// parentheses.
static bool is_fold(Lowering *lowering, CXCursor cursor)
{
    const Token *at = cursor.kind == CXCursor_UnexposedExpr ? cursor_first_token(lowering, cursor) : NULL;
    if (!at || !token_is(at, "("))
        return false;
    for (const Token *closer = token_closer(at++); at < closer; at = token_closer(at) + 1)
        if (token_is(at, "..."))
            return true;
    return false;
}

bool lower_pack_expansion(Lowering *lowering, CXCursor cursor, OperandList *values)
{
    TemplateArguments types;
    if (!pack_types(lowering->body.scope, &types) ||
        (cursor.kind != CXCursor_PackExpansionExpr && !is_fold(lowering, cursor)) ||
        !clang_visitChildren(cursor, find_pack, lowering))
        return false;
    size_t outer = lowering->body.pack_index;
    CursorList operands = cursor_operands(lowering, cursor);
    FOR_EACH (operand, operands) {
        bool repeats = find_pack(*operand, cursor, lowering) == CXChildVisit_Break ||
                       clang_visitChildren(*operand, find_pack, lowering);
        for (size_t i = 0; i < (repeats ? types.count : 1); i++) {
            lowering->body.pack_index = i;
            VECTOR_PUSH(lowering->scratch, *values, lower_expression(lowering, *operand));
        }
    }
    lowering->body.pack_index = outer;
    return true;
}
