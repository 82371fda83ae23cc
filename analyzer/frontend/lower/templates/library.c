// The libraries' templates with dependent arguments, which are known by name: traits and containers.
#include <string.h>

#include "frontend/lower/host_library.h"
#include "frontend/lower/templates/templates.h"

static bool is_one_of(const char *name, const char *words)
{
    Token token = {.text = name, .length = (uint32_t)strlen(name), .kind = TOKEN_NAME};
    return token_is_any(&token, words);
}

static Value *same_type(Lowering *lowering, TemplateArguments arguments)
{
    TemplateArgument left = {arguments.items[0].type, NULL}, right = {arguments.items[1].type, NULL};
    const char *spelling = arguments_spelling(lowering, arguments);
    bool is_equal = arguments_equal(left, right);
    if (is_equal || (!left.type->is_unknown && !right.type->is_unknown))
        return constant_number(lowering, is_equal);
    return constant_symbol(lowering, BOOL_SCALAR, text_format(lowering->arena, "is_same<%s>", spelling));
}

bool library_trait(Lowering *lowering, const char *name, TemplateArguments arguments,
                   TemplateArgument *result)
{
    const char *own = strrchr(name, ':') ? strrchr(name, ':') + 1 : name;
    const Layout *first = arguments.count ? arguments.items[0].type : NULL;
    int64_t number = 0;
    *result = (TemplateArgument){0};
    if (is_one_of(own, "is_same is_same_v") && arguments.count == 2 && first && arguments.items[1].type) {
        result->value = same_type(lowering, arguments);
    } else if (is_one_of(own, "conditional conditional_t") && arguments.count == 3) {
        // Either type is a possible one when the condition is unknown.
        bool is_known = value_is_constant(constant_of(lowering, arguments.items[0]), &number);
        result->type = arguments.items[is_known && number ? 1 : 2].type;
    } else if (is_one_of(own, "enable_if enable_if_t") && arguments.count) {
        bool is_known = value_is_constant(constant_of(lowering, arguments.items[0]), &number);
        TemplateReader reader = reader_of_text(lowering, NULL, "void");
        result->type = is_known && !number    ? layout_unknown(lowering, DISABLED_TYPE)
                       : arguments.count == 2 ? arguments.items[1].type
                                              : layout_of_keywords(lowering, &reader.at);
    } else if (first &&
               is_one_of(own, "remove_cv remove_cv_t remove_const remove_const_t remove_volatile decay "
                              "decay_t remove_cvref_t")) {
        result->type = layout_qualified(lowering, layout_referred(lowering, first), false, false);
    } else if (first && is_one_of(own, "remove_pointer remove_pointer_t") && !first->is_unknown) {
        result->type = first->scalar.kind == SCALAR_POINTER ? layout_element(lowering, first) : first;
    } else if (first && is_one_of(own, "remove_reference remove_reference_t")) {
        result->type = layout_referred(lowering, first);
    }
    return result->type || result->value;
}

// The sizes are those that the models of these classes need.
static int64_t modelled_size(const char *name)
{
    if (is_one_of(name, "std::vector thrust::host_vector thrust::device_vector"))
        return 24;
    if (is_one_of(name, "std::shared_ptr std::span cuda::std::span std::initializer_list"))
        return 16;
    return is_one_of(name, "std::unique_ptr thrust::device_ptr std::function") ? 8 : 0;
}

static void add_default_policy(Lowering *lowering, const char *name, TemplateArguments *arguments)
{
    const char *policy = is_one_of(name, "std::vector thrust::host_vector") ? "std::allocator"
                         : text_equal(name, "std::unique_ptr")              ? "std::default_delete"
                                                                            : NULL;
    if (policy && arguments->count == 1)
        VECTOR_PUSH(lowering->arena, *arguments,
                    (TemplateArgument){library_class(lowering, policy, *arguments), NULL});
}

const Layout *library_class(Lowering *lowering, const char *name, TemplateArguments arguments)
{
    const char *spelling =
        text_format(lowering->arena, "%s<%s>", name, arguments_spelling(lowering, arguments));
    void **slot =
        map_pair_slot(lowering->arena, &lowering->templates->types, NULL, layout_unknown(lowering, spelling));
    if (*slot)
        return *slot;
    TemplateScope *scope = ARENA_NEW(lowering->arena, TemplateScope);
    scope->declaration = clang_getNullCursor();
    FOR_EACH (argument, arguments)
        VECTOR_PUSH(lowering->arena, scope->arguments, *argument);
    add_default_policy(lowering, name, &scope->arguments);
    Layout *layout = *slot = arena_copy(lowering->arena, layout_unknown(lowering, spelling), sizeof *layout);
    layout->name = name;
    layout->is_library = true;
    layout->contents = NULL;
    layout->scope = scope;
    layout_describe_library(lowering, layout);
    const Layout *element = layout_template_type(lowering, layout, 0);
    int64_t count = layout_template_integer(layout, 1);
    if (is_one_of(standard_name(name), "pair tuple") && arguments.count) {
        layout->kind = LAYOUT_RECORD;
        OpenMemberList parts = tuple_parts(lowering, layout);
        OpenMember last = VECTOR_LAST(parts);
        layout->size = last.offset + last.layout->size;
    } else if (is_one_of(name, "std::array cuda::std::array")) {
        const Layout *array = layout_array(lowering, element, count > 0 ? count : 0);
        layout->size = array->size;
        layout->has_guessed_size = array->has_guessed_size;
        layout->contents = layout_contents(lowering, array);
    } else if (modelled_size(name)) {
        layout->size = modelled_size(name);
    } else {
        return layout;
    }
    layout->kind = LAYOUT_RECORD;
    layout->is_unknown = false;
    layout->alignment = 8;
    host_library_adjust_layout(lowering, layout);
    return layout;
}

// A method that could not be resolved still has the result that its name has in every container.
void library_method_result(Lowering *lowering, Call *call, TemplateArguments written)
{
    const Layout *object = call->arguments.items[0].layout;
    const char *method = strrchr(call->name, ':') ? strrchr(call->name, ':') + 1 : call->name;
    const Layout *element = written.count && written.items[0].type
                                ? written.items[0].type
                                : layout_template_type(lowering, object, 0);
    if (is_one_of(method,
                  "data get begin end cbegin cend data_ptr mutable_data_ptr const_data_ptr operator->"))
        call->result = layout_pointer(lowering, element, false);
    else if (is_one_of(method, "operator[] at front back operator*") && object->kind == LAYOUT_RECORD)
        call->result = layout_pointer(lowering, element, true);
}
