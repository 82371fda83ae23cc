// Lowering kernel launches, in the <<<>>> syntax and through the runtime's launch functions.
#include <string.h>

#include "frontend/lower/lowering.h"

typedef struct {
    Register kernel, shared_bytes, stream;
    Operand grid, block;
    OperandList arguments;
    const char *stream_source; // NULL when <<<>>> leaves it out
    LaunchKind kind;
    bool is_packed;
} Launch;

static void push_extents(Lowering *lowering, RegisterList *operands, Operand extents)
{
    for (int axis = 0; axis < 3; axis++) {
        Register value = NO_REGISTER;
        if (extents.layout->kind == LAYOUT_RECORD)
            value = emit_load(lowering, UNSIGNED_SCALAR, emit_offset(lowering, extents.reg, 4L * axis), NULL);
        else
            value =
                axis ? emit_constant(lowering, UNSIGNED_SCALAR, 1) : operand_value(lowering, extents, NULL);
        VECTOR_PUSH(lowering->scratch, *operands, value);
    }
}

static Register emit_launch(Lowering *lowering, const Launch *launch, const Location *location)
{
    RegisterList operands = {0};
    VECTOR_PUSH(lowering->scratch, operands, launch->kernel);
    push_extents(lowering, &operands, launch->grid);
    push_extents(lowering, &operands, launch->block);
    VECTOR_PUSH(lowering->scratch, operands, launch->shared_bytes);
    VECTOR_PUSH(lowering->scratch, operands, launch->stream);
    for (int i = LAUNCH_IS_COOPERATIVE; i < LAUNCH_ARGUMENTS; i++)
        VECTOR_PUSH(lowering->scratch, operands,
                    emit_constant(lowering, INT_SCALAR,
                                  i == LAUNCH_IS_COOPERATIVE && launch->kind == LAUNCH_COOPERATIVE));
    FOR_EACH (argument, launch->arguments) {
        Operand passed = *argument;
        // A scalar is copied here, so that reading it is an access like any other.
        if (passed.layout->kind != LAYOUT_RECORD)
            passed = make_value(operand_value(lowering, passed, location),
                                layout_decayed(lowering, passed.layout));
        VECTOR_PUSH(lowering->scratch, operands,
                    launch->is_packed ? passed.reg : operand_address(lowering, passed));
    }
    Instruction instruction = {.opcode = CODE_LAUNCH,
                               .type = INT_SCALAR,
                               .number = launch->kind,
                               .name = launch->stream_source,
                               .is_packed = launch->is_packed,
                               .location = location};
    return emit(lowering, instruction, operands.items, operands.count);
}

static Register optional_setting(Lowering *lowering, CXCursor configuration, unsigned index)
{
    CXCursor argument = clang_Cursor_getArgument(configuration, index);
    return clang_Cursor_isNull(argument) ? emit_constant(lowering, POINTER_SCALAR, 0)
                                         : lower_value(lowering, argument);
}

bool lower_launch_syntax(Lowering *lowering, CXCursor cursor)
{
    CursorList children = cursor_operands(lowering, cursor);
    if (children.count < 2 || (int)children.count == clang_Cursor_getNumArguments(cursor) + 1)
        return false;
    CXCursor configuration = cursor_strip(lowering, children.items[1]);
    if (configuration.kind != CXCursor_CallExpr || clang_Cursor_getNumArguments(configuration) < 2)
        return false;
    const char *name = cursor_spelling(lowering, configuration);
    if (!text_equal(name, "__cudaPushCallConfiguration") && !text_equal(name, "cudaConfigureCall"))
        return false;
    Launch launch = {.kernel = lower_value(lowering, children.items[0])};
    launch.grid = lower_expression(lowering, clang_Cursor_getArgument(configuration, 0));
    launch.block = lower_expression(lowering, clang_Cursor_getArgument(configuration, 1));
    launch.shared_bytes = optional_setting(lowering, configuration, 2);
    launch.stream = optional_setting(lowering, configuration, 3);
    CXCursor stream = clang_Cursor_getArgument(configuration, 3);
    if (!clang_Cursor_isNull(stream) && !clang_Range_isNull(clang_getCursorExtent(stream)))
        launch.stream_source = cursor_source(lowering, stream);
    for (size_t i = 2; i < children.count; i++)
        VECTOR_PUSH(lowering->scratch, launch.arguments, lower_expression(lowering, children.items[i]));
    emit_launch(lowering, &launch, cursor_location(lowering, cursor));
    return true;
}

static bool read_configuration(Lowering *lowering, const Call *call, Launch *launch)
{
    const Layout *layout = layout_element(lowering, call->arguments.items[0].layout);
    CursorList members = layout_members(lowering, layout);
    // cudaLaunchConfig_t is gridDim, blockDim, dynamicSmemBytes, stream, attrs and numAttrs.
    if (members.count < 4)
        return false;
    Operand configuration = make_place(call_value(lowering, call, 0, 0), layout);
    launch->grid = operand_member(lowering, configuration, members.items[0]);
    launch->block = operand_member(lowering, configuration, members.items[1]);
    launch->shared_bytes =
        operand_value(lowering, operand_member(lowering, configuration, members.items[2]), NULL);
    launch->stream = operand_value(lowering, operand_member(lowering, configuration, members.items[3]), NULL);
    launch->kernel = call_value(lowering, call, 1, 0);
    launch->kind = LAUNCH_WITH_ATTRIBUTES;
    launch->is_packed = text_starts_with(call->name, "cudaLaunchKernelExC");
    for (size_t i = 2; i < call->arguments.count; i++)
        VECTOR_PUSH(lowering->scratch, launch->arguments, call->arguments.items[i]);
    return true;
}

bool lower_launch_call(Lowering *lowering, Call *call, Operand *result)
{
    Launch launch = {0};
    bool is_cooperative = text_equal(call->name, "cudaLaunchCooperativeKernel") ||
                          text_equal(call->name, "cudaLaunchCooperativeKernel_ptsz");
    bool is_plain =
        text_equal(call->name, "cudaLaunchKernel") || text_equal(call->name, "cudaLaunchKernel_ptsz");
    if ((is_plain || is_cooperative) && call->arguments.count >= 4) {
        launch =
            (Launch){.grid = call->arguments.items[1], .block = call->arguments.items[2], .is_packed = true};
        launch.kind = is_cooperative ? LAUNCH_COOPERATIVE : LAUNCH_ORDINARY;
        launch.kernel = call_value(lowering, call, 0, 0);
        launch.shared_bytes = call_value(lowering, call, 4, 0);
        launch.stream = call_value(lowering, call, 5, 0);
        VECTOR_PUSH(lowering->scratch, launch.arguments, call->arguments.items[3]);
    } else if (!text_starts_with(call->name, "cudaLaunchKernelEx") || call->arguments.count < 2 ||
               !read_configuration(lowering, call, &launch)) {
        return false;
    }
    *result =
        make_value(emit_launch(lowering, &launch, call->location), layout_of_value(lowering, call->cursor));
    return true;
}
