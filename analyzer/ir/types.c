// Arithmetic on the IR's scalar types.
#include "ir/types.h"

int64_t scalar_wrap(Scalar type, int64_t number)
{
    if (type.kind == SCALAR_BOOL)
        return number != 0;
    if (type.kind != SCALAR_INTEGER || type.size == 0 || type.size >= 8)
        return number;
    int64_t range = (int64_t)1 << (type.size * 8);
    int64_t low = number & (range - 1);
    return !type.is_unsigned && low >= range / 2 ? low - range : low;
}
