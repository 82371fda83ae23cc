// What to say of the CUDA call under the cursor.
#include "lsp/hover.h"

#include <stdlib.h>
#include <string.h>

#include "cuda/host_calls.h"
#include "lsp/positions.h"
#include "support/words.h"

static const struct {
    const char *names, *sentence;
} device_calls[] = {
    {"__syncthreads __syncthreads_{and,or,count}", "waits for every thread of the block, and orders their "
                                                   "accesses to memory. It does not wait for other blocks, "
                                                   "or for asynchronous copies"},
    {"__syncwarp", "waits for the lanes in its mask, and orders their accesses to memory"},
    {"__shfl{,_up,_down,_xor}_sync __{ballot,all,any}_sync __match_{any,all}_sync "
     "__reduce_{add,min,max,and,or,xor}_sync",
     "waits for the lanes in its mask. It does not order their accesses to memory"},
    {"__threadfence __threadfence_{block,system}",
     "waits for no other thread. It only orders this thread's accesses as others see them"},
    {"__pipeline_wait_prior", "waits for this thread's committed copies, but for as many of the newest "
                              "groups as its argument says. Other "
                              "threads' copies need a barrier too"},
    {"cudaGridDependencySynchronize",
     "waits until the grids that this one depends on have ended and flushed their writes"},
};

// With its qualifiers; a method's name starts with a dot.
static const char *called_name(Arena *arena, const Token *name)
{
    const Token *first = name;
    while (token_is(first - 1, "::") && first[-2].kind == TOKEN_NAME)
        first -= 2;
    Text text = {.arena = arena};
    text_append(&text, "%s", token_is_any(first - 1, ". ->") ? "." : "");
    for (; first <= name; first++)
        text_append_bytes(&text, first->text, first->length);
    return text_string(&text);
}

static const char *describe(Arena *arena, const char *name, CallExplainer *explain)
{
    for (size_t i = 0; i < COUNT_OF(device_calls); i++)
        if (words_match(device_calls[i].names, name, strlen(name)))
            return text_format(arena, "%s %s.", name, device_calls[i].sentence);
    // With no types at hand, of the methods only a tensor's are likely enough.
    if (*name == '.' && words_match("item cpu", name + 1, strlen(name + 1)))
        name = text_format(arena, "at::Tensor::%s", name + 1);
    if (*name == '.' || !host_call_named(name) || !host_call_uses_cuda(name))
        return NULL;
    char *bytes = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&bytes, &size);
    if (!stream)
        return NULL;
    bool is_known = explain(arena, name, stream, stream) == 0;
    fclose(stream);
    const char *text = is_known ? text_copy_bytes(arena, bytes, size) : NULL;
    free(bytes);
    return text;
}

static const Token *name_around(const TokenList *tokens, const char *at)
{
    size_t before = tokens_count_before(tokens, at + 1);
    const Token *token = before ? &tokens->items[before - 1] : NULL;
    return token && token->kind == TOKEN_NAME && at <= token->text + token->length &&
                   token_is_any(token + 1, "( <")
               ? token
               : NULL;
}

json_t *hover_at(const json_t *text, const json_t *position, CallExplainer *explain)
{
    Arena *arena = arena_create();
    SourceFile *source = source_create(arena, json_string_value(text), json_string_length(text));
    const char *at = lsp_place(source, position);
    const Tokens *tokens = source_tokens(arena, source);
    const Token *name = name_around(&tokens->code, at);
    name = name ? name : name_around(&tokens->directives, at);
    const char *description = name ? describe(arena, called_name(arena, name), explain) : NULL;
    json_t *hover = description ? json_pack("{s{ss so} so}", "contents", "kind", "plaintext", "value",
                                            any_bytes_to_json(arena, description), "range",
                                            lsp_range(source, (Span){name->text, name->length}))
                                : json_null();
    arena_destroy(arena);
    return hover;
}
