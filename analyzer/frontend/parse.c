// Parses one file with libclang, for the device, which also shows the host code and its launches.
#include "frontend/parsed_unit.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "frontend/audit.h"
#include "frontend/built_in_headers.h"
#include "frontend/clang_text.h"
#include "frontend/toolkit.h"
#include "support/map.h"
#include "support/source_text.h"

struct ParsedUnit {
    Arena *arena;
    ParseRequest request;
    CXIndex index;
    CXTranslationUnit clang;
    Map paths;
    ParseReport report;
};

static StringList arguments_for(Arena *arena, const ParseRequest *request)
{
    static const char *const always[] = {"-xcuda", "--cuda-device-only", "-nocudainc", "-nocudalib", "-std=c++17",
        "-ferror-limit=0", "-w", "-Wno-c++11-narrowing", "-Wno-register", "-Xclang", "-target-sdk-version=12.4"};
    StringList list = {0};
    for (size_t i = 0; i < COUNT_OF(always); i++)
        VECTOR_PUSH(arena, list, always[i]);
    VECTOR_PUSH(arena, list, text_format(arena, "--cuda-gpu-arch=%s", request->architecture ? request->architecture : "sm_90"));
    if (request->toolkit) {
        const char *include = toolkit_include_folder(arena, request->toolkit);
        const char *resources = toolkit_clang_resource_folder(arena);
        VECTOR_PUSH(arena, list, text_format(arena, "-resource-dir=%s", resources));
        VECTOR_PUSH(arena, list, "-isystem" BUILT_IN_ROOT "/prelude/overrides");
        VECTOR_PUSH(arena, list, text_format(arena, "-isystem%s/include/cuda_wrappers", resources));
        VECTOR_PUSH(arena, list, text_format(arena, "-isystem%s", include));
        VECTOR_PUSH(arena, list, text_format(arena, "-isystem%s/cccl", include));
        VECTOR_PUSH(arena, list, "-include" BUILT_IN_ROOT "/prelude/toolkit.h");
    } else {
        VECTOR_PUSH(arena, list, "-nostdinc");
        VECTOR_PUSH(arena, list, "-isystem" BUILT_IN_ROOT "/cuda");
        VECTOR_PUSH(arena, list, "-isystem" BUILT_IN_ROOT "/standard");
        VECTOR_PUSH(arena, list, "-include" BUILT_IN_ROOT "/cuda/cuda_runtime.h");
    }
    VECTOR_PUSH(arena, list, "-idirafter" BUILT_IN_ROOT "/libraries");
    FOR_EACH (flag, request->flags)
        VECTOR_PUSH(arena, list, *flag);
    return list;
}

static void note_file(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData data)
{
    (void)stack, (void)depth;
    ParsedUnit *unit = data;
    const char *path = parsed_user_path(unit, file);
    if (path && !string_list_contains(&unit->report.user_files, path))
        VECTOR_PUSH(unit->arena, unit->report.user_files, path);
}

static void note_errors(ParsedUnit *unit)
{
    for (unsigned i = 0, count = clang_getNumDiagnostics(unit->clang); i < count; i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(unit->clang, i);
        if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error) {
            CXFile file;
            unsigned line, column;
            clang_getFileLocation(clang_getDiagnosticLocation(diagnostic), &file, &line, &column, NULL);
            Location location = {parsed_user_path(unit, file), line, column, line, column + 1};
            const char *message = clang_text(unit->arena, clang_getDiagnosticSpelling(diagnostic));
            VECTOR_PUSH(unit->arena, unit->report.problems, (ParseProblem){PROBLEM_ERROR, location, message});
        }
        clang_disposeDiagnostic(diagnostic);
    }
}

ParsedUnit *parse_unit(Arena *arena, const ParseRequest *request, const char **error)
{
    SourceText text;
    if (!source_text_read(arena, request->path, &text, error))
        return NULL;
    ParsedUnit *unit = ARENA_NEW(arena, ParsedUnit);
    *unit = (ParsedUnit){.arena = arena, .request = *request, .index = clang_createIndex(1, 0)};
    MemoryFiles files = built_in_headers(arena, request->toolkit != NULL);
    VECTOR_PUSH(arena, files, (struct CXUnsavedFile){request->path, text.bytes, text.size});
    StringList arguments = arguments_for(arena, request);
    if (clang_parseTranslationUnit2(unit->index, request->path, arguments.items, (int)arguments.count, files.items,
                                    (unsigned)files.count, CXTranslationUnit_KeepGoing, &unit->clang) != CXError_Success) {
        clang_disposeIndex(unit->index);
        *error = "libclang could not parse the file with these flags";
        return NULL;
    }
    clang_getInclusions(unit->clang, note_file, unit);
    note_errors(unit);
    return unit;
}

void parse_release(ParsedUnit *unit)
{
    clang_disposeTranslationUnit(unit->clang);
    clang_disposeIndex(unit->index);
}

const ParseReport *parse_report(const ParsedUnit *unit)
{
    return &unit->report;
}

CXTranslationUnit parsed_clang_unit(const ParsedUnit *unit)
{
    return unit->clang;
}

const char *parsed_user_path(ParsedUnit *unit, CXFile file)
{
    if (!file)
        return NULL;
    void **slot = map_pair_slot(unit->arena, &unit->paths, file, NULL);
    if (!*slot) {
        char resolved[PATH_MAX];
        bool is_users = !clang_Location_isInSystemHeader(clang_getLocationForOffset(unit->clang, file, 0)) &&
                        realpath(clang_text(unit->arena, clang_getFileName(file)), resolved);
        *slot = text_copy(unit->arena, is_users ? resolved : "");
    }
    return *(const char *)*slot ? *slot : NULL;
}

bool parsed_is_invented(ParsedUnit *unit, CXCursor declaration)
{
    CXFile file;
    clang_getSpellingLocation(clang_getCursorLocation(declaration), &file, NULL, NULL, NULL);
    return file && file == clang_getFile(unit->clang, BUILT_IN_ROOT "/invented.h");
}

bool parsed_has_per_thread_default_stream(const ParsedUnit *unit)
{
    FOR_EACH (flag, unit->request.flags)
        if (strstr(*flag, "CUDA_API_PER_THREAD_DEFAULT_STREAM"))
            return true;
    return false;
}

AuditSites audit_unit(Arena *arena, ParsedUnit *unit, const Module *module)
{
    (void)unit;
    AuditSites sites = {0};
    FOR_EACH (site, module->sites)
        VECTOR_PUSH(arena, sites, (AuditSite){site->location, AUDIT_BARRIER, AUDIT_CHECKED, "", NULL});
    return sites;
}
