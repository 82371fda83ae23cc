// Lowering lambda expressions. A closure is the address of a table: its code, `this`, and the address of
// each captured variable or of a copy of it.
#include "frontend/lower/templates/templates.h"

typedef struct {
    Lowering *lowering;
    VECTOR(const Binding *) bindings;
    Map seen;
} CaptureSearch;

static enum CXChildVisitResult find_capture(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    CaptureSearch *search = data;
    Lowering *lowering = search->lowering;
    CXCursor target =
        cursor.kind == CXCursor_DeclRefExpr ? clang_getCursorReferenced(cursor) : clang_getNullCursor();
    const Binding *binding = clang_isDeclaration(target.kind) ? find_binding(lowering, target) : NULL;
    for (; binding && binding->owner &&
           (binding->owner == lowering->body.function || lowering->body.function->is_lambda);
         binding = binding->previous) {
        void **seen = map_pair_slot(lowering->scratch, &search->seen, binding, NULL);
        if (!*seen)
            VECTOR_PUSH(lowering->scratch, search->bindings, binding);
        *seen = search;
    }
    return CXChildVisit_Recurse;
}

static Operand lasting_object(Lowering *lowering, const Layout *layout)
{
    Variable *variable = new_variable(lowering, NULL, layout);
    variable->outlives_function = true;
    variable->is_scalar = false;
    return make_place(emit_address(lowering, variable), layout);
}

Operand lower_lambda(Lowering *lowering, CXCursor cursor)
{
    // Among a lambda's children, only captures by copy leave an expression behind.
    CaptureSearch copied = {.lowering = lowering}, used = {.lowering = lowering};
    CursorList children = cursor_children(lowering, cursor);
    FOR_EACH (child, children) {
        CXCursor target = clang_getCursorReferenced(*child);
        if (child->kind == CXCursor_VariableRef && !find_binding(lowering, target))
            lower_declaration(lowering, target);
        else if (clang_isExpression(child->kind))
            find_capture(cursor_strip(lowering, *child), cursor, &copied);
        else if (child->kind == CXCursor_CompoundStmt)
            clang_visitChildren(*child, find_capture, &used);
    }
    Register closure = lasting_object(lowering, lowering->integer).reg;
    Instruction code = {
        .operation = OP_FUNCTION, .type = POINTER_SCALAR, .function = request_lambda(lowering, cursor)};
    emit_store(lowering, POINTER_SCALAR, emit_offset(lowering, closure, CLOSURE_CODE_OFFSET),
               emit(lowering, code, NULL, 0), NULL);
    if (lowering->body.object)
        emit_store(lowering, POINTER_SCALAR, emit_offset(lowering, closure, CLOSURE_THIS_OFFSET),
                   lower_this(lowering), NULL);
    FOR_EACH (binding, used.bindings) {
        Operand place = binding_place(lowering, *binding);
        if (map_get_pair(&copied.seen, *binding, NULL)) {
            Operand copy = lasting_object(lowering, place.layout);
            operand_assign(lowering, copy, place, cursor_location(lowering, cursor));
            place = copy;
        }
        emit_store(lowering, POINTER_SCALAR, emit_offset(lowering, closure, (*binding)->capture_offset),
                   place.reg, NULL);
    }
    return make_value(closure, layout_closure(lowering, cursor));
}
