// Tries values for the macros of a condition, which come from the condition itself.
#include "project/enabling.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_MACROS = 6, MOST_VALUES = 8, MOST_FLAGS = 3 };

typedef struct {
    const Token *name;
    StringList flags;
} FreeMacro;

typedef struct {
    Arena *arena;
    MacroTable *table;
    const Map *definitions;
    bool changes_versions;
    const Directive *branch;
    VECTOR(FreeMacro) macros;
    StringList chosen;
} EnablingSearch;

// Code for another vendor's GPU has other warps, and a compiler or an include guard is not the user's to
// choose.
static bool is_foreign(const char *name)
{
    static const char *const parts[] = {
        "HIP",   "ROCM",  "AMD",   "MUSA",    "SYCL", "OPENCL", "RDNA",    "CDNA",      "GCN",  "VERSION_",
        "_VER_", "WIN32", "WIN64", "WINDOWS", "MSVC", "APPLE",  "DOXYGEN", "EMULATION", "UNIX", "LINUX"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        for (const char *found = name; (found = strcasestr(found, parts[i])); found++)
            if (found == name || found[-1] == '_' || parts[i][0] == '_')
                return true;
    static const char *const starts[] = {"__CUDA", "__cp", "_MSC", "_M_"}, *const ends[] = {"__", "_H", "_H_",
                                                                                            "_HPP"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (text_starts_with(name, starts[i]))
            return true;
    for (size_t i = 0; i < COUNT_OF(ends); i++)
        if (text_ends_with(name, ends[i]))
            return true;
    return false;
}

static bool is_fixed(const StringList *fixed, const Token *name)
{
    FOR_EACH (flag, *fixed)
        if (strcspn(*flag + 2, "=") == name->length && memcmp(*flag + 2, name->text, name->length) == 0)
            return true;
    return false;
}

static void add_value(EnablingSearch *search, FreeMacro *macro, const char *value)
{
    const char *flag = text_format(search->arena, "-D%.*s%s%s", (int)macro->name->length, macro->name->text,
                                   text_equal(value, "1") ? "" : "=", text_equal(value, "1") ? "" : value);
    if (macro->flags.count < MOST_VALUES && !string_list_contains(&macro->flags, flag))
        VECTOR_PUSH(search->arena, macro->flags, flag);
}

static bool is_version(const EnablingSearch *search, const Token *name)
{
    return text_ends_with(token_text(search->arena, name), "_VERSION");
}

// What is written for a toolkit before 11 counts on warps that run in step.
static void add_versions(EnablingSearch *search, FreeMacro *macro, long long bound)
{
    enum { OLDEST_TOOLKIT = 11000 };
    bool is_toolkit = token_is_any(macro->name, "CUDA_VERSION CUDART_VERSION CUBLAS_VERSION");
    long long versions[] = {bound, bound + 1, bound - 1};
    for (size_t i = 0; i < COUNT_OF(versions); i++)
        if (versions[i] >= (is_toolkit ? OLDEST_TOOLKIT : 1))
            add_value(search, macro, text_format(search->arena, "%lld", versions[i]));
}

// Sizes are mostly powers of two, so the neighbours of a bound are its double and its half.
static void add_values(EnablingSearch *search, FreeMacro *macro, const Token *name)
{
    const Token *other = token_is_any(name + 1, "== != < > <= >=")   ? name + 2
                         : token_is_any(name - 1, "== != < > <= >=") ? name - 2
                                                                     : NULL;
    const Token *definition = other ? macro_definition(search->table, other) : NULL;
    other = definition ? token_macro_body(definition) : other;
    bool has_bound = other && other->kind == TOKEN_NUMBER;
    long long bound = has_bound ? strtoll(other->text, NULL, 0) % INT32_MAX : 0;
    if (is_version(search, name)) {
        if (has_bound)
            add_versions(search, macro, bound);
        return;
    }
    long long values[] = {bound, bound * 2, bound / 2};
    for (size_t i = 0; has_bound && i < COUNT_OF(values); i++)
        add_value(search, macro, text_format(search->arena, "%lld", values[i]));
    add_value(search, macro, "1");
    add_value(search, macro, "0");
}

// Whether it stands under `#ifndef NAME` or `#if !defined(NAME)`.
static bool is_default(const Directive *define)
{
    const Token *name = define->word + 1;
    for (const Token *at = define->around ? define->around->word + 1 : NULL; at && at->kind != TOKEN_END;
         at++)
        if (at->length == name->length && memcmp(at->text, name->text, at->length) == 0)
            return token_is_any(at - 1, "ifndef defined (");
    return false;
}

// A flag does not hold against the project's own #define.
static bool gives_way(const EnablingSearch *search, const Token *name)
{
    const Token *definition = macro_definition(search->table, name);
    const Directive *define = definition ? map_get_pair(search->definitions, definition, NULL) : NULL;
    if (is_version(search, name))
        return search->changes_versions && !define;
    return !definition || (define && is_default(define));
}

static void add_macro(EnablingSearch *search, const Token *name, const StringList *fixed)
{
    if (token_is_any(name, "defined true false and or not") || token_is(name + 1, "(") ||
        is_fixed(fixed, name) || is_foreign(token_text(search->arena, name)) || !gives_way(search, name))
        return;
    FOR_EACH (macro, search->macros)
        if (macro->name->length == name->length && memcmp(macro->name->text, name->text, name->length) == 0) {
            add_values(search, macro, name);
            return;
        }
    if (search->macros.count < MOST_MACROS) {
        VECTOR_PUSH(search->arena, search->macros, (FreeMacro){.name = name});
        add_values(search, &VECTOR_LAST(search->macros), name);
    }
}

static bool try_flags(EnablingSearch *search, size_t first, int count)
{
    if (!count)
        return branch_is_chosen(search->table, search->branch);
    bool is_found = false;
    for (size_t i = first; i < search->macros.count && !is_found; i++) {
        const FreeMacro *macro = &search->macros.items[i];
        void **slot = map_slot(search->arena, &search->table->macros, macro->name->text, macro->name->length);
        void *before = *slot;
        for (size_t j = 0; j < macro->flags.count && !is_found; j++) {
            *slot = (void *)define_from_flag(search->arena, macro->flags.items[j]);
            is_found = try_flags(search, i + 1, count - 1);
            if (is_found)
                VECTOR_PUSH(search->arena, search->chosen, macro->flags.items[j]);
        }
        *slot = before;
    }
    return is_found;
}

static StringList search_flags(EnablingSearch search, const StringList *fixed)
{
    for (const Directive *at = search.branch->first; at && at <= search.branch; at = at->next)
        for (const Token *name = at->word + 1; name->kind != TOKEN_END; name++)
            if (name->kind == TOKEN_NAME)
                add_macro(&search, name, fixed);
    for (int count = 1; count <= MOST_FLAGS && !try_flags(&search, 0, count);)
        count++;
    return search.chosen;
}

StringList flags_that_enable(Arena *arena, MacroState *macros, const Directive *branch,
                             const StringList *fixed)
{
    EnablingSearch search = {
        .arena = arena, .table = &macros->table, .definitions = &macros->definitions, .branch = branch};
    StringList flags = search_flags(search, fixed);
    search.changes_versions = true;
    return flags.count ? flags : search_flags(search, fixed);
}

static bool is_include_guard(const Directive *branch)
{
    return branch[1].kind == DIRECTIVE_DEFINE && is_default(branch + 1);
}

const Directive *branch_that_avoids_definition(const MacroState *macros, const Directive *branch)
{
    for (const Directive *at = branch->first; at && at <= branch; at = at->next)
        for (const Token *name = at->word + 1; name->kind != TOKEN_END; name++) {
            const Token *definition =
                name->kind == TOKEN_NAME ? macro_definition(&macros->table, name) : NULL;
            const Directive *define =
                definition ? map_get_pair(&macros->definitions, definition, NULL) : NULL;
            if (define && define->around && !is_default(define) && !is_include_guard(define->around))
                return define->around == define->around->first ? define->around->next : define->around->first;
        }
    return NULL;
}
