// Finds barriers and copies among the tokens, and explains each that lowering did not meet.
#include "frontend/audit.h"

#include <string.h>

#include "frontend/clang_text.h"
#include "frontend/unit.h"

typedef struct {
    unsigned first, last;
} Lines;

typedef struct {
    Arena *arena;
    ParsedUnit *unit;
    Map lowered_lines, audited;
    AuditSites sites;

    const Source *source; // the file being audited
    CXFile file;
    bool knows_skipped;
    VECTOR(Lines) skipped;
} Audit;

static const char *line_key(Arena *arena, const char *path, unsigned line)
{
    return text_format(arena, "%u:%s", line, path);
}

static void note_lowered(Audit *audit, Location location)
{
    if (location.path)
        map_put_text(audit->arena, &audit->lowered_lines,
                     line_key(audit->arena, location.path, location.line), audit);
}

// `group.sync()` and `cg::sync(group)`.
static bool is_group_sync(const Token *name)
{
    if (!token_is(name, "sync"))
        return false;
    return use_is_member(name) ? token_is(name + 2, ")")
                               : token_is(name - 1, "::") && !token_is(name + 2, ")");
}

static bool is_copy(const Token *name)
{
    bool is_memcpy = strncmp(name->text, "cudaMemcpy", strlen("cudaMemcpy")) == 0 ||
                     strncmp(name->text, "cuMemcpy", strlen("cuMemcpy")) == 0;
    return is_memcpy && memmem(name->text, name->length, "Async", strlen("Async"));
}

static bool is_site(const Token *name)
{
    if (name->kind != TOKEN_NAME || !token_is(name + 1, "(") ||
        (name->text[0] != '_' && name->text[0] != 'c' && name->text[0] != 's'))
        return false;
    const Token *before = use_preceding(name);
    bool is_declared = token_is(name - 1, "define") || token_is_any(before, "void int cudaError_t CUresult");
    return !is_declared &&
           (is_copy(name) || is_group_sync(name) ||
            token_is_any(name, "__syncthreads __syncthreads_and __syncthreads_or __syncthreads_count"));
}

static const Lines *skipped_around(Audit *audit, unsigned line)
{
    if (!audit->knows_skipped) {
        CXSourceRangeList *ranges = clang_getSkippedRanges(audit->unit->clang, audit->file);
        for (unsigned i = 0; i < ranges->count; i++) {
            Lines lines;
            clang_getFileLocation(clang_getRangeStart(ranges->ranges[i]), NULL, &lines.first, NULL, NULL);
            clang_getFileLocation(clang_getRangeEnd(ranges->ranges[i]), NULL, &lines.last, NULL, NULL);
            VECTOR_PUSH(audit->arena, audit->skipped, lines);
        }
        clang_disposeSourceRangeList(ranges);
        audit->knows_skipped = true;
    }
    FOR_EACH (lines, audit->skipped)
        if (lines->first <= line && line <= lines->last)
            return lines;
    return NULL;
}

// The directive that opens the branch which holds the line, or for an #else the one that opens its #if.
static const Token *deciding_directive(Audit *audit, Lines skipped, unsigned line, bool *is_else)
{
    TokenPointers open = {0};
    const Token *deciding = NULL;
    const Tokens *tokens = &audit->source->tokens;
    size_t depth = 0;
    for (const Token *at = NULL; (at = tokens_next_directive(tokens, at)) && at->line <= line;) {
        if (token_is_any(at, "if ifdef ifndef"))
            VECTOR_PUSH(audit->arena, open, at);
        if (open.count && at->line >= skipped.first && (!deciding || open.count == depth) &&
            token_is_any(at, "if ifdef ifndef elif else")) {
            *is_else = token_is(at, "else");
            deciding = *is_else ? VECTOR_LAST(open) : at;
            depth = open.count;
        }
        open.count -= open.count && token_is(at, "endif");
    }
    return deciding;
}

static const char *explain_disabled(Audit *audit, Lines skipped, unsigned line)
{
    bool is_else = false;
    const Token *directive = deciding_directive(audit, skipped, line, &is_else), *undefined = NULL;
    if (!directive)
        return "the preprocessor skips it";
    Text text = {.arena = audit->arena};
    text_append(&text, "the preprocessor skips it, %s '#", is_else ? "in the #else of" : "under");
    bool tests_architecture = false;
    for (const Token *at = directive; at->kind != TOKEN_END; at++) {
        text_append(&text, "%.*s%s", (int)at->length, at->text,
                    at[1].kind == TOKEN_END || token_touches_next(at) ? "" : " ");
        tests_architecture |= token_is(at, "__CUDA_ARCH__");
        bool is_negated = token_is(at - 1, "!") || token_is(directive, "ifndef");
        if (at != directive && at->kind == TOKEN_NAME && !token_is(at, "defined") && !undefined &&
            !is_negated && !macro_definition(&audit->unit->includes.macros, at))
            undefined = at;
    }
    text_append(&text, "' (line %u)", directive->line);
    if (undefined && !is_else)
        text_append(&text, "; try -D%.*s", (int)undefined->length, undefined->text);
    else if (tests_architecture)
        text_append(&text, "; try another -arch than %s", audit->unit->settings.architecture);
    return text_string(&text);
}

// The lines of the outermost function around the token, with its head.
static Lines function_around(const Token *token)
{
    const Token *body = use_function_body(token);
    if (!body)
        return (Lines){token->line, token->line};
    const Token *head = body;
    while (head[-1].kind != TOKEN_END && !token_is_any(head - 1, "; { }"))
        head--;
    return (Lines){head->line, token_closer(body)->line};
}

static const ParseProblem *error_within(const Audit *audit, Lines lines, unsigned site_line)
{
    const ParseProblem *nearest = NULL;
    FOR_EACH (problem, audit->unit->report.problems) {
        unsigned line = problem->location.line;
        if (problem->kind == PROBLEM_ERROR && text_equal(problem->location.path, audit->source->path) &&
            line >= lines.first && line <= lines.last && (!nearest || line <= site_line))
            nearest = problem;
    }
    return nearest;
}

static const char *explain_lost(Audit *audit, const ParseProblem *error)
{
    Text text = {.arena = audit->arena};
    text_append(&text, "lost to a parse error");
    if (error)
        text_append(&text, " at line %u: %s", error->location.line, error->message);
    FOR_EACH (problem, audit->unit->report.problems) {
        if (problem->kind == PROBLEM_MISSING_INCLUDE) {
            text_append(&text, "; %s, try -I with its folder", problem->message);
            break;
        }
    }
    return text_string(&text);
}

// Returns false for what is no site after all: a call of the user's own function of that name.
static bool explain(Audit *audit, const Token *name, bool in_macro, AuditSite *site)
{
    const Lines *skipped = skipped_around(audit, name->line);
    CXSourceLocation place = clang_getLocationForOffset(audit->unit->clang, audit->file,
                                                        (unsigned)(name->text - audit->source->text.bytes));
    CXCursor cursor = clang_getCursor(audit->unit->clang, place);
    enum CXCursorKind kind = clang_getCursorKind(cursor);
    bool is_parsed = clang_isExpression(kind) || kind == CXCursor_OverloadedDeclRef;
    // A header that is included twice may be skipped only the second time.
    if (skipped && !is_parsed) {
        site->status = AUDIT_DISABLED;
        site->reason = explain_disabled(audit, *skipped, name->line);
        return true;
    }
    site->status = AUDIT_UNUSED;
    if (in_macro || kind == CXCursor_MacroExpansion) {
        site->reason =
            in_macro ? "it is in a macro that no checked code expands" : "a macro of that name replaces it";
        return true;
    }
    CXFile callee_file;
    clang_getFileLocation(clang_getCursorLocation(clang_getCursorReferenced(cursor)), &callee_file, NULL,
                          NULL, NULL);
    if (is_parsed && kind != CXCursor_OverloadedDeclRef && parsed_user_path(audit->unit, callee_file))
        return false;
    const ParseProblem *error = error_within(audit, function_around(name), name->line);
    if (!error && !is_parsed)
        error = error_within(audit, (Lines){0, name->line}, name->line);
    if (error || (!is_parsed && audit->unit->errors.count)) {
        site->status = AUDIT_LOST;
        site->reason = explain_lost(audit, error);
    } else {
        site->reason =
            is_parsed ? "no instantiation of its template runs it" : "the macro that it is given to drops it";
    }
    return true;
}

static void audit_tokens(Audit *audit, const TokenList *tokens, bool in_macro)
{
    const char *path = audit->source->path;
    FOR_EACH (name, *tokens) {
        if (!is_site(name))
            continue;
        AuditSite site = {{path, name->line, name->column, name->line, name->column + name->length},
                          is_copy(name) ? AUDIT_COPY : AUDIT_BARRIER,
                          AUDIT_CHECKED,
                          token_text(audit->arena, name),
                          NULL};
        // A call's location is its start, which for `group\n.sync()` is on an earlier line.
        const Token *start = use_is_member(name) && name[-2].kind != TOKEN_END ? name - 2 : name;
        if (map_get_text(&audit->lowered_lines, line_key(audit->arena, path, name->line)) ||
            map_get_text(&audit->lowered_lines, line_key(audit->arena, path, start->line)) ||
            explain(audit, name, in_macro, &site))
            VECTOR_PUSH(audit->arena, audit->sites, site);
    }
}

static void audit_file(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData data)
{
    (void)stack, (void)depth;
    Audit *audit = data;
    const Source *source = unit_source(audit->unit, file);
    if (!source || map_get_pair(&audit->audited, source, NULL))
        return;
    *map_pair_slot(audit->arena, &audit->audited, source, NULL) = audit;
    audit->source = source;
    audit->file = file;
    audit->knows_skipped = false;
    audit->skipped.count = 0;
    audit_tokens(audit, &source->tokens.code, false);
    audit_tokens(audit, &source->tokens.directives, true);
}

AuditSites audit_unit(Arena *arena, ParsedUnit *unit, const Module *module)
{
    Audit audit = {.arena = arena, .unit = unit};
    FOR_EACH (site, module->sites) {
        note_lowered(&audit, site->location);
        note_lowered(&audit, site->spelling);
    }
    clang_getInclusions(unit->clang, audit_file, &audit);
    return audit.sites;
}

CoveredSiteList audit_sites(Arena *arena, ParsedUnit *unit, const Module *module)
{
    static const SiteOutcome outcomes[] = {OUTCOME_CHECKED, OUTCOME_LOST, OUTCOME_UNUSED, OUTCOME_DISABLED};
    CoveredSiteList sites = {0};
    AuditSites found = audit_unit(arena, unit, module);
    FOR_EACH (site, found)
        VECTOR_PUSH(arena, sites,
                    (CoveredSite){.location = site->location,
                                  .kind = site->kind == AUDIT_COPY ? SITE_COPY : SITE_BARRIER,
                                  .outcome = outcomes[site->status],
                                  .name = site->name,
                                  .reason = site->reason ? text_format(arena, "%s was not checked: %s",
                                                                       site->name, site->reason)
                                                         : NULL});
    return sites;
}
