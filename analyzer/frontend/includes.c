// Walks the directives of the user's files as the preprocessor would, without opening a system header.
#include "frontend/includes.h"

#include <string.h>

#include "frontend/demanded_macro.h"
#include "frontend/header_layers.h"
#include "support/files.h"
#include "support/path.h"
#include "support/text.h"

enum { DEEPEST_INCLUDE = 200 };

typedef enum { HEADER_MISSING, HEADER_USERS, HEADER_SYSTEM, HEADER_TOOLKIT } HeaderKind;

typedef struct {
    HeaderKind kind;
    const char *path; // of a user's header
} Header;

typedef struct {
    bool is_active, was_taken;
} Branch;

static void follow_source(Includes *includes, Source *source);

static const char *look_in(Includes *includes, const char *folder, const char *name)
{
    const char *path = path_join(includes->arena, folder, name);
    if (map_get_text(&includes->absent, path))
        return NULL;
    if (file_is_regular(path))
        return path;
    map_put_text(includes->arena, &includes->absent, path, includes);
    VECTOR_PUSH(includes->arena, includes->report->absent_paths, path);
    return NULL;
}

static const char *look_in_any(Includes *includes, const StringList *folders, const char *name)
{
    FOR_EACH (folder, *folders) {
        const char *path = look_in(includes, *folder, name);
        if (path)
            return path;
    }
    return NULL;
}

static bool is_built_in(Includes *includes, const char *folder, const char *name)
{
    return map_get_text(&includes->built_in,
                        text_format(includes->arena, BUILT_IN_ROOT "/%s/%s", folder, name));
}

// As the flags lead clang, but for the stand-ins of libraries.
static Header locate(Includes *includes, const char *name, bool is_quoted)
{
    const ParseSettings *settings = includes->settings;
    const char *path = is_quoted || name[0] == '/' ? look_in(includes, includes->folder, name) : NULL;
    if (!path && is_quoted)
        path = look_in_any(includes, &settings->quote_folders, name);
    if (path || (path = look_in_any(includes, &settings->user_folders, name)))
        return (Header){HEADER_USERS, path};
    if (is_built_in(includes, "cuda", name))
        return (Header){HEADER_TOOLKIT, NULL};
    if (is_built_in(includes, "standard", name) || look_in_any(includes, &settings->library_folders, name))
        return (Header){HEADER_SYSTEM, NULL};
    path = look_in_any(includes, &includes->system_folders, name);
    if (!path)
        return (Header){is_built_in(includes, "prelude/overrides", name) ? HEADER_SYSTEM : HEADER_MISSING,
                        NULL};
    // A distribution's toolkit lies in /usr/include, among everything else.
    bool is_toolkits =
        path_below(path, settings->toolkit_includes) &&
        (!text_equal(settings->toolkit_includes, "/usr/include") || text_starts_with(name, "cu"));
    return (Header){is_toolkits ? HEADER_TOOLKIT : HEADER_SYSTEM, NULL};
}

static void note_include_folder(Includes *includes, const char *path, const char *name)
{
    if (!text_ends_with(path, text_format(includes->arena, "/%s", name)))
        return;
    const char *folder = text_copy_bytes(includes->arena, path, strlen(path) - strlen(name) - 1);
    if (!string_list_contains(&includes->report->include_folders, folder))
        VECTOR_PUSH(includes->arena, includes->report->include_folders, folder);
}

static const char *common_folder(Arena *arena, const char *folder, const char *path)
{
    while (!path_below(path, folder) && !text_equal(folder, "/"))
        folder = path_folder(arena, folder);
    return folder;
}

// A header that several back ends share means the namesake in the back end that is being checked.
static const char *find_in_repository(Includes *includes, const char *name)
{
    const char *path = repository_find(&includes->repository, includes->folder, name);
    if (!path || path_below(path, includes->folder) || text_equal(includes->folder, includes->main_folder))
        return path;
    const char *other = repository_find(&includes->repository, includes->main_folder, name);
    return other && path_below(other, common_folder(includes->arena, includes->folder, path)) ? other : path;
}

// A header that forwards, unlike another -I, cannot capture any other include.
static const char *forward_to_repository(Includes *includes, const char *name)
{
    Arena *arena = includes->arena;
    const char *path = map_get_text(&includes->forwarded, name);
    if (path || name[0] == '/')
        return path;
    if (!string_list_contains(&includes->report->searched_names, name))
        VECTOR_PUSH(arena, includes->report->searched_names, name);
    path = find_in_repository(includes, name);
    if (!path || strpbrk(path, "\"\r\n"))
        return NULL;
    map_put_text(arena, &includes->forwarded, name, text_copy(arena, path));
    VECTOR_PUSH(arena, includes->forwarders,
                memory_file(text_format(arena, FOUND_FOLDER "/%s", name),
                            text_format(arena, "#include \"%s\"\n", path)));
    note_include_folder(includes, path, name);
    return path;
}

// How many folders lie between the header and the nearest folder that also holds its includer.
static int distance_from_includer(const Includes *includes, const char *path)
{
    int distance = 0;
    for (const char *at = path_below(path, common_folder(includes->arena, includes->folder, path)); at && *at;
         at++)
        distance += *at == '/';
    return distance;
}

// "math.h" means the project's own, if it has one nearby. The system's is read too, in case it does not.
static const char *forward_to_namesake(Includes *includes, const char *name)
{
    enum { FARTHEST = 2 };
    Arena *arena = includes->arena;
    const char *path = map_get_text(&includes->namesakes, name);
    if (path || name[0] == '/' || look_in_any(includes, &includes->settings->library_folders, name))
        return path;
    if (!string_list_contains(&includes->report->searched_names, name))
        VECTOR_PUSH(arena, includes->report->searched_names, name);
    path = repository_find(&includes->repository, includes->folder, name);
    if (!path || strpbrk(path, "\"\r\n") || strchr(name, '>') ||
        distance_from_includer(includes, path) > FARTHEST)
        return NULL;
    map_put_text(arena, &includes->namesakes, name, text_copy(arena, path));
    VECTOR_PUSH(arena, includes->forwarders,
                memory_file(text_format(arena, QUOTED_FOLDER "/%s", name),
                            text_format(arena, "#include <%s>\n#include \"%s\"\n", name, path)));
    return path;
}

static void follow_path(Includes *includes, const char *path)
{
    const char *error = NULL;
    const char *resolved = path_resolve(includes->arena, "/", path);
    // A link on the way may come to point elsewhere.
    if (!text_equal(resolved, path) && !string_list_contains(&includes->report->system_files, path))
        VECTOR_PUSH(includes->arena, includes->report->system_files, path);
    Source *source = sources_load(includes->sources, resolved, &error);
    if (source)
        follow_source(includes, source);
}

// A submodule that no flag names.
static bool adopt_cutlass(Includes *includes, const char *name)
{
    const char *path =
        is_cutlass_header(name) ? repository_find(&includes->repository, includes->folder, name) : NULL;
    const char *folder = path && text_ends_with(path, name)
                             ? text_copy_bytes(includes->arena, path, strlen(path) - strlen(name) - 1)
                             : NULL;
    if (!folder || !settings_is_foreign_cutlass(includes->arena, folder, includes->settings->path))
        return false;
    VECTOR_PUSH(includes->arena, includes->settings->library_folders, folder);
    VECTOR_PUSH(includes->arena, includes->report->searched_names, name);
    note_include_folder(includes, path, name);
    return true;
}

static void follow_directives(Includes *includes, const Tokens *tokens, const Source *source);

// The walk reads no stand-in, but code tests the macros that those for HIP define, and hipCUB's includes CUB.
static void follow_hip_stand_in(Includes *includes, const char *name)
{
    const char *text = text_format(includes->arena, "#define __HIPCC__\n#define __HIP_PLATFORM_NVIDIA__\n%s",
                                   text_starts_with(name, "hipcub/") ? "#include <cub/cub.cuh>\n" : "");
    Tokens tokens = tokens_read(includes->arena, text, strlen(text));
    follow_directives(includes, &tokens, NULL);
}

static void follow_name(Includes *includes, const char *name, bool is_quoted)
{
    Header header = locate(includes, name, is_quoted);
    if (header.kind == HEADER_MISSING && adopt_cutlass(includes, name))
        header.kind = HEADER_SYSTEM;
    if (header.kind == HEADER_MISSING)
        header.path = forward_to_repository(includes, name);
    else if (header.kind == HEADER_SYSTEM && is_quoted)
        header.path = forward_to_namesake(includes, name);
    if (header.path)
        follow_path(includes, header.path);
    else if (header.kind == HEADER_MISSING && !is_built_in(includes, "libraries", name))
        includes->has_missing_header = true;
    else if (header.kind == HEADER_MISSING && text_starts_with(name, "hip"))
        follow_hip_stand_in(includes, name);
    else
        header_layers_add(includes, name, header.kind == HEADER_TOOLKIT);
}

static const char *header_name(Includes *includes, const Token *token)
{
    if (token->kind != TOKEN_LITERAL || token->length < 3 || !strchr("\"<", token->text[0]))
        return NULL;
    return text_copy_bytes(includes->arena, token->text + 1, token->length - 2);
}

static bool has_include(void *context, const Token *token)
{
    Includes *includes = context;
    const char *name = header_name(includes, token);
    return name && (locate(includes, name, token->text[0] == '"').kind != HEADER_MISSING ||
                    is_built_in(includes, "libraries", name) || forward_to_repository(includes, name));
}

static void follow_include(Includes *includes, const Token *operand)
{
    const Token *definition = macro_definition(&includes->macros, operand);
    if (definition)
        operand = token_macro_body(definition);
    const char *name = header_name(includes, operand);
    if (name)
        follow_name(includes, name, operand->text[0] == '"');
}

static void define(Includes *includes, const Token *directive, const Source *source)
{
    const Token *name = directive + 1;
    if (name->kind != TOKEN_NAME)
        return;
    bool is_definition = token_is(directive, "define");
    map_put(includes->arena, &includes->macros.macros, name->text, name->length,
            is_definition ? (void *)directive : NULL);
    if (!is_definition || !source || !settings_is_system_macro(token_text(includes->arena, name)))
        return;
    // An include guard encloses more than its own definition.
    const Token *first = tokens_next_directive(&source->tokens, NULL),
                *next = tokens_next_directive(&source->tokens, directive);
    bool is_guard = token_is_any(first, "ifndef if") &&
                    tokens_next_directive(&source->tokens, first) == directive && name[1].kind == TOKEN_END &&
                    next && !token_is(next, "endif");
    is_guard |= next && token_is(next, "endif") && source->tokens.code.items[1].line > name->line &&
                source->tokens.code.items[1].line < next->line;
    // nvcc includes the runtime's header first, so the choice of stream comes too late there as well.
    if (!is_guard && token_macro_body(directive) == name + 1 &&
        !token_is(name, "CUDA_API_PER_THREAD_DEFAULT_STREAM"))
        VECTOR_PUSH(includes->arena, includes->pending_macros, directive);
}

static bool branch_holds(Includes *includes, const Token *directive)
{
    if (token_is_any(directive, "ifdef elifdef"))
        return macro_definition(&includes->macros, directive + 1);
    if (token_is_any(directive, "ifndef elifndef"))
        return !macro_definition(&includes->macros, directive + 1);
    return token_is(directive, "else") || condition_holds(&includes->macros, directive + 1);
}

// Repair will define it. Doing so here first lets the headers that it enables be found and precompiled.
static void presume_demanded_macro(Includes *includes, const Tokens *tokens, const Token *word)
{
    const Token *guard = guard_of_error(tokens, word);
    DemandedMacro macro = guard ? demanded_macro(includes->arena, guard) : (DemandedMacro){0};
    if (!macro.name || map_get_text(&includes->macros.macros, macro.name))
        return;
    const char *text =
        text_format(includes->arena, "#define %s %s\n", macro.name, macro.number ? macro.number : "1");
    Tokens definition = tokens_read(includes->arena, text, strlen(text));
    const Token *directive = tokens_next_directive(&definition, NULL);
    define(includes, directive, NULL);
    VECTOR_PUSH(includes->arena, includes->presumed_macros, directive);
}

// The source is NULL for the directives that stand for flags.
static void follow_directives(Includes *includes, const Tokens *tokens, const Source *source)
{
    VECTOR(Branch) branches = {0};
    VECTOR_PUSH(includes->arena, branches, (Branch){true, true});
    for (const Token *directive = NULL; (directive = tokens_next_directive(tokens, directive));) {
        bool opens = token_is_any(directive, "if ifdef ifndef");
        if (opens)
            VECTOR_PUSH(includes->arena, branches, (Branch){false, !VECTOR_LAST(branches).is_active});
        Branch *branch = &VECTOR_LAST(branches);
        if (opens || (branches.count > 1 && token_is_any(directive, "elif elifdef elifndef else"))) {
            branch->is_active = !branch->was_taken && branch_holds(includes, directive);
            branch->was_taken |= branch->is_active;
        } else if (token_is(directive, "endif")) {
            branches.count -= branches.count > 1;
        } else if (branch->is_active && token_is_any(directive, "define undef")) {
            define(includes, directive, source);
        } else if (branch->is_active && token_is_any(directive, "include import")) {
            follow_include(includes, directive + 1);
        } else if (branch->is_active && token_is(directive, "error")) {
            presume_demanded_macro(includes, tokens, directive);
        }
    }
}

static bool uses_newer_standard(const Source *source)
{
    FOR_EACH (token, source->tokens.code)
        if (token->kind == TOKEN_NAME && token[-1].kind == TOKEN_PUNCTUATION && token[-1].text[0] == '>' &&
            token_is_any(token, "concept requires") && token[1].kind == TOKEN_NAME)
            return true;
    return false;
}

static void follow_source(Includes *includes, Source *source)
{
    if (includes->depth >= DEEPEST_INCLUDE || map_get_text(&includes->visited, source->path))
        return;
    map_put_text(includes->arena, &includes->visited, source->path, source);
    includes->wants_newer_standard |= uses_newer_standard(source);
    const char *outer = includes->folder;
    includes->folder = path_folder(includes->arena, source->path);
    includes->depth++;
    follow_directives(includes, &source->tokens, source);
    includes->depth--;
    includes->folder = outer;
}

// The macros of the compiler and of system headers that includes commonly depend on.
static void predefine(Includes *includes)
{
    const ParseSettings *settings = includes->settings;
    Text text = {.arena = includes->arena};
    text_append(&text,
                "#define __linux__ 1\n#define __linux 1\n#define __unix__ 1\n#define __GNUC__ 4\n"
                "#define __clang__ 1\n#define __CUDA__ 1\n#define __cplusplus 20%d03L\n"
                "#define CUDA_VERSION %d\n#define CUDART_VERSION CUDA_VERSION\n%s%s",
                settings->standard, settings->toolkit_version,
                settings_architecture_macros(includes->arena, settings),
                settings_nvcc_macros(includes->arena, settings));
    FOR_EACH (directive, settings->system_macros)
        text_append(&text, "%s", *directive);
    FOR_EACH (directive, settings->user_macros)
        text_append(&text, "%s", *directive);
    Tokens tokens = tokens_read(includes->arena, text.bytes, text.length);
    follow_directives(includes, &tokens, NULL);
}

void includes_follow(Includes *includes, const MemoryFiles *built_in, Source *main_source)
{
    includes->system_folders = settings_system_folders(includes->arena, includes->settings);
    includes->macros = (MacroTable){.has_include = has_include, .context = includes};
    includes->folder = includes->main_folder = path_folder(includes->arena, main_source->path);
    FOR_EACH (file, *built_in)
        map_put_text(includes->arena, &includes->built_in, file->Filename, includes);
    predefine(includes);
    FOR_EACH (name, includes->settings->forced_includes)
        follow_name(includes, *name, false);
    follow_source(includes, main_source);
    // Their values are guesses, which lowering must not take for the user's.
    FOR_EACH (directive, includes->presumed_macros)
        if (macro_definition(&includes->macros, *directive + 1) == *directive)
            map_put(includes->arena, &includes->macros.macros, (*directive)[1].text, (*directive)[1].length,
                    NULL);
}

bool includes_find_missing(Includes *includes, const char *includer, const char *name)
{
    if (map_get_text(&includes->forwarded, name))
        return false;
    includes->folder = path_folder(includes->arena, includer);
    locate(includes, name, true);
    const char *path = forward_to_repository(includes, name);
    if (path)
        follow_path(includes, path);
    return path;
}

bool includes_is_projects(Includes *includes, const char *name)
{
    return locate(includes, name, false).kind == HEADER_USERS || map_get_text(&includes->forwarded, name);
}
