// How the user's files use a name: the evidence from which repair guesses what the name is.
#ifndef TPCHECK_FRONTEND_REPAIR_USAGE_H
#define TPCHECK_FRONTEND_REPAIR_USAGE_H

#include "frontend/sources.h"

// Start with `Usage usage = {.sources = sources}`.
typedef struct {
    Sources *sources;
    size_t indexed_count;
    Map tokens_by_name;
} Usage;

// Every token that spells the name, in code and in directives.
TokenPointers usage_of(Usage *usage, const char *name);

// Whether the files seem to declare the name themselves, so that it may be unknown only through another
// error.
bool usage_looks_declared(const TokenPointers *uses);

// Whether the type, an alias of it or a variable of it is used in a way that a number could not be.
bool usage_needs_class(Usage *usage, const TokenPointers *uses);

// Each `.`, `->` and `[` that follows a variable of the type, or an element of an array of it.
TokenPointers usage_selectors(Usage *usage, const TokenPointers *uses);

// The token after the name and its template arguments.
const Token *use_following(const Token *name);

// The token before the name and its qualifiers.
const Token *use_preceding(const Token *name);

// The token after the name, its template arguments and its call's arguments.
const Token *use_following_call(const Token *name);

bool use_is_declarator(const Token *name);
bool use_is_member(const Token *name);
bool use_is_type(const Token *name);

// Followed by a member, a subscript or a call, or dereferenced.
bool use_is_structured(const Token *name, const Token *following);
bool use_is_written(const Token *name);
bool use_starts_statement(const Token *name);
// The `{` of the outermost function around the token, or NULL.
const Token *use_function_body(const Token *token);

// The `,` or `)` that ends the argument which starts here.
const Token *use_argument_end(const Token *start);

bool token_is_type_keyword(const Token *token);

// A keyword that only a declaration can begin with.
bool token_is_specifier(const Token *token);

// A name that is no keyword.
bool token_is_identifier(const Token *token);

// In capitals.
bool token_looks_like_macro(const Token *token);

#endif
