// Reading the types and constant expressions of an open template from tokens.
#include <stdlib.h>
#include <string.h>

#include "frontend/lower/templates/templates.h"

// Templates can recurse without end on unknown arguments, and a metaprogram can take long. Past a limit,
// what is left to read is unknown.
enum { DEEPEST_READING = 96, MOST_STEPS = 20000, MOST_STEPS_IN_UNIT = 2000000 };

static TemplateArgument read_binary(TemplateReader *reader, int lowest);

bool template_take_step(Lowering *lowering)
{
    TemplateState *state = lowering->templates;
    bool may_go_on = state->depth < DEEPEST_READING && state->steps < MOST_STEPS &&
                     state->earlier_steps < MOST_STEPS_IN_UNIT;
    state->steps += may_go_on;
    return may_go_on;
}

TemplateReader reader_of_text(Lowering *lowering, const TemplateScope *scope, const char *text)
{
    Tokens tokens = tokens_read(lowering->scratch, text, strlen(text));
    return (TemplateReader){lowering, scope, tokens.code.items + 1, false};
}

static bool accept(TemplateReader *reader, const char *words)
{
    bool fits = token_is_any(reader->at, words);
    reader->at += fits;
    return fits;
}

static TemplateArgument of_value(Value *value)
{
    return (TemplateArgument){.value = value};
}

static void skip_brackets(TemplateReader *reader, const Token *opener)
{
    reader->at = token_closer(opener);
    reader->at += reader->at->kind != TOKEN_END;
}

static TemplateArgument read_enclosed(TemplateReader *reader)
{
    TemplateReader inner = {reader->lowering, reader->scope, reader->at + 1, false};
    TemplateArgument result = read_template_argument(&inner);
    skip_brackets(reader, reader->at);
    return result;
}

static const Layout *read_dimensions(TemplateReader *reader, const Layout *element)
{
    if (!token_is(reader->at, "["))
        return element;
    Value *length = read_enclosed(reader).value;
    int64_t count = 0;
    if (!length || !value_is_constant(length, &count) || count < 0)
        count = 0;
    return layout_array(reader->lowering, read_dimensions(reader, element), count);
}

const Layout *read_type_suffix(TemplateReader *reader, const Layout *type)
{
    for (Lowering *lowering = reader->lowering;; reader->at++) {
        if (token_is_any(reader->at, "const volatile"))
            type = layout_qualified(lowering, type, type->is_const || token_is(reader->at, "const"),
                                    type->is_volatile || token_is(reader->at, "volatile"));
        else if (token_is_any(reader->at, "* & &&"))
            type = layout_pointer(lowering, type, !token_is(reader->at, "*"));
        else if (!token_is_any(reader->at, "__restrict __restrict__"))
            return read_dimensions(reader, type);
    }
}

// An unknown type has four bytes, as its layout says. Only a test of its size is left open.
static Value *size_of(Lowering *lowering, TemplateArgument operand)
{
    const Layout *type = operand.type ? layout_referred(lowering, operand.type) : lowering->integer;
    if (type->has_guessed_size || (type->is_unknown && lowering->body.in_condition))
        return constant_symbol(lowering, LONG_SCALAR,
                               text_format(lowering->arena, "sizeof(%s)", layout_spelling(lowering, type)));
    return constant_number(lowering, type->size);
}

static TemplateArgument read_number(TemplateReader *reader)
{
    const char *text = token_text(reader->lowering->arena, reader->at++);
    char *end = NULL;
    int64_t number = (int64_t)strtoull(text, &end, 0);
    return of_value(end[strspn(end, "uUlL")] ? constant_symbol(reader->lowering, INT_SCALAR, text)
                                             : constant_number(reader->lowering, number));
}

// A type, or a value that is cast to one: `int(N)`.
static TemplateArgument read_named(TemplateReader *reader)
{
    Lowering *lowering = reader->lowering;
    bool is_const = false, is_volatile = false, is_type = false;
    for (; token_is_any(reader->at, "const volatile typename struct class union enum"); reader->at++) {
        is_const |= token_is(reader->at, "const");
        is_volatile |= token_is(reader->at, "volatile");
        is_type = true;
    }
    const Layout *keywords = layout_of_keywords(lowering, &reader->at);
    TemplateArgument result =
        keywords ? (TemplateArgument){keywords, NULL} : read_qualified_name(reader, NULL);
    if (result.type && !result.value && token_is_any(reader->at, "( {")) {
        Value *operand = read_enclosed(reader).value;
        return operand ? of_value(operand) : (TemplateArgument){result.type, constant_of(lowering, result)};
    }
    if (!result.type || (result.value && !is_type))
        return result;
    const Layout *type = layout_qualified(lowering, result.type, is_const || result.type->is_const,
                                          is_volatile || result.type->is_volatile);
    return (TemplateArgument){read_type_suffix(reader, type), NULL};
}

static TemplateArgument read_primary(TemplateReader *reader)
{
    Lowering *lowering = reader->lowering;
    const Token *first = reader->at;
    if (first->kind == TOKEN_NUMBER)
        return read_number(reader);
    if (accept(reader, "true false"))
        return of_value(constant_number(lowering, token_is(first, "true")));
    if (accept(reader, "- + ! ~"))
        return of_value(constant_unary(lowering, token_text(lowering->scratch, first),
                                       constant_of(lowering, read_template_operand(reader))));
    if (token_is_any(first, "sizeof alignof") && token_is(first + 1, "(")) {
        reader->at++;
        return of_value(size_of(lowering, read_enclosed(reader)));
    }
    if (token_is(first, "static_cast") && token_is(first + 1, "<")) {
        reader->at++;
        read_template_arguments(reader);
    }
    if (token_is(reader->at, "(")) {
        TemplateArgument inner = read_enclosed(reader);
        bool is_cast = inner.type && (!inner.value || reader->at->kind == TOKEN_NAME);
        return is_cast ? of_value(constant_of(lowering, read_template_operand(reader))) : inner;
    }
    return first->kind == TOKEN_NAME || token_is(first, "::") ? read_named(reader) : (TemplateArgument){0};
}

TemplateArgument read_template_operand(TemplateReader *reader)
{
    TemplateState *state = reader->lowering->templates;
    if (!template_take_step(reader->lowering))
        return (TemplateArgument){0};
    state->depth++;
    TemplateArgument result = read_primary(reader);
    state->depth--;
    return result;
}

// The operator that comes next, and how tightly it binds; 0 if there is none.
static int peek_operator(const TemplateReader *reader, const char **sign)
{
    static const char *const levels[] = {"||", "&&", "|", "^", "&", "== !=", "< > <= >=", "", "+ -", "* / %"};
    enum { SHIFT_LEVEL = 8 };
    const Token *at = reader->at;
    if (at->kind != TOKEN_PUNCTUATION || (reader->in_arguments && token_is(at, ">")))
        return 0;
    if (token_is_any(at, "< >") && at[1].length == 1 && at[1].text[0] == at->text[0]) {
        *sign = at->text[0] == '<' ? "<<" : ">>";
        return SHIFT_LEVEL;
    }
    *sign = token_text(reader->lowering->scratch, at);
    for (size_t i = 0; i < COUNT_OF(levels); i++)
        if (token_is_any(at, levels[i]))
            return (int)i + 1;
    return 0;
}

static TemplateArgument read_binary(TemplateReader *reader, int lowest)
{
    Lowering *lowering = reader->lowering;
    TemplateArgument left = read_template_operand(reader);
    const char *sign = NULL;
    for (int level; (left.value || left.type) && (level = peek_operator(reader, &sign)) > lowest;) {
        if (left.type && token_is_any(reader->at, "* & &&") && token_is_any(reader->at + 1, ", > ) * const"))
            return (TemplateArgument){read_type_suffix(reader, left.type), NULL};
        reader->at += text_equal(sign, "<<") || text_equal(sign, ">>") ? 2 : 1;
        Value *right = constant_of(lowering, read_binary(reader, level));
        left = of_value(constant_binary(lowering, sign, constant_of(lowering, left), right));
    }
    return left;
}

TemplateArgument read_template_argument(TemplateReader *reader)
{
    Lowering *lowering = reader->lowering;
    TemplateArgument first = read_binary(reader, 0);
    if (!accept(reader, "?"))
        return first;
    Value *yes = constant_of(lowering, read_template_argument(reader));
    accept(reader, ":");
    Value *no = constant_of(lowering, read_template_argument(reader));
    return of_value(constant_choice(lowering, constant_of(lowering, first), yes, no));
}

// The `,` or the closing bracket after an argument that could not be read to its end.
static const Token *argument_end(const Token *at, const char *closer)
{
    for (; at->kind != TOKEN_END && !token_is_any(at, ", ;") && !token_is(at, closer);
         at += at->kind != TOKEN_END) {
        const Token *inner = at[-1].kind == TOKEN_NAME ? token_angle_closer(at) : NULL;
        at = inner ? inner : token_closer(at);
    }
    return at;
}

TemplateArguments read_template_arguments(TemplateReader *reader)
{
    Lowering *lowering = reader->lowering;
    const char *closer = token_is(reader->at, "<") ? ">" : ")";
    TemplateReader inner = {lowering, reader->scope, reader->at + 1, *closer == '>'};
    TemplateArguments arguments = {0};
    for (bool has_more = !token_is(inner.at, closer); has_more; has_more = accept(&inner, ",")) {
        const Token *first = inner.at;
        TemplateArgument argument = read_template_argument(&inner);
        const Token *end = argument_end(inner.at, closer);
        if (end != inner.at && end->kind != TOKEN_END)
            argument = unknown_argument(
                lowering, text_copy_bytes(lowering->arena, first->text, (size_t)(end->text - first->text)));
        inner.at = end;
        VECTOR_PUSH(lowering->arena, arguments, argument);
    }
    accept(&inner, closer);
    reader->at = inner.at;
    return arguments;
}
