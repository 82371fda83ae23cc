// When the addresses of two blocks' accesses meet.
#ifndef TPCHECK_ANALYSIS_KERNEL_ENCODE_ADDRESS_H
#define TPCHECK_ANALYSIS_KERNEL_ENCODE_ADDRESS_H

#include "analysis/kernel/solver/term.h"

typedef struct {
    const Term *address;
    int64_t size;
    bool is_atomic;
} AddressRange;

// The condition under which they overlap, presuming that each unknown stride covers the extent beneath it
// and that places which data decides are the block's own.
const Term *footprints_meet(Arena *arena, Terms *terms, AddressRange write, AddressRange read);

#endif
