// Decides how often a file is parsed, with which repairs, and whether clang instantiates its templates.
#include "frontend/unit.h"

#include <string.h>

#include "frontend/cache_entry.h"
#include "frontend/libclang.h"
#include "frontend/switches.h"
#include "support/text.h"

enum { MOST_PARSES = 9, FUTILE_ERRORS = 500 };

// Follows what the walk before the parse missed: an include under a condition that it misjudged.
static bool find_more_headers(ParsedUnit *unit, size_t served_count)
{
    bool has_changed = false;
    for (size_t i = served_count; i < unit->sources.list.count; i++)
        has_changed |= unit->sources.list.items[i]->patched || unit->sources.list.items[i]->text.is_converted;
    FOR_EACH (error, unit->errors) {
        const char *name = diagnostic_missing_include(unit->arena, error);
        CXFile file;
        clang_getExpansionLocation(error->location, &file, NULL, NULL, NULL);
        const char *includer = name ? parsed_user_path(unit, file) : NULL;
        has_changed |= includer && includes_find_missing(&unit->includes, includer, name);
    }
    return has_changed;
}

// A unit with no kernel, barrier or call of the runtime holds nothing that repair could win back.
static bool has_anything_at_stake(const ParsedUnit *unit)
{
    static const char *const signs[] = {"sync",       "Sync",       "Async",    "<<<",
                                        "threadIdx",  "cudaMemcpy", "cudaFree", "__global__",
                                        "cudaMalloc", "thrust::",   "Tensor",   "cudaStream"};
    FOR_EACH (source, unit->sources.list)
        for (size_t i = 0; i < COUNT_OF(signs); i++)
            if (memmem((*source)->text.bytes, (*source)->text.size, signs[i], strlen(signs[i])))
                return true;
    return false;
}

static bool has_many_templates(ParsedUnit *unit)
{
    enum { MANY = 16 };
    return usage_of(&unit->repair.usage, "template").count >= MANY;
}

// Without the main file, the name is one that all files with the same headers share.
static const char *memory_path(ParsedUnit *unit, bool has_main_file)
{
    if (!unit->header_folder)
        return NULL;
    StringList parts = unit_arguments(unit);
    VECTOR_PUSH(unit->arena, parts, libclang_build_stamp(unit->arena));
    VECTOR_PUSH(unit->arena, parts, unit->preface);
    VECTOR_PUSH(unit->arena, parts, unit->request.narrows_switches ? "narrow" : "");
    VECTOR_PUSH(unit->arena, parts, unit->precompiled ? unit->precompiled->content_key : "");
    FOR_EACH (source, unit->sources.list)
        VECTOR_PUSH(unit->arena, parts, *source != unit->main_source || has_main_file ? (*source)->path : "");
    Record record = record_writer(unit->arena);
    record_strings(&record, &parts);
    return text_format(unit->arena, "%s/%s.repairs", unit->header_folder,
                       cache_hash(unit->arena, record.written.bytes, record.written.length));
}

static void remember(ParsedUnit *unit, const char *path)
{
    if (path)
        repair_remember(&unit->repair, path, &unit->errors);
}

// Returns whether the remembered repairs stand, after one parse with them.
static bool recall(ParsedUnit *unit, const char *path)
{
    const char *errors_key = NULL;
    if (!path || !repair_recall(&unit->repair, path, &errors_key))
        return false;
    if (unit_parse_once(unit) && text_equal(errors_key, repair_errors_key(unit->arena, &unit->errors)))
        return true;
    repair_forget(&unit->repair);
    return false;
}

static bool learn(ParsedUnit *unit, size_t served_count)
{
    return find_more_headers(unit, served_count) ||
           (unit->errors.count && has_anything_at_stake(unit) && repair_learn(&unit->repair, &unit->errors));
}

// Parses until nothing more is learnt, or only `reserve` parses are left. With `may_skim`, a unit of many
// templates goes over to skimming once it proves to need several rounds.
static bool repair_in_rounds(ParsedUnit *unit, unsigned reserve, bool may_skim)
{
    Repair *repair = &unit->repair;
    for (;;) {
        size_t served_count = unit->sources.list.count;
        if (!unit_parse_once(unit))
            return false;
        // When instantiation fails all over, another costly round mends little of it.
        bool is_futile = !reserve && unit->errors.count >= FUTILE_ERRORS;
        if (++repair->round_count + reserve >= MOST_PARSES || is_futile || !learn(unit, served_count))
            return true;
        repair->skims |= may_skim && repair->round_count > 1 && has_many_templates(unit);
    }
}

// Dozens of instantiations over CUTLASS take clang gigabytes, so lowering makes them instead.
static bool is_too_much_to_instantiate(ParsedUnit *unit)
{
    enum { MANY_SWITCHES = 3 };
    FOR_EACH (source, unit->sources.list)
        if (unit->includes.cutlass_headers.count && switches_depth(*source) >= MANY_SWITCHES)
            return true;
    return false;
}

static size_t count_errors_in_code(const ParsedUnit *unit)
{
    size_t count = 0;
    FOR_EACH (error, unit->errors)
        count += !diagnostic_missing_include(unit->arena, error);
    return count;
}

// Instantiation can cost a hundred times the rest, and most unknown names show without it. So a unit of many
// templates is repaired as far as it goes on parses that leave it out. Files that only instantiate their
// headers share that work.
static bool parse_and_repair(ParsedUnit *unit)
{
    enum { HOPELESS_ERRORS = 48, FULL_PARSES = 2 };
    Repair *repair = &unit->repair;
    const char *shared =
        unit->includes.has_missing_header && has_many_templates(unit) ? memory_path(unit, false) : NULL;
    bool is_too_much = unit->report.has_too_many_switches;
    if (!recall(unit, shared)) {
        repair->skims = is_too_much || (unit->includes.has_missing_header && has_many_templates(unit));
        if (!repair_in_rounds(unit, FULL_PARSES, true))
            return false;
        remember(unit, shared);
    }
    // With this many errors left clang would instantiate little, and lowering does the rest in any case.
    if (is_too_much)
        return true;
    if (repair->skims ? count_errors_in_code(unit) >= HOPELESS_ERRORS
                      : repair->round_count + FULL_PARSES < MOST_PARSES)
        return true;
    repair->skims = false;
    return repair_in_rounds(unit, 0, false);
}

bool unit_parse_in_rounds(ParsedUnit *unit)
{
    unit->report.has_too_many_switches = !unit->request.narrows_switches && is_too_much_to_instantiate(unit);
    const char *path = memory_path(unit, true);
    if (recall(unit, path))
        return true;
    if (!parse_and_repair(unit))
        return false;
    if (unit->report.parse_count > 1 || unit->repair.round_count > 1)
        remember(unit, path);
    return true;
}
