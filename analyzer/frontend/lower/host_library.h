// Where lowering asks how a library's containers and smart pointers hold their memory.
#ifndef TPCHECK_FRONTEND_LOWER_HOST_LIBRARY_H
#define TPCHECK_FRONTEND_LOWER_HOST_LIBRARY_H

#include "frontend/lower/lowering.h"
#include "ir/host_types.h"

// Gives a library class the fields of its model in place of its own.
void host_library_adjust_layout(Lowering *lowering, Layout *layout);

// What an argument's type means to the host analysis.
HostType host_library_argument_type(Lowering *lowering, const Call *call, size_t index);

// At the start of a function's body, once its parameters are bound: marks the streams that it is given.
void host_library_enter(Lowering *lowering, CursorList children);

// Returns false, having emitted nothing, when the call stays a call.
bool host_library_call(Lowering *lowering, Call *call, Operand *result);

// After a call whose body is out of sight: what it may have read, shared or taken over.
void host_library_after_call(Lowering *lowering, const Call *call);

// For a member that no initializer mentions.
void host_library_construct(Lowering *lowering, Operand object);
void host_library_destroy(Lowering *lowering, Operand object, const Location *location);

// An initializer list that refers to an array.
Operand host_library_list(Lowering *lowering, Operand array, const Layout *layout);

// The first element and the number of elements of a container that a range `for` walks.
bool host_library_range(Lowering *lowering, Operand container, Register *first, Register *count);

#endif
