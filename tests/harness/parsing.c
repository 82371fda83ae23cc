// Runs the front end on one file, and flattens its report into strings that tests can search.
#include "tests/harness/parsing.h"

#include "frontend/lower.h"
#include "frontend/toolkit.h"
#include "support/path.h"
#include "support/text.h"

ParseRequest request_for(const char *name, const char *flags)
{
    return (ParseRequest){.path = path_join(test_arena(), test_folder(), name),
                          .flags = split_words(flags),
                          .repository = test_folder(),
                          .cache_directory = BUILD_DIRECTORY "/tests/parse-cache"};
}

Parsed parse_request(ParseRequest request)
{
    Arena *arena = test_arena();
    const char *error = NULL;
    ParsedUnit *unit = parse_unit(arena, &request, &error);
    ck_assert_msg(unit, "%s: %s", request.path, error);
    const Module *module = lower_unit(arena, unit, &(ProjectCalls){0});
    Parsed parsed = {.report = *parse_report(unit), .sites = audit_sites(arena, unit, module)};
    parse_release(unit);
    Text problems = {.arena = arena}, invented = {.arena = arena};
    FOR_EACH (problem, parsed.report.problems)
        text_append(&problems, "%u: %s\n", problem->location.line, problem->message);
    FOR_EACH (name, parsed.report.invented_names)
        text_append(&invented, " %s ", *name);
    parsed.problems = text_string(&problems);
    parsed.invented = text_string(&invented);
    return parsed;
}

Parsed parse_text(const char *text)
{
    put_file("main.cu", text);
    return parse_request(request_for("main.cu", ""));
}

void assert_no_errors(Parsed parsed)
{
    FOR_EACH (problem, parsed.report.problems)
        ck_assert_msg(problem->kind == PROBLEM_MISSING_INCLUDE, "errors are left:\n%sinvented:%s",
                      parsed.problems, parsed.invented);
}

const char *installed_toolkit(Arena *arena)
{
    const char *error = NULL, *notice = NULL;
    return toolkit_find(arena, NULL, &error, &notice);
}
