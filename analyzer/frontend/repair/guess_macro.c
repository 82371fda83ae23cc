// Recognizes unknown macros that are no expression: attributes, loops, statements and declarations.
#include "frontend/repair/guess.h"

#include <string.h>

#include "support/text.h"

#define EMPTY ""
#define EMPTY_CALL "(...)"

// A loop runs as its arguments say, and so varies between threads only if they do.
#define COUNTING_LOOP                                                                                        \
    "(i, ...) for (int i = __tpcheck_unknown(__VA_ARGS__); i < __tpcheck_unknown(0, ##__VA_ARGS__); i++)"
#define PLAIN_LOOP                                                                                           \
    "(...) for (int __tpcheck_i = 0; __tpcheck_i < __tpcheck_unknown(__VA_ARGS__); __tpcheck_i++)"

// Caffe's macro, and the many that are named after it, give each thread of the grid its share of a range.
#define GRID_STRIDE_LOOP                                                                                     \
    "(i, n, ...) for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < (n); i += blockDim.x * gridDim.x)"

static bool is_statement_keyword(const Token *token)
{
    return token_is_any(token, "if for while do switch return");
}

static bool is_execution_space(const Token *token)
{
    return token_is_any(token, "__global__ __device__ __host__");
}

// Whether a type and then a declarator begin here: `Vector norm(`, `const Vector &v`, `ns::Vector<2> v`.
static bool starts_declaration(const Token *token)
{
    if (token_is_specifier(token))
        return true;
    token += token_is_any(token, "const volatile");
    if (token_is_type_keyword(token))
        return true;
    if (!token_is_identifier(token))
        return false;
    const Token *after = use_following(token);
    while (token_is(after, "::") && token_is_identifier(after + 1))
        after = use_following(after + 1);
    while (token_is_any(after, "* & && const"))
        after++;
    return token_is_identifier(after) || token_is_specifier(after) || token_is(after, "operator");
}

// `after` follows the name, or its arguments.
static bool stands_as_attribute(const Token *name, const Token *after)
{
    const Token *before = name - 1;
    if (token_is_any(after, "__global__ __device__ __host__ inline __forceinline__") &&
        token_is_identifier(after + 1) && token_is(after + 2, "("))
        return false; // a result type, before the specifiers
    if (starts_declaration(after) || is_statement_keyword(after))
        return true;
    if (token_is(before, "*"))
        return (token_is_identifier(after) && after->line == name->line);
    if (token_is_type_keyword(before) || token_is_any(before, "struct class"))
        return token_is_identifier(after) && !token_is(after, "final");
    if (token_is_any(before, ") ] const") && !use_starts_statement(name))
        return token_is_any(after, "{ ( override") || (token_is(after, ";") && !use_function_body(name));
    return use_starts_statement(name) && after->line > name->line &&
           (after->kind == TOKEN_END || token_is(after, "}") ||
            (after->kind == TOKEN_NAME && use_function_body(name)));
}

// The name of the function that the declaration declares, unless it says where that runs; else NULL.
static const Token *unplaced_function(const Token *name)
{
    for (const Token *at = name; at->kind != TOKEN_END && !token_is_any(at, "; { } )"); at--)
        if (is_execution_space(at))
            return NULL;
    for (const Token *at = name + 1; at->kind != TOKEN_END; at++) {
        if (is_execution_space(at) || is_statement_keyword(at) ||
            token_is_any(at, "; = [ { } ) struct class namespace template using typedef extern"))
            return NULL;
        if (token_is(at, "operator") || (token_is(at + 1, "(") && !token_looks_like_macro(at)))
            return at;
        at = token_closer(at);
        if (at->kind == TOKEN_END)
            return NULL;
    }
    return NULL;
}

static bool is_launched(Usage *usage, const Token *function)
{
    TokenPointers uses = usage_of(usage, token_text(usage->sources->arena, function));
    FOR_EACH (use, uses)
        if (token_is_triple(use_following(*use), "<"))
            return true;
    return false;
}

static bool has_device_code(const Token *function)
{
    const Token *body = use_following_call(function);
    while (body->kind == TOKEN_NAME)
        body++;
    for (const Token *at = body, *end = token_is(body, "{") ? token_closer(body) : body; at < end; at++)
        if (token_is_any(at,
                         "threadIdx blockIdx __shared__ __syncthreads __syncwarp __shfl_sync __shfl_xor_sync "
                         "__shfl_down_sync __ballot_sync atomicAdd"))
            return true;
    return false;
}

// Such macros mostly hide `__host__ __device__` or `__global__`, without which a body may hold no barrier.
static const char *attribute_text(Usage *usage, const char *name, const TokenPointers *uses)
{
    bool launches = strcasestr(name, "global") || strcasestr(name, "kernel");
    bool is_on_device = false;
    FOR_EACH (use, *uses) {
        const Token *function = unplaced_function(*use);
        if (!function)
            return strcasestr(name, "shared") ? " __shared__" : EMPTY;
        launches |= is_launched(usage, function);
        is_on_device = is_on_device || has_device_code(function);
    }
    if (launches)
        return " __global__";
    if (is_on_device)
        return " __host__ __device__";
    static const char *const signs[] = {"device", "host", "inline", "gpu", "cuda", "dev", "hd", "func"};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (strcasestr(name, signs[i]))
            return " __host__ __device__";
    return EMPTY;
}

static const char *object_text(Usage *usage, const Token *name, const TokenPointers *uses)
{
    if ((name[-1].kind == TOKEN_LITERAL && !token_is(name - 2, "extern")) || name[1].kind == TOKEN_LITERAL)
        return " \"\"";
    if (use_starts_statement(name) && token_is(name + 1, "{"))
        return use_function_body(name) ? " if (__tpcheck_unknown())" : " extern \"C++\"";
    // `KERNEL name(...)` has no other word for its result.
    if (token_looks_like_macro(name) && token_is_identifier(name + 1) && token_is(name + 2, "(") &&
        !token_is_type_keyword(name - 1) && !use_function_body(name) && unplaced_function(name) &&
        (is_launched(usage, name + 1) || strstr(token_text(usage->sources->arena, name), "KERNEL")))
        return " __global__ void";
    // One use as an attribute settles it if no other use is plainly an expression or a type.
    bool is_attribute = stands_as_attribute(name, name + 1);
    FOR_EACH (use, *uses) {
        const Token *after = *use + 1;
        is_attribute |=
            token_looks_like_macro(name) && starts_declaration(after) && stands_as_attribute(*use, after);
        if (!stands_as_attribute(*use, after) && after->kind != TOKEN_END && !token_is(after, "~") &&
            !(token_is_identifier(after) && token_is(after + 1, "(") && !token_is_specifier(*use - 1)))
            return NULL;
    }
    return is_attribute ? attribute_text(usage, token_text(usage->sources->arena, name), uses) : NULL;
}

// Whether the name is new here: the statement that follows uses it, and nothing near has declared it.
static bool introduces_variable(const Token *name)
{
    const Token *variable = name + 2;
    if (!token_is_identifier(variable) || token_looks_like_macro(variable) ||
        !token_is_any(variable + 1, ", )"))
        return false;
    int depth = 0, closed_depth = 0;
    for (const Token *at = name; at->kind != TOKEN_END; at--) {
        depth += token_is(at, "}") - token_is(at, "{");
        if (depth < closed_depth)
            closed_depth = depth;
        if (token_is_any(at, "__global__ __device__"))
            break;
        bool is_same = token_is_same(at, variable);
        if (is_same && depth == closed_depth &&
            (token_is_type_keyword(at - 1) || token_is_identifier(at - 1)) &&
            !token_is(token_opener(at) - (token_opener(at)->kind != TOKEN_END), "for"))
            return false;
    }
    return true;
}

static const char *statement_text(const char *spelling, const Token *name, const Token *after)
{
    bool says_loop =
        strcasestr(spelling, "loop") || strcasestr(spelling, "for") || strcasestr(spelling, "each");
    bool strides = strcasestr(spelling, "KERNEL_LOOP") || strcasestr(spelling, "GRID_STRIDE");
    if (strides && !strcasestr(spelling, "2D") && introduces_variable(name) && token_is(name + 3, ",") &&
        token_is(use_argument_end(name + 4), ")"))
        return GRID_STRIDE_LOOP;
    if (token_is(after, "{") || (says_loop && !token_is(after, "}")))
        return introduces_variable(name) ? COUNTING_LOOP : PLAIN_LOOP;
    // Arguments with a call in them are a statement, whose semicolon the macro supplies.
    for (const Token *at = name + 2; at < after; at++)
        if (token_is(at, "("))
            return "(...) __VA_ARGS__;";
    return EMPTY_CALL;
}

static const char *call_text(const char *spelling, const Token *name, const TokenPointers *uses)
{
    FOR_EACH (use, *uses)
        if (!token_is(*use + 1, "(") && (*use)[1].kind != TOKEN_END)
            return NULL;
    const Token *after = use_following_call(name);
    bool starts = use_starts_statement(name);
    if (use_function_body(name)) {
        if (starts && (after->kind == TOKEN_NAME || token_is_any(after, "{ }")) &&
            !token_is_any(after, "and or"))
            return statement_text(spelling, name, after);
        return token_is_specifier(name - 1) && after->kind == TOKEN_NAME ? EMPTY_CALL : NULL;
    }
    if (starts && token_is(after, "{"))
        return "(...) static void __TPCHECK_UNIQUE(__COUNTER__)()";
    if (token_is(after, "(") && (token_is_type_keyword(name - 1) || token_is_identifier(name - 1)))
        return "(name, ...) name";
    if (starts || stands_as_attribute(name, after))
        return strcasestr(spelling, "bounds") && !token_is(name + 2, ")")
                   ? "(...) __launch_bounds__(__VA_ARGS__)"
                   : EMPTY_CALL;
    return NULL;
}

static bool is_whole_statement(const TokenPointers *uses)
{
    FOR_EACH (use, *uses)
        if (!use_starts_statement(*use) || !token_is(*use + 1, ";"))
            return false;
    return uses->count;
}

bool guess_macro(Inventions *inventions, Usage *usage, const Token *name)
{
    Arena *arena = usage->sources->arena;
    Invention macro = {.scope = "", .name = token_text(arena, name), .kind = INVENTED_MACRO};
    if (!token_is_identifier(name) || use_is_member(name) || token_is(name - 1, "::") ||
        inventions_find(arena, inventions, "", macro.name))
        return false;
    TokenPointers uses = inventions_uses(usage, "", macro.name);
    if (is_whole_statement(&uses) && use_function_body(name)) {
        macro.kind = INVENTED_CALL_MACRO;
        macro.text = text_format(arena, " %s()", macro.name);
    } else if (token_is(name + 1, "(") && use_starts_statement(name) && inventions_block_argument(name + 1) &&
               use_function_body(name)) {
        macro.kind = INVENTED_BLOCK_MACRO;
        macro.text = "(...) { __VA_ARGS__; }";
    } else if (token_is(name + 1, "(") && !token_is(name - 1, "]")) {
        macro.text = call_text(macro.name, name, &uses);
    } else {
        macro.text = object_text(usage, name, &uses);
    }
    if (macro.text)
        inventions_add(arena, inventions, macro);
    return macro.text;
}
