// Chooses the library headers that are precompiled, and sorts them into layers that many files can share.
#include "frontend/header_layers.h"

#include <string.h>

#include "support/text.h"
#include "support/words.h"

static bool starts_with_any(const char *name, const char *const *prefixes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (text_starts_with(name, prefixes[i]))
            return true;
    return false;
}

// Whether the header is costly, stands on its own and may be included in any order. C headers are cheap,
// and leaving them out lets more files share one precompiled header.
static bool is_worth_precompiling(const char *name, bool is_toolkits)
{
    static const char *const libraries[] = {"torch/", "ATen/",    "c10/",   "pybind11/", "boost/",
                                            "Eigen/", "opencv2/", "gtest/", "rmm/"};
    static const char *const in_prelude[] = {"cuda_runtime", "cuda.h",       "device_",  "vector_",
                                             "driver_",      "builtin_",     "host_def", "math_",
                                             "crt/",         "cuda_profiler"};
    static const char *const c_wrappers[] = {"cstd",  "cstring", "cmath",  "cassert",   "cfloat", "climits",
                                             "ctime", "cctype",  "cerrno", "cinttypes", "new"};
    if (strpbrk(name, ">\\") || strstr(name, "..") || strstr(name, "GL") || strstr(name, "_interop"))
        return false;
    if (is_toolkits)
        return !starts_with_any(name, in_prelude, COUNT_OF(in_prelude));
    if (starts_with_any(name, libraries, COUNT_OF(libraries)))
        return true;
    return !name[strspn(name, "abcdefghijklmnopqrstuvwxyz_")] &&
           !starts_with_any(name, c_wrappers, COUNT_OF(c_wrappers));
}

static void add_library_header(Includes *includes, StringList *list, const char *name)
{
    static const char *const newer[] = {"bit",     "concepts",        "span",   "ranges",
                                        "numbers", "source_location", "compare"};
    for (size_t i = 0; i < COUNT_OF(newer); i++)
        includes->wants_newer_standard |= text_equal(name, newer[i]);
    if (string_list_contains(list, name))
        return;
    VECTOR_PUSH(includes->arena, *list, name);
    FOR_EACH (pending, includes->pending_macros) {
        const Token *first = *pending + 1, *last = first;
        while (last[1].kind != TOKEN_END)
            last++;
        if (macro_definition(&includes->macros, first) == *pending)
            VECTOR_PUSH(includes->arena, includes->library_macros,
                        text_copy_bytes(includes->arena, first->text,
                                        (size_t)(last->text + last->length - first->text)));
    }
    includes->pending_macros.count = 0;
}

bool is_cutlass_header(const char *name)
{
    return text_starts_with(name, "cutlass/") || text_starts_with(name, "cute/");
}

void header_layers_add(Includes *includes, const char *name, bool is_toolkits)
{
    if (is_cutlass_header(name) && !strpbrk(name, ">\\"))
        add_library_header(includes, &includes->cutlass_headers, name);
    else if (is_worth_precompiling(name, is_toolkits))
        add_library_header(includes, &includes->library_headers, name);
}

typedef struct {
    const char *wanted_by; // the starts of the names that are worth the layer
    const char *headers;
} SharedLayer;

static const SharedLayer shared_layers[] = {
    {"thrust/ cub/cub.cuh cub/device/ rmm/",
     "cub/cub.cuh thrust/device_vector.h thrust/execution_policy.h algorithm"},
    {"ATen/ torch/ c10/cuda/", "ATen/ATen.h ATen/cuda/CUDAContext.h"},
    {"gtest/gtest.h", "gtest/gtest.h"},
    {"cooperative_groups", "cooperative_groups.h"},
    {"iostream sstream fstream", "istream ostream"},
};

static bool starts_with_listed(const char *name, const char *words)
{
    for (size_t length; (length = strcspn(words, " ")); words += length + (words[length] == ' '))
        if (strncmp(name, words, length) == 0)
            return true;
    return false;
}

// What many files have in common would else be precompiled again for each set of names. Thrust, for one,
// includes most of CUB whichever header is named.
HeaderLayers header_layers_of(Includes *includes)
{
    Arena *arena = includes->arena;
    HeaderLayers layers = {0};
    StringList own = includes->library_headers;
    words_sort(&own);
    for (size_t i = 0; includes->settings->toolkit_includes && i < COUNT_OF(shared_layers); i++) {
        HeaderLayer layer = {0};
        bool is_wanted = false;
        FOR_EACH (name, own)
            is_wanted |= starts_with_listed(*name, shared_layers[i].wanted_by);
        words_split(arena, shared_layers[i].headers, &layer.headers);
        // A project's own copy of the library must not meet the toolkit's.
        FOR_EACH (name, layer.headers)
            is_wanted = is_wanted && !includes_is_projects(includes, *name);
        if (is_wanted)
            VECTOR_PUSH(arena, layers, layer);
    }
    VECTOR_PUSH(arena, layers, (HeaderLayer){own, false});
    // CUTLASS's headers depend on their order.
    VECTOR_PUSH(arena, layers, (HeaderLayer){includes->cutlass_headers, true});
    return layers;
}

const char *header_layer_text(Includes *includes, const HeaderLayer *layer, StringList present)
{
    Arena *arena = includes->arena;
    Text text = {.arena = arena}, restore = {.arena = arena};
    // Without these, CUTLASS compiles its newer instructions as traps.
    if (layer->is_cutlass)
        text_append(&text, "%s%s", settings_architecture_macros(arena, includes->settings),
                    settings_version_macros(arena, includes->settings));
    FOR_EACH (macro, includes->library_macros) {
        int length = (int)strcspn(*macro, " \t\\/");
        text_append(&text, "#pragma push_macro(\"%.*s\")\n#define %s\n", length, *macro, *macro);
        text_append(&restore, "#pragma pop_macro(\"%.*s\")\n", length, *macro);
    }
    size_t empty_length = text.length;
    FOR_EACH (name, layer->headers)
        if (!string_list_contains(&present, *name))
            text_append(&text, "#include <%s>\n", *name);
    if (text.length == empty_length)
        return NULL;
    text_append(&text, "%s", text_string(&restore));
    return text_string(&text);
}
