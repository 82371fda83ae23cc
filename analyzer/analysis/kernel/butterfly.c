// Recognizing the steps of a reduction by shuffles.
#include "analysis/kernel/butterfly.h"

const Effect *butterfly_step(const Value *value)
{
    bool is_join = value->operation == OP_PHI && !(value->loop && value->loop->header == value->block);
    bool is_symmetric = value->operation == OP_ADD || value->operation == OP_MULTIPLY ||
                        value->operation == OP_OPAQUE ||
                        (value->operation >= OP_AND && value->operation <= OP_MAXIMUM);
    for (int i = 0; (is_join || (is_symmetric && value->operand_count == 2)) && i < value->operand_count;
         i++) {
        const Effect *effect = value->operands[i]->operation == OP_RESULT ? value->operands[i]->effect : NULL;
        if (!effect || effect->kind != EFFECT_SYNC || effect->instruction->sync.kind != SYNC_SHUFFLE_XOR)
            continue;
        bool combines = true;
        for (int other = 0; other < value->operand_count; other++)
            combines &= value->operands[other] == effect->result ||
                        value->operands[other] == effect->operands[SYNC_VALUE];
        if (combines)
            return effect;
    }
    return NULL;
}

const Effect *logical_butterfly_step(const Value *phi, const BlockList *deciders)
{
    const BlockList *branches = phi->operation == OP_PHI ? &deciders[phi->block->id] : NULL;
    if (!branches || branches->count != 2 || phi->operand_count != 2 ||
        !value_is_constant(phi->operands[0], NULL) || !value_is_constant(phi->operands[1], NULL))
        return NULL;
    for (int side = 0; side < 2; side++) {
        const Value *other = branches->items[side]->condition, *own = branches->items[!side]->condition;
        const Effect *effect =
            other->operation == OP_RESULT && other->effect->kind == EFFECT_SYNC ? other->effect : NULL;
        if (effect && effect->instruction->sync.kind == SYNC_SHUFFLE_XOR &&
            effect->operands[SYNC_VALUE] == own)
            return effect;
    }
    return NULL;
}
