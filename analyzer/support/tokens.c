// Splits source text into tokens, and matches brackets among them.
#include "support/tokens.h"

#include <string.h>

#include "support/text.h"

typedef struct {
    Arena *arena;
    const char *at, *end, *line_start;
    uint32_t line;
    bool in_directive, has_token_on_line;
    Tokens tokens;
} Lexer;

static bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static bool is_name_byte(char byte)
{
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || is_digit(byte) || byte == '_' ||
           byte == '$' || (unsigned char)byte >= 0x80;
}

static bool is_newline(char byte)
{
    return byte == '\n' || byte == '\r';
}

// Passes one byte, or one line ending of any convention.
static void advance(Lexer *lexer)
{
    char byte = *lexer->at++;
    if (!is_newline(byte))
        return;
    lexer->at += byte == '\r' && *lexer->at == '\n';
    lexer->line++;
    lexer->line_start = lexer->at;
}

static bool skip_continuation(Lexer *lexer)
{
    if (*lexer->at != '\\')
        return false;
    const char *after = lexer->at + 1 + strspn(lexer->at + 1, " \t");
    if (!is_newline(*after))
        return false;
    lexer->at = after;
    advance(lexer);
    return true;
}

static void skip_through(Lexer *lexer, const char *ending, size_t length)
{
    const char *found = memmem(lexer->at, (size_t)(lexer->end - lexer->at), ending, length);
    for (const char *stop = found ? found + length : lexer->end; lexer->at < stop;)
        advance(lexer);
}

static bool skip_comment(Lexer *lexer)
{
    if (lexer->at[0] != '/' || (lexer->at[1] != '/' && lexer->at[1] != '*'))
        return false;
    Token comment = {lexer->at, 0, lexer->line, (uint32_t)(lexer->at - lexer->line_start) + 1, TOKEN_LITERAL};
    lexer->at += 2;
    if (lexer->at[-1] == '*')
        skip_through(lexer, "*/", 2);
    else
        while (lexer->at < lexer->end && !is_newline(*lexer->at))
            lexer->at += !skip_continuation(lexer);
    comment.length = (uint32_t)(lexer->at - comment.text);
    VECTOR_PUSH(lexer->arena, lexer->tokens.comments, comment);
    return true;
}

// An unclosed literal ends with its line, as an apostrophe in skipped text must.
static void skip_quoted(Lexer *lexer, char closer)
{
    for (lexer->at++; lexer->at < lexer->end && !is_newline(*lexer->at);) {
        if (skip_continuation(lexer))
            continue;
        char byte = *lexer->at++;
        if (byte == closer)
            return;
        lexer->at += byte == '\\' && lexer->at < lexer->end;
    }
}

static bool skip_raw_string(Lexer *lexer, const Token *prefix)
{
    enum { LONGEST_DELIMITER = 16 };
    if (*lexer->at != '"' || !token_is_any(prefix, "R LR uR UR u8R"))
        return false;
    size_t length = strcspn(lexer->at + 1, "( \r\n");
    if (length > LONGEST_DELIMITER || lexer->at[1 + length] != '(')
        return false;
    char ending[LONGEST_DELIMITER + 2] = ")";
    memcpy(ending + 1, lexer->at + 1, length);
    ending[1 + length] = '"';
    skip_through(lexer, ending, length + 2);
    return true;
}

static void skip_number(Lexer *lexer)
{
    for (lexer->at++;; lexer->at++) {
        char byte = *lexer->at;
        bool is_sign = (byte == '+' || byte == '-') && strchr("eEpP", lexer->at[-1]);
        if (!is_name_byte(byte) && byte != '.' && !is_sign && !(byte == '\'' && is_name_byte(lexer->at[1])))
            return;
    }
}

static size_t punctuation_length(const char *at)
{
    if (at[0] == '.')
        return at[1] == '.' && at[2] == '.' ? 3 : 1;
    bool is_doubled = at[1] == at[0] && strchr(":&|+-#", at[0]);
    bool is_assigning = at[1] == '=' && strchr("=!<>+-*/%&|^", at[0]);
    return is_doubled || is_assigning || (at[0] == '-' && at[1] == '>') ? 2 : 1;
}

static bool expects_header_name(const Lexer *lexer)
{
    if (!lexer->in_directive)
        return false;
    const Token *last = &VECTOR_LAST(lexer->tokens.directives);
    if (token_is(last, "("))
        return token_is(last - 1, "__has_include");
    return token_is_any(last, "include include_next import") && last[-1].kind == TOKEN_END;
}

static Token read_token(Lexer *lexer)
{
    Token token = {lexer->at, 0, lexer->line, (uint32_t)(lexer->at - lexer->line_start) + 1, TOKEN_LITERAL};
    char byte = *lexer->at;
    if (is_digit(byte) || (byte == '.' && is_digit(lexer->at[1]))) {
        token.kind = TOKEN_NUMBER;
        skip_number(lexer);
    } else if (is_name_byte(byte)) {
        while (is_name_byte(*lexer->at))
            lexer->at++;
        token.length = (uint32_t)(lexer->at - token.text);
        token.kind = skip_raw_string(lexer, &token) ? TOKEN_LITERAL : TOKEN_NAME;
    } else if (byte == '"' || byte == '\'') {
        skip_quoted(lexer, byte);
    } else if (byte == '<' && expects_header_name(lexer)) {
        skip_quoted(lexer, '>');
    } else {
        token.kind = TOKEN_PUNCTUATION;
        lexer->at += punctuation_length(lexer->at);
    }
    token.length = (uint32_t)(lexer->at - token.text);
    return token;
}

static void end_run(Lexer *lexer, TokenList *list)
{
    VECTOR_PUSH(lexer->arena, *list, (Token){lexer->at, 0, lexer->line, 1, TOKEN_END});
}

static void end_line(Lexer *lexer)
{
    if (lexer->in_directive && VECTOR_LAST(lexer->tokens.directives).kind != TOKEN_END)
        end_run(lexer, &lexer->tokens.directives);
    lexer->in_directive = lexer->has_token_on_line = false;
}

Tokens tokens_read(Arena *arena, const char *text, size_t size)
{
    Lexer lexer = {.arena = arena, .at = text, .end = text + size, .line_start = text, .line = 1};
    end_run(&lexer, &lexer.tokens.code);
    end_run(&lexer, &lexer.tokens.directives);
    while (lexer.at < lexer.end) {
        if ((unsigned char)*lexer.at <= ' ') {
            if (is_newline(*lexer.at))
                end_line(&lexer);
            advance(&lexer);
        } else if (*lexer.at == '#' && !lexer.has_token_on_line) {
            lexer.in_directive = lexer.has_token_on_line = true;
            lexer.at++;
        } else if (!skip_comment(&lexer) && !skip_continuation(&lexer)) {
            TokenList *list = lexer.in_directive ? &lexer.tokens.directives : &lexer.tokens.code;
            VECTOR_PUSH(arena, *list, read_token(&lexer));
            lexer.has_token_on_line = true;
        }
    }
    end_line(&lexer);
    end_run(&lexer, &lexer.tokens.code);
    return lexer.tokens;
}

const Token *tokens_next_directive(const Tokens *tokens, const Token *directive)
{
    const Token *at = directive ? directive : tokens->directives.items;
    while (at->kind != TOKEN_END)
        at++;
    return at == &VECTOR_LAST(tokens->directives) ? NULL : at + 1;
}

size_t tokens_count_before(const TokenList *tokens, const char *place)
{
    size_t low = 0, high = tokens->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (tokens->items[middle].text < place)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool token_is(const Token *token, const char *text)
{
    return token->length && token->text[0] == text[0] && strlen(text) == token->length &&
           memcmp(token->text, text, token->length) == 0;
}

bool token_is_same(const Token *left, const Token *right)
{
    return left->length == right->length && memcmp(left->text, right->text, left->length) == 0;
}

bool token_is_any(const Token *token, const char *words)
{
    while (token->length && *words) {
        size_t length = strcspn(words, " ");
        if (length == token->length && memcmp(token->text, words, length) == 0)
            return true;
        words += length + (words[length] == ' ');
    }
    return false;
}

bool token_is_in_capitals(const Token *token)
{
    for (uint32_t i = 0; i < token->length; i++)
        if (token->text[i] >= 'a' && token->text[i] <= 'z')
            return false;
    return token->kind == TOKEN_NAME;
}

bool token_touches_next(const Token *token)
{
    return token->kind != TOKEN_END && token[1].kind != TOKEN_END &&
           token->text + token->length == token[1].text;
}

const char *token_text(Arena *arena, const Token *token)
{
    return text_copy_bytes(arena, token->text, token->length);
}

// 1 for an opening bracket, -1 for a closing one.
static int nesting(const Token *token)
{
    if (token->kind != TOKEN_PUNCTUATION)
        return 0;
    char byte = token->text[0];
    return (byte == '(' || byte == '[' || byte == '{') - (byte == ')' || byte == ']' || byte == '}');
}

const Token *token_closer(const Token *opener)
{
    const Token *at = opener;
    for (int depth = 0; at->kind != TOKEN_END; at++) {
        depth += nesting(at);
        if (depth <= 0)
            break;
    }
    return at;
}

const Token *token_opener(const Token *token)
{
    const Token *at = token - 1;
    for (int depth = 1; at->kind != TOKEN_END; at--) {
        depth -= nesting(at);
        if (depth == 0)
            break;
    }
    return at;
}

const Token *token_angle_closer(const Token *opener)
{
    enum { LONGEST_LIST = 400 };
    if (!token_is(opener, "<") || token_is(opener + 1, "<"))
        return NULL;
    int depth = 0;
    for (const Token *at = opener; at - opener < LONGEST_LIST; at++) {
        if (token_is_any(at, "( ["))
            at = token_closer(at);
        else if (nesting(at) || token_is_any(at, "; && || ="))
            return NULL;
        else if (token_is(at, "<") && token_is(at + 1, "<"))
            at++;
        else if (token_is(at, "<"))
            depth++;
        else if (token_is(at, ">") && --depth == 0)
            return at;
        if (at->kind == TOKEN_END)
            return NULL;
    }
    return NULL;
}

bool token_is_triple(const Token *token, const char *bracket)
{
    return token_is(token, bracket) && token_is(token + 1, bracket) && token_is(token + 2, bracket);
}

const Token *token_macro_body(const Token *define)
{
    const Token *name = define + 1;
    if (name->kind == TOKEN_END)
        return name;
    if (!token_touches_next(name) || !token_is(name + 1, "("))
        return name + 1;
    const Token *closer = token_closer(name + 1);
    return closer + (closer->kind != TOKEN_END);
}
