// What each host-side call of CUDA, Thrust, cuBLAS, ATen, libc and the STL does: whether it blocks, what it
// waits for, and what it allocates, copies, reads or writes.
#ifndef TPCHECK_CUDA_HOST_CALLS_H
#define TPCHECK_CUDA_HOST_CALLS_H

#include "support/vector.h"

typedef enum {
    MEMORY_UNKNOWN,
    MEMORY_PAGEABLE,
    MEMORY_PINNED,
    MEMORY_MANAGED,
    MEMORY_DEVICE,
    MEMORY_POOLED, // device memory from cudaMallocAsync
} MemoryKind;

// The last four are in the order of cudaMemcpyKind.
typedef enum { DIRECTION_UNKNOWN, HOST_TO_HOST, HOST_TO_DEVICE, DEVICE_TO_HOST, DEVICE_TO_DEVICE } Direction;

typedef enum {
    ACTION_NONE, // orders nothing; the roles may still say what it reads and writes
    ACTION_COPY, // asynchronous if it has a stream
    ACTION_FILL, // asynchronous if it has a stream
    ACTION_WORK, // queues work on its stream
    ACTION_CUB,  // the same, unless its first argument is null
    ACTION_LAUNCH_GRAPH,
    ACTION_ALLOCATE, // in stream order if it has a stream
    ACTION_FREE,
    ACTION_FREE_IN_ORDER,
    ACTION_REGISTER,
    ACTION_UNREGISTER,
    ACTION_REVEAL, // does nothing but show the kind of its buffer
    ACTION_CREATE_STREAM,
    ACTION_DESTROY_STREAM,
    ACTION_SET_DEVICE,
    ACTION_LAST_ERROR,
    ACTION_WAIT,  // for its stream or event, or else for the device
    ACTION_QUERY, // succeeds only if its stream or event has finished
    ACTION_RECORD,
    ACTION_ORDER, // makes its stream wait for its event
    ACTION_CALLBACK,
    ACTION_BEGIN_CAPTURE,
    ACTION_END_CAPTURE,
    ACTION_CAPTURE_MODE, // exchanges the thread's
    ACTION_CAPTURE_QUERY,
    ACTION_ALGORITHM, // Thrust: where it runs depends on its policy and iterators
    ACTION_CREATE_HANDLE,
    ACTION_BIND_STREAM,
    ACTION_POINTER_MODE,
    ACTION_HANDLE_WORK,  // queues work on the stream bound to its handle
    ACTION_TENSOR,       // runs on PyTorch's current stream, which lowering passes last
    ACTION_TENSOR_MOVE,  // the same, and waits only if it crosses between the CPU and the GPU
    ACTION_DROP_TENSOR,  // one of its references ends
    ACTION_KEEP_TENSOR,  // its memory may outlive the references in sight
    ACTION_ASK_FOR_CPU,  // the code asks whether a tensor is there, so it may well be
    ACTION_OFFER_STREAM, // shows a stream that the function has; the flags are its StreamSource
    ACTION_PASS_STREAM,  // shows the stream within an object that the call before it was given
    ACTION_THREAD,       // hands work to, or waits for, another host thread
} HostAction;

// A row gives each argument one of these letters. A final '*' repeats the letter before it.
typedef enum {
    ROLE_IGNORED = '-',
    ROLE_DESTINATION = 'd',
    ROLE_SOURCE = 's',
    ROLE_BYTES = 'n',
    ROLE_COUNT = 'c', // multiplies the bytes
    ROLE_ROWS = 'y',  // of a pitched copy, whose bytes are those of one row
    ROLE_DESTINATION_PITCH = 'p',
    ROLE_SOURCE_PITCH = 'u',
    ROLE_STRIDE = 'i', // in elements, on the host's side
    ROLE_OFFSET = 'x', // in bytes, into a symbol
    ROLE_DIRECTION = 'k',
    ROLE_STREAM = 'q',
    ROLE_TYPED_STREAM = 'Q', // the stream is whichever argument has that type
    ROLE_EVENT = 'e',
    ROLE_HANDLE = 'h',
    ROLE_FLAGS = 'f',
    ROLE_CREATED = 'o', // receives what the call creates; without it, that is the result
    ROLE_BUFFER = 'b',  // what is freed, registered or handed to a callback
    ROLE_READ = 'r',
    ROLE_WRITTEN = 'w',
    ROLE_DEVICE_READ = 'R', // by the work that the call queues
    ROLE_DEVICE_WRITTEN = 'W',
    ROLE_END = 'z',  // the end of the range that the previous argument starts
    ROLE_TEXT = 't', // read if it is a string
} ArgumentRole;

// A value that a call takes inside a structure or an array. Lowering loads these and passes them after the
// arguments.
typedef struct {
    ArgumentRole role; // zero ends a list
    int argument, offset, size;
} HostField;

typedef enum { BLOCKS_NEVER, BLOCKS_SOMETIMES, BLOCKS_ALWAYS } Blocking;

typedef enum {
    WAITS_FOR_NOTHING,
    WAITS_FOR_STREAM,
    WAITS_FOR_EVENT,
    WAITS_FOR_DEFAULT_STREAM, // and so, in legacy mode, for every blocking stream
    WAITS_FOR_DEVICE,
} WaitScope;

typedef enum { EVIDENCE_DOCUMENTED, EVIDENCE_SOURCE, EVIDENCE_OBSERVED, EVIDENCE_PRESUMED } BehaviourSource;

// How a group of calls treats the host.
typedef struct {
    Blocking blocking;
    WaitScope scope;
    BehaviourSource evidence;
    bool breaks_capture;     // CUDA rejects it during a capture that is not relaxed
    bool is_never_captured;  // CUDA rejects it on a capturing stream, in any mode
    const char *detail;      // whole sentences; NULL for libc and the STL
    const char *alternative; // what to do instead, starting with a verb; or NULL
} Behaviour;

typedef struct {
    // Separated by spaces. Within a name, "{a,b}" stands for each choice, '?' for a space, and a final '*'
    // for any ending.
    const char *names;
    HostAction action;
    const char *roles;
    const Behaviour *behaviour;
    MemoryKind memory;          // what it allocates or frees
    Direction direction;        // of a copy that has no ROLE_DIRECTION
    const HostField *fields;    // or NULL
    const Behaviour *long_form; // of an algorithm's overloads with five arguments or more; or NULL
    bool is_non_blocking;       // the stream that it creates
} HostCall;

typedef struct {
    const char *title;
    const HostCall *calls; // ends with NULL names
    bool uses_cuda;
} HostLibrary;

extern const HostCall cuda_calls[], thrust_calls[], cublas_calls[], aten_calls[], rapids_calls[],
    standard_calls[];

// What lowering calls for the things that have no name in the source, and the variable that it keeps
// PyTorch's current stream in.
#define OFFERED_STREAM "<offered-stream>"
#define PASSED_STREAM "<passed-stream>"
#define TENSOR_OPERATION "<tensor-operation>"
#define DROPPED_TENSOR "<dropped-tensor>"
#define KEPT_TENSOR "<kept-tensor>"
#define CPU_TENSOR "<cpu-tensor>"
#define CUTLASS_RUN "cutlass::device::run"
#define UNKNOWN_MACRO "<unknown-macro>"
#define CURRENT_STREAM "<current stream>"
#define CURRENT_STREAM_TEXT "at::cuda::getCurrentCUDAStream()"

// Ends with a NULL title.
extern const HostLibrary host_libraries[];

// Takes a name as in Callee.name, with or without _v2, _64, _ptds and _ptsz, or HIP's name for the same call.
// NULL if there is no row.
const HostCall *host_call_named(const char *name);

// The length of a name without those suffixes.
size_t host_call_stem_length(const char *name);

// Whether the name is that of the per-thread default stream's variant.
bool host_call_is_per_thread(const char *name);

ArgumentRole host_call_role(const HostCall *call, int argument);

// The first argument with the role, or -1.
int host_call_argument(const HostCall *call, ArgumentRole role);

int host_call_field_count(const HostCall *call);

// Every name of a row, with the choices written out.
StringList host_call_names(Arena *arena, const HostCall *call);

// How a copy treats the host, by its direction and by the kind of memory on the host's side.
const Behaviour *copy_behaviour(bool is_asynchronous, Direction direction, MemoryKind memory);

// Whether it is a call of CUDA, or of a library built on it, that matters to the host analysis.
bool host_call_uses_cuda(const char *name);

// Whether the name is that of a function which returns zero for success, with or without a row.
bool host_call_returns_status(const char *name);

// Whether it is spelt like a call of the runtime or the driver, as a project's own may be too.
bool host_call_is_runtime(const char *name);

// Whether the call is known to leave unchanged what its arguments point to, const or not.
bool host_call_keeps_memory(const char *name);

#endif
