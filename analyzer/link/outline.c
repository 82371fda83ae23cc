// Finds the functions and macros among a file's tokens by their brackets, in every branch of each #if.
#include "link/outline.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "support/tokens.h"

typedef struct {
    uint32_t first, last;
} LineSpan;

typedef struct {
    NameHash class_name; // 0 for a namespace
    bool is_unnamed;
} OpenScope;

// What a declaration has shown so far.
typedef struct {
    const Token *start, *name, *class_name;
    bool is_local, is_namespace, has_initializer, lists_members, is_operator;
} DeclarationHead;

typedef struct {
    Arena *arena, *scratch;
    Outline outline;
    NameHashes loose_uses; // outside every function
    CodeTraits loose_traits;
    VECTOR(OpenScope) scopes;
    VECTOR(LineSpan) pass_groups;
} Outliner;

static NameHash hash_of(const Token *token)
{
    return name_hash(token->text, token->length);
}

static bool is_mark(const Token *token, char mark)
{
    return token->length == 1 && token->text[0] == mark;
}

static bool holds(const Token *token, const char *part)
{
    return memmem(token->text, token->length, part, strlen(part));
}

static void note_cuda_word(Outline *outline, const Token *word, CodeTraits traits)
{
    bool is_call = is_mark(word + 1, '(');
    size_t prefix = word->text[0] == 'c' && word->text[1] == 'u' ? 2 : 0;
    if (prefix && word->length > strlen("cuda") && memcmp(word->text, "cuda", strlen("cuda")) == 0)
        prefix = strlen("cuda");
    outline->mentions_cuda =
        (traits & DOES_DEVICE) || (traits && is_call && !token_is(word, "synchronize")) ||
        (is_call && prefix && isupper((unsigned char)word->text[prefix])) ||
        (word->length >= 3 && word[1].length == 2 && word[1].text[0] == ':' &&
         token_is_any(word, "thrust cub cuda cooperative_groups")) ||
        (word->length >= 5 && strchr("cCkig", word->text[0]) &&
         token_is_any(word,
                      "cooperative_groups CUDAStream CUDAStreamGuard kCUDA is_cuda getCurrentCUDAStream"));
    outline->hints_at_cuda =
        outline->hints_at_cuda || outline->mentions_cuda || traits ||
        (word->length >= 4 && (holds(word, "cuda") || holds(word, "CUDA") || holds(word, "DEVICE") ||
                               holds(word, "smem") || token_is_any(word, "__device__ Tensor rmm raft")));
}

// Longer runs of '<' are conflict markers.
static bool starts_launch(const Token *token)
{
    return is_mark(token, '<') && token_is_triple(token, "<") && !is_mark(token - 1, '<') &&
           !is_mark(token + 3, '<') && !token_is(token - 1, "operator");
}

static bool is_called(const Token *name)
{
    const Token *arguments = is_mark(name + 1, '<') ? token_angle_closer(name + 1) : NULL;
    const Token *next = (arguments ? arguments : name) + 1;
    return is_mark(next, '(') || starts_launch(next);
}

// A copy that stays on the device is work like a kernel's. One that is waited for before anything branches is
// over when the function returns.
static CodeTraits follow_copies(const Token *word, CodeTraits traits, int *pending_count)
{
    if (traits == DOES_COPY && (holds(word, "Peer") || holds(word, "DtoD")))
        return DOES_LAUNCH;
    if (traits == DOES_COPY) {
        ++*pending_count;
        return 0;
    }
    if (!*pending_count)
        return traits;
    if (holds(word, "DeviceToDevice")) {
        --*pending_count;
        return DOES_LAUNCH;
    }
    if (traits == DOES_WAIT)
        *pending_count = 0;
    return token_is_any(word, "if else case return") ? DOES_COPY : traits;
}

// Adds the names that may stand for a function or a macro, and returns the traits of the tokens.
static CodeTraits read_uses(Outliner *outliner, const Token *at, const Token *end, NameHashes *uses)
{
    Outline *outline = &outliner->outline;
    CodeTraits all = 0;
    int pending_count = 0;
    for (; at < end; at++) {
        if (starts_launch(at)) {
            all |= DOES_LAUNCH;
            outline->mentions_cuda = outline->hints_at_cuda = true;
        }
        if (at->kind != TOKEN_NAME)
            continue;
        CodeTraits traits = traits_of_name(at->text, at->length);
        outline->computes_with_architecture |= token_is(at, "__CUDA_ARCH__");
        if (!outline->mentions_cuda)
            note_cuda_word(outline, at, traits);
        bool is_call = is_called(at);
        bool acts = is_call || (traits & DOES_DEVICE) || token_is(at + 1, "::");
        all |= follow_copies(at, acts ? traits : 0, &pending_count);
        if ((traits & DOES_HOST_WORK) && is_mark(at - 1, '(') && at[-2].kind == TOKEN_NAME)
            VECTOR_PUSH(outliner->scratch, outline->wrappers, hash_of(at - 2));
        if (is_call || at[1].kind <= TOKEN_NAME || (at[1].length == 1 && strchr(",);<>{", at[1].text[0])))
            VECTOR_PUSH(outliner->scratch, *uses, hash_of(at) | is_call);
    }
    return pending_count ? all | DOES_COPY : all;
}

static int compare_hashes(const void *left, const void *right)
{
    NameHash first = *(const NameHash *)left, second = *(const NameHash *)right;
    return (first > second) - (first < second);
}

// Sorts the names from `first` on, and keeps one of each, which is a call if any was.
static void keep_distinct(NameHashes *names, size_t first)
{
    size_t kept = first;
    if (names->count > first)
        qsort(names->items + first, names->count - first, sizeof(NameHash), compare_hashes);
    for (size_t i = first; i < names->count; i++)
        if (i + 1 == names->count || (names->items[i] ^ names->items[i + 1]) > USE_IS_CALL)
            names->items[kept++] = names->items[i];
    names->count = kept;
}

static void add_definition(Outliner *outliner, OutlinedDefinition definition, const Token *first,
                           const Token *end)
{
    Outline *outline = &outliner->outline;
    definition.first_use = (uint32_t)outline->uses.count;
    definition.traits |= (uint8_t)read_uses(outliner, first, end, &outline->uses);
    keep_distinct(&outline->uses, definition.first_use);
    definition.use_count = (uint32_t)outline->uses.count - definition.first_use;
    FOR_EACH (group, outliner->pass_groups)
        definition.depends_on_pass |= group->first <= end[-1].line && first->line <= group->last;
    VECTOR_PUSH(outliner->scratch, outline->definitions, definition);
}

static void read_loose(Outliner *outliner, const Token *first, const Token *end)
{
    outliner->loose_traits |= read_uses(outliner, first, end, &outliner->loose_uses);
}

static const Token *end_of_run(const Token *token)
{
    while (token->kind != TOKEN_END)
        token++;
    return token;
}

// `!defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700` holds in both passes, and `__CUDA_ARCH__ < 700` is for
// device code.
static bool tells_passes_apart(const Token *directive)
{
    bool names_it = false, has_choice = false, is_negated = false, compares = false;
    for (const Token *at = directive; at->kind != TOKEN_END; at++) {
        names_it |= token_is(at, "__CUDA_ARCH__");
        has_choice |= token_is(at, "||");
        is_negated |= is_mark(at, '!');
        compares |= at->kind == TOKEN_NUMBER && strtol(at->text, NULL, 10) > 1;
    }
    return names_it && !(compares && (!is_negated || has_choice));
}

static void read_conditions(Outliner *outliner, const Tokens *tokens)
{
    VECTOR(LineSpan) open = {0}; // the last line is 1 for a group that tells the passes apart
    for (const Token *at = NULL; (at = tokens_next_directive(tokens, at));) {
        if (token_is_any(at, "if ifdef ifndef")) {
            const Token *next = tokens_next_directive(tokens, at);
            bool is_guard = at == tokens_next_directive(tokens, NULL) && next && token_is(next, "define");
            outliner->outline.has_conditions |= !is_guard;
            VECTOR_PUSH(outliner->scratch, open, (LineSpan){at->line, 0});
        }
        if (open.count && token_is_any(at, "if ifdef ifndef elif"))
            VECTOR_LAST(open).last |= tells_passes_apart(at);
        if (open.count && token_is(at, "endif") && open.items[--open.count].last)
            VECTOR_PUSH(outliner->scratch, outliner->pass_groups,
                        (LineSpan){open.items[open.count].first, at->line});
    }
}

static void read_directives(Outliner *outliner, const Tokens *tokens)
{
    for (const Token *at = NULL; (at = tokens_next_directive(tokens, at));) {
        if (token_is(at, "include") && at[1].kind == TOKEN_LITERAL && at[1].length > 2)
            VECTOR_PUSH(outliner->arena, outliner->outline.includes,
                        text_copy_bytes(outliner->arena, at[1].text + 1, at[1].length - 2));
        if (token_is(at, "define") && at[1].kind == TOKEN_NAME && at[2].kind != TOKEN_END &&
            !(at[2].kind != TOKEN_NAME && at[3].kind == TOKEN_END))
            add_definition(outliner, (OutlinedDefinition){.name = hash_of(at + 1), .is_macro = true}, at + 2,
                           end_of_run(at));
    }
}

static bool looks_like_macro(const Token *name)
{
    for (uint32_t i = 0; i < name->length; i++)
        if (islower((unsigned char)name->text[i]))
            return false;
    return true;
}

// Two branches of an #if may each open a brace that one line closes, so the margin ends a body as well.
static const Token *end_of_body(const DeclarationHead *head, const Token *at)
{
    bool is_at_margin = head->start->column == 1;
    for (int depth = 0; at->kind != TOKEN_END; at++) {
        depth += is_mark(at, '{') - is_mark(at, '}');
        if (!depth || (is_at_margin && at->column == 1 && is_mark(at, '}')))
            return at + 1;
    }
    return at;
}

static const Token *add_function(Outliner *outliner, const DeclarationHead *head, const Token *brace)
{
    const Token *name = head->name, *owner = token_is(name - 1, "::") ? name - 2 : NULL;
    OutlinedDefinition definition = {.name = hash_of(name), .is_exported = !head->is_local};
    // A macro that writes a function's head is mostly given its name first.
    if (looks_like_macro(name) && is_mark(name + 1, '(') && name[2].kind == TOKEN_NAME &&
        token_is_any(name + 3, ", )"))
        definition = (OutlinedDefinition){.name = hash_of(name + 2)};
    definition.owner = owner && owner->kind == TOKEN_NAME ? hash_of(owner) : 0;
    FOR_EACH (scope, outliner->scopes)
        definition.is_exported &= !scope->class_name && !scope->is_unnamed;
    NameHash around = outliner->scopes.count ? VECTOR_LAST(outliner->scopes).class_name : 0;
    if (head->is_operator && (definition.owner || around))
        definition.name = definition.owner ? definition.owner : around;
    outliner->outline.has_main |= token_is(name, "main") && !owner && !around;
    const Token *end = end_of_body(head, brace);
    NameHashes ignored = {0};
    definition.traits = (uint8_t)read_uses(outliner, head->start, name, &ignored);
    add_definition(outliner, definition, looks_like_macro(name) ? name : name + 1, end);
    return end;
}

// An explicit instantiation and a macro's call use their name, where a prototype only declares it.
static void add_declaration(Outliner *outliner, const DeclarationHead *head, const Token *end)
{
    bool instantiates = token_is(head->start, "template") && !is_mark(head->start + 1, '<');
    bool declares = head->name && !head->has_initializer && !instantiates && !looks_like_macro(head->name) &&
                    (head->name != head->start || outliner->scopes.count);
    if (declares)
        VECTOR_PUSH(outliner->scratch, outliner->outline.declarations, hash_of(head->name));
    read_loose(outliner, head->start, declares ? head->name : end);
    if (declares)
        read_loose(outliner, head->name + 1, end);
}

// Returns the last token that belongs with the word.
static const Token *read_head_word(DeclarationHead *head, const Token *word)
{
    const Token *arguments = token_angle_closer(word + 1), *last = arguments ? arguments : word;
    if (token_is(word, "operator")) {
        head->name = word;
        head->is_operator = true;
        for (last = word + (word[1].kind != TOKEN_END);
             last[1].kind != TOKEN_END && !is_mark(last + 1, '(') && last - word < 8;)
            last++;
        return is_mark(word + 1, '(') && is_mark(word + 2, ')') ? word + 2 : last;
    }
    if (token_is(word, "template") && is_mark(word + 1, '<')) {
        last = word + 1;
        for (int depth = 1; depth && last[1].kind != TOKEN_END && !token_is_any(last + 1, "; {");) {
            last = is_mark(last + 1, '(') ? token_closer(last + 1) : last + 1;
            depth += is_mark(last, '<') - is_mark(last, '>');
            if (last->kind == TOKEN_END)
                return last - 1;
        }
    } else if (token_is_any(word, "class struct union") && !token_is(word - 1, "enum")) {
        head->class_name = word;
        head->name = NULL;
    } else if (is_mark(last + 1, '(') && !head->lists_members && !head->has_initializer &&
               !head->is_operator) {
        if (!token_is_any(word,
                          "__launch_bounds__ __attribute__ __align__ __declspec __cluster_dims__ alignas "
                          "decltype noexcept throw requires") &&
            (!looks_like_macro(word) || !(head->name || head->class_name) ||
             (head->name && looks_like_macro(head->name))))
            head->name = word;
    } else if (head->class_name && !head->lists_members && !token_is(word, "final")) {
        head->class_name = word;
    }
    head->is_local |= token_is_any(word, "static inline __forceinline__");
    head->is_namespace |= token_is(word, "namespace");
    return last;
}

// Returns where the next declaration starts, or NULL if the braces are part of this one.
static const Token *read_brace(Outliner *outliner, const DeclarationHead *head, const Token *brace)
{
    bool is_namespace =
        head->is_namespace || (brace[-1].kind == TOKEN_LITERAL && token_is(brace - 2, "extern"));
    bool initializes = head->has_initializer || (head->name && head->lists_members &&
                                                 (brace[-1].kind == TOKEN_NAME || is_mark(brace - 1, '>')));
    if (!is_namespace && (initializes || !(head->name || head->class_name)))
        return NULL;
    if (!is_namespace && head->name)
        return add_function(outliner, head, brace);
    read_loose(outliner, head->start, brace);
    VECTOR_PUSH(outliner->scratch, outliner->scopes,
                (OpenScope){is_namespace ? 0 : hash_of(head->class_name), token_is(brace - 1, "namespace")});
    return brace + 1;
}

static const Token *read_declaration(Outliner *outliner, const Token *at)
{
    DeclarationHead head = {.start = at};
    for (; at->kind != TOKEN_END && !is_mark(at, ';') && !is_mark(at, '}'); at += at->kind != TOKEN_END) {
        const Token *next = is_mark(at, '{') ? read_brace(outliner, &head, at) : NULL;
        if (next)
            return next;
        if (at->kind == TOKEN_NAME)
            at = read_head_word(&head, at);
        else if (at->length == 1 && strchr("([{", at->text[0]))
            at = token_closer(at);
        else if (is_mark(at, '='))
            head.has_initializer |= !head.name || looks_like_macro(head.name);
        else if (is_mark(at, ':'))
            head.lists_members |= !token_is_any(at - 1, "public private protected");
    }
    add_declaration(outliner, &head, at);
    outliner->scopes.count -= outliner->scopes.count && is_mark(at, '}');
    return at + (at->kind != TOKEN_END);
}

#define KEEP(arena, vector)                                                                                  \
    ((vector).items =                                                                                        \
         (vector).count ? arena_copy(arena, (vector).items, (vector).count * sizeof *(vector).items) : NULL)

Outline outline_of_text(Arena *arena, const char *text, size_t size)
{
    Outliner outliner = {.arena = arena, .scratch = arena_create()};
    Outline *outline = &outliner.outline;
    Tokens tokens = tokens_read(outliner.scratch, text, size);
    read_conditions(&outliner, &tokens);
    read_directives(&outliner, &tokens);
    for (const Token *at = tokens.code.items + 1; at->kind != TOKEN_END;)
        at = read_declaration(&outliner, at);

    keep_distinct(&outliner.loose_uses, 0);
    OutlinedDefinition rest = {.first_use = (uint32_t)outline->uses.count,
                               .use_count = (uint32_t)outliner.loose_uses.count,
                               .traits = (uint8_t)outliner.loose_traits};
    VECTOR_PUSH(outliner.scratch, outline->definitions, rest);
    FOR_EACH (use, outliner.loose_uses)
        VECTOR_PUSH(outliner.scratch, outline->uses, *use);
    keep_distinct(&outline->declarations, 0);
    keep_distinct(&outline->wrappers, 0);
    KEEP(arena, outline->definitions);
    KEEP(arena, outline->uses);
    KEEP(arena, outline->declarations);
    KEEP(arena, outline->wrappers);
    arena_destroy(outliner.scratch);
    return *outline;
}
