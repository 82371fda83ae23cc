// Finding the statements of a function among its tokens, with no parse.
#ifndef TPCHECK_FIX_STATEMENTS_H
#define TPCHECK_FIX_STATEMENTS_H

#include "support/tokens.h"

typedef struct {
    const Token *first, *last;
    const Token *owner; // the `if`, `else` or loop whose body it is, if that has no braces; otherwise NULL
} StatementTokens;
typedef VECTOR(StatementTokens) StatementChain;

// The statements around a token of code, the innermost first, as far as the body of its function or lambda.
// Blocks are not among them.
StatementChain statements_around(Arena *arena, const Token *token);

bool statement_is_loop(StatementTokens statement);

// The first or the last statement in a block, or in the body of an `if` or a loop. False if it has none.
bool statement_in_block(const Token *block, bool wants_last, StatementTokens *inner);
bool statement_in_body(StatementTokens statement, bool wants_last, StatementTokens *inner);

#endif
