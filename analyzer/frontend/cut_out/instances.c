// Finds and names a template's instantiations, and makes some up for one that has none.
#include "frontend/cut_out/instances.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>

#include "frontend/clang_text.h"

typedef struct {
    const Pieces *pieces;
    Map seen;
    PieceCursors pending, instances;
} InstanceSearch;

bool instance_is_open(CXCursor function)
{
    for (; clang_isDeclaration(function.kind); function = clang_getCursorSemanticParent(function))
        if (function.kind == CXCursor_FunctionTemplate || function.kind == CXCursor_ClassTemplate ||
            function.kind == CXCursor_ClassTemplatePartialSpecialization)
            return true;
    return false;
}

static void reach(InstanceSearch *search, CXCursor function)
{
    Arena *arena = search->pieces->arena;
    void **mark = map_pair_slot(arena, &search->seen, function.data[0], NULL);
    if (*mark)
        return;
    *mark = search;
    CXFile file;
    function = clang_getCursorDefinition(function);
    clang_getExpansionLocation(clang_getCursorLocation(function), &file, NULL, NULL, NULL);
    if (!parsed_user_path(search->pieces->unit, file) || instance_is_open(function) ||
        clang_isInvalidDeclaration(function))
        return;
    VECTOR_PUSH(arena, search->pending, function);
    if (!clang_Cursor_isNull(clang_getSpecializedCursorTemplate(function)))
        VECTOR_PUSH(arena, search->instances, function);
}

static enum CXChildVisitResult reach_references(CXCursor cursor, CXCursor parent, CXClientData search)
{
    (void)parent;
    if (cursor.kind == CXCursor_DeclRefExpr || cursor.kind == CXCursor_MemberRefExpr ||
        cursor.kind == CXCursor_CallExpr)
        if (piece_cursor_is_function(clang_getCursorReferenced(cursor)))
            reach(search, clang_getCursorReferenced(cursor));
    return CXChildVisit_Recurse;
}

PieceCursors instances_find(const Pieces *pieces)
{
    InstanceSearch search = {.pieces = pieces};
    FOR_EACH (function, pieces->instantiated)
        reach(&search, *function);
    FOR_EACH (piece, pieces->list) {
        FOR_EACH (cursor, (*piece)->cursors) {
            if (piece_cursor_is_function(*cursor))
                reach(&search, *cursor);
            else if (!instance_is_open(*cursor))
                VECTOR_PUSH(pieces->arena, search.pending, *cursor);
        }
    }
    for (size_t i = 0; i < search.pending.count; i++)
        clang_visitChildren(search.pending.items[i], reach_references, &search);
    return search.instances;
}

static const char *without_unnamed_scopes(Arena *arena, const char *spelling)
{
    static const char scope[] = "(anonymous namespace)::";
    Text text = {.arena = arena};
    for (const char *found; (found = strstr(spelling, scope)); spelling = found + strlen(scope))
        text_append_bytes(&text, spelling, (size_t)(found - spelling));
    text_append(&text, "%s", spelling);
    return text_string(&text);
}

const char *instance_type_text(Arena *arena, CXType type)
{
    return without_unnamed_scopes(arena,
                                  clang_text(arena, clang_getTypeSpelling(clang_getCanonicalType(type))));
}

static const char *printed(Arena *arena, CXCursor declaration)
{
    CXPrintingPolicy policy = clang_getCursorPrintingPolicy(declaration);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, 1);
    const char *text = clang_text(arena, clang_getCursorPrettyPrinted(declaration, policy));
    clang_PrintingPolicy_dispose(policy);
    return without_unnamed_scopes(arena, text);
}

// Only the printer spells enumerators and packs.
static const char *name_with_arguments(Arena *arena, CXCursor function)
{
    const char *name = clang_text(arena, clang_getCursorSpelling(function));
    if (clang_getSpecializedCursorTemplate(function).kind != CXCursor_FunctionTemplate)
        return name;
    const char *text = printed(arena, function);
    Tokens tokens = tokens_read(arena, text, strlen(text));
    FOR_EACH (token, tokens.code) {
        const Token *closer =
            token_is(token, name) && token_is(token + 1, "<") ? token_angle_closer(token + 1) : NULL;
        if (closer && token_is(closer + 1, "("))
            return text_copy_bytes(arena, token->text, (size_t)(closer->text + 1 - token->text));
    }
    return name;
}

static bool is_member(CXCursor function)
{
    enum CXCursorKind kind = clang_getCursorSemanticParent(function).kind;
    return kind != CXCursor_Namespace && kind != CXCursor_TranslationUnit && kind != CXCursor_LinkageSpec;
}

const char *instance_name(Arena *arena, CXCursor function)
{
    if (!is_member(function))
        return name_with_arguments(arena, function);
    return text_format(
        arena, "%s::%s",
        instance_type_text(arena, clang_getCursorType(clang_getCursorSemanticParent(function))),
        name_with_arguments(arena, function));
}

// What an open parameter gets when neither the witness nor a default says.
typedef struct {
    const char *data_type, *other_type;
    int number;
} ArgumentGuess;

typedef struct {
    Text text;
    const json_t *constants;
    ArgumentGuess guess;
    Tokens signature;
    size_t count;
} ArgumentWriter;

static bool is_pointed_to(const Tokens *signature, const char *name)
{
    FOR_EACH (token, signature->code)
        if (token_is(token, name) && token_is(token + 1 + token_is(token + 1, "const"), "*"))
            return true;
    return false;
}

typedef struct {
    CXCursor parameter;
    long long extent; // of the shortest array that the parameter alone indexes
} SubscriptSearch;

static enum CXChildVisitResult take_operand(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    CXCursor *operands = data;
    if (cursor.kind == CXCursor_UnexposedExpr)
        return CXChildVisit_Recurse;
    operands[!clang_Cursor_isNull(operands[0])] = cursor;
    return CXChildVisit_Continue;
}

static enum CXChildVisitResult find_subscript(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    SubscriptSearch *search = data;
    CXCursor operands[] = {clang_getNullCursor(), clang_getNullCursor()};
    if (cursor.kind == CXCursor_ArraySubscriptExpr)
        clang_visitChildren(cursor, take_operand, operands);
    if (operands[1].kind == CXCursor_DeclRefExpr &&
        clang_equalCursors(clang_getCursorReferenced(operands[1]), search->parameter)) {
        long long extent = clang_getArraySize(clang_getCanonicalType(clang_getCursorType(operands[0])));
        search->extent = extent > 0 && extent < search->extent ? extent : search->extent;
    }
    return CXChildVisit_Recurse;
}

// A witness knows nothing of the bounds of local arrays, and the compiler may do anything with `sizes[AXIS]`.
static json_int_t within_arrays(CXCursor declaration, CXCursor parameter, json_int_t number)
{
    SubscriptSearch search = {parameter, LLONG_MAX};
    clang_visitChildren(declaration, find_subscript, &search);
    return number < search.extent ? number : search.extent > 1;
}

static enum CXChildVisitResult write_argument(CXCursor parameter, CXCursor parent, CXClientData data)
{
    ArgumentWriter *writer = data;
    Arena *arena = writer->text.arena;
    if (parameter.kind != CXCursor_TemplateTypeParameter &&
        parameter.kind != CXCursor_NonTypeTemplateParameter)
        return CXChildVisit_Continue;
    const char *name = clang_text(arena, clang_getCursorSpelling(parameter)),
               *declaration = printed(arena, parameter);
    const char *fallback = strstr(declaration, " = ");
    const json_t *value = json_object_get(writer->constants, name);
    if (!*name || strstr(declaration, "..."))
        return CXChildVisit_Break;
    text_append(&writer->text, "%s", writer->count++ ? ", " : "");
    CXType type = clang_getCanonicalType(clang_getCursorType(parameter));
    json_int_t number = value                      ? json_integer_value(value)
                        : type.kind == CXType_Bool ? writer->guess.number > 1
                        : type.kind == CXType_Enum ? 0
                                                   : writer->guess.number;
    if (fallback && !value && !strstr(declaration, "type-parameter") &&
        (isdigit((unsigned char)fallback[3]) || writer->guess.number > 1))
        text_append(&writer->text, "%s", fallback + strlen(" = "));
    else if (parameter.kind == CXCursor_TemplateTypeParameter)
        text_append(&writer->text, "%s",
                    is_pointed_to(&writer->signature, name) ? writer->guess.data_type
                                                            : writer->guess.other_type);
    else if (type.kind == CXType_Bool)
        text_append(&writer->text, "%s", number ? "true" : "false");
    else if (type.kind == CXType_Enum)
        text_append(&writer->text, "(%s)%lld", instance_type_text(arena, type), number);
    else
        text_append(&writer->text, "%lld", within_arrays(parent, parameter, number));
    return CXChildVisit_Continue;
}

static const char *guess_name(Arena *arena, CXCursor declaration, ArgumentWriter writer)
{
    const char *name = clang_text(arena, clang_getCursorSpelling(declaration));
    if (declaration.kind == CXCursor_FunctionTemplate || declaration.kind == CXCursor_ClassTemplate) {
        ArgumentWriter own = writer;
        clang_visitChildren(declaration, write_argument, &own);
        name = text_format(arena, "%s<%s>", name, text_string(&own.text));
    }
    if (!is_member(declaration))
        return name;
    return text_format(arena, "%s::%s", guess_name(arena, clang_getCursorSemanticParent(declaration), writer),
                       name);
}

StringList instance_guesses(Arena *arena, CXCursor function, const json_t *constants)
{
    static const ArgumentGuess guesses[] = {
        {"float", "int", 32}, {"float", "float", 4}, {"int", "int", 4}, {"float", "int", 1}};
    const char *signature = printed(arena, function);
    ArgumentWriter writer = {.text = {.arena = arena},
                             .constants = constants,
                             .signature = tokens_read(arena, signature, strlen(signature))};
    StringList names = {0};
    for (size_t i = 0; i < COUNT_OF(guesses); i++) {
        writer.guess = guesses[i];
        const char *name = guess_name(arena, function, writer);
        if (!string_list_contains(&names, name))
            VECTOR_PUSH(arena, names, name);
    }
    return names;
}
