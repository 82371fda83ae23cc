// Code often gets `std::function` through a library's header that is missing here, or has a stand-in. Telling
// that from the tokens spares a parse, and gives the real class where repair would make one up.
#include "frontend/standard_names.h"

#include <string.h>

#include "frontend/header_layers.h"

static const struct {
    const char *header, *names;
} homes[] = {
    {"algorithm", "sort stable_sort transform find_if any_of all_of max_element min_element"},
    {"array", "array"},
    {"functional", "function"},
    {"iostream", "cout cerr"},
    {"map", "map"},
    {"memory", "shared_ptr unique_ptr make_shared make_unique"},
    {"mutex", "mutex lock_guard unique_lock call_once"},
    {"numeric", "iota accumulate"},
    {"optional", "optional nullopt"},
    {"random", "mt19937 default_random_engine uniform_real_distribution"},
    {"set", "set"},
    {"sstream", "stringstream ostringstream"},
    {"tuple", "tuple make_tuple tie"},
    {"unordered_map", "unordered_map"},
    {"unordered_set", "unordered_set"},
    {"variant", "variant"},
    {"vector", "vector"},
};

typedef uint32_t HomeSet;
_Static_assert(COUNT_OF(homes) <= 32, "each needs a bit");

static HomeSet home_of(const Token *name)
{
    for (size_t i = 0; i < COUNT_OF(homes); i++)
        if (token_is_any(name, homes[i].names))
            return (HomeSet)1 << i;
    return 0;
}

// Code for NVRTC may define a part of the library itself.
static HomeSet defined_in(const Token *opener)
{
    HomeSet defined = 0;
    for (const Token *at = opener, *closer = token_closer(opener); at < closer; at++)
        if (token_is_any(at, "struct class") && !token_is(at + 2, "<"))
            defined |= home_of(at + 1);
    return defined;
}

void standard_names_include(Includes *includes)
{
    HomeSet used = 0, defined = 0;
    FOR_EACH (source, includes->sources->list)
        FOR_EACH (token, (*source)->tokens.code) {
            if (token->length != strlen("std") || !token_is(token, "std"))
                continue;
            if (token_is(token + 1, "{"))
                defined |= defined_in(token + 1);
            else if (token_is(token + 1, "::") &&
                     !(token_is(token - 1, "::") && token[-2].kind == TOKEN_NAME))
                used |= home_of(token + 2);
        }
    // A setting that no include follows reaches no header.
    includes->pending_macros.count = 0;
    for (size_t i = 0; i < COUNT_OF(homes); i++)
        if ((used & ~defined) >> i & 1)
            header_layers_add(includes, homes[i].header, false);
}
