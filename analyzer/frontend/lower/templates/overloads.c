// Choosing among the functions that a dependent call may mean, and deducing their template arguments.
#include <stdlib.h>
#include <string.h>

#include "frontend/lower/host_library.h"
#include "frontend/lower/templates/templates.h"

typedef struct {
    CXCursor declaration;
    const TemplateScope *scope;
    int score; // higher for a closer fit; negative when it cannot be the one
} Candidate;

// The `<` after the last part of a name, or NULL.
static const Token *arguments_opener(Lowering *lowering, CXCursor name)
{
    const Token *at = name.kind == CXCursor_MemberRefExpr ? cursor_member_token(lowering, name)
                                                          : cursor_first_token(lowering, name);
    while (at) {
        at += token_is(at, "::");
        at += token_is(at, "template");
        if (at->kind != TOKEN_NAME)
            return NULL;
        const Token *closer = token_is_triple(at + 1, "<") ? NULL : token_angle_closer(at + 1);
        if (!token_is((closer ? closer : at) + 1, "::"))
            return closer ? at + 1 : NULL;
        at = (closer ? closer : at) + 1;
    }
    return NULL;
}

TemplateArguments written_arguments(Lowering *lowering, CXCursor name)
{
    TemplateReader reader = {lowering, lowering->body.scope, arguments_opener(lowering, name), true};
    if (!reader.at)
        return (TemplateArguments){0};
    lookup_note_mentions(lowering, name);
    TemplateArguments arguments = read_template_arguments(&reader);
    // The values are better taken from the syntax tree, which has a macro's parameters filled in.
    CursorList operands = cursor_operands(lowering, name);
    size_t count = 0, next = 0;
    FOR_EACH (argument, arguments)
        count += argument->value != NULL;
    FOR_EACH (argument, arguments)
        if (argument->value && count == operands.count && name.kind == CXCursor_DeclRefExpr)
            *argument = (TemplateArgument){.value = constant_of_expression(lowering, operands.items[next++])};
    return arguments;
}

// The position of the function's own parameter that the type is, or -1.
static int type_position(Lowering *lowering, const Layout *type, int depth)
{
    const char *start = text_format(lowering->scratch, "type-parameter-%d-", depth);
    const char *spelling = layout_spelling(lowering, layout_qualified(lowering, type, false, false));
    char *end = NULL;
    long index = text_starts_with(spelling, start) ? strtol(spelling + strlen(start), &end, 10) : -1;
    return end && !*end ? (int)index : -1;
}

typedef struct {
    Lowering *lowering;
    int depth;
    CursorList parameters;
    TemplateArguments arguments;
    CXType written; // the function's parameter that is being matched
} Deduction;

static void deduce_value(Deduction *deduction, const Token *name, Value *value)
{
    // In a canonical type it is value-parameter-DEPTH-INDEX.
    if (token_is(name, "value") && token_is(name + 1, "-") && token_is(name + 2, "parameter") &&
        token_is_any(name + 7, ", >") && strtol(name[4].text, NULL, 10) == deduction->depth) {
        size_t index = strtoul(name[6].text, NULL, 10);
        if (index < deduction->arguments.count && !deduction->arguments.items[index].value)
            deduction->arguments.items[index].value = value;
    }
    for (size_t i = 0; value && token_is_any(name + 1, ", > ]") && i < deduction->parameters.count; i++)
        if (!deduction->arguments.items[i].value &&
            token_is(name, cursor_spelling(deduction->lowering, deduction->parameters.items[i])))
            deduction->arguments.items[i].value = value;
}

static void deduce_type(Deduction *deduction, const Layout *wanted, const Layout *given);

static void deduce_class(Deduction *deduction, const Layout *wanted, const Layout *given)
{
    Lowering *lowering = deduction->lowering;
    TemplateArguments actual =
        given->scope ? given->scope->arguments : instantiation_arguments(lowering, given->declaration);
    const Token *at = reader_of_text(lowering, NULL, layout_spelling(lowering, wanted)).at;
    while (at->kind != TOKEN_END && !token_is(at, "<"))
        at++;
    for (size_t i = 0; i < actual.count && token_is_any(at, "< ,"); i++) {
        CXType type = clang_Type_getTemplateArgumentAsType(wanted->type, (unsigned)i);
        if (type.kind != CXType_Invalid && actual.items[i].type)
            deduce_type(deduction, layout_as_written(lowering, type), actual.items[i].type);
        deduce_value(deduction, ++at, actual.items[i].value);
        for (; at->kind != TOKEN_END && !token_is_any(at, ", >"); at++)
            at = token_angle_closer(at) ? token_angle_closer(at) : at;
    }
}

static void deduce_type(Deduction *deduction, const Layout *wanted, const Layout *given)
{
    Lowering *lowering = deduction->lowering;
    if (!wanted->is_dependent)
        return;
    int position = wanted->is_unknown ? type_position(lowering, wanted, deduction->depth) : -1;
    if (position >= 0 && (size_t)position < deduction->arguments.count) {
        const Layout **type = &deduction->arguments.items[position].type;
        if (!*type && !(given->is_unknown && given->is_dependent))
            *type = layout_qualified(lowering, given, given->is_const && !wanted->is_const,
                                     given->is_volatile && !wanted->is_volatile);
    } else if (wanted->scalar.kind == SCALAR_POINTER && given->scalar.kind == SCALAR_POINTER) {
        const char *bracket = strchr(take_string(lowering, clang_getTypeSpelling(deduction->written)), '[');
        if (bracket && wanted->kind == LAYOUT_ARRAY && given->count) {
            deduce_value(deduction, reader_of_text(lowering, NULL, bracket + 1).at,
                         constant_number(lowering, given->count));
            CXType array = clang_getNonReferenceType(deduction->written);
            deduction->written = clang_getArrayElementType(array);
        }
        deduce_type(deduction, layout_element(lowering, wanted), layout_element(lowering, given));
    } else if (*wanted->name && text_equal(wanted->name, given->name)) {
        deduce_class(deduction, wanted, given);
    }
}

// Tags such as std::true_type and std::false_type differ in nothing else.
static bool is_same_class(const Layout *left, const Layout *right)
{
    return left->type.kind == CXType_Record && right->type.kind == CXType_Record &&
           clang_equalTypes(clang_getUnqualifiedType(left->type), clang_getUnqualifiedType(right->type));
}

static int score_argument(Lowering *lowering, const Layout *wanted, const Layout *given)
{
    wanted = layout_decayed(lowering, layout_referred(lowering, wanted));
    given = layout_decayed(lowering, given);
    if (wanted->is_unknown || given->is_unknown)
        return wanted->is_unknown == given->is_unknown ? 8 : wanted->scalar.kind == SCALAR_FLOAT ? 5 : 4;
    if (wanted->kind == LAYOUT_RECORD || given->kind == LAYOUT_RECORD)
        return text_equal(wanted->name, given->name)
                   ? 8 + (wanted->size == given->size) + is_same_class(wanted, given)
                   : 2 * (wanted->kind == given->kind);
    if ((wanted->scalar.kind == SCALAR_POINTER) != (given->scalar.kind == SCALAR_POINTER))
        return 0;
    if (wanted->scalar.kind == SCALAR_POINTER && !wanted->is_closure && !given->is_closure)
        return 1 +
               score_argument(lowering, layout_element(lowering, wanted), layout_element(lowering, given));
    return wanted->scalar.kind != given->scalar.kind ? 3 : wanted->size == given->size ? 9 : 6;
}

static bool is_disabled(Lowering *lowering, const TemplateScope *scope)
{
    CursorList parameters = template_parameters(lowering, scope->declaration);
    bool is_disabled = text_equal(
        layout_in(lowering, scope, clang_getCursorResultType(scope->declaration))->spelling, DISABLED_TYPE);
    for (size_t i = 0; i < parameters.count; i++) {
        const Layout *type = scope->arguments.items[i].type;
        type = type ? type : layout_in(lowering, scope, clang_getCursorType(parameters.items[i]));
        is_disabled |= type->spelling && text_starts_with(type->spelling, DISABLED_TYPE);
    }
    return is_disabled;
}

// The arguments are NULL when the function is only named.
static Candidate weigh(Lowering *lowering, CXCursor declaration, Overloads overloads,
                       const OperandList *arguments)
{
    Candidate candidate = {declaration, NULL, -1};
    CursorList parameters =
        cursor_is_function(declaration) ? cursor_parameters(lowering, declaration) : (CursorList){0};
    size_t count = arguments ? arguments->count : 0;
    bool has_pack = parameters.count && is_parameter_pack(lowering, VECTOR_LAST(parameters));
    parameters.count -= has_pack;
    Deduction deduction = {.lowering = lowering, .parameters = template_parameters(lowering, declaration)};
    if (!cursor_is_function(declaration) || overloads.written.count > deduction.parameters.count ||
        (parameters.count < count && !has_pack && !clang_Cursor_isVariadic(declaration)) ||
        (arguments && parameters.count > count &&
         clang_Cursor_isNull(cursor_initializer(lowering, parameters.items[count]))))
        return candidate;
    const TemplateScope *outer =
        scope_around(lowering, overloads.candidates.scope ? overloads.candidates.scope : lowering->body.scope,
                     declaration);
    deduction.depth = outer ? outer->depth : 0;
    for (size_t i = 0; i < deduction.parameters.count; i++) {
        TemplateArgument given =
            i < overloads.written.count ? overloads.written.items[i] : (TemplateArgument){0};
        bool wants_value = deduction.parameters.items[i].kind == CXCursor_NonTypeTemplateParameter;
        if ((given.type || given.value) && (wants_value ? !given.value : !given.type))
            return candidate;
        VECTOR_PUSH(lowering->scratch, deduction.arguments, given);
    }
    for (size_t i = 0; i < count && i < parameters.count; i++) {
        deduction.written = clang_getCursorType(parameters.items[i]);
        const Layout *wanted = layout_as_written(lowering, deduction.written);
        const Layout *given = arguments->items[i].layout;
        if (!wanted->is_reference)
            given = layout_qualified(lowering, layout_decayed(lowering, given), false, false);
        deduce_type(&deduction, layout_referred(lowering, wanted), given);
    }
    if (has_pack && arguments && count >= parameters.count)
        pack_bind(lowering, parameters.items[parameters.count],
                  (OperandList){arguments->items + parameters.count, count - parameters.count, 0},
                  &deduction.arguments);
    if (is_in_template(declaration))
        candidate.scope = scope_bind(lowering, outer, declaration, deduction.arguments);
    if (candidate.scope && is_disabled(lowering, candidate.scope))
        return candidate;
    // A function that is no template wins a tie.
    candidate.score = declaration.kind != CXCursor_FunctionTemplate;
    for (size_t i = 0; i < count && i < parameters.count; i++)
        candidate.score +=
            2 * score_argument(lowering,
                               layout_in(lowering, candidate.scope, clang_getCursorType(parameters.items[i])),
                               arguments->items[i].layout);
    return candidate;
}

// Each of the user's overloads that fit equally well is right for some arguments, so the first will do.
static Candidate best_candidate(Lowering *lowering, Overloads overloads, const OperandList *arguments,
                                bool *is_tied)
{
    Candidate best = {clang_getNullCursor(), NULL, -1};
    FOR_EACH (declaration, overloads.candidates.declarations) {
        Candidate candidate = weigh(lowering, *declaration, overloads, arguments);
        if (candidate.score >= 0 && candidate.score >= best.score)
            *is_tied = candidate.score == best.score;
        best = candidate.score > best.score ? candidate : best;
    }
    return best;
}

void choose_overload(Lowering *lowering, Call *call, Overloads overloads)
{
    OperandList arguments = {call->arguments.items ? call->arguments.items + call->has_object : NULL,
                             call->arguments.count - call->has_object, 0};
    bool is_tied = false;
    Candidate best = best_candidate(lowering, overloads, &arguments, &is_tied);
    if (best.score < 0)
        return;
    call->name = cursor_qualified_name(lowering, best.declaration);
    call->is_library = cursor_is_library(lowering, best.declaration);
    if (is_tied && call->is_library)
        return;
    call->declaration = best.declaration;
    call->scope = best.scope;
    const TemplateScope *caller = lowering->body.scope;
    lowering->body.scope = best.scope;
    CursorList parameters = cursor_parameters(lowering, best.declaration);
    for (size_t i = arguments.count; i < parameters.count; i++) {
        CXCursor initializer = cursor_initializer(lowering, parameters.items[i]);
        if (clang_Cursor_isNull(initializer))
            break;
        Operand value = lower_expression(lowering, initializer);
        call_add_argument(lowering, call, value, value.layout);
    }
    lowering->body.scope = caller;
}

// The types of the arguments, which are not evaluated yet, if the name is the kernel of a launch.
static OperandList launch_arguments(Lowering *lowering, CXCursor name)
{
    OperandList arguments = {0};
    CXCursor launch = lowering->body.launch;
    CursorList operands =
        launch.kind == CXCursor_CallExpr ? cursor_operands(lowering, launch) : (CursorList){0};
    for (size_t i = 2;
         i < operands.count && cursor_strip(lowering, operands.items[0]).data[1] == name.data[1]; i++) {
        CXCursor argument = cursor_strip(lowering, operands.items[i]),
                 target = clang_getCursorReferenced(argument);
        const Binding *binding = argument.kind == CXCursor_DeclRefExpr && clang_isDeclaration(target.kind)
                                     ? find_binding(lowering, target)
                                     : NULL;
        VECTOR_PUSH(lowering->scratch, arguments,
                    make_value(NO_REGISTER, binding ? binding->layout : layout_of_value(lowering, argument)));
    }
    return arguments;
}

Function *choose_named_function(Lowering *lowering, CXCursor name, CXCursor overloads)
{
    Overloads choice = {{cursor_overloads(lowering, overloads), NULL}, written_arguments(lowering, name)};
    bool is_tied = false;
    OperandList arguments = launch_arguments(lowering, name);
    Candidate best = best_candidate(lowering, choice, arguments.count ? &arguments : NULL, &is_tied);
    if (best.score < 0 && arguments.count)
        best = best_candidate(lowering, choice, NULL, &is_tied);
    return best.score < 0 || is_tied ? NULL : request_function_in(lowering, best.declaration, best.scope);
}

bool lower_named_operator(Lowering *lowering, const char *name, OperandList operands,
                          const Location *location, Operand *result)
{
    enum { SAME_CLASS = 16 };
    Operand first = operands.items[0];
    if (first.layout->kind != LAYOUT_RECORD || first.layout->is_library)
        return false;
    OperandList rest = {operands.items + 1, operands.count - 1, operands.count - 1};
    if (lower_named_method(lowering, first, name, rest, location, result))
        return true;
    Overloads overloads = {0};
    overloads.candidates =
        lookup_members(lowering, first.layout, text_format(lowering->scratch, "friend %s", name));
    CursorList others =
        overloads.candidates.declarations.count ? (CursorList){0} : lookup_all(lowering, name);
    FOR_EACH (other, others) {
        Candidate candidate = weigh(lowering, *other, overloads, &operands);
        CursorList parameters =
            candidate.score >= SAME_CLASS ? cursor_parameters(lowering, *other) : (CursorList){0};
        const Layout *wanted =
            parameters.count ? layout_in(lowering, candidate.scope, clang_getCursorType(parameters.items[0]))
                             : NULL;
        if (wanted && text_equal(layout_referred(lowering, wanted)->name, first.layout->name))
            VECTOR_PUSH(lowering->scratch, overloads.candidates.declarations, *other);
    }
    Call call = call_start(clang_getNullCursor(), location);
    FOR_EACH (operand, operands)
        call_add_argument(lowering, &call, *operand, operand->layout);
    choose_overload(lowering, &call, overloads);
    if (clang_Cursor_isNull(call.declaration))
        return false;
    call.result = layout_of_result(lowering, call.scope, call.declaration);
    *result = emit_call(lowering, &call, request_function_in(lowering, call.declaration, call.scope));
    return true;
}

bool lower_named_method(Lowering *lowering, Operand object, const char *name, OperandList arguments,
                        const Location *location, Operand *result)
{
    const Layout *layout = object.layout;
    bool constructs = text_equal(name, CONSTRUCTOR_NAME), is_tied = false;
    bool is_modelled = layout->is_library && layout->kind == LAYOUT_RECORD;
    Overloads overloads = {0};
    if (!is_modelled)
        overloads.candidates = lookup_members(lowering, layout, name);
    Candidate best = best_candidate(lowering, overloads, &arguments, &is_tied);
    if (!is_modelled && (best.score < 0 || clang_CXXMethod_isDefaulted(best.declaration)))
        return false;
    Call call = call_start(clang_getNullCursor(), location);
    call.name = text_format(lowering->arena, "%s::%s", layout->name, name);
    call.is_library = is_modelled;
    call.is_constructor = constructs;
    call.has_object = !constructs;
    call.result = constructs ? layout : layout_unknown(lowering, "auto");
    if (constructs)
        call.destination = object.reg;
    else
        call_add_argument(lowering, &call, object, layout);
    FOR_EACH (argument, arguments)
        call_add_argument(lowering, &call, *argument, argument->layout);
    if (is_modelled) {
        if (!constructs)
            library_method_result(lowering, &call, (TemplateArguments){0});
        return lower_tuple_call(lowering, &call, result) || host_library_call(lowering, &call, result);
    }
    choose_overload(lowering, &call, overloads);
    if (!constructs)
        call.result = layout_of_result(lowering, call.scope, call.declaration);
    *result = emit_call(lowering, &call, request_function_in(lowering, call.declaration, call.scope));
    return true;
}
