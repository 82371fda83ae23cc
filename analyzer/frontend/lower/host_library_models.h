// The models that stand for library classes: a pointer at the start of the object, and for some a second
// word.
#ifndef TPCHECK_FRONTEND_LOWER_HOST_LIBRARY_MODELS_H
#define TPCHECK_FRONTEND_LOWER_HOST_LIBRARY_MODELS_H

#include "cuda/host_calls.h"
#include "frontend/lower/lowering.h"
#include "ir/host_types.h"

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
    MODEL_FUNCTION,      // the pointer is a closure
    MODEL_POLICY,        // the pointer is a stream
    MODEL_STREAM,        // the same
    MODEL_STREAM_BUFFER, // RMM's; the second word is the number of elements, the third the stream
    MODEL_TENSOR,
    MODEL_PLACE, // a device or a tensor's options: one byte, as PLACE_CPU and its kin
} LibraryModel;

#define PLACE_SCALAR ((Scalar){SCALAR_INTEGER, 1, false})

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

// The first call of CUDA with this action that a declaration mentions, or NULL.
const HostCall *find_cuda_call(CXCursor declaration, HostAction action);

// The names are separated by spaces.
bool is_one_of(const char *name, const char *names);
bool is_method(const ModelCall *use, const char *names);

// What a pointer, an iterator, a container or a smart pointer points to.
Register pointer_within(Lowering *lowering, Operand operand, const Location *location);

// Sets the result from an address, as its type asks: a reference, a pointer or an iterator.
bool yield_address(ModelCall *use, Register address);
bool yield_value(ModelCall *use, Register value);

// Whether the call's parameter at this index, counted after the object, takes its argument over.
bool takes_over(const ModelCall *use, size_t index);
void forget_ownership(Lowering *lowering, Operand object);

// host_library_arguments.c
void unwrap_arguments(Lowering *lowering, Call *call, const HostCall *row);
Operand pass_fields(Lowering *lowering, Call *call, const HostCall *row);

// host_library_containers.c
bool lower_container_call(ModelCall *use);
bool container_range(Lowering *lowering, Operand container, Register *first, Register *count);
void construct_container(Lowering *lowering, Operand container, Register count, const Location *location);
void release_container(Lowering *lowering, Operand container, const Location *location);

// host_library_pointers.c
bool compare_pointers(ModelCall *use, Register left);
bool lower_iterator_call(ModelCall *use);
bool lower_function_object_call(ModelCall *use);
bool own_container_range(Lowering *lowering, Operand container, Register *first, Register *count);
bool lower_for_each(ModelCall *use);
bool lower_owner_call(ModelCall *use);
bool lower_make_owner(ModelCall *use);
void release_owner(Lowering *lowering, Operand owner, const Location *location);

// host_library_types.c
HostType host_type_of(Lowering *lowering, const Layout *layout);
bool is_stream_handle(Lowering *lowering, const Layout *layout);
bool policy_holds_stream(Lowering *lowering, const Layout *layout);
bool is_default_policy(const Layout *layout);

// host_library_offers.c. Without a stream, its value is unknown. The text names it there, or is NULL.
void offer_stream(Lowering *lowering, Register stream, StreamSource source, const char *text,
                  const Location *location);

// host_library_streams.c
typedef struct {
    RegisterList values;
    VECTOR(Passing) passing;
} HostArguments;
void add_host_argument(Lowering *lowering, HostArguments *arguments, Register value, Passing passing);
Register emit_host_call(Lowering *lowering, const char *name, Scalar result, const HostArguments *arguments,
                        const Location *location);
Register current_stream(Lowering *lowering);
bool lower_stream_function(ModelCall *use);
bool lower_stream_call(ModelCall *use);
bool lower_buffer_call(ModelCall *use);
void release_stream_object(Lowering *lowering, Operand object, const Location *location);
void pass_stream_object(Lowering *lowering, const Call *call);

// host_library_tensors.c
bool lower_tensor_call(ModelCall *use);
void offer_current_stream(Lowering *lowering, const Location *location);
void mark_tensor(Lowering *lowering, const char *mark, Operand tensor, const Location *location);

#endif
