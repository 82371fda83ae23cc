// C++ types as the IR sees them: scalars, and records and arrays as lists of scalars at byte offsets.
#include <string.h>

#include "frontend/lower/host_library.h"
#include "frontend/lower/templates/templates.h"

enum { MAXIMUM_FIELDS = 96, MAXIMUM_LISTED_ELEMENTS = 16, UNKNOWN_SIZE = 4 };
#define BIT_FIELD_SPACING (INT64_C(1) << 36)

int64_t layout_template_integer(const Layout *layout, unsigned index)
{
    if (layout->scope) {
        const TemplateArguments *arguments = &layout->scope->arguments;
        int64_t number = -1;
        const Value *value = index < arguments->count ? arguments->items[index].value : NULL;
        return value && value_is_constant(value, &number) ? number : -1;
    }
    CXCursor declaration = clang_getTypeDeclaration(layout->type);
    if (clang_Cursor_getNumTemplateArguments(declaration) <= (int)index ||
        clang_Cursor_getTemplateArgumentKind(declaration, index) != CXTemplateArgumentKind_Integral)
        return -1;
    return clang_Cursor_getTemplateArgumentValue(declaration, index);
}

const Layout *layout_template_type(Lowering *lowering, const Layout *layout, unsigned index)
{
    if (layout->scope && index < layout->scope->arguments.count && layout->scope->arguments.items[index].type)
        return layout->scope->arguments.items[index].type;
    bool exists = clang_Type_getNumTemplateArguments(layout->type) > (int)index;
    return layout_of(lowering,
                     exists ? clang_Type_getTemplateArgumentAsType(layout->type, index) : (CXType){0});
}

void layout_describe_library(Lowering *lowering, Layout *layout)
{
    (void)lowering;
    if (!device_type_is_group(layout->name))
        return;
    int64_t tile = strstr(layout->name, "_tile") ? layout_template_integer(layout, 0) : -1;
    layout->group = tile > 0 ? (int)tile : device_group_of_type(layout->name);
    layout->is_group = true;
    layout->is_unknown = false;
}

int64_t layout_alignment(Lowering *lowering, const Layout *layout)
{
    enum { WIDEST = 16 };
    if (layout->kind == LAYOUT_ARRAY)
        return layout_alignment(lowering, layout_element(lowering, layout));
    int64_t alignment = layout->kind == LAYOUT_SCALAR ? layout->size
                        : layout->scope               ? layout->alignment
                                                      : clang_Type_getAlignOf(layout->type);
    return alignment < 1 ? 1 : alignment > WIDEST ? WIDEST : alignment;
}

// A row of unknown length still has to hold the indices beneath it.
void layout_size_array(Layout *layout)
{
    int64_t count = layout->count                       ? layout->count
                    : layout->element->has_guessed_size ? GUESSED_ROWS
                                                        : GUESSED_LENGTH;
    layout->size =
        layout->element->size > LARGEST_LAYOUT / count ? LARGEST_LAYOUT : layout->element->size * count;
    layout->has_guessed_size = !layout->count || layout->element->has_guessed_size;
}

static void describe_class(Lowering *lowering, Layout *layout)
{
    CXCursor declaration = clang_getTypeDeclaration(layout->type);
    layout->is_unknown = true;
    layout->is_dependent = layout->type.kind != CXType_Record ||
                           clang_Type_getSizeOf(layout->type) == CXTypeLayoutError_Dependent;
    if (!clang_isDeclaration(declaration.kind) || declaration.kind == CXCursor_TemplateTypeParameter ||
        parsed_is_invented(lowering->unit, declaration))
        return;
    layout->name = cursor_qualified_name(lowering, declaration);
    layout->is_library = cursor_is_library(lowering, declaration);
    layout->declaration = declaration;
    if (layout->is_library)
        layout_describe_library(lowering, layout);
    if (!layout->is_group && layout->type.kind == CXType_Record) {
        layout->is_closure = text_starts_with(cursor_spelling(lowering, declaration), "(lambda");
        layout->is_unknown = !layout->is_closure && clang_Type_getSizeOf(layout->type) < 0;
        if (layout->is_closure)
            layout->scalar = POINTER_SCALAR;
        else if (!layout->is_unknown)
            layout->kind = LAYOUT_RECORD;
    }
    if (layout->is_library)
        host_library_adjust_layout(lowering, layout);
}

static void describe(Lowering *lowering, Layout *layout)
{
    CXType type = layout->type;
    if (type.kind == CXType_Enum) {
        if (parsed_is_invented(lowering->unit, clang_getTypeDeclaration(type)))
            layout->is_unknown = true;
        else
            layout->scalar =
                layout_as_written(lowering, clang_getEnumDeclIntegerType(clang_getTypeDeclaration(type)))
                    ->scalar;
    } else if (type.kind == CXType_Void) {
        layout->scalar = VOID_SCALAR;
    } else if (type.kind == CXType_Bool) {
        layout->scalar = BOOL_SCALAR;
    } else if (type.kind >= CXType_Char_U && type.kind <= CXType_Int128) {
        layout->scalar = (Scalar){SCALAR_INTEGER, (uint8_t)layout->size, type.kind <= CXType_UInt128};
    } else if ((type.kind >= CXType_Float && type.kind <= CXType_LongDouble) || type.kind == CXType_Half ||
               type.kind == CXType_Float16 || type.kind == CXType_BFloat16) {
        layout->scalar = (Scalar){SCALAR_FLOAT, (uint8_t)layout->size, false};
    } else if (type.kind == CXType_Pointer || type.kind == CXType_NullPtr ||
               type.kind == CXType_FunctionProto) {
        layout->scalar = POINTER_SCALAR;
        layout->is_dependent = type.kind == CXType_Pointer && layout_element(lowering, layout)->is_dependent;
    } else if (type.kind == CXType_LValueReference || type.kind == CXType_RValueReference) {
        layout->scalar = POINTER_SCALAR;
        layout->is_reference = true;
        layout->size = 8;
        layout->is_dependent = layout_element(lowering, layout)->is_dependent;
    } else if (clang_getArrayElementType(type).kind != CXType_Invalid) {
        layout->kind = LAYOUT_ARRAY;
        layout->scalar = POINTER_SCALAR;
        layout->count = clang_getArraySize(type) > 0 ? clang_getArraySize(type) : 0;
        layout->is_dependent =
            layout_element(lowering, layout)->is_dependent || type.kind == CXType_DependentSizedArray;
        layout_size_array(layout);
    } else {
        describe_class(lowering, layout);
    }
}

const Layout *layout_of(Lowering *lowering, CXType type)
{
    return layout_in(lowering, lowering->body.scope, type);
}

const Layout *layout_as_written(Lowering *lowering, CXType type)
{
    type = clang_getCanonicalType(type);
    void **slot = map_pair_slot(lowering->arena, &lowering->layouts, type.data[0], NULL);
    if (*slot)
        return *slot;
    Layout *layout = *slot = ARENA_NEW(lowering->arena, Layout);
    *layout = (Layout){.type = type, .scalar = INT_SCALAR, .size = UNKNOWN_SIZE, .name = ""};
    if (type.kind == CXType_Invalid) {
        layout->is_unknown = true;
        return layout;
    }
    // libclang crashes when asked for the size of a placeholder type.
    bool has_size = type.kind != CXType_Unexposed && type.kind != CXType_Overload && type.kind != CXType_Auto;
    if (has_size && clang_Type_getSizeOf(type) > 0)
        layout->size = clang_Type_getSizeOf(type);
    if (type.kind == CXType_Void)
        layout->size = 1;
    layout->is_const = clang_isConstQualifiedType(type);
    layout->is_volatile = clang_isVolatileQualifiedType(type);
    describe(lowering, layout);
    return layout;
}

const Layout *layout_element(Lowering *lowering, const Layout *layout)
{
    if (!layout->element) {
        CXType element = clang_getArrayElementType(layout->type);
        if (element.kind == CXType_Invalid)
            element = clang_getPointeeType(layout->type);
        ((Layout *)layout)->element = layout_as_written(lowering, element);
    }
    return layout->element;
}

const Layout *layout_decayed(Lowering *lowering, const Layout *layout)
{
    if (layout->kind != LAYOUT_ARRAY)
        return layout;
    if (!layout->decayed) {
        Layout *pointer = ARENA_NEW(lowering->arena, Layout);
        *pointer = (Layout){.type = layout->type, .scalar = POINTER_SCALAR, .size = 8, .name = ""};
        pointer->element = layout_element(lowering, layout);
        pointer->spelling = layout->spelling;
        ((Layout *)layout)->decayed = pointer;
    }
    return layout->decayed;
}

const Layout *layout_referred(Lowering *lowering, const Layout *layout)
{
    return layout->is_reference ? layout_element(lowering, layout) : layout;
}

// libclang reports a parameter that was written as an array with that type, though it is a pointer.
const Layout *layout_of_value(Lowering *lowering, CXCursor expression)
{
    return layout_decayed(lowering,
                          layout_referred(lowering, layout_of(lowering, clang_getCursorType(expression))));
}

const char *layout_spelling(Lowering *lowering, const Layout *layout)
{
    if (!layout->spelling)
        ((Layout *)layout)->spelling = take_string(lowering, clang_getTypeSpelling(layout->type));
    return layout->spelling;
}

typedef struct {
    Arena *arena;
    CursorList members;
} MemberCollector;

static enum CXVisitorResult collect_member(CXCursor member, CXClientData data)
{
    MemberCollector *collector = data;
    VECTOR_PUSH(collector->arena, collector->members, member);
    return CXVisit_Continue;
}

CursorList layout_members(Lowering *lowering, const Layout *layout)
{
    MemberCollector collector = {.arena = lowering->scratch};
    FOR_EACH (member, layout->members)
        VECTOR_PUSH(lowering->scratch, collector.members, member->cursor);
    if (layout->type.kind == CXType_Record) {
        clang_visitCXXBaseClasses(layout->type, collect_member, &collector);
        clang_Type_visitFields(layout->type, collect_member, &collector);
    }
    return collector.members;
}

CursorList layout_methods(Lowering *lowering, const Layout *layout)
{
    MemberCollector collector = {.arena = lowering->scratch};
    clang_visitCXXMethods(layout->type, collect_member, &collector);
    return collector.members;
}

static const OpenMember *open_member(const Layout *layout, CXCursor member)
{
    FOR_EACH (known, layout->members)
        if (known->cursor.data[0] == member.data[0])
            return known;
    // An anonymous union is listed by its declaration, and used through a field that clang makes for it.
    CXCursor record = member.kind == CXCursor_FieldDecl && layout->members.count
                          ? clang_getTypeDeclaration(clang_getCursorType(member))
                          : clang_getNullCursor();
    return clang_Cursor_isAnonymousRecordDecl(record) ? open_member(layout, record) : NULL;
}

static const Layout *direct_type(Lowering *lowering, const Layout *layout, CXCursor member)
{
    const OpenMember *open = open_member(layout, member);
    return open ? open->layout : layout_of(lowering, clang_getCursorType(member));
}

static int64_t direct_offset(Lowering *lowering, const Layout *layout, CXCursor member)
{
    if (layout->scope)
        return open_member(layout, member) ? open_member(layout, member)->offset : -1;
    void **slot = map_pair_slot(lowering->arena, &lowering->offsets, member.data[0], NULL);
    if (!*slot) {
        int64_t bits = member.kind == CXCursor_FieldDecl
                           ? clang_Cursor_getOffsetOfField(member)
                           : clang_getOffsetOfBase(clang_getTypeDeclaration(layout->type), member);
        // Bit-fields share bytes, so each gets a place of its own far beyond the object.
        int64_t offset = bits < 0                          ? -1
                         : clang_Cursor_isBitField(member) ? (bits % 4096 + 1) * BIT_FIELD_SPACING
                                                           : bits / 8;
        *slot = arena_copy(lowering->arena, &offset, sizeof offset);
    }
    return *(int64_t *)*slot;
}

// Anonymous structs and unions are searched like base classes.
const Layout *layout_base(Lowering *lowering, const Layout *derived, CXCursor base_class, int64_t *offset)
{
    *offset = 0;
    if (derived->kind != LAYOUT_RECORD)
        return NULL;
    if (cursor_identity(derived->declaration) == cursor_identity(base_class))
        return derived;
    CursorList members = layout_members(lowering, derived);
    FOR_EACH (member, members) {
        const Layout *part = direct_type(lowering, derived, *member);
        if (member->kind == CXCursor_FieldDecl && !clang_Cursor_isAnonymousRecordDecl(part->declaration))
            continue;
        const Layout *base = layout_base(lowering, part, base_class, offset);
        int64_t outer = base ? direct_offset(lowering, derived, *member) : -1;
        if (outer >= 0) {
            *offset += outer;
            return base;
        }
    }
    return NULL;
}

int64_t layout_base_offset(Lowering *lowering, const Layout *derived, CXCursor base_class)
{
    int64_t offset = 0;
    return layout_base(lowering, derived, base_class, &offset) ? offset : -1;
}

const Layout *layout_member_type(Lowering *lowering, const Layout *layout, CXCursor member)
{
    int64_t offset = 0;
    const Layout *owner = layout->scope && member.kind == CXCursor_FieldDecl
                              ? layout_base(lowering, layout, clang_getCursorSemanticParent(member), &offset)
                              : NULL;
    return direct_type(lowering, owner ? owner : layout, member);
}

CXCursor layout_member_name(Lowering *lowering, const Layout *layout, CXCursor member)
{
    return member.kind == CXCursor_FieldDecl ? member
                                             : layout_member_type(lowering, layout, member)->declaration;
}

int64_t layout_member_offset(Lowering *lowering, const Layout *layout, CXCursor member)
{
    if (layout->kind != LAYOUT_RECORD)
        return -1;
    if (member.kind != CXCursor_FieldDecl)
        return direct_offset(lowering, layout, member);
    int64_t outer = 0;
    const Layout *owner = layout_base(lowering, layout, clang_getCursorSemanticParent(member), &outer);
    int64_t inner = owner ? direct_offset(lowering, owner, member) : -1;
    return inner < 0 ? -1 : outer + inner;
}

static void add_part(Lowering *lowering, Contents *whole, const Layout *part, int64_t offset)
{
    const Contents *contents = layout_contents(lowering, part);
    whole->is_partial |=
        contents->is_partial || whole->fields.count + contents->fields.count > MAXIMUM_FIELDS;
    FOR_EACH (field, contents->fields) {
        // The members of a union overlap; the first one stands for them.
        bool overlaps = false;
        FOR_EACH (other, whole->fields)
            overlaps |= other->offset < offset + field->offset + field->type.size &&
                        offset + field->offset < other->offset + other->type.size;
        if (whole->fields.count < MAXIMUM_FIELDS && !overlaps)
            VECTOR_PUSH(lowering->arena, whole->fields,
                        (Field){.offset = offset + field->offset, .type = field->type});
    }
    FOR_EACH (array, contents->arrays)
        VECTOR_PUSH(lowering->arena, whole->arrays, (ByteRange){offset + array->offset, array->size});
}

const Contents *layout_contents(Lowering *lowering, const Layout *layout)
{
    if (layout->contents)
        return layout->contents;
    Contents *contents = ARENA_NEW(lowering->arena, Contents);
    ((Layout *)layout)->contents = contents;
    if (layout->kind == LAYOUT_SCALAR) {
        VECTOR_PUSH(lowering->arena, contents->fields, (Field){.type = layout->scalar});
    } else if (layout->kind == LAYOUT_ARRAY) {
        const Layout *element = layout_element(lowering, layout);
        contents->is_partial = !layout->count || layout->count > MAXIMUM_LISTED_ELEMENTS;
        for (int64_t i = 0; !contents->is_partial && i < layout->count; i++)
            add_part(lowering, contents, element, i * element->size);
        contents->arrays.count = 0;
        VECTOR_PUSH(lowering->arena, contents->arrays, (ByteRange){0, layout->size});
    } else {
        OpenMemberList parts = tuple_parts(lowering, layout);
        FOR_EACH (part, parts)
            add_part(lowering, contents, part->layout, part->offset);
        CursorList members = parts.count ? (CursorList){0} : layout_members(lowering, layout);
        FOR_EACH (member, members) {
            int64_t offset = direct_offset(lowering, layout, *member);
            if (offset >= 0)
                add_part(lowering, contents, direct_type(lowering, layout, *member), offset);
        }
    }
    return contents;
}

bool layout_is_empty(Lowering *lowering, const Layout *layout)
{
    const Contents *contents = layout->kind == LAYOUT_RECORD ? layout_contents(lowering, layout) : NULL;
    return contents && !contents->fields.count && !contents->is_partial;
}

static void describe_field(Lowering *lowering, const Layout *layout, int64_t offset, Field *field)
{
    if (layout->kind == LAYOUT_ARRAY) {
        const Layout *element = layout_element(lowering, layout);
        field->name =
            text_format(lowering->arena, "%s[%lld]", field->name, (long long)(offset / element->size));
        describe_field(lowering, element, offset % element->size, field);
    } else if (layout->kind == LAYOUT_SCALAR && layout->scalar.kind == SCALAR_POINTER) {
        field->pointee = layout_spelling(lowering, layout_element(lowering, layout));
    }
    CursorList members = layout->kind == LAYOUT_RECORD ? layout_members(lowering, layout) : (CursorList){0};
    FOR_EACH (member, members) {
        const Layout *part = direct_type(lowering, layout, *member);
        int64_t start = direct_offset(lowering, layout, *member);
        if (start < 0 || offset < start || offset >= start + part->size ||
            !layout_contents(lowering, part)->fields.count)
            continue;
        if (member->kind == CXCursor_FieldDecl)
            field->name =
                text_format(lowering->arena, "%s.%s", field->name, cursor_spelling(lowering, *member));
        describe_field(lowering, part, offset - start, field);
        return;
    }
}

FieldList layout_named_fields(Lowering *lowering, const Layout *layout, const char *name)
{
    FieldList named = {0};
    FOR_EACH (field, layout_contents(lowering, layout)->fields) {
        VECTOR_PUSH(lowering->arena, named,
                    (Field){.offset = field->offset, .type = field->type, .name = name});
        describe_field(lowering, layout, field->offset, &VECTOR_LAST(named));
    }
    return named;
}
