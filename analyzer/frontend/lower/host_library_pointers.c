// Iterators and smart pointers as the pointers that they hold.
#include <string.h>

#include "frontend/lower/host_library_models.h"

static Register null_pointer(Lowering *lowering)
{
    return emit_constant(lowering, POINTER_SCALAR, 0);
}

static const Layout *pointee_of(Lowering *lowering, const Layout *layout)
{
    const Layout *first = template_argument(lowering, layout, 0);
    if (!text_ends_with(layout->name, "normal_iterator"))
        return first->kind == LAYOUT_ARRAY && !first->count ? layout_element(lowering, first) : first;
    return first->kind == LAYOUT_RECORD ? template_argument(lowering, first, 0)
                                        : layout_element(lowering, first);
}

static bool compare_pointers(ModelCall *use, Register left)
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

static enum CXVisitorResult find_call_operator(CXCursor method, CXClientData data)
{
    CXString name = clang_getCursorSpelling(method);
    bool is_found = strcmp(clang_getCString(name), "operator()") == 0;
    clang_disposeString(name);
    if (is_found)
        *(CXCursor *)data = method;
    return is_found ? CXVisit_Break : CXVisit_Continue;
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
    const Layout *element =
        iterator->kind == LAYOUT_RECORD ? pointee_of(lowering, iterator) : layout_element(lowering, iterator);
    Register position = make_temporary(lowering, lowering->integer).reg,
             end = pointer_within(lowering, call->arguments.items[1], NULL);
    Call each = {.cursor = clang_getNullCursor(),
                 .declaration = clang_getNullCursor(),
                 .name = "",
                 .location = call->location,
                 .result = lowering->integer,
                 .destination = NO_REGISTER,
                 .target = call_value(lowering, call, 2, 0)};
    if (call->arguments.items[2].layout->is_closure)
        clang_visitCXXMethods(call->arguments.items[2].layout->type, find_call_operator, &each.declaration);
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
    CXCursor method = clang_getNullCursor();
    if (deleter->kind == LAYOUT_RECORD && !deleter->is_library)
        clang_visitCXXMethods(deleter->type, find_call_operator, &method);
    Function *function = clang_Cursor_isNull(method) ? NULL : request_function(lowering, method);
    if (!function)
        return false;
    Call call = {.cursor = clang_getNullCursor(),
                 .declaration = method,
                 .name = function->name,
                 .location = location,
                 .has_object = true,
                 .result = lowering->integer,
                 .destination = NO_REGISTER,
                 .target = NO_REGISTER};
    call_add_argument(lowering, &call, make_temporary(lowering, deleter), deleter);
    const Layout *parameter = call_parameter(lowering, &call, 1);
    if (!parameter)
        return false;
    parameter = layout_referred(lowering, parameter);
    call_add_argument(lowering, &call, make_value(pointer, parameter), parameter);
    emit_call(lowering, &call, function);
    return true;
}

void release_owner(Lowering *lowering, Operand owner, const Location *location)
{
    bool is_unique = model_of(lowering, owner.layout) == MODEL_UNIQUE;
    Register pointer = emit_load(lowering, POINTER_SCALAR,
                                 emit_offset(lowering, owner.reg, is_unique ? 0 : SECOND_WORD), location);
    const Layout *deleter = template_argument(lowering, owner.layout, 1),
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
    if (!call_deleter(lowering, deleter, pointer, location))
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
    Model given = use->count > 0 ? model_of(lowering, use->arguments[0].layout) : MODEL_NONE;
    Register pointer =
        use->count > 0 ? pointer_within(lowering, use->arguments[0], location) : null_pointer(lowering);
    Register owned = pointer;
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
    const Layout *pointee = template_argument(lowering, use->call->result, 0);
    construct_pointee(use, make_place(pointer, pointee));
    use->result = call_destination(lowering, use->call);
    hold(use, use->result, pointer, pointer);
    return true;
}
