// Questions about libclang cursors: children, names, places in the source and constant values.
#include <string.h>

#include "frontend/lower/lowering.h"

typedef struct {
    Arena *arena;
    CursorList list;
    bool only_expressions;
} Collector;

static enum CXChildVisitResult collect(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    Collector *collector = data;
    if (!collector->only_expressions || clang_isExpression(cursor.kind))
        VECTOR_PUSH(collector->arena, collector->list, cursor);
    return CXChildVisit_Continue;
}

CursorList cursor_children(Lowering *lowering, CXCursor cursor)
{
    Collector collector = {.arena = lowering->scratch};
    clang_visitChildren(cursor, collect, &collector);
    return collector.list;
}

CursorList cursor_operands(Lowering *lowering, CXCursor cursor)
{
    Collector collector = {.arena = lowering->scratch, .only_expressions = true};
    clang_visitChildren(cursor, collect, &collector);
    return collector.list;
}

CursorList cursor_parameters(Lowering *lowering, CXCursor function)
{
    CursorList parameters = {0}, children = cursor_children(lowering, function);
    FOR_EACH (child, children)
        if (child->kind == CXCursor_ParmDecl)
            VECTOR_PUSH(lowering->scratch, parameters, *child);
    return parameters;
}

CursorList cursor_overloads(Lowering *lowering, CXCursor overloads)
{
    CursorList list = {0};
    for (unsigned i = 0; i < clang_getNumOverloadedDecls(overloads); i++) {
        CXCursor candidate = clang_getOverloadedDecl(overloads, i);
        // A using-declaration stands for what it names.
        CXCursor target =
            candidate.kind == CXCursor_UnexposedDecl ? clang_getCursorDefinition(candidate) : candidate;
        VECTOR_PUSH(lowering->scratch, list, cursor_is_function(target) ? target : candidate);
    }
    return list;
}

const Token *cursor_first_token(Lowering *lowering, CXCursor cursor)
{
    return parsed_token_at(lowering->unit, clang_getRangeStart(clang_getCursorExtent(cursor)), 0);
}

// Counts the selections from the start of `a.b[i].c` to its end.
static const Token *member_token_from_start(Lowering *lowering, CXCursor member)
{
    int count = 0;
    for (CXCursor part = member; part.kind != CXCursor_ParenExpr;) {
        CursorList operands = cursor_operands(lowering, part);
        bool selects = part.kind == CXCursor_MemberRefExpr;
        if (!operands.count ||
            (!selects && part.kind != CXCursor_CallExpr && part.kind != CXCursor_UnexposedExpr &&
             part.kind != CXCursor_ArraySubscriptExpr))
            break;
        count += selects;
        part = selects ? VECTOR_LAST(operands) : operands.items[0];
    }
    const Token *at = cursor_first_token(lowering, member);
    for (; at && count && at->kind != TOKEN_END && !token_is_any(at, "; , )"); at += at->kind != TOKEN_END) {
        count -= token_is_any(at, ". ->");
        at = token_angle_closer(at) ? token_angle_closer(at) : token_closer(at);
    }
    if (!at || count)
        return NULL;
    at += token_is(at, "template");
    return at->kind == TOKEN_NAME ? at : NULL;
}

// libclang gives a dependent member no name, but its extent ends with the name and its template arguments.
// In a macro's definition it ends where the macro's use does.
const Token *cursor_member_token(Lowering *lowering, CXCursor member)
{
    const Token *last = parsed_token_at(lowering->unit, clang_getRangeEnd(clang_getCursorExtent(member)), -1);
    const Token *name = last;
    for (const Token *at = last; last && token_is(last, ">") && at->kind != TOKEN_END && !token_is(at, ";");
         at--)
        if (token_angle_closer(at) == last) {
            name = at - 1;
            break;
        }
    if (name && name->kind == TOKEN_NAME && !parsed_macro_definition(lowering->unit, name))
        return name;
    return member_token_from_start(lowering, member);
}

CXCursor cursor_strip(Lowering *lowering, CXCursor cursor)
{
    while (cursor.kind == CXCursor_ParenExpr || cursor.kind == CXCursor_UnexposedExpr) {
        CursorList children = cursor_children(lowering, cursor);
        if (children.count != 1 || !clang_isExpression(children.items[0].kind))
            break;
        cursor = children.items[0];
    }
    return cursor;
}

CXCursor cursor_initializer(Lowering *lowering, CXCursor declaration)
{
    if (declaration.kind != CXCursor_FieldDecl)
        return clang_Cursor_getVarDeclInitializer(declaration);
    // A field's other expressions are its bit width and what its type holds, and those come before its end.
    CursorList operands = cursor_operands(lowering, declaration);
    if (!operands.count || clang_Cursor_isBitField(declaration))
        return clang_getNullCursor();
    CXCursor last = VECTOR_LAST(operands);
    bool ends_declaration = clang_equalLocations(clang_getRangeEnd(clang_getCursorExtent(last)),
                                                 clang_getRangeEnd(clang_getCursorExtent(declaration)));
    return ends_declaration ? last : clang_getNullCursor();
}

// libclang keeps the declaration's own address there, which is what clang_equalCursors compares.
const void *cursor_identity(CXCursor declaration)
{
    return clang_getCanonicalCursor(declaration).data[0];
}

const char *take_string(Lowering *lowering, CXString string)
{
    const char *bytes = clang_getCString(string);
    const char *copy = bytes && *bytes ? text_copy(lowering->arena, bytes) : "";
    clang_disposeString(string);
    return copy;
}

const char *cursor_spelling(Lowering *lowering, CXCursor cursor)
{
    return take_string(lowering, clang_getCursorSpelling(cursor));
}

const char *cursor_qualified_name(Lowering *lowering, CXCursor declaration)
{
    if (!clang_isDeclaration(declaration.kind))
        return "";
    void **slot = map_pair_slot(lowering->arena, &lowering->names, declaration.data[0], NULL);
    if (*slot)
        return *slot;
    const char *outer = cursor_qualified_name(lowering, clang_getCursorSemanticParent(declaration));
    const char *own = cursor_spelling(lowering, declaration);
    if (declaration.kind == CXCursor_LinkageSpec || !*own || *own == '(' ||
        clang_Cursor_isInlineNamespace(declaration))
        return *slot = (void *)outer;
    // CUB and Thrust can be wrapped in a namespace of the project's choice.
    if (declaration.kind == CXCursor_Namespace && (text_equal(own, "cub") || text_equal(own, "thrust")))
        outer = "";
    int length = (int)(text_starts_with(own, "operator") ? strlen(own) : strcspn(own, "<"));
    return *slot = (void *)text_format(lowering->arena, "%s%s%.*s", outer, *outer ? "::" : "", length, own);
}

const char *cursor_linkage(Lowering *lowering, CXCursor declaration)
{
    if (clang_getCursorLinkage(declaration) != CXLinkage_External || cursor_is_library(lowering, declaration))
        return NULL;
    return take_string(lowering, clang_getCursorUSR(declaration));
}

const char *cursor_symbol_name(Lowering *lowering, CXCursor declaration)
{
    const char *name = cursor_spelling(lowering, declaration);
    // The host analysis knows a library's status for success by its name, so that is no guess.
    bool is_marked = parsed_is_invented(lowering->unit, declaration) && !strcasestr(name, "success") &&
                     !text_ends_with(name, "_NO_ERROR");
    return is_marked ? text_format(lowering->arena, "?%s", name) : name;
}

typedef struct {
    const char *bytes;
    size_t size;
} FileText;

// For a precompiled file, libclang searches every macro expansion of the unit.
static const char *file_text(Lowering *lowering, CXFile file, size_t *size)
{
    FileText **text = (FileText **)map_pair_slot(lowering->arena, &lowering->file_texts, file, NULL);
    if (!*text) {
        *text = ARENA_NEW(lowering->arena, FileText);
        if (file)
            (*text)->bytes = clang_getFileContents(parsed_clang_unit(lowering->unit), file, &(*text)->size);
    }
    *size = (*text)->size;
    return (*text)->bytes;
}

const char *cursor_last_word(Lowering *lowering, CXCursor cursor)
{
    const char *name = cursor_spelling(lowering, cursor);
    const Token *token = *name ? NULL : cursor_member_token(lowering, cursor);
    return token ? token_text(lowering->arena, token) : name;
}

const char *cursor_source(Lowering *lowering, CXCursor cursor)
{
    CXSourceRange range = clang_getCursorExtent(cursor);
    CXFile file = NULL, end_file = NULL;
    unsigned start = 0, end = 0;
    clang_getFileLocation(clang_getRangeStart(range), &file, NULL, NULL, &start);
    clang_getFileLocation(clang_getRangeEnd(range), &end_file, NULL, NULL, &end);
    size_t size = 0;
    const char *text = file_text(lowering, file, &size);
    if (!text || file != end_file || end <= start || end > size)
        return text_format(lowering->arena, "<expression at byte %u>", start);
    return text_copy_bytes(lowering->arena, text + start, end - start);
}

static unsigned start_offset(CXCursor cursor)
{
    unsigned offset = 0;
    clang_getFileLocation(clang_getRangeStart(clang_getCursorExtent(cursor)), NULL, NULL, NULL, &offset);
    return offset;
}

// Within a macro's definition, an argument has the text of the macro's whole use.
const char *argument_source(Lowering *lowering, CXCursor call, CXCursor argument)
{
    const char *source = clang_Cursor_isNull(argument) ? "" : cursor_source(lowering, argument);
    bool is_written =
        *source && *source != '<' &&
        (start_offset(argument) > start_offset(call) || !strstr(source, cursor_source(lowering, call)));
    return is_written && start_offset(argument) >= start_offset(call) ? source : NULL;
}

static Location *range_location(Lowering *lowering, CXSourceLocation start, CXSourceLocation end)
{
    Location *location = ARENA_NEW(lowering->arena, Location);
    CXFile file = NULL, end_file = NULL;
    clang_getFileLocation(start, &file, &location->line, &location->column, NULL);
    clang_getFileLocation(end, &end_file, &location->end_line, &location->end_column, NULL);
    location->path = file ? parsed_user_path(lowering->unit, file) : NULL;
    if (file != end_file || location->end_line < location->line ||
        (location->end_line == location->line && location->end_column <= location->column)) {
        location->end_line = location->line;
        location->end_column = location->column + 1;
    }
    return location;
}

const Location *cursor_location(Lowering *lowering, CXCursor cursor)
{
    CXSourceRange range = clang_getCursorExtent(cursor);
    return range_location(lowering, clang_getRangeStart(range), clang_getRangeEnd(range));
}

const Location *cursor_name_location(Lowering *lowering, CXCursor cursor)
{
    CXSourceRange range = clang_Cursor_getSpellingNameRange(cursor, 0, 0);
    return range_location(lowering, clang_getCursorLocation(cursor), clang_getRangeEnd(range));
}

const Location *cursor_end_location(Lowering *lowering, CXCursor cursor)
{
    CXSourceLocation end = clang_getRangeEnd(clang_getCursorExtent(cursor));
    Location *location = range_location(lowering, end, end);
    if (location->column > 1) {
        location->column--;
        location->end_column--;
    }
    return location;
}

void cursor_record_site(Lowering *lowering, CXCursor cursor)
{
    LoweredSite site = {.location = *cursor_location(lowering, cursor)};
    CXFile file = NULL;
    Location *spelling = &site.spelling;
    clang_getSpellingLocation(clang_getCursorLocation(cursor), &file, &spelling->line, &spelling->column,
                              NULL);
    spelling->path = file ? parsed_user_path(lowering->unit, file) : NULL;
    spelling->end_line = spelling->line;
    spelling->end_column = spelling->column + 1;
    VECTOR_PUSH(lowering->arena, lowering->module->sites, site);
}

static CXFile file_of(CXCursor declaration)
{
    CXFile file = NULL;
    clang_getExpansionLocation(clang_getCursorLocation(declaration), &file, NULL, NULL, NULL);
    return file;
}

bool cursor_is_users(Lowering *lowering, CXCursor declaration)
{
    return parsed_user_path(lowering->unit, file_of(declaration));
}

bool cursor_is_library(Lowering *lowering, CXCursor declaration)
{
    CXFile file = file_of(declaration);
    return !parsed_user_path(lowering->unit, file) && !parsed_is_readable_library(lowering->unit, file);
}

static enum CXChildVisitResult find_kind(CXCursor cursor, CXCursor parent, CXClientData kind)
{
    (void)parent;
    return cursor.kind == *(enum CXCursorKind *)kind ? CXChildVisit_Break : CXChildVisit_Recurse;
}

bool cursor_holds(CXCursor cursor, enum CXCursorKind kind)
{
    return cursor.kind == kind || clang_visitChildren(cursor, find_kind, &kind);
}

// Any other unexposed expression of a dependent type is in a template.
bool cursor_is_broken(Lowering *lowering, CXCursor expression)
{
    return expression.kind == CXCursor_UnexposedExpr && !lowering->body.scope &&
           !lowering->body.function->is_lambda && clang_getCursorType(expression).kind == CXType_Dependent;
}

// A library's files have no tokens, so this searches the text.
static bool has_word_before_name(Lowering *lowering, CXCursor declaration, const char *word)
{
    CXFile file = NULL;
    unsigned name = 0, start = start_offset(declaration);
    clang_getFileLocation(clang_getCursorLocation(declaration), &file, NULL, NULL, &name);
    size_t size = 0;
    const char *text = file_text(lowering, file, &size);
    return text && start < name && name <= size && memmem(text + start, name - start, word, strlen(word));
}

bool cursor_is_constexpr(Lowering *lowering, CXCursor declaration)
{
    if (!clang_isDeclaration(declaration.kind))
        return false;
    const Token *at = parsed_token_at(lowering->unit, clang_getCursorLocation(declaration), 0);
    if (!at)
        return cursor_is_function(declaration) && has_word_before_name(lowering, declaration, "constexpr");
    for (; at->kind != TOKEN_END && !token_is_any(at, "; { } template"); at--)
        if (token_is(at, "constexpr"))
            return true;
    return false;
}

bool cursor_is_union(CXCursor declaration)
{
    return declaration.kind == CXCursor_UnionDecl ||
           clang_getTemplateCursorKind(declaration) == CXCursor_UnionDecl;
}

bool cursor_is_function(CXCursor cursor)
{
    return cursor.kind == CXCursor_FunctionDecl || cursor.kind == CXCursor_CXXMethod ||
           cursor.kind == CXCursor_Constructor || cursor.kind == CXCursor_Destructor ||
           cursor.kind == CXCursor_ConversionFunction || cursor.kind == CXCursor_FunctionTemplate;
}

typedef struct {
    Lowering *lowering;
    bool found;
} InventionSearch;

static enum CXChildVisitResult find_invention(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    InventionSearch *search = data;
    if (cursor.kind != CXCursor_DeclRefExpr && cursor.kind != CXCursor_TypeRef)
        return CXChildVisit_Recurse;
    Lowering *lowering = search->lowering;
    CXCursor target = clang_getCursorReferenced(cursor);
    if (!clang_isDeclaration(target.kind))
        return CXChildVisit_Continue;
    // The slot points to itself when the answer is no, and to the lowering when it is yes.
    void **known = map_pair_slot(lowering->arena, &lowering->inventions, target.data[0], NULL);
    if (!*known) {
        *known = known;
        bool follows = target.kind == CXCursor_VarDecl || target.kind == CXCursor_EnumConstantDecl;
        // A template's parameter can have an invented type, whose conversions are constant.
        CXType type = clang_getCanonicalType(clang_getCursorType(cursor));
        bool has_invented_type =
            type.kind == CXType_Record && parsed_is_invented(lowering->unit, clang_getTypeDeclaration(type));
        if (has_invented_type || parsed_is_invented(lowering->unit, target) ||
            (follows && !cursor_is_library(lowering, target) && cursor_mentions_invention(lowering, target)))
            *known = lowering;
    }
    search->found |= *known == lowering;
    return search->found ? CXChildVisit_Break : CXChildVisit_Continue;
}

bool cursor_mentions_invention(Lowering *lowering, CXCursor cursor)
{
    InventionSearch search = {.lowering = lowering};
    if (!parsed_has_inventions(lowering->unit))
        return false;
    if (find_invention(cursor, cursor, &search) == CXChildVisit_Recurse)
        clang_visitChildren(cursor, find_invention, &search);
    return search.found;
}

bool cursor_constant(Lowering *lowering, CXCursor expression, int64_t *value)
{
    CXEvalResult result = clang_Cursor_Evaluate(expression);
    if (!result)
        return false;
    bool is_integer = clang_EvalResult_getKind(result) == CXEval_Int;
    if (is_integer)
        *value = clang_EvalResult_getAsLongLong(result);
    clang_EvalResult_dispose(result);
    // A value that repair made up says nothing about the real one.
    return is_integer && !cursor_mentions_invention(lowering, expression);
}
