// Lowering the expressions that select a part of an object: members and subscripts.
#include "frontend/lower/device_lowering.h"
#include "frontend/lower/templates/templates.h"

Register lower_this(Lowering *lowering)
{
    Body *body = &lowering->body;
    if (body->constructed.layout)
        return body->constructed.reg;
    if (!body->object)
        return emit_symbol(lowering, POINTER_SCALAR, "this");
    if (!body->function->is_lambda)
        return body->first_argument;
    return emit_load(lowering, POINTER_SCALAR,
                     emit_offset(lowering, body->first_argument, CLOSURE_THIS_OFFSET), NULL);
}

// The numbers among the template arguments in `tile.load<2>()` are children too.
static CursorList operands_without_numbers(Lowering *lowering, CXCursor member)
{
    CursorList operands = cursor_operands(lowering, member), others = {0};
    FOR_EACH (operand, operands) {
        enum CXTypeKind kind = clang_getCanonicalType(clang_getCursorType(*operand)).kind;
        if (kind != CXType_Enum && (kind < CXType_Bool || kind > CXType_Int128))
            VECTOR_PUSH(lowering->scratch, others, *operand);
    }
    return others;
}

// The object before the dot or arrow. libclang leaves out an implicit `this`.
Operand lower_member_object(Lowering *lowering, CXCursor member)
{
    CXCursor target = clang_getCursorReferenced(member);
    bool is_resolved = cursor_is_function(target) || target.kind == CXCursor_FieldDecl;
    CursorList operands =
        is_resolved ? operands_without_numbers(lowering, member) : cursor_operands(lowering, member);
    const Token *name = lowering->body.scope && operands.count ? cursor_member_token(lowering, member) : NULL;
    if (name && name == cursor_first_token(lowering, member))
        operands.count = 0;
    if (!operands.count && lowering->body.constructed.layout)
        return lowering->body.constructed;
    if (!operands.count)
        return make_place(lower_this(lowering),
                          lowering->body.object ? lowering->body.object : lowering->integer);
    // The object comes before the template arguments, unless there are overloads to choose from.
    bool is_dependent = !clang_isDeclaration(target.kind) &&
                        clang_equalLocations(clang_getRangeStart(clang_getCursorExtent(member)),
                                             clang_getRangeStart(clang_getCursorExtent(operands.items[0])));
    CXCursor base = is_resolved || is_dependent ? operands.items[0] : VECTOR_LAST(operands);
    bool is_record = clang_getCanonicalType(clang_getCursorType(base)).kind == CXType_Record;
    Operand object = (is_record ? lower_lvalue : lower_expression)(lowering, base);
    note_temporary(lowering, base, object);
    // In a template, a class's own `->` is not shown as a call.
    Operand pointer;
    if (name && token_is(name - 1 - token_is(name - 1, "template"), "->") &&
        object.layout->kind == LAYOUT_RECORD && !object.layout->is_library &&
        lower_named_method(lowering, object, "operator->", (OperandList){0}, cursor_location(lowering, base),
                           &pointer))
        object = pointer;
    if (object.layout->scalar.kind != SCALAR_POINTER || object.layout->is_closure ||
        object.layout->is_library)
        return object;
    return make_place(operand_value(lowering, object, cursor_location(lowering, base)),
                      layout_element(lowering, object.layout));
}

static void note_axis(Lowering *lowering, Operand object, int64_t offset)
{
    Function *function = lowering->body.function;
    const Variable *variable = function->instructions.items[object.reg].variable;
    if (!variable || variable->storage != STORAGE_BUILTIN || offset < 0 || offset > 8)
        return;
    if (variable->builtin == OP_THREAD_INDEX)
        function->thread_axes |= 1U << (offset / 4);
    if (variable->builtin == OP_BLOCK_INDEX || (variable->builtin == OP_GRID_SIZE && !offset))
        function->block_axes |= 1U << (offset / 4);
}

Operand lower_member(Lowering *lowering, CXCursor cursor)
{
    CXCursor member = clang_getCursorReferenced(cursor);
    bool is_invented = clang_isDeclaration(member.kind) && parsed_is_invented(lowering->unit, member);
    if (member.kind == CXCursor_VarDecl && !is_invented)
        return lower_variable_use(lowering, cursor, member);
    if (member.kind == CXCursor_EnumConstantDecl && !is_in_template(member))
        return make_value(emit_constant(lowering, INT_SCALAR, clang_getEnumConstantDeclValue(member)),
                          lowering->integer);
    return lower_member_of(lowering, lower_member_object(lowering, cursor), member, cursor);
}

// The member's name stands for its offset, but each member of a shared variable gets a stretch of its own.
static Register unknown_member_address(Lowering *lowering, Register object, const char *name)
{
    const Instruction *instructions = lowering->body.function->instructions.items,
                      *root = &instructions[object];
    int64_t offset = 0;
    if (root->opcode == CODE_COMPUTE && root->operation == OP_ADD &&
        register_constant(lowering, root->operands[1], &offset))
        root = &instructions[root->operands[0]];
    const Variable *variable = root->variable;
    if (!variable || variable->storage != STORAGE_SHARED || !variable->is_scalar)
        return emit_binary(lowering, OP_ADD, POINTER_SCALAR, object,
                           emit_symbol(lowering, LONG_SCALAR, name));
    void **slot = map_pair_slot(lowering->arena, &lowering->offsets, variable, lowering);
    Map *members = *slot = *slot ? *slot : ARENA_NEW(lowering->arena, Map);
    const char *key = text_format(lowering->scratch, "%lld%s", (long long)offset, name);
    int64_t *start = map_get_text(members, key);
    if (!start) {
        start = arena_copy(lowering->arena, &(int64_t){((int64_t)members->count + 1) * GAP_AFTER_GUESS},
                           sizeof *start);
        map_put_text(lowering->arena, members, key, start);
    }
    return emit_offset(lowering, emit_address(lowering, variable), *start);
}

// Open arguments may leave it undecided which specialization an object has. A constant of one is most likely
// a constant of all. Returns its qualified name, or NULL.
static const char *constant_of_specialization(Lowering *lowering, CXCursor cursor)
{
    CursorList operands = cursor_operands(lowering, cursor);
    if (operands.count != 1)
        return NULL;
    CXType type = clang_getUnqualifiedType(clang_getNonReferenceType(clang_getCursorType(operands.items[0])));
    CXCursor written = clang_getTypeDeclaration(type);
    const char *name = cursor_last_word(lowering, cursor);
    CursorList classes = is_class_declaration(written)
                             ? lookup_all(lowering, cursor_spelling(lowering, written))
                             : (CursorList){0};
    FOR_EACH (candidate, classes) {
        CursorList members = lookup_declared(lowering, *candidate, name);
        if (members.count && members.items[0].kind == CXCursor_VarDecl &&
            clang_isConstQualifiedType(clang_getCursorType(members.items[0])))
            return text_format(lowering->arena, "%s::%s", take_string(lowering, clang_getTypeSpelling(type)),
                               name);
    }
    return NULL;
}

Operand lower_member_of(Lowering *lowering, Operand object, CXCursor member, CXCursor cursor)
{
    if (!clang_isDeclaration(member.kind)) {
        FoundMembers found = lookup_members(lowering, object.layout, cursor_last_word(lowering, cursor));
        member = found.declarations.count ? found.declarations.items[0] : member;
        bool is_static = member.kind == CXCursor_VarDecl || member.kind == CXCursor_EnumConstantDecl;
        TemplateArgument constant =
            is_static ? declaration_meaning(lowering, found.scope, member) : (TemplateArgument){0};
        if (constant.value && !parsed_is_invented(lowering->unit, member))
            return lower_template_constant(lowering, constant.value, constant.type);
        const char *open = found.declarations.count ? NULL : constant_of_specialization(lowering, cursor);
        if (open)
            return make_value(emit_symbol(lowering, INT_SCALAR, open), lowering->integer);
    }
    OpenMemberList parts =
        member.kind == CXCursor_FieldDecl ? (OpenMemberList){0} : tuple_parts(lowering, object.layout);
    if (parts.count == 2) {
        OpenMember part = parts.items[text_equal(cursor_last_word(lowering, cursor), "second")];
        return make_place(emit_offset(lowering, object.reg, part.offset), part.layout);
    }
    if (member.kind != CXCursor_FieldDecl) {
        const char *name = text_format(lowering->arena, ".%s", cursor_last_word(lowering, cursor));
        Register address = unknown_member_address(lowering, operand_address(lowering, object), name);
        return make_place(address, layout_of_value(lowering, cursor));
    }
    note_axis(lowering, object, layout_member_offset(lowering, object.layout, member));
    Operand field = operand_member(lowering, object, member);
    if (!field.layout->is_reference)
        return field;
    return make_place(emit_load(lowering, POINTER_SCALAR, field.reg, NULL),
                      layout_element(lowering, field.layout));
}

// A shared object of an unknown type holds arrays, not pointers. Each further subscript gets a longer stride
// than the one before, which keeps the elements apart as well as the real order does. Returns 0 for any other
// object.
static int64_t stride_within_shared(Lowering *lowering, Operand base, CXCursor expression)
{
    enum { MOST_DIMENSIONS = 3 };
    const Instruction *instructions = lowering->body.function->instructions.items,
                      *root = &instructions[base.reg];
    while (root->opcode == CODE_COMPUTE && root->operation == OP_ADD)
        root = &instructions[root->operands[0]];
    if (!base.is_place || !root->variable || root->variable->storage != STORAGE_SHARED)
        return 0;
    int64_t stride = base.layout->size;
    for (int i = 0; i < MOST_DIMENSIONS && expression.kind != CXCursor_DeclRefExpr; i++) {
        CursorList operands = cursor_operands(lowering, expression);
        if (!operands.count)
            break;
        stride *= expression.kind == CXCursor_ArraySubscriptExpr ? GUESSED_LENGTH : 1;
        expression = operands.items[0];
    }
    return stride;
}

Operand lower_subscript(Lowering *lowering, CXCursor cursor)
{
    CursorList operands = cursor_operands(lowering, cursor);
    if (operands.count != 2)
        return lower_unknown(lowering, cursor);
    Operand result;
    if (lower_table_element(lowering, operands.items[0], operands.items[1], &result))
        return result;
    Operand base = lower_expression(lowering, operands.items[0]);
    Operand position = lower_expression(lowering, operands.items[1]);
    if (base.layout->is_library && lower_unknown_container(lowering, base, "operator[]", &position, &result))
        return result;
    if (base.layout->kind == LAYOUT_RECORD &&
        lower_named_method(lowering, base, "operator[]", (OperandList){&position, 1, 1},
                           cursor_location(lowering, cursor), &result))
        return result;
    if (base.layout->kind == LAYOUT_RECORD && !base.layout->is_library &&
        lower_named_method(lowering, base, CONVERSION_NAME, (OperandList){0},
                           cursor_location(lowering, cursor), &result))
        base = result;
    int64_t stride = base.layout->is_unknown ? stride_within_shared(lowering, base, operands.items[0]) : 0;
    if (stride)
        return make_place(emit_element(lowering, base.reg, operand_value(lowering, position, NULL), stride),
                          base.layout);
    Register address = operand_value(lowering, base, cursor_location(lowering, operands.items[0]));
    Register index = operand_value(lowering, position,
                                   position.is_place ? cursor_location(lowering, operands.items[1]) : NULL);
    const Layout *element = base.layout->scalar.kind == SCALAR_POINTER
                                ? layout_element(lowering, base.layout)
                                : layout_of(lowering, clang_getCursorType(cursor));
    return make_place(emit_element(lowering, address, index, element->size), element);
}
