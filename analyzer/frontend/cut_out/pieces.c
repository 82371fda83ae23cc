// Divides the user's files into pieces, and indexes them by the names that may refer to them.
#include "frontend/cut_out/pieces.h"

#include <string.h>

#include "frontend/clang_text.h"

typedef struct {
    Pieces *pieces;
    StringList namespaces;
    Piece *owner, *latest;
} PieceScope;

static size_t offset_of(CXSourceLocation place, CXFile *file)
{
    unsigned offset = 0;
    clang_getExpansionLocation(place, file, NULL, NULL, &offset);
    return offset;
}

static void blank(char *text, size_t start, size_t end)
{
    for (size_t i = start; i < end; i++)
        text[i] = text[i] == '\n' ? '\n' : ' ';
}

static void index_under(Pieces *pieces, const char *name, Piece *piece)
{
    PieceList *list = map_get_text(&pieces->by_name, name);
    if (!list)
        map_put_text(pieces->arena, &pieces->by_name, name, list = ARENA_NEW(pieces->arena, PieceList));
    if (!list->count || VECTOR_LAST(*list) != piece)
        VECTOR_PUSH(pieces->arena, *list, piece);
}

static Piece *add_piece(Pieces *pieces, Piece piece)
{
    VECTOR_PUSH(pieces->arena, pieces->list, arena_copy(pieces->arena, &piece, sizeof piece));
    return VECTOR_LAST(pieces->list);
}

// libclang has no cursor for an #undef, so those are noted here.
static void take_directive(Pieces *pieces, const Source *source, CXFile file, char *text, const Token *first)
{
    const Token *last = first;
    while (last[1].kind != TOKEN_END)
        last++;
    size_t start = (size_t)(first->text - source->text.bytes),
           end = (size_t)(last->text - source->text.bytes) + last->length;
    if (token_is(first, "undef") && last > first && text[start] != ' ')
        index_under(pieces, token_text(pieces->arena, first + 1),
                    add_piece(pieces, (Piece){.source = source,
                                              .active = text,
                                              .start = start + first->length,
                                              .end = end,
                                              .place = clang_getLocationForOffset(pieces->unit->clang, file,
                                                                                  (unsigned)start),
                                              .directive = "#undef",
                                              .serves_device = true}));
    if (!token_is_any(first, "if ifdef ifndef elif elifdef elifndef else endif"))
        return;
    while (start > 0 && source->text.bytes[start] != '#')
        start--;
    blank(text, start, end);
}

// A cut-out is of the configuration that was checked, whatever nvcc would define.
static const char *active_text(Pieces *pieces, const Source *source, CXFile file)
{
    void **slot = map_pair_slot(pieces->arena, &pieces->active_texts, source, NULL);
    if (*slot)
        return *slot;
    char *text = *slot = arena_copy(pieces->arena, source->text.bytes, source->text.size + 1);
    CXSourceRangeList *skipped = clang_getSkippedRanges(pieces->unit->clang, file);
    for (unsigned i = 0; i < skipped->count; i++) {
        size_t end = offset_of(clang_getRangeEnd(skipped->ranges[i]), NULL);
        blank(text, offset_of(clang_getRangeStart(skipped->ranges[i]), NULL),
              end < source->text.size ? end : source->text.size);
    }
    clang_disposeSourceRangeList(skipped);
    for (const Token *directive = NULL; (directive = tokens_next_directive(&source->tokens, directive));)
        take_directive(pieces, source, file, text, directive);
    return text;
}

bool piece_cursor_is_function(CXCursor cursor)
{
    return cursor.kind == CXCursor_FunctionDecl || cursor.kind == CXCursor_FunctionTemplate ||
           cursor.kind == CXCursor_CXXMethod || cursor.kind == CXCursor_Constructor ||
           cursor.kind == CXCursor_Destructor || cursor.kind == CXCursor_ConversionFunction;
}

static bool is_class(CXCursor cursor)
{
    return cursor.kind == CXCursor_StructDecl || cursor.kind == CXCursor_ClassDecl ||
           cursor.kind == CXCursor_UnionDecl || cursor.kind == CXCursor_ClassTemplate ||
           cursor.kind == CXCursor_ClassTemplatePartialSpecialization;
}

static enum CXChildVisitResult stop_at_kind(CXCursor cursor, CXCursor parent, CXClientData kind)
{
    (void)parent;
    return cursor.kind == *(enum CXCursorKind *)kind ? CXChildVisit_Break : CXChildVisit_Continue;
}

bool piece_cursor_has_attribute(CXCursor cursor, enum CXCursorKind attribute)
{
    return clang_visitChildren(cursor, stop_at_kind, &attribute) != 0;
}

unsigned piece_line(const Piece *piece, size_t offset)
{
    unsigned line = 1;
    for (const char *next = piece->active;
         (next = memchr(next, '\n', offset - (size_t)(next - piece->active))); next++)
        line++;
    return line;
}

static bool says_before_name(const Piece *piece, CXCursor cursor, const char *word)
{
    size_t name = offset_of(clang_getCursorLocation(cursor), NULL);
    return name > piece->start && name <= piece->end &&
           memmem(piece->active + piece->start, name - piece->start, word, strlen(word));
}

// A virtual method is part of its class's layout.
static bool serves_device(const Piece *piece, CXCursor cursor)
{
    static const enum CXCursorKind attributes[] = {CXCursor_CUDADeviceAttr, CXCursor_CUDAGlobalAttr,
                                                   CXCursor_CUDAConstantAttr, CXCursor_CUDASharedAttr};
    if (!piece_cursor_is_function(cursor) && cursor.kind != CXCursor_VarDecl)
        return cursor.kind != CXCursor_StaticAssert;
    for (size_t i = 0; i < COUNT_OF(attributes); i++)
        if (piece_cursor_has_attribute(cursor, attributes[i]))
            return true;
    if (cursor.kind == CXCursor_VarDecl)
        return clang_isConstQualifiedType(clang_getCursorType(cursor)) ||
               says_before_name(piece, cursor, "constexpr") || says_before_name(piece, cursor, "__managed__");
    return says_before_name(piece, cursor, "constexpr") || says_before_name(piece, cursor, "consteval") ||
           clang_CXXMethod_isDefaulted(cursor) || clang_CXXMethod_isDeleted(cursor) ||
           clang_CXXMethod_isVirtual(cursor);
}

static enum CXChildVisitResult take_in_attribute(CXCursor cursor, CXCursor parent, CXClientData data)
{
    Piece *piece = data;
    CXFile file, own;
    size_t start = offset_of(clang_getRangeStart(clang_getCursorExtent(cursor)), &file);
    offset_of(clang_getCursorLocation(parent), &own);
    // An attribute may be inherited from an earlier declaration, which a `;` ends.
    if (clang_isAttribute(cursor.kind) && file && clang_File_isEqual(file, own) && start < piece->start &&
        strcspn(piece->active + start, ";{}") >= piece->start - start)
        piece->start = start;
    return CXChildVisit_Continue;
}

// clang's extent leaves out attributes, and macros that expand to nothing.
static void widen(Piece *piece, CXCursor cursor, size_t floor)
{
    const char *text = piece->source->text.bytes;
    clang_visitChildren(cursor, take_in_attribute, piece);
    const Token *first = source_token_at(piece->source, piece->start),
                *last = source_token_at(piece->source, piece->end - (piece->end > piece->start));
    if (!first || !last || first->kind == TOKEN_END)
        return;
    for (; first[-1].line == first->line && first[-1].kind != TOKEN_END &&
           !token_is_any(first - 1, "; { } :") && (size_t)(first[-1].text - text) >= floor;
         first--)
        piece->start = (size_t)(first[-1].text - text);
    // A declaration that ends in a macro's argument is said to end where the macro's name starts.
    if (last->kind == TOKEN_NAME && token_is(last + 1, "("))
        last = token_closer(last + 1);
    while (token_is_any(last + 1, "__attribute__ __align__") && token_is(last + 2, "("))
        last = token_closer(last + 2);
    if (last->kind != TOKEN_END && token_is(last + 1, ";"))
        last++;
    if (last->kind != TOKEN_END && (size_t)(last->text - text) + last->length > piece->end)
        piece->end = (size_t)(last->text - text) + last->length;
}

typedef struct {
    Pieces *pieces;
    Piece *piece;
    bool has_name;
} PieceNaming;

// An enumeration is wanted for its constants, and an operator for the types of its operands.
static enum CXChildVisitResult index_by_child(CXCursor cursor, CXCursor parent, CXClientData data)
{
    PieceNaming *naming = data;
    CXCursor named = clang_getCursorReferenced(cursor);
    bool names_type = parent.kind == CXCursor_ParmDecl &&
                      (cursor.kind == CXCursor_TypeRef || cursor.kind == CXCursor_TemplateRef) &&
                      named.kind != CXCursor_TemplateTypeParameter;
    if (cursor.kind == CXCursor_EnumConstantDecl || names_type) {
        index_under(naming->pieces, clang_text(naming->pieces->arena, clang_getCursorSpelling(named)),
                    naming->piece);
        naming->has_name = true;
    }
    return cursor.kind == CXCursor_ParmDecl ? CXChildVisit_Recurse : CXChildVisit_Continue;
}

static void index_declaration(Pieces *pieces, Piece *piece, CXCursor cursor)
{
    const char *name = clang_text(pieces->arena, clang_getCursorSpelling(cursor));
    CXCursor parent = clang_getCursorSemanticParent(cursor);
    enum CXCursorKind kind =
        cursor.kind == CXCursor_FunctionTemplate ? clang_getTemplateCursorKind(cursor) : cursor.kind;
    bool is_operator = text_starts_with(name, "operator") &&
                       !strchr("_abcdefghijklmnopqrstuvwxyz", name[strlen("operator")]);
    PieceNaming naming = {pieces, piece, false};
    if (is_class(parent))
        piece->class_name = clang_text(pieces->arena, clang_getCursorSpelling(parent));
    if (kind == CXCursor_EnumDecl || (is_operator && !piece->class_name))
        clang_visitChildren(cursor, index_by_child, &naming);
    bool is_implicit = (is_operator && !naming.has_name) || kind == CXCursor_Constructor ||
                       kind == CXCursor_Destructor || kind == CXCursor_UsingDirective ||
                       clang_CXXMethod_isVirtual(cursor);
    index_under(pieces, is_implicit ? EVERY_NAME : name, piece);
}

static enum CXChildVisitResult visit_scope(CXCursor cursor, CXCursor parent, CXClientData data);

// Declarations share a piece when they share text, as in `typedef struct {...} name;` or one use of a macro.
static void add_declaration(PieceScope *scope, Piece piece, CXCursor cursor)
{
    Pieces *pieces = scope->pieces;
    Piece *latest = scope->latest && scope->latest->source == piece.source ? scope->latest : NULL;
    widen(&piece, cursor, latest && latest->end <= piece.start ? latest->end : 0);
    if (scope->owner && (piece.source != scope->owner->source || piece.start <= scope->owner->start ||
                         piece.end >= scope->owner->end))
        return;
    if (latest && piece.start < latest->end && latest->start < piece.end) {
        latest->start = piece.start < latest->start ? piece.start : latest->start;
        latest->end = piece.end > latest->end ? piece.end : latest->end;
    } else {
        latest = scope->latest = add_piece(pieces, piece);
        if (scope->owner)
            VECTOR_PUSH(pieces->arena, scope->owner->methods, latest);
    }
    VECTOR_PUSH(pieces->arena, latest->cursors, cursor);
    latest->serves_device |= serves_device(latest, cursor);
    index_declaration(pieces, latest, cursor);
    if (is_class(cursor) && !latest->methods.count)
        clang_visitChildren(cursor, visit_scope, &(PieceScope){pieces, scope->namespaces, latest, NULL});
}

static void add_include(Pieces *pieces, CXCursor directive)
{
    CXFile file = clang_getIncludedFile(directive);
    const char *name = clang_text(pieces->arena, clang_getCursorSpelling(directive));
    if (file && !parsed_user_path(pieces->unit, file) && !string_list_contains(&pieces->includes, name) &&
        !text_starts_with(clang_text(pieces->arena, clang_getFileName(file)), FOUND_FOLDER))
        VECTOR_PUSH(pieces->arena, pieces->includes, name);
}

// An instantiation has the place of its template's definition.
static bool is_instantiated(CXCursor cursor)
{
    CXCursor written = clang_getSpecializedCursorTemplate(cursor);
    CXSourceLocation place = clang_getCursorLocation(cursor);
    return piece_cursor_is_function(written) &&
           (clang_equalLocations(place, clang_getCursorLocation(written)) ||
            clang_equalLocations(place, clang_getCursorLocation(clang_getCursorDefinition(written))));
}

static void enter_namespace(const PieceScope *scope, CXCursor cursor)
{
    Arena *arena = scope->pieces->arena;
    PieceScope inner = {.pieces = scope->pieces};
    FOR_EACH (name, scope->namespaces)
        VECTOR_PUSH(arena, inner.namespaces, *name);
    const char *name =
        clang_Cursor_isAnonymous(cursor) ? "" : clang_text(arena, clang_getCursorSpelling(cursor));
    VECTOR_PUSH(
        arena, inner.namespaces,
        text_format(arena, "%snamespace %s", clang_Cursor_isInlineNamespace(cursor) ? "inline " : "", name));
    clang_visitChildren(cursor, visit_scope, &inner);
}

static enum CXChildVisitResult visit_scope(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    PieceScope *scope = data;
    Pieces *pieces = scope->pieces;
    if (cursor.kind == CXCursor_MacroExpansion || (scope->owner && !piece_cursor_is_function(cursor)))
        return scope->owner && is_class(cursor) ? CXChildVisit_Recurse : CXChildVisit_Continue;
    CXSourceRange extent = clang_getCursorExtent(cursor);
    CXFile file, last_file;
    Piece piece = {.start = offset_of(clang_getRangeStart(extent), &file),
                   .end = offset_of(clang_getRangeEnd(extent), &last_file),
                   .place = clang_getRangeStart(extent),
                   .owner = scope->owner};
    if (!(piece.source = unit_source(pieces->unit, file)))
        return CXChildVisit_Continue;
    if (cursor.kind == CXCursor_LinkageSpec)
        return CXChildVisit_Recurse;
    piece.active = active_text(pieces, piece.source, file);
    if (cursor.kind == CXCursor_Namespace) {
        enter_namespace(scope, cursor);
    } else if (cursor.kind == CXCursor_InclusionDirective) {
        add_include(pieces, cursor);
    } else if (!clang_File_isEqual(file, last_file) || piece.end < piece.start ||
               piece.end > piece.source->text.size) {
        return CXChildVisit_Continue;
    } else if (cursor.kind == CXCursor_MacroDefinition) {
        piece.directive = "#define ";
        piece.serves_device = true;
        index_under(pieces, clang_text(pieces->arena, clang_getCursorSpelling(cursor)),
                    add_piece(pieces, piece));
    } else if (is_instantiated(cursor)) {
        VECTOR_PUSH(pieces->arena, pieces->instantiated, cursor);
    } else if (clang_isDeclaration(cursor.kind)) {
        piece.namespaces = scope->namespaces;
        add_declaration(scope, piece, cursor);
    }
    return CXChildVisit_Continue;
}

Pieces pieces_find(Arena *arena, ParsedUnit *unit)
{
    Pieces pieces = {.arena = arena, .unit = unit};
    clang_visitChildren(clang_getTranslationUnitCursor(unit->clang), visit_scope,
                        &(PieceScope){.pieces = &pieces});
    return pieces;
}
