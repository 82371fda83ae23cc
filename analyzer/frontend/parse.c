// Parses one file for the device, which also shows the host code and its launches.
//
// The library headers that the file reaches are always included ahead of it, precompiled or not, so that the
// state of the cache cannot change what clang sees.
#include "frontend/unit.h"

#include <string.h>
#include <unistd.h>

#include "frontend/cache_entry.h"
#include "frontend/clang_text.h"
#include "frontend/libclang.h"
#include "support/files.h"
#include "support/path.h"

#define PREFACE BUILT_IN_ROOT "/preface.h"
#define INCLUDER BUILT_IN_ROOT "/includer.cu"

enum { MOST_PARSES = 9, FUTILE_ERRORS = 500 };

static void add_problem(ParsedUnit *unit, const char *message)
{
    VECTOR_PUSH(unit->arena, unit->report.problems, (ParseProblem){PROBLEM_ERROR, {0}, message});
}

static void end_stage(ParsedUnit *unit, const char *stage)
{
    unit->clock = statistics_time(unit->arena, &unit->report.statistics, stage, unit->clock);
}

static const char *base_text(ParsedUnit *unit)
{
    Text text = {.arena = unit->arena};
    FOR_EACH (directive, unit->settings.system_macros)
        text_append(&text, "%s", *directive);
    if (unit->settings.toolkit_includes)
        text_append(&text, "#define __TPCHECK_TOOLKIT %d\n#include \"" BUILT_IN_ROOT "/prelude/toolkit.h\"\n",
                    unit->settings.toolkit_version);
    else
        text_append(&text,
                    "%s#include <cuda_runtime.h>\n#include \"" BUILT_IN_ROOT
                    "/prelude/wrapped_namespaces.h\"\n",
                    settings_nvcc_macros(unit->arena, &unit->settings));
    return text_string(&text);
}

// All files share the base, and each layer of library headers extends the one before.
static void precompile(ParsedUnit *unit)
{
    Arena *arena = unit->arena;
    HeaderLayers layers = {0}, libraries = includes_library_layers(&unit->includes);
    VECTOR_PUSH(arena, layers, (HeaderLayer){base_text(unit), false});
    FOR_EACH (layer, libraries)
        VECTOR_PUSH(arena, layers, *layer);
    PrecompiledStore store = {unit->header_folder, settings_system_arguments(arena, &unit->settings),
                              &unit->built_in, false};
    size_t count = 0;
    unit->precompiled = NULL;
    for (; store.folder && count < layers.count && !(unit->precompiled && unit->precompiled->missing_name);
         count++) {
        store.skips_bodies = unit->settings.toolkit_includes && !layers.items[count].needs_bodies;
        const Precompiled *next =
            precompiled_obtain(arena, &store, unit->precompiled, layers.items[count].text);
        if (!next)
            break;
        unit->precompiled = next;
    }

    // Only the user's code may take clang for nvcc: the toolkit's headers would use nvcc's built-ins.
    Text preface = {.arena = arena};
    text_append(&preface, "#pragma clang system_header\n");
    for (; count < layers.count; count++)
        text_append(&preface, "%s", layers.items[count].text);
    text_append(&preface, "%s", settings_nvcc_macros(arena, &unit->settings));
    text_append(&preface, "%s", settings_architecture_macros(arena, &unit->settings));
    if (text_equal(path_extension(unit->main_source->path), ".c"))
        text_append(&preface, "#define restrict __restrict__\n#define _Bool bool\n");
    FOR_EACH (directive, unit->settings.user_macros)
        text_append(&preface, "%s", *directive);
    unit->preface = text_string(&preface);
}

static void prepare(ParsedUnit *unit)
{
    unit->settings = settings_from_request(unit->arena, &unit->request);
    unit->built_in = built_in_headers(unit->arena, unit->settings.toolkit_includes != NULL);
    unit->includes = (Includes){.arena = unit->arena,
                                .settings = &unit->settings,
                                .sources = &unit->sources,
                                .report = &unit->report,
                                .repository = {.arena = unit->arena, .root = unit->request.repository}};
    includes_follow(&unit->includes, &unit->built_in, unit->main_source);
    if (unit->includes.wants_newer_standard && unit->settings.standard < 20)
        unit->settings.standard = 20;
    unit->repair = (Repair){
        .arena = unit->arena, .usage = {.sources = &unit->sources}, .macros = &unit->includes.macros};
    end_stage(unit, "read");
    precompile(unit);
    end_stage(unit, "precompile");
}

static StringList arguments_for(ParsedUnit *unit)
{
    Arena *arena = unit->arena;
    StringList list = settings_system_arguments(arena, &unit->settings);
    if (unit->precompiled) {
        VECTOR_PUSH(arena, list, "-include-pch");
        VECTOR_PUSH(arena, list, unit->precompiled->path);
    }
    FOR_EACH (folder, unit->settings.quote_folders)
        VECTOR_PUSH(arena, list, text_format(arena, "-iquote%s", *folder));
    FOR_EACH (folder, unit->settings.user_folders)
        VECTOR_PUSH(arena, list, text_format(arena, "-I%s", *folder));
    VECTOR_PUSH(arena, list, "-iquote" QUOTED_FOLDER);
    VECTOR_PUSH(arena, list, "-I" FOUND_FOLDER);
    VECTOR_PUSH(arena, list, "-include" PREFACE);
    VECTOR_PUSH(arena, list, "-include" INVENTED_HEADER);
    FOR_EACH (name, unit->settings.forced_includes) {
        VECTOR_PUSH(arena, list, "-include");
        VECTOR_PUSH(arena, list, *name);
    }
    return list;
}

static MemoryFiles files_for(ParsedUnit *unit)
{
    Arena *arena = unit->arena;
    MemoryFiles files = {0};
    FOR_EACH (file, unit->built_in)
        VECTOR_PUSH(arena, files, *file);
    FOR_EACH (file, unit->includes.forwarders)
        VECTOR_PUSH(arena, files, *file);
    VECTOR_PUSH(arena, files, memory_file(PREFACE, unit->preface));
    inventions_patch(&unit->repair.inventions, &unit->repair.usage);
    VECTOR_PUSH(arena, files,
                memory_file(INVENTED_HEADER, inventions_header(arena, &unit->repair.inventions)));
    // Serving even unpatched text keeps clang's offsets true to our tokens while an editor saves the file.
    FOR_EACH (entry, unit->sources.list) {
        const Source *source = *entry;
        VECTOR_PUSH(arena, files,
                    (struct CXUnsavedFile){source->path,
                                           source->patched ? source->patched : source->text.bytes,
                                           source->text.size});
    }
    return files;
}

// Clang ignores `#pragma once` in the file that it is given, which its own includes may lead back to.
static bool needs_includer(const Source *source)
{
    for (const Token *directive = NULL; (directive = tokens_next_directive(&source->tokens, directive));)
        if (token_is(directive, "pragma") && token_is(directive + 1, "once"))
            return !strpbrk(source->path, "\"\r\n");
    return false;
}

static void load_included_file(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData unit)
{
    (void)stack, (void)depth;
    unit_source(unit, file);
}

static bool parse_once(ParsedUnit *unit)
{
    clang_disposeTranslationUnit(unit->clang);
    StringList arguments = arguments_for(unit);
    MemoryFiles files = files_for(unit);
    const char *path = unit->main_source->path;
    if (needs_includer(unit->main_source)) {
        VECTOR_PUSH(unit->arena, files,
                    memory_file(INCLUDER, text_format(unit->arena, "#include \"%s\"\n", path)));
        path = INCLUDER;
    }
    end_stage(unit, "repair");
    unit->user_paths = (Map){0};
    unit->clang = libclang_parse(unit->index, path, &arguments, &files,
                                 CXTranslationUnit_DetailedPreprocessingRecord |
                                     (unit->repair.skims ? CXTranslationUnit_Incomplete : 0));
    if (!unit->clang)
        return false;
    unit->invented_file =
        unit->repair.inventions.list.count ? clang_getFile(unit->clang, INVENTED_HEADER) : NULL;
    clang_getInclusions(unit->clang, load_included_file, unit);
    unit->errors = diagnostics_read(unit->arena, unit->clang);
    FOR_EACH (error, unit->errors)
        error->token = parsed_token_at(unit, error->location, 0);
    end_stage(unit, unit->report.parse_count++ ? "reparse" : "parse");
    return true;
}

// Follows what the walk before the parse missed: an include under a condition that it misjudged.
static bool find_more_headers(ParsedUnit *unit, size_t served_count)
{
    bool has_changed = false;
    for (size_t i = served_count; i < unit->sources.list.count; i++)
        has_changed |= unit->sources.list.items[i]->patched || unit->sources.list.items[i]->text.is_converted;
    FOR_EACH (error, unit->errors) {
        const char *name = diagnostic_missing_include(unit->arena, error);
        CXFile file;
        clang_getExpansionLocation(error->location, &file, NULL, NULL, NULL);
        const char *includer = name ? parsed_user_path(unit, file) : NULL;
        has_changed |= includer && includes_find_missing(&unit->includes, includer, name);
    }
    return has_changed;
}

// A unit with no kernel, barrier or call of the runtime holds nothing that repair could win back.
static bool has_anything_at_stake(const ParsedUnit *unit)
{
    static const char *const signs[] = {"sync",       "Sync",       "Async",    "<<<",
                                        "threadIdx",  "cudaMemcpy", "cudaFree", "__global__",
                                        "cudaMalloc", "thrust::",   "Tensor"};
    FOR_EACH (source, unit->sources.list)
        for (size_t i = 0; i < COUNT_OF(signs); i++)
            if (memmem((*source)->text.bytes, (*source)->text.size, signs[i], strlen(signs[i])))
                return true;
    return false;
}

static bool has_many_templates(ParsedUnit *unit)
{
    enum { MANY = 16 };
    return usage_of(&unit->repair.usage, "template").count >= MANY;
}

// Without the main file, the name is one that all files with the same headers share.
static const char *memory_path(ParsedUnit *unit, bool has_main_file)
{
    if (!unit->header_folder)
        return NULL;
    StringList parts = arguments_for(unit);
    VECTOR_PUSH(unit->arena, parts, libclang_build_stamp(unit->arena));
    VECTOR_PUSH(unit->arena, parts, unit->preface);
    VECTOR_PUSH(unit->arena, parts, unit->precompiled ? unit->precompiled->content_key : "");
    FOR_EACH (source, unit->sources.list)
        VECTOR_PUSH(unit->arena, parts, *source != unit->main_source || has_main_file ? (*source)->path : "");
    Record record = record_writer(unit->arena);
    record_strings(&record, &parts);
    return text_format(unit->arena, "%s/%s.repairs", unit->header_folder,
                       cache_hash(unit->arena, record.written.bytes, record.written.length));
}

static void remember(ParsedUnit *unit, const char *path)
{
    if (path)
        repair_remember(&unit->repair, path, &unit->errors);
}

// Returns whether the remembered repairs stand, after one parse with them.
static bool recall(ParsedUnit *unit, const char *path)
{
    const char *errors_key = NULL;
    if (!path || !repair_recall(&unit->repair, path, &errors_key))
        return false;
    if (parse_once(unit) && text_equal(errors_key, repair_errors_key(unit->arena, &unit->errors)))
        return true;
    repair_forget(&unit->repair);
    return false;
}

static bool learn(ParsedUnit *unit, size_t served_count)
{
    return find_more_headers(unit, served_count) ||
           (unit->errors.count && has_anything_at_stake(unit) && repair_learn(&unit->repair, &unit->errors));
}

// Parses until nothing more is learnt, or only `reserve` parses are left. With `may_skim`, a unit of many
// templates goes over to skimming once it proves to need several rounds.
static bool repair_in_rounds(ParsedUnit *unit, unsigned reserve, bool may_skim)
{
    Repair *repair = &unit->repair;
    for (;;) {
        size_t served_count = unit->sources.list.count;
        if (!parse_once(unit))
            return false;
        // When instantiation fails all over, another costly round mends little of it.
        bool is_futile = !reserve && unit->errors.count >= FUTILE_ERRORS;
        if (++repair->round_count + reserve >= MOST_PARSES || is_futile || !learn(unit, served_count))
            return true;
        repair->skims |= may_skim && repair->round_count > 1 && has_many_templates(unit);
    }
}

// How deep the file nests calls of macros that are given a lambda. Each such switch doubles the
// instantiations.
static int depth_of_switches(const Source *source)
{
    enum { DEEPEST = 16 };
    const Token *closers[DEEPEST];
    int depth = 0, deepest = 0;
    FOR_EACH (token, source->tokens.code) {
        while (depth && token > closers[depth - 1])
            depth--;
        if (token->text[0] != '[' || depth == DEEPEST || !token_is(token - 1, ",") ||
            !token_is(token + 1, "&"))
            continue;
        const Token *opener = token_opener(token - 1);
        if (token_is(opener, "(") && token_looks_like_macro(opener - 1))
            closers[depth++] = token_closer(opener);
        deepest = depth > deepest ? depth : deepest;
    }
    return deepest;
}

// Dozens of instantiations over CUTLASS take clang minutes and gigabytes, so lowering makes them instead.
static bool is_too_much_to_instantiate(ParsedUnit *unit)
{
    enum { MANY_SWITCHES = 4 };
    FOR_EACH (source, unit->sources.list)
        if (unit->includes.cutlass_headers.count && depth_of_switches(*source) >= MANY_SWITCHES)
            return true;
    return false;
}

static size_t count_errors_in_code(const ParsedUnit *unit)
{
    size_t count = 0;
    FOR_EACH (error, unit->errors)
        count += !diagnostic_missing_include(unit->arena, error);
    return count;
}

// Instantiation can cost a hundred times the rest, and most unknown names show without it. So a unit of many
// templates is repaired as far as it goes on parses that leave it out. Files that only instantiate their
// headers share that work.
static bool parse_and_repair(ParsedUnit *unit)
{
    enum { HOPELESS_ERRORS = 48, FULL_PARSES = 2 };
    Repair *repair = &unit->repair;
    const char *shared =
        unit->includes.has_missing_header && has_many_templates(unit) ? memory_path(unit, false) : NULL;
    bool is_too_much = is_too_much_to_instantiate(unit);
    if (!recall(unit, shared)) {
        repair->skims = is_too_much || (unit->includes.has_missing_header && has_many_templates(unit));
        if (!repair_in_rounds(unit, FULL_PARSES, true))
            return false;
        remember(unit, shared);
    }
    // With this many errors left clang would instantiate little, and lowering does the rest in any case.
    if (is_too_much)
        return true;
    if (repair->skims ? count_errors_in_code(unit) >= HOPELESS_ERRORS
                      : repair->round_count + FULL_PARSES < MOST_PARSES)
        return true;
    repair->skims = false;
    return repair_in_rounds(unit, 0, false);
}

static bool parse_with_memory(ParsedUnit *unit)
{
    const char *path = memory_path(unit, true);
    if (recall(unit, path))
        return true;
    if (!parse_and_repair(unit))
        return false;
    if (unit->report.parse_count > 1 || unit->repair.round_count > 1)
        remember(unit, path);
    return true;
}

static bool parse_with_fallbacks(ParsedUnit *unit)
{
    prepare(unit);
    if (unit->settings.toolkit_includes && unit->precompiled && unit->precompiled->missing_name) {
        add_problem(
            unit,
            text_format(unit->arena,
                        "using built-in headers: the toolkit's headers need '%s', which is not installed",
                        unit->precompiled->missing_name));
        unit->request.toolkit = NULL;
        prepare(unit);
    }
    if (parse_with_memory(unit))
        return true;
    // Another process may have evicted a precompiled header just now. If that was not it, do without.
    for (int attempt = 0; attempt < 2 && unit->precompiled; attempt++) {
        if (attempt)
            unit->header_folder = NULL;
        prepare(unit);
        if (parse_with_memory(unit))
            return true;
    }
    return false;
}

static const char *cached_header_folder(Arena *arena, const char *cache_directory)
{
    const char *folder = cache_directory ? path_join(arena, cache_directory, "headers") : NULL;
    return folder && folder_create(arena, folder, 0700) && access(folder, W_OK) == 0 ? folder : NULL;
}

ParsedUnit *parse_unit(Arena *arena, const ParseRequest *request, const char **error)
{
    ParsedUnit *unit = ARENA_NEW(arena, ParsedUnit);
    *unit = (ParsedUnit){
        .arena = arena, .request = *request, .sources = {.arena = arena, .files = request->files}};
    unit->clock = statistics_clock();
    unit->main_source = sources_load(&unit->sources, path_resolve(arena, "/", request->path), error);
    if (!unit->main_source)
        return NULL;
    // The toolkit's function bodies are skipped only in a precompiled header, so it gets one even with no
    // cache.
    unit->header_folder = cached_header_folder(arena, request->cache_directory);
    const char *temporary = !unit->header_folder && request->toolkit ? folder_create_temporary(arena) : NULL;
    if (temporary)
        unit->header_folder = temporary;
    // Only an index that leaves out precompiled declarations visits explicit instantiations.
    unit->index = clang_createIndex(1, 0);
    bool is_parsed = parse_with_fallbacks(unit);
    if (temporary)
        folder_remove(temporary);
    if (!is_parsed) {
        parse_release(unit);
        *error = "libclang crashed on the file, or refused its flags";
        return NULL;
    }
    unit_write_report(unit);
    end_stage(unit, "repair");
    return unit;
}

void parse_release(ParsedUnit *unit)
{
    clang_disposeTranslationUnit(unit->clang);
    clang_disposeIndex(unit->index);
}
