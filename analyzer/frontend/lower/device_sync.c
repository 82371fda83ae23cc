// Lowering synchronization, asynchronous copies and pipelines from their rows.
#include <stdlib.h>
#include <string.h>

#include "frontend/lower/device_lowering.h"

// CUTLASS keeps the first ids for itself, and adds their number to a user's id.
enum { RESERVED_BARRIERS = 8 };

static Register number(Lowering *lowering, int64_t value)
{
    return emit_constant(lowering, LONG_SCALAR, value);
}

SyncOperands usual_sync_operands(Lowering *lowering, int64_t group)
{
    SyncOperands operands;
    Register zero = number(lowering, 0);
    for (int i = 0; i < SYNC_OPERAND_COUNT; i++)
        operands.of[i] = zero;
    operands.of[SYNC_GROUP] = number(lowering, group);
    operands.of[SYNC_MASK] = number(lowering, UINT32_MAX);
    operands.of[SYNC_WIDTH] = number(lowering, WARP_SIZE);
    return operands;
}

Register emit_synchronization(Lowering *lowering, const DeviceOperation *operation, SyncInfo info,
                              SyncOperands operands)
{
    Instruction sync = {.opcode = CODE_SYNC,
                        .type = operation->type,
                        .sync = info,
                        .name = operation->call->name,
                        .location = operation->call->location};
    return emit(lowering, sync, operands.of, SYNC_OPERAND_COUNT);
}

static SyncInfo sync_info(SyncKind kind, unsigned traits)
{
    return (SyncInfo){.kind = kind,
                      .arrives = traits & TRAIT_ARRIVES,
                      .waits = traits & TRAIT_WAITS,
                      .orders_memory = traits & TRAIT_ORDERS,
                      .is_aligned = traits & TRAIT_ALIGNED,
                      .is_parity = traits & TRAIT_PARITY,
                      .is_deferred = traits & TRAIT_DEFERRED};
}

// `thread_block::sync()` may be called without an object.
Register operation_group(Lowering *lowering, const DeviceOperation *operation)
{
    Register group = role_value(lowering, operation, 'g');
    if (group != NO_REGISTER)
        return group;
    int stated =
        strchr(operation->roles, 'g') ? device_group_of_type(operation->scope) : operation->row->group;
    return number(lowering, stated ? stated : strchr(operation->roles, 'g') ? GROUP_COALESCED : GROUP_BLOCK);
}

Scope object_scope(const Layout *object)
{
    const char *name = text_starts_with(object->name, "cuda::") ? object->name : "";
    int64_t scope = *name ? layout_template_integer(object, strstr(name, "atomic") != NULL) : -1;
    // The numbers of cuda::thread_scope.
    return scope == 1 ? SCOPE_GRID : scope == 2 ? SCOPE_BLOCK : scope == 10 ? SCOPE_THREAD : SCOPE_SYSTEM;
}

static const Layout *object_layout(Lowering *lowering, const Operand *operand)
{
    bool is_pointer =
        operand->layout->kind == LAYOUT_SCALAR && operand->layout->scalar.kind == SCALAR_POINTER;
    return is_pointer ? layout_element(lowering, operand->layout) : operand->layout;
}

// An id, or an address however it is passed.
static Register object_of(Lowering *lowering, const DeviceOperation *operation)
{
    const Operand *object = role_operand(operation, 'o'), *referred = role_operand(operation, 'O'),
                  *user_id = role_operand(operation, 'u');
    if (user_id) {
        Register id = role_value(lowering, operation, 'u');
        const char *source = cursor_source(lowering, clang_Cursor_getArgument(operation->call->cursor, 1));
        bool is_reserved = strstr(user_id->layout->name, "Reserved") ||
                           strstr(layout_spelling(lowering, user_id->layout), "Reserved") ||
                           (user_id->layout->is_unknown && strstr(source, "Reserved"));
        return is_reserved
                   ? id
                   : emit_binary(lowering, OP_ADD, INT_SCALAR, id, number(lowering, RESERVED_BARRIERS));
    }
    if (object && operation->call->has_object && object == operation->arguments.items)
        referred = object;
    return referred ? operand_address(lowering, *referred) : role_value(lowering, operation, 'o');
}

static void replace(Register *operand, Register value)
{
    *operand = value == NO_REGISTER ? *operand : value;
}

Register lower_synchronization(Lowering *lowering, const DeviceOperation *operation)
{
    SyncInfo info = sync_info(operation->row->detail, operation->traits);
    SyncOperands operands = usual_sync_operands(lowering, GROUP_BLOCK);
    operands.of[SYNC_GROUP] = operation_group(lowering, operation);
    if (role_operand(operation, 'g'))
        operands.of[SYNC_WIDTH] = operands.of[SYNC_GROUP];
    if (info.kind == SYNC_MBARRIER || info.kind == SYNC_MBARRIER_INIT)
        operands.of[SYNC_COUNT] = number(lowering, info.arrives || info.kind == SYNC_MBARRIER_INIT);
    static const char roles[SYNC_OPERAND_COUNT] = {
        [SYNC_MASK] = 'm',  [SYNC_VALUE] = 'v', [SYNC_LANE] = 'l', [SYNC_WIDTH] = 'w',
        [SYNC_COUNT] = 'c', [SYNC_PHASE] = 'p', [SYNC_BYTES] = 'b'};
    for (int i = 0; i < SYNC_OPERAND_COUNT; i++)
        replace(&operands.of[i], roles[i] ? role_value(lowering, operation, roles[i]) : NO_REGISTER);
    replace(&operands.of[SYNC_OBJECT], object_of(lowering, operation));
    const Operand *object = role_operand(operation, 'o');
    const Layout *layout = object ? object_layout(lowering, object) : NULL;
    if (layout && text_starts_with(layout->name, "cuda::") && !layout->is_unknown &&
        object_scope(layout) > SCOPE_BLOCK)
        operands.of[SYNC_GROUP] = number(lowering, GROUP_GRID);
    Register result = emit_synchronization(lowering, operation, info, operands);
    // A wait that can give up is asked again until it succeeds.
    return info.kind == SYNC_MBARRIER && info.waits ? number(lowering, 1) : result;
}

// The N of `wait<N>()`, or of an argument whose type carries it.
static Register groups_left(Lowering *lowering, const DeviceOperation *operation)
{
    const Call *call = operation->call;
    const Operand *count = role_operand(operation, 'c');
    if (count && count->layout->kind == LAYOUT_SCALAR && !count->layout->is_unknown)
        return role_value(lowering, operation, 'c');
    if (count && layout_template_integer(count->layout, 1) >= 0)
        return number(lowering, layout_template_integer(count->layout, 1));
    if (!count && clang_Cursor_getNumTemplateArguments(call->declaration) > 0 &&
        clang_Cursor_getTemplateArgumentKind(call->declaration, 0) == CXTemplateArgumentKind_Integral)
        return number(lowering, clang_Cursor_getTemplateArgumentValue(call->declaration, 0));
    if (clang_Cursor_isNull(call->cursor) || text_equal(operation->name, "wait"))
        return number(lowering, 0);
    return emit_opaque(lowering, INT_SCALAR, cursor_source(lowering, call->cursor), NULL, 0);
}

static void emit_copy_step(Lowering *lowering, const DeviceOperation *operation, Opcode opcode, CopyKind kind,
                           const Register *operands, size_t count)
{
    Instruction step = {.opcode = opcode,
                        .copy = {kind, operation->traits & TRAIT_SOURCES_ONLY},
                        .name = operation->call->name,
                        .location = operation->call->location};
    emit(lowering, step, operands, count);
}

static Register copied_bytes(Lowering *lowering, const DeviceOperation *operation)
{
    const char *first = strchr(operation->roles, 'e'), *last = strrchr(operation->roles, 'e');
    if (!first || (size_t)(last - operation->roles) >= operation->arguments.count) {
        Register bytes = role_value(lowering, operation, 'b');
        return bytes == NO_REGISTER ? number(lowering, 0) : bytes;
    }
    Register count =
        emit_binary(lowering, OP_MINIMUM, LONG_SCALAR, role_value(lowering, operation, 'e'),
                    operand_value(lowering, operation->arguments.items[last - operation->roles], NULL));
    const Layout *element = layout_element(lowering, role_operand(operation, 't')->layout);
    return emit_binary(lowering, OP_MULTIPLY, LONG_SCALAR, count, number(lowering, element->size));
}

static bool is_thread_pipeline(const Layout *layout)
{
    return text_equal(layout->name, "cuda::pipeline") && object_scope(layout) == SCOPE_THREAD;
}

static void lower_copy(Lowering *lowering, const DeviceOperation *operation)
{
    if (!role_operand(operation, 't') || !role_operand(operation, 's'))
        return;
    Register operands[COPY_OPERAND_COUNT] = {
        [COPY_TARGET] = role_value(lowering, operation, 't'),
        [COPY_SOURCE] = role_value(lowering, operation, 's'),
        [COPY_BYTES] = copied_bytes(lowering, operation),
        [COPY_BARRIER] = number(lowering, 0),
        [COPY_GROUP] = number(lowering, 1),
    };
    replace(&operands[COPY_GROUP], role_value(lowering, operation, 'g'));
    replace(&operands[COPY_BARRIER], role_value(lowering, operation, 'o'));
    const Operand *tracker = role_operand(operation, 'k');
    if (tracker && !is_thread_pipeline(tracker->layout))
        operands[COPY_BARRIER] = operand_address(lowering, *tracker);
    emit_copy_step(lowering, operation, CODE_COPY, operation->row->detail, operands, COPY_OPERAND_COUNT);
}

void lower_copy_step(Lowering *lowering, const DeviceOperation *operation)
{
    const DeviceCall *row = operation->row;
    if (row->meaning == MEANS_COPY)
        lower_copy(lowering, operation);
    if (row->meaning == MEANS_COMMIT || operation->traits & TRAIT_COMMITS)
        emit_copy_step(lowering, operation, CODE_COPY_COMMIT, row->detail, NULL, 0);
    if (row->meaning != MEANS_COPY_WAIT)
        return;
    emit_copy_step(lowering, operation, CODE_COPY_WAIT, row->detail,
                   (Register[]){groups_left(lowering, operation)}, 1);
    if (!(operation->traits & TRAIT_WAITS))
        return;
    SyncOperands operands = usual_sync_operands(lowering, GROUP_BLOCK);
    operands.of[SYNC_GROUP] = operation_group(lowering, operation);
    emit_synchronization(lowering, operation, sync_info(SYNC_BARRIER, operation->traits), operands);
}

// A thread's own pipeline is cp.async's queue. Its first word here counts the stages not yet waited for.
static void lower_thread_pipeline(Lowering *lowering, const DeviceOperation *operation, Register pipeline)
{
    PipelineStep step = operation->row->detail;
    if (step != PIPELINE_COMMIT && step != PIPELINE_WAIT)
        return;
    Register stages =
        emit_binary(lowering, OP_ADD, INT_SCALAR, emit_load(lowering, INT_SCALAR, pipeline, NULL),
                    number(lowering, step == PIPELINE_COMMIT ? 1 : -1));
    if (!operation->call->has_object)
        stages = groups_left(lowering, operation);
    emit_store(lowering, INT_SCALAR, pipeline, stages, NULL);
    emit_copy_step(lowering, operation, step == PIPELINE_COMMIT ? CODE_COPY_COMMIT : CODE_COPY_WAIT,
                   COPY_ASYNC, &stages, step == PIPELINE_WAIT);
}

void lower_pipeline_step(Lowering *lowering, const DeviceOperation *operation)
{
    PipelineStep step = operation->row->detail;
    const Operand *pipeline = role_operand(operation, 'k');
    SyncOperands operands = usual_sync_operands(lowering, GROUP_BLOCK);
    if (step == PIPELINE_MAKE) {
        emit_store(lowering, INT_SCALAR, call_destination(lowering, operation->call).reg, number(lowering, 0),
                   NULL);
        replace(&operands.of[SYNC_GROUP], role_value(lowering, operation, 'g'));
        // The group meets once its barriers are initialized.
        if (operation->arguments.count)
            emit_synchronization(lowering, operation,
                                 sync_info(SYNC_BARRIER, TRAIT_ARRIVES | TRAIT_WAITS | TRAIT_ORDERS),
                                 operands);
    } else if (pipeline && is_thread_pipeline(pipeline->layout)) {
        lower_thread_pipeline(lowering, operation, operand_address(lowering, *pipeline));
    } else if (pipeline) {
        bool waits = step == PIPELINE_ACQUIRE || step == PIPELINE_WAIT;
        operands.of[SYNC_OBJECT] = operand_address(lowering, *pipeline);
        emit_synchronization(lowering, operation,
                             sync_info(SYNC_PIPELINE, TRAIT_ORDERS | (waits ? TRAIT_WAITS : TRAIT_ARRIVES)),
                             operands);
    }
}
