// Finding what a name in an open template declares: among a class's members, or in the unit.
#include <string.h>

#include "frontend/lower/templates/templates.h"

static void add_under(Lowering *lowering, Map *map, const char *name, CXCursor declaration)
{
    void **slot = map_slot(lowering->arena, map, name, strlen(name));
    if (!*slot)
        *slot = ARENA_NEW(lowering->arena, CursorList);
    VECTOR_PUSH(lowering->arena, *(CursorList *)*slot, declaration);
}

static void add_named(Lowering *lowering, Map *map, CXCursor declaration, bool is_friend)
{
    const char *name = cursor_spelling(lowering, declaration);
    enum CXCursorKind kind = declaration.kind == CXCursor_FunctionTemplate
                                 ? clang_getTemplateCursorKind(declaration)
                                 : declaration.kind;
    name = kind == CXCursor_Constructor          ? CONSTRUCTOR_NAME
           : kind == CXCursor_Destructor         ? DESTRUCTOR_NAME
           : kind == CXCursor_ConversionFunction ? CONVERSION_NAME
                                                 : name;
    add_under(lowering, map, is_friend ? text_format(lowering->scratch, "friend %s", name) : name,
              declaration);
    if (is_class_declaration(declaration) && clang_isCursorDefinition(declaration) &&
        cursor_is_users(lowering, declaration))
        add_under(lowering, map, ANY_CLASS_NAME, declaration);
}

static CursorList named(const Map *map, const char *name)
{
    const CursorList *list = map_get(map, name, strlen(name));
    return list ? *list : (CursorList){0};
}

// Enumerators and the members of an anonymous union belong to the scope around them.
static void add_declarations(Lowering *lowering, Map *map, CXCursor parent)
{
    CursorList children = cursor_children(lowering, parent);
    FOR_EACH (child, children) {
        bool is_parameter = child->kind >= CXCursor_TemplateTypeParameter &&
                            child->kind <= CXCursor_TemplateTemplateParameter;
        // What a class only takes over from its base is found there.
        bool is_inherited = child->kind == CXCursor_UsingDeclaration && is_class_declaration(parent);
        if (!clang_isDeclaration(child->kind) || is_parameter || is_inherited ||
            (parent.kind == CXCursor_TranslationUnit && cursor_is_library(lowering, *child)))
            continue;
        if (child->kind == CXCursor_Namespace || child->kind == CXCursor_LinkageSpec ||
            child->kind == CXCursor_EnumDecl || clang_Cursor_isAnonymousRecordDecl(*child))
            add_declarations(lowering, map, *child);
        CursorList friends =
            child->kind == CXCursor_FriendDecl ? cursor_children(lowering, *child) : (CursorList){0};
        if (friends.count && cursor_is_function(friends.items[0]))
            add_named(lowering, map, friends.items[0], true);
        bool is_member = is_class_declaration(clang_getCursorSemanticParent(*child));
        if (child->kind != CXCursor_Namespace && is_member == is_class_declaration(parent))
            add_named(lowering, map, *child, false);
    }
}

CursorList lookup_declared(Lowering *lowering, CXCursor owner, const char *name)
{
    void **slot = map_pair_slot(lowering->arena, &lowering->templates->members, owner.data[0], NULL);
    if (!*slot) {
        *slot = ARENA_NEW(lowering->arena, Map);
        add_declarations(lowering, *slot, owner);
    }
    return named(*slot, name);
}

FoundMembers lookup_members(Lowering *lowering, const Layout *layout, const char *name)
{
    FoundMembers found = {0};
    if (layout->kind != LAYOUT_RECORD || !is_class_declaration(layout->declaration))
        return found;
    // A library's template cannot be opened, but clang has made the constructors that are used.
    if (text_equal(name, CONSTRUCTOR_NAME) && !layout->scope && !layout->is_library &&
        !cursor_is_users(lowering, layout->declaration)) {
        CursorList methods = layout_methods(lowering, layout);
        FOR_EACH (method, methods)
            if (method->kind == CXCursor_Constructor && !clang_CXXMethod_isDefaulted(*method))
                VECTOR_PUSH(lowering->scratch, found.declarations, *method);
        return found;
    }
    // An instantiation has fields of its own, but its other members are shown only by its template.
    CursorList parts = layout_members(lowering, layout);
    FOR_EACH (part, parts)
        if (!layout->scope && part->kind == CXCursor_FieldDecl &&
            text_equal(cursor_spelling(lowering, *part), name))
            VECTOR_PUSH(lowering->scratch, found.declarations, *part);
    if (!found.declarations.count)
        found.declarations = lookup_declared(lowering, layout->declaration, name);
    found.scope = layout->scope;
    if (!found.declarations.count && !layout->scope && !layout->is_library &&
        (found.scope = class_scope(lowering, layout)))
        found.declarations = lookup_declared(lowering, found.scope->declaration, name);
    bool is_inherited = !text_equal(name, CONSTRUCTOR_NAME) && !text_equal(name, DESTRUCTOR_NAME);
    FOR_EACH (part, parts)
        if (is_inherited && !found.declarations.count && part->kind == CXCursor_CXXBaseSpecifier)
            found = lookup_members(lowering, layout_member_type(lowering, layout, *part), name);
    return found;
}

static Map *unit_declarations(Lowering *lowering)
{
    TemplateState *state = lowering->templates;
    if (!state->is_indexed) {
        state->is_indexed = true;
        add_declarations(lowering, &state->declarations,
                         clang_getTranslationUnitCursor(parsed_clang_unit(lowering->unit)));
    }
    return &state->declarations;
}

CursorList lookup_all(Lowering *lowering, const char *name)
{
    return named(unit_declarations(lowering), name);
}

// Of several that the path fits, one in a namespace around the use wins, and then the last to be mentioned.
CXCursor lookup_global(Lowering *lowering, const TemplateScope *scope, const char *path, const char *name)
{
    CursorList candidates = lookup_all(lowering, name);
    const char *user = scope ? cursor_qualified_name(lowering, scope->declaration) : "";
    CXCursor best = clang_getNullCursor();
    size_t best_rank = 0;
    FOR_EACH (candidate, candidates) {
        const char *full = cursor_qualified_name(lowering, *candidate);
        if (clang_isDeclaration(clang_getSpecializedCursorTemplate(*candidate).kind) ||
            !text_ends_with(full, path))
            continue;
        size_t prefix = strlen(full) - strlen(path),
               rank = 1 + (strncmp(full, user, prefix) ? 0 : 1 + prefix);
        if (rank >= best_rank) {
            best = *candidate;
            best_rank = rank;
        }
    }
    return best;
}

static enum CXChildVisitResult note_mention(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    Lowering *lowering = data;
    if (cursor.kind != CXCursor_DeclRefExpr && cursor.kind != CXCursor_TypeRef &&
        cursor.kind != CXCursor_TemplateRef)
        return cursor.kind == CXCursor_LambdaExpr ? CXChildVisit_Continue : CXChildVisit_Recurse;
    CXCursor target = clang_getCursorReferenced(cursor);
    if (!clang_isDeclaration(target.kind) || !cursor_is_library(lowering, target))
        return CXChildVisit_Recurse;
    CXCursor owner = clang_getCursorSemanticParent(target);
    void **is_noted = map_pair_slot(lowering->arena, &lowering->templates->members, NULL, target.data[0]);
    if (!*is_noted && !is_class_declaration(owner) && !cursor_is_function(owner))
        add_named(lowering, unit_declarations(lowering), target, false);
    *is_noted = lowering;
    return CXChildVisit_Recurse;
}

// The libraries' declarations are too many to list, so only those that the user's code mentions are known.
void lookup_note_mentions(Lowering *lowering, CXCursor cursor)
{
    if (note_mention(cursor, cursor, lowering) == CXChildVisit_Recurse)
        clang_visitChildren(cursor, note_mention, lowering);
}

void lookup_note_local(Lowering *lowering, CXCursor declaration)
{
    TemplateScope *scope = (TemplateScope *)lowering->body.scope;
    if (!scope)
        return;
    CursorList names = declaration.kind == CXCursor_EnumDecl ? cursor_children(lowering, declaration)
                                                             : (CursorList){&declaration, 1, 1};
    FOR_EACH (name, names)
        map_put_text(lowering->arena, &scope->locals, cursor_spelling(lowering, *name),
                     arena_copy(lowering->arena, name, sizeof *name));
}
