// Lowering loops.
#include "frontend/lower/host_library.h"
#include "frontend/lower/templates/templates.h"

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

// A loop over 0 to count - 1, whose body is what is emitted between its start and its end.
typedef struct {
    Register counter, index;
    int header, next, end;
} CountedLoop;

static CountedLoop counted_loop_start(Lowering *lowering, Register count, const Location *location)
{
    CountedLoop loop = {.counter = make_temporary(lowering, lowering->integer).reg,
                        .header = new_block(lowering)};
    int inside = new_block(lowering);
    loop.next = new_block(lowering);
    loop.end = new_block(lowering);
    emit_store(lowering, INT_SCALAR, loop.counter, emit_constant(lowering, INT_SCALAR, 0), NULL);
    emit_enter(lowering, loop.header);
    loop.index = emit_load(lowering, INT_SCALAR, loop.counter, NULL);
    emit_branch(lowering, emit_binary(lowering, OP_LESS, BOOL_SCALAR, loop.index, count), inside, loop.end,
                location);
    lowering->body.block = inside;
    return loop;
}

static void counted_loop_end(Lowering *lowering, CountedLoop loop)
{
    emit_store(lowering, INT_SCALAR, loop.counter,
               emit_binary(lowering, OP_ADD, INT_SCALAR, loop.index, emit_constant(lowering, INT_SCALAR, 1)),
               NULL);
    emit_enter(lowering, loop.header);
    lowering->body.block = loop.end;
}

static void bind_item(Lowering *lowering, CXCursor variable, Operand item, const Location *location)
{
    if (variable.kind != CXCursor_VarDecl) {
        bind_structured_names(lowering, variable, item);
        return;
    }
    const Layout *declared = layout_of(lowering, clang_getCursorType(variable));
    if (layout_referred(lowering, declared)->is_unknown)
        declared = declared->is_reference ? layout_pointer(lowering, item.layout, true) : item.layout;
    Operand place =
        make_place(emit_address(lowering, bind_local(lowering, variable, declared)->variable), declared);
    operand_assign(lowering, place,
                   declared->is_reference ? make_value(operand_address(lowering, item), declared) : item,
                   location);
}

static Operand apply_to_iterators(Lowering *lowering, const char *name, Operand *iterators, size_t count,
                                  const Location *location)
{
    Operand result;
    if (lower_named_operator(lowering, name, (OperandList){iterators, count, count}, location, &result))
        return result;
    Register digest = operand_value(lowering, iterators[0], location);
    return make_value(emit_opaque(lowering, INT_SCALAR, name, &digest, 1), lowering->integer);
}

// libclang hides the calls that walk a range of the user's, so they are looked up by name.
static void lower_iteration(Lowering *lowering, CXCursor variable, Operand *iterators, CXCursor body,
                            const Location *location)
{
    int header = new_block(lowering), inside = new_block(lowering), next = new_block(lowering),
        end = new_block(lowering);
    emit_enter(lowering, header);
    Register differs =
        operand_value(lowering, apply_to_iterators(lowering, "operator!=", iterators, 2, location), location);
    emit_branch(lowering, emit_convert(lowering, differs, BOOL_SCALAR), inside, end, location);
    lowering->body.block = inside;
    bind_item(lowering, variable, apply_to_iterators(lowering, "operator*", iterators, 1, location),
              location);
    lower_body(lowering, body, next, end);
    apply_to_iterators(lowering, "operator++", iterators, 1, location);
    emit_enter(lowering, header);
    lowering->body.block = end;
}

// Walks the elements by index. Those of an unknown container are unknown functions of it.
static void lower_range(Lowering *lowering, CXCursor cursor)
{
    CursorList children = cursor_children(lowering, cursor);
    if (children.count < 3)
        return;
    CXCursor variable = children.items[children.count - 3], source = children.items[children.count - 2];
    const Location *location = cursor_location(lowering, source);
    Operand range = lower_expression(lowering, source), ends[2];
    const Layout *element = layout_referred(lowering, layout_of(lowering, clang_getCursorType(variable)));
    Register first = range.reg, count = NO_REGISTER;
    if (range.layout->kind == LAYOUT_ARRAY && range.layout->count) {
        count = emit_constant(lowering, LONG_SCALAR, range.layout->count);
        element = layout_element(lowering, range.layout);
    } else if (range.layout->kind != LAYOUT_ARRAY && host_library_range(lowering, range, &first, &count)) {
        element = element->is_unknown ? layout_template_type(lowering, range.layout, 0) : element;
    } else if (lower_named_operator(lowering, "begin", (OperandList){&range, 1, 1}, location, &ends[0]) &&
               lower_named_operator(lowering, "end", (OperandList){&range, 1, 1}, location, &ends[1]) &&
               !ends[0].layout->is_library && !ends[0].layout->is_unknown) {
        if (ends[0].layout->kind == LAYOUT_RECORD) {
            lower_iteration(lowering, variable, ends, VECTOR_LAST(children), location);
            return;
        }
        first = operand_value(lowering, ends[0], location);
        count =
            lower_arithmetic(lowering, CXBinaryOperator_Sub, ends[1], ends[0], lowering->integer, location)
                .reg;
        element = layout_element(lowering, ends[0].layout);
    } else {
        Register digest = operand_value(lowering, range, location);
        bool is_array = range.layout->kind == LAYOUT_ARRAY;
        first = is_array ? range.reg : emit_opaque(lowering, POINTER_SCALAR, "<elements>", &digest, 1);
        count = is_array ? emit_symbol(lowering, LONG_SCALAR, "<size>")
                         : emit_opaque(lowering, LONG_SCALAR, "<size>", &digest, 1);
    }
    CountedLoop loop = counted_loop_start(lowering, count, location);
    bind_item(lowering, variable,
              make_place(emit_element(lowering, first, loop.index, element->size), element), location);
    lower_body(lowering, VECTOR_LAST(children), loop.next, loop.end);
    counted_loop_end(lowering, loop);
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
