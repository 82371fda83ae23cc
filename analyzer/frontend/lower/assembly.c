// Lowering inline PTX one statement at a time. Its registers and the asm statement's operands are
// temporaries.
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "cuda/inline_ptx.h"
#include "frontend/lower/device_lowering.h"

typedef struct {
    Lowering *lowering;
    const Location *location;
    Map registers; // from a name such as "$0" or "p" to its Operand
    Map labels;    // to the number of its block
} Assembly;

static const Operand *register_named(Assembly *assembly, const char *name, const Layout *layout)
{
    Lowering *lowering = assembly->lowering;
    Operand *place = map_get_text(&assembly->registers, name);
    if (!place && layout) {
        Operand temporary = make_temporary(lowering, layout);
        place = arena_copy(lowering->scratch, &temporary, sizeof temporary);
        map_put_text(lowering->scratch, &assembly->registers, name, place);
    }
    return place;
}

static Register read_part(Assembly *assembly, const char *part)
{
    Lowering *lowering = assembly->lowering;
    const Operand *place = register_named(assembly, part, NULL);
    if (place)
        return operand_value(lowering, *place, NULL);
    char *end = NULL;
    int64_t number = (int64_t)strtoull(part, &end, 0);
    if (end != part && (!*end || *end == 'U'))
        return emit_constant(lowering, LONG_SCALAR, number);
    Register special = *part == '%' ? emit_special_register(lowering, part + 1) : NO_REGISTER;
    return special == NO_REGISTER ? emit_opaque(lowering, INT_SCALAR, part, NULL, 0) : special;
}

static void write_part(Assembly *assembly, const char *part, Register value)
{
    const Operand *place = register_named(assembly, part, assembly->lowering->integer);
    emit_store(assembly->lowering, place->layout->scalar, place->reg, value, NULL);
}

static Register negate(Lowering *lowering, Register value)
{
    return emit_unary(lowering, OP_NOT, BOOL_SCALAR, emit_convert(lowering, value, BOOL_SCALAR));
}

// An address is its first part and what is added to that; a vector is a function of its parts.
static Register read_operand(Assembly *assembly, const PtxOperand *operand, bool is_address)
{
    Lowering *lowering = assembly->lowering;
    RegisterList parts = {0};
    FOR_EACH (part, operand->parts) {
        Register value = read_part(assembly, *part + (**part == '+'));
        if (**part == '+' && parts.count)
            VECTOR_LAST(parts) = emit_binary(lowering, OP_ADD, POINTER_SCALAR, VECTOR_LAST(parts), value);
        else
            VECTOR_PUSH(lowering->scratch, parts, value);
    }
    Register value = parts.count == 1 || (parts.count && is_address)
                         ? parts.items[0]
                         : emit_opaque(lowering, INT_SCALAR, "<record>", parts.items, parts.count);
    return operand->is_negated ? negate(lowering, value) : emit_offset(lowering, value, operand->offset);
}

static void write_parts(Assembly *assembly, const PtxOperand *operand, Register digest)
{
    FOR_EACH (part, operand->parts) {
        Instruction field = {.operation = OP_OPAQUE,
                             .type = INT_SCALAR,
                             .name = "<field>",
                             .number = part - operand->parts.items};
        write_part(assembly, *part,
                   operand->parts.count == 1 ? digest : emit(assembly->lowering, field, &digest, 1));
    }
}

static int block_of(Assembly *assembly, const char *label)
{
    int *block = map_get_text(&assembly->labels, label);
    return block ? *block : 0;
}

static Register compare(Lowering *lowering, const PtxStatement *statement, Register left, Register right)
{
    static const struct {
        const char *name;
        Operator operation;
        bool swaps, negates;
    } tests[] = {{"eq", OP_EQUAL, false, false}, {"ne", OP_EQUAL, false, true}, {"lt", OP_LESS, false, false},
                 {"ge", OP_LESS, false, true},   {"gt", OP_LESS, true, false},  {"le", OP_LESS, true, true}};
    for (size_t i = 0; i < COUNT_OF(tests); i++) {
        if (!inline_ptx_has_modifier(statement->opcode, tests[i].name))
            continue;
        Register holds = emit_binary(lowering, tests[i].operation, BOOL_SCALAR, tests[i].swaps ? right : left,
                                     tests[i].swaps ? left : right);
        return tests[i].negates ? negate(lowering, holds) : holds;
    }
    return NO_REGISTER;
}

// Returns NO_REGISTER for what is not plain arithmetic on integers.
static Register compute(Lowering *lowering, const PtxStatement *statement, const Register *inputs)
{
    const DeviceCall *row = statement->row;
    if (!inputs || statement->operands.count != strlen(row->roles) ||
        statement->operands.items[0].parts.count != 1)
        return NO_REGISTER;
    if (row->meaning == MEANS_IDENTITY)
        return inputs[0];
    if (row->meaning == MEANS_OPERATOR && row->detail == OP_SELECT)
        return emit_select(lowering, statement->type, emit_convert(lowering, inputs[2], BOOL_SCALAR),
                           inputs[0], inputs[1]);
    if (statement->type.kind == SCALAR_FLOAT || strstr(statement->opcode, "x2") ||
        inline_ptx_has_modifier(statement->opcode, "sat"))
        return NO_REGISTER;
    if (row->meaning == MEANS_COMPARE)
        return compare(lowering, statement, inputs[0], inputs[1]);
    Scalar type = inline_ptx_has_modifier(statement->opcode, "wide") ? LONG_SCALAR : statement->type;
    return row->detail == OP_NOT ? negate(lowering, inputs[0])
                                 : emit_binary(lowering, row->detail, type, inputs[0], inputs[1]);
}

// Runs what follows only where the condition holds. Returns the block in which the two ways meet again.
static int begin_guarded(Assembly *assembly, Register condition)
{
    Lowering *lowering = assembly->lowering;
    int taken = new_block(lowering), after = new_block(lowering);
    emit_branch(lowering, emit_convert(lowering, condition, BOOL_SCALAR), taken, after, assembly->location);
    lowering->body.block = taken;
    return after;
}

// Of fewer than four matrices, only the first lanes give a row's address: eight for each.
static void access_matrix(Assembly *assembly, const DeviceOperation *operation, const PtxOperand *data)
{
    Lowering *lowering = assembly->lowering;
    bool is_load = operation->row->meaning == MEANS_LOAD;
    Register input = role_value(lowering, operation, is_load ? 'a' : 'v');
    Register lanes = emit_constant(lowering, INT_SCALAR, 8 * (int64_t)data->parts.count);
    int after = begin_guarded(assembly, data->parts.count < 4 ? emit_binary(lowering, OP_LESS, BOOL_SCALAR,
                                                                            emit_lane(lowering), lanes)
                                                              : lanes);
    if (is_load)
        lower_load(lowering, operation, 0);
    else
        lower_store(lowering, operation, 0, emit_varying(lowering, INT_SCALAR, input));
    emit_enter(lowering, after);
    if (is_load)
        write_parts(assembly, data, emit_varying(lowering, INT_SCALAR, input));
}

static void access_memory(Assembly *assembly, const DeviceOperation *operation, const PtxStatement *statement)
{
    bool is_load = operation->row->meaning == MEANS_LOAD;
    const PtxOperand *data = &statement->operands.items[!is_load];
    if (operation->traits & TRAIT_BY_WARP) {
        access_matrix(assembly, operation, data);
        return;
    }
    FOR_EACH (part, data->parts) {
        int64_t offset = (part - data->parts.items) * operation->type.size;
        if (is_load)
            write_part(assembly, *part, lower_load(assembly->lowering, operation, offset));
        else
            lower_store(assembly->lowering, operation, offset, read_part(assembly, *part));
    }
}

// PTX packs a shuffle's width with its clamp: bits 8 to 12 hold 32 less the width.
static Register shuffle_width(Lowering *lowering, Register packed)
{
    Register segment =
        emit_binary(lowering, OP_SHIFT_RIGHT, INT_SCALAR, packed, emit_constant(lowering, INT_SCALAR, 8));
    return emit_binary(lowering, OP_SUBTRACT, INT_SCALAR, emit_constant(lowering, INT_SCALAR, WARP_SIZE),
                       segment);
}

// Returns the result, or NO_REGISTER if the destination needs no more.
static Register run_row(Assembly *assembly, const PtxStatement *statement, RegisterList inputs)
{
    Lowering *lowering = assembly->lowering;
    const DeviceCall *row = statement->row;
    Call call = {.cursor = clang_getNullCursor(),
                 .declaration = clang_getNullCursor(),
                 .name = text_copy(lowering->arena, statement->opcode),
                 .location = assembly->location};
    DeviceOperation operation = {.call = &call,
                                 .row = row,
                                 .scope = "",
                                 .name = "",
                                 .roles = row->roles + (*row->roles == 'd'),
                                 .traits = row->traits | statement->traits,
                                 .access = statement->access,
                                 .type = statement->type};
    for (size_t i = 0; i < inputs.count; i++) {
        bool is_width = i < strlen(operation.roles) && operation.roles[i] == 'w';
        VECTOR_PUSH(lowering->scratch, operation.arguments,
                    make_value(is_width ? shuffle_width(lowering, inputs.items[i]) : inputs.items[i],
                               lowering->integer));
    }
    if (strchr(operation.roles, 'a') && (statement->operands.count < 2 || !role_operand(&operation, 'a')))
        return NO_REGISTER;
    if (statement->operands.items && (row->meaning == MEANS_LOAD || row->meaning == MEANS_STORE)) {
        access_memory(assembly, &operation, statement);
        return NO_REGISTER;
    }
    return lower_operation(lowering, &operation);
}

static void run_statement(Assembly *assembly, const PtxStatement *statement)
{
    Lowering *lowering = assembly->lowering;
    const DeviceCall *row = statement->row;
    const PtxOperand *first = statement->operands.count ? statement->operands.items : NULL;
    if (row && row->meaning == MEANS_BRANCH) {
        if (first && first->parts.count && block_of(assembly, first->parts.items[0]))
            emit_jump(lowering, block_of(assembly, first->parts.items[0]));
        return;
    }
    bool has_result = first && (!row || *row->roles == 'd');
    bool computes = !row || (row->meaning > MEANS_TRAP);
    RegisterList inputs = {0};
    for (size_t i = has_result; first && i < statement->operands.count; i++)
        VECTOR_PUSH(
            lowering->scratch, inputs,
            read_operand(assembly, first + i, !computes && i < strlen(row->roles) && row->roles[i] != 'v'));
    Register result = !row       ? NO_REGISTER
                      : computes ? compute(lowering, statement, inputs.items)
                                 : run_row(assembly, statement, inputs);
    if (computes && result == NO_REGISTER)
        result = emit_opaque(lowering, statement->type, text_copy(lowering->arena, statement->opcode),
                             inputs.items, inputs.count);
    if (!has_result || result == NO_REGISTER)
        return;
    if (computes || first->parts.count != 2) {
        write_parts(assembly, first, result);
        return;
    }
    // In `d|p`, the predicate is the result of an election, and says of a shuffle that its lane was in range.
    bool elects = row->meaning == MEANS_ELECT;
    write_part(assembly, first->parts.items[elects], result);
    write_part(assembly, first->parts.items[!elects],
               elects ? emit_constant(lowering, INT_SCALAR, 0) : emit_varying(lowering, BOOL_SCALAR, result));
}

static void run_statements(Assembly *assembly, PtxStatementList statements)
{
    Lowering *lowering = assembly->lowering;
    FOR_EACH (statement, statements) {
        int block = statement->label ? new_block(lowering) : 0;
        if (block)
            map_put_text(lowering->scratch, &assembly->labels, statement->label,
                         arena_copy(lowering->scratch, &block, sizeof block));
        // A register that is first written under a guard or a label needs its address before either.
        if (statement->operands.count && (!statement->row || *statement->row->roles == 'd'))
            FOR_EACH (part, statement->operands.items[0].parts)
                register_named(assembly, *part, lowering->integer);
    }
    FOR_EACH (statement, statements) {
        int after = statement->guard.parts.count
                        ? begin_guarded(assembly, read_operand(assembly, &statement->guard, false))
                        : 0;
        if (statement->label)
            emit_enter(lowering, block_of(assembly, statement->label));
        else
            run_statement(assembly, statement);
        if (after)
            emit_enter(lowering, after);
    }
}

// Where nothing has a row, as in most arithmetic, the outputs are one function of the inputs.
static bool has_rows(PtxStatementList statements)
{
    FOR_EACH (statement, statements)
        if (statement->row)
            return true;
    return false;
}

static const Operand *bind_operand(Assembly *assembly, size_t index, const Layout *layout)
{
    Lowering *lowering = assembly->lowering;
    return register_named(assembly, text_format(lowering->scratch, "$%zu", index),
                          layout->kind == LAYOUT_SCALAR ? layout : lowering->integer);
}

void lower_assembly(Lowering *lowering, CXCursor cursor)
{
    Assembly assembly = {.lowering = lowering, .location = cursor_location(lowering, cursor)};
    const char *text = take_string(lowering, clang_Cursor_getGCCAssemblyTemplate(cursor));
    PtxStatementList statements =
        lowering->body.function->runs_on_device || lowering->body.function->is_lambda
            ? inline_ptx_read(lowering->scratch, text)
            : (PtxStatementList){0};
    bool is_read = has_rows(statements);
    RegisterList inputs = {0};
    OperandList outputs = {0};
    CXString constraint;
    CXCursor operand;
    for (unsigned i = 0; clang_Cursor_getGCCAssemblyOutput(cursor, i, &constraint, &operand); i++) {
        VECTOR_PUSH(lowering->scratch, outputs, lower_expression(lowering, operand));
        if (is_read)
            bind_operand(&assembly, i, VECTOR_LAST(outputs).layout);
        if (!strchr(take_string(lowering, constraint), '+'))
            continue;
        VECTOR_PUSH(lowering->scratch, inputs,
                    operand_value(lowering, VECTOR_LAST(outputs), assembly.location));
        if (is_read)
            write_part(&assembly, text_format(lowering->scratch, "$%u", i), VECTOR_LAST(inputs));
    }
    for (unsigned i = 0; clang_Cursor_getGCCAssemblyInput(cursor, i, &constraint, &operand); i++) {
        // An input with a number for its constraint is the first value of that output.
        const char *tie = take_string(lowering, constraint);
        size_t index = isdigit((unsigned char)*tie) ? strtoul(tie, NULL, 10) : outputs.count + i;
        VECTOR_PUSH(lowering->scratch, inputs, lower_value(lowering, operand));
        const Operand *place =
            is_read ? bind_operand(&assembly, index, layout_of_value(lowering, operand)) : NULL;
        if (place)
            emit_store(lowering, place->layout->scalar, place->reg, VECTOR_LAST(inputs), NULL);
    }
    cursor_record_site(lowering, cursor);
    Register digest = emit_opaque(lowering, INT_SCALAR, text, inputs.items, inputs.count);
    if (is_read)
        run_statements(&assembly, statements);
    FOR_EACH (output, outputs) {
        size_t index = (size_t)(output - outputs.items);
        Instruction part = {.operation = OP_OPAQUE,
                            .type = output->layout->scalar,
                            .name = "<field>",
                            .number = (int64_t)index};
        Register value = is_read
                             ? operand_value(lowering, *bind_operand(&assembly, index, output->layout), NULL)
                         : outputs.count == 1 ? digest
                                              : emit(lowering, part, &digest, 1);
        if (output->is_place)
            operand_fill(lowering, *output, value, assembly.location);
    }
}
