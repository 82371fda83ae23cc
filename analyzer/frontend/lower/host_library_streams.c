// Classes that stand for a stream, an event, a Thrust policy or a stream-ordered buffer, as the handles and
// pointers that they hold. PyTorch's current stream is a variable, which its guards save and restore.
#include "cuda/host_calls.h"
#include "frontend/lower/host_library.h"
#include "frontend/lower/host_library_models.h"

void add_host_argument(Lowering *lowering, HostArguments *arguments, Register value, Passing passing)
{
    passing.type = passing.type ? passing.type : "";
    VECTOR_PUSH(lowering->scratch, arguments->values, value);
    VECTOR_PUSH(lowering->arena, arguments->passing, passing);
}

Register emit_host_call(Lowering *lowering, const char *name, Scalar result, const HostArguments *arguments,
                        const Location *location)
{
    Callee *callee = ARENA_NEW(lowering->arena, Callee);
    *callee = (Callee){.name = name,
                       .is_library = true,
                       .uses_cuda = host_call_uses_cuda(name),
                       .passing = arguments->passing.items};
    return emit(lowering,
                (Instruction){.opcode = CODE_CALL, .type = result, .callee = callee, .location = location},
                arguments->values.items, arguments->values.count);
}

static Register current_stream_place(Lowering *lowering)
{
    static const char key = 0;
    void **slot = map_pair_slot(lowering->arena, &lowering->declarations, NULL, &key);
    if (!*slot) {
        Variable variable = {.name = CURRENT_STREAM,
                             .linkage = CURRENT_STREAM,
                             .storage = STORAGE_STATIC,
                             .size = POINTER_SCALAR.size};
        *slot = arena_copy(lowering->arena, &variable, sizeof variable);
    }
    return emit_address(lowering, *slot);
}

Register current_stream(Lowering *lowering)
{
    return emit_load(lowering, POINTER_SCALAR, current_stream_place(lowering), NULL);
}

static void set_current_stream(Lowering *lowering, Register stream)
{
    emit_store(lowering, POINTER_SCALAR, current_stream_place(lowering), stream, NULL);
}

static bool is_stream_argument(Lowering *lowering, Operand argument)
{
    HostType type = host_type_of(lowering, argument.layout);
    return type == HOST_TYPE_STREAM || type == HOST_TYPE_STREAM_OBJECT;
}

// The index of the call's last argument that is a stream, or -1.
static int stream_argument(Lowering *lowering, const Call *call)
{
    int index = (int)call->arguments.count - 1;
    while (index >= 0 && !is_stream_argument(lowering, call->arguments.items[index]))
        index--;
    return index;
}

static Register stream_at(Lowering *lowering, const Call *call, int index)
{
    return index < 0 ? emit_constant(lowering, POINTER_SCALAR, 0)
                     : pointer_within(lowering, call->arguments.items[index], call->location);
}

// A method's object is its first argument.
static const char *argument_text(Lowering *lowering, const Call *call, int index)
{
    CXCursor cursor = clang_Cursor_getArgument(call->cursor, (unsigned)(index - call->has_object));
    return index < call->has_object ? NULL : argument_source(lowering, call->cursor, cursor);
}

static void add_stream(Lowering *lowering, HostArguments *arguments, const Call *call, int index)
{
    add_host_argument(lowering, arguments, stream_at(lowering, call, index),
                      (Passing){.kind = HOST_TYPE_STREAM, .source = argument_text(lowering, call, index)});
}

static bool call_row(ModelCall *use, const HostArguments *arguments)
{
    const Call *call = use->call;
    Register value =
        emit_host_call(use->lowering, call->name, call->result->scalar, arguments, call->location);
    use->result = make_unknown(use->lowering, layout_referred(use->lowering, call->result), value, NULL);
    return true;
}

bool lower_stream_call(ModelCall *use)
{
    Lowering *lowering = use->lowering;
    const Call *call = use->call;
    if (call->is_constructor || is_method(use, "operator=")) {
        Register stream = use->count > 0
                              ? pointer_within(lowering, use->arguments[use->count - 1], call->location)
                              : emit_constant(lowering, POINTER_SCALAR, 0);
        emit_store(lowering, POINTER_SCALAR, use->object.reg, stream, call->location);
        return true;
    }
    Register stream = pointer_within(lowering, use->object, call->location);
    HostType result = host_type_of(lowering, call->result);
    if (result == HOST_TYPE_STREAM || result == HOST_TYPE_STREAM_OBJECT)
        return yield_address(use, stream);
    if (is_method(use, "is_default"))
        return yield_value(use, emit_binary(lowering, OP_EQUAL, BOOL_SCALAR, stream,
                                            emit_constant(lowering, POINTER_SCALAR, 0)));
    if (!host_row(lowering, call->name))
        return compare_pointers(use, stream);
    HostArguments arguments = {0};
    add_stream(lowering, &arguments, call, 0);
    return call_row(use, &arguments);
}

static bool lower_event_call(ModelCall *use)
{
    Lowering *lowering = use->lowering;
    const Call *call = use->call;
    Register event = operand_address(lowering, call->arguments.items[0]);
    if (host_type_of(lowering, call->result) == HOST_TYPE_EVENT)
        return yield_address(use, event);
    if (!host_row(lowering, call->name))
        return false;
    HostArguments arguments = {0};
    add_host_argument(lowering, &arguments, event, (Passing){.kind = HOST_TYPE_EVENT});
    if (call->arguments.count > 1)
        add_stream(lowering, &arguments, call, 1);
    else if (is_method(use, "record"))
        add_host_argument(lowering, &arguments, current_stream(lowering),
                          (Passing){.kind = HOST_TYPE_STREAM});
    return call_row(use, &arguments);
}

static void exchange_capture_mode(Lowering *lowering, Register mode, const Location *location)
{
    Register operands[] = {emit_constant(lowering, POINTER_SCALAR, 0), mode};
    emit_named_call(lowering, "cudaThreadExchangeStreamCaptureMode", INT_SCALAR, operands, 2, false,
                    location);
}

static bool is_stream_guard(const Layout *layout)
{
    return is_one_of(layout->name, "c10::cuda::CUDAStreamGuard c10::cuda::OptionalCUDAStreamGuard");
}

static bool is_mode_guard(const Layout *layout)
{
    return text_equal(layout->name, "c10::cuda::CUDAStreamCaptureModeGuard");
}

static bool lower_guard_call(ModelCall *use)
{
    Lowering *lowering = use->lowering;
    Call *call = use->call;
    if (call->is_constructor && is_mode_guard(call->result)) {
        exchange_capture_mode(lowering, call_value(lowering, call, 0, 0), call->location);
        use->result = call_destination(lowering, call);
        return true;
    }
    bool is_entry = call->is_constructor && is_stream_guard(call->result);
    bool is_change = text_equal(call->name, "c10::cuda::setCurrentCUDAStream") ||
                     (call->has_object && is_stream_guard(call->arguments.items[0].layout) &&
                      is_method(use, "reset_stream"));
    if (!is_entry && !is_change)
        return false;
    use->result = is_entry ? call_destination(lowering, call)
                           : make_value(emit_constant(lowering, INT_SCALAR, 0), lowering->integer);
    if (is_entry)
        emit_store(lowering, POINTER_SCALAR, use->result.reg, current_stream(lowering), NULL);
    if (call->arguments.count > call->has_object)
        set_current_stream(lowering, pointer_within(lowering, VECTOR_LAST(call->arguments), NULL));
    return true;
}

static bool lower_stream_getter(ModelCall *use)
{
    Lowering *lowering = use->lowering;
    Call *call = use->call;
    if (text_equal(call->name, "c10::cuda::getCurrentCUDAStream")) {
        offer_current_stream(lowering, call->location);
        return yield_address(use, current_stream(lowering));
    }
    if (text_equal(call->name, "c10::cuda::getDefaultCUDAStream"))
        return yield_address(use, emit_constant(lowering, POINTER_SCALAR, NAMED_DEFAULT_STREAM));
    if (text_equal(call->name, "c10::cuda::getStreamFromExternal"))
        return yield_address(use, call_value(lowering, call, 0, 0));
    if (text_equal(call->name, "c10::cuda::getStreamFromPool"))
        return yield_address(
            use, emit_named_call(lowering, call->name, POINTER_SCALAR, NULL, 0, false, call->location));
    if (!is_one_of(call->name,
                   ".get_stream .getStream .stream .cuda_stream raft::resource::get_cuda_stream") ||
        call->arguments.count != 1)
        return false;
    // With the header missing, the library's name for the accessor is all that shows a stream.
    Register holder = operand_address(lowering, call->arguments.items[0]);
    Register stream = emit_opaque(lowering, POINTER_SCALAR, OFFERED_STREAM, &holder, 1);
    const char *text = cursor_source(lowering, call->cursor);
    offer_stream(lowering, stream, STREAM_FROM_MEMBER, *text == '<' ? NULL : text, call->location);
    return yield_address(use, stream);
}

// With the headers missing, a device-level operator is known by its namespace. `run(x)` is left alone where x
// is of an unknown type, since it may be the stream.
static void name_cutlass_run(ModelCall *use)
{
    const Call *call = use->call;
    const Layout *object = call->has_object ? call->arguments.items[0].layout : NULL;
    if (!object || !object->is_unknown || !is_method(use, "run operator()") ||
        (call->arguments.count == 2 && is_method(use, "run") && call->arguments.items[1].layout->is_unknown))
        return;
    CXCursor declaration = clang_getTypeDeclaration(object->type);
    const char *name =
        clang_isDeclaration(declaration.kind) ? cursor_qualified_name(use->lowering, declaration) : "";
    if (text_starts_with(name, "cutlass::gemm::device::") ||
        text_starts_with(name, "cutlass::conv::device::"))
        use->call->name = CUTLASS_RUN;
}

bool lower_stream_function(ModelCall *use)
{
    Lowering *lowering = use->lowering;
    Call *call = use->call;
    name_cutlass_run(use);
    if (call->has_object && text_ends_with(call->arguments.items[0].layout->name, "::cuda::CUDAEvent"))
        return lower_event_call(use);
    // A value of an unknown type that turns into a stream is that stream.
    if (call->declaration.kind == CXCursor_ConversionFunction &&
        call->arguments.items[0].layout->is_unknown && model_of(lowering, call->result) == MODEL_STREAM)
        return yield_address(use, call_value(lowering, call, 0, 0));
    if (call->is_constructor && text_starts_with(call->result->name, "rmm::exec_policy") &&
        (call->arguments.count == 0 || stream_argument(lowering, call) >= 0))
        return yield_address(use, stream_at(lowering, call, stream_argument(lowering, call)));
    if (call->is_constructor && text_equal(call->result->name, "rmm::cuda_stream"))
        return yield_address(
            use, emit_named_call(lowering, call->name, POINTER_SCALAR, NULL, 0, false, call->location));
    return lower_guard_call(use) || lower_stream_getter(use);
}

static Register buffer_word(Lowering *lowering, Operand buffer, int64_t offset)
{
    return emit_load(lowering, offset == SECOND_WORD ? LONG_SCALAR : POINTER_SCALAR,
                     emit_offset(lowering, buffer.reg, offset), NULL);
}

static bool construct_buffer(ModelCall *use)
{
    Lowering *lowering = use->lowering;
    const Call *call = use->call;
    int index = stream_argument(lowering, call);
    if (index < 0)
        return false;
    HostArguments arguments = {0};
    add_stream(lowering, &arguments, call, index);
    bool is_sized = index == 1 && use->arguments[0].layout->kind == LAYOUT_SCALAR &&
                    !text_equal(use->object.layout->name, "rmm::device_scalar");
    // An empty buffer allocates nothing, and gets its stream when it is resized.
    int64_t count = 1;
    CXCursor size = clang_Cursor_getArgument(call->cursor, 0);
    if (is_sized && !clang_Cursor_isNull(size) && cursor_constant(lowering, size, &count) && count == 0)
        return false;
    Register memory = emit_host_call(lowering, "rmm::device_buffer::allocate_async", POINTER_SCALAR,
                                     &arguments, call->location);
    emit_store(lowering, POINTER_SCALAR, use->object.reg, memory, call->location);
    emit_store(lowering, LONG_SCALAR, emit_offset(lowering, use->object.reg, SECOND_WORD),
               is_sized ? call_value(lowering, call, 0, 0)
                        : emit_opaque(lowering, LONG_SCALAR, "<size>", &memory, 1),
               NULL);
    emit_store(lowering, POINTER_SCALAR, emit_offset(lowering, use->object.reg, THIRD_WORD),
               arguments.values.items[0], NULL);
    return true;
}

bool lower_buffer_call(ModelCall *use)
{
    Lowering *lowering = use->lowering;
    const Call *call = use->call;
    if (call->is_constructor)
        return construct_buffer(use);
    if (is_method(use, "stream"))
        return yield_address(use, buffer_word(lowering, use->object, THIRD_WORD));
    if (is_method(use, "size") && call->has_object)
        return yield_value(use, buffer_word(lowering, use->object, SECOND_WORD));
    bool has_row = host_row(lowering, call->name) != NULL;
    if (!has_row && !is_method(use, "data begin cbegin end cend element_ptr"))
        return false;
    Register address = buffer_word(lowering, use->object, 0);
    int64_t size = layout_template_type(lowering, use->object.layout, 0)->size;
    if (is_method(use, "end cend"))
        address = emit_element(lowering, address, buffer_word(lowering, use->object, SECOND_WORD), size);
    else if (is_method(use, "element_ptr element set_element"))
        address = emit_element(lowering, address, call_value(lowering, call, 1, 0), size);
    if (!has_row)
        return yield_address(use, address);
    HostArguments arguments = {0};
    add_host_argument(lowering, &arguments, address, (Passing){.kind = HOST_TYPE_POINTER});
    add_stream(lowering, &arguments, call, stream_argument(lowering, call));
    return call_row(use, &arguments);
}

void release_stream_object(Lowering *lowering, Operand object, const Location *location)
{
    if (is_stream_guard(object.layout)) {
        set_current_stream(lowering, emit_load(lowering, POINTER_SCALAR, object.reg, NULL));
    } else if (is_mode_guard(object.layout)) {
        exchange_capture_mode(lowering, emit_symbol(lowering, INT_SCALAR, "<earlier mode>"), location);
    } else if (model_of(lowering, object.layout) == MODEL_STREAM_BUFFER) {
        Register operands[] = {buffer_word(lowering, object, 0), buffer_word(lowering, object, THIRD_WORD)};
        emit_named_call(lowering, "rmm::device_buffer::deallocate_async", VOID_SCALAR, operands, 2, false,
                        location);
    }
}

void pass_stream_object(Lowering *lowering, const Call *call)
{
    for (size_t i = call->arguments.count; i-- > 0;) {
        const Layout *parameter = call_parameter(lowering, call, i);
        bool is_by_address =
            model_of(lowering, call->arguments.items[i].layout) == MODEL_STREAM ||
            (parameter && parameter->is_reference && !parsed_is_invented(lowering->unit, call->declaration) &&
             host_type_of(lowering, parameter) == HOST_TYPE_STREAM);
        bool is_unknown = i + 1 == call->arguments.count && i >= call->has_object &&
                          call->arguments.items[i].is_place && call->arguments.items[i].layout->is_unknown &&
                          call->arguments.items[i].layout->type.kind == CXType_Record;
        if (!is_by_address && !is_unknown)
            continue;
        HostArguments arguments = {0};
        add_stream(lowering, &arguments, call, (int)i);
        arguments.passing.items[0].kind = is_by_address ? HOST_TYPE_STREAM : HOST_TYPE_UNKNOWN;
        emit_host_call(lowering, PASSED_STREAM, VOID_SCALAR, &arguments, call->location);
        return;
    }
}
