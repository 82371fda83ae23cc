// The rows for PyTorch, RMM and RAFT. The first row that matches a name counts.
#include "cuda/host_calls.h"

static const Behaviour tensor_scalar = {
    .blocking = BLOCKS_ALWAYS,
    .scope = WAITS_FOR_STREAM,
    .evidence = EVIDENCE_SOURCE,
    .detail = "Brings a value of a CUDA tensor to the host.",
    .alternative = "keep the value in a tensor and read it in the kernel, or fetch it with a non-blocking "
                   "copy_ into pinned memory",
};

static const Behaviour tensor_answer = {
    .blocking = BLOCKS_ALWAYS,
    .scope = WAITS_FOR_STREAM,
    .evidence = EVIDENCE_PRESUMED,
    .detail = "Returns an answer about a CUDA tensor to the host.",
    .alternative = "keep the answer in a tensor, as eq() and all() do",
};

static const Behaviour tensor_download = {
    .blocking = BLOCKS_ALWAYS,
    .scope = WAITS_FOR_STREAM,
    .evidence = EVIDENCE_SOURCE,
    .detail = "Copies a CUDA tensor to the host.",
    .alternative =
        "use copy_ with non_blocking = true into a pinned tensor, and synchronize before reading it",
};

static const Behaviour tensor_size = {
    .blocking = BLOCKS_SOMETIMES,
    .scope = WAITS_FOR_STREAM,
    .evidence = EVIDENCE_SOURCE,
    .detail = "Waits when the size of its result has to be read from a tensor.",
    .alternative = "pass num_classes or output_size",
};

static const Behaviour tensor_move = {
    .blocking = BLOCKS_SOMETIMES,
    .scope = WAITS_FOR_STREAM,
    .evidence = EVIDENCE_SOURCE,
    .detail = "Waits when it moves data between the CPU and the GPU, in either direction, unless "
              "non_blocking is true.",
    .alternative = "pass non_blocking = true with a pinned CPU tensor, and synchronize before reading it",
};

static const Behaviour tensor_shape = {
    .blocking = BLOCKS_ALWAYS,
    .scope = WAITS_FOR_STREAM,
    .evidence = EVIDENCE_SOURCE,
    .detail = "The size of its result depends on the data, so the host has to read it.",
    .alternative = "keep a mask of fixed size, with where or masked_fill",
};

static const Behaviour tensor_metadata = {
    .evidence = EVIDENCE_SOURCE,
    .detail = "Reads what the host already knows about the tensor.",
};

static const Behaviour tensor_work = {
    .evidence = EVIDENCE_SOURCE,
    .detail = "Queues its work on the current stream, and leaves the result on the device.",
};

static const Behaviour torch_wait = {
    .blocking = BLOCKS_ALWAYS,
    .scope = WAITS_FOR_DEVICE,
    .evidence = EVIDENCE_SOURCE,
    .detail = "Calls cudaDeviceSynchronize. PyTorch's own sync debug mode does not report it.",
    .alternative = "wait for one stream or event",
};

static const Behaviour torch_stream_wait = {
    .blocking = BLOCKS_ALWAYS,
    .scope = WAITS_FOR_STREAM,
    .evidence = EVIDENCE_SOURCE,
    .breaks_capture = true,
    .detail = "Waits for the stream, or for the work before the event.",
    .alternative = "order the streams with an event's record and block",
};

static const Behaviour torch_query = {
    .evidence = EVIDENCE_SOURCE,
    .breaks_capture = true,
    .detail = "Returns at once. Only true proves that the work has finished.",
};

static const Behaviour torch_order = {
    .evidence = EVIDENCE_SOURCE,
    .detail = "Returns at once, and proves nothing about queued work. The pool's streams are non-blocking.",
};

static const Behaviour torch_copy = {
    .blocking = BLOCKS_ALWAYS,
    .scope = WAITS_FOR_STREAM,
    .evidence = EVIDENCE_SOURCE,
    .detail = "Queues the copy and synchronizes its stream.",
    .alternative = "use cudaMemcpyAsync with pinned host memory, and synchronize before reading it",
};

// Lowering passes the handle in place of a stream object, and an event's address as the event.
// A name that starts with a dot is a method of a type whose header is missing.
// clang-format off
const HostCall aten_calls[] = {
    {"{at::Tensor::,.}item", ACTION_TENSOR, "Q", .behaviour = &tensor_scalar},
    {"{at,torch,at::Tensor}::{equal,allclose,is_nonzero}", ACTION_TENSOR, "Q", .behaviour = &tensor_answer},
    {"{at::Tensor::,.}cpu", ACTION_TENSOR, "Q", .behaviour = &tensor_download},
    {"{at,torch}::one_hot {at,torch,at::Tensor}::repeat_interleave", ACTION_TENSOR, "Q",
     .behaviour = &tensor_size},
    {"{at::Tensor::,.}cuda", ACTION_TENSOR, "Q", .behaviour = &tensor_move},
    {"{at::Tensor::,.}{to,copy_}", ACTION_TENSOR_MOVE, "Q", .behaviour = &tensor_move},
    {"{at::,torch::,at::Tensor::,.}{nonzero,masked_select,bincount,argwhere} "
     "{at,torch}::{unique,_unique,_unique2,unique_dim,unique_consecutive}", ACTION_TENSOR, "Q",
     .behaviour = &tensor_shape},
    {"at::Tensor::{numel,size,sizes,dim,stride,strides,dtype,scalar_type,device,options,is_cuda} "
     "at::Tensor::{is_contiguous,data_ptr,view}", ACTION_NONE, "-", .behaviour = &tensor_metadata},
    {"at::Tensor::{contiguous,clone,zero_,fill_,sum,any,all,matmul,sort,cumsum,masked_fill}", ACTION_NONE, "",
     .behaviour = &tensor_work},
    {"torch::cuda::synchronize {at,c10}::cuda::device_synchronize", ACTION_WAIT, "", .behaviour = &torch_wait},
    {"{at,c10}::cuda::{CUDAStream::synchronize,stream_synchronize} c10::Stream::synchronize", ACTION_WAIT, "q",
     .behaviour = &torch_stream_wait},
    {"{at,c10}::cuda::CUDAEvent::synchronize", ACTION_WAIT, "e", .behaviour = &torch_stream_wait},
    {"{at,c10}::cuda::memcpy_and_sync", ACTION_WAIT, "----q", .behaviour = &torch_copy},
    {"c10::{cuda::CUDAStream,Stream}::query", ACTION_QUERY, "q", .behaviour = &torch_query},
    {"{at,c10}::cuda::CUDAEvent::query", ACTION_QUERY, "e", .behaviour = &torch_query},
    {"{at,c10}::cuda::CUDAEvent::record{,Once}", ACTION_RECORD, "eq", .behaviour = &torch_order},
    {"{at,c10}::cuda::CUDAEvent::block", ACTION_ORDER, "eq", .behaviour = &torch_order},
    {"c10::cuda::getStreamFromPool", ACTION_CREATE_STREAM, "", &torch_order, .is_non_blocking = true},
    {"{at,c10}::cuda::currentStreamCaptureStatus{,MayInitCtx}", ACTION_CAPTURE_QUERY, "",
     .behaviour = &torch_order},
    {0},
};
// clang-format on

static const Behaviour stream_wait = {
    .blocking = BLOCKS_ALWAYS,
    .scope = WAITS_FOR_STREAM,
    .evidence = EVIDENCE_SOURCE,
    .breaks_capture = true,
    .detail = "Calls cudaStreamSynchronize.",
    .alternative = "order the dependent work with cudaStreamWaitEvent",
};

static const Behaviour handle_wait = {
    .blocking = BLOCKS_SOMETIMES,
    .scope = WAITS_FOR_STREAM,
    .evidence = EVIDENCE_PRESUMED,
    .detail = "Waits for the stream that it is given, or else for those of the handle.",
    .alternative = "order the dependent work with cudaStreamWaitEvent",
};

static const Behaviour element_download = {
    .blocking = BLOCKS_ALWAYS,
    .scope = WAITS_FOR_STREAM,
    .evidence = EVIDENCE_SOURCE,
    .detail = "Copies one element, and synchronizes the stream.",
    .alternative = "copy all the elements at once with cudaMemcpyAsync",
};

static const Behaviour typed_copy = {
    .blocking = BLOCKS_SOMETIMES,
    .scope = WAITS_FOR_STREAM,
    .evidence = EVIDENCE_PRESUMED,
    .detail = "Copies as cudaMemcpyAsync does.",
    .alternative = "allocate the host buffer with cudaMallocHost",
};

static const Behaviour stream_creation = {
    .evidence = EVIDENCE_SOURCE,
    .detail = "Creates a stream, which is a blocking one by default.",
};

static const Behaviour pool_stream = {
    .evidence = EVIDENCE_PRESUMED,
    .detail = "Gives a stream other than the handle's own.",
};

static const Behaviour stream_ordered = {
    .evidence = EVIDENCE_SOURCE,
    .detail = "Takes effect in stream order.",
};

// Lowering passes the address of an element in place of a buffer object.
// clang-format off
const HostCall rapids_calls[] = {
    {"rmm::cuda_stream{,_view}::{synchronize,synchronize_no_throw,sync} cuda::stream_ref::{wait,sync}",
     ACTION_WAIT, "q", .behaviour = &stream_wait},
    {"rmm::cuda_stream::cuda_stream", ACTION_CREATE_STREAM, "", .behaviour = &stream_creation},
    {"{.,raft::resource::,raft::handle_t::}get_stream_from_stream_pool", ACTION_CREATE_STREAM, "", .behaviour = &pool_stream},
    {"cuda::stream_ref::{ready,is_done}", ACTION_QUERY, "q", .behaviour = &torch_query},
    {"{.,raft::resource::,raft::handle_t::,raft::device_resources::,raft::comms::comms_t::}sync_stream{,_pool} "
     "raft::interruptible::synchronize .synchronize", ACTION_WAIT, "Q", .behaviour = &handle_wait},
    {"rmm::device_uvector::{element,front_element,back_element} rmm::device_scalar::value", ACTION_WORK, "RQ",
     .behaviour = &element_download},
    {"rmm::device_uvector::set_element", ACTION_WORK, "WQ", .behaviour = &element_download},
    {"raft::copy", ACTION_COPY, "dscq", .behaviour = &typed_copy},
    {"raft::copy_async", ACTION_COPY, "dscq", &typed_copy, .direction = DEVICE_TO_DEVICE},
    {"raft::update_host", ACTION_COPY, "dscq", &typed_copy, .direction = DEVICE_TO_HOST},
    {"raft::update_device", ACTION_COPY, "dscq", &typed_copy, .direction = HOST_TO_DEVICE},
    {"rmm::device_buffer::allocate_async", ACTION_ALLOCATE, "q", &stream_ordered, .memory = MEMORY_POOLED},
    {"rmm::device_buffer::deallocate_async", ACTION_FREE_IN_ORDER, "bq", .behaviour = &stream_ordered},
    {0},
};
// clang-format on
