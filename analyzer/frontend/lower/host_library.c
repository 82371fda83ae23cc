// Library classes are opaque: their methods stay calls.
#include "frontend/lower/host_library.h"

void host_library_adjust_layout(Lowering *lowering, Layout *layout)
{
    (void)lowering, (void)layout;
}

bool host_library_call(Lowering *lowering, Call *call, Operand *result)
{
    (void)lowering, (void)call, (void)result;
    return false;
}

void host_library_destroy(Lowering *lowering, Operand object, const Location *location)
{
    (void)lowering, (void)object, (void)location;
}

bool host_library_range(Lowering *lowering, Operand container, Register *first, Register *count)
{
    (void)lowering, (void)container, (void)first, (void)count;
    return false;
}
