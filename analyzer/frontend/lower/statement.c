// Lowering statements other than loops.
#include "frontend/lower/templates/templates.h"

static void lower_sequence(Lowering *lowering, CXCursor cursor)
{
    CursorList children = cursor_children(lowering, cursor);
    FOR_EACH (child, children)
        lower_statement(lowering, *child);
}

// Lowers the declarations that open an `if` or `switch`, and returns the index of the condition.
static size_t lower_opening(Lowering *lowering, CursorList children, size_t most_after)
{
    size_t first = 0;
    while (first < children.count &&
           (!clang_isExpression(children.items[first].kind) || children.count - first > most_after))
        first++;
    // The condition's variable is listed first, but comes after the initializer.
    for (size_t i = first; i > 0; i--)
        lower_statement(lowering, children.items[i - 1]);
    return first;
}

static void lower_if(Lowering *lowering, CXCursor cursor)
{
    CursorList children = cursor_children(lowering, cursor);
    size_t test = lower_opening(lowering, children, 3);
    if (test + 1 >= children.count)
        return;
    int arms[] = {new_block(lowering), new_block(lowering)}, join = new_block(lowering);
    CXCursor condition = children.items[test];
    const Token *first = lowering->body.scope ? cursor_first_token(lowering, condition) : NULL;
    lowering->body.in_condition = first && (token_is(first, "sizeof") ||
                                            (token_is(first - 1, "(") && token_is(first - 2, "constexpr")));
    if (lowering->body.function->pattern || lowering->body.function->enclosing)
        arms_note_taken(lowering, condition, children.items + test + 1, children.count - test - 1);
    lower_condition(lowering, condition, arms[0], arms[1]);
    lowering->body.in_condition = false;
    for (size_t arm = 0; arm < 2; arm++) {
        lowering->body.block = arms[arm];
        if (test + 1 + arm < children.count)
            lower_statement(lowering, children.items[test + 1 + arm]);
        emit_enter(lowering, join);
    }
}

// Host code that has a case for each enumerator takes one of them.
static bool covers_enumeration(Lowering *lowering, CXCursor value, size_t case_count)
{
    CXType type = clang_getCanonicalType(clang_getCursorType(cursor_strip(lowering, value)));
    if (type.kind != CXType_Enum || lowering->body.function->runs_on_device)
        return false;
    size_t enumerator_count = 0;
    CursorList members = cursor_children(lowering, clang_getTypeDeclaration(type));
    FOR_EACH (member, members)
        enumerator_count += member->kind == CXCursor_EnumConstantDecl;
    return enumerator_count > 0 && case_count >= enumerator_count;
}

// The cases are compared one after another, in blocks that each case adds as the body is lowered.
static void lower_switch(Lowering *lowering, CXCursor cursor)
{
    Body *body = &lowering->body;
    CursorList children = cursor_children(lowering, cursor);
    size_t test = lower_opening(lowering, children, 2);
    if (test + 1 >= children.count)
        return;
    Switch current = {.value = lower_value(lowering, children.items[test]),
                      .location = cursor_location(lowering, children.items[test])};
    current.test_block = body->block;
    int end = current.default_block = new_block(lowering);
    Switch *outer = body->current_switch;
    JumpTarget outer_break = body->break_target;
    body->current_switch = &current;
    body->break_target = (JumpTarget){end, body->live.count};
    body->block = new_block(lowering);
    lower_statement(lowering, children.items[test + 1]);
    emit_enter(lowering, end);
    body->block = current.test_block;
    if (current.default_block == end &&
        covers_enumeration(lowering, children.items[test], current.case_count))
        emit_end(lowering, END_TRAP, NO_REGISTER, current.location);
    emit_enter(lowering, current.default_block);
    body->block = end;
    body->current_switch = outer;
    body->break_target = outer_break;
}

static void lower_case(Lowering *lowering, CXCursor cursor)
{
    Switch *current = lowering->body.current_switch;
    CursorList children = cursor_children(lowering, cursor);
    int start = new_block(lowering);
    emit_enter(lowering, start);
    if (current && cursor.kind == CXCursor_DefaultStmt) {
        current->default_block = start;
    } else if (current && children.count > 1) {
        lowering->body.block = current->test_block;
        Register matches = emit_binary(lowering, OP_EQUAL, BOOL_SCALAR, current->value,
                                       lower_value(lowering, children.items[0]));
        current->test_block = new_block(lowering);
        current->case_count++;
        emit_branch(lowering, matches, start, current->test_block, current->location);
        lowering->body.block = start;
    }
    if (children.count)
        lower_statement(lowering, VECTOR_LAST(children));
}

static int label_block(Lowering *lowering, CXCursor label)
{
    const char *name = cursor_spelling(lowering, label);
    int *block = map_get_text(&lowering->body.labels, name);
    if (!block) {
        block = ARENA_NEW(lowering->scratch, int);
        *block = new_block(lowering);
        map_put_text(lowering->scratch, &lowering->body.labels, name, block);
    }
    return *block;
}

static void lower_jump(Lowering *lowering, CXCursor cursor, JumpTarget target)
{
    if (!target.block)
        return;
    leave_scopes(lowering, target.live_count, cursor_location(lowering, cursor));
    emit_jump(lowering, target.block);
}

static void lower_return(Lowering *lowering, CXCursor cursor)
{
    Body *body = &lowering->body;
    const Location *location = cursor_location(lowering, cursor);
    CursorList operands = cursor_operands(lowering, cursor);
    Register value = NO_REGISTER;
    const Binding *returned = NULL;
    if (operands.count && body->result->kind == LAYOUT_RECORD) {
        // A local that is returned lives on in the caller, so it is not destroyed here.
        CXCursor source = cursor_strip(lowering, operands.items[0]);
        if (source.kind == CXCursor_CallExpr &&
            clang_getCursorReferenced(source).kind == CXCursor_Constructor &&
            clang_Cursor_getNumArguments(source) == 1)
            source = cursor_strip(lowering, clang_Cursor_getArgument(source, 0));
        returned = source.kind == CXCursor_DeclRefExpr
                       ? find_binding(lowering, clang_getCursorReferenced(source))
                       : NULL;
        if (returned && returned->owner == body->function && !returned->is_reference &&
            text_equal(returned->layout->name, body->result->name))
            operand_assign(lowering, make_place(body->result_address, body->result),
                           binding_place(lowering, returned), location);
        else
            lower_initialize(lowering, make_place(body->result_address, body->result), operands.items[0]);
    } else if (operands.count) {
        value = body->result->is_reference
                    ? lower_referent(lowering, operands.items[0], body->result)
                    : operand_value(lowering, lower_expression(lowering, operands.items[0]),
                                    cursor_location(lowering, operands.items[0]));
    }
    // A library's `if constexpr` chains give thousands of results, of which none is a thread's way out.
    bool is_library_result = operands.count && !location->path;
    if (cursor.data[1] != body->last_statement.data[1] && !is_library_result)
        emit(lowering, (Instruction){.opcode = CODE_EARLY_RETURN, .location = location}, NULL, 0);
    body->returned = returned;
    leave_scopes(lowering, 0, location);
    body->returned = NULL;
    emit_end(lowering, END_RETURN, value, location);
}

// Handlers are reached from a `throw` in sight, or else before anything in the block has happened.
static void lower_try(Lowering *lowering, CXCursor cursor)
{
    Body *body = &lowering->body;
    CursorList children = cursor_children(lowering, cursor);
    int end = new_block(lowering), attempt = new_block(lowering), handlers = new_block(lowering);
    JumpTarget outer = body->catch_target;
    FOR_EACH (child, children) {
        const Location *location = cursor_location(lowering, *child);
        int next = child == children.items ? handlers : new_block(lowering);
        if (child != &VECTOR_LAST(children)) {
            const char *name = text_format(lowering->arena, "<no exception at line %u>", location->line);
            emit_branch(lowering, emit_symbol(lowering, BOOL_SCALAR, name), attempt, next, location);
            body->block = attempt;
        }
        body->catch_target = child == children.items ? (JumpTarget){handlers, body->live.count} : outer;
        lower_statement(lowering, *child);
        emit_enter(lowering, end);
        body->block = next;
        attempt = new_block(lowering);
    }
    body->catch_target = outer;
    body->block = end;
}

static void dispatch(Lowering *lowering, CXCursor cursor)
{
    switch (cursor.kind) {
    case CXCursor_IfStmt:
        lower_if(lowering, cursor);
        break;
    case CXCursor_SwitchStmt:
        lower_switch(lowering, cursor);
        break;
    case CXCursor_CaseStmt:
    case CXCursor_DefaultStmt:
        lower_case(lowering, cursor);
        break;
    case CXCursor_WhileStmt:
    case CXCursor_DoStmt:
    case CXCursor_ForStmt:
    case CXCursor_CXXForRangeStmt:
        lower_loop(lowering, cursor);
        break;
    case CXCursor_LabelStmt:
        emit_enter(lowering, label_block(lowering, cursor));
        lower_sequence(lowering, cursor);
        break;
    case CXCursor_GotoStmt:
        emit_jump(lowering, label_block(lowering, clang_getCursorReferenced(cursor)));
        break;
    case CXCursor_BreakStmt:
        lower_jump(lowering, cursor, lowering->body.break_target);
        break;
    case CXCursor_ContinueStmt:
        lower_jump(lowering, cursor, lowering->body.continue_target);
        break;
    case CXCursor_ReturnStmt:
        lower_return(lowering, cursor);
        break;
    case CXCursor_CXXTryStmt:
        lower_try(lowering, cursor);
        break;
    case CXCursor_GCCAsmStmt:
        lower_assembly(lowering, cursor);
        break;
    default:
        if (clang_isExpression(cursor.kind))
            note_temporary(lowering, cursor, lower_expression(lowering, cursor));
        else if (clang_isDeclaration(cursor.kind))
            lower_declaration(lowering, cursor);
        else if (clang_isStatement(cursor.kind))
            lower_sequence(lowering, cursor);
    }
}

void lower_statement(Lowering *lowering, CXCursor cursor)
{
    Body *body = &lowering->body;
    if (!enter_nesting(lowering))
        return;
    size_t live_count = body->live.count;
    size_t temporary_count = body->temporaries.count;
    dispatch(lowering, cursor);
    // In a declaration, a reference may keep a temporary alive.
    bool ends_temporaries = clang_isExpression(cursor.kind) ||
                            (cursor.kind == CXCursor_VarDecl && body->temporaries.count > temporary_count &&
                             !layout_of(lowering, clang_getCursorType(cursor))->is_reference);
    while (ends_temporaries && body->temporaries.count > temporary_count)
        lower_destroy(lowering, body->temporaries.items[--body->temporaries.count],
                      cursor_end_location(lowering, cursor));
    body->temporaries.count = temporary_count;
    bool declares_outside = cursor.kind == CXCursor_DeclStmt || cursor.kind == CXCursor_LabelStmt ||
                            cursor.kind == CXCursor_CaseStmt || cursor.kind == CXCursor_DefaultStmt ||
                            clang_isDeclaration(cursor.kind);
    if (!declares_outside && body->live.count > live_count) {
        leave_scopes(lowering, live_count, cursor_end_location(lowering, cursor));
        body->live.count = live_count;
    }
    body->depth--;
}
