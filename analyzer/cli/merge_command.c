// `tpcheck merge`: one report from the SARIF files of several shards.
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/summary.h"
#include "report/sarif.h"

int command_merge(Arena *arena, const Options *options)
{
    const Settings *settings = &options->settings;
    if (!settings->paths.count)
        return print_error(arena, "'tpcheck merge' needs the SARIF files to join");
    FOR_EACH (path, settings->paths)
        if (would_overwrite(arena, options, *path))
            return STATUS_TROUBLE;
    Report *report = report_for_paths(arena, &(StringList){0});
    bool is_written =
        sarif_merge(report, &settings->paths) && write_output(arena, options, format_report(report, options));
    print_notices(report, options);
    if (!is_written)
        return STATUS_TROUBLE;
    const char *coverage = coverage_phrase(arena, &report->coverage);
    if (!options->is_quiet)
        fprintf(stderr, "tpcheck: %s%s%s\n", describe_levels(report, NULL), coverage ? "; checked " : "",
                coverage ? coverage : "");
    return exit_status(report, options, choice_first(settings->fail_on, (Choice){0}, FAIL_ON_WARNING));
}
