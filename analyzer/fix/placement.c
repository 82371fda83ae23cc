// Spelling a fix out as replacements in the text of its files, in their own style.
#include "fix/placement.h"

#include <string.h>

#include "fix/statements.h"

// One edit in the making.
typedef struct {
    Arena *arena;
    const Edit *edit;
    const SourceFile *source;
    const Tokens *tokens;
    const char *ending; // of the edit's line
    ReplacementList *replacements;
} Placer;

static const char *end_of(const Token *token)
{
    return token->text + token->length;
}

static void replace(Placer *placer, const char *start, const char *end, const char *text)
{
    VECTOR_PUSH(placer->arena, *placer->replacements,
                (Replacement){source_locate(placer->source, placer->edit->location.path, start, end), text});
}

static void insert(Placer *placer, const char *at, const char *text)
{
    replace(placer, at, at, text);
}

static const char *line_ending(Arena *arena, const SourceFile *source, unsigned line)
{
    Span span = source_line(source, line < source->line_starts.count ? line : 1);
    const char *end = span.bytes + span.length;
    return *end ? text_copy_bytes(arena, end, text_starts_with(end, "\r\n") ? 2 : 1) : "\n";
}

static const char *indentation(Placer *placer, const Token *token)
{
    const char *line = source_line(placer->source, token->line).bytes;
    return text_copy_bytes(placer->arena, line, strspn(line, " \t"));
}

static bool starts_line(Placer *placer, const Token *token)
{
    return strlen(indentation(placer, token)) + 1 == token->column;
}

// The end of the token's line if no more than a comment follows there, or else NULL.
static const char *end_of_line_after(Placer *placer, const Token *token)
{
    Span line = source_line(placer->source, token->line);
    const char *end = line.bytes + line.length;
    const TokenList *comments = &placer->tokens->comments;
    size_t before = tokens_count_before(comments, end);
    bool is_in_comment = before && end_of(&comments->items[before - 1]) > end;
    return end_of(token) <= end && !is_in_comment && end[-1] != '\\' &&
                   (token[1].kind == TOKEN_END || token[1].text > end)
               ? end
               : NULL;
}

// The pragmas and the comments right above a statement belong to it.
static unsigned first_line_of(Placer *placer, const Token *first)
{
    unsigned line = first->line;
    for (; line > first[-1].line + 1; line--) {
        const char *above = source_line(placer->source, line - 1).bytes;
        above += strspn(above, " \t");
        bool is_pragma = *above == '#' && text_starts_with(above + 1 + strspn(above + 1, " \t"), "pragma");
        if (!is_pragma && !text_starts_with(above, "//"))
            break;
    }
    return line;
}

static bool has_conditional_between(Placer *placer, const Token *first, const Token *last)
{
    const TokenList *directives = &placer->tokens->directives;
    for (size_t i = tokens_count_before(directives, first->text);
         i < directives->count && directives->items[i].text < last->text; i++)
        if (token_is_any(&directives->items[i], "if ifdef ifndef elif else endif"))
            return true;
    return false;
}

static bool place_statement(Placer *placer, StatementTokens statement, bool is_after)
{
    Arena *arena = placer->arena;
    const char *text = placer->edit->text, *indent = indentation(placer, statement.first);
    const char *line_end = end_of_line_after(placer, statement.last);
    bool has_own_lines = starts_line(placer, statement.first) && line_end;
    if (statement.owner) {
        if (has_conditional_between(placer, statement.owner, statement.last))
            return false;
        insert(placer, end_of(statement.first - 1), " {");
    }
    if (is_after && has_own_lines)
        insert(placer, line_end, text_format(arena, "%s%s%s", placer->ending, indent, text));
    else if (is_after)
        insert(placer, end_of(statement.last), text_format(arena, " %s", text));
    else if (starts_line(placer, statement.first))
        insert(placer, source_line(placer->source, first_line_of(placer, statement.first)).bytes,
               text_format(arena, "%s%s%s", indent, text, placer->ending));
    else
        insert(placer, statement.first->text, text_format(arena, "%s ", text));
    if (statement.owner && has_own_lines)
        insert(placer, line_end,
               text_format(arena, "%s%s}", placer->ending, indentation(placer, statement.owner)));
    else if (statement.owner)
        insert(placer, end_of(statement.last), " }");
    return true;
}

static bool place_near_statement(Placer *placer, const Token *token, unsigned outwards)
{
    EditKind kind = placer->edit->kind;
    StatementTokens statement;
    // Variables end at a closing brace.
    if (token_is(token, "}") && kind == EDIT_BEFORE_STATEMENT)
        return !outwards && statement_in_block(token_opener(token), true, &statement) &&
               place_statement(placer, statement,
                               !token_is_any(statement.first, "return break continue throw goto"));
    StatementChain chain = statements_around(placer->arena, token);
    if (outwards >= chain.count)
        return false;
    statement = chain.items[outwards];
    // What runs just before the condition of a `do` is the end of its body.
    if (kind == EDIT_BEFORE_STATEMENT && token_is(statement.first, "do") &&
        token > token_opener(statement.last - 1))
        kind = EDIT_END_OF_BODY;
    if ((kind == EDIT_START_OF_BODY || kind == EDIT_END_OF_BODY) &&
        !statement_in_body(statement, kind == EDIT_END_OF_BODY, &statement))
        return false;
    return place_statement(placer, statement, kind == EDIT_AFTER_STATEMENT || kind == EDIT_END_OF_BODY);
}

// The arguments lie between the two tokens.
static bool place_argument(Placer *placer, const Token *opener, const Token *closer)
{
    const Edit *edit = placer->edit;
    if (edit->kind == EDIT_FIRST_ARGUMENT) {
        insert(placer, opener[1].text,
               text_format(placer->arena, "%s%s", edit->text, opener + 1 == closer ? "" : ", "));
        return true;
    }
    unsigned count = 0;
    for (const Token *first = opener + 1, *at = first; first < closer; at++) {
        if (at < closer && !token_is(at, ",")) {
            const Token *angle = at[-1].kind == TOKEN_NAME ? token_angle_closer(at) : NULL;
            at = angle && angle < closer ? angle : token_closer(at);
            continue;
        }
        if (count++ == edit->index) {
            replace(placer, first->text, end_of(at - 1), edit->text);
            return at > first && at <= closer;
        }
        first = at + 1;
    }
    Text added = {.arena = placer->arena};
    for (; count <= edit->index; count++)
        text_append(&added, "%s%s", count ? ", " : "", count == edit->index ? edit->text : "0");
    insert(placer, end_of(closer - 1), text_string(&added));
    return true;
}

// The next of three such brackets in the statement, past whatever else is in brackets; or NULL.
static const Token *find_triple(const Token *at, const char *bracket)
{
    for (; at->kind != TOKEN_END && !token_is(at, ";"); at++) {
        if (token_is_triple(at, bracket) && !token_is(at + 3, bracket))
            return at;
        if ((at = token_closer(at))->kind == TOKEN_END)
            break;
    }
    return NULL;
}

static bool place_launch_argument(Placer *placer, const Token *start)
{
    // A launch from a macro's definition has the place of the macro's use, which no brackets follow.
    const Token *opener = find_triple(start, "<"), *closer = opener ? find_triple(opener + 3, ">") : NULL;
    return closer && place_argument(placer, opener + 2, closer);
}

// Where a call comes from a macro's definition, its location is the macro's use.
static bool place_call_argument(Placer *placer, const Token *start)
{
    Location call = placer->edit->location;
    const TokenList *code = &placer->tokens->code;
    const char *end = source_position(placer->source, call.end_line, call.end_column);
    const Token *closer = end > start->text ? &code->items[tokens_count_before(code, end) - 1] : start;
    if (!token_is(closer, ")")) {
        while (closer->kind != TOKEN_END && !token_is_any(closer, "( ;"))
            closer++;
        closer = token_closer(closer);
    }
    if (!token_is(closer, ")"))
        return false;
    const Token *opener = token_opener(closer);
    return opener > start && !token_is_in_capitals(opener - 1) && place_argument(placer, opener, closer);
}

// After the last of the includes that open the file, leaving out those under a condition.
static bool place_include(Placer *placer)
{
    const char *name = placer->edit->text;
    const Token *first_code = placer->tokens->code.items + 1, *last = NULL;
    int depth = 0, last_depth = 0;
    for (const Token *at = NULL; (at = tokens_next_directive(placer->tokens, at));) {
        depth += token_is_any(at, "if ifdef ifndef") - token_is(at, "endif");
        if (!token_is(at, "include") || at->text > first_code->text)
            continue;
        if (at[1].length == strlen(name) && memcmp(at[1].text + 1, name + 1, at[1].length - 2) == 0)
            return true;
        if (!last || depth <= last_depth) {
            last = at;
            last_depth = depth;
        }
    }
    unsigned line = last ? last->line + 1 : first_line_of(placer, first_code);
    insert(placer, source_line(placer->source, line).bytes,
           text_format(placer->arena, "#include %s%s", name, placer->ending));
    return true;
}

// NULL in a directive, which lies between the tokens of code.
static const Token *token_at(const Tokens *tokens, const char *place)
{
    size_t index = tokens_count_before(&tokens->code, place + 1);
    const Token *token = &tokens->code.items[index ? index - 1 : 0];
    return token->kind == TOKEN_END || place > end_of(token) ? NULL : token;
}

static bool place_edit(Placer *placer, unsigned outwards)
{
    const Edit *edit = placer->edit;
    if (edit->kind == EDIT_INCLUDE)
        return place_include(placer);
    const char *start = source_position(placer->source, edit->location.line, edit->location.column);
    const Token *token = token_at(placer->tokens, start);
    if (!token)
        return false;
    switch (edit->kind) {
    case EDIT_ARGUMENT:
    case EDIT_FIRST_ARGUMENT:
        return place_call_argument(placer, token);
    case EDIT_LAUNCH_ARGUMENT:
        return place_launch_argument(placer, token);
    case EDIT_INSERT:
        insert(placer, start, edit->text);
        return true;
    case EDIT_REPLACE:
        replace(placer, start,
                source_position(placer->source, edit->location.end_line, edit->location.end_column),
                edit->text);
        return end_of(token) <=
               source_position(placer->source, edit->location.end_line, edit->location.end_column);
    default:
        return place_near_statement(placer, token, outwards);
    }
}

static Location end_of_range(Location range)
{
    return (Location){.path = range.path, .line = range.end_line, .column = range.end_column};
}

// Those that start at one place keep their order, and become one.
static bool put_in_order(Arena *arena, ReplacementList *list)
{
    for (size_t i = 1; i < list->count; i++)
        for (size_t j = i; j > 0 && location_compare(list->items[j - 1].range, list->items[j].range) > 0;
             j--) {
            Replacement moved = list->items[j];
            list->items[j] = list->items[j - 1];
            list->items[j - 1] = moved;
        }
    size_t count = 0;
    FOR_EACH (next, *list) {
        Replacement *last = count ? &list->items[count - 1] : NULL;
        int order = last ? location_compare(end_of_range(last->range), next->range) : -1;
        if (order > 0)
            return false;
        if (order < 0) {
            list->items[count++] = *next;
            continue;
        }
        last->text = text_format(arena, "%s%s", last->text, next->text);
        last->range.end_line = next->range.end_line;
        last->range.end_column = next->range.end_column;
    }
    list->count = count;
    return count > 0;
}

bool fix_place(SourceFiles *sources, const Fix *fix, unsigned outwards, TextFix *placed)
{
    Arena *arena = sources->arena;
    *placed = (TextFix){.description = fix->description};
    bool can_move = false;
    FOR_EACH (edit, fix->edits) {
        if (!edit->location.path)
            return false;
        SourceFile *source = sources_get(sources, edit->location.path);
        Placer placer = {arena,
                         edit,
                         source,
                         source_tokens(arena, source),
                         line_ending(arena, source, edit->location.line),
                         &placed->replacements};
        if (!place_edit(&placer, outwards))
            return false;
        can_move |= edit->kind <= EDIT_END_OF_BODY;
    }
    return (can_move || !outwards) && put_in_order(arena, &placed->replacements);
}

bool fix_is_in_loop(SourceFiles *sources, const Fix *fix, unsigned outwards)
{
    const Edit *edit = fix->edits.items;
    SourceFile *source = sources_get(sources, edit->location.path);
    const Token *token = token_at(source_tokens(sources->arena, source),
                                  source_position(source, edit->location.line, edit->location.column));
    StatementChain chain = token ? statements_around(sources->arena, token) : (StatementChain){0};
    return edit->kind == EDIT_BEFORE_STATEMENT && outwards + 1 < chain.count &&
           statement_is_loop(chain.items[outwards + 1]);
}

// The new text, as far as a place in the old.
static Text apply_up_to(SourceFiles *sources, const TextFix *fix, const char *path, const char *stop)
{
    const SourceFile *source = sources_get(sources, path);
    Text text = {.arena = sources->arena};
    const char *done = source->text;
    FOR_EACH (replacement, fix->replacements) {
        Location range = replacement->range;
        const char *end = source_position(source, range.end_line, range.end_column);
        if (!text_equal(range.path, path) || end > stop)
            continue;
        text_append_bytes(&text, done, (size_t)(source_position(source, range.line, range.column) - done));
        text_append(&text, "%s", replacement->text);
        done = end;
    }
    text_append_bytes(&text, done, (size_t)(stop - done));
    return text;
}

Span fix_apply(SourceFiles *sources, const TextFix *fix, const char *path)
{
    const SourceFile *source = sources_get(sources, path);
    Text text = apply_up_to(sources, fix, path, source->text + source->size);
    return (Span){text_string(&text), text.length};
}

Location fix_follow(SourceFiles *sources, const TextFix *fix, Location location)
{
    bool is_edited = false;
    FOR_EACH (replacement, fix->replacements)
        is_edited |= text_equal(replacement->range.path, location.path);
    if (!is_edited)
        return location;
    const SourceFile *source = sources_get(sources, location.path);
    Text head =
        apply_up_to(sources, fix, location.path, source_position(source, location.line, location.column));
    const char *end = text_string(&head) + head.length;
    return source_locate(source_create(sources->arena, text_string(&head), head.length), location.path, end,
                         end);
}
