// Finds synchronizing operations and copies among the tokens, and explains each that lowering did not meet.
#include "frontend/audit.h"

#include <string.h>

#include "frontend/audit_names.h"
#include "frontend/clang_text.h"
#include "frontend/unit.h"
#include "support/path.h"

typedef struct {
    unsigned first, last;
} Lines;

typedef struct {
    Arena *arena;
    ParsedUnit *unit;
    const Module *module;
    Map lowered_lines, host_lines, audited;
    CoveredSiteList sites;

    const Source *source; // the file being audited
    CXFile file;
    bool knows_skipped;
    VECTOR(Lines) skipped;
} Audit;

static const char *line_key(Arena *arena, const char *path, unsigned line)
{
    return text_format(arena, "%u:%s", line, path);
}

static void note_line(Audit *audit, Map *lines, Location location)
{
    if (location.path)
        map_put_text(audit->arena, lines, line_key(audit->arena, location.path, location.line), audit);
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
    text_append(&text, "it was lost to a parse error");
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

// Returns false for what is no site after all: the user's own function of that name, or a call of it.
static bool explain(Audit *audit, const Token *name, bool in_macro, CoveredSite *site)
{
    const Lines *skipped = skipped_around(audit, name->line);
    CXSourceLocation place = clang_getLocationForOffset(audit->unit->clang, audit->file,
                                                        (unsigned)(name->text - audit->source->text.bytes));
    CXCursor cursor = clang_getCursor(audit->unit->clang, place);
    enum CXCursorKind kind = clang_getCursorKind(cursor);
    bool is_parsed =
        clang_isExpression(kind) || kind == CXCursor_OverloadedDeclRef || kind == CXCursor_GCCAsmStmt;
    if (clang_isDeclaration(kind) && clang_equalLocations(clang_getCursorLocation(cursor), place))
        return false;
    // A header that is included twice may be skipped only the second time.
    if (skipped && !is_parsed) {
        site->outcome = OUTCOME_DISABLED;
        site->reason = explain_disabled(audit, *skipped, name->line);
        return true;
    }
    site->outcome = OUTCOME_UNUSED;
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
        site->outcome = OUTCOME_LOST;
        site->reason = explain_lost(audit, error);
    } else if (is_parsed) {
        site->outcome = OUTCOME_DROPPED;
        site->reason = "no instantiation of its template runs it";
    } else {
        site->reason = "the macro that it is given to drops it";
    }
    return true;
}

static bool has_line(const Audit *audit, const Map *lines, const Token *name)
{
    // A call's location is its start, which for `group\n.sync()` is on an earlier line.
    const Token *start = use_is_member(name) && name[-2].kind != TOKEN_END ? name - 2 : name;
    return map_get_text(lines, line_key(audit->arena, audit->source->path, name->line)) ||
           map_get_text(lines, line_key(audit->arena, audit->source->path, start->line));
}

static Location location_of(const Audit *audit, const Token *name)
{
    return (Location){audit->source->path, name->line, name->column, name->line, name->column + name->length};
}

static void audit_tokens(Audit *audit, const TokenList *tokens, bool in_macro)
{
    FOR_EACH (name, *tokens) {
        CoveredSite site = {.outcome = OUTCOME_CHECKED};
        if (!token_starts_site(name, &site.kind) ||
            (token_is(name, "sync") && has_line(audit, &audit->host_lines, name)))
            continue;
        site.location = location_of(audit, name);
        site.name = token_text(audit->arena, name);
        if (has_line(audit, &audit->lowered_lines, name) || explain(audit, name, in_macro, &site))
            VECTOR_PUSH(audit->arena, audit->sites, site);
    }
}

// A statement that did not parse is missing from its function, or has no value there.
static void audit_errors(Audit *audit)
{
    const Source *source = audit->source;
    FOR_EACH (problem, audit->unit->report.problems) {
        unsigned line = problem->location.line;
        if (problem->kind != PROBLEM_ERROR || !text_equal(problem->location.path, source->path))
            continue;
        const Token *token = source->tokens.code.items + 1;
        while (token->kind != TOKEN_END &&
               (token->line < line || (token->line == line && token->column < problem->location.column)))
            token++;
        if (token->kind == TOKEN_END || !use_function_body(token))
            continue;
        Lines lines = function_around(token);
        VECTOR_PUSH(audit->arena, audit->sites,
                    (CoveredSite){.location = {source->path, lines.first, 1, lines.last, 1},
                                  .kind = SITE_OTHER,
                                  .outcome = OUTCOME_GUESSED,
                                  .reason = text_format(
                                      audit->arena, "it may rest on code that did not parse, at %s:%u: %s",
                                      path_name(source->path), line, problem->message)});
    }
}

static bool is_kernel_lowered(const Audit *audit, Lines head)
{
    FOR_EACH (function, audit->module->functions) {
        Location at = (*function)->location;
        if (head.first <= at.line && at.line <= head.last && text_equal(at.path, audit->source->path))
            return true;
    }
    return false;
}

// A kernel that lacks its only barrier has no other site by which its loss would show.
static void audit_kernel(Audit *audit, const Token *qualifier)
{
    const Token *body = NULL, *name = token_kernel_name(qualifier, &body),
                *end = name ? token_closer(body) : NULL;
    const ParseProblem *error =
        name ? error_within(audit, (Lines){qualifier->line, end->line}, body->line) : NULL;
    if (!error || skipped_around(audit, name->line) ||
        is_kernel_lowered(audit, (Lines){qualifier->line, body->line}))
        return;
    bool shares = false, has_site = false;
    for (const Token *at = body; at < end; at++) {
        shares |= token_is(at, "__shared__");
        has_site |= token_starts_site(at, &(SiteKind){0});
    }
    VECTOR_PUSH(audit->arena, audit->sites,
                (CoveredSite){.location = location_of(audit, name),
                              .kind = SITE_KERNEL,
                              .outcome = shares && !has_site ? OUTCOME_LOST : OUTCOME_GUESSED,
                              .reason = explain_lost(audit, error),
                              .name = text_format(audit->arena, "'%.*s'", (int)name->length, name->text)});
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
    audit_errors(audit);
    FOR_EACH (token, source->tokens.code)
        if (audit->unit->errors.count && token_is(token, "__global__"))
            audit_kernel(audit, token);
}

CoveredSiteList audit_sites(Arena *arena, ParsedUnit *unit, const Module *module)
{
    Audit audit = {.arena = arena, .unit = unit, .module = module};
    FOR_EACH (site, module->sites) {
        note_line(&audit, &audit.lowered_lines, site->location);
        note_line(&audit, &audit.lowered_lines, site->spelling);
    }
    // On the host, a method named sync is a stream's or a file's.
    FOR_EACH (function, module->functions)
        FOR_EACH (instruction, (*function)->instructions)
            if (instruction->opcode == CODE_CALL && instruction->location && !(*function)->runs_on_device &&
                !(*function)->is_lambda && text_ends_with(instruction->callee->name, "sync"))
                note_line(&audit, &audit.host_lines, *instruction->location);
    clang_getInclusions(unit->clang, audit_file, &audit);
    return audit.sites;
}
