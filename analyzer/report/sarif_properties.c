// The parts of the SARIF that are tpcheck's own: what tpverify and `tpcheck merge` read.
#include "report/sarif.h"
#include "support/text.h"

const char *const sarif_site_names[SITE_KIND_COUNT] = {"barriers", "warpOperations", "waits",
                                                       "copies",   "kernels",        "other"};
const char *const sarif_outcome_names[OUTCOME_COUNT] = {"disabled", "unused",  "dropped",   "lost",
                                                        "guessed",  "checked", "undecided", "cutShort"};

const SiteKind sarif_site_kinds[SITE_KIND_COUNT] = {SITE_BARRIER, SITE_COPY,   SITE_WARP,
                                                    SITE_WAIT,    SITE_KERNEL, SITE_OTHER};
const SiteOutcome sarif_outcomes[OUTCOME_COUNT] = {OUTCOME_DISABLED,  OUTCOME_UNUSED,   OUTCOME_LOST,
                                                   OUTCOME_CHECKED,   OUTCOME_DROPPED,  OUTCOME_GUESSED,
                                                   OUTCOME_UNDECIDED, OUTCOME_CUT_SHORT};

json_t *sarif_coverage(const Coverage *coverage)
{
    json_t *kinds = json_object();
    for (SiteKind kind = 0; kind < SITE_KIND_COUNT; kind++) {
        json_t *counts = json_pack("{sI}", "total", (json_int_t)coverage_total(coverage, kind));
        for (int outcome = OUTCOME_COUNT - 1; outcome >= 0; outcome--)
            json_object_set_new(counts, sarif_outcome_names[outcome],
                                json_integer((json_int_t)coverage->counts[kind][outcome]));
        json_object_set_new(kinds, sarif_site_names[kind], counts);
    }
    return kinds;
}

void sarif_add_verdict(Arena *arena, json_t *object, const Verdict *verdict)
{
    if (verdict->json)
        json_object_set_new(object, "verdict", json_loads(verdict->json, 0, NULL));
    else if (verdict->status)
        json_object_set_new(object, "verdict",
                            json_pack("{ss so}", "status", verdict->status, "evidence",
                                      any_bytes_to_json(arena, verdict->evidence)));
}

static void respell_paths(Report *report, json_t *value)
{
    for (size_t i = 0; i < json_array_size(value); i++)
        respell_paths(report, json_array_get(value, i));
    for (void *member = json_object_iter(value); member; member = json_object_iter_next(value, member)) {
        json_t *child = json_object_iter_value(member);
        if (json_is_string(child) && text_equal(json_object_iter_key(member), "file"))
            json_object_iter_set_new(value, member,
                                     json_string(report_repository_path(report, json_string_value(child))));
        else
            respell_paths(report, child);
    }
}

json_t *sarif_replay(Report *report, const char *replay, const UnitOrigin *origin)
{
    json_t *given = json_loads(replay, 0, NULL);
    // One that was read back is complete.
    if (!given || json_object_get(given, "unit") || !origin)
        return given;
    json_t *flags = json_array();
    FOR_EACH (flag, origin->flags)
        json_array_append_new(flags, any_bytes_to_json(report->arena, *flag));
    json_t *whole = json_pack("{si s{so so ss*}}", "version", SARIF_PROPERTIES_VERSION, "unit", "file",
                              any_bytes_to_json(report->arena, origin->path), "flags", flags, "architecture",
                              origin->architecture);
    json_object_update_missing_new(whole, given);
    respell_paths(report, whole);
    return whole;
}

// Sites are grouped by file, and each is a short row of numbers, since a large project has thousands.
static void add_row(Report *report, json_t *files, Location location, json_t *row)
{
    const char *uri = sarif_uri(report, location.path);
    if (!json_object_get(files, uri))
        json_object_set_new(files, uri, json_array());
    location = sources_in_characters(&report->sources, location);
    json_array_insert_new(row, 0, json_integer(location.line));
    json_array_insert_new(row, 1, json_integer(location.column));
    json_array_append_new(json_object_get(files, uri), row);
}

static json_t *rows_of_sights(Report *report, const CheckedFunctionList *sites)
{
    json_t *files = json_object();
    FOR_EACH (site, *sites)
        add_row(report, files, site->location, json_pack("[i]", (int)site->sight));
    return files;
}

json_t *sarif_sight(Report *report, const Result *result)
{
    return json_pack("{si so}", "own", (int)result->finding.sight, "subjects",
                     rows_of_sights(report, &result->subjects));
}

json_t *sarif_shard(Report *report)
{
    json_t *sights = rows_of_sights(report, &report->checked_functions), *sites = json_object();
    FOR_EACH (site, report->coverage.sites) {
        int kind = 0, outcome = 0;
        while (sarif_site_kinds[kind] != site->kind)
            kind++;
        while (sarif_outcomes[outcome] != site->outcome)
            outcome++;
        add_row(report, sites, site->location, json_pack("[ii]", kind, outcome));
    }
    return json_pack("{si si so so}", "index", (int)report->shard, "count", (int)report->shard_count,
                     "sights", sights, "sites", sites);
}
