// The layouts of dependent types, once a template's arguments are put in.
#include <string.h>

#include "frontend/lower/templates/templates.h"

enum { MADE_UNKNOWN, MADE_SCALAR, MADE_POINTER, MADE_REFERENCE, MADE_ARRAY, MADE_QUALIFIED, MADE_CLOSURE };

static void **made_slot(Lowering *lowering, int64_t kind, const void *from, int64_t number)
{
    int64_t key[] = {kind, (intptr_t)from, number};
    return map_slot(lowering->arena, &lowering->templates->types, key, sizeof key);
}

static const Layout *make(Lowering *lowering, void **slot, Layout layout)
{
    layout.name = "";
    return *slot = arena_copy(lowering->arena, &layout, sizeof layout);
}

const Layout *layout_unknown(Lowering *lowering, const char *spelling)
{
    void **slot = made_slot(lowering, MADE_UNKNOWN, constant_symbol(lowering, INT_SCALAR, spelling), 0);
    return *slot ? *slot
                 : make(lowering, slot,
                        (Layout){.scalar = INT_SCALAR, .size = 4, .is_unknown = true, .spelling = spelling});
}

const Layout *layout_of_keywords(Lowering *lowering, const Token **at)
{
    static const struct {
        const char *words, *spelling, *unsigned_spelling;
        Scalar scalar;
    } rows[] = {
        {"void", "void", NULL, {SCALAR_VOID, 0, false}},
        {"bool", "bool", NULL, {SCALAR_BOOL, 1, true}},
        {"float", "float", NULL, {SCALAR_FLOAT, 4, false}},
        {"double", "double", NULL, {SCALAR_FLOAT, 8, false}},
        {"char", "char", "unsigned char", {SCALAR_INTEGER, 1, false}},
        {"short", "short", "unsigned short", {SCALAR_INTEGER, 2, false}},
        {"long", "long", "unsigned long", {SCALAR_INTEGER, 8, false}},
        {"int signed unsigned", "int", "unsigned int", {SCALAR_INTEGER, 4, false}},
    };
    size_t best = COUNT_OF(rows);
    bool is_unsigned = false;
    for (size_t i = 0; (*at)->kind == TOKEN_NAME; ++*at) {
        for (i = 0; i < COUNT_OF(rows) && !token_is_any(*at, rows[i].words); i++)
            continue;
        if (i == COUNT_OF(rows))
            break;
        best = i < best ? i : best;
        is_unsigned |= token_is(*at, "unsigned");
    }
    if (best == COUNT_OF(rows))
        return NULL;
    is_unsigned &= rows[best].unsigned_spelling != NULL;
    void **slot = made_slot(lowering, MADE_SCALAR, &rows[best], is_unsigned);
    Layout layout = {.scalar = rows[best].scalar,
                     .size = rows[best].scalar.size ? rows[best].scalar.size : 1};
    layout.scalar.is_unsigned |= is_unsigned;
    layout.spelling = is_unsigned ? rows[best].unsigned_spelling : rows[best].spelling;
    return *slot ? *slot : make(lowering, slot, layout);
}

const Layout *layout_canonical(Lowering *lowering, const Layout *layout)
{
    enum CXTypeKind kind = layout->type.kind;
    const Layout *plain = NULL;
    if (kind == CXType_Pointer) {
        plain = layout_pointer(lowering, layout_canonical(lowering, layout_element(lowering, layout)), false);
    } else if (layout == lowering->integer || layout == lowering->boolean ||
               (kind >= CXType_FirstBuiltin && kind <= CXType_Double)) {
        const char *spelling = layout == lowering->integer   ? "int"
                               : layout == lowering->boolean ? "bool"
                                                             : layout_spelling(lowering, layout);
        TemplateReader reader = reader_of_text(lowering, NULL, spelling);
        while (token_is_any(reader.at, "const volatile"))
            reader.at++;
        plain = layout_of_keywords(lowering, &reader.at);
    }
    return plain && plain->size == layout->size
               ? layout_qualified(lowering, plain, layout->is_const, layout->is_volatile)
               : layout;
}

const Layout *layout_pointer(Lowering *lowering, const Layout *element, bool is_reference)
{
    element = layout_referred(lowering, element);
    void **slot = made_slot(lowering, is_reference ? MADE_REFERENCE : MADE_POINTER, element, 0);
    if (*slot)
        return *slot;
    Layout layout = {.scalar = POINTER_SCALAR, .size = 8, .is_reference = is_reference, .element = element};
    layout.spelling =
        text_format(lowering->arena, "%s %c", layout_spelling(lowering, element), is_reference ? '&' : '*');
    return make(lowering, slot, layout);
}

const Layout *layout_array(Lowering *lowering, const Layout *element, int64_t count)
{
    void **slot = made_slot(lowering, MADE_ARRAY, element, count);
    if (*slot)
        return *slot;
    Layout layout = {.kind = LAYOUT_ARRAY, .scalar = POINTER_SCALAR, .count = count, .element = element};
    layout_size_array(&layout);
    layout.is_const = element->is_const;
    layout.spelling =
        text_format(lowering->arena, "%s[%lld]", layout_spelling(lowering, element), (long long)count);
    return make(lowering, slot, layout);
}

static void fill_qualified(Lowering *lowering, Layout *copy, const Layout *plain, int qualifiers)
{
    const char *spelling = layout_spelling(lowering, plain);
    *copy = *plain;
    copy->unqualified = plain;
    copy->is_const = qualifiers & 1;
    copy->is_volatile = qualifiers & 2;
    copy->spelling = text_format(lowering->arena, "%s%s%s", copy->is_const ? "const " : "",
                                 copy->is_volatile ? "volatile " : "", spelling);
}

const Layout *layout_qualified(Lowering *lowering, const Layout *layout, bool is_const, bool is_volatile)
{
    if (layout->is_reference || (layout->is_const == is_const && layout->is_volatile == is_volatile))
        return layout;
    if (layout->kind == LAYOUT_ARRAY)
        return layout_array(
            lowering, layout_qualified(lowering, layout_element(lowering, layout), is_const, is_volatile),
            layout->count);
    const Layout *plain = layout->unqualified ? layout->unqualified : layout;
    if (plain->is_const || plain->is_volatile)
        plain = layout_as_written(lowering, clang_getUnqualifiedType(plain->type));
    if (!is_const && !is_volatile)
        return plain;
    void **slot = made_slot(lowering, MADE_QUALIFIED, plain, is_const + 2 * is_volatile);
    if (!*slot)
        fill_qualified(lowering, *slot = ARENA_NEW(lowering->arena, Layout), plain,
                       is_const + 2 * is_volatile);
    return *slot;
}

// A class may point to a constant of its own kind, before its size is known.
void layout_update_qualified(Lowering *lowering, const Layout *layout)
{
    for (int qualifiers = 1; qualifiers <= 3; qualifiers++) {
        Layout *copy = *made_slot(lowering, MADE_QUALIFIED, layout, qualifiers);
        if (copy)
            fill_qualified(lowering, copy, layout, qualifiers);
    }
}

// A closure's layout keeps its lambda, so that a call through a template's parameter finds the signature.
const Layout *layout_closure(Lowering *lowering, CXCursor lambda)
{
    Layout *layout = (Layout *)layout_as_written(lowering, clang_getCursorType(lambda));
    if (lowering->body.scope) {
        void **slot = made_slot(lowering, MADE_CLOSURE, layout, (intptr_t)lowering->body.scope);
        layout = *slot = *slot ? *slot : arena_copy(lowering->arena, layout, sizeof *layout);
        layout->scope = lowering->body.scope;
    }
    layout->declaration = lambda;
    return layout;
}

const char *arguments_spelling(Lowering *lowering, TemplateArguments arguments)
{
    enum { LONGEST = 200 };
    Text text = {.arena = lowering->arena};
    FOR_EACH (argument, arguments) {
        const Value *value = argument->value;
        const char *type = argument->type ? layout_spelling(lowering, argument->type) : "";
        text_append(&text, "%s", argument == arguments.items ? "" : ", ");
        if (value && value->operation == OP_CONSTANT)
            text_append(&text, "%lld", (long long)value->number);
        else if (value && (value->operation != OP_SYMBOL || strlen(value->name) > LONGEST))
            text_append(&text, "<value %d>", value->id);
        else if (!value && strlen(type) > LONGEST)
            text_append(&text, "<type %d>", constant_symbol(lowering, INT_SCALAR, type)->id);
        else
            text_append(&text, "%s", value ? value->name : type);
    }
    return text_string(&text);
}

// libclang gives the types among a template's arguments, but the values only in the spelling.
static const Layout *substitute_class(Lowering *lowering, const TemplateScope *scope, const Layout *written)
{
    CXCursor declaration = clang_getTypeDeclaration(written->type);
    TemplateReader reader = reader_of_text(lowering, scope, layout_spelling(lowering, written));
    if (declaration.kind != CXCursor_ClassTemplate && is_class_declaration(declaration)) {
        for (const TemplateScope *around = scope; around; around = around->outer)
            if (clang_equalLocations(clang_getCursorLocation(around->declaration),
                                     clang_getCursorLocation(declaration)))
                return class_layout(lowering, around);
        if (written->type.kind == CXType_Record)
            return class_layout(lowering, scope_bind(lowering, scope_around(lowering, scope, declaration),
                                                     declaration, (TemplateArguments){0}));
    }
    if (declaration.kind != CXCursor_ClassTemplate) {
        const Layout *type = read_template_operand(&reader).type;
        return type && reader.at->kind == TOKEN_END ? type : written;
    }
    const Token *opener = NULL;
    for (const Token *at = reader.at; at->kind != TOKEN_END; at++) {
        const Token *closer = token_angle_closer(at);
        opener = closer ? at : opener;
        at = closer ? closer : at;
    }
    reader.at = opener;
    TemplateArguments arguments = opener ? read_template_arguments(&reader) : (TemplateArguments){0};
    for (size_t i = 0; i < arguments.count; i++) {
        CXType type = clang_Type_getTemplateArgumentAsType(written->type, (unsigned)i);
        if (type.kind != CXType_Invalid)
            arguments.items[i] = (TemplateArgument){layout_in(lowering, scope, type), NULL};
    }
    return class_instantiate(lowering, scope_around(lowering, scope, declaration), declaration, arguments);
}

// The first bracket outside template arguments holds the outermost length.
static int64_t array_length(Lowering *lowering, const TemplateScope *scope, CXType array)
{
    TemplateReader reader =
        reader_of_text(lowering, scope, take_string(lowering, clang_getTypeSpelling(array)));
    for (; reader.at->kind != TOKEN_END && !token_is(reader.at, "["); reader.at++)
        reader.at = token_angle_closer(reader.at) ? token_angle_closer(reader.at) : reader.at;
    return read_type_suffix(&reader, lowering->integer)->count;
}

// A canonical array's length may be spelt with the names of another template, so the type is taken as
// written.
static CXType without_aliases(CXType type)
{
    enum CXTypeKind wanted = clang_getCanonicalType(type).kind;
    while (type.kind == CXType_Typedef || type.kind == CXType_Elaborated)
        type = type.kind == CXType_Typedef
                   ? clang_getTypedefDeclUnderlyingType(clang_getTypeDeclaration(type))
                   : clang_Type_getNamedType(type);
    return type.kind == wanted ? type : clang_getCanonicalType(type);
}

static const Layout *substitute(Lowering *lowering, const TemplateScope *scope, CXType type)
{
    const Layout *written = layout_as_written(lowering, type);
    type = without_aliases(type);
    if (written->is_closure) {
        const Layout *closure = *made_slot(lowering, MADE_CLOSURE, written, (intptr_t)scope);
        return closure ? closure : written;
    }
    if (written->kind == LAYOUT_ARRAY) {
        const Layout *element = layout_in(lowering, scope, clang_getArrayElementType(type));
        return layout_array(lowering, element,
                            written->count ? written->count : array_length(lowering, scope, type));
    }
    if (written->scalar.kind == SCALAR_POINTER)
        return layout_pointer(lowering, layout_in(lowering, scope, clang_getPointeeType(type)),
                              written->is_reference);
    return substitute_class(lowering, scope, written);
}

const Layout *layout_in(Lowering *lowering, const TemplateScope *scope, CXType type)
{
    const Layout *written = layout_as_written(lowering, type);
    if (!scope || !written->is_dependent)
        return written;
    if (written->kind != LAYOUT_ARRAY && (written->is_const || written->is_volatile)) {
        const Layout *plain = layout_in(lowering, scope, clang_getUnqualifiedType(written->type));
        return layout_qualified(lowering, plain, written->is_const || plain->is_const,
                                written->is_volatile || plain->is_volatile);
    }
    void **slot = map_pair_slot(lowering->arena, &lowering->templates->types, type.data[0], scope);
    if (!*slot) {
        bool in_condition = lowering->body.in_condition;
        lowering->body.in_condition = false;
        const Layout *layout = substitute(lowering, scope, type);
        lowering->body.in_condition = in_condition;
        *slot = (void *)layout;
    }
    return *slot;
}
