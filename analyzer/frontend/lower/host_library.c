// Lowers calls into the STL, Thrust and CUDA's structures so that the host analysis sees only pointers. The
// classes are known by their qualified names, which are the same in the real headers and the stand-ins.
#include "frontend/lower/host_library.h"

#include <string.h>

#include "frontend/lower/host_library_models.h"

static const struct {
    const char *name;
    LibraryModel model;
} models[] = {
    {"std::vector", MODEL_VECTOR},
    {"thrust::host_vector", MODEL_VECTOR},
    {"thrust::detail::vector_base", MODEL_VECTOR},
    {"std::basic_string", MODEL_STRING},
    {"thrust::device_vector", MODEL_DEVICE_VECTOR},
    {"std::span", MODEL_VIEW},
    {"cuda::std::span", MODEL_VIEW},
    {"std::initializer_list", MODEL_VIEW},
    {"std::array", MODEL_ARRAY},
    {"cuda::std::array", MODEL_ARRAY},
    {"std::function", MODEL_FUNCTION},
    {"std::unique_ptr", MODEL_UNIQUE},
    {"std::shared_ptr", MODEL_SHARED},
    {"std::__shared_ptr", MODEL_SHARED},
    {"std::__shared_ptr_access", MODEL_SHARED},
    {"__gnu_cxx::__normal_iterator", MODEL_ITERATOR},
    {"thrust::detail::normal_iterator", MODEL_ITERATOR},
    {"thrust::device_ptr", MODEL_ITERATOR},
    {"thrust::pointer", MODEL_ITERATOR},
    {"thrust::device_reference", MODEL_DEVICE_REFERENCE},
    {"thrust::reference", MODEL_DEVICE_REFERENCE},
    {"thrust::cuda_cub::execute_on_stream", MODEL_POLICY},
    {"thrust::cuda_cub::execute_on_stream_nosync", MODEL_POLICY},
    {"thrust::detail::execute_with_allocator", MODEL_POLICY},
    {"rmm::exec_policy", MODEL_POLICY},
    {"rmm::exec_policy_nosync", MODEL_POLICY},
    {"c10::Stream", MODEL_STREAM},
    {"c10::cuda::CUDAStream", MODEL_STREAM},
    {"cuda::stream_ref", MODEL_STREAM},
    {"rmm::cuda_stream", MODEL_STREAM},
    {"rmm::cuda_stream_view", MODEL_STREAM},
    {"rmm::device_buffer", MODEL_STREAM_BUFFER},
    {"rmm::device_scalar", MODEL_STREAM_BUFFER},
    {"rmm::device_uvector", MODEL_STREAM_BUFFER},
    {"at::Tensor", MODEL_TENSOR},
    {"at::TensorBase", MODEL_TENSOR},
    {"c10::Device", MODEL_PLACE},
    {"c10::TensorOptions", MODEL_PLACE},
};

LibraryModel model_of(Lowering *lowering, const Layout *layout)
{
    if (!layout->is_library || layout->kind != LAYOUT_RECORD)
        return MODEL_NONE;
    LibraryModel model = MODEL_NONE;
    for (size_t i = 0; i < COUNT_OF(models) && !model; i++)
        model = text_equal(layout->name, models[i].name) ? models[i].model : MODEL_NONE;
    if (model == MODEL_VECTOR &&
        text_equal(layout_template_type(lowering, layout, 1)->name, "thrust::device_allocator"))
        return MODEL_DEVICE_VECTOR;
    // std::vector<bool> holds bits.
    if (text_equal(layout->name, "std::vector") &&
        layout_template_type(lowering, layout, 0)->scalar.kind == SCALAR_BOOL)
        return MODEL_NONE;
    return model;
}

void host_library_adjust_layout(Lowering *lowering, Layout *layout)
{
    LibraryModel model = model_of(lowering, layout);
    Scalar first = model == MODEL_PLACE ? PLACE_SCALAR : POINTER_SCALAR;
    if (model == MODEL_NONE || model == MODEL_ARRAY || layout->size < first.size)
        return;
    Contents *contents = ARENA_NEW(lowering->arena, Contents);
    VECTOR_PUSH(lowering->arena, contents->fields, (Field){.offset = 0, .type = first});
    if (layout->size > SECOND_WORD &&
        (model <= MODEL_VIEW || model == MODEL_SHARED || model == MODEL_STREAM_BUFFER))
        VECTOR_PUSH(
            lowering->arena, contents->fields,
            (Field){.offset = SECOND_WORD, .type = model == MODEL_SHARED ? POINTER_SCALAR : LONG_SCALAR});
    if (model == MODEL_VECTOR && layout->size > THIRD_WORD)
        VECTOR_PUSH(lowering->arena, contents->fields, (Field){.offset = THIRD_WORD, .type = LONG_SCALAR});
    if (model == MODEL_STREAM_BUFFER)
        VECTOR_PUSH(lowering->arena, contents->fields, (Field){.offset = THIRD_WORD, .type = POINTER_SCALAR});
    layout->contents = contents;
}

typedef struct {
    HostAction action;
    const HostCall *found;
} CallSearch;

static enum CXChildVisitResult match_call(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    CallSearch *search = data;
    if (cursor.kind != CXCursor_DeclRefExpr && cursor.kind != CXCursor_OverloadedDeclRef)
        return CXChildVisit_Recurse;
    CXString name = clang_getCursorSpelling(cursor);
    const HostCall *call =
        host_call_uses_cuda(clang_getCString(name)) ? host_call_named(clang_getCString(name)) : NULL;
    clang_disposeString(name);
    search->found = call && call->action == search->action ? call : NULL;
    return search->found ? CXChildVisit_Break : CXChildVisit_Recurse;
}

const HostCall *find_cuda_call(CXCursor declaration, HostAction action)
{
    CallSearch search = {action, NULL};
    if (!clang_Cursor_isNull(declaration))
        clang_visitChildren(declaration, match_call, &search);
    return search.found;
}

bool is_one_of(const char *name, const char *names)
{
    size_t length = strlen(name);
    for (const char *found = names; length > 0 && (found = strstr(found, name)); found++)
        if ((found == names || found[-1] == ' ') && (found[length] == ' ' || found[length] == '\0'))
            return true;
    return false;
}

bool is_method(const ModelCall *use, const char *names)
{
    return is_one_of(use->method, names);
}

Register pointer_within(Lowering *lowering, Operand operand, const Location *location)
{
    LibraryModel model = model_of(lowering, operand.layout);
    if (model == MODEL_NONE)
        return operand_value(lowering, operand, location);
    return model == MODEL_ARRAY ? operand.reg : emit_load(lowering, POINTER_SCALAR, operand.reg, location);
}

bool yield_address(ModelCall *use, Register address)
{
    const Layout *result = use->call->result;
    if (result->is_reference) {
        use->result = make_place(address, layout_element(use->lowering, result));
    } else if (result->kind == LAYOUT_RECORD) {
        use->result = call_destination(use->lowering, use->call);
        emit_store(use->lowering, POINTER_SCALAR, use->result.reg, address, use->call->location);
    } else {
        use->result = make_value(address, result);
    }
    return true;
}

bool yield_value(ModelCall *use, Register value)
{
    use->result = make_value(value, use->call->result);
    return true;
}

static bool is_rvalue_parameter(Lowering *lowering, const Call *call, size_t index)
{
    const Layout *parameter = call_parameter(lowering, call, index);
    return parameter && parameter->type.kind == CXType_RValueReference;
}

bool takes_over(const ModelCall *use, size_t index)
{
    return is_rvalue_parameter(use->lowering, use->call,
                               (size_t)(use->arguments - use->call->arguments.items) + index);
}

// An object that was moved from frees nothing when it ends.
void forget_ownership(Lowering *lowering, Operand object)
{
    LibraryModel model = model_of(lowering, object.layout);
    if (!object.is_place || object.layout->kind != LAYOUT_RECORD || clang_isPODType(object.layout->type) ||
        (object.layout->is_library && model != MODEL_STREAM_BUFFER &&
         (model == MODEL_NONE || model == MODEL_VIEW || model > MODEL_SHARED)))
        return;
    FOR_EACH (field, layout_contents(lowering, object.layout)->fields)
        if (field->type.kind == SCALAR_POINTER)
            emit_store(lowering, field->type, emit_offset(lowering, object.reg, field->offset),
                       emit_constant(lowering, POINTER_SCALAR, 0), NULL);
}

void host_library_after_call(Lowering *lowering, const Call *call)
{
    bool only_copies = call->is_library && (call->is_constructor || text_ends_with(call->name, "operator="));
    if (lowering->body.function->runs_on_host && !only_copies)
        pass_stream_object(lowering, call);
    for (size_t i = call->has_object; lowering->body.function->runs_on_host && i < call->arguments.count;
         i++) {
        Operand argument = call->arguments.items[i];
        LibraryModel model = model_of(lowering, argument.layout);
        if (model == MODEL_TENSOR) {
            const Layout *holder = call->has_object ? call->arguments.items[0].layout : call->result;
            if (!only_copies || model_of(lowering, holder) != MODEL_TENSOR)
                mark_tensor(lowering, KEPT_TENSOR, argument, call->location);
        } else if (is_rvalue_parameter(lowering, call, i)) {
            forget_ownership(lowering, argument);
        } else if (model == MODEL_SHARED && argument.layout->size > SECOND_WORD) {
            emit_store(lowering, POINTER_SCALAR, emit_offset(lowering, argument.reg, SECOND_WORD),
                       emit_constant(lowering, POINTER_SCALAR, 0), NULL);
        } else if (model >= MODEL_VECTOR && model <= MODEL_VIEW && model != MODEL_DEVICE_VECTOR &&
                   (!call->is_library || text_ends_with(call->name, "operator<<"))) {
            Register first = pointer_within(lowering, argument, call->location);
            emit_named_call(lowering, "std::ranges::for_each", VOID_SCALAR, &first, 1, false, call->location);
        }
    }
}

void host_library_construct(Lowering *lowering, Operand object)
{
    LibraryModel model = model_of(lowering, object.layout);
    if (model == MODEL_VECTOR || model == MODEL_DEVICE_VECTOR)
        construct_container(lowering, object, NO_REGISTER, NULL);
    else if (model == MODEL_UNIQUE || model == MODEL_SHARED)
        forget_ownership(lowering, object);
}

void host_library_destroy(Lowering *lowering, Operand object, const Location *location)
{
    LibraryModel model = model_of(lowering, object.layout);
    if (model == MODEL_VECTOR || model == MODEL_STRING || model == MODEL_DEVICE_VECTOR)
        release_container(lowering, object, location);
    else if (model == MODEL_UNIQUE || model == MODEL_SHARED)
        release_owner(lowering, object, location);
    else if (model == MODEL_TENSOR)
        mark_tensor(lowering, DROPPED_TENSOR, object, location);
    else
        release_stream_object(lowering, object, location);
}

bool host_library_range(Lowering *lowering, Operand container, Register *first, Register *count)
{
    if (!container.layout->is_library && container.layout->kind == LAYOUT_RECORD)
        return own_container_range(lowering, container, first, count);
    return model_of(lowering, container.layout) != MODEL_DEVICE_VECTOR &&
           container_range(lowering, container, first, count);
}

// Functions that only wrap or unwrap a pointer.
static bool lower_conversion(ModelCall *use)
{
    Lowering *lowering = use->lowering;
    const Call *call = use->call;
    if (text_starts_with(call->name, "thrust::") && is_method(use, "on") && call->arguments.count == 2)
        return yield_address(use, call_value(lowering, call, 1, 0));
    if (is_method(use, "operator()") && model_of(lowering, call->result) == MODEL_POLICY)
        return yield_address(use, emit_constant(lowering, POINTER_SCALAR, 0));
    // In an open template nothing else says what this gives.
    static const Layout device_pointer = {.kind = LAYOUT_RECORD,
                                          .scalar = {SCALAR_INTEGER, 4, false},
                                          .size = 8,
                                          .name = "thrust::device_ptr",
                                          .is_library = true};
    if (text_equal(call->name, "thrust::device_pointer_cast") && call->result->is_unknown) {
        Layout *result = arena_copy(lowering->arena, &device_pointer, sizeof device_pointer);
        host_library_adjust_layout(lowering, result);
        use->call->result = result;
    }
    if (!call->has_object && call->arguments.count > 0 &&
        is_method(use, "raw_pointer_cast device_pointer_cast make_cudaPitchedPtr"))
        return yield_address(use, pointer_within(lowering, call->arguments.items[0], call->location));
    return false;
}

static bool lower_modelled_call(ModelCall *use)
{
    Lowering *lowering = use->lowering;
    Call *call = use->call;
    size_t skipped = !call->is_constructor;
    if (call->arguments.count < skipped)
        return false;
    const Layout *layout =
        call->is_constructor ? layout_referred(lowering, call->result) : call->arguments.items[0].layout;
    if (!call->is_constructor && layout->kind == LAYOUT_RECORD && !model_of(lowering, layout))
        layout = call->written.items[0];
    use->model = model_of(lowering, layout);
    bool is_about_object = call->is_constructor || call->has_object ||
                           text_starts_with(use->method, "operator") ||
                           is_method(use, "begin end cbegin cend data size empty distance next prev");
    if (!use->model || !is_about_object)
        return false;
    use->object = call->is_constructor ? call_destination(lowering, call)
                                       : make_place(call->arguments.items[0].reg, layout);
    use->result = use->object;
    use->arguments = call->arguments.items ? call->arguments.items + skipped : NULL;
    use->count = call->arguments.count - skipped;
    if (use->model <= MODEL_ARRAY)
        return lower_container_call(use);
    if (use->model <= MODEL_SHARED)
        return lower_owner_call(use);
    if (use->model == MODEL_FUNCTION)
        return lower_function_object_call(use);
    if (use->model == MODEL_STREAM)
        return lower_stream_call(use);
    if (use->model == MODEL_STREAM_BUFFER)
        return lower_buffer_call(use);
    return (use->model == MODEL_ITERATOR || use->model == MODEL_DEVICE_REFERENCE) && lower_iterator_call(use);
}

// Any use of an element on the device, but taking its address, is a blocking copy.
static void note_device_elements(ModelCall *use)
{
    const Call *call = use->call;
    bool only_refers =
        is_method(use, "operator& raw_reference_cast") ||
        (call->is_constructor && model_of(use->lowering, call->result) == MODEL_DEVICE_REFERENCE);
    for (size_t i = 0; i < call->arguments.count && !only_refers; i++)
        if (model_of(use->lowering, call->written.items[i]) == MODEL_DEVICE_REFERENCE) {
            Register element = emit_load(use->lowering, POINTER_SCALAR, call->arguments.items[i].reg, NULL);
            // The row says that the element is read, so one that is assigned is left out.
            emit_named_call(use->lowering, "thrust::device_reference", VOID_SCALAR, &element,
                            i > 0 || !is_method(use, "operator="), false, call->location);
            return;
        }
}

bool host_library_call(Lowering *lowering, Call *call, Operand *result)
{
    // Repair gives all unknown classes their methods through one base class.
    static const char unknown_class[] = "__tpcheck_opaque::";
    if (text_starts_with(call->name, unknown_class) && !call->is_constructor &&
        !strstr(call->name, "operator"))
        call->name = text_format(lowering->arena, ".%s", call->name + strlen(unknown_class));
    // It declares a function for a macro that stands alone as a statement.
    if (call->arguments.count == 0 && parsed_is_invented(lowering->unit, call->declaration) &&
        text_equal(cursor_source(lowering, call->cursor), call->name))
        call->name = UNKNOWN_MACRO;
    const char *method = strstr(call->name, "operator");
    const char *colon = *call->name == '.' ? call->name : strrchr(call->name, ':');
    ModelCall use = {.lowering = lowering,
                     .call = call,
                     .method = method  ? method
                               : colon ? colon + 1
                                       : call->name};
    if (!lowering->body.function->runs_on_device)
        note_device_elements(&use);
    bool on_host = lowering->body.function->runs_on_host;
    if ((on_host && (lower_stream_function(&use) || lower_tensor_call(&use))) || lower_conversion(&use) ||
        lower_make_owner(&use) || lower_for_each(&use) || lower_modelled_call(&use)) {
        *result = use.result;
        return true;
    }
    const HostCall *row = call->arguments.count > 0 ? host_row(lowering, call->name) : NULL;
    if (row && row->fields) {
        *result = pass_fields(lowering, call, row);
        return true;
    }
    if (row && (row->action == ACTION_ALGORITHM || strpbrk(row->roles, "rwqQ")))
        unwrap_arguments(lowering, call, row);
    return false;
}
