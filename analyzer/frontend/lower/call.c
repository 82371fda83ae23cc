// Emitting calls: how arguments and results are passed, and what a callee out of sight may do with them.
#include <string.h>

#include "cuda/host_calls.h"
#include "frontend/lower/host_library.h"
#include "frontend/lower/templates/templates.h"

Call call_start(CXCursor cursor, const Location *location)
{
    return (Call){.cursor = cursor,
                  .callee = clang_getNullCursor(),
                  .declaration = clang_getNullCursor(),
                  .name = "",
                  .location = location,
                  .destination = NO_REGISTER,
                  .target = NO_REGISTER};
}

void call_set_target(Lowering *lowering, Call *call, Operand callee)
{
    call->target = operand_value(lowering, callee, callee.is_place ? call->location : NULL);
    CXCursor lambda = callee.layout->declaration;
    if (lambda.kind != CXCursor_LambdaExpr)
        return;
    call->scope = callee.layout->scope;
    call->parameters = cursor_parameters(lowering, lambda);
    call->result = layout_of_result(lowering, call->scope, lambda);
}

Operand call_destination(Lowering *lowering, Call *call)
{
    const Layout *layout = layout_referred(lowering, call->result);
    if (call->destination == NO_REGISTER)
        call->destination = make_temporary(lowering, layout).reg;
    return make_place(call->destination, layout);
}

Register call_value(Lowering *lowering, const Call *call, size_t index, int64_t fallback)
{
    if (index >= call->arguments.count)
        return emit_constant(lowering, INT_SCALAR, fallback);
    return operand_value(lowering, call->arguments.items[index], call->location);
}

// A function that repair invented has no template arguments but those that are written.
int64_t call_template_integer(Lowering *lowering, const Call *call, unsigned index)
{
    TemplateArguments arguments =
        call->scope ? call->scope->arguments : instantiation_arguments(lowering, call->declaration);
    if (index >= arguments.count || !arguments.items[index].value)
        arguments = written_arguments(lowering, call->callee);
    int64_t number = -1;
    const Value *value = index < arguments.count ? arguments.items[index].value : NULL;
    return value && value_is_constant(value, &number) ? number : -1;
}

// The declared type that receives an argument, or NULL for the object and where there is none.
const Layout *call_parameter(Lowering *lowering, const Call *call, size_t index)
{
    CXType type = {0};
    TemplateArguments pack;
    if (!call->parameters.count && pack_types(call->scope, &pack) && call->arguments.count >= pack.count &&
        index >= call->arguments.count - pack.count && index < call->arguments.count &&
        call->declaration.kind == CXCursor_FunctionTemplate)
        return pack.items[index - (call->arguments.count - pack.count)].type;
    if (index < call->parameters.count)
        type = clang_getCursorType(call->parameters.items[index]);
    else if (!clang_Cursor_isNull(call->declaration) && index >= call->has_object)
        type = clang_getArgType(clang_getCursorType(call->declaration), (unsigned)(index - call->has_object));
    return type.kind == CXType_Invalid ? NULL
                                       : layout_decayed(lowering, layout_in(lowering, call->scope, type));
}

static Passing pointing_at(const Layout *target, bool is_written)
{
    bool is_scalar = target->kind == LAYOUT_SCALAR && !target->is_unknown;
    bool has_size = !target->is_unknown && !(is_scalar && target->scalar.kind == SCALAR_VOID);
    return (Passing){.is_address = true,
                     .is_written = is_written && !target->is_const,
                     .pointee = is_scalar ? target->scalar : VOID_SCALAR,
                     .size = has_size ? target->size : 0};
}

static Register pass_object(Lowering *lowering, const Call *call, Passing *passing)
{
    Operand object = call->arguments.items[0];
    bool is_resolved = !clang_Cursor_isNull(call->declaration);
    if (object.layout->is_closure)
        return operand_value(lowering, object, call->location);
    // A member of an unknown type is presumed to leave it alone, since unknown things stay quiet.
    *passing = pointing_at(object.layout, is_resolved && !object.layout->is_unknown &&
                                              !clang_CXXMethod_isConst(call->declaration));
    int64_t offset = is_resolved ? layout_base_offset(lowering, object.layout,
                                                      clang_getCursorSemanticParent(call->declaration))
                                 : 0;
    return emit_offset(lowering, operand_address(lowering, object), offset > 0 ? offset : 0);
}

static Register pass_argument(Lowering *lowering, const Call *call, size_t index, Passing *passing)
{
    Operand argument = call->arguments.items[index];
    const Layout *parameter = call_parameter(lowering, call, index);
    // A function that repair invented takes anything, so its parameters say nothing.
    bool is_invented = parsed_is_invented(lowering->unit, call->declaration);
    // It may well take an object by reference, and so reach the stream in it.
    if (is_invented && argument.is_place && argument.layout->type.kind == CXType_Record) {
        *passing = pointing_at(argument.layout, true);
        passing->is_written = false;
        return operand_address(lowering, argument);
    }
    if (!parameter || is_invented)
        parameter = layout_decayed(lowering, argument.layout);
    if (parameter->is_reference) {
        *passing = pointing_at(layout_element(lowering, parameter), true);
        return operand_address(lowering, argument);
    }
    argument = operand_convert(lowering, argument, parameter, call->location);
    if (parameter->kind == LAYOUT_RECORD) {
        *passing = pointing_at(parameter, false);
        return argument.reg;
    }
    if (parameter->scalar.kind == SCALAR_POINTER)
        *passing = pointing_at(layout_element(lowering, parameter), !parameter->is_closure);
    return operand_value(lowering, argument, call->location);
}

static bool never_returns(Lowering *lowering, CXCursor declaration)
{
    if (clang_Cursor_isNull(declaration) || clang_getCursorResultType(declaration).kind != CXType_Void)
        return false;
    void **text = map_pair_slot(lowering->arena, &lowering->declarations, declaration.data[0], NULL);
    if (!*text) {
        CXPrintingPolicy policy = clang_getCursorPrintingPolicy(declaration);
        clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, 1);
        *text = (void *)take_string(lowering, clang_getCursorPrettyPrinted(declaration, policy));
        clang_PrintingPolicy_dispose(policy);
    }
    return strstr(*text, "noreturn") || strstr(*text, "_Noreturn");
}

const HostCall *host_row(Lowering *lowering, const char *name)
{
    const HostCall ***row =
        (const HostCall ***)map_slot(lowering->arena, &lowering->host_rows, name, strlen(name));
    if (!*row) {
        *row = ARENA_NEW(lowering->arena, const HostCall *);
        **row = host_call_named(name);
    }
    return **row;
}

// Accessors such as size(), and arithmetic such as ceil().
static bool is_pure(Lowering *lowering, const Call *call, const Callee *callee)
{
    if (!call->is_library || clang_Cursor_isNull(call->declaration) || !call->arguments.count)
        return false;
    // Each malloc(16) gives another buffer.
    const HostCall *row = host_row(lowering, call->name);
    if (row && row->action != ACTION_NONE)
        return false;
    for (size_t i = 0; i < call->arguments.count; i++)
        if (callee->passing[i].is_written || (callee->passing[i].is_address && !call->has_object))
            return false;
    return true;
}

// Messages name buffers and streams as the user wrote them.
static void record_sources(Lowering *lowering, const Call *call, Callee *callee)
{
    int count = callee->is_method ? 0 : clang_Cursor_getNumArguments(call->cursor);
    for (int i = 0; i < count && (size_t)i < call->arguments.count; i++)
        callee->passing[i].source =
            argument_source(lowering, call->cursor, clang_Cursor_getArgument(call->cursor, (unsigned)i));
}

// A function that repair invented stands for the project's own code, which may do anything, unless its name
// is one that the toolkit or the standard library would have.
static bool stands_for_project_code(Lowering *lowering, const Call *call)
{
    return !clang_Cursor_isNull(call->declaration) && parsed_is_invented(lowering->unit, call->declaration) &&
           !call->is_constructor && !strstr(call->name, "operator") &&
           !text_starts_with(call->name, "std::") && !text_equal(call->name, "__tpcheck_unknown") &&
           !host_call_uses_cuda(call->name);
}

Operand emit_call(Lowering *lowering, Call *call, Function *function)
{
    Callee *callee = ARENA_NEW(lowering->arena, Callee);
    *callee = (Callee){.name = call->name,
                       .is_library = call->is_library && !stands_for_project_code(lowering, call),
                       .is_indirect = call->target != NO_REGISTER};
    if (call->is_library && !callee->is_library && !lowering->body.function->runs_on_host)
        callee->name = cursor_symbol_name(lowering, call->declaration);
    if (!function && !callee->is_library && !clang_Cursor_isNull(call->declaration))
        callee->linkage = cursor_linkage(lowering, call->declaration);
    const HostCall *row = function ? NULL : host_row(lowering, call->name);
    callee->starts_copy = row && row->action == ACTION_COPY && strchr(row->roles, ROLE_STREAM);
    callee->is_method = call->has_object || call->is_constructor;
    Passing *passing = callee->passing = ARENA_ARRAY(lowering->arena, Passing, call->arguments.count + 2);
    RegisterList operands = {0};
    bool builds_result = call->is_constructor || call->result->kind == LAYOUT_RECORD;
    Passing result_passing = pointing_at(call->result, true);
    result_passing.is_written = true;
    result_passing.type = builds_result ? layout_spelling(lowering, call->result) : "";
    if (call->is_constructor) {
        *passing++ = result_passing;
        VECTOR_PUSH(lowering->scratch, operands, call_destination(lowering, call).reg);
    }
    bool keeps_memory = row && host_call_keeps_memory(call->name);
    for (size_t i = 0; i < call->arguments.count; i++, passing++) {
        VECTOR_PUSH(lowering->scratch, operands,
                    i < call->has_object ? pass_object(lowering, call, passing)
                                         : pass_argument(lowering, call, i, passing));
        passing->is_written &= !keeps_memory;
        passing->type = layout_spelling(lowering, call->written.items[i]);
        passing->kind = host_library_argument_type(lowering, call, i);
    }
    callee->uses_cuda = row && host_call_uses_cuda(call->name);
    if (callee->uses_cuda)
        record_sources(lowering, call, callee);
    callee->is_pure = !builds_result && is_pure(lowering, call, callee);
    if (builds_result && !call->is_constructor) {
        *passing++ = result_passing;
        VECTOR_PUSH(lowering->scratch, operands, call_destination(lowering, call).reg);
    }
    if (callee->is_indirect) {
        passing->type = "";
        VECTOR_PUSH(lowering->scratch, operands, call->target);
    }
    Instruction instruction = {
        .opcode = CODE_CALL, .function = function, .callee = callee, .location = call->location};
    instruction.type = builds_result ? VOID_SCALAR : call->result->scalar;
    Register value = emit(lowering, instruction, operands.items, operands.count);
    if (!function && never_returns(lowering, call->declaration))
        emit_end(lowering, END_TRAP, NO_REGISTER, call->location);
    if (builds_result)
        return call_destination(lowering, call);
    if (call->result->is_reference)
        return make_place(value, layout_element(lowering, call->result));
    return make_value(value, layout_decayed(lowering, call->result));
}

Register emit_named_call(Lowering *lowering, const char *name, Scalar result, const Register *arguments,
                         size_t count, bool writes, const Location *location)
{
    Callee *callee = ARENA_NEW(lowering->arena, Callee);
    *callee = (Callee){.name = name,
                       .is_library = true,
                       .uses_cuda = host_call_uses_cuda(name),
                       .passing = ARENA_ARRAY(lowering->arena, Passing, count)};
    for (size_t i = 0; i < count; i++) {
        bool is_address =
            lowering->body.function->instructions.items[arguments[i]].type.kind == SCALAR_POINTER;
        callee->passing[i] =
            (Passing){.is_address = is_address, .is_written = is_address && writes, .type = ""};
    }
    return emit(lowering,
                (Instruction){.opcode = CODE_CALL, .type = result, .callee = callee, .location = location},
                arguments, count);
}
