// Telling from its spelling alone that a token starts a synchronizing operation or a copy.
#include "frontend/audit_names.h"

#include <string.h>

#include "frontend/repair/usage.h"

static const char *const intrinsics[SITE_KIND_COUNT] = {
    [SITE_BARRIER] = "__syncthreads __syncthreads_and __syncthreads_or __syncthreads_count __barrier_sync "
                     "__barrier_sync_count",
    [SITE_WARP] = "__syncwarp __shfl_sync __shfl_up_sync __shfl_down_sync __shfl_xor_sync __ballot_sync "
                  "__all_sync __any_sync __uni_sync __match_any_sync __match_all_sync __reduce_add_sync "
                  "__reduce_min_sync __reduce_max_sync __reduce_and_sync __reduce_or_sync __reduce_xor_sync",
    [SITE_WAIT] = "__pipeline_wait_prior cudaGridDependencySynchronize",
};

static const struct {
    const char *opcode;
    SiteKind kind;
} instructions[] = {
    {"bar.sync", SITE_BARRIER},          {"barrier.sync", SITE_BARRIER},
    {"mbarrier.try_wait", SITE_BARRIER}, {"mbarrier.test_wait", SITE_BARRIER},
    {"bar.warp.sync", SITE_WARP},        {"cp.async.wait", SITE_WAIT},
    {"cp.async.bulk.wait", SITE_WAIT},   {"griddepcontrol.wait", SITE_WAIT},
};

static bool token_holds(const Token *token, const char *part)
{
    return memmem(token->text, token->length, part, strlen(part)) != NULL;
}

static bool is_synchronizing_assembly(const Token *name, SiteKind *kind)
{
    if (!token_is_any(name, "asm __asm__"))
        return false;
    const Token *opener = name + 1 + token_is_any(name + 1, "volatile __volatile__");
    for (const Token *at = opener + 1; token_is(opener, "(") && at->kind == TOKEN_LITERAL; at++)
        for (size_t i = 0; i < COUNT_OF(instructions); i++)
            if (token_holds(at, instructions[i].opcode)) {
                *kind = instructions[i].kind;
                return true;
            }
    return false;
}

// `group.sync()` and `cg::sync(group)`.
static bool is_group_sync(const Token *name)
{
    if (!token_is(name, "sync"))
        return false;
    return use_is_member(name) ? token_is(name + 2, ")")
                               : token_is(name - 1, "::") && !token_is(name + 2, ")");
}

static bool is_copy(const Token *name)
{
    bool is_memcpy = strncmp(name->text, "cudaMemcpy", strlen("cudaMemcpy")) == 0 ||
                     strncmp(name->text, "cuMemcpy", strlen("cuMemcpy")) == 0;
    return is_memcpy && token_holds(name, "Async");
}

static bool is_declared(const Token *name)
{
    const Token *before = use_preceding(name);
    return token_is(name - 1, "define") || token_is_type_keyword(before) ||
           token_is_any(before, "cudaError_t CUresult");
}

bool token_starts_site(const Token *name, SiteKind *kind)
{
    if (name->kind != TOKEN_NAME || !strchr("_acs", name->text[0]))
        return false;
    if (is_synchronizing_assembly(name, kind))
        return true;
    if (!token_is(name + 1, "(") || is_declared(name))
        return false;
    for (*kind = 0; *kind < SITE_KIND_COUNT; ++*kind)
        if (intrinsics[*kind] && token_is_any(name, intrinsics[*kind]))
            return true;
    *kind = is_copy(name) ? SITE_COPY : SITE_BARRIER;
    return *kind == SITE_COPY || is_group_sync(name);
}

const Token *token_kernel_name(const Token *qualifier, const Token **body)
{
    const Token *name = NULL, *at = qualifier;
    for (; at->kind != TOKEN_END && !token_is_any(at, "{ ;"); at += at->kind != TOKEN_END) {
        bool is_attribute = token_is_in_capitals(at) || (at->length > 2 && strncmp(at->text, "__", 2) == 0);
        if (!name && at->kind == TOKEN_NAME && token_is(at + 1, "(") && !is_attribute)
            name = at;
        at = token_closer(at);
    }
    *body = at;
    return token_is(at, "{") ? name : NULL;
}
