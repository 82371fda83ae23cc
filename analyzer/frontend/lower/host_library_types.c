// Classifies the types of streams, events, tensors, and Thrust's policies and iterators.
#include "frontend/lower/host_library.h"

HostType host_library_argument_type(Lowering *lowering, const Call *call, size_t index)
{
    (void)lowering;
    return call->written.items[index]->is_unknown ? HOST_TYPE_UNKNOWN : HOST_TYPE_OTHER;
}

void host_library_enter(Lowering *lowering, CursorList children)
{
    (void)lowering;
    (void)children;
}
