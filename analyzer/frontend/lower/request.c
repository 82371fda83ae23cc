// Finding the definitions of functions, and choosing those that are lowered.
#include <string.h>

#include "cuda/host_calls.h"
#include "frontend/lower/templates/templates.h"

// Past these, a call in a template gets the callee with its parameters open.
enum { MOST_INSTANCES = 32, MOST_FUNCTIONS = 20000 };

// In an open template libclang shows only the operands of an annotation's arguments, so they are read from
// the macro whose name holds the annotation's.
static TemplateArguments written_annotation(Lowering *lowering, const TemplateScope *scope, const char *name)
{
    const Token *at = cursor_first_token(lowering, scope->declaration);
    for (; at && at->kind != TOKEN_END && !token_is_any(at, "{ ;"); at++)
        if (token_is(at + 1, "(") && strcasestr(token_text(lowering->scratch, at), name))
            return read_template_arguments(&(TemplateReader){lowering, scope, at + 1, false});
    return (TemplateArguments){0};
}

// Fills in as many as there are, and none unless all are constant.
static void read_constants(Lowering *lowering, CXCursor annotation, const TemplateScope *scope,
                           int64_t *values, size_t count)
{
    TemplateArguments arguments = {0};
    if (scope)
        arguments = written_annotation(lowering, scope, cursor_spelling(lowering, annotation));
    CursorList operands = scope ? (CursorList){0} : cursor_operands(lowering, annotation);
    bool is_known = arguments.count || operands.count;
    for (size_t i = 0; i < count; i++) {
        values[i] = 1;
        if (i < arguments.count)
            is_known &= value_is_constant(constant_of(lowering, arguments.items[i]), &values[i]);
        else if (i < operands.count)
            is_known &= cursor_constant(lowering, operands.items[i], &values[i]);
    }
    for (size_t i = 0; !is_known && i < count; i++)
        values[i] = 0;
}

static void read_attributes(Lowering *lowering, Function *function, CursorList children,
                            const TemplateScope *scope)
{
    bool is_host = false;
    FOR_EACH (child, children) {
        function->is_kernel |= child->kind == CXCursor_CUDAGlobalAttr;
        function->runs_on_device |=
            child->kind == CXCursor_CUDAGlobalAttr || child->kind == CXCursor_CUDADeviceAttr;
        is_host |= child->kind == CXCursor_CUDAHostAttr;
        const char *annotation =
            child->kind == CXCursor_AnnotateAttr ? cursor_spelling(lowering, *child) : "";
        if (text_equal(annotation, "launch_bounds"))
            read_constants(lowering, *child, scope, &function->maximum_threads, 1);
        else if (text_equal(annotation, "cluster_dims"))
            read_constants(lowering, *child, scope, function->cluster, COUNT_OF(function->cluster));
    }
    function->runs_on_host = is_host || !function->runs_on_device;
}

static Function *add_function(Lowering *lowering, CXCursor cursor, const Layout *object,
                              const TemplateScope *scope)
{
    Function *function = ARENA_NEW(lowering->arena, Function);
    function->index = (int)lowering->module->functions.count;
    function->location = *cursor_name_location(lowering, cursor);
    function->is_pattern = scope != NULL;
    // A template that is only ever lowered with arguments keeps this empty body.
    VECTOR_PUSH(lowering->arena, function->blocks, (CodeBlock){.ending = END_RETURN, .value = NO_REGISTER});
    VECTOR_PUSH(lowering->arena, lowering->module->functions, function);
    VECTOR_PUSH(lowering->arena, lowering->pending,
                (PendingFunction){.function = function, .cursor = cursor, .object = object, .scope = scope});
    return function;
}

static Function *want(Lowering *lowering, Function *function)
{
    PendingFunction *pending = &lowering->pending.items[function->index];
    if (!pending->is_wanted)
        VECTOR_PUSH(lowering->arena, lowering->wanted, function->index);
    pending->is_wanted = true;
    return function;
}

// A lambda runs wherever the function around it does, unless it says otherwise.
Function *request_lambda(Lowering *lowering, CXCursor lambda)
{
    CXCursor closure = clang_getTypeDeclaration(clang_getCursorType(lambda));
    void **slot = map_pair_slot(lowering->arena, &lowering->functions, closure.data[0], lowering->body.scope);
    Function *function = *slot;
    if (function && function->enclosing)
        return function;
    // A call may have asked for it already.
    if (!function)
        function = *slot = want(lowering, add_function(lowering, lambda, NULL, lowering->body.scope));
    lowering->pending.items[function->index].object = lowering->body.object;
    const Function *outer = lowering->body.function;
    function->name = function->display_name = outer->name;
    function->is_lambda = true;
    function->enclosing = outer;
    function->is_pattern |= outer->is_pattern;
    function->is_only_for_arms = outer->is_only_for_arms;
    function->runs_on_device = outer->runs_on_device;
    function->runs_on_host = outer->runs_on_host;
    return function;
}

// A generic lambda's instantiation is a function of its own, set in the same surroundings as the lambda.
static Function *request_call_operator(Lowering *lowering, CXCursor definition, CXCursor closure, void **slot)
{
    Function *lambda = map_get_pair(&lowering->functions, closure.data[0], NULL);
    bool is_generic = clang_getSpecializedCursorTemplate(definition).kind == CXCursor_FunctionTemplate;
    if (lambda && !is_generic)
        return lambda;
    // The function that holds the lambda goes first, since it gives the captured variables their places.
    CXCursor holder = clang_getCursorSemanticParent(closure);
    if (!lambda && cursor_is_function(holder))
        request_function(lowering, holder);
    Function *function = *slot =
        want(lowering, add_function(lowering, definition,
                                    lambda ? lowering->pending.items[lambda->index].object : NULL, NULL));
    function->name = function->display_name = lambda ? lambda->name : "lambda";
    function->is_lambda = function->runs_on_device = function->runs_on_host = true;
    function->pattern = lambda;
    if (lambda)
        lambda->is_pattern = true;
    else if (!is_generic)
        *map_pair_slot(lowering->arena, &lowering->functions, closure.data[0], NULL) = function;
    return function;
}

static void note_template_values(Lowering *lowering, Function *function, const TemplateScope *scope)
{
    for (size_t i = 0; scope && i < scope->names.count && i < scope->arguments.count; i++) {
        TemplateValue known = {.name = scope->names.items[i]};
        if (scope->arguments.items[i].value &&
            value_is_constant(scope->arguments.items[i].value, &known.value))
            VECTOR_PUSH(lowering->arena, function->template_values, known);
    }
}

static Function *describe_definition(Lowering *lowering, Function *function, const TemplateScope *scope)
{
    CXCursor definition = lowering->pending.items[function->index].cursor;
    CXCursor owner = clang_getCursorSemanticParent(definition);
    const Layout *object = NULL;
    if (is_class_declaration(owner) && !clang_CXXMethod_isStatic(definition))
        object = scope && scope->outer && is_class_declaration(scope->outer->declaration)
                     ? class_layout(lowering, scope->outer)
                     : layout_as_written(lowering, clang_getCursorType(owner));
    lowering->pending.items[function->index].object = object;
    lowering->pending.items[function->index].scope = scope;
    function->name = cursor_qualified_name(lowering, definition);
    function->display_name = take_string(lowering, clang_getCursorDisplayName(definition));
    read_attributes(lowering, function, cursor_children(lowering, definition), scope);
    note_template_values(lowering, function, scope);
    return function;
}

static Function *add_definition(Lowering *lowering, CXCursor definition, const TemplateScope *scope)
{
    return describe_definition(lowering, add_function(lowering, definition, NULL, scope), scope);
}

static bool has_body(Lowering *lowering, CXCursor definition)
{
    return !clang_Cursor_isNull(definition) && !cursor_is_library(lowering, definition) &&
           !clang_CXXMethod_isDefaulted(definition);
}

// The template with its parameters open. It is lowered only once it is wanted.
static Function *open_template(Lowering *lowering, CXCursor declaration)
{
    CXCursor definition = clang_getCursorDefinition(declaration);
    void **slot = map_pair_slot(lowering->arena, &lowering->functions, cursor_identity(declaration), NULL);
    if (!*slot && has_body(lowering, definition)) {
        Function *function = *slot = add_function(lowering, definition, NULL, NULL);
        function->name = function->display_name = cursor_qualified_name(lowering, definition);
        function->is_pattern = true;
    }
    return *slot;
}

static bool is_sound_definition(CXCursor definition)
{
    return !clang_Cursor_isNull(definition) && !clang_isInvalidDeclaration(definition);
}

// An explicit specialization, or an instantiation that clang has made, with the scope's arguments.
static Function *find_specialization(Lowering *lowering, const TemplateScope *scope)
{
    CursorList others = lookup_all(lowering, cursor_spelling(lowering, scope->declaration));
    FOR_EACH (other, others) {
        if (cursor_identity(clang_getSpecializedCursorTemplate(*other)) !=
                cursor_identity(scope->declaration) ||
            !is_sound_definition(clang_getCursorDefinition(*other)))
            continue;
        TemplateArguments arguments = instantiation_arguments(lowering, *other);
        bool is_equal = arguments.count == scope->arguments.count;
        for (size_t i = 0; is_equal && i < arguments.count; i++)
            is_equal = arguments_equal(arguments.items[i], scope->arguments.items[i]);
        if (is_equal)
            return request_function(lowering, *other);
    }
    return NULL;
}

// One that is worked out from an unknown, as `N - 1` is.
static bool has_unknown_value(const TemplateScope *scope)
{
    for (; scope; scope = scope->outer)
        FOR_EACH (argument, scope->arguments)
            if (argument->value && argument->value->operand_count)
                return true;
    return false;
}

// The kernel is checked with the numbers that clang worked out, and has a variant of its own for its arms.
static bool is_needless_kernel(const Lowering *lowering, const Function *open, const TemplateScope *scope)
{
    const Function *caller = lowering->body.function;
    while (caller && caller->enclosing)
        caller = caller->enclosing;
    const PendingFunction *pattern = &lowering->pending.items[open->index];
    return caller && lowering->pending.items[caller->index].is_variant &&
           clang_isDeclaration(pattern->example.kind) && pattern->example_function->is_kernel &&
           has_unknown_value(scope);
}

// Only the user's files have tokens to read an open template from. A library's kernel is worth following
// without them, since it mostly hands over to the user's class, as CUTLASS's device_kernel does.
static bool may_be_opened(Lowering *lowering, CXCursor declaration)
{
    if (cursor_is_users(lowering, declaration))
        return true;
    CursorList children = cursor_children(lowering, declaration);
    FOR_EACH (child, children)
        if (child->kind == CXCursor_CUDAGlobalAttr)
            return true;
    return false;
}

Function *request_function_in(Lowering *lowering, CXCursor declaration, const TemplateScope *scope)
{
    if (!scope)
        return request_function(lowering, declaration);
    void **slot = map_pair_slot(lowering->arena, &lowering->functions, cursor_identity(declaration), scope);
    if (*slot || !may_be_opened(lowering, declaration) ||
        (!scope->outer && (*slot = find_specialization(lowering, scope))))
        return *slot;
    Function *open = open_template(lowering, declaration), *caller = lowering->body.function;
    // In an arm that is not taken, a template's arguments need make no sense.
    if (!open || (caller && caller->is_only_for_arms) || is_needless_kernel(lowering, open, scope))
        return NULL;
    // A recursion on an unknown number would not end, so it stays a recursive call.
    if (caller && (caller == open || caller->pattern == open) && has_unknown_value(scope))
        return caller;
    bool has_too_many = lowering->pending.items[open->index].instance_count >= MOST_INSTANCES ||
                        lowering->pending.count >= MOST_FUNCTIONS;
    if (has_too_many) {
        scope = scope_open(lowering, declaration);
        slot = map_pair_slot(lowering->arena, &lowering->functions, open, NULL);
        if (*slot)
            return *slot;
    }
    PendingFunction *pattern = &lowering->pending.items[open->index];
    pattern->instance_count++;
    pattern->example_scope = pattern->example_scope ? pattern->example_scope : scope;
    Function *function = *slot = add_definition(lowering, pattern->cursor, scope);
    function->pattern = open;
    pattern = &lowering->pending.items[open->index];
    pattern->example_function = pattern->example_function ? pattern->example_function : function;
    return want(lowering, function);
}

static void link_to_template(Lowering *lowering, Function *function, CXCursor definition)
{
    // A member template of a class template is two steps from what was written.
    CXCursor written = clang_getSpecializedCursorTemplate(definition);
    while (cursor_is_function(written) && cursor_is_function(clang_getSpecializedCursorTemplate(written)))
        written = clang_getSpecializedCursorTemplate(written);
    const Function *open = cursor_is_function(written) ? open_template(lowering, written) : NULL;
    // An explicit specialization has a body of its own, and leaves the template's unchecked.
    if (!open || location_compare(function->location, open->location) != 0)
        return;
    function->pattern = open;
    function->is_alike = function->is_kernel && !instantiation_is_novel(lowering, open, definition);
    if (function->is_alike)
        return;
    lowering->pending.items[open->index].example = definition;
    lowering->pending.items[open->index].example_function = function;
}

// With no error to stop it, clang leaves a body out only for `extern template`. One such is enough to check
// the template by, should the file that defines them be missing.
static bool is_instantiated_elsewhere(Lowering *lowering, const TemplateScope *scope)
{
    const Function *open =
        parsed_is_whole(lowering->unit) ? open_template(lowering, scope->declaration) : NULL;
    return open && lowering->pending.items[open->index].instance_count > 0;
}

Function *request_function(Lowering *lowering, CXCursor declaration)
{
    if (cursor_is_library(lowering, declaration))
        return NULL;
    if (is_in_template(declaration)) {
        const TemplateScope *outer = scope_around(lowering, lowering->body.scope, declaration);
        return request_function_in(lowering, declaration,
                                   scope_bind(lowering, outer, declaration, (TemplateArguments){0}));
    }
    void **slot = map_pair_slot(lowering->arena, &lowering->functions, cursor_identity(declaration), NULL);
    if (*slot)
        return *slot;
    CXCursor definition = clang_getCursorDefinition(declaration);
    // An instantiation that an error left without a body is made again here.
    const TemplateScope *scope =
        is_sound_definition(definition) ? NULL : scope_of_instantiation(lowering, declaration);
    if (scope && cursor_is_function(scope->declaration))
        return is_instantiated_elsewhere(lowering, scope)
                   ? NULL
                   : (*slot = request_function_in(lowering, scope->declaration, scope));
    if (!has_body(lowering, definition))
        return NULL;
    CXCursor owner = clang_getCursorSemanticParent(definition);
    if (is_class_declaration(owner) && layout_as_written(lowering, clang_getCursorType(owner))->is_closure)
        return definition.kind == CXCursor_CXXMethod
                   ? request_call_operator(lowering, definition, owner, slot)
                   : NULL;
    Function *function = *slot = want(lowering, add_definition(lowering, definition, NULL));
    function->linkage = cursor_linkage(lowering, definition);
    if (function->is_kernel && !clang_isInvalidDeclaration(definition))
        function->symbol = take_string(lowering, clang_Cursor_getMangling(definition));
    link_to_template(lowering, function, definition);
    return function;
}

Function *request_forwarder(Lowering *lowering, CXCursor mention, CXCursor declaration)
{
    const char *name =
        declaration.kind == CXCursor_FunctionDecl ? cursor_qualified_name(lowering, declaration) : "";
    if (!*name || !lowering->body.function->runs_on_host || !host_call_uses_cuda(name) ||
        !cursor_is_library(lowering, declaration) || parsed_is_invented(lowering->unit, declaration))
        return NULL;
    Function *function = want(lowering, add_function(lowering, declaration, NULL, NULL));
    VECTOR_LAST(lowering->pending).mention = mention;
    function->name = function->display_name = lowering->body.function->name;
    function->location = *cursor_location(lowering, mention);
    function->runs_on_host = true;
    return function;
}

static bool has_instances(const PendingFunction *pattern)
{
    return pattern->example_scope || clang_isDeclaration(pattern->example.kind);
}

void request_open_template(Lowering *lowering, int index)
{
    const PendingFunction *pattern = &lowering->pending.items[index];
    if (has_instances(pattern) || pattern->is_wanted || pattern->is_idle || !pattern->function->location.path)
        return;
    Function *function = pattern->function;
    function->linkage = cursor_linkage(lowering, pattern->cursor);
    want(lowering, describe_definition(lowering, function, scope_open(lowering, pattern->cursor)));
}

void request_untaken_arms(Lowering *lowering, int index)
{
    PendingFunction pattern = lowering->pending.items[index];
    if (!has_instances(&pattern) || pattern.is_idle || !pattern.function->location.path)
        return;
    const TemplateScope *example = clang_isDeclaration(pattern.example.kind)
                                       ? scope_of_instantiation(lowering, pattern.example)
                                       : pattern.example_scope;
    CursorList conditions = example ? arms_untaken(lowering, pattern.cursor) : (CursorList){0};
    if (!conditions.count)
        return;
    // With its sizes unknown nothing folds, and a large template grows past what can be inlined.
    enum { LARGE_TEMPLATE = 2000 };
    bool opens_numbers = pattern.example_function->instructions.count < LARGE_TEMPLATE;
    // A large helper on its own would lack the launch and the arguments that its accesses are laid out for.
    const TemplateScope *scope = opens_numbers || pattern.example_function->is_kernel
                                     ? arms_open_scope(lowering, conditions, example, opens_numbers)
                                     : NULL;
    if (!scope) {
        if (pattern.example_function->runs_on_device)
            want(lowering, add_definition(lowering, pattern.cursor, example))->is_only_for_arms = true;
        return;
    }
    Function *variant = want(lowering, add_definition(lowering, pattern.cursor, scope));
    // At the template's own place, its findings would give way to the instantiations', which lack the arm.
    variant->location = *cursor_location(lowering, conditions.items[0]);
    lowering->pending.items[variant->index].is_variant = true;
    variant->variant_of = variant->is_kernel ? pattern.example_function : NULL;
}

// Those that code uses are requested there. An explicit specialization has a place of its own.
static bool is_instantiation(CXCursor definition)
{
    CXCursor written = clang_getCursorDefinition(clang_getSpecializedCursorTemplate(definition));
    return cursor_is_function(written) &&
           clang_equalLocations(clang_getCursorLocation(written), clang_getCursorLocation(definition));
}

static enum CXChildVisitResult request_definitions(CXCursor cursor, CXCursor parent, CXClientData data)
{
    Lowering *lowering = data;
    if (parent.kind == CXCursor_TranslationUnit && !cursor_is_users(lowering, cursor))
        return CXChildVisit_Continue;
    if (cursor_is_function(cursor)) {
        // A lambda's instantiations wait for their calls, by when the captured variables are known.
        CXType owner = clang_getCursorType(clang_getCursorSemanticParent(cursor));
        if (!clang_isCursorDefinition(cursor) ||
            (owner.kind == CXType_Record && layout_as_written(lowering, owner)->is_closure))
            return CXChildVisit_Continue;
        if (is_in_template(cursor))
            open_template(lowering, cursor);
        else if (!is_instantiation(cursor) || may_be_explicit_instantiation(lowering, cursor))
            request_function(lowering, cursor);
        return CXChildVisit_Continue;
    }
    // Any other function that an initializer calls is checked by itself.
    if (cursor.kind == CXCursor_VarDecl && !is_in_template(cursor) &&
        cursor_holds(cursor, CXCursor_LambdaExpr)) {
        Function *function = want(lowering, add_function(lowering, cursor, NULL, NULL));
        function->name = function->display_name = cursor_qualified_name(lowering, cursor);
        function->runs_on_host = true;
    }
    // A table of function pointers may be the only use of an instantiation.
    if (cursor.kind == CXCursor_DeclRefExpr &&
        clang_getCursorReferenced(cursor).kind == CXCursor_FunctionDecl)
        request_function(lowering, clang_getCursorReferenced(cursor));
    return cursor.kind == CXCursor_EnumDecl || cursor.kind == CXCursor_LambdaExpr ? CXChildVisit_Continue
                                                                                  : CXChildVisit_Recurse;
}

void request_functions_within(Lowering *lowering, CXCursor scope)
{
    clang_visitChildren(scope, request_definitions, lowering);
}
