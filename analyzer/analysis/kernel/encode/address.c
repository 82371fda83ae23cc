// Splitting addresses into dimensions by their unknown strides, and comparing them.
#include "analysis/kernel/encode/address.h"

// One addend of an address: a coefficient, times the sizes that are one value for the launch, times the rest.
typedef struct {
    const Term *stride, *index;
} Addend;
typedef VECTOR(Addend) AddendList;

// These walks treat a term as a tree, so a larger one is simply taken to be decided by data.
enum { HEAVIEST_INDEX = 20000 };

static const unsigned SHAPE_ROLES = 1U << SYMBOL_BLOCK_SIZE | 1U << SYMBOL_GRID_SIZE;

static AddendList split_address(Arena *arena, Terms *terms, const Term *address)
{
    AddendList addends = {0};
    const Term *one = term_constant(terms, 1);
    bool is_sum = address->kind == TERM_SUM;
    VECTOR_PUSH(arena, addends, (Addend){one, term_constant(terms, is_sum ? address->number : 0)});
    for (int i = 0; i < (is_sum ? address->count : 1); i++) {
        const Term *atom = is_sum ? address->operands[i] : address;
        Addend addend = {one, term_constant(terms, is_sum ? address->coefficients[i] : 1)};
        for (int j = 0; j < (atom->kind == TERM_PRODUCT ? atom->count : 1); j++) {
            const Term *factor = atom->kind == TERM_PRODUCT ? atom->operands[j] : atom;
            const Term **part =
                term_is_setting(factor) && factor->roles & ~SHAPE_ROLES ? &addend.stride : &addend.index;
            *part = term_multiply(terms, *part, factor);
        }
        VECTOR_PUSH(arena, addends, addend);
    }
    return addends;
}

static bool is_decided_by_data(const Term *term)
{
    if (term->kind == TERM_UNKNOWN)
        return (term->symbol.role == SYMBOL_DATA || term->symbol.role == SYMBOL_OPAQUE) &&
               !term_is_setting(term);
    bool is_decided = term_needs_data(term) && term->weight >= HEAVIEST_INDEX;
    for (int i = 0; !is_decided && term_needs_data(term) && i < term->count; i++)
        is_decided = is_decided_by_data(term->operands[i]);
    return is_decided;
}

// Computed from loaded values and nothing else that varies, as a hash or a histogram's bin is.
static bool is_only_data(const Term *term)
{
    if (term_is_setting(term) || (term->kind == TERM_UNKNOWN && term->symbol.role == SYMBOL_DATA))
        return true;
    bool is_data = term->count > 0 && term->weight < HEAVIEST_INDEX;
    for (int i = 0; is_data && i < term->count; i++)
        is_data = is_only_data(term->operands[i]);
    return is_data;
}

// `table[key[i]]` may be any element, but `row[key[i]]` is presumed to stay in its row.
static bool is_gather(AddendList addends)
{
    FOR_EACH (addend, addends)
        if (is_decided_by_data(addend->index) ? !is_only_data(addend->index)
                                              : addend->index->roles & 1U << SYMBOL_BLOCK)
            return false;
    return true;
}

static const Term *index_along(Terms *terms, AddendList addends, const Term *stride)
{
    const Term *index = term_constant(terms, 0);
    FOR_EACH (addend, addends)
        if (addend->stride == stride)
            index = term_add(terms, index, addend->index);
    return index;
}

const Term *footprints_meet(Arena *arena, Terms *terms, AddressRange write, AddressRange read)
{
    AddendList sides[] = {split_address(arena, terms, write.address),
                          split_address(arena, terms, read.address)};
    if ((is_decided_by_data(write.address) && (!write.is_atomic || !is_gather(sides[0]))) ||
        (is_decided_by_data(read.address) && !is_gather(sides[1])))
        return term_boolean(terms, false);
    const Term *meets = term_boolean(terms, true),
               *distance = term_subtract(terms, read.address, write.address);
    Map is_compared = {0};
    for (int side = 0; side < 2; side++)
        FOR_EACH (addend, sides[side]) {
            void **mark = map_pair_slot(arena, &is_compared, addend->stride, NULL);
            if (*mark || term_is_constant(addend->stride, NULL) || term_is_setting(addend->index))
                continue;
            *mark = arena;
            const Term *difference = term_subtract(terms, index_along(terms, sides[1], addend->stride),
                                                   index_along(terms, sides[0], addend->stride));
            meets = term_and(terms, meets, term_equals(terms, difference, 0));
            distance = term_subtract(terms, distance, term_multiply(terms, difference, addend->stride));
        }
    return term_and(terms, meets,
                    write.size == read.size ? term_equals(terms, distance, 0)
                                            : term_between(terms, distance, 1 - read.size, write.size - 1));
}
