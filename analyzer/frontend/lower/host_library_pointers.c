// Iterators and smart pointers as the pointers that they hold.
#include <string.h>

#include "frontend/lower/host_library_models.h"

static Register null_pointer(Lowering *lowering)
{
    return emit_constant(lowering, POINTER_SCALAR, 0);
}

static const Layout *pointee_of(Lowering *lowering, const Layout *layout)
{
    if (layout->kind != LAYOUT_RECORD)
        return layout_element(lowering, layout);
    const Layout *first = layout_template_type(lowering, layout, 0);
    if (!text_ends_with(layout->name, "normal_iterator"))
        return first->kind == LAYOUT_ARRAY && !first->count ? layout_element(lowering, first) : first;
    return first->kind == LAYOUT_RECORD ? layout_template_type(lowering, first, 0)
                                        : layout_element(lowering, first);
}

bool compare_pointers(ModelCall *use, Register left)
{
    Lowering *lowering = use->lowering;
    if (use->count != 1 || !is_method(use, "operator== operator!= operator< operator> operator<= operator>="))
        return false;
    Register right = pointer_within(lowering, use->arguments[0], use->call->location);
    bool is_swapped = is_method(use, "operator> operator<=");
    Register test = emit_binary(lowering, is_method(use, "operator== operator!=") ? OP_EQUAL : OP_LESS,
                                BOOL_SCALAR, is_swapped ? right : left, is_swapped ? left : right);
    return yield_value(use, is_method(use, "operator!= operator<= operator>=")
                                ? emit_unary(lowering, OP_NOT, BOOL_SCALAR, test)
                                : test);
}

// What iterators and smart pointers have in common.
static bool follow_pointer(ModelCall *use)
{
    Lowering *lowering = use->lowering;
    Register pointer = emit_load(lowering, POINTER_SCALAR, use->object.reg, use->call->location);
    if (use->count == 0 && is_method(use, "operator* operator-> operator& get"))
        return yield_address(use, pointer);
    if (use->count == 1 && is_method(use, "operator[]"))
        return yield_address(use, emit_element(lowering, pointer, call_value(lowering, use->call, 1, 0),
                                               pointee_of(lowering, use->object.layout)->size));
    if (text_equal(use->method, "operator bool") && use->model != MODEL_DEVICE_REFERENCE)
        return yield_value(use, emit_convert(lowering, pointer, BOOL_SCALAR));
    return use->model != MODEL_DEVICE_REFERENCE && compare_pointers(use, pointer);
}

static bool move_iterator(ModelCall *use)
{
    Lowering *lowering = use->lowering;
    const Location *location = use->call->location;
    int64_t size = pointee_of(lowering, use->object.layout)->size;
    Register pointer = emit_load(lowering, POINTER_SCALAR, use->object.reg, location);
    if (use->count == 1 && model_of(lowering, use->call->written.items[1]) == MODEL_ITERATOR) {
        Register other = emit_load(lowering, POINTER_SCALAR, use->arguments[0].reg, location);
        Register bytes = emit_binary(lowering, OP_SUBTRACT, LONG_SCALAR, pointer, other);
        int64_t divisor = is_method(use, "distance") ? -size : size;
        return yield_value(use, emit_binary(lowering, OP_DIVIDE, LONG_SCALAR, bytes,
                                            emit_constant(lowering, LONG_SCALAR, divisor)));
    }
    bool is_step = is_method(use, "operator++ operator--");
    Register distance =
        is_step ? emit_constant(lowering, LONG_SCALAR, 1) : call_value(lowering, use->call, 1, 1);
    Register moved = emit_element(lowering, pointer, distance,
                                  is_method(use, "operator- operator-- operator-= prev") ? -size : size);
    if (!is_step && !is_method(use, "operator+= operator-="))
        return yield_address(use, moved);
    emit_store(lowering, POINTER_SCALAR, use->object.reg, moved, location);
    return use->call->result->is_reference || yield_address(use, pointer);
}

bool lower_iterator_call(ModelCall *use)
{
    Lowering *lowering = use->lowering;
    if (use->call->is_constructor || (use->model == MODEL_ITERATOR && is_method(use, "operator="))) {
        Register pointer = use->count > 0 ? pointer_within(lowering, use->arguments[0], use->call->location)
                                          : null_pointer(lowering);
        emit_store(lowering, POINTER_SCALAR, use->object.reg, pointer, use->call->location);
        return true;
    }
    if (use->model == MODEL_ITERATOR &&
        is_method(use, "operator+ operator- operator++ operator-- operator+= operator-= next prev distance"))
        return move_iterator(use);
    return (use->model == MODEL_ITERATOR || is_method(use, "operator&")) && follow_pointer(use);
}

typedef struct {
    const char *name;
    CXCursor found;
} NameSearch;

static enum CXVisitorResult match_name(CXCursor method, CXClientData data)
{
    NameSearch *search = data;
    CXString name = clang_getCursorSpelling(method);
    // Of a template's overloads, only those that were used have a body.
    if (text_equal(clang_getCString(name), search->name) &&
        (clang_Cursor_isNull(search->found) || !clang_Cursor_isNull(clang_getCursorDefinition(method))))
        search->found = method;
    clang_disposeString(name);
    return CXVisit_Continue;
}

static CXCursor method_named(const Layout *layout, const char *name)
{
    NameSearch search = {name, clang_getNullCursor()};
    if (layout->type.kind == CXType_Record)
        clang_visitCXXMethods(layout->type, match_name, &search);
    return search.found;
}

static Call method_call(Lowering *lowering, CXCursor method, const Location *location)
{
    bool is_known = !clang_Cursor_isNull(method);
    return (Call){.cursor = clang_getNullCursor(),
                  .declaration = method,
                  .name = "",
                  .location = location,
                  .result =
                      is_known ? layout_of(lowering, clang_getCursorResultType(method)) : lowering->integer,
                  .destination = NO_REGISTER,
                  .target = NO_REGISTER};
}

// Prepares a call of one of the project's own methods; returns NULL if its body is out of sight.
static Function *start_method_call(Lowering *lowering, Operand object, const char *name, Call *call)
{
    CXCursor method = object.layout->is_library ? clang_getNullCursor() : method_named(object.layout, name);
    Function *function = clang_Cursor_isNull(method) ? NULL : request_function(lowering, method);
    if (!function)
        return NULL;
    *call = method_call(lowering, method, call->location);
    call->name = function->name;
    call->has_object = true;
    call_add_argument(lowering, call, object, object.layout);
    return function;
}

bool own_container_range(Lowering *lowering, Operand container, Register *first, Register *count)
{
    Call begin = {0}, end = {0};
    Function *functions[] = {start_method_call(lowering, container, "begin", &begin),
                             start_method_call(lowering, container, "end", &end)};
    if (!functions[0] || !functions[1] ||
        (begin.result->type.kind != CXType_Pointer && model_of(lowering, begin.result) != MODEL_ITERATOR))
        return false;
    *first = pointer_within(lowering, emit_call(lowering, &begin, functions[0]), NULL);
    Register last = pointer_within(lowering, emit_call(lowering, &end, functions[1]), NULL);
    *count = emit_binary(lowering, OP_DIVIDE, LONG_SCALAR,
                         emit_binary(lowering, OP_SUBTRACT, LONG_SCALAR, last, *first),
                         emit_constant(lowering, LONG_SCALAR, pointee_of(lowering, begin.result)->size));
    return true;
}

bool lower_function_object_call(ModelCall *use)
{
    Lowering *lowering = use->lowering;
    Call *call = use->call;
    if (is_method(use, "operator()")) {
        Call inner = method_call(lowering, call->declaration, call->location);
        inner.destination = call->destination;
        inner.target = emit_load(lowering, POINTER_SCALAR, use->object.reg, call->location);
        for (size_t i = 0; i < use->count; i++)
            call_add_argument(lowering, &inner, use->arguments[i], call->written.items[i + 1]);
        use->result = emit_call(lowering, &inner, NULL);
        return true;
    }
    if (text_equal(use->method, "operator bool"))
        return follow_pointer(use);
    if (use->count != 1 || use->arguments[0].layout->scalar.kind != SCALAR_POINTER ||
        !(call->is_constructor || is_method(use, "operator=")))
        return false;
    emit_store(lowering, POINTER_SCALAR, use->object.reg,
               operand_value(lowering, use->arguments[0], call->location), call->location);
    return true;
}

// std::for_each as the loop that it is, so that its lambda is inlined.
bool lower_for_each(ModelCall *use)
{
    Lowering *lowering = use->lowering;
    const Call *call = use->call;
    if (!text_equal(call->name, "std::for_each") || call->arguments.count != 3 ||
        call->arguments.items[2].layout->scalar.kind != SCALAR_POINTER)
        return false;
    const Layout *iterator = call->arguments.items[0].layout;
    if (iterator->scalar.kind != SCALAR_POINTER && model_of(lowering, iterator) != MODEL_ITERATOR)
        return false;
    const Layout *element = pointee_of(lowering, iterator);
    Register position = make_temporary(lowering, lowering->integer).reg;
    Register end = pointer_within(lowering, call->arguments.items[1], NULL);
    Call each =
        method_call(lowering, method_named(call->arguments.items[2].layout, "operator()"), call->location);
    each.target = call_value(lowering, call, 2, 0);
    emit_store(lowering, POINTER_SCALAR, position, pointer_within(lowering, call->arguments.items[0], NULL),
               NULL);
    int header = new_block(lowering), inside = new_block(lowering), done = new_block(lowering);
    emit_enter(lowering, header);
    Register at = emit_load(lowering, POINTER_SCALAR, position, NULL);
    emit_branch(lowering, emit_binary(lowering, OP_LESS, BOOL_SCALAR, at, end), inside, done, call->location);
    lowering->body.block = inside;
    call_add_argument(lowering, &each, make_place(at, element), element);
    emit_call(lowering, &each, NULL);
    emit_store(lowering, POINTER_SCALAR, position, emit_offset(lowering, at, element->size), NULL);
    emit_enter(lowering, header);
    lowering->body.block = done;
    return yield_value(use, each.target);
}

// A project's own deleter is called, since it may wait first or not free at all.
static bool call_deleter(Lowering *lowering, const Layout *deleter, Register pointer,
                         const Location *location)
{
    Call call = {.location = location};
    Function *function =
        deleter->kind == LAYOUT_RECORD
            ? start_method_call(lowering, make_temporary(lowering, deleter), "operator()", &call)
            : NULL;
    const Layout *parameter = function ? call_parameter(lowering, &call, 1) : NULL;
    if (!parameter)
        return false;
    parameter = layout_referred(lowering, parameter);
    call_add_argument(lowering, &call, make_value(pointer, parameter), parameter);
    emit_call(lowering, &call, function);
    return true;
}

// A deleter that is not called here, such as a lambda, still shows whether it waits before it frees.
static bool waits_first(const Layout *deleter)
{
    return find_cuda_call(method_named(deleter, "operator()"), ACTION_WAIT) != NULL;
}

// The name of the library's function that a local owner was given as its deleter.
static void **deleter_name_of(Lowering *lowering, Operand owner)
{
    static const char key = 0;
    const Variable *variable = lowering->body.function->instructions.items[owner.reg].variable;
    return variable ? map_pair_slot(lowering->arena, &lowering->declarations, variable, &key) : NULL;
}

static void note_deleter(ModelCall *use)
{
    void **slot =
        use->call->is_constructor && use->count == 2 ? deleter_name_of(use->lowering, use->object) : NULL;
    CXCursor argument = clang_Cursor_getArgument(use->call->cursor, 1);
    if (!slot || clang_Cursor_isNull(argument))
        return;
    argument = cursor_strip(use->lowering, argument);
    CursorList inner = cursor_operands(use->lowering, argument);
    CXCursor function = clang_getCursorReferenced(argument.kind == CXCursor_UnaryOperator && inner.count == 1
                                                      ? cursor_strip(use->lowering, inner.items[0])
                                                      : argument);
    const char *name =
        function.kind == CXCursor_FunctionDecl ? cursor_qualified_name(use->lowering, function) : NULL;
    *slot = host_call_uses_cuda(name) ? (void *)name : NULL;
}

void release_owner(Lowering *lowering, Operand owner, const Location *location)
{
    bool is_unique = model_of(lowering, owner.layout) == MODEL_UNIQUE;
    Register pointer = emit_load(lowering, POINTER_SCALAR,
                                 emit_offset(lowering, owner.reg, is_unique ? 0 : SECOND_WORD), location);
    const Layout *deleter = layout_template_type(lowering, owner.layout, 1),
                 *pointee = pointee_of(lowering, owner.layout);
    int owns = new_block(lowering), done = new_block(lowering);
    emit_branch(lowering, emit_convert(lowering, pointer, BOOL_SCALAR), owns, done, location);
    lowering->body.block = owns;
    bool deletes = text_equal(deleter->name, "std::default_delete");
    // A class may own one of its own kind, as the nodes of a list do.
    if ((deletes || !is_unique) && lowering->body.owner_depth < 2) {
        lowering->body.owner_depth++;
        lower_destroy(lowering, make_place(pointer, pointee), location);
        lowering->body.owner_depth--;
    }
    void **named = deleter_name_of(lowering, owner);
    if (named && *named)
        emit_named_call(lowering, *named, INT_SCALAR, &pointer, 1, false, location);
    else if (!call_deleter(lowering, deleter, pointer, location) && !waits_first(deleter))
        emit_named_call(lowering, deletes ? "operator delete" : "std::allocator_traits::deallocate",
                        VOID_SCALAR, &pointer, 1, false, location);
    emit_enter(lowering, done);
}

static void hold(ModelCall *use, Operand owner, Register pointer, Register owned)
{
    emit_store(use->lowering, POINTER_SCALAR, owner.reg, pointer, use->call->location);
    if (model_of(use->lowering, owner.layout) == MODEL_SHARED)
        emit_store(use->lowering, POINTER_SCALAR, emit_offset(use->lowering, owner.reg, SECOND_WORD), owned,
                   use->call->location);
}

// Once a shared pointer has been copied, no one owner is known to be the last.
static bool adopt(ModelCall *use)
{
    Lowering *lowering = use->lowering;
    const Location *location = use->call->location;
    LibraryModel given = use->count > 0 ? model_of(lowering, use->arguments[0].layout) : MODEL_NONE;
    Register pointer =
        use->count > 0 ? pointer_within(lowering, use->arguments[0], location) : null_pointer(lowering);
    Register owned =
        use->count > 1 && waits_first(use->arguments[1].layout) ? null_pointer(lowering) : pointer;
    if (given == MODEL_SHARED)
        owned = takes_over(use, 0)
                    ? emit_load(lowering, POINTER_SCALAR,
                                emit_offset(lowering, use->arguments[0].reg, SECOND_WORD), location)
                    : null_pointer(lowering);
    if (given == MODEL_SHARED && !takes_over(use, 0))
        hold(use, use->arguments[0], pointer, owned);
    else if (given != MODEL_NONE)
        forget_ownership(lowering, use->arguments[0]);
    if (!use->call->is_constructor)
        release_owner(lowering, use->object, location);
    hold(use, use->object, pointer, owned);
    note_deleter(use);
    return true;
}

bool lower_owner_call(ModelCall *use)
{
    if (use->call->is_constructor || is_method(use, "operator= reset"))
        return adopt(use);
    if (!is_method(use, "release"))
        return follow_pointer(use);
    Register pointer = pointer_within(use->lowering, use->object, use->call->location);
    forget_ownership(use->lowering, use->object);
    return yield_value(use, pointer);
}

typedef struct {
    size_t argument_count;
    CXCursor found;
    int matches;
} ConstructorSearch;

static enum CXVisitorResult find_constructor(CXCursor method, CXClientData data)
{
    ConstructorSearch *search = data;
    if (method.kind == CXCursor_Constructor && !clang_CXXConstructor_isCopyConstructor(method) &&
        !clang_CXXConstructor_isMoveConstructor(method) &&
        (size_t)clang_Cursor_getNumArguments(method) == search->argument_count) {
        search->found = method;
        search->matches++;
    }
    return CXVisit_Continue;
}

// The constructor is chosen by its number of parameters. If that is not enough, the object stays unknown.
static void construct_pointee(ModelCall *use, Operand object)
{
    Lowering *lowering = use->lowering;
    ConstructorSearch search = {use->call->arguments.count, clang_getNullCursor(), 0};
    if (object.layout->kind != LAYOUT_RECORD || object.layout->is_library)
        return;
    clang_visitCXXMethods(object.layout->type, find_constructor, &search);
    Function *function = search.matches == 1 && !clang_CXXMethod_isDefaulted(search.found)
                             ? request_function(lowering, search.found)
                             : NULL;
    Call call = *use->call;
    call.cursor = clang_getNullCursor();
    call.declaration = function ? search.found : call.cursor;
    call.name = object.layout->name;
    call.is_constructor = true;
    call.is_library = false;
    call.result = object.layout;
    call.destination = object.reg;
    if (function || call.arguments.count > 0)
        emit_call(lowering, &call, function);
    else
        lower_default_members(lowering, object, NULL);
}

bool lower_make_owner(ModelCall *use)
{
    Lowering *lowering = use->lowering;
    if (!model_of(lowering, use->call->result) ||
        !is_method(use, "make_unique make_shared make_unique_for_overwrite"))
        return false;
    Register pointer =
        emit_named_call(lowering, "operator new", POINTER_SCALAR, NULL, 0, false, use->call->location);
    const Layout *pointee = layout_template_type(lowering, use->call->result, 0);
    construct_pointee(use, make_place(pointer, pointee));
    use->result = call_destination(lowering, use->call);
    hold(use, use->result, pointer, pointer);
    return true;
}
