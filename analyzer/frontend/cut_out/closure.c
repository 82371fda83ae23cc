// Keeps every piece that a kept piece names. Going by names takes in overloads, specializations, and what
// only an instantiation or a macro would reach.
//
// A piece that rests on something invented is left out: either it was not needed, or nvcc says that it is.
#include "frontend/cut_out/closure.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "frontend/clang_text.h"
#include "support/utf8.h"

// Findings travel to servers that limit their size.
enum { MOST_BYTES = 1 << 19 };

typedef struct {
    Arena *arena;
    Pieces *pieces;
    const Piece *entry;
    CXCursor function;
    bool is_for_device;
    Map wanted, judged;
    StringList names;        // those wanted, in order
    PieceList kept, waiting; // the latter for their class
    json_t *invented;
    // Of the piece being read:
    const Piece *piece;
    StringList mentioned;
    const char *invention;
} Closure;

static void want(Closure *closure, const char *name)
{
    if (map_get_text(&closure->wanted, name))
        return;
    map_put_text(closure->arena, &closure->wanted, name, closure);
    VECTOR_PUSH(closure->arena, closure->names, name);
}

static bool is_kept(const Closure *closure, const Piece *piece)
{
    return map_get_pair(&closure->judged, piece, NULL) == closure;
}

// A class's text, without the methods that are not kept. Its lines stay where they were.
static char *text_of(const Closure *closure, const Piece *piece)
{
    char *text = text_copy_bytes(closure->arena, piece->active + piece->start, piece->end - piece->start);
    size_t length = strlen(text);
    FOR_EACH (method, piece->methods)
        for (size_t i = (*method)->start - piece->start;
             !is_kept(closure, *method) && i < (*method)->end - piece->start && i < length; i++)
            text[i] = text[i] == '\n' ? '\n' : ' ';
    return text;
}

static const Invention *invented_macro(const Closure *closure, const char *name)
{
    const Invention *invention =
        inventions_find(closure->arena, &closure->pieces->unit->repair.inventions, "", name);
    return invention && invention->kind >= INVENTED_MACRO ? invention : NULL;
}

// A guess at where a function runs changes nothing that it does.
static bool is_only_qualifiers(Arena *arena, const Invention *macro)
{
    Tokens tokens = tokens_read(arena, macro->text, strlen(macro->text));
    FOR_EACH (token, tokens.code)
        if (token->kind != TOKEN_END &&
            !token_is_any(token, "__host__ __device__ __global__ __forceinline__ inline static"))
            return false;
    return macro->kind == INVENTED_MACRO;
}

static void mention_words(Closure *closure, const char *text)
{
    Tokens tokens = tokens_read(closure->arena, text, strlen(text));
    const TokenList lists[] = {tokens.code, tokens.directives};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        FOR_EACH (token, lists[i]) {
            const char *name = token->kind == TOKEN_NAME ? token_text(closure->arena, token) : NULL;
            const Invention *macro = name ? invented_macro(closure, name) : NULL;
            if (name)
                VECTOR_PUSH(closure->arena, closure->mentioned, name);
            if (macro && !is_only_qualifiers(closure->arena, macro))
                closure->invention = name;
        }
    }
}

// The tree also has the names that macros paste together.
static enum CXChildVisitResult mention_references(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    Closure *closure = data;
    if (closure->piece->methods.count && piece_cursor_is_function(cursor))
        return CXChildVisit_Continue;
    if (!clang_isReference(cursor.kind) && cursor.kind != CXCursor_DeclRefExpr &&
        cursor.kind != CXCursor_MemberRefExpr)
        return CXChildVisit_Recurse;
    CXCursor named = clang_getCursorReferenced(cursor);
    const char *name = clang_text(closure->arena, clang_getCursorSpelling(named));
    VECTOR_PUSH(closure->arena, closure->mentioned, name);
    // In a template, a call names all the functions that it may turn out to mean.
    if (clang_getNumOverloadedDecls(named) == 1)
        named = clang_getOverloadedDecl(named, 0);
    if (!closure->invention && named.kind != CXCursor_Namespace && !text_starts_with(name, "operator") &&
        parsed_is_invented(closure->pieces->unit, named))
        closure->invention = name;
    return CXChildVisit_Recurse;
}

static CXCursor primary_of(CXCursor function)
{
    CXCursor written = clang_getSpecializedCursorTemplate(function);
    return clang_getCanonicalCursor(piece_cursor_is_function(written) ? written : function);
}

// Other kernels of the same name would make it ambiguous, and explicit instantiations would only take time.
static bool is_rival(const Closure *closure, const Piece *piece, const char *name)
{
    CXCursor cursor = piece->cursors.count ? piece->cursors.items[0] : clang_getNullCursor();
    return closure->is_for_device && piece != closure->entry &&
           piece_cursor_has_attribute(cursor, CXCursor_CUDAGlobalAttr) &&
           text_equal(name, clang_text(closure->arena, clang_getCursorSpelling(closure->function))) &&
           !clang_equalCursors(primary_of(cursor), primary_of(closure->function));
}

static void keep(Closure *closure, Piece *piece, const char *name)
{
    *map_pair_slot(closure->arena, &closure->judged, piece, NULL) = piece;
    closure->piece = piece;
    closure->mentioned.count = 0;
    closure->invention = NULL;
    mention_words(closure, text_of(closure, piece));
    FOR_EACH (cursor, piece->cursors)
        clang_visitChildren(*cursor, mention_references, closure);
    if (closure->invention) {
        json_object_set_new(closure->invented, closure->invention, json_string(closure->invention));
        json_object_set_new(closure->invented, name, json_string(closure->invention));
    }
    if (closure->invention && piece != closure->entry && piece != closure->entry->owner && !piece->directive)
        return;
    *map_pair_slot(closure->arena, &closure->judged, piece, NULL) = closure;
    VECTOR_PUSH(closure->arena, closure->kept, piece);
    FOR_EACH (mentioned, closure->mentioned)
        want(closure, *mentioned);
}

static bool has_class(const Closure *closure, const Piece *piece)
{
    return piece->owner ? is_kept(closure, piece->owner)
                        : !piece->class_name || map_get_text(&closure->wanted, piece->class_name);
}

static void consider(Closure *closure, Piece *piece, const char *name)
{
    if (map_get_pair(&closure->judged, piece, NULL) || (closure->is_for_device && !piece->serves_device) ||
        is_rival(closure, piece, name))
        return;
    if (has_class(closure, piece))
        keep(closure, piece, name);
    else
        VECTOR_PUSH(closure->arena, closure->waiting, piece);
}

static void close_over_names(Closure *closure)
{
    for (size_t next = 0, kept = 0; kept < closure->kept.count;) {
        for (; next < closure->names.count; next++) {
            const PieceList *named = map_get_text(&closure->pieces->by_name, closure->names.items[next]);
            for (size_t i = 0; named && i < named->count; i++)
                consider(closure, named->items[i], closure->names.items[next]);
        }
        kept = closure->kept.count;
        PieceList waiting = closure->waiting;
        closure->waiting = (PieceList){0};
        FOR_EACH (piece, waiting)
            consider(closure, *piece, EVERY_NAME);
    }
}

static int compare_places(const void *left, const void *right)
{
    CXSourceLocation first = (*(Piece *const *)left)->place, second = (*(Piece *const *)right)->place;
    return (int)clang_isBeforeInTranslationUnit(second, first) -
           (int)clang_isBeforeInTranslationUnit(first, second);
}

static void append_trimmed(Text *text, const char *code)
{
    for (size_t length = 0; *code; code += length + (code[length] != 0)) {
        size_t kept = length = strcspn(code, "\n");
        while (kept && isspace((unsigned char)code[kept - 1]))
            kept--;
        text_append(text, "%.*s%s", (int)kept, code, code[length] ? "\n" : "");
    }
}

// A using-directive may name a namespace of which nothing else is kept.
static void declare_used_namespace(Text *text, const Piece *piece)
{
    if (piece->cursors.count != 1 || piece->cursors.items[0].kind != CXCursor_UsingDirective)
        return;
    CXCursor used = clang_getCursorDefinition(piece->cursors.items[0]);
    const char *declaration = "";
    for (; used.kind == CXCursor_Namespace; used = clang_getCursorSemanticParent(used))
        declaration = text_format(text->arena, "namespace %s { %s} ",
                                  clang_text(text->arena, clang_getCursorSpelling(used)), declaration);
    text_append(text, "%s", declaration);
}

static json_t *describe_piece(const Closure *closure, const Piece *piece)
{
    Text text = {.arena = closure->arena};
    declare_used_namespace(&text, piece);
    FOR_EACH (opening, piece->namespaces)
        text_append(&text, "%s { ", *opening);
    text_append(&text, "%s", piece->directive ? piece->directive : "");
    append_trimmed(&text, text_of(closure, piece));
    for (size_t i = 0; i < piece->namespaces.count; i++)
        text_append(&text, " }");
    return json_pack("{sssiss}", "file", utf8_repair(closure->arena, piece->source->path), "line",
                     (int)piece_line(piece, piece->start), "text",
                     utf8_repair(closure->arena, text_string(&text)));
}

// These take seconds to compile, and bring a `cuda::std` that a project's own `namespace cuda` clashes with.
static bool is_unused_library(const Closure *closure, const char *header)
{
    return closure->is_for_device &&
           (text_starts_with(header, "thrust/") || text_starts_with(header, "cub/")) &&
           !map_get_text(&closure->wanted, "thrust") && !map_get_text(&closure->wanted, "cub");
}

void closure_write(Pieces *pieces, Piece *entry, CXCursor function, const StringList *texts,
                   bool is_for_device, json_t *source)
{
    Arena *arena = arena_create();
    Closure closure = {.arena = arena,
                       .pieces = pieces,
                       .entry = entry,
                       .function = function,
                       .is_for_device = is_for_device,
                       .invented = json_object()};
    want(&closure, EVERY_NAME);
    FOR_EACH (text, *texts)
        mention_words(&closure, *text);
    FOR_EACH (name, closure.mentioned)
        want(&closure, *name);
    if (entry->owner)
        keep(&closure, entry->owner, EVERY_NAME);
    keep(&closure, entry, EVERY_NAME);
    close_over_names(&closure);
    qsort((void *)closure.kept.items, closure.kept.count, sizeof *closure.kept.items, compare_places);
    json_t *list = json_array(), *includes = json_array();
    FOR_EACH (name, closure.names) {
        const Invention *macro = invented_macro(&closure, *name);
        if (macro && is_only_qualifiers(arena, macro))
            json_array_append_new(
                list, json_pack("{ss}", "text", text_format(arena, "#define %s%s", *name, macro->text)));
    }
    size_t bytes = 0;
    FOR_EACH (piece, closure.kept) {
        json_t *described = (*piece)->owner ? NULL : describe_piece(&closure, *piece);
        bytes += json_string_length(json_object_get(described, "text"));
        json_array_append_new(list, described);
    }
    if (bytes > MOST_BYTES)
        json_array_clear(list);
    FOR_EACH (name, pieces->includes)
        if (!is_unused_library(&closure, *name))
            json_array_append_new(includes, json_string(*name));
    json_object_del(closure.invented, EVERY_NAME);
    json_object_set_new(source, "includes", includes);
    json_object_set_new(source, "pieces", list);
    json_object_set_new(source, "invented", closure.invented);
    arena_destroy(arena);
}
