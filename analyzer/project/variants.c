// Gathers the disabled branches of a file into as few configurations as will hold them.
#include "project/variants.h"

#include <string.h>

#include "project/enabling.h"
#include "project/source_scan.h"
#include "project/work.h"
#include "support/words.h"

// Each try follows all the directives of the unit.
enum { MOST_TRIES = 400, MOST_BRANCHES = 500, DEEPEST_BRANCH = 6 };

static const char default_architecture[] = "sm_90";

// Those that users build for, in the order in which they are tried.
static const char *const architectures[] = {"sm_90a", "sm_100a", "sm_120a", "sm_80", "sm_75", "sm_89",
                                            "sm_86",  "sm_70",   "sm_61",   "sm_60", "sm_52"};

typedef struct {
    const Directive *branch;
    Location functions; // the lines of those that it is part of; no path if it defines a macro
    bool holds_functions, is_settled;
} DisabledBranch;
typedef VECTOR(DisabledBranch) DisabledBranches;

typedef struct {
    Arena *arena; // for this planning alone
    Preprocessor *preprocessor;
    const Job *job;
    const char *path;
    Preprocessed base, by_architecture[COUNT_OF(architectures)];
    StringList files; // that any try has read
    int tries;

    const Directive *blocker; // of the try under way
    StringList fixed, found;
    const Directive *detour; // a branch that may open the blocker where no flag does
} VariantPlanner;

static void probe(void *context, MacroState *macros)
{
    VariantPlanner *planner = context;
    planner->found = flags_that_enable(planner->arena, macros, planner->blocker, &planner->fixed);
    planner->detour = branch_that_avoids_definition(macros, planner->blocker);
}

static Preprocessed try_variant(VariantPlanner *planner, const Variant *variant, const Directive *blocker)
{
    const Job *job = planner->job;
    CompilerFlags added = {.macros = variant->macros, .architecture = variant->architecture};
    CompilerFlags flags = flags_combine(planner->arena, &job->flags, &added);
    planner->tries++;
    planner->blocker = blocker;
    planner->fixed = flags.macros;
    planner->found = (StringList){0};
    planner->detour = NULL;
    Preprocessed result =
        preprocess(planner->arena, planner->preprocessor,
                   &(PreprocessorRun){job->path, job->repository, flags.macros,
                                      flags.architecture ? flags.architecture : default_architecture, blocker,
                                      probe, planner});
    for (size_t i = 0; result.files.count != planner->base.files.count && i < result.files.count; i++)
        if (!string_list_contains(&planner->files, result.files.items[i]))
            VECTOR_PUSH(planner->arena, planner->files, result.files.items[i]);
    return result;
}

static bool is_taken(const Preprocessed *preprocessed, const Directive *branch)
{
    return map_get_pair(&preprocessed->taken, branch, NULL);
}

// A wait alone, as under #ifdef DEBUG, is not worth a parse.
static bool is_at_stake(const VariantPlanner *planner, SourceIndex *index, const Token *token)
{
    if (token->kind != TOKEN_NAME)
        return token_is_triple(token, "<") && !token_is(token + 3, "<");
    CodeTraits traits = traits_of_name(token->text, token->length);
    if (traits == DOES_WAIT)
        return memmem(token->text, token->length, "Memcpy", strlen("Memcpy"));
    if (!traits && token_is_any(token + 1, "( <"))
        traits = index_traits_of_call(index, planner->path, name_hash(token->text, token->length)) &
                 ~(DOES_LAUNCH | DOES_CREATE);
    return (traits & (DOES_DEVICE | DOES_OVERLAP | DOES_LAUNCH)) || token_is(token, "sync");
}

// Functions end with a brace in the margin.
static DisabledBranch with_functions_around(const char *path, const TokenList *code, const Directive *branch)
{
    DisabledBranch found = {.branch = branch, .functions = {.path = path, .line = 1, .end_line = UINT32_MAX}};
    for (const Token *token = code->items + 1; token->kind != TOKEN_END; token++) {
        if (token->column != 1 || !token_is(token, "}"))
            continue;
        if (token->line >= branch->last_line) {
            found.functions.end_line = token->line;
            break;
        }
        found.holds_functions = token->line > branch->word->line;
        found.functions.line = found.holds_functions ? found.functions.line : token->line + 1;
    }
    return found;
}

// Past the bound, the file is a table of configurations that a few more would not cover.
static void add_branch(VariantPlanner *planner, DisabledBranches *branches, const Directive *branch,
                       const TokenList *code)
{
    FOR_EACH (known, *branches)
        if (known->branch == branch)
            return;
    if (branches->count < MOST_BRANCHES)
        VECTOR_PUSH(planner->arena, *branches,
                    code ? with_functions_around(planner->path, code, branch)
                         : (DisabledBranch){.branch = branch});
}

// The innermost branch around each piece of CUDA code.
static DisabledBranches branches_at_stake(VariantPlanner *planner)
{
    Project *project = planner->preprocessor->project;
    SourceIndex *index = project_index(project, planner->job->repository);
    const Directives *directives =
        directives_of(planner->preprocessor, planner->job->repository, planner->path);
    DisabledBranches branches = {0};
    SourceText text = {0};
    const char *error = NULL;
    if (!file_source_read(project->settings->files, planner->arena, planner->path, &text, &error))
        return branches;
    TokenList code = tokens_read(planner->arena, text.bytes, text.size).code;
    const Token *token = code.items + 1;
    const Directive *inside = NULL;
    FOR_EACH (directive, *directives) {
        for (; token->kind != TOKEN_END && token->line < directive->word->line; token++)
            if (inside && !(branches.count && VECTOR_LAST(branches).branch == inside) &&
                is_at_stake(planner, index, token))
                add_branch(planner, &branches, inside, &code);
        inside = directive->kind <= DIRECTIVE_ELSE && directive->next ? directive : directive->around;
        const Token *body = directive->kind == DIRECTIVE_DEFINE ? token_macro_body(directive->word) : NULL;
        for (; inside && body && body->kind != TOKEN_END; body++)
            if (is_at_stake(planner, index, body))
                add_branch(planner, &branches, inside, NULL);
    }
    return branches;
}

// Clang may know better, from a system header's macros.
static bool was_parsed(const VariantPlanner *planner, const Directive *branch)
{
    FOR_EACH (site, planner->job->result.sites)
        if (site->outcome != OUTCOME_DISABLED && site->outcome != OUTCOME_UNUSED &&
            site->location.line > branch->word->line && site->location.line < branch->last_line &&
            text_equal(site->location.path, planner->path))
            return true;
    return is_taken(&planner->base, branch);
}

// An architecture that the user names is the one that they care about. What each gives with the unit's own
// macros is worked out once.
static const char *architecture_that_enables(VariantPlanner *planner, StringList macros,
                                             const Directive *branch)
{
    bool needs_macros = branch->around && !is_taken(&planner->base, branch->around);
    for (size_t i = 0; !planner->job->flags.architecture && i < COUNT_OF(architectures); i++) {
        Preprocessed *known = needs_macros ? &(Preprocessed){0} : &planner->by_architecture[i];
        if (!known->files.count)
            *known = try_variant(planner,
                                 &(Variant){.macros = needs_macros ? macros : (StringList){0},
                                            .architecture = architectures[i]},
                                 NULL);
        if (is_taken(known, branch) && known->error_count <= planner->base.error_count)
            return architectures[i];
    }
    return NULL;
}

// Opens the branches around this one from the outside in.
static bool extend(VariantPlanner *planner, Variant *variant, Preprocessed *state, const Directive *branch)
{
    for (int step = 0; !is_taken(state, branch); step++) {
        const Directive *blocker = branch;
        while (blocker->around && !is_taken(state, blocker->around))
            blocker = blocker->around;
        if (step == DEEPEST_BRANCH || planner->tries >= MOST_TRIES)
            return false;
        const char *architecture =
            variant->architecture ? NULL : architecture_that_enables(planner, variant->macros, blocker);
        if (architecture) {
            variant->architecture = architecture;
        } else {
            try_variant(planner, variant, blocker);
            if (!planner->found.count && planner->detour)
                try_variant(planner, variant, planner->detour);
            if (!planner->found.count)
                return false;
            variant->macros = flags_combine(planner->arena, &(CompilerFlags){.macros = variant->macros},
                                            &(CompilerFlags){.macros = planner->found})
                                  .macros;
        }
        *state = try_variant(planner, variant, NULL);
    }
    return state->error_count <= planner->base.error_count;
}

// Takes each branch that goes with those before it. One that fails on its own can never be had.
static Variant next_variant(VariantPlanner *planner, DisabledBranches branches)
{
    Variant variant = {0};
    Preprocessed state = planner->base;
    VECTOR(const Directive *) held = {0};
    FOR_EACH (candidate, branches) {
        Variant wider = variant;
        Preprocessed wider_state = state;
        bool fits = !candidate->is_settled && extend(planner, &wider, &wider_state, candidate->branch);
        FOR_EACH (branch, held)
            fits = fits && is_taken(&wider_state, *branch);
        candidate->is_settled |= fits || !held.count;
        if (!fits)
            continue;
        variant = wider;
        state = wider_state;
        VECTOR_PUSH(planner->arena, held, candidate->branch);
        VECTOR_PUSH(planner->arena, variant.focus, candidate->functions);
        if (!candidate->holds_functions)
            VECTOR_PUSH(planner->arena, variant.fragile, candidate->functions);
    }
    words_sort(&variant.macros);
    return variant;
}

static void record_variants(Record *record, Variants *variants)
{
    RECORD_VECTOR(record, *variants);
    FOR_EACH (variant, *variants) {
        record_strings(record, &variant->macros);
        record_optional_string(record, &variant->architecture);
        record_locations(record, &variant->focus);
        record_locations(record, &variant->fragile);
    }
}

static Variants plan_variants(VariantPlanner *planner)
{
    Variants variants = {0};
    DisabledBranches branches = branches_at_stake(planner);
    if (branches.count)
        planner->base = try_variant(planner, &(Variant){0}, NULL);
    FOR_EACH (candidate, branches)
        candidate->is_settled = was_parsed(planner, candidate->branch);
    while (variants.count < MOST_VARIANTS) {
        Variant variant = next_variant(planner, branches);
        if (!variant.focus.count)
            break;
        VECTOR_PUSH(planner->arena, variants, variant);
    }
    return variants;
}

Variants variants_for_disabled_code(Preprocessor *preprocessor, Job *job, const char *path)
{
    Project *project = preprocessor->project;
    Variants variants = {0};
    if (!source_scan(project, path)->has_conditions)
        return variants;
    CacheKey key = module_key(project, job);
    Record question = {.written = key.question, .root = job->repository}, stored;
    record_string(&question, &path);
    key.question = question.written;
    if (cache_get(&project->cache, &key, &stored)) {
        record_variants(&stored, &variants);
        if (!stored.is_damaged)
            return variants;
    }
    struct timespec started;
    clock_gettime(CLOCK_REALTIME_COARSE, &started);
    VariantPlanner planner = {
        .arena = arena_create(), .preprocessor = preprocessor, .job = job, .path = path};
    FOR_EACH (file, job->result.user_files)
        VECTOR_PUSH(planner.arena, planner.files, *file);
    VECTOR_PUSH(planner.arena, planner.files, engine_path(planner.arena));
    Variants planned = plan_variants(&planner);
    Record writer = {.written = {.arena = planner.arena}, .root = job->repository};
    record_variants(&writer, &planned);
    cache_put(&project->cache, &key, writer.written, &(Dependencies){.paths = planner.files}, started);
    stored = record_reader(project->arena, writer.written.bytes, writer.written.length);
    stored.root = job->repository;
    record_variants(&stored, &variants);
    arena_destroy(planner.arena);
    return variants;
}

bool is_enabled_alone(Preprocessor *preprocessor, const Job *job, unsigned line)
{
    const Directive *branch = NULL;
    FOR_EACH (directive, *directives_of(preprocessor, job->repository, job->path))
        if (directive->kind <= DIRECTIVE_ELSE && directive->word->line < line && line < directive->last_line)
            branch = directive;
    VariantPlanner planner = {.arena = arena_create(), .preprocessor = preprocessor, .job = job};
    Preprocessed alone = try_variant(&planner, &(Variant){0}, NULL);
    bool is_enabled = !branch || is_taken(&alone, branch);
    arena_destroy(planner.arena);
    return is_enabled;
}

// Where __CUDA_ARCH__ is a value in code or in a macro, the branches do not show all that it changes.
static bool uses_architecture_as_value(Project *project, const Job *job)
{
    FOR_EACH (path, job->result.user_files)
        if (source_scan(project, *path)->computes_with_architecture)
            return true;
    return false;
}

Variants variants_for_architectures(Preprocessor *preprocessor, const Job *job)
{
    Project *project = preprocessor->project;
    Variants variants = {0};
    if (job->flags.architectures.count < 2)
        return variants;
    VariantPlanner planner = {.arena = arena_create(), .preprocessor = preprocessor, .job = job};
    bool differ_anyway = uses_architecture_as_value(project, job);
    uint64_t signatures[MOST_VARIANTS + 1];
    signatures[0] = try_variant(&planner, &(Variant){0}, NULL).signature;
    FOR_EACH (architecture, job->flags.architectures) {
        Variant variant = {.architecture = *architecture};
        uint64_t signature = try_variant(&planner, &variant, NULL).signature;
        bool is_new = !text_equal(*architecture, job->flags.architecture) && variants.count < MOST_VARIANTS;
        for (size_t i = 0; i <= variants.count && !differ_anyway; i++)
            is_new = is_new && signatures[i] != signature;
        if (is_new) {
            VECTOR_PUSH(project->arena, variants, variant);
            signatures[variants.count] = signature;
        }
    }
    arena_destroy(planner.arena);
    return variants;
}

const char *variant_describe(Arena *arena, const Variant *variant)
{
    Text text = {.arena = arena};
    FOR_EACH (macro, variant->macros)
        text_append(&text, "%s%s", text.length ? " " : "", *macro);
    if (variant->architecture)
        text_append(&text, "%s-arch=%s", text.length ? " " : "", variant->architecture);
    return text.bytes;
}
