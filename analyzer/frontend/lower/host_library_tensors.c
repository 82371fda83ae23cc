// A PyTorch tensor as the pointer to its data, its options as the place that they name, and its operations as
// calls that take those and the current stream.
#include "frontend/lower/host_library.h"
#include "frontend/lower/host_library_models.h"

static const char same_memory[] =
    "view view_as reshape reshape_as flatten squeeze unsqueeze detach contiguous t "
    "transpose permute expand expand_as data squeeze_ unsqueeze_ transpose_";
static const char part_of_memory[] = "operator[] select slice narrow index as_strided";

void offer_current_stream(Lowering *lowering, const Location *location)
{
    offer_stream(lowering, current_stream(lowering), STREAM_FROM_PYTORCH, CURRENT_STREAM_TEXT, location);
}

void mark_tensor(Lowering *lowering, const char *mark, Operand tensor, const Location *location)
{
    Register data = pointer_within(lowering, tensor, NULL);
    emit_named_call(lowering, mark, VOID_SCALAR, &data, 1, false, location);
}

static Register place_of(Lowering *lowering, Operand operand)
{
    return operand.layout->kind == LAYOUT_RECORD ? emit_load(lowering, PLACE_SCALAR, operand.reg, NULL)
                                                 : operand_value(lowering, operand, NULL);
}

static bool yield_place(ModelCall *use, Register place)
{
    use->result = call_destination(use->lowering, use->call);
    emit_store(use->lowering, PLACE_SCALAR, use->result.reg, place, NULL);
    return true;
}

// Options and devices take their place from the last argument that has one. That of a tensor is unknown.
static bool lower_place(ModelCall *use)
{
    Lowering *lowering = use->lowering;
    const Call *call = use->call;
    Register place = emit_constant(lowering, PLACE_SCALAR, PLACE_UNSPECIFIED);
    Register pinned = emit_constant(lowering, PLACE_SCALAR, PLACE_PINNED);
    bool is_named = false;
    for (size_t i = 0; i < call->arguments.count; i++) {
        Operand argument = call->arguments.items[i];
        HostType type = host_type_of(lowering, argument.layout);
        if (type == HOST_TYPE_DEVICE)
            place = emit_select(lowering, PLACE_SCALAR,
                                emit_binary(lowering, OP_EQUAL, BOOL_SCALAR, place, pinned), pinned,
                                place_of(lowering, argument));
        else if (type == HOST_TYPE_FLAG && is_method(use, "pinned_memory"))
            place = emit_select(lowering, PLACE_SCALAR, call_value(lowering, call, i, 0), pinned, place);
        else if (type == HOST_TYPE_TENSOR ||
                 (i >= call->has_object && is_method(use, "device Device") && !is_named))
            place = emit_symbol(lowering, PLACE_SCALAR, "<device>");
        is_named |= type == HOST_TYPE_DEVICE && i >= call->has_object;
    }
    return yield_place(use, place);
}

static void **wrapped_in(Lowering *lowering, Register wrapper)
{
    const Variable *variable = lowering->body.function->instructions.items[wrapper].variable;
    return variable
               ? map_pair_slot(lowering->arena, &lowering->declarations, variable, lowering->body.function)
               : NULL;
}

// Keeps what the call's result was made from.
static void remember_argument(const ModelCall *use)
{
    void **slot = wrapped_in(use->lowering, use->result.reg);
    if (slot && use->call->arguments.count == 1)
        *slot = arena_copy(use->lowering->arena, &use->call->arguments.items[0], sizeof(Operand));
}

// The stand-in headers take most arguments through one class, which hides their types.
static bool lower_wrapper(ModelCall *use)
{
    use->result = call_destination(use->lowering, use->call);
    remember_argument(use);
    return true;
}

static Operand unwrapped(Lowering *lowering, Operand argument)
{
    void **slot =
        text_equal(argument.layout->name, "at::__operand") ? wrapped_in(lowering, argument.reg) : NULL;
    return slot && *slot ? *(Operand *)*slot : argument;
}

static bool writes_first_argument(const ModelCall *use)
{
    return text_ends_with(use->method, "_") || text_ends_with(use->method, "_out") ||
           is_method(use, "operator+= operator-= operator*= operator/=");
}

static bool lower_operation(ModelCall *use, bool has_row)
{
    Lowering *lowering = use->lowering;
    const Call *call = use->call;
    HostArguments arguments = {0};
    for (size_t i = 0; i < call->arguments.count; i++) {
        Operand argument = unwrapped(lowering, call->arguments.items[i]);
        Passing passing = {.kind = host_type_of(lowering, argument.layout)};
        if (passing.kind == HOST_TYPE_TENSOR) {
            passing.is_written = i == 0 && writes_first_argument(use);
            add_host_argument(lowering, &arguments, pointer_within(lowering, argument, NULL), passing);
        } else if (passing.kind == HOST_TYPE_DEVICE) {
            add_host_argument(lowering, &arguments, place_of(lowering, argument), passing);
        } else if (passing.kind == HOST_TYPE_FLAG) {
            add_host_argument(lowering, &arguments, operand_value(lowering, argument, call->location),
                              passing);
        }
    }
    if (is_method(use, "cpu cuda pin_memory")) {
        int place = is_method(use, "cpu") ? PLACE_CPU : is_method(use, "cuda") ? PLACE_GPU : PLACE_PINNED;
        add_host_argument(lowering, &arguments, emit_constant(lowering, PLACE_SCALAR, place),
                          (Passing){.kind = HOST_TYPE_DEVICE});
    }
    add_host_argument(lowering, &arguments, current_stream(lowering), (Passing){.kind = HOST_TYPE_STREAM});
    const Layout *result = layout_referred(lowering, call->result);
    bool is_new = model_of(lowering, call->result) == MODEL_TENSOR;
    Register value = emit_host_call(lowering, has_row ? call->name : TENSOR_OPERATION,
                                    is_new                          ? POINTER_SCALAR
                                    : result->kind == LAYOUT_SCALAR ? result->scalar
                                                                    : INT_SCALAR,
                                    &arguments, call->location);
    if (is_new)
        return yield_address(use, value);
    bool is_in_place = call->result->is_reference && call->arguments.count > 0;
    use->result = is_in_place ? call->arguments.items[0] : make_unknown(lowering, result, value, NULL);
    return true;
}

// A part starts at an offset that changes with its integer arguments, and is not otherwise known.
static bool lower_part(ModelCall *use, Register data)
{
    Lowering *lowering = use->lowering;
    RegisterList indices = {0};
    for (size_t i = 1; i < use->call->arguments.count; i++) {
        Operand argument = unwrapped(lowering, use->call->arguments.items[i]);
        if (argument.layout->kind == LAYOUT_SCALAR)
            VECTOR_PUSH(lowering->scratch, indices, operand_value(lowering, argument, use->call->location));
    }
    Register offset = indices.count > 0
                          ? emit_opaque(lowering, LONG_SCALAR, "<part>", indices.items, indices.count)
                          : emit_symbol(lowering, LONG_SCALAR, "<part>");
    return yield_address(use, emit_binary(lowering, OP_ADD, POINTER_SCALAR, data, offset));
}

static bool lower_tensor_method(ModelCall *use)
{
    Lowering *lowering = use->lowering;
    Call *call = use->call;
    Operand tensor = call->arguments.items[0];
    bool gives_tensor = model_of(lowering, layout_referred(lowering, call->result)) == MODEL_TENSOR;
    if (!gives_tensor && is_method(use, "data_ptr mutable_data_ptr const_data_ptr data")) {
        offer_current_stream(lowering, call->location);
        return yield_value(use, pointer_within(lowering, tensor, NULL));
    }
    if (is_method(use, "packed_accessor packed_accessor32 packed_accessor64 generic_packed_accessor")) {
        offer_current_stream(lowering, call->location);
        use->result = emit_call(lowering, call, NULL);
        if (use->result.is_place)
            emit_store(lowering, POINTER_SCALAR, use->result.reg, pointer_within(lowering, tensor, NULL),
                       NULL);
        return true;
    }
    if (is_method(use, "record_stream")) {
        mark_tensor(lowering, KEPT_TENSOR, tensor, call->location);
        return yield_value(use, emit_constant(lowering, INT_SCALAR, 0));
    }
    if (gives_tensor && is_method(use, same_memory)) {
        use->result = tensor;
        return call->result->is_reference || yield_address(use, pointer_within(lowering, tensor, NULL));
    }
    return gives_tensor && is_method(use, part_of_memory) &&
           lower_part(use, pointer_within(lowering, tensor, NULL));
}

bool lower_tensor_call(ModelCall *use)
{
    Lowering *lowering = use->lowering;
    Call *call = use->call;
    const HostCall *row = host_row(lowering, call->name);
    bool has_row = row && (row->action == ACTION_TENSOR || row->action == ACTION_TENSOR_MOVE);
    if (!has_row && !text_starts_with(call->name, "at::") && !text_starts_with(call->name, "torch::") &&
        !text_starts_with(call->name, "c10::"))
        return false;
    if (call->is_constructor && text_equal(call->result->name, "at::__operand"))
        return lower_wrapper(use);
    if (model_of(lowering, call->result) == MODEL_PLACE) {
        lower_place(use);
        remember_argument(use);
        return true;
    }
    if (is_method(use, "is_cpu") && call->has_object) {
        Operand asked = call->arguments.items[0];
        void **slot = wrapped_in(lowering, asked.reg);
        asked = slot && *slot ? *(Operand *)*slot : asked;
        if (model_of(lowering, asked.layout) == MODEL_TENSOR)
            mark_tensor(lowering, CPU_TENSOR, asked, call->location);
    }
    bool takes_tensor =
        call->arguments.count > 0 && model_of(lowering, call->arguments.items[0].layout) == MODEL_TENSOR;
    if (call->is_constructor || is_method(use, "operator="))
        return call->arguments.count == 0 && model_of(lowering, call->result) == MODEL_TENSOR &&
               yield_address(use, emit_constant(lowering, POINTER_SCALAR, 0));
    if (takes_tensor && lower_tensor_method(use))
        return true;
    // The memory behind from_blob is the caller's, and other namespaces hold containers that give tensors.
    bool is_operation = model_of(lowering, layout_referred(lowering, call->result)) == MODEL_TENSOR &&
                        (takes_tensor || !call->has_object) && !text_starts_with(call->name, "c10::") &&
                        !is_method(use, "from_blob grad");
    return (has_row || is_operation) && lower_operation(use, has_row);
}
