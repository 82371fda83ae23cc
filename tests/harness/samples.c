// Small inputs that the tests of the command line, the cache and the writers share.
#include "tests/harness/samples.h"

#include <string.h>

#include "project/project.h"
#include "support/path.h"
#include "tests/harness/program.h"

Report *sample_report(void)
{
    test_folder();
    return report_for_paths(test_arena(), &(StringList){0});
}

Location sample_location(Report *report, const char *name, const char *text, int occurrence)
{
    const char *path = path_join(report->arena, test_folder(), name);
    const SourceFile *source = sources_get(&report->sources, path);
    for (unsigned line = 1; line <= source->line_starts.count; line++) {
        Span span = source_line(source, line);
        const char *found = memmem(span.bytes, span.length, text, strlen(text));
        if (found && occurrence-- == 0) {
            unsigned column = (unsigned)(found - span.bytes) + 1;
            return (Location){path, line, column, line, column + (unsigned)strlen(text)};
        }
    }
    ck_abort_msg("%s does not hold '%s'", name, text);
    return (Location){0};
}

Finding *sample_finding(Report *report, Location location)
{
    Finding finding = {.rule = "divergent-barrier",
                       .level = LEVEL_WARNING,
                       .location = location,
                       .message = "only some threads of a block reach this barrier",
                       .function = "kernel",
                       .sight = SIGHT_KERNEL};
    VECTOR_PUSH(report->arena, report->results, (Result){.finding = finding});
    return &VECTOR_LAST(report->results).finding;
}

void sample_remark(RemarkList *remarks, Location location, const char *message, bool is_cause)
{
    VECTOR_PUSH(test_arena(), *remarks, (Remark){location, message, is_cause});
}
