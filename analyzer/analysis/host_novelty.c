// Walks the calls of each instantiation, and remembers what they came to. No function is walked twice.
#include "analysis/host_novelty.h"

#include "support/map.h"

enum { ALWAYS_NOVEL = 8 };

struct HostNovelty {
    Arena *arena;
    int *instance_counts; // these two are indexed by Function.index
    bool *is_walked;
    Map bodies; // by their places, to the signatures that each has had
};

HostNovelty *host_novelty_create(Arena *arena, const Module *module)
{
    HostNovelty novelty = {.arena = arena,
                           .instance_counts = ARENA_ARRAY(arena, int, module->functions.count),
                           .is_walked = ARENA_ARRAY(arena, bool, module->functions.count)};
    return arena_copy(arena, &novelty, sizeof novelty);
}

// Another arm of an `if constexpr` has its calls on other lines.
static uint64_t signature_of(const Function *function)
{
    uint64_t signature = 0;
    FOR_EACH (instruction, function->instructions) {
        bool counts =
            instruction->opcode == CODE_LAUNCH ||
            (instruction->opcode == CODE_CALL && (instruction->function || instruction->callee->uses_cuda));
        if (counts && instruction->location)
            signature = signature * 31 + instruction->location->line;
    }
    return signature;
}

static bool has_new_body(HostNovelty *novelty, const Function *function)
{
    void **signatures = map_location_slot(novelty->arena, &novelty->bodies, function->location);
    *signatures = *signatures ? *signatures : ARENA_NEW(novelty->arena, Map);
    uint64_t signature = signature_of(function);
    void **seen = map_slot(novelty->arena, *signatures, &signature, sizeof signature);
    bool is_new = !*seen;
    *seen = novelty;
    return is_new;
}

Novelty host_novelty_of(HostNovelty *novelty, const Function *function, bool *is_covered)
{
    if (!function->pattern)
        return BRINGS_CODE;
    bool has_new_kernel = false;
    bool is_novel = novelty->instance_counts[function->pattern->index]++ < ALWAYS_NOVEL;
    VECTOR(const Function *) reached = {0};
    VECTOR_PUSH(novelty->arena, reached, function);
    for (size_t i = 0; i < reached.count; i++) {
        const Function *caller = reached.items[i];
        is_novel |= has_new_body(novelty, caller);
        FOR_EACH (instruction, caller->instructions) {
            const Function *callee = instruction->function;
            if (!callee || novelty->is_walked[callee->index])
                continue;
            novelty->is_walked[callee->index] = true;
            if (callee->is_kernel)
                has_new_kernel |= !callee->is_alike;
            else
                VECTOR_PUSH(novelty->arena, reached, callee);
        }
    }
    for (size_t i = 0; !is_novel && i < reached.count; i++)
        is_covered[reached.items[i]->index] = true;
    return is_novel ? BRINGS_CODE : has_new_kernel ? BRINGS_KERNELS : BRINGS_NOTHING;
}
