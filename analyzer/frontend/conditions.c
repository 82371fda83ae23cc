// Evaluates a preprocessor expression by precedence climbing.
#include "frontend/conditions.h"

#include <stdlib.h>

// Bounds nesting, and the work that macros which expand to each other can cause.
enum { DEEPEST = 64, MOST_OPERANDS = 4096 };

typedef struct {
    const MacroTable *table;
    const Token *at;
    int depth, operands;
} Reader;

static int64_t read_conditional(Reader *reader);

const Token *macro_definition(const MacroTable *table, const Token *name)
{
    return name->kind == TOKEN_NAME ? map_get(&table->macros, name->text, name->length) : NULL;
}

static bool accept(Reader *reader, const char *text)
{
    bool matches = token_is(reader->at, text);
    reader->at += matches;
    return matches;
}

static const Token *take(Reader *reader)
{
    const Token *token = reader->at;
    reader->at += token->kind != TOKEN_END;
    return token;
}

static int64_t read_name(Reader *reader, const Token *name)
{
    if (token_is(name, "defined")) {
        bool has_parenthesis = accept(reader, "(");
        const Token *operand = take(reader);
        if (has_parenthesis)
            accept(reader, ")");
        return macro_definition(reader->table, operand) || token_is(operand, "__has_include");
    }
    if (token_is(reader->at, "(")) {
        const Token *argument = reader->at + 1;
        reader->at = token_closer(reader->at);
        take(reader);
        return token_is(name, "__has_include") &&
               reader->table->has_include(reader->table->context, argument);
    }
    const Token *definition = macro_definition(reader->table, name), *resume = reader->at;
    if (!definition)
        return token_is(name, "true");
    reader->at = token_macro_body(definition);
    int64_t value = read_conditional(reader);
    reader->at = resume;
    return value;
}

static int64_t read_operand(Reader *reader)
{
    const Token *token = take(reader);
    if (reader->depth >= DEEPEST || ++reader->operands > MOST_OPERANDS)
        return 0;
    int64_t value = 0;
    reader->depth++;
    if (token->kind == TOKEN_NUMBER) {
        value = (int64_t)strtoull(token->text, NULL, 0);
    } else if (token->kind == TOKEN_NAME) {
        value = read_name(reader, token);
    } else if (token_is(token, "(")) {
        value = read_conditional(reader);
        accept(reader, ")");
    } else if (token_is_any(token, "! ~ - +")) {
        uint64_t operand = (uint64_t)read_operand(reader);
        char sign = token->text[0];
        value = (int64_t)(sign == '!'   ? !operand
                          : sign == '~' ? ~operand
                          : sign == '-' ? 0 - operand
                                        : operand);
    }
    reader->depth--;
    return value;
}

static bool is_shift(const Token *token)
{
    return token_is_any(token, "< >") && token_touches_next(token) && token[1].text[0] == token->text[0];
}

// Zero for what is no binary operator.
static int precedence(const Token *token)
{
    enum { SHIFT = 8 };
    static const char *const levels[] = {"",      "||",        "&&", "|",   "^",    "&",
                                         "== !=", "< > <= >=", "",   "+ -", "* / %"};
    if (is_shift(token))
        return SHIFT;
    for (int level = 1; level < (int)COUNT_OF(levels); level++)
        if (token_is_any(token, levels[level]))
            return level;
    return 0;
}

static int64_t apply(const Token *sign, int64_t left, int64_t right)
{
    bool is_long = sign->length == 2;
    if (is_shift(sign))
        return sign->text[0] == '<' ? (int64_t)((uint64_t)left << (right & 63)) : left >> (right & 63);
    switch (sign->text[0]) {
    case '|':
        return is_long ? left || right : left | right;
    case '&':
        return is_long ? left && right : left & right;
    case '^':
        return left ^ right;
    case '=':
        return left == right;
    case '!':
        return left != right;
    case '<':
        return is_long ? left <= right : left < right;
    case '>':
        return is_long ? left >= right : left > right;
    case '+':
        return (int64_t)((uint64_t)left + (uint64_t)right);
    case '-':
        return (int64_t)((uint64_t)left - (uint64_t)right);
    case '*':
        return (int64_t)((uint64_t)left * (uint64_t)right);
    case '/':
        return right > 0 ? left / right : 0;
    default:
        return right > 0 ? left % right : 0;
    }
}

static int64_t read_binary(Reader *reader, int lowest)
{
    int64_t value = read_operand(reader);
    for (int level; (level = precedence(reader->at)) >= lowest;) {
        const Token *sign = reader->at;
        reader->at += is_shift(sign) ? 2 : 1;
        value = apply(sign, value, read_binary(reader, level + 1));
    }
    return value;
}

static int64_t read_conditional(Reader *reader)
{
    int64_t condition = read_binary(reader, 1);
    if (reader->depth >= DEEPEST || !accept(reader, "?"))
        return condition;
    reader->depth++;
    int64_t if_true = read_conditional(reader);
    accept(reader, ":");
    int64_t if_false = read_conditional(reader);
    reader->depth--;
    return condition ? if_true : if_false;
}

bool condition_holds(const MacroTable *table, const Token *expression)
{
    Reader reader = {.table = table, .at = expression};
    return read_conditional(&reader) != 0;
}
