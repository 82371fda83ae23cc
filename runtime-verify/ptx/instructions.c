// What a PTX instruction does, as far as the probes care.
#include "runtime-verify/ptx/instructions.h"

#include <stdlib.h>
#include <string.h>

#include "support/text.h"

static bool has_any(const char *opcode, const char *const *parts)
{
    for (; *parts; parts++)
        if (ptx_opcode_has(opcode, *parts))
            return true;
    return false;
}

#define HAS_ANY(opcode, ...) has_any(opcode, (const char *const[]){__VA_ARGS__, NULL})

static bool is_barrier_in_block(const char *opcode)
{
    return (ptx_opcode_is(opcode, "bar") || ptx_opcode_is(opcode, "barrier")) &&
           !HAS_ANY(opcode, "warp", "cluster");
}

// A vote's result comes before the id, and its predicate after the count.
NamedBarrierOperands ptx_named_barrier_operands(Arena *arena, const PtxInstruction *statement)
{
    StringList operands = ptx_split_operands(arena, statement);
    size_t votes = ptx_opcode_has(statement->opcode, "red");
    if (operands.count < 1 + 2 * votes)
        return (NamedBarrierOperands){0};
    return (NamedBarrierOperands){operands.items[votes],
                                  operands.count > 1 + 2 * votes ? operands.items[votes + 1] : NULL};
}

bool ptx_is_block_barrier(Arena *arena, const PtxInstruction *statement)
{
    if (!is_barrier_in_block(statement->opcode) || !HAS_ANY(statement->opcode, "sync", "red"))
        return false;
    NamedBarrierOperands operands = ptx_named_barrier_operands(arena, statement);
    return text_equal(operands.id, "0") && !operands.count;
}

bool ptx_is_named_barrier(Arena *arena, const PtxInstruction *statement)
{
    return is_barrier_in_block(statement->opcode) && ptx_named_barrier_operands(arena, statement).id &&
           !ptx_is_block_barrier(arena, statement);
}

bool ptx_is_warp_intrinsic(Arena *arena, const PtxInstruction *statement)
{
    static const char *const names[] = {"vote", "match", "redux", "elect", "bar.warp"};
    if (!ptx_opcode_has(statement->opcode, "sync"))
        return false;
    if (ptx_opcode_is(statement->opcode, "shfl"))
        return ptx_split_operands(arena, statement).count == 5;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (ptx_opcode_is(statement->opcode, names[i]))
            return *statement->operands != 0;
    return false;
}

bool ptx_is_mbarrier_wait(const PtxInstruction *statement)
{
    return ptx_opcode_is(statement->opcode, "mbarrier") && strchr(statement->operands, '[') &&
           HAS_ANY(statement->opcode, "try_wait", "test_wait");
}

bool ptx_is_load(const char *opcode)
{
    return ptx_opcode_is(opcode, "ld") || ptx_opcode_is(opcode, "ldu");
}

bool ptx_is_atomic(const char *opcode)
{
    return ptx_opcode_is(opcode, "atom") || ptx_opcode_is(opcode, "red");
}

bool ptx_orders_memory(const char *opcode)
{
    return ptx_opcode_is(opcode, "membar") || ptx_opcode_is(opcode, "fence") ||
           HAS_ANY(opcode, "release", "acq_rel");
}

bool ptx_is_device_fence(const char *opcode)
{
    return ptx_orders_memory(opcode) && HAS_ANY(opcode, "gl", "gpu", "sys", "cluster") &&
           !ptx_opcode_is(opcode, "mbarrier") && !ptx_opcode_is(opcode, "barrier");
}

bool ptx_is_poll(const char *opcode)
{
    return ptx_opcode_is(opcode, "atom") ||
           (ptx_is_load(opcode) && HAS_ANY(opcode, "volatile", "acquire", "relaxed"));
}

PtxAddress ptx_address(Arena *arena, const PtxFunction *function, const PtxInstruction *statement)
{
    const char *start = strchr(statement->operands, '[');
    if (!start)
        return (PtxAddress){0};
    start += 1 + strspn(start + 1, " ");
    const char *base = text_copy_bytes(arena, start, strcspn(start, " +-,]"));
    const char *rest = start + strlen(base);
    return (PtxAddress){base, strtoll(rest + strspn(rest, " +"), NULL, 0),
                        *base == '%' || map_get_text(&function->named_registers, base)};
}

bool ptx_may_access_memory(Arena *arena, const PtxFunction *function, const PtxInstruction *statement)
{
    const char *opcode = statement->opcode;
    if (!(ptx_is_load(opcode) || ptx_is_atomic(opcode) || ptx_opcode_is(opcode, "st")) ||
        HAS_ANY(opcode, "local", "param", "const", "async", "bulk"))
        return false;
    // A variable that is named without a state space may be in any.
    PtxAddress address = ptx_address(arena, function, statement);
    return address.base && (address.is_register || HAS_ANY(opcode, "global", "shared"));
}

bool ptx_may_access_global(Arena *arena, const PtxFunction *function, const PtxInstruction *statement)
{
    return !ptx_opcode_has(statement->opcode, "shared") && ptx_may_access_memory(arena, function, statement);
}

unsigned ptx_element_count(const char *opcode)
{
    return ptx_opcode_has(opcode, "v8")   ? 8
           : ptx_opcode_has(opcode, "v4") ? 4
                                          : 1 + ptx_opcode_has(opcode, "v2");
}

unsigned ptx_element_size(const char *opcode)
{
    const char *type = strrchr(opcode, '.');
    unsigned bits = type ? (unsigned)strtoul(type + strcspn(type, "0123456789"), NULL, 10) : 0;
    return bits / 8 * (text_ends_with(opcode, "x2") ? 2 : 1);
}
