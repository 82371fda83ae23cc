// The models that stand for library classes: a pointer at the start of the object, and for some a second
// word.
#ifndef TPCHECK_FRONTEND_LOWER_HOST_LIBRARY_MODELS_H
#define TPCHECK_FRONTEND_LOWER_HOST_LIBRARY_MODELS_H

#include "cuda/host_calls.h"
#include "frontend/lower/lowering.h"

typedef enum {
    MODEL_NONE,
    MODEL_VECTOR, // owns its elements; the second word is their number, the third how many fit
    MODEL_STRING,
    MODEL_DEVICE_VECTOR,
    MODEL_VIEW,  // a span or an initializer list: the same, but it owns nothing
    MODEL_ARRAY, // holds its elements itself
    MODEL_UNIQUE,
    MODEL_SHARED, // the second word repeats the pointer for as long as there is no other owner
    MODEL_ITERATOR,
    MODEL_DEVICE_REFERENCE,
    MODEL_FUNCTION, // the pointer is a closure
    MODEL_POLICY,   // the pointer is a stream
} LibraryModel;

enum { SECOND_WORD = 8, THIRD_WORD = 16 };

// A call on a modelled object: one of its constructors or methods, or an operator that takes it first.
typedef struct {
    Lowering *lowering;
    Call *call;
    const char *method; // unqualified
    Operand object;
    LibraryModel model;
    const Operand *arguments; // those after the object
    size_t count;
    Operand result;
} ModelCall;

LibraryModel model_of(Lowering *lowering, const Layout *layout);
const Layout *template_argument(Lowering *lowering, const Layout *layout, unsigned index);

// The first call of CUDA with this action that a declaration mentions, or NULL.
const HostCall *find_cuda_call(CXCursor declaration, HostAction action);

// Whether the method is one of the names, which are separated by spaces.
bool is_method(const ModelCall *use, const char *names);

// What a pointer, an iterator, a container or a smart pointer points to.
Register pointer_within(Lowering *lowering, Operand operand, const Location *location);

// Sets the result from an address, as its type asks: a reference, a pointer or an iterator.
bool yield_address(ModelCall *use, Register address);
bool yield_value(ModelCall *use, Register value);

// Whether the call's parameter at this index, counted after the object, takes its argument over.
bool takes_over(const ModelCall *use, size_t index);
void forget_ownership(Lowering *lowering, Operand object);

// host_library_containers.c
bool lower_container_call(ModelCall *use);
bool container_range(Lowering *lowering, Operand container, Register *first, Register *count);
void construct_container(Lowering *lowering, Operand container, Register count, const Location *location);
void release_container(Lowering *lowering, Operand container, const Location *location);

// host_library_pointers.c
bool lower_iterator_call(ModelCall *use);
bool lower_function_object_call(ModelCall *use);
bool own_container_range(Lowering *lowering, Operand container, Register *first, Register *count);
bool lower_for_each(ModelCall *use);
bool lower_owner_call(ModelCall *use);
bool lower_make_owner(ModelCall *use);
void release_owner(Lowering *lowering, Operand owner, const Location *location);

#endif
