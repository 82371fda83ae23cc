// Where lowering asks how a library's containers and smart pointers hold their memory.
#ifndef TPCHECK_FRONTEND_LOWER_HOST_LIBRARY_H
#define TPCHECK_FRONTEND_LOWER_HOST_LIBRARY_H

#include "frontend/lower/lowering.h"

// May turn a library class, such as an iterator, into a scalar pointer with an element.
void host_library_adjust_layout(Lowering *lowering, Layout *layout);

// Returns false, having emitted nothing, when the call stays a call.
bool host_library_call(Lowering *lowering, Call *call, Operand *result);

void host_library_destroy(Lowering *lowering, Operand object, const Location *location);

// The first element and the number of elements of a container that a range `for` walks.
bool host_library_range(Lowering *lowering, Operand container, Register *first, Register *count);

#endif
