// Runs the conditions, definitions and includes of the project's files.
#include "project/preprocessor.h"

#include <stdlib.h>
#include <string.h>

#include "project/source_scan.h"

enum { DEEPEST_INCLUDE = 200 };

typedef struct {
    Arena *arena;
    Preprocessor *preprocessor;
    const PreprocessorRun *run;
    MacroState macros;
    Map visited;
    const char *path; // of the file being read
    Preprocessed result;
} Preprocessing;

static bool kind_of(const Token *word, DirectiveKind *kind)
{
    static const char *const words[] = {
        [DIRECTIVE_IF] = "if ifdef ifndef", [DIRECTIVE_ELSE] = "else elif elifdef elifndef",
        [DIRECTIVE_ENDIF] = "endif",        [DIRECTIVE_DEFINE] = "define",
        [DIRECTIVE_UNDEFINE] = "undef",     [DIRECTIVE_INCLUDE] = "include",
        [DIRECTIVE_ERROR] = "error",
    };
    for (*kind = 0; *kind < COUNT_OF(words); ++*kind)
        if (token_is_any(word, words[*kind]))
            return true;
    return false;
}

// An #else or #endif with no #if stays outside every branch.
static void connect_branches(Arena *scratch, Directives directives)
{
    VECTOR(Directive *) open = {0};
    FOR_EACH (directive, directives) {
        directive->first = directive;
        directive->last_line = UINT32_MAX;
        if (open.count && (directive->kind == DIRECTIVE_ELSE || directive->kind == DIRECTIVE_ENDIF)) {
            Directive *before = open.items[--open.count];
            before->last_line = directive->word->line;
            before->next = directive;
            directive->first = before->first;
        }
        directive->around = open.count ? VECTOR_LAST(open) : NULL;
        if (directive->kind == DIRECTIVE_IF ||
            (directive->kind == DIRECTIVE_ELSE && directive->first != directive))
            VECTOR_PUSH(scratch, open, directive);
    }
}

const Directives *directives_of(Preprocessor *preprocessor, const char *repository, const char *path)
{
    Project *project = preprocessor->project;
    Arena *arena = project->arena;
    Directives **known = (Directives **)map_slot(arena, &preprocessor->files, path, strlen(path));
    if (*known)
        return *known;
    Directives *directives = *known = ARENA_NEW(arena, Directives);
    SourceText text = {0};
    const char *error = NULL;
    if (!file_source_read(project->settings->files, arena, path, &text, &error))
        return directives;
    Arena *scratch = arena_create();
    Tokens tokens = {.directives = tokens_read(scratch, text.bytes, text.size).directives};
    tokens.directives.items =
        arena_copy(arena, tokens.directives.items, tokens.directives.count * sizeof(Token));
    for (const Token *word = NULL; (word = tokens_next_directive(&tokens, word));) {
        Directive directive = {.word = word};
        if (!kind_of(word, &directive.kind))
            continue;
        if (directive.kind == DIRECTIVE_INCLUDE && word[1].kind == TOKEN_LITERAL && word[1].length > 2)
            directive.included =
                index_included_file(project_index(project, repository), path,
                                    text_copy_bytes(scratch, word[1].text + 1, word[1].length - 2));
        VECTOR_PUSH(arena, *directives, directive);
    }
    connect_branches(scratch, *directives);
    arena_destroy(scratch);
    return directives;
}

static bool own_condition_holds(const MacroTable *table, const Token *word)
{
    if (token_is_any(word, "ifdef elifdef"))
        return macro_definition(table, word + 1);
    if (token_is_any(word, "ifndef elifndef"))
        return !macro_definition(table, word + 1);
    return token_is(word, "else") || condition_holds(table, word + 1);
}

// The #endif if no branch is taken, or NULL if there is none.
static const Directive *chosen_branch(const MacroTable *table, const Directive *branch)
{
    while (branch && branch->kind != DIRECTIVE_ENDIF && !own_condition_holds(table, branch->word))
        branch = branch->next;
    return branch;
}

bool branch_is_chosen(const MacroTable *table, const Directive *branch)
{
    return chosen_branch(table, branch->first) == branch;
}

static void apply_definition(Preprocessing *state, const Token *word)
{
    if (word[1].kind == TOKEN_NAME)
        map_put(state->arena, &state->macros.table.macros, word[1].text, word[1].length,
                token_is(word, "define") ? (void *)word : NULL);
}

static void follow_file(Preprocessing *state, const char *path, int depth);

// Returns the last directive that this one settles, or NULL at the end of the file.
static const Directive *follow_directive(Preprocessing *state, const Directive *at, int depth)
{
    const PreprocessorRun *run = state->run;
    if (at->kind == DIRECTIVE_IF) {
        if (run->probed && run->probed->first == at)
            run->probe(run->context, &state->macros);
        at = chosen_branch(&state->macros.table, at);
        *map_pair_slot(state->arena, &state->result.taken, at, NULL) = state;
        state->result.signature = state->result.signature * 31 + (at ? at->word->line : 0);
    } else if (at->kind == DIRECTIVE_ELSE && at->first != at) {
        while (at && at->kind != DIRECTIVE_ENDIF)
            at = at->next;
    } else if (at->kind == DIRECTIVE_DEFINE || at->kind == DIRECTIVE_UNDEFINE) {
        apply_definition(state, at->word);
        if (run->probed)
            *map_pair_slot(state->arena, &state->macros.definitions, at->word, NULL) = (void *)at;
    } else if (at->included) {
        follow_file(state, at->included, depth + 1);
    }
    state->result.error_count += at && at->kind == DIRECTIVE_ERROR;
    return at;
}

static void follow_file(Preprocessing *state, const char *path, int depth)
{
    if (depth > DEEPEST_INCLUDE || map_get_text(&state->visited, path))
        return;
    map_put_text(state->arena, &state->visited, path, state);
    VECTOR_PUSH(state->arena, state->result.files, path);
    const Directives *directives = directives_of(state->preprocessor, state->run->repository, path);
    for (size_t i = 0; i < directives->count; i++) {
        state->path = path;
        const Directive *last = follow_directive(state, &directives->items[i], depth);
        i = last ? (size_t)(last - directives->items) : directives->count;
    }
}

const Token *define_from_flag(Arena *arena, const char *flag)
{
    int length = (int)strcspn(flag, "=");
    const char *text = flag[1] == 'U' ? text_format(arena, "#undef %s", flag + 2)
                                      : text_format(arena, "#define %.*s %s", length - 2, flag + 2,
                                                    flag[length] ? flag + length + 1 : "1");
    Tokens tokens = tokens_read(arena, text, strlen(text));
    return tokens_next_directive(&tokens, NULL);
}

static void predefine(Preprocessing *state)
{
    static const char *const always[] = {"-D__CUDACC__",
                                         "-D__NVCC__",
                                         "-D__CUDA__",
                                         "-D__clang__",
                                         "-D__linux__",
                                         "-D__GNUC__=4",
                                         "-D__cplusplus=201703L",
                                         "-DCUDA_VERSION=12080",
                                         "-DCUDART_VERSION=12080",
                                         "-D__CUDACC_VER_MAJOR__=12",
                                         "-D__CUDACC_VER_MINOR__=8"};
    Arena *arena = state->arena;
    StringList flags = {0};
    for (size_t i = 0; i < COUNT_OF(always); i++)
        VECTOR_PUSH(arena, flags, always[i]);
    char *suffix = NULL;
    long number = strtol(state->run->architecture + strlen("sm_"), &suffix, 10);
    VECTOR_PUSH(arena, flags, text_format(arena, "-D__CUDA_ARCH__=%ld0", number));
    if (*suffix)
        VECTOR_PUSH(arena, flags, text_format(arena, "-D__CUDA_ARCH_FAMILY_SPECIFIC__=%ld0", number));
    if (*suffix == 'a') {
        VECTOR_PUSH(arena, flags, text_format(arena, "-D__CUDA_ARCH_SPECIFIC__=%ld0", number));
        VECTOR_PUSH(arena, flags, text_format(arena, "-D__CUDA_ARCH_FEAT_SM%ld_ALL", number));
    }
    FOR_EACH (flag, state->run->macros)
        VECTOR_PUSH(arena, flags, *flag);
    FOR_EACH (flag, flags)
        apply_definition(state, define_from_flag(arena, *flag));
}

// The toolkit's headers are there, as stand-ins at the least.
static bool has_include(void *context, const Token *header)
{
    Preprocessing *state = context;
    if (header->kind != TOKEN_LITERAL || header->length <= 2)
        return false;
    const char *name = text_copy_bytes(state->arena, header->text + 1, header->length - 2);
    return text_starts_with(name, "cu") ||
           index_included_file(project_index(state->preprocessor->project, state->run->repository),
                               state->path, name);
}

Preprocessed preprocess(Arena *arena, Preprocessor *preprocessor, const PreprocessorRun *run)
{
    Preprocessing state = {.arena = arena, .preprocessor = preprocessor, .run = run};
    state.macros.table = (MacroTable){.has_include = has_include, .context = &state};
    predefine(&state);
    follow_file(&state, run->path, 0);
    return state.result;
}
