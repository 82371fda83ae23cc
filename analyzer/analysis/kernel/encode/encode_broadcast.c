// A value that one thread hands to its block through shared memory: whoever stored it reads the same back.
#include "analysis/kernel/encode/encoder.h"

// Notes the first load of each value, and the one write to each address; the encoder stands for several.
static void scan_accesses(Encoder *encoder)
{
    Map *accesses = encoder->shared_accesses = ARENA_NEW(encoder->arena, Map);
    FOR_EACH (block, encoder->launch->graph->blocks)
        FOR_EACH (each, (*block)->effects) {
            const Effect *effect = *each;
            if (!effect_is_access(effect) || effect_space(effect) != SPACE_SHARED)
                continue;
            bool is_load = effect->kind == EFFECT_LOAD;
            void **known =
                map_pair_slot(encoder->arena, accesses, is_load ? effect->result : effect->operands[0],
                              is_load ? NULL : encoder);
            if (!*known)
                *known = (void *)effect;
            else if (!is_load)
                *known = encoder;
        }
}

void encode_broadcast(Encoder *encoder, const Moment *moment, const Value *load, const Term *content)
{
    const Value *address = load->operands[0];
    if (moment->thread > THREAD_SECOND || encoder->launch->uniformity->values[address->id] || address->loop)
        return;
    if (!encoder->shared_accesses)
        scan_accesses(encoder);
    const Effect *read = map_get_pair(encoder->shared_accesses, load, NULL);
    const void *written = map_get_pair(encoder->shared_accesses, address, encoder);
    const Effect *store = written == encoder ? NULL : written;
    if (!read || !store || store->kind != EFFECT_STORE || store->id > read->id ||
        !loop_contains(store->block->loop, load->loop) || value_is_constant(store->operands[1], NULL))
        return;
    Terms *terms = encoder->terms;
    const Term *agrees = term_equal(terms, content, encode_integer(encoder, moment, store->operands[1]));
    // Only the way within this trip counts: that to the trip itself would ask about the trip before, without
    // end.
    const Term *stores = term_boolean(terms, true);
    for (const Block *block = store->block; block && !(block->loop && block->loop->header == block);
         block = block->dominator)
        stores = term_and(terms, stores, encode_step(encoder, moment, block));
    const Term *fact = term_or(terms, term_not(terms, stores), agrees);
    if (fact->kind != TERM_BOOLEAN)
        VECTOR_PUSH(encoder->arena, encoder->facts, fact);
}
