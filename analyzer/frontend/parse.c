// Parses one file for the device, which also shows the host code and its launches.
//
// The library headers that the file reaches are always included ahead of it, precompiled or not, so that the
// state of the cache cannot change what clang sees.
#include "frontend/unit.h"

#include <string.h>
#include <unistd.h>

#include "frontend/header_layers.h"
#include "frontend/libclang.h"
#include "frontend/standard_names.h"
#include "frontend/switches.h"
#include "support/files.h"
#include "support/path.h"

#define PREFACE BUILT_IN_ROOT "/preface.h"
#define INCLUDER BUILT_IN_ROOT "/includer.cu"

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

// Once a layer cannot be precompiled, it and all later ones are included as text.
static void add_layer(ParsedUnit *unit, PrecompiledStore *store, const char *text, Text *preface)
{
    if (unit->precompiled && unit->precompiled->missing_name)
        store->folder = NULL;
    const Precompiled *next =
        store->folder ? precompiled_obtain(unit->arena, store, unit->precompiled, text) : NULL;
    if (next) {
        unit->precompiled = next;
    } else {
        store->folder = NULL;
        text_append(preface, "%s", text);
    }
}

// All files share the base, and each layer of library headers extends the one before.
static void precompile(ParsedUnit *unit)
{
    Arena *arena = unit->arena;
    PrecompiledStore store = {unit->header_folder, settings_system_arguments(arena, &unit->settings),
                              &unit->built_in, unit->settings.toolkit_includes != NULL};
    Text preface = {.arena = arena};
    text_append(&preface, "#pragma clang system_header\n");
    unit->precompiled = NULL;
    add_layer(unit, &store, base_text(unit), &preface);
    HeaderLayers layers = header_layers_of(&unit->includes);
    FOR_EACH (layer, layers) {
        const char *text = header_layer_text(&unit->includes, layer,
                                             unit->precompiled ? unit->precompiled->names : (StringList){0});
        store.skips_bodies &= !layer->is_cutlass;
        if (text)
            add_layer(unit, &store, text, &preface);
    }

    // Only the user's code may take clang for nvcc: the toolkit's headers would use nvcc's built-ins.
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
    standard_names_include(&unit->includes);
    if (unit->includes.wants_newer_standard && unit->settings.standard < 20)
        unit->settings.standard = 20;
    // CUTLASS's kernels for Hopper trap on plain sm_90.
    if (unit->includes.cutlass_headers.count && !unit->request.architecture)
        unit->settings.architecture_suffix = 'a';
    unit->repair = (Repair){
        .arena = unit->arena, .usage = {.sources = &unit->sources}, .macros = &unit->includes.macros};
    end_stage(unit, "read");
    precompile(unit);
    end_stage(unit, "precompile");
}

StringList unit_arguments(ParsedUnit *unit)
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
        Source *source = *entry;
        if (unit->request.narrows_switches)
            switches_narrow(arena, source);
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

bool unit_parse_once(ParsedUnit *unit)
{
    clang_disposeTranslationUnit(unit->clang);
    StringList arguments = unit_arguments(unit);
    MemoryFiles files = files_for(unit);
    const char *path = unit->main_source->path;
    if (needs_includer(unit->main_source)) {
        VECTOR_PUSH(unit->arena, files,
                    memory_file(INCLUDER, text_format(unit->arena, "#include \"%s\"\n", path)));
        path = INCLUDER;
    }
    end_stage(unit, "repair");
    unit->user_paths = (Map){0};
    // At the end of a complete unit clang reads back every precompiled device function, for diagnostics that
    // lose no code. So each unit is parsed as incomplete, and its templates are instantiated on request.
    if (!unit->repair.skims) {
        VECTOR_PUSH(unit->arena, arguments, "-Xclang");
        VECTOR_PUSH(unit->arena, arguments, "-fpch-instantiate-templates");
    }
    unit->clang =
        libclang_parse(unit->index, path, &arguments, &files,
                       CXTranslationUnit_DetailedPreprocessingRecord | CXTranslationUnit_Incomplete);
    if (!unit->clang)
        return false;
    unit->invented_file =
        unit->repair.inventions.list.count ? clang_getFile(unit->clang, INVENTED_HEADER) : NULL;
    clang_getInclusions(unit->clang, load_included_file, unit);
    unit->errors = diagnostics_read(unit->arena, unit->clang);
    FOR_EACH (error, unit->errors) {
        error->token = parsed_token_at(unit, error->location, 0);
        error->guard = parsed_guard_of_error(unit, error->location, error->token);
    }
    end_stage(unit, unit->report.parse_count++ ? "reparse" : "parse");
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
    if (unit_parse_in_rounds(unit))
        return true;
    // Another process may have evicted a precompiled header just now. If that was not it, do without.
    for (int attempt = 0; attempt < 2 && unit->precompiled; attempt++) {
        if (attempt)
            unit->header_folder = NULL;
        prepare(unit);
        if (unit_parse_in_rounds(unit))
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
