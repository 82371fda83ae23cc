// NOLINT comments, as clang-tidy has them.
#include "report/suppressions.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

#include "support/text.h"

typedef enum { FORM_SAME_LINE, FORM_NEXT_LINE, FORM_BEGIN, FORM_END, FORM_COUNT } NolintForm;
static const char *const form_names[FORM_COUNT] = {"NOLINT", "NOLINTNEXTLINE", "NOLINTBEGIN", "NOLINTEND"};

typedef struct {
    NolintForm form;
    Location location;
    const char *list; // what stands in the parentheses, without blanks; NULL for none
    StringList patterns;
    bool is_paired;
    Location partner;      // a NOLINTBEGIN's NOLINTEND
    StringList used_rules; // those whose findings it has covered
} Nolint;
typedef VECTOR(Nolint) NolintList;

// A list that clang-tidy reads too can say whose rule it names.
static const char *without_prefix(const char *pattern)
{
    return text_starts_with(pattern, "tpcheck-") ? pattern + strlen("tpcheck-") : pattern;
}

static bool names_rule(const Nolint *directive, const char *rule)
{
    bool is_named = !directive->list;
    FOR_EACH (pattern, directive->patterns) {
        bool is_negative = **pattern == '-';
        if (fnmatch(without_prefix(*pattern + is_negative), rule, 0) == 0)
            is_named = !is_negative;
    }
    return is_named;
}

static bool names_any_rule(const Report *report, const Nolint *directive)
{
    FOR_EACH (rule, report->rules)
        if (names_rule(directive, rule->id))
            return true;
    return false;
}

// Returns where the list ends. As in clang-tidy, one that is not closed on its line is no list.
static const char *read_list(Arena *arena, Nolint *directive, const char *open, const char *end)
{
    Text list = {.arena = arena};
    const char *at = open + 1;
    for (; at < end && !strchr("()\r\n", *at); at++)
        if (!isblank((unsigned char)*at))
            text_append_bytes(&list, at, 1);
    if (at == end || *at != ')')
        return open;
    directive->list = text_string(&list);
    for (const char *item = directive->list; *item;) {
        size_t length = strcspn(item, ",");
        VECTOR_PUSH(arena, directive->patterns, text_copy_bytes(arena, item, length));
        item += length + (item[length] == ',');
    }
    return at + 1;
}

static void read_comment(Arena *arena, const SourceFile *source, const char *path, const Token *comment,
                         NolintList *directives)
{
    const char *at = comment->text, *end = at + comment->length, *mark = form_names[FORM_SAME_LINE];
    while ((at = memmem(at, (size_t)(end - at), mark, strlen(mark)))) {
        const char *start = at;
        while (at < end && isalpha((unsigned char)*at))
            at++;
        const char *word = text_copy_bytes(arena, start, (size_t)(at - start));
        Nolint directive = {0};
        while (directive.form < FORM_COUNT && !text_equal(word, form_names[directive.form]))
            directive.form++;
        if (directive.form == FORM_COUNT)
            continue;
        if (at < end && *at == '(')
            at = read_list(arena, &directive, at, end);
        directive.location = source_locate(source, path, start, at);
        VECTOR_PUSH(arena, *directives, directive);
    }
}

// Each NOLINTEND closes the latest open NOLINTBEGIN with the same list.
static void pair_ranges(Arena *arena, NolintList *directives)
{
    typedef VECTOR(Nolint *) NolintStack;
    Map stacks = {0};
    FOR_EACH (directive, *directives) {
        if (directive->form < FORM_BEGIN)
            continue;
        const char *list = directive->list ? directive->list : "*";
        void **slot = map_slot(arena, &stacks, list, strlen(list));
        if (!*slot)
            *slot = ARENA_NEW(arena, NolintStack);
        NolintStack *open = *slot;
        if (directive->form == FORM_BEGIN) {
            VECTOR_PUSH(arena, *open, directive);
        } else if (open->count) {
            Nolint *begin = open->items[--open->count];
            begin->is_paired = directive->is_paired = true;
            begin->partner = directive->location;
        }
    }
}

static void report_mistakes(Report *report, const Nolint *directive)
{
    enum { TYPING_ERRORS = 2 };
    Arena *arena = report->arena;
    if (directive->form >= FORM_BEGIN && !directive->is_paired && names_any_rule(report, directive))
        report_notice(report, NOTICE_BAD_SUPPRESSION, directive->location,
                      text_format(arena, "%s has no %s with the same rules, so it silences nothing",
                                  form_names[directive->form],
                                  form_names[directive->form == FORM_END ? FORM_BEGIN : FORM_END]));
    FOR_EACH (pattern, directive->patterns)
        FOR_EACH (rule, report->rules) {
            const char *name = without_prefix(*pattern);
            if (!strpbrk(name, "*?") && *name != '-' && !text_equal(name, rule->id) &&
                text_distance(arena, name, rule->id) <= TYPING_ERRORS)
                report_notice(
                    report, NOTICE_BAD_SUPPRESSION, directive->location,
                    text_format(arena, "no rule is named '%s'; did you mean '%s'?", name, rule->id));
        }
}

static NolintList *directives_in(Suppressions *suppressions, const char *path)
{
    Report *report = suppressions->report;
    void **slot = map_slot(report->arena, &suppressions->files, path, strlen(path));
    if (*slot)
        return *slot;
    NolintList *directives = *slot = ARENA_NEW(report->arena, NolintList);
    SourceFile *source = sources_get(&report->sources, path);
    FOR_EACH (comment, source_tokens(report->arena, source)->comments)
        read_comment(report->arena, source, path, comment, directives);
    pair_ranges(report->arena, directives);
    FOR_EACH (directive, *directives)
        report_mistakes(report, directive);
    return directives;
}

static bool reaches(const Nolint *directive, Location location)
{
    unsigned line = directive->location.line;
    switch (directive->form) {
    case FORM_SAME_LINE:
        // A formatter that wraps a call leaves the comment on its last line.
        return line == location.line || (line > location.line && line == location.end_line);
    case FORM_NEXT_LINE:
        return line + 1 == location.line;
    case FORM_BEGIN:
        return directive->is_paired && location_compare(directive->location, location) < 0 &&
               location_compare(location, directive->partner) < 0;
    default:
        return false;
    }
}

static bool cover_location(Suppressions *suppressions, Location location, const char *rule)
{
    if (!location.path)
        return false;
    bool is_covered = false;
    NolintList *directives = directives_in(suppressions, location.path);
    FOR_EACH (directive, *directives)
        if (reaches(directive, location) && names_rule(directive, rule)) {
            is_covered = true;
            if (!string_list_contains(&directive->used_rules, rule))
                VECTOR_PUSH(suppressions->report->arena, directive->used_rules, rule);
        }
    return is_covered;
}

bool suppressions_cover(Suppressions *suppressions, const Finding *finding)
{
    // Every place is asked, so that a second comment for the same finding does not look stale.
    bool is_covered = cover_location(suppressions, finding->location, finding->rule);
    FOR_EACH (remark, finding->remarks)
        is_covered |= remark->is_cause && cover_location(suppressions, remark->location, finding->rule);
    FOR_EACH (call, finding->calls)
        is_covered |= cover_location(suppressions, call->location, finding->rule);
    return is_covered;
}

// A bare NOLINT or NOLINT(*) may be there for clang-tidy, so it is never stale.
static bool is_stale(const Nolint *directive, const char *pattern, const StringList *rules)
{
    if (text_equal(pattern, "*"))
        return false;
    bool names_one = false;
    FOR_EACH (rule, *rules)
        if (fnmatch(without_prefix(pattern), *rule, 0) == 0) {
            if (string_list_contains(&directive->used_rules, *rule))
                return false;
            names_one = true;
        }
    return names_one;
}

// In another configuration, such a site may have a finding.
static bool reaches_unchecked_site(const Report *report, const Nolint *directive)
{
    FOR_EACH (site, report->coverage.sites)
        if (site->outcome != OUTCOME_CHECKED && text_equal(site->location.path, directive->location.path) &&
            reaches(directive, site->location))
            return true;
    return false;
}

void suppressions_report_stale(Suppressions *suppressions, const char *path, const StringList *rules)
{
    Report *report = suppressions->report;
    NolintList *directives = directives_in(suppressions, path);
    FOR_EACH (directive, *directives) {
        if (directive->form == FORM_END || (directive->form == FORM_BEGIN && !directive->is_paired))
            continue;
        FOR_EACH (pattern, directive->patterns)
            if (is_stale(directive, *pattern, rules) && !reaches_unchecked_site(report, directive))
                report_notice(report, NOTICE_STALE_SUPPRESSION, directive->location,
                              text_format(report->arena, "%s(%s) silences nothing; remove it",
                                          form_names[directive->form], *pattern));
    }
}
