// Splits PTX into functions and statements. It reads only as much of the grammar as probing needs.
#include "runtime-verify/ptx/parse.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "support/text.h"

typedef struct {
    Arena *arena;
    PtxModule *module;
    const char *next;
    const PtxFrame *frame;
    Map frames; // the latest frame at each file, line and column
} Parser;

static size_t offset(const Parser *parser)
{
    return (size_t)(parser->next - parser->module->text);
}

static bool is_name_character(char character)
{
    return isalnum((unsigned char)character) || (character && strchr("_$%.", character));
}

static size_t name_length(const char *text)
{
    size_t length = 0;
    while (is_name_character(text[length]))
        length++;
    return length;
}

static bool at_word(const Parser *parser, const char *word)
{
    return text_starts_with(parser->next, word) && !is_name_character(parser->next[strlen(word)]);
}

static const char *after_blanks(const char *text)
{
    for (;;) {
        if (isspace((unsigned char)*text)) {
            text++;
        } else if (text[0] == '/' && text[1] == '/') {
            text = strchrnul(text, '\n');
        } else if (text[0] == '/' && text[1] == '*') {
            const char *end = strstr(text + 2, "*/");
            text = end ? end + 2 : strchr(text, 0);
        } else {
            return text;
        }
    }
}

// Steps over one string or one character.
static const char *after_token(const char *text)
{
    if (*text != '"')
        return text + 1;
    for (text++; *text && *text != '"'; text++)
        text += text[0] == '\\' && text[1];
    return text + (*text != 0);
}

// Stops at one of the characters, outside comments and strings, or at the end.
static void skip_until(Parser *parser, const char *stops)
{
    while (*(parser->next = after_blanks(parser->next)) && !strchr(stops, *parser->next))
        parser->next = after_token(parser->next);
}

// The text up to the parser's place, with each run of blanks and comments as one space.
static const char *plain_text(const Parser *parser, const char *start)
{
    char *copy = arena_allocate(parser->arena, (size_t)(parser->next - start) + 1), *end = copy;
    while (start < parser->next) {
        const char *after = after_blanks(start);
        if (after == start)
            *end++ = *start++;
        else if ((start = after) < parser->next && end != copy)
            *end++ = ' ';
    }
    return copy;
}

static const char *read_line(Parser *parser)
{
    const char *start = parser->next;
    parser->next = strchrnul(start, '\n');
    return text_copy_bytes(parser->arena, start, (size_t)(parser->next - start));
}

static void read_position(const char *text, unsigned position[3])
{
    for (size_t i = 0; i < 3; i++) {
        char *end = NULL;
        position[i] = (unsigned)strtoul(text, &end, 10);
        text = end;
    }
}

// .loc FILE LINE COLUMN [, function_name LABEL, inlined_at FILE LINE COLUMN]
static void parse_location(Parser *parser)
{
    const char *line = read_line(parser), *inlined = strstr(line, "inlined_at");
    unsigned position[3], call[3];
    read_position(line + strlen(".loc"), position);
    PtxFrame *frame = ARENA_NEW(parser->arena, PtxFrame);
    *frame = (PtxFrame){position[0], position[1], NULL};
    if (inlined) {
        read_position(inlined + strlen("inlined_at"), call);
        frame->caller = map_get(&parser->frames, call, sizeof call);
        if (!frame->caller)
            frame->caller = arena_copy(parser->arena, &(PtxFrame){call[0], call[1], NULL}, sizeof(PtxFrame));
    }
    map_put(parser->arena, &parser->frames, position, sizeof position, frame);
    parser->frame = frame;
}

static bool is_octal(char character)
{
    return character >= '0' && character <= '7';
}

// .file NUMBER "PATH" [, TIME, SIZE]
static void parse_file(Parser *parser)
{
    const char *line = read_line(parser), *next = strchr(line, '"');
    if (!next)
        return;
    unsigned number = (unsigned)strtoul(line + strlen(".file"), NULL, 10);
    char *path = arena_allocate(parser->arena, strlen(next)), *end = path;
    for (next++; *next && *next != '"'; next++) {
        if (next[0] == '\\' && is_octal(next[1]) && is_octal(next[2]) && is_octal(next[3])) {
            *end++ = (char)((next[1] - '0') << 6 | (next[2] - '0') << 3 | (next[3] - '0'));
            next += 3;
        } else {
            next += next[0] == '\\' && next[1];
            *end++ = *next;
        }
    }
    map_put(parser->arena, &parser->module->files, &number, sizeof number, path);
}

static const char *read_name(Parser *parser)
{
    const char *start = after_blanks(parser->next);
    parser->next = start + name_length(start);
    while (text_starts_with(parser->next, "::"))
        parser->next += 2 + name_length(parser->next + 2);
    return text_copy_bytes(parser->arena, start, (size_t)(parser->next - start));
}

// LABEL: | [@[!]GUARD] OPCODE OPERANDS;
static PtxInstruction parse_statement(Parser *parser)
{
    PtxInstruction statement = {.start = offset(parser), .operands = "", .frame = parser->frame};
    if (*parser->next == '@') {
        parser->next = after_blanks(parser->next + 1);
        bool is_negated = *parser->next == '!';
        parser->next += is_negated;
        statement.guard = text_format(parser->arena, "%s%s", is_negated ? "!" : "", read_name(parser));
    }
    statement.opcode = read_name(parser);
    const char *rest = parser->next = after_blanks(parser->next);
    if (*rest == ':') {
        statement.label = statement.opcode;
        statement.opcode = "";
    } else {
        skip_until(parser, ";");
        statement.operands = plain_text(parser, rest);
    }
    parser->next += *parser->next != 0;
    statement.end = offset(parser);
    return statement;
}

// .reg TYPE NAME [, NAME]...
static void parse_registers(Parser *parser, PtxFunction *function)
{
    while (*(parser->next = after_blanks(parser->next)) && *parser->next != ';') {
        const char *name = read_name(parser);
        parser->next += !*name;
        if (*name && !strchr(".%", *name))
            map_put_text(parser->arena, &function->named_registers, name, function);
    }
}

static bool parse_body(Parser *parser, PtxFunction *function)
{
    parser->frame = NULL;
    for (size_t depth = 1; depth;) {
        parser->next = after_blanks(parser->next);
        if (!*parser->next)
            return false;
        if (strchr("{};", *parser->next)) {
            depth += *parser->next == '{';
            depth -= *parser->next++ == '}';
        } else if (at_word(parser, ".loc")) {
            parse_location(parser);
            function->first_frame = function->first_frame ? function->first_frame : parser->frame;
        } else if (text_starts_with(parser->next, ".reg")) {
            parse_registers(parser, function);
        } else if (*parser->next == '.') {
            skip_until(parser, ";");
        } else {
            VECTOR_PUSH(parser->arena, function->statements, parse_statement(parser));
        }
    }
    return true;
}

// .param [.align N] TYPE [ATTRIBUTE]... NAME [[COUNT]]
static PtxParameter parse_parameter(Arena *arena, const char *text)
{
    PtxParameter parameter = {"", 0};
    for (size_t length = 0; (length = name_length(text += strspn(text, " "))); text += length) {
        if (*text == '.' && length > 2 && strchr("bsuf", text[1]) && isdigit((unsigned char)text[2]))
            parameter.size = strtoul(text + 2, NULL, 10) / 8;
        else if (*text != '.')
            parameter.name = text_copy_bytes(arena, text, length);
    }
    parameter.size *= *text == '[' ? strtoul(text + 1, NULL, 10) : 1;
    return parameter;
}

// LINKAGE (.entry | .func [ATTRIBUTE] [(RESULT)]) NAME (PARAMETERS) DIRECTIVES
static bool parse_header(Arena *arena, const char *header, PtxFunction *function)
{
    const char *entry = strstr(header, ".entry"), *next = entry ? entry : strstr(header, ".func");
    if (!next)
        return false;
    function->is_kernel = entry != NULL;
    next += name_length(next);
    for (int depth = 0; *next && (depth || strchr(" (.", *next));) {
        depth += (*next == '(') - (*next == ')');
        next += *next == '.' ? name_length(next) : 1;
    }
    function->name = text_copy_bytes(arena, next, name_length(next));
    for (; (next = strstr(next, ".param ")); next++)
        VECTOR_PUSH(arena, function->parameters, parse_parameter(arena, next));
    return true;
}

static const char *parse_declaration(Parser *parser)
{
    PtxFunction function = {.start = offset(parser)};
    const char *start = parser->next;
    skip_until(parser, ";{=");
    const char *header = plain_text(parser, start);
    if (strstr(header, ".extern") && strstr(header, ".shared"))
        parser->module->has_dynamic_shared = true;
    if (*parser->next != '{') {
        skip_until(parser, ";");
        if (*parser->next && text_starts_with(header, ".extern") &&
            parse_header(parser->arena, header, &function))
            VECTOR_PUSH(parser->arena, parser->module->prototypes,
                        (PtxPrototype){function.name, function.is_kernel, function.start, offset(parser)});
    } else if (parse_header(parser->arena, header, &function)) {
        parser->next++;
        function.body = offset(parser);
        if (!parse_body(parser, &function))
            return text_format(parser->arena, "the function %s does not end", function.name);
        function.end = offset(parser);
        VECTOR_PUSH(parser->arena, parser->module->functions, function);
        return NULL;
    } else {
        skip_until(parser, "}"); // a section of debugging data
    }
    parser->next += *parser->next != 0;
    return NULL;
}

const char *ptx_parse(Arena *arena, const char *text, PtxModule *module)
{
    *module = (PtxModule){.text = text, .size = strlen(text)};
    Parser parser = {.arena = arena, .module = module, .next = text};
    const char *error = NULL;
    while (!error && *(parser.next = after_blanks(parser.next))) {
        if (at_word(&parser, ".version")) {
            read_line(&parser);
        } else if (at_word(&parser, ".target")) {
            const char *target = strstr(read_line(&parser), "sm_");
            module->target = target ? (unsigned)strtoul(target + strlen("sm_"), NULL, 10) : 0;
        } else if (at_word(&parser, ".address_size") && !module->functions.count) {
            read_line(&parser);
            module->header_end = offset(&parser);
        } else if (at_word(&parser, ".file")) {
            parse_file(&parser);
        } else {
            error = parse_declaration(&parser);
        }
    }
    return error || module->header_end ? error : "it has no .address_size";
}

StringList ptx_split_operands(Arena *arena, const PtxInstruction *statement)
{
    StringList operands = {0};
    for (const char *next = statement->operands; *next; next += *next == ',') {
        Text operand = {.arena = arena};
        for (int depth = 0; *next && (depth > 0 || *next != ','); next++) {
            depth += (strchr("{[(", *next) != NULL) - (strchr("}])", *next) != NULL);
            if (*next != ' ')
                text_append_bytes(&operand, next, 1);
        }
        VECTOR_PUSH(arena, operands, text_string(&operand));
    }
    return operands;
}

bool ptx_opcode_is(const char *opcode, const char *base)
{
    return text_starts_with(opcode, base) && strchr(".:", opcode[strlen(base)]);
}

bool ptx_opcode_has(const char *opcode, const char *part)
{
    while ((opcode = strchr(opcode, '.')))
        if (ptx_opcode_is(++opcode, part))
            return true;
    return false;
}
