// Instantiating class templates: choosing a specialization, and laying out its members.
#include "frontend/lower/templates/templates.h"

static int64_t round_up(int64_t size, int64_t alignment)
{
    return (size + alignment - 1) / alignment * alignment;
}

static void add_member(Lowering *lowering, Layout *layout, CXCursor member, bool is_union)
{
    const Layout *type = layout_in(lowering, layout->scope, clang_getCursorType(member));
    bool is_base = member.kind == CXCursor_CXXBaseSpecifier;
    // With arguments that are unknown, a class can seem to hold itself.
    const Layout *held = type;
    while (held->kind == LAYOUT_ARRAY)
        held = layout_element(lowering, held);
    if (held->is_being_laid_out || (is_base && type->kind != LAYOUT_RECORD))
        return;
    int64_t alignment = layout_alignment(lowering, type);
    // An index into an array of unknown length may be a product of unknowns, and must not reach the next
    // member.
    int64_t offset =
        is_union ? 0 : round_up(layout->size + (layout->has_guessed_size ? GAP_AFTER_GUESS : 0), alignment);
    VECTOR_PUSH(lowering->arena, layout->members, (OpenMember){member, type, offset});
    if (is_base && !layout_members(lowering, type).count)
        return;
    int64_t end = offset + type->size;
    if (end > layout->size && end < LARGEST_LAYOUT)
        layout->size = end;
    layout->alignment = alignment > layout->alignment ? alignment : layout->alignment;
    layout->has_guessed_size |= type->has_guessed_size;
}

const Layout *class_layout(Lowering *lowering, const TemplateScope *scope)
{
    if (scope->layout)
        return scope->layout;
    CXCursor declaration = scope->declaration;
    const char *name = cursor_qualified_name(lowering, declaration);
    const char *owner = scope->outer && scope->outer->layout ? scope->outer->layout->spelling : NULL;
    const char *spelling =
        owner ? text_format(lowering->arena, "%s::%s", owner, cursor_spelling(lowering, declaration)) : name;
    if (scope->arguments.count)
        spelling =
            text_format(lowering->arena, "%s<%s>", spelling, arguments_spelling(lowering, scope->arguments));
    TemplateState *state = lowering->templates;
    if (!clang_isCursorDefinition(declaration) || !template_take_step(lowering))
        return layout_unknown(lowering, spelling);
    Layout *layout = ARENA_NEW(lowering->arena, Layout);
    *layout = (Layout){.kind = LAYOUT_RECORD, .scalar = INT_SCALAR, .name = name, .spelling = spelling};
    layout->declaration = declaration;
    layout->scope = scope;
    layout->alignment = 1;
    layout->is_being_laid_out = true;
    ((TemplateScope *)scope)->layout = layout;
    bool is_union = cursor_is_union(declaration);
    state->depth++;
    CursorList children = cursor_children(lowering, declaration);
    FOR_EACH (child, children) {
        if (child->kind != CXCursor_FieldDecl && child->kind != CXCursor_CXXBaseSpecifier &&
            !clang_Cursor_isAnonymousRecordDecl(*child))
            continue;
        lookup_note_mentions(lowering, *child);
        add_member(lowering, layout, *child, is_union);
    }
    state->depth--;
    layout->size = layout->size ? round_up(layout->size, layout->alignment) : 1;
    layout->contents = NULL;
    layout->is_being_laid_out = false;
    layout_update_qualified(lowering, layout);
    return layout;
}

const TemplateScope *class_scope(Lowering *lowering, const Layout *layout)
{
    if (layout->scope)
        return layout->scope;
    void **slot = map_pair_slot(lowering->arena, &lowering->templates->scopes, layout, NULL);
    if (!*slot)
        *slot = (void *)scope_of_instantiation(lowering, layout->declaration);
    return *slot;
}

bool arguments_equal(TemplateArgument left, TemplateArgument right)
{
    const Layout *first = left.type, *second = right.type;
    if (!first || !second || first == second)
        return first == second && left.value == right.value;
    if (first->kind != second->kind || first->is_unknown || second->is_unknown ||
        first->is_const != second->is_const || first->is_reference != second->is_reference)
        return false;
    if (first->kind == LAYOUT_RECORD || first->scalar.kind == SCALAR_POINTER)
        return first->spelling && text_equal(first->spelling, second->spelling);
    return first->scalar.kind == second->scalar.kind && first->size == second->size &&
           first->scalar.is_unsigned == second->scalar.is_unsigned;
}

typedef enum { MATCH_NONE, MATCH_POSSIBLE, MATCH_PRESUMED, MATCH_CERTAIN } SpecializationMatch;

// An unknown type is presumed to be float, as its size already is.
static SpecializationMatch match_argument(Lowering *lowering, TemplateArgument wanted, TemplateArgument given)
{
    if (wanted.type && given.type) {
        layout_spelling(lowering, wanted.type);
        layout_spelling(lowering, given.type);
        wanted.value = NULL;
    } else if (wanted.value && given.value) {
        wanted.type = NULL;
    }
    if (arguments_equal(wanted, given))
        return MATCH_CERTAIN;
    if (!wanted.type || !given.type)
        return wanted.value && given.value && value_is_constant(wanted.value, NULL) &&
                       value_is_constant(given.value, NULL)
                   ? MATCH_NONE
                   : MATCH_POSSIBLE;
    if (given.type->is_unknown && wanted.type->scalar.kind == SCALAR_FLOAT && wanted.type->size == 4)
        return MATCH_PRESUMED;
    return given.type->is_unknown || wanted.type->is_unknown ? MATCH_POSSIBLE : MATCH_NONE;
}

// The arguments that a specialization is written for, in terms of the parameters in the scope.
static TemplateArguments wanted_arguments(Lowering *lowering, CXCursor candidate, const TemplateScope *scope)
{
    if (candidate.kind != CXCursor_ClassTemplatePartialSpecialization)
        return instantiation_arguments(lowering, candidate);
    TemplateReader reader =
        reader_of_text(lowering, scope, take_string(lowering, clang_getCursorDisplayName(candidate)));
    while (reader.at->kind != TOKEN_END && !token_is(reader.at, "<"))
        reader.at++;
    lookup_note_mentions(lowering, candidate);
    return reader.at->kind == TOKEN_END ? (TemplateArguments){0} : read_template_arguments(&reader);
}

// Binds the open parameters of a partial specialization to the parts of an argument that they stand for.
static void deduce_from(Lowering *lowering, const TemplateScope *open, TemplateArgument wanted,
                        TemplateArgument given, TemplateArguments *deduced)
{
    for (size_t i = 0; i < open->arguments.count; i++) {
        TemplateArgument parameter = open->arguments.items[i];
        if (parameter.type ? parameter.type == wanted.type : parameter.value == wanted.value)
            deduced->items[i] = given;
    }
    if (!wanted.type || !given.type)
        return;
    if (wanted.type->element && given.type->scalar.kind == SCALAR_POINTER)
        deduce_from(lowering, open, (TemplateArgument){wanted.type->element, NULL},
                    (TemplateArgument){layout_element(lowering, given.type), NULL}, deduced);
    const TemplateScope *inner = wanted.type->scope;
    const TemplateScope *actual =
        inner && text_equal(wanted.type->name, given.type->name) ? class_scope(lowering, given.type) : NULL;
    for (size_t i = 0; actual && i < inner->arguments.count && i < actual->arguments.count; i++)
        deduce_from(lowering, open, inner->arguments.items[i], actual->arguments.items[i], deduced);
}

static SpecializationMatch match_specialization(Lowering *lowering, const TemplateScope *primary,
                                                CXCursor candidate, const TemplateScope **scope)
{
    TemplateArguments given = primary->arguments;
    *scope = NULL;
    if (candidate.kind == CXCursor_ClassTemplatePartialSpecialization) {
        const TemplateScope *open = scope_bind(lowering, primary->outer, candidate, (TemplateArguments){0});
        TemplateArguments wanted = wanted_arguments(lowering, candidate, open);
        TemplateArguments deduced = {
            ARENA_ARRAY(lowering->scratch, TemplateArgument, open->arguments.count + 1),
            open->arguments.count, 0};
        for (size_t i = 0; i < wanted.count && i < given.count; i++)
            deduce_from(lowering, open, wanted.items[i], given.items[i], &deduced);
        *scope = scope_bind(lowering, primary->outer, candidate, deduced);
    }
    TemplateArguments wanted = wanted_arguments(lowering, candidate, *scope);
    SpecializationMatch match = wanted.count ? MATCH_CERTAIN : MATCH_NONE;
    for (size_t i = 0; i < wanted.count && i < given.count; i++) {
        SpecializationMatch part = match_argument(lowering, wanted.items[i], given.items[i]);
        match = part < match ? part : match;
    }
    return match;
}

static const Layout *choose_specialization(Lowering *lowering, const TemplateScope *primary)
{
    enum { MOST_CANDIDATES = 64 };
    const char *name = cursor_spelling(lowering, primary->declaration);
    CursorList candidates = primary->outer && primary->outer->layout
                                ? lookup_members(lowering, primary->outer->layout, name).declarations
                                : lookup_all(lowering, name);
    SpecializationMatch best = clang_isCursorDefinition(primary->declaration) ? MATCH_POSSIBLE : MATCH_NONE;
    const TemplateScope *chosen = primary;
    CXCursor whole = clang_getNullCursor();
    for (size_t i = 0; i < candidates.count && i < MOST_CANDIDATES; i++) {
        CXCursor candidate = candidates.items[i], pattern = clang_getSpecializedCursorTemplate(candidate);
        if (!is_class_declaration(candidate) || !clang_isCursorDefinition(candidate) ||
            cursor_identity(pattern) != cursor_identity(primary->declaration))
            continue;
        const TemplateScope *scope = NULL;
        SpecializationMatch match = match_specialization(lowering, primary, candidate, &scope);
        // Of those that fit as well, the one with the fewest parameters left is the most specialized.
        bool is_narrower =
            chosen && chosen != primary && (!scope || scope->names.count < chosen->names.count);
        if (match > best || (match == best && is_narrower)) {
            best = match;
            chosen = scope;
            whole = candidate;
        }
    }
    return chosen ? class_layout(lowering, chosen) : layout_as_written(lowering, clang_getCursorType(whole));
}

const Layout *class_instantiate(Lowering *lowering, const TemplateScope *outer, CXCursor primary,
                                TemplateArguments arguments)
{
    if (!cursor_is_users(lowering, primary))
        return library_class(lowering, cursor_qualified_name(lowering, primary), arguments);
    const TemplateScope *scope = scope_bind(lowering, outer, primary, arguments);
    void **slot = map_pair_slot(lowering->arena, &lowering->templates->types, scope, NULL);
    TemplateState *state = lowering->templates;
    if (!*slot && template_take_step(lowering)) {
        state->depth++;
        const Layout *layout = choose_specialization(lowering, scope);
        state->depth--;
        *slot = (void *)layout;
    }
    return *slot ? *slot : layout_unknown(lowering, cursor_qualified_name(lowering, primary));
}
