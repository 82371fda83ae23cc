// Lowering kernel launches, in the <<<>>> syntax and through the runtime's launch functions.
#include <string.h>

#include "frontend/lower/lowering.h"

enum { SETTING_COUNT = LAUNCH_ARGUMENTS - LAUNCH_IS_COOPERATIVE, MOST_ATTRIBUTES = 4, ATTRIBUTE_SIZE = 72 };

typedef struct {
    Register kernel, shared_bytes, stream;
    Operand grid, block;
    OperandList arguments;
    const char *stream_source; // NULL when <<<>>> leaves it out
    LaunchKind kind;
    bool is_packed;
    Register attributes, attribute_count; // with LAUNCH_WITH_ATTRIBUTES
} LaunchCall;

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

// Reads one cudaLaunchAttribute into the settings, which are in the order of the launch's operands.
static void read_attribute(Lowering *lowering, Register attribute, const Operand *settings)
{
    // The cudaLaunchAttributeID of each setting, and where the attribute keeps its value.
    static const struct {
        int id, offset;
    } fields[SETTING_COUNT] = {{2, 8}, {6, 8}, {4, 8}, {4, 12}, {4, 16}};
    Register id = emit_load(lowering, UNSIGNED_SCALAR, attribute, NULL);
    for (int i = 0; i < SETTING_COUNT; i++) {
        Register is_this = emit_binary(lowering, OP_EQUAL, BOOL_SCALAR, id,
                                       emit_constant(lowering, INT_SCALAR, fields[i].id));
        Register value =
            emit_load(lowering, INT_SCALAR, emit_offset(lowering, attribute, fields[i].offset), NULL);
        emit_store(
            lowering, INT_SCALAR, settings[i].reg,
            emit_select(lowering, INT_SCALAR, is_this, value, operand_value(lowering, settings[i], NULL)),
            NULL);
    }
}

static void push_attributes(Lowering *lowering, RegisterList *operands, const LaunchCall *launch)
{
    Operand settings[SETTING_COUNT];
    for (int i = 0; i < SETTING_COUNT; i++) {
        Register value = emit_constant(lowering, INT_SCALAR, i == 0 && launch->kind == LAUNCH_COOPERATIVE);
        settings[i] = make_value(value, lowering->integer);
        if (launch->kind == LAUNCH_WITH_ATTRIBUTES)
            settings[i] = make_place(operand_address(lowering, settings[i]), lowering->integer);
    }
    int done = launch->kind == LAUNCH_WITH_ATTRIBUTES ? new_block(lowering) : 0;
    for (int index = 0; done && index <= MOST_ATTRIBUTES; index++) {
        int next = new_block(lowering);
        Register position = emit_constant(lowering, INT_SCALAR, index);
        emit_branch(lowering, emit_binary(lowering, OP_LESS, BOOL_SCALAR, position, launch->attribute_count),
                    next, done, NULL);
        lowering->body.block = next;
        if (index < MOST_ATTRIBUTES)
            read_attribute(lowering,
                           emit_offset(lowering, launch->attributes, (int64_t)index * ATTRIBUTE_SIZE),
                           settings);
    }
    for (int i = 0; done && i < SETTING_COUNT; i++)
        operand_fill(lowering, settings[i],
                     emit_opaque(lowering, INT_SCALAR, UNREAD_ATTRIBUTE, &launch->attributes, 1), NULL);
    if (done)
        emit_enter(lowering, done);
    for (int i = 0; i < SETTING_COUNT; i++)
        VECTOR_PUSH(lowering->scratch, *operands, operand_value(lowering, settings[i], NULL));
}

static Register emit_launch(Lowering *lowering, const LaunchCall *launch, const Location *location)
{
    RegisterList operands = {0};
    VECTOR_PUSH(lowering->scratch, operands, launch->kernel);
    push_extents(lowering, &operands, launch->grid);
    push_extents(lowering, &operands, launch->block);
    VECTOR_PUSH(lowering->scratch, operands, launch->shared_bytes);
    VECTOR_PUSH(lowering->scratch, operands, launch->stream);
    push_attributes(lowering, &operands, launch);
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
    // Clang takes a launch in a lambda for one from the device, whose configuration follows two nulls.
    unsigned first = text_equal(name, "cudaLaunchDevice") && lowering->body.function->runs_on_host ? 2 : 0;
    if (!first && !text_equal(name, "__cudaPushCallConfiguration") && !text_equal(name, "cudaConfigureCall"))
        return false;
    LaunchCall launch = {.kernel = lower_value(lowering, children.items[0])};
    launch.grid = lower_expression(lowering, clang_Cursor_getArgument(configuration, first));
    launch.block = lower_expression(lowering, clang_Cursor_getArgument(configuration, first + 1));
    launch.shared_bytes = optional_setting(lowering, configuration, first + 2);
    launch.stream = optional_setting(lowering, configuration, first + 3);
    CXCursor stream = clang_Cursor_getArgument(configuration, first + 3);
    launch.stream_source = argument_source(lowering, cursor, stream);
    for (size_t i = 2; i < children.count; i++)
        VECTOR_PUSH(lowering->scratch, launch.arguments, lower_expression(lowering, children.items[i]));
    emit_launch(lowering, &launch, cursor_location(lowering, cursor));
    return true;
}

static bool read_configuration(Lowering *lowering, const Call *call, LaunchCall *launch)
{
    const Layout *layout = layout_element(lowering, call->arguments.items[0].layout);
    CursorList members = layout_members(lowering, layout);
    // cudaLaunchConfig_t is gridDim, blockDim, dynamicSmemBytes, stream, attrs and numAttrs.
    if (members.count < 6)
        return false;
    Operand configuration = make_place(call_value(lowering, call, 0, 0), layout);
    launch->grid = operand_member(lowering, configuration, members.items[0]);
    launch->block = operand_member(lowering, configuration, members.items[1]);
    launch->shared_bytes =
        operand_value(lowering, operand_member(lowering, configuration, members.items[2]), NULL);
    launch->stream = operand_value(lowering, operand_member(lowering, configuration, members.items[3]), NULL);
    launch->attributes =
        operand_value(lowering, operand_member(lowering, configuration, members.items[4]), NULL);
    launch->attribute_count =
        operand_value(lowering, operand_member(lowering, configuration, members.items[5]), NULL);
    launch->kernel = call_value(lowering, call, 1, 0);
    launch->kind = LAUNCH_WITH_ATTRIBUTES;
    launch->is_packed = text_starts_with(call->name, "cudaLaunchKernelExC");
    for (size_t i = 2; i < call->arguments.count; i++)
        VECTOR_PUSH(lowering->scratch, launch->arguments, call->arguments.items[i]);
    return true;
}

bool lower_launch_call(Lowering *lowering, Call *call, Operand *result)
{
    LaunchCall launch = {0};
    bool is_cooperative = text_equal(call->name, "cudaLaunchCooperativeKernel") ||
                          text_equal(call->name, "cudaLaunchCooperativeKernel_ptsz");
    bool is_plain =
        text_equal(call->name, "cudaLaunchKernel") || text_equal(call->name, "cudaLaunchKernel_ptsz");
    if ((is_plain || is_cooperative) && call->arguments.count >= 4) {
        launch = (LaunchCall){
            .grid = call->arguments.items[1], .block = call->arguments.items[2], .is_packed = true};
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
