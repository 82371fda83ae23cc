// Lowering loops.
#include "frontend/lower/host_library.h"
#include "frontend/lower/lowering.h"

typedef struct {
    CXCursor start, variable, condition, step, body;
} LoopParts;

static bool is_condition(Lowering *lowering, CXCursor cursor)
{
    if (!clang_isExpression(cursor.kind) || cursor.kind == CXCursor_CompoundAssignOperator)
        return false;
    if (cursor.kind == CXCursor_BinaryOperator) {
        enum CXBinaryOperatorKind kind = clang_getCursorBinaryOperatorKind(cursor);
        if (kind != CXBinaryOperator_Comma || layout_of_value(lowering, cursor)->is_unknown)
            return kind < CXBinaryOperator_Assign;
    }
    if (cursor.kind == CXCursor_UnaryOperator)
        return clang_getCursorUnaryOperatorKind(cursor) > CXUnaryOperator_PreDec;
    const Layout *layout = layout_of_value(lowering, cursor);
    return layout->scalar.kind == SCALAR_BOOL || layout->is_unknown;
}

// libclang leaves out the empty slots of a `for`, so each child is placed by what it is.
static LoopParts read_parts(Lowering *lowering, CXCursor cursor)
{
    CXCursor none = clang_getNullCursor();
    LoopParts parts = {none, none, none, none, none};
    CursorList children = cursor_children(lowering, cursor), header = {0};
    FOR_EACH (child, children) {
        if (child == (cursor.kind == CXCursor_DoStmt ? children.items : &VECTOR_LAST(children)))
            parts.body = *child;
        else if (child->kind == CXCursor_VarDecl)
            parts.variable = *child;
        else
            VECTOR_PUSH(lowering->scratch, header, *child);
    }
    size_t test = header.count == 3 ? 1 : 0;
    while (cursor.kind == CXCursor_ForStmt && header.count < 3 && test < header.count &&
           !is_condition(lowering, header.items[test]))
        test++;
    if (test < header.count) {
        parts.start = test > 0 ? header.items[0] : none;
        parts.condition = header.items[test];
        parts.step = test + 1 < header.count ? header.items[test + 1] : none;
    } else if (header.count) {
        CXCursor first = header.items[0];
        bool starts = header.count == 2 || !clang_isExpression(first.kind) ||
                      (first.kind == CXCursor_BinaryOperator &&
                       clang_getCursorBinaryOperatorKind(first) == CXBinaryOperator_Assign);
        parts.start = starts ? first : none;
        parts.step = header.count == 2 || !starts ? VECTOR_LAST(header) : none;
    }
    return parts;
}

static void lower_optional(Lowering *lowering, CXCursor statement)
{
    if (!clang_Cursor_isNull(statement))
        lower_statement(lowering, statement);
}

static void lower_body(Lowering *lowering, CXCursor statement, int next, int end)
{
    Body *body = &lowering->body;
    JumpTarget outer_break = body->break_target, outer_continue = body->continue_target;
    body->break_target = (JumpTarget){end, body->live.count};
    body->continue_target = (JumpTarget){next, body->live.count};
    lower_optional(lowering, statement);
    emit_enter(lowering, next);
    body->break_target = outer_break;
    body->continue_target = outer_continue;
}

// Walks the elements by index. Those of an unknown container are unknown functions of it.
static void lower_range(Lowering *lowering, CXCursor cursor)
{
    CursorList children = cursor_children(lowering, cursor);
    if (children.count < 3)
        return;
    CXCursor variable = children.items[children.count - 3], source = children.items[children.count - 2];
    const Location *location = cursor_location(lowering, source);
    Operand range = lower_expression(lowering, source);
    const Layout *declared = layout_of(lowering, clang_getCursorType(variable)),
                 *element = layout_referred(lowering, declared);
    Register first = range.reg, count = NO_REGISTER;
    if (range.layout->kind == LAYOUT_ARRAY && range.layout->count) {
        count = emit_constant(lowering, LONG_SCALAR, range.layout->count);
        element = layout_element(lowering, range.layout);
    } else if (!host_library_range(lowering, range, &first, &count)) {
        Register digest = operand_value(lowering, range, location);
        first = emit_opaque(lowering, POINTER_SCALAR, "<elements>", &digest, 1);
        count = emit_opaque(lowering, LONG_SCALAR, "<size>", &digest, 1);
    }
    Register index = make_temporary(lowering, lowering->integer).reg;
    emit_store(lowering, INT_SCALAR, index, emit_constant(lowering, INT_SCALAR, 0), NULL);
    int header = new_block(lowering), inside = new_block(lowering), next = new_block(lowering),
        end = new_block(lowering);
    emit_enter(lowering, header);
    Register at = emit_load(lowering, INT_SCALAR, index, NULL);
    emit_branch(lowering, emit_binary(lowering, OP_LESS, BOOL_SCALAR, at, count), inside, end, location);
    lowering->body.block = inside;
    Operand item = make_place(emit_element(lowering, first, at, element->size), element);
    if (variable.kind != CXCursor_VarDecl) {
        bind_structured_names(lowering, variable, item);
    } else {
        Operand place =
            make_place(emit_address(lowering, bind_local(lowering, variable, declared)->variable), declared);
        operand_assign(lowering, place, declared->is_reference ? make_value(item.reg, declared) : item,
                       location);
    }
    lower_body(lowering, VECTOR_LAST(children), next, end);
    emit_store(lowering, INT_SCALAR, index,
               emit_binary(lowering, OP_ADD, INT_SCALAR, at, emit_constant(lowering, INT_SCALAR, 1)), NULL);
    emit_enter(lowering, header);
    lowering->body.block = end;
}

void lower_loop(Lowering *lowering, CXCursor cursor)
{
    if (cursor.kind == CXCursor_CXXForRangeStmt) {
        lower_range(lowering, cursor);
        return;
    }
    LoopParts parts = read_parts(lowering, cursor);
    lower_optional(lowering, parts.start);
    int header = new_block(lowering), inside = new_block(lowering), next = new_block(lowering),
        end = new_block(lowering);
    emit_enter(lowering, cursor.kind == CXCursor_DoStmt ? inside : header);
    lowering->body.block = header;
    lower_optional(lowering, parts.variable);
    if (clang_Cursor_isNull(parts.condition))
        emit_enter(lowering, inside);
    else
        lower_condition(lowering, parts.condition, inside, end);
    lowering->body.block = inside;
    lower_body(lowering, parts.body, next, end);
    lower_optional(lowering, parts.step);
    emit_enter(lowering, header);
    lowering->body.block = end;
}
