// Follows each value that a kernel loads from a parameter or a variable, to see whether it becomes an
// address.
#include "runtime-verify/ptx/arguments.h"

#include <string.h>

#include "runtime-verify/ptx/instructions.h"
#include "support/text.h"

typedef struct {
    Arena *arena;
    const PtxFunction *kernel;
    Map parameters; // by name, and by each register that holds one's address
    Map bases;      // the input that a register's value is, or is an offset from
    PtxInputList inputs;
} InputSearch;

static void take_load(InputSearch *search, const PtxInstruction *statement, PtxAddress address,
                      const char *targets)
{
    const char *opcode = statement->opcode, *type = strrchr(opcode, '.');
    const PtxParameter *parameter = map_get_text(&search->parameters, address.base);
    bool is_variable =
        !address.is_register && (ptx_opcode_has(opcode, "const") || ptx_opcode_has(opcode, "global"));
    if (!type || address.offset < 0 || !(parameter ? ptx_opcode_has(opcode, "param") : is_variable))
        return;
    size_t size = ptx_element_size(opcode), offset = (size_t)address.offset;
    for (const char *next = targets; *(next += strspn(next, "{,}")); offset += size) {
        PtxInput *input = ARENA_NEW(search->arena, PtxInput);
        *input =
            (PtxInput){.variable = parameter ? NULL : address.base,
                       .parameter = parameter ? (size_t)(parameter - search->kernel->parameters.items) : 0,
                       .offset = offset,
                       .size = size,
                       .is_float = type[1] == 'f'};
        VECTOR_PUSH(search->arena, search->inputs, input);
        const char *target = text_copy_bytes(search->arena, next, strcspn(next, ",}"));
        map_put_text(search->arena, &search->bases, target, size == sizeof(void *) ? input : NULL);
        next += strlen(target);
    }
}

static void take_statement(InputSearch *search, const PtxInstruction *statement)
{
    const char *opcode = statement->opcode;
    PtxAddress address = ptx_address(search->arena, search->kernel, statement);
    bool converts = ptx_opcode_is(opcode, "cvta.to.global"), adds = ptx_opcode_is(opcode, "add");
    if (!address.base && !converts && !adds && !ptx_opcode_is(opcode, "mov"))
        return;
    StringList operands = ptx_split_operands(search->arena, statement);
    if (operands.count < 2)
        return;
    if (address.base) {
        PtxInput *used = map_get_text(&search->bases, address.base);
        if (used)
            used->is_pointer = true;
        if (ptx_is_load(opcode))
            take_load(search, statement, address, operands.items[0]);
        return;
    }
    PtxInput *base = map_get_text(&search->bases, operands.items[1]);
    PtxInput *other = adds ? map_get_text(&search->bases, VECTOR_LAST(operands)) : NULL;
    base = !base || (other && other->is_pointer) ? other : base;
    if (base && converts)
        base->is_pointer = true;
    if (base)
        map_put_text(search->arena, &search->bases, operands.items[0], base);
    void *parameter = adds ? NULL : map_get_text(&search->parameters, operands.items[1]);
    if (parameter)
        map_put_text(search->arena, &search->parameters, operands.items[0], parameter);
}

PtxInputList ptx_find_inputs(Arena *arena, const PtxFunction *kernel)
{
    InputSearch search = {.arena = arena, .kernel = kernel};
    FOR_EACH (parameter, kernel->parameters)
        map_put_text(arena, &search.parameters, parameter->name, parameter);
    FOR_EACH (statement, kernel->statements)
        take_statement(&search, statement);
    return search.inputs;
}
