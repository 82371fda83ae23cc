// Findings as tpverify reads them from SARIF, and writes them back with verdicts.
#include "runtime-verify/findings/findings.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "support/files.h"
#include "support/path.h"
#include "support/utf8.h"

enum { REPLAY_VERSION = 1 };

static const char *const kind_names[] = {
    [FINDING_BARRIER] = "barrier",
    [FINDING_WARP] = "warp",
    [FINDING_CROSS_BLOCK] = "cross-block",
    [FINDING_GRID_LAUNCH] = "grid-launch",
    [FINDING_GRID_DIVERGENCE] = "grid-divergence",
    [FINDING_GRID_SPIN] = "grid-spin",
    [FINDING_RACE] = "race",
    [FINDING_EARLY_READ] = "early-read",
    [FINDING_EARLY_FLAG] = "early-flag",
    [FINDING_BARRIER_MISMATCH] = "barrier-mismatch",
    [FINDING_LAUNCH] = "launch",
    [FINDING_PENDING_COPY] = "pending-copy",
    [FINDING_PAGEABLE_COPY] = "pageable-copy",
    [FINDING_IMPLICIT_SYNC] = "implicit-sync",
    [FINDING_WRONG_STREAM] = "wrong-stream",
    [FINDING_STREAM_RACE] = "stream-race",
};

const char *member_text(const json_t *object, const char *name, const char *fallback)
{
    const char *text = json_string_value(json_object_get(object, name));
    return text ? text : fallback;
}

json_int_t member_integer(const json_t *object, const char *name)
{
    return json_integer_value(json_object_get(object, name));
}

bool finding_is_host(const SarifFinding *finding)
{
    return finding->kind >= FINDING_PENDING_COPY;
}

static bool is_cause(const char *role)
{
    static const char *const roles[] = {"write", "inner-write", "copy", "other-access", "earlier"};
    for (size_t i = 0; i < COUNT_OF(roles); i++)
        if (text_equal(role, roles[i]))
            return true;
    return false;
}

static void read_sites(Arena *arena, SarifFinding *finding)
{
    const json_t *sites = json_object_get(finding->replay, "sites");
    for (size_t i = 0; i < json_array_size(sites); i++) {
        const json_t *site = json_array_get(sites, i);
        const char *role = member_text(site, "role", "");
        SourceLine line = {member_text(site, "file", ""), (unsigned)member_integer(site, "line")};
        finding->has_ticket |= text_equal(role, "ticket");
        finding->is_second_store |= text_equal(role, "store");
        finding->uses_source_lane |= text_equal(role, "shuffle");
        if (text_starts_with(role, "inner-"))
            VECTOR_PUSH(arena, finding->inner, line);
        if (is_cause(role)) {
            VECTOR_PUSH(arena, finding->causes, line);
        } else if (!text_equal(role, "other") && !text_equal(role, "ticket")) {
            finding->is_release |= !finding->sites.count && text_equal(role, "release");
            finding->is_work |= !finding->sites.count && text_equal(role, "work");
            VECTOR_PUSH(arena, finding->sites, line);
        }
    }
}

static void add_opening_lines(Arena *arena, const char *root, LineList *lines)
{
    for (size_t i = 0, count = lines->count; i < count; i++) {
        SourceLine line = lines->items[i];
        Arena *scratch = arena_create();
        const char *source = file_read(scratch, path_join(scratch, root, line.path), NULL);
        line.line = source ? lines_opening(source, line.line) : line.line;
        if (line.line != lines->items[i].line)
            VECTOR_PUSH(arena, *lines, line);
        arena_destroy(scratch);
    }
}

static bool has_needed_sites(const SarifFinding *finding)
{
    FindingKind kind = finding->kind;
    bool needs_site = kind != FINDING_LAUNCH && kind != FINDING_PAGEABLE_COPY;
    bool needs_cause = kind == FINDING_CROSS_BLOCK || kind == FINDING_PENDING_COPY ||
                       kind == FINDING_PAGEABLE_COPY || kind == FINDING_RACE || kind == FINDING_STREAM_RACE ||
                       kind == FINDING_EARLY_FLAG;
    return (finding->sites.count || !needs_site) && (finding->causes.count || !needs_cause);
}

static const char *why_unknown(Arena *arena, const char *kind)
{
    if (text_equal(kind, "unawaited-store"))
        return "there is no probe for a bulk store that is still in flight";
    if (text_equal(kind, "cluster-exit"))
        return "there is no probe for a block that exits while its cluster uses its shared memory";
    return text_format(arena, "this tpverify does not know the kind '%s'", kind);
}

static SarifFinding read_finding(Arena *arena, json_t *result, json_t *replay)
{
    SarifFinding finding = {.result = result, .replay = replay};
    const char *kind = member_text(replay, "kind", ""), *problem = NULL;
    for (size_t i = 0; i < COUNT_OF(kind_names); i++)
        if (text_equal(kind, kind_names[i]))
            finding.kind = (FindingKind)i;
    read_sites(arena, &finding);
    if (!json_is_object(replay))
        problem = "the finding does not say how to run it (it has no properties.replay)";
    else if (member_integer(replay, "version") != REPLAY_VERSION)
        problem =
            text_format(arena, "the finding's replay has version %lld, and this tpverify reads version %d",
                        member_integer(replay, "version"), REPLAY_VERSION);
    else if (finding.kind == FINDING_UNREADABLE)
        problem = why_unknown(arena, kind);
    else if (!has_needed_sites(&finding))
        problem = "the finding's replay lacks a site that its kind needs";
    if (problem) {
        finding.kind = FINDING_UNREADABLE;
        finding.verdict = (GpuVerdict){.status = VERDICT_NOT_RUN, .evidence = problem};
    }
    return finding;
}

static const char *decode_uri(Arena *arena, const char *uri)
{
    char *path = text_copy(arena, uri + (text_starts_with(uri, "file://") ? strlen("file://") : 0)),
         *end = path;
    for (const char *next = path; *next; next++) {
        if (*next == '%' && isxdigit((unsigned char)next[1]) && isxdigit((unsigned char)next[2])) {
            *end++ = (char)strtoul((char[]){next[1], next[2], 0}, NULL, 16);
            next += 2;
        } else {
            *end++ = *next;
        }
    }
    *end = 0;
    return path;
}

// The folder that tpcheck recorded may be on another machine.
static const char *find_root(Arena *arena, const json_t *run)
{
    const char *uri =
        member_text(json_object_get(json_object_get(run, "originalUriBaseIds"), "SRCROOT"), "uri", "");
    const char *recorded = decode_uri(arena, uri), *here = path_resolve(arena, ".", ".");
    if (file_is_folder(recorded))
        return path_resolve(arena, here, recorded);
    const char *repository = path_find_upwards(arena, here, ".git");
    return repository ? repository : here;
}

const char *findings_read(Arena *arena, const char *path, const char *root, bool with_launches,
                          SarifFindings *findings)
{
    *findings = (SarifFindings){0};
    if (root && !file_is_folder(root))
        return text_format(arena, "%s: there is no such folder", root);
    size_t size = 0;
    const char *bytes = file_read(arena, path, &size);
    if (!bytes)
        return text_format(arena, "%s: %s", path, strerror(errno));
    json_error_t error;
    findings->sarif = json_loadb(bytes, size, 0, &error);
    if (!findings->sarif)
        return text_format(arena, "%s:%d: this is not JSON: %s", path, error.line, error.text);
    const json_t *runs = json_object_get(findings->sarif, "runs");
    if (!json_is_array(runs))
        return text_format(arena, "%s: this is not SARIF; write it with 'tpcheck --format sarif'", path);
    findings->root = root ? path_resolve(arena, ".", root) : find_root(arena, json_array_get(runs, 0));
    for (size_t i = 0; i < json_array_size(runs); i++) {
        const json_t *run = json_array_get(runs, i), *results = json_object_get(run, "results");
        const json_t *launches = json_object_get(json_object_get(run, "properties"), "launches");
        if (with_launches && !json_is_array(launches))
            return text_format(arena, "%s lists no launches; write it with 'tpcheck --all-sites'", path);
        for (size_t j = 0; j < json_array_size(results); j++) {
            json_t *result = json_array_get(results, j);
            json_t *replay = json_object_get(json_object_get(result, "properties"), "replay");
            VECTOR_PUSH(arena, findings->list, read_finding(arena, result, replay));
        }
        for (size_t j = 0; with_launches && j < json_array_size(launches); j++)
            VECTOR_PUSH(arena, findings->list, read_finding(arena, NULL, json_array_get(launches, j)));
    }
    FOR_EACH (finding, findings->list) {
        add_opening_lines(arena, findings->root, &finding->sites);
        add_opening_lines(arena, findings->root, &finding->causes);
        add_opening_lines(arena, findings->root, &finding->inner);
    }
    return NULL;
}

void findings_close(SarifFindings *findings)
{
    json_decref(findings->sarif);
}

static const char *other_space(const SarifFinding *finding)
{
    const char *space = member_text(finding->replay, "space", "");
    return text_equal(space, "shared") ? "global" : text_equal(space, "global") ? "shared" : NULL;
}

void finding_plan(Arena *arena, const SarifFinding *finding, ProbePlan *plan)
{
    plan->is_everything |= finding->kind == FINDING_LAUNCH;
    if (finding->kind == FINDING_CROSS_BLOCK)
        VECTOR_PUSH(arena, plan->channels,
                    (Channel){finding->causes, finding->sites, .inner = finding->inner,
                              .reads_are_stores = finding->is_second_store});
    if (finding->kind == FINDING_RACE)
        VECTOR_PUSH(arena, plan->races,
                    (Channel){.writes = finding->causes,
                              .reads = finding->sites,
                              .other_space = other_space(finding)});
    if (finding->kind == FINDING_EARLY_READ)
        VECTOR_PUSH(arena, plan->races,
                    (Channel){.writes = finding->sites, .reads = finding->sites, .other_space = "shared"});
    if (finding->kind == FINDING_EARLY_FLAG)
        VECTOR_PUSH(arena, plan->races,
                    (Channel){.writes = finding->causes, .reads = finding->sites, .other_space = "shared"});
    plan->holds_other_blocks |= finding->kind == FINDING_EARLY_FLAG;
    if (finding->kind == FINDING_BARRIER_MISMATCH) {
        plan->limits_waits = true;
        FOR_EACH (line, finding->sites)
            VECTOR_PUSH(arena, plan->counted, *line);
    }
    if (finding->kind == FINDING_GRID_SPIN || finding->kind == FINDING_GRID_DIVERGENCE)
        FOR_EACH (line, finding->sites)
            VECTOR_PUSH(arena, plan->spins, *line);
}

GpuVerdict finding_earlier_verdict(Arena *arena, const SarifFinding *finding)
{
    json_t *object = json_object_get(json_object_get(finding->result, "properties"), "verdict"),
           *value = NULL;
    GpuVerdict verdict = {.evidence = text_copy(arena, member_text(object, "evidence", ""))};
    for (VerdictStatus status = VERDICT_NOT_RUN; status <= VERDICT_CONFIRMED; status++)
        if (text_equal(member_text(object, "status", ""), verdict_status_name(status)))
            verdict.status = status;
    const char *name = NULL;
    json_object_foreach(object, name, value)
    {
        if (json_is_integer(value))
            verdict_count(&verdict, text_copy(arena, name), (uint64_t)json_integer_value(value));
    }
    return verdict;
}

static void store_verdict(Arena *arena, const SarifFinding *finding)
{
    const GpuVerdict *verdict = &finding->verdict;
    json_t *object = json_pack("{ssss}", "status", verdict_status_name(verdict->status), "evidence",
                               utf8_repair(arena, verdict->evidence));
    for (size_t i = 0; i < COUNT_OF(verdict->counters) && verdict->counters[i].name; i++)
        json_object_set_new(object, verdict->counters[i].name,
                            json_integer((json_int_t)verdict->counters[i].value));
    if (finding->result && !json_is_object(json_object_get(finding->result, "properties")))
        json_object_set_new(finding->result, "properties", json_object());
    json_object_set_new(finding->result ? json_object_get(finding->result, "properties") : finding->replay,
                        "verdict", object);
}

bool findings_write(Arena *arena, const SarifFindings *findings, const char *path)
{
    FOR_EACH (finding, findings->list)
        store_verdict(arena, finding);
    char *dump = json_dumps(findings->sarif, JSON_INDENT(2));
    if (!dump)
        return false;
    const char *text = text_format(arena, "%s\n", dump);
    free(dump);
    return file_replace(arena, path, text, strlen(text));
}

static const char *heading_of(Arena *arena, const SarifFinding *finding)
{
    if (!finding->result) {
        const json_t *kernel = json_object_get(finding->replay, "kernel");
        return text_format(arena, "%s:%lld: control: a launch of '%s' with every site probed",
                           member_text(kernel, "file", "?"), member_integer(kernel, "line"),
                           member_text(kernel, "displayName", member_text(kernel, "name", "?")));
    }
    const json_t *result = finding->result;
    const json_t *place =
        json_object_get(json_array_get(json_object_get(result, "locations"), 0), "physicalLocation");
    const json_t *region = json_object_get(place, "region");
    const char *message = member_text(json_object_get(result, "message"), "text", "");
    return text_format(arena, "%s:%lld:%lld: %s: %.*s [%s]",
                       decode_uri(arena, member_text(json_object_get(place, "artifactLocation"), "uri", "?")),
                       member_integer(region, "startLine"), member_integer(region, "startColumn"),
                       member_text(result, "level", "warning"), (int)strcspn(message, "\n"), message,
                       member_text(result, "ruleId", "?"));
}

void findings_print(Arena *arena, const SarifFindings *findings, FILE *stream)
{
    FOR_EACH (finding, findings->list)
        fprintf(stream, "%s\n   %s: %s\n", utf8_visible(arena, heading_of(arena, finding)),
                verdict_status_name(finding->verdict.status), utf8_visible(arena, finding->verdict.evidence));
}

int findings_exit_status(const SarifFindings *findings)
{
    FOR_EACH (finding, findings->list) {
        const char *level = member_text(finding->result, "level", "warning");
        if (finding->result ? text_equal(level, "warning") || text_equal(level, "error")
                            : finding->verdict.status == VERDICT_CONFIRMED)
            return 1;
    }
    return 0;
}
