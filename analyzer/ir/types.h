// The vocabulary that lowered code and flattened graphs share: scalars, operators, objects and calls.
#ifndef TPCHECK_IR_TYPES_H
#define TPCHECK_IR_TYPES_H

#include <stdint.h>

#include "ir/host_types.h"
#include "ir/semantics.h"
#include "support/location.h"
#include "support/vector.h"

typedef enum { SCALAR_VOID, SCALAR_BOOL, SCALAR_INTEGER, SCALAR_FLOAT, SCALAR_POINTER } ScalarKind;

// A value of a type that the source leaves open, such as a template parameter, is an integer.
typedef struct {
    uint8_t kind; // ScalarKind
    uint8_t size;
    bool is_unsigned;
} Scalar;

#define VOID_SCALAR ((Scalar){SCALAR_VOID, 0, false})
#define BOOL_SCALAR ((Scalar){SCALAR_BOOL, 1, true})
#define INT_SCALAR ((Scalar){SCALAR_INTEGER, 4, false})
#define UNSIGNED_SCALAR ((Scalar){SCALAR_INTEGER, 4, true})
#define LONG_SCALAR ((Scalar){SCALAR_INTEGER, 8, false})
#define POINTER_SCALAR ((Scalar){SCALAR_POINTER, 8, true})

// The number as a value of that type would hold it.
int64_t scalar_wrap(Scalar type, int64_t number);

// Addresses are integers that count bytes: `&p[i].field` is p + i * size + offset.
typedef enum {
    OP_CONSTANT,     // number
    OP_UNDEFINED,    // read before any write
    OP_PARAMETER,    // of the graph's function: number is its index, offset the field within it
    OP_SYMBOL,       // an unknown constant, identified by name: a template parameter, a float, a string
    OP_ADDRESS,      // of object
    OP_FUNCTION,     // the address of function
    OP_THREAD_INDEX, // number is the axis, here and in the next three
    OP_BLOCK_INDEX,
    OP_BLOCK_SIZE,
    OP_GRID_SIZE,
    OP_ADD, // a constant is always the second operand, and outermost: (p + i) + 8
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_REMAINDER,
    OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT,
    OP_AND,
    OP_OR,
    OP_XOR,
    OP_MINIMUM,
    OP_MAXIMUM,
    OP_EQUAL, // the other comparisons are built from these two and OP_NOT
    OP_LESS,  // number is 1 when it compares without sign
    OP_NOT,
    OP_CONVERT,      // only where the number can change: to or from a float, or to fewer than 4 bytes
    OP_SELECT,       // condition, then, else
    OP_OPAQUE,       // an unknown but pure function of its operands, identified by name and number
    OP_LOAD,         // address, version: what memory held there
    OP_VERSION,      // stands for the state of one region of memory between two writes; in code, for the time
    OP_PHI,          // one operand per predecessor of block
    OP_LOOP_EXIT,    // the operand's value when control left exited_loop
    OP_RESULT,       // what effect returned
    OP_CLUSTER_SIZE, // only in lowered code; number is the axis
    OP_OUTPUT,       // what effect wrote through its argument `number`, at `offset` from it
} Operator;

// The name of the OP_OPAQUE that leads from a shared address to its twin in the block with some rank.
#define PEER_DISTANCE "<peer>"
// The name of the one that stands for what a local holds after a store at an unknown place.
#define LOCAL_BLEND "<memory>"
// The name of the one that stands for launch attributes beyond those that are read.
#define UNREAD_ATTRIBUTE "<attribute>"
// The name of the one that stands for the blocks of a cluster along x, where the kernel does not state them.
#define CLUSTER_SIZE "<cluster size>"

// One scalar within an object.
typedef struct {
    int64_t offset;
    Scalar type;
    const char *name, *pointee; // only in a kernel's parameters: "params.rows", "const float"
} Field;
typedef VECTOR(Field) FieldList;

typedef struct {
    int64_t offset, size;
} ByteRange;

typedef enum {
    STORAGE_LOCAL,   // automatic variables, parameters and temporaries
    STORAGE_STATIC,  // host globals and static locals
    STORAGE_SHARED,  // __shared__
    STORAGE_DEVICE,  // __device__ and __constant__
    STORAGE_MANAGED, // __managed__
    STORAGE_BUILTIN, // threadIdx and its kin
} Storage;

typedef struct Variable {
    const char *name;    // NULL for a temporary
    const char *linkage; // as Function.linkage, for a global
    Location location;
    Storage storage;
    Operator builtin;         // what the fields of a STORAGE_BUILTIN variable are
    int64_t size;             // 0 when unknown
    VECTOR(ByteRange) arrays; // the parts that an index can reach
    bool is_scalar;
    bool is_extern;         // in shared memory, all such arrays start at the same byte
    bool outlives_function; // a lambda's captures, which stay readable after the function returns
    int block;              // the block of lowered code that declares a local
} Variable;

// How a function whose body is out of sight receives one argument.
typedef struct {
    bool is_address; // a pointer, a reference, or an aggregate, which is passed by its address
    bool is_written; // it points to something that is not const
    HostType kind;
    Scalar pointee;     // SCALAR_VOID unless it points to a scalar
    int64_t size;       // of what it points to; 0 when unknown
    const char *type;   // the argument's canonical type as written, before any implicit conversion
    const char *source; // the argument's text, for calls that use CUDA; otherwise NULL
} Passing;

typedef struct {
    // Qualified, without template arguments and inline namespaces: "thrust::reduce", "at::Tensor::item".
    // A member of an unknown type is ".name", and a call through an unknown pointer is "".
    const char *name;
    const char *linkage; // as Function.linkage, for a function of the project whose body is out of sight
    Passing *passing;    // per operand; a method's object comes first
    bool is_method;
    bool is_library;  // declared in a system, toolkit or stand-in header
    bool is_pure;     // equal arguments give an equal result
    bool uses_cuda;   // the table of host calls gives it work or a wait
    bool starts_copy; // on the host, it leaves a copy in flight
    bool is_indirect; // the last operand is the function or closure that is called
} Callee;

#endif
