// `tpcheck merge`: one SARIF file from those of several shards.
#include <unistd.h>

#include "cli/commands.h"
#include "cli/output.h"
#include "cli/summary.h"
#include "report/sarif.h"
#include "report/writers.h"

int command_merge(Arena *arena, const Options *options)
{
    const Settings *settings = &options->settings;
    if (!settings->paths.count)
        return print_error(arena, "'tpcheck merge' needs the SARIF files to join");
    Report *report = report_for_paths(arena, &(StringList){0});
    json_t *log = sarif_merge(report, &settings->paths);
    FOR_EACH (notice, report->notices)
        fputs(write_notice(report, notice, wants_color(options, STDERR_FILENO)), stderr);
    if (!log)
        return STATUS_TROUBLE;

    int status = STATUS_CLEAN;
    size_t counts[LEVEL_ERROR + 1] = {0};
    const json_t *results = member_at(log, "runs.0.results");
    for (size_t i = 0; i < json_array_size(results); i++) {
        Level level = LEVEL_WARNING;
        level_named(string_at(json_array_get(results, i), "level"), &level);
        counts[level]++;
        if (level_fails(level, choice_first(settings->fail_on, (Choice){0}, FAIL_ON_WARNING)))
            status = STATUS_FINDINGS;
    }
    if (!json_is_true(member_at(log, "runs.0.invocations.0.executionSuccessful"))) {
        status = STATUS_TROUBLE;
        if (!report_has_failed(report))
            print_error(arena, "a shard could not check all its files; the SARIF's notifications name them");
    }
    if (options->is_strict && coverage_count(&report->coverage, OUTCOME_LOST))
        status = STATUS_TROUBLE;
    if (!write_output(arena, options, text_format(arena, "%s\n", dump_json(arena, log, JSON_INDENT(2)))))
        return STATUS_TROUBLE;
    const char *coverage = coverage_phrase(arena, &report->coverage);
    if (!options->is_quiet)
        fprintf(stderr, "tpcheck: %s%s%s\n", describe_levels(arena, counts), coverage ? "; checked " : "",
                coverage ? coverage : "");
    return status;
}
