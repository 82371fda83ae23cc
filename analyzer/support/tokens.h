// A source file's tokens before preprocessing: the one lexer that is not libclang's.
#ifndef TPCHECK_SUPPORT_TOKENS_H
#define TPCHECK_SUPPORT_TOKENS_H

#include <stdint.h>

#include "support/vector.h"

typedef enum { TOKEN_END, TOKEN_NAME, TOKEN_NUMBER, TOKEN_LITERAL, TOKEN_PUNCTUATION } TokenKind;

// Every run of tokens lies between two of TOKEN_END, so a token's neighbours can always be read.
// `<` and `>` stand alone in `<<` and `>>`, since they may open or close template arguments.
typedef struct {
    const char *text; // in the source, with no NUL after it
    uint32_t length, line, column;
    TokenKind kind;
} Token;

typedef VECTOR(Token) TokenList;
typedef VECTOR(const Token *) TokenPointers;

typedef struct {
    TokenList code;       // one run: all that is outside directives
    TokenList directives; // a run for each directive, from the word after its `#`
    TokenList comments;   // no run: each is one literal, with its markers
} Tokens;

// The text must end with a NUL, which the size does not count.
Tokens tokens_read(Arena *arena, const char *text, size_t size);

// The first token of the directive after this one, or of the first if that is NULL; NULL at the end.
const Token *tokens_next_directive(const Tokens *tokens, const Token *directive);

// How many tokens of the list start before that place in the text.
size_t tokens_count_before(const TokenList *tokens, const char *place);

bool token_is(const Token *token, const char *text);

bool token_is_same(const Token *left, const Token *right); // in its text

// The words are separated by single spaces.
bool token_is_any(const Token *token, const char *words);

// A name with no small letter, as macros have.
bool token_is_in_capitals(const Token *token);

// Whether nothing lies between this token and the next.
bool token_touches_next(const Token *token);

const char *token_text(Arena *arena, const Token *token);

// The `)`, `]` or `}` that matches, or the end of the run.
const Token *token_closer(const Token *opener);

// The `(`, `[` or `{` that the token lies in or closes, or the start of the run.
const Token *token_opener(const Token *token);

// The `>` that matches, or NULL if the `<` does not look like the start of template arguments.
const Token *token_angle_closer(const Token *opener);

// Whether the token starts three of this bracket: `<<<` or `>>>`, with or without spaces.
bool token_is_triple(const Token *token, const char *bracket);

// The first token of a #define's replacement.
const Token *token_macro_body(const Token *define);

#endif
