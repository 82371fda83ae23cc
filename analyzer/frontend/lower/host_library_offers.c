// Marks, at the start of a host function, the streams that its parameters and its object offer it.
#include <string.h>

#include "frontend/lower/host_library.h"
#include "frontend/lower/host_library_models.h"

enum { DEEPEST_HOLDER = 2, MOST_FIELDS = 4 };

// Frameworks' contexts, which hold a stream whether or not their headers are there, and the text around an
// object that gives it.
static const struct {
    const char *names, *before, *after;
} contexts[] = {
    {"raft::handle_t raft::device_resources", "", "get_stream()"},
    {"raft::resources", "raft::resource::get_cuda_stream(", NULL},
    {"Eigen::GpuDevice phi::GPUContext paddle::Tensor paddle::platform::CUDADeviceContext", "", "stream()"},
    {"rmm::device_uvector rmm::device_buffer rmm::device_scalar", "", "stream()"},
    {"tensorflow::OpKernelContext", "", "eigen_gpu_device().stream()"},
};

// An object that may hold a stream. `reach` is its text with the `.` or `->` that follows, or NULL if the
// function cannot name its members.
typedef struct {
    const Layout *layout;
    Register address; // NO_REGISTER if it is not followed
    const char *text, *reach;
    bool is_own; // private members can be named
} Holder;

void offer_stream(Lowering *lowering, Register stream, StreamSource source, const char *text,
                  const Location *location)
{
    HostArguments arguments = {0};
    add_host_argument(lowering, &arguments,
                      stream == NO_REGISTER ? emit_symbol(lowering, POINTER_SCALAR, OFFERED_STREAM) : stream,
                      (Passing){.source = text});
    add_host_argument(lowering, &arguments, emit_constant(lowering, INT_SCALAR, source), (Passing){0});
    emit_host_call(lowering, OFFERED_STREAM, VOID_SCALAR, &arguments, location);
}

// Bases, fields and methods. An instantiation has no children, and a template has nothing else.
static CursorList members_of(Lowering *lowering, const Layout *layout)
{
    if (layout->type.kind != CXType_Record)
        return cursor_children(lowering, layout->declaration);
    CursorList members = layout_members(lowering, layout), methods = layout_methods(lowering, layout);
    FOR_EACH (method, methods)
        VECTOR_PUSH(lowering->scratch, members, *method);
    return members;
}

static bool is_stream(Lowering *lowering, const Layout *layout)
{
    HostType kind = host_type_of(lowering, layout);
    return kind == HOST_TYPE_STREAM || kind == HOST_TYPE_STREAM_OBJECT;
}

static const char *member_text(Lowering *lowering, Holder holder, CXCursor member, const char *suffix)
{
    if (!holder.reach || !(holder.is_own || clang_getCXXAccessSpecifier(member) == CX_CXXPublic))
        return NULL;
    if (member.kind == CXCursor_ConversionFunction)
        return holder.text;
    return text_format(lowering->arena, "%s%s%s", holder.reach, cursor_spelling(lowering, member), suffix);
}

static bool is_accessor(Lowering *lowering, CXCursor member)
{
    return (member.kind == CXCursor_CXXMethod || member.kind == CXCursor_ConversionFunction) &&
           clang_Cursor_getNumArguments(member) == 0 && !clang_CXXMethod_isStatic(member) &&
           is_stream(lowering, layout_as_written(lowering, clang_getCursorResultType(member)));
}

// The object that a variable is, refers to or points to.
static Holder holder_for(Lowering *lowering, const Layout *layout, Register address, const char *text)
{
    layout = layout_referred(lowering, layout);
    LibraryModel model = model_of(lowering, layout);
    bool is_owner = model == MODEL_UNIQUE || model == MODEL_SHARED ||
                    (layout->is_unknown && is_one_of(layout->name, "std::unique_ptr std::shared_ptr"));
    if (!is_owner && layout->type.kind != CXType_Pointer)
        return (Holder){layout, address, text, text ? text_format(lowering->arena, "%s.", text) : NULL,
                        false};
    return (Holder){is_owner ? layout_template_type(lowering, layout, 0) : layout_element(lowering, layout),
                    address == NO_REGISTER ? address : emit_load(lowering, POINTER_SCALAR, address, NULL),
                    text ? text_format(lowering->arena, "*%s", text) : NULL,
                    text ? text_format(lowering->arena, "%s->", text) : NULL, false};
}

// Repair makes a number of a class that nothing uses, so the type is read as it is written. With no location,
// this only answers whether it is a context.
static bool offer_context(Lowering *lowering, CXType type, const char *object, const Location *location)
{
    type = clang_getNonReferenceType(type);
    bool is_pointer = clang_getPointeeType(type).kind != CXType_Invalid;
    CXCursor declaration = clang_getTypeDeclaration(is_pointer ? clang_getPointeeType(type) : type);
    while (clang_isDeclaration(declaration.kind)) {
        const char *name = cursor_qualified_name(lowering, declaration);
        for (size_t i = 0; i < COUNT_OF(contexts); i++) {
            if (!is_one_of(name, contexts[i].names))
                continue;
            const char *text = !object ? NULL
                               : contexts[i].after
                                   ? text_format(lowering->arena, "%s%s%s", object, is_pointer ? "->" : ".",
                                                 contexts[i].after)
                                   : text_format(lowering->arena, "%s%s%s)", contexts[i].before,
                                                 is_pointer ? "*" : "", object);
            if (location)
                offer_stream(lowering, NO_REGISTER, STREAM_FROM_MEMBER, text, location);
            return true;
        }
        declaration = clang_getTypeDeclaration(clang_getTypedefDeclUnderlyingType(declaration));
    }
    return false;
}

static bool offer_members(Lowering *lowering, Holder holder, int depth, const Location *location);

// Most classes hold no stream, and each is searched once to learn that.
static bool holds_stream(Lowering *lowering, const Layout *layout, int depth)
{
    static const char keys[DEEPEST_HOLDER + 1] = {0};
    static const bool answers[] = {false, true};
    void **slot = map_pair_slot(lowering->arena, &lowering->declarations, layout, &keys[depth]);
    if (!*slot) {
        *slot = (void *)&answers[0];
        Holder holder = {.layout = layout, .address = NO_REGISTER};
        *slot = (void *)&answers[offer_members(lowering, holder, depth, NULL)];
    }
    return *(const bool *)*slot;
}

// A field's value shows whether the object was left with the default stream.
static bool offer_own_members(Lowering *lowering, Holder holder, CursorList members, const Location *location)
{
    const char *accessor = NULL;
    bool has_accessor = false;
    FOR_EACH (member, members)
        if (!accessor && is_accessor(lowering, *member)) {
            has_accessor = true;
            accessor = member_text(lowering, holder, *member, "()");
        }
    int count = 0;
    FOR_EACH (member, members) {
        const Layout *field = member->kind == CXCursor_FieldDecl
                                  ? layout_as_written(lowering, clang_getCursorType(*member))
                                  : NULL;
        if (!field || !is_stream(lowering, field) || count++ >= MOST_FIELDS || !location)
            continue;
        Register value = NO_REGISTER;
        if (holder.address != NO_REGISTER && !field->is_reference)
            value = emit_load(
                lowering, POINTER_SCALAR,
                operand_member(lowering, make_place(holder.address, holder.layout), *member).reg, NULL);
        const char *text = member_text(lowering, holder, *member, "");
        offer_stream(lowering, value, STREAM_FROM_MEMBER, text ? text : accessor, location);
    }
    if (count == 0 && has_accessor && location)
        offer_stream(lowering, NO_REGISTER, STREAM_FROM_MEMBER, accessor, location);
    return count > 0 || has_accessor;
}

// With no location, it only answers whether there is a stream.
static bool offer_members(Lowering *lowering, Holder holder, int depth, const Location *location)
{
    if (holder.layout->is_library || !*holder.layout->name || holder.layout->is_closure)
        return false;
    CursorList members = members_of(lowering, holder.layout);
    if (offer_own_members(lowering, holder, members, location))
        return true;
    FOR_EACH (member, members) {
        bool is_base = member->kind == CXCursor_CXXBaseSpecifier;
        if (!is_base && (member->kind != CXCursor_FieldDecl || depth == 1))
            continue;
        if (!is_base && offer_context(lowering, clang_getCursorType(*member),
                                      member_text(lowering, holder, *member, ""), location))
            return true;
        const Layout *layout = layout_member_type(lowering, holder.layout, *member);
        if (!holds_stream(lowering, holder_for(lowering, layout, NO_REGISTER, NULL).layout, depth - !is_base))
            continue;
        if (!location)
            return true;
        Register address =
            holder.address == NO_REGISTER || layout->is_reference
                ? NO_REGISTER
                : operand_member(lowering, make_place(holder.address, holder.layout), *member).reg;
        Holder inner =
            is_base ? (Holder){layout, address, holder.text, holder.reach, holder.is_own}
                    : holder_for(lowering, layout, address, member_text(lowering, holder, *member, ""));
        return offer_members(lowering, inner, depth - !is_base, location);
    }
    return false;
}

static void offer_parameter(Lowering *lowering, CXCursor parameter)
{
    const Binding *binding = find_binding(lowering, parameter);
    if (!binding || !binding->variable)
        return;
    const char *name = binding->variable->name && *binding->variable->name ? binding->variable->name : NULL;
    const Location *location = &binding->variable->location;
    if (is_stream(lowering, binding->layout))
        offer_stream(lowering,
                     emit_load(lowering, POINTER_SCALAR, binding_place(lowering, binding).reg, NULL),
                     STREAM_FROM_PARAMETER, name, location);
    else if (!offer_context(lowering, clang_getCursorType(parameter), name, location) &&
             holds_stream(lowering, holder_for(lowering, binding->layout, NO_REGISTER, NULL).layout,
                          DEEPEST_HOLDER))
        offer_members(lowering,
                      holder_for(lowering, binding->layout, binding_place(lowering, binding).reg, name),
                      DEEPEST_HOLDER, location);
}

static void find_pytorch(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData data)
{
    (void)stack;
    (void)depth;
    static const char *const folders[] = {"/ATen/", "/c10/", "/torch/csrc/", "/libraries/c10_"};
    CXString path = clang_getFileName(file);
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        *(bool *)data |= strstr(clang_getCString(path), folders[i]) != NULL;
    clang_disposeString(path);
}

static bool includes_pytorch(Lowering *lowering)
{
    static const char key = 0;
    void **slot = map_pair_slot(lowering->arena, &lowering->declarations, NULL, &key);
    if (!*slot) {
        *slot = ARENA_NEW(lowering->arena, bool);
        clang_getInclusions(parsed_clang_unit(lowering->unit), find_pytorch, *slot);
    }
    return *(bool *)*slot;
}

void host_library_enter(Lowering *lowering, CursorList children)
{
    Body *body = &lowering->body;
    const Function *function = body->function;
    if (!function->runs_on_host || function->is_kernel || (function->runs_on_device && !function->is_lambda))
        return;
    FOR_EACH (child, children)
        if (child->kind == CXCursor_ParmDecl)
            offer_parameter(lowering, *child);
    if (function->is_lambda)
        return;
    // An object that is being built or torn down has no stream that anyone expects work on.
    CXCursor cursor = lowering->pending.items[function->index].cursor;
    bool is_whole = cursor.kind != CXCursor_Constructor && cursor.kind != CXCursor_Destructor &&
                    clang_getTemplateCursorKind(cursor) != CXCursor_Constructor;
    if (body->object && is_whole && holds_stream(lowering, body->object, DEEPEST_HOLDER))
        offer_members(lowering, (Holder){body->object, body->first_argument, "*this", "", true},
                      DEEPEST_HOLDER, &function->location);
    if (includes_pytorch(lowering))
        offer_stream(lowering, NO_REGISTER, STREAM_FROM_UNIT, CURRENT_STREAM_TEXT, &function->location);
}
