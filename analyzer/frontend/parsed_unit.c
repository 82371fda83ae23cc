// Answers questions about a parsed file, and writes its report.
#include "frontend/unit.h"

#include <string.h>

#include "frontend/clang_text.h"
#include "frontend/demanded_macro.h"
#include "frontend/header_layers.h"
#include "support/path.h"

CXTranslationUnit parsed_clang_unit(const ParsedUnit *unit)
{
    return unit->clang;
}

static const char *find_user_path(ParsedUnit *unit, CXFile file)
{
    const char *name = clang_text(unit->arena, clang_getFileName(file));
    if (text_starts_with(name, BUILT_IN_ROOT) || !*name)
        return "";
    const char *path = path_resolve(unit->arena, "/", name);
    if (map_get_text(&unit->sources.by_path, path))
        return path;
    // A precompiled header holds no file of the user's, and looking one up in it is slow.
    if (unit->precompiled && string_list_contains(&unit->precompiled->files, name))
        return "";
    return clang_Location_isInSystemHeader(clang_getLocationForOffset(unit->clang, file, 0)) ? "" : path;
}

const char *parsed_user_path(ParsedUnit *unit, CXFile file)
{
    if (!file)
        return NULL;
    void **slot = map_pair_slot(unit->arena, &unit->user_paths, file, NULL);
    if (!*slot)
        *slot = text_copy(unit->arena, find_user_path(unit, file));
    return *(const char *)*slot ? *slot : NULL;
}

static bool is_readable(ParsedUnit *unit, CXFile file)
{
    static const char *const known[] = {"torch/", "ATen/", "c10/",   "pybind11/", "thrust/", "cub/",
                                        "cuda/",  "nv/",   "boost/", "Eigen/",    "rmm/"};
    static const char *const signs[] = {"cuda", "__device__", "__global__", "__sync", "threadIdx", "_DEVICE"};
    const char *path = path_resolve(unit->arena, "/", clang_text(unit->arena, clang_getFileName(file))),
               *name = NULL;
    FOR_EACH (folder, unit->settings.library_folders)
        name = name ? name : path_below(path, *folder);
    for (size_t i = 0; name && i < COUNT_OF(known); i++)
        if (text_starts_with(name, known[i]))
            return false;
    if (name && is_cutlass_header(name))
        return true;
    size_t size = 0;
    const char *text = name ? clang_getFileContents(unit->clang, file, &size) : NULL;
    for (size_t i = 0; text && i < COUNT_OF(signs); i++)
        if (memmem(text, size, signs[i], strlen(signs[i])))
            return true;
    return false;
}

bool parsed_is_readable_library(ParsedUnit *unit, CXFile file)
{
    if (!file || !unit->settings.library_folders.count)
        return false;
    // The slot points to the unit when the answer is yes, and to itself when it is no.
    void **slot = map_pair_slot(unit->arena, &unit->user_paths, file, unit);
    if (!*slot)
        *slot = is_readable(unit, file) ? (void *)unit : slot;
    return *slot == unit;
}

bool parsed_is_patched(const ParsedUnit *unit, const Token *token)
{
    const Source *source = sources_holding(&unit->sources, token);
    return source && source->patched && source->patched[token->text - source->text.bytes] != token->text[0];
}

Source *unit_source(ParsedUnit *unit, CXFile file)
{
    const char *path = parsed_user_path(unit, file), *error = NULL;
    return path ? sources_load(&unit->sources, path, &error) : NULL;
}

bool parsed_has_inventions(const ParsedUnit *unit)
{
    return unit->invented_file;
}

bool parsed_is_whole(const ParsedUnit *unit)
{
    return !unit->errors.count && !unit->repair.skims && !unit->invented_file;
}

bool parsed_is_invented(ParsedUnit *unit, CXCursor declaration)
{
    if (!unit->invented_file)
        return false;
    CXFile file;
    clang_getExpansionLocation(clang_getCursorLocation(declaration), &file, NULL, NULL, NULL);
    if (!file || !clang_File_isEqual(file, unit->invented_file))
        return false;
    CXType type = clang_getCursorType(declaration);
    bool is_number =
        declaration.kind == CXCursor_VarDecl && type.kind == CXType_Int && clang_isConstQualifiedType(type);
    return !is_number || !is_warp_size_name(clang_text(unit->arena, clang_getCursorSpelling(declaration)));
}

const Sources *parsed_sources(const ParsedUnit *unit)
{
    return &unit->sources;
}

const Source *parsed_main_source(const ParsedUnit *unit)
{
    return unit->main_source;
}

const Token *parsed_token_at(ParsedUnit *unit, CXSourceLocation place, int byte_offset)
{
    CXFile file = NULL;
    unsigned offset = 0;
    clang_getSpellingLocation(place, &file, NULL, NULL, &offset);
    const Source *source = unit_source(unit, file);
    return source ? source_token_at(source, offset + (unsigned)byte_offset) : NULL;
}

const Token *parsed_guard_of_error(ParsedUnit *unit, CXSourceLocation place, const Token *word)
{
    if (!word || !token_is(word, "error"))
        return NULL;
    CXFile file = NULL;
    clang_getSpellingLocation(place, &file, NULL, NULL, NULL);
    return guard_of_error(&unit_source(unit, file)->tokens, word);
}

const Token *parsed_macro_definition(const ParsedUnit *unit, const Token *name)
{
    return macro_definition(&unit->includes.macros, name);
}

bool parsed_defines(const ParsedUnit *unit, const char *macro)
{
    return parsed_macro_definition(
        unit, &(Token){.text = macro, .length = (uint32_t)strlen(macro), .kind = TOKEN_NAME});
}

bool parsed_has_per_thread_default_stream(const ParsedUnit *unit)
{
    return unit->settings.has_per_thread_default_stream;
}

const ParseReport *parse_report(const ParsedUnit *unit)
{
    return &unit->report;
}

static void note_file(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData data)
{
    (void)stack, (void)depth;
    ParsedUnit *unit = data;
    const char *path = parsed_user_path(unit, file);
    StringList *list = path ? &unit->report.user_files : &unit->report.system_files;
    if (!path)
        path = clang_text(unit->arena, clang_getFileName(file));
    if (!text_starts_with(path, BUILT_IN_ROOT) && !string_list_contains(list, path))
        VECTOR_PUSH(unit->arena, *list, path);
}

static Location user_location(ParsedUnit *unit, CXSourceLocation place)
{
    CXFile file;
    unsigned line, column;
    clang_getFileLocation(place, &file, &line, &column, NULL);
    const char *path = parsed_user_path(unit, file);
    return path ? (Location){path, line, column, line, column + 1} : (Location){0};
}

static const char *users_wording(Arena *arena, const char *message)
{
    static const char invented[] = "__tpcheck_opaque";
    Text text = {.arena = arena};
    for (const char *at; (at = strstr(message, invented)); message = at + sizeof invented - 1)
        text_append(&text, "%.*s<unknown type>", (int)(at - message), message);
    text_append(&text, "%s", message);
    return text_string(&text);
}

static ParseProblem describe_error(ParsedUnit *unit, const Diagnostic *error)
{
    ParseProblem problem = {PROBLEM_ERROR, user_location(unit, error->location),
                            users_wording(unit->arena, error->message)};
    if (diagnostic_missing_include(unit->arena, error))
        problem.kind = PROBLEM_MISSING_INCLUDE;
    // An error inside a library's template belongs to the line that instantiated it.
    FOR_EACH (note, error->notes)
        if (!problem.location.path)
            problem.location = user_location(unit, note->location);
    return problem;
}

// Errors that drop no code, and that nvcc would not give: a function for both sides that calls one for the
// host, the methods of an invented class, assertions about invented values, and C's conversion from `void *`.
static bool is_harmless(const ParsedUnit *unit, const char *message)
{
    static const char *const from_repair[] = {"out-of-line definition",
                                              "does not name a non-static data member", "static assertion"};
    for (size_t i = 0; i < COUNT_OF(from_repair); i++) {
        if (!strstr(message, from_repair[i]))
            continue;
        FOR_EACH (invention, unit->repair.inventions.list)
            if (strstr(message, (*invention)->name))
                return true;
    }
    bool is_c = text_equal(path_extension(unit->main_source->path), ".c");
    return text_ends_with(message, "in __host__ __device__ function") ||
           text_starts_with(message, "use 'template' keyword") ||
           text_starts_with(message, "requested alignment is less than minimum") ||
           text_starts_with(message, "missing 'typename' prior") ||
           (is_c && text_ends_with(message, "type 'void *'"));
}

void unit_write_report(ParsedUnit *unit)
{
    ParseReport *report = &unit->report;
    VECTOR_PUSH(unit->arena, report->user_files, unit->main_source->path);
    clang_getInclusions(unit->clang, note_file, unit);
    for (size_t i = 0; unit->precompiled && i < unit->precompiled->files.count; i++)
        VECTOR_PUSH(unit->arena, report->system_files, unit->precompiled->files.items[i]);
    Map seen = {0};
    FOR_EACH (error, unit->errors) {
        ParseProblem problem = describe_error(unit, error);
        const char *key =
            text_format(unit->arena, "%s:%u:%s", problem.location.path ? problem.location.path : "",
                        problem.location.line, problem.message);
        if (map_get_text(&seen, key) || is_harmless(unit, problem.message))
            continue;
        map_put_text(unit->arena, &seen, key, unit);
        VECTOR_PUSH(unit->arena, report->problems, problem);
    }
    FOR_EACH (invention, unit->repair.inventions.list)
        if ((*invention)->kind != INVENTED_NOTHING && !text_equal((*invention)->scope, MEMBER_SCOPE))
            VECTOR_PUSH(unit->arena, report->invented_names,
                        invention_qualified_name(unit->arena, *invention));
}
