// Classifies the types of streams, events, tensors, and Thrust's policies and iterators.
#include "frontend/lower/host_library.h"
#include "frontend/lower/host_library_models.h"

enum { DEEPEST_TYPE = 5, MOST_ARGUMENTS = 4 };

static bool points_to(Lowering *lowering, const Layout *layout, const char *names)
{
    return layout->type.kind == CXType_Pointer && is_one_of(layout_element(lowering, layout)->name, names);
}

bool is_stream_handle(Lowering *lowering, const Layout *layout)
{
    return points_to(lowering, layout, "CUstream_st ihipStream_t");
}

// Whether the class, or a base of it, has one of the names.
static bool derives_from(Lowering *lowering, const Layout *layout, const char *names)
{
    if (is_one_of(layout->name, names))
        return true;
    CursorList members = layout->kind == LAYOUT_RECORD ? layout_members(lowering, layout) : (CursorList){0};
    FOR_EACH (member, members)
        if (member->kind == CXCursor_CXXBaseSpecifier &&
            derives_from(lowering, layout_member_type(lowering, layout, *member), names))
            return true;
    return false;
}

static bool holds_nosync_stream(Lowering *lowering, const Layout *layout)
{
    return derives_from(lowering, layout, "thrust::cuda_cub::execute_on_stream_nosync_base");
}

bool policy_holds_stream(Lowering *lowering, const Layout *layout)
{
    return holds_nosync_stream(lowering, layout) ||
           derives_from(lowering, layout, "thrust::cuda_cub::execute_on_stream_base");
}

bool is_default_policy(const Layout *layout)
{
    return is_one_of(layout->name, "thrust::cuda_cub::par_t thrust::cuda_cub::par_nosync_t");
}

static HostType policy_type(Lowering *lowering, const Layout *layout)
{
    if (holds_nosync_stream(lowering, layout))
        return derives_from(lowering, layout, "thrust::detail::execute_with_allocator")
                   ? HOST_TYPE_POOLED_POLICY
                   : HOST_TYPE_NOSYNC_POLICY;
    if (text_equal(layout->name, "thrust::cuda_cub::par_nosync_t"))
        return HOST_TYPE_NOSYNC_POLICY;
    if (is_default_policy(layout) || policy_holds_stream(lowering, layout) ||
        derives_from(lowering, layout, "thrust::cuda_cub::execution_policy thrust::device_execution_policy"))
        return HOST_TYPE_DEVICE_POLICY;
    return derives_from(lowering, layout, "thrust::detail::execution_policy_base") ? HOST_TYPE_HOST_POLICY
                                                                                   : HOST_TYPE_OTHER;
}

// An adaptor runs where the iterators among its template arguments do.
static HostType iterator_type(Lowering *lowering, const Layout *layout, int depth)
{
    if (layout->type.kind == CXType_Pointer)
        return HOST_TYPE_POINTER;
    if (is_one_of(layout->name, "thrust::device_ptr"))
        return HOST_TYPE_DEVICE_ITERATOR;
    if (is_one_of(layout->name,
                  "thrust::counting_iterator thrust::constant_iterator thrust::discard_iterator "
                  "cuda::counting_iterator cuda::constant_iterator cuda::discard_iterator"))
        return HOST_TYPE_FREE_ITERATOR;
    if (!layout->is_library || depth == 0 ||
        !(text_ends_with(layout->name, "_iterator") || text_ends_with(layout->name, "::tuple")))
        return HOST_TYPE_OTHER;
    bool is_seen[HOST_TYPE_FREE_ITERATOR + 1] = {0};
    for (int i = 0; i < MOST_ARGUMENTS; i++)
        is_seen[iterator_type(lowering, layout_template_type(lowering, layout, (unsigned)i), depth - 1)] =
            true;
    return is_seen[HOST_TYPE_DEVICE_ITERATOR] ? HOST_TYPE_DEVICE_ITERATOR
           : is_seen[HOST_TYPE_POINTER]       ? HOST_TYPE_POINTER
           : is_seen[HOST_TYPE_FREE_ITERATOR] ? HOST_TYPE_FREE_ITERATOR
                                              : HOST_TYPE_OTHER;
}

static HostType classify(Lowering *lowering, const Layout *layout)
{
    LibraryModel model = model_of(lowering, layout);
    if (is_stream_handle(lowering, layout))
        return HOST_TYPE_STREAM;
    if (points_to(lowering, layout, "CUevent_st ihipEvent_t"))
        return HOST_TYPE_EVENT;
    if (model == MODEL_STREAM || model == MODEL_TENSOR)
        return model == MODEL_STREAM ? HOST_TYPE_STREAM_OBJECT : HOST_TYPE_TENSOR;
    if (model == MODEL_PLACE ||
        (layout->type.kind == CXType_Enum &&
         text_equal(cursor_qualified_name(lowering, clang_getTypeDeclaration(layout->type)),
                    "c10::DeviceType")))
        return HOST_TYPE_DEVICE;
    if (layout->type.kind == CXType_Bool)
        return HOST_TYPE_FLAG;
    if (layout->type.kind == CXType_Pointer || layout->kind == LAYOUT_ARRAY) {
        enum CXTypeKind element = layout_element(lowering, layout)->type.kind;
        bool is_text = element == CXType_Char_S || element == CXType_Char_U || element == CXType_UChar ||
                       element == CXType_SChar;
        return is_text ? HOST_TYPE_TEXT : HOST_TYPE_POINTER;
    }
    HostType type = iterator_type(lowering, layout, DEEPEST_TYPE);
    type = type ? type : policy_type(lowering, layout);
    return !type && layout->is_unknown ? HOST_TYPE_UNKNOWN : type;
}

HostType host_type_of(Lowering *lowering, const Layout *layout)
{
    static const char key = 0;
    layout = layout_referred(lowering, layout);
    // Layouts that lowering makes up have no type, and may not outlast the function.
    if (layout->type.kind == CXType_Invalid && !layout->scope && !layout->is_library)
        return layout->is_unknown ? HOST_TYPE_UNKNOWN : HOST_TYPE_OTHER;
    void **slot = map_pair_slot(lowering->arena, &lowering->declarations, layout, &key);
    if (!*slot)
        *slot = arena_copy(lowering->arena, &(HostType){classify(lowering, layout)}, sizeof(HostType));
    return *(HostType *)*slot;
}

static bool is_defaulted(const Call *call, size_t index)
{
    int written = clang_Cursor_getNumArguments(call->cursor);
    int position = (int)index - call->has_object;
    return written >= 0 && position >= 0 &&
           (position >= written ||
            clang_Range_isNull(clang_getCursorExtent(clang_Cursor_getArgument(call->cursor, position))));
}

// A stream is known by the parameter as well, since a null one is written as a number.
HostType host_library_argument_type(Lowering *lowering, const Call *call, size_t index)
{
    const Layout *parameter = call_parameter(lowering, call, index);
    HostType declared = parameter ? host_type_of(lowering, parameter) : HOST_TYPE_OTHER;
    HostType written = host_type_of(lowering, call->written.items[index]);
    bool is_stream = declared == HOST_TYPE_STREAM || declared == HOST_TYPE_STREAM_OBJECT;
    if (parameter && is_defaulted(call, index))
        return is_stream ? HOST_TYPE_DEFAULTED_STREAM : HOST_TYPE_DEFAULTED;
    if (!is_stream)
        return declared == HOST_TYPE_FLAG ? declared : written;
    return parameter->is_reference ? HOST_TYPE_STREAM_OBJECT : declared;
}
