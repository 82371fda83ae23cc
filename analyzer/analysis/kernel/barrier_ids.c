// Reading a named barrier's id off lowered code.
#include "analysis/kernel/barrier_ids.h"

enum { DEEPEST_ID = 4 };

// What a local is set to, if that happens once and its address serves for nothing else; or NO_REGISTER.
static Register only_value(const Function *function, const Variable *local)
{
    Register value = NO_REGISTER;
    FOR_EACH (user, function->instructions)
        for (int i = 0; i < user->operand_count; i++) {
            if (function->instructions.items[user->operands[i]].variable != local ||
                user->opcode == CODE_LOAD)
                continue;
            if (user->opcode != CODE_STORE || i || value != NO_REGISTER)
                return NO_REGISTER;
            value = user->operands[1];
        }
    return value;
}

static bool read_number(const Function *function, Register value, int depth, int64_t *number)
{
    if (value == NO_REGISTER || depth == DEEPEST_ID)
        return false;
    const Instruction *source = &function->instructions.items[value];
    if (source->opcode == CODE_LOAD) {
        const Variable *variable = function->instructions.items[source->operands[0]].variable;
        return variable && variable->storage == STORAGE_LOCAL && variable->is_scalar &&
               read_number(function, only_value(function, variable), depth + 1, number);
    }
    *number = (int32_t)source->number;
    if (source->opcode != CODE_COMPUTE || source->operation != OP_ADD)
        return source->opcode == CODE_COMPUTE && source->operation == OP_CONSTANT;
    int64_t addend = 0;
    bool is_known = read_number(function, source->operands[0], depth + 1, number) &&
                    read_number(function, source->operands[1], depth + 1, &addend);
    *number += addend;
    return is_known;
}

WrongBarrierIdList find_wrong_barrier_ids(Arena *arena, const Module *module)
{
    WrongBarrierIdList found = {0};
    FOR_EACH (each, module->functions) {
        // In an instantiation, an arm that is not taken may well compute an id that is out of range.
        const Function *function = *each, *outermost = function;
        while (outermost->enclosing)
            outermost = outermost->enclosing;
        if (outermost->pattern || outermost->variant_of || function->is_only_for_arms ||
            function->is_imported)
            continue;
        FOR_EACH (instruction, function->instructions) {
            int64_t id = 0;
            if (instruction->opcode == CODE_SYNC && instruction->sync.kind == SYNC_NAMED &&
                instruction->location && read_number(function, instruction->operands[SYNC_OBJECT], 0, &id) &&
                (id < 0 || id >= NAMED_BARRIERS))
                VECTOR_PUSH(arena, found, (WrongBarrierId){function, instruction, id});
        }
    }
    return found;
}
