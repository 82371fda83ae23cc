// Writes the header that declares the inventions.
#include "frontend/repair/inventions.h"

#include <string.h>

#include "frontend/built_in_headers.h"
#include "ir/semantics.h"
#include "support/text.h"

#define BOTH "__host__ __device__ "

// A number serves only to let array bounds and template arguments parse; lowering ignores it. This one
// survives division by the warp's size. Constants that may be case labels must differ.
enum { ANY_VALUE = 256 };

// The class that stands for all unknown ones. It stays open for the invented members.
static const char opaque_start[] = "#pragma clang system_header\n"
                                   "#include \"" BUILT_IN_ROOT "/prelude/opaque.h\"\n"
                                   "struct __tpcheck_opaque {\n__TPCHECK_OPAQUE_MEMBERS\n";

typedef struct {
    Text text;
    Map by_scope;
    int label_count;
} Writer;

static void write_scope(Writer *writer, const char *scope, bool is_class);

static const char *type_of(const Invention *value)
{
    if (value->is_pointer)
        return "__tpcheck_opaque *";
    return value->is_opaque ? "__tpcheck_opaque" : "int";
}

static void write_type(Writer *writer, const Invention *type)
{
    if (type->is_label) {
        text_append(&writer->text, "enum %s : int {};\n", type->name);
        return;
    }
    if (!type->is_opaque) {
        text_append(&writer->text, "typedef %s %s;\n", type->text ? type->text : "int", type->name);
        return;
    }
    text_append(&writer->text,
                "struct %s : __tpcheck_opaque {\n%s() = default;\ntemplate <class... A> " BOTH
                "constexpr %s(A...) {}\n",
                type->name, type->name, type->name);
    write_scope(writer, invention_qualified_name(writer->text.arena, type), true);
    text_append(&writer->text, "};\n");
}

static void write_member(Writer *writer, const Invention *member)
{
    const char *type = type_of(member);
    if (member->kind == INVENTED_FUNCTION)
        text_append(&writer->text, "template <class... A> " BOTH "%s %s(const A &...) const;\n", type,
                    member->name);
    else if (member->kind == INVENTED_CONSTANT)
        text_append(&writer->text, "static constexpr int %s = %d;\n", member->name, ANY_VALUE);
    else // only a static member lets a class hold itself, and stay trivial
        text_append(&writer->text, "static __device__ %s %s;\n", type, member->name);
}

static void write_declaration(Writer *writer, const Invention *invention, bool in_class)
{
    Text *text = &writer->text;
    const char *type = type_of(invention), *name = invention->name;
    const char *storage = in_class ? "static " : "";
    switch (invention->kind) {
    case INVENTED_NAMESPACE:
        text_append(text, "namespace %s {\n", name);
        write_scope(writer, invention_qualified_name(text->arena, invention), false);
        text_append(text, "}\n");
        break;
    case INVENTED_TYPE:
        write_type(writer, invention);
        break;
    case INVENTED_CONSTANT:
        text_append(
            text, "static constexpr %s%s %s{%d};\n", invention->is_opaque ? "__device__ " : "", type, name,
            invention->is_flag        ? 1
            : is_warp_size_name(name) ? WARP_SIZE
                                      : ANY_VALUE + (invention->is_label ? ++writer->label_count : 0));
        break;
    case INVENTED_VARIABLE:
        text_append(text, "%s __device__ %s %s;\n", in_class ? "static" : "extern", type, name);
        break;
    case INVENTED_FUNCTION:
        text_append(text, "template <class... A> %s" BOTH "%s%s %s(const A &...)", storage,
                    invention->is_constexpr ? "constexpr " : "", type, name);
        text_append(text, invention->is_constexpr ? " { return %s(%d); }\n" : ";\n", type, ANY_VALUE);
        break;
    case INVENTED_KERNEL:
        text_append(text, "template <class... A> %s__global__ void %s(A...);\n", storage, name);
        break;
    default:
        break;
    }
}

static void write_scope(Writer *writer, const char *scope, bool is_class)
{
    const InventionList *members = map_get(&writer->by_scope, scope, strlen(scope));
    for (size_t i = 0; members && i < members->count; i++)
        write_declaration(writer, members->items[i], is_class);
}

static bool is_invented_scope(Arena *arena, const Inventions *inventions, const char *scope)
{
    const Invention *owner = inventions_find(arena, inventions, "", scope);
    return owner && owner->kind != INVENTED_NOTHING;
}

const char *inventions_header(Arena *arena, const Inventions *inventions)
{
    Writer writer = {.text = {.arena = arena}};
    FOR_EACH (invention, inventions->list) {
        void **slot = map_slot(arena, &writer.by_scope, (*invention)->scope, strlen((*invention)->scope));
        *slot = *slot ? *slot : ARENA_NEW(arena, InventionList);
        VECTOR_PUSH(arena, *(InventionList *)*slot, *invention);
    }
    Text *text = &writer.text;
    FOR_EACH (header, inventions->standard_headers)
        text_append(text, "#include <%s>\n", *header);
    if (inventions->list.count) {
        text_append(text, "%s", opaque_start);
        FOR_EACH (member, inventions->list)
            if (text_equal((*member)->scope, MEMBER_SCOPE) && (*member)->kind != INVENTED_NOTHING)
                write_member(&writer, *member);
        text_append(text, "};\ntemplate <class... A> " BOTH "int __tpcheck_unknown(A...);\n");
        write_scope(&writer, "", false);
    }
    FOR_EACH (entry, inventions->list) {
        const Invention *invention = *entry;
        if (invention->kind >= INVENTED_MACRO) {
            text_append(text, "#ifndef %s\n", invention->name);
            if (invention->kind == INVENTED_CALL_MACRO)
                text_append(text, BOTH "void %s();\n", invention->name);
            text_append(text, "#define %s%s\n#endif\n", invention->name, invention->text);
        } else if (*invention->scope && !text_equal(invention->scope, MEMBER_SCOPE) &&
                   !is_invented_scope(arena, inventions, invention->scope)) {
            text_append(text, "namespace %s {\n", invention->scope);
            write_declaration(&writer, invention, false);
            text_append(text, "}\n");
        }
    }
    FOR_EACH (macro, inventions->keyword_macros)
        text_append(text, "#define %s\n", *macro);
    if (inventions->shared_objects.count)
        text_append(text, "#define " SHARED_OBJECT " __attribute__((annotate(\"shared\")))\n");
    return text_string(text);
}
