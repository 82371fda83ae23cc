// The rows for libraries built on CUDA. The first row that matches a name counts.
#include "cuda/host_calls.h"

// A Thrust algorithm that blocks only sometimes is one that par_nosync makes asynchronous.
static const Behaviour elementwise = {
    .blocking = BLOCKS_SOMETIMES,
    .scope = WAITS_FOR_STREAM,
    .evidence = EVIDENCE_SOURCE,
    .detail =
        "Synchronizes its stream afterwards, even under par.on(stream), unless the policy is par_nosync.",
    .alternative = "pass thrust::cuda::par_nosync.on(stream)",
};

static const Behaviour with_scratch = {
    .blocking = BLOCKS_SOMETIMES,
    .scope = WAITS_FOR_STREAM,
    .evidence = EVIDENCE_SOURCE,
    .breaks_capture = true,
    .detail = "Synchronizes its stream unless the policy is par_nosync. Even then it frees its scratch space "
              "with cudaFree, which waits for the device, unless the policy has an allocator.",
    .alternative = "pass thrust::cuda::par_nosync(allocator).on(stream), or call CUB with scratch space of "
                   "your own",
};

static const Behaviour with_result = {
    .blocking = BLOCKS_ALWAYS,
    .scope = WAITS_FOR_STREAM,
    .evidence = EVIDENCE_SOURCE,
    .detail = "Returns a result to the host, so it waits under every policy, par_nosync included.",
    .alternative = "use the matching cub::Device algorithm, which leaves its result on the device",
};

static const Behaviour with_answer = {
    .blocking = BLOCKS_ALWAYS,
    .scope = WAITS_FOR_STREAM,
    .evidence = EVIDENCE_PRESUMED,
    .detail = "Returns a count, a position or an answer to the host, so it has to wait under every policy.",
    .alternative = "use the matching cub::Device algorithm, which leaves its result on the device",
};

static const Behaviour element = {
    .blocking = BLOCKS_ALWAYS,
    .scope = WAITS_FOR_DEFAULT_STREAM,
    .evidence = EVIDENCE_PRESUMED,
    .detail = "Each read or write of an element is a blocking copy.",
    .alternative = "copy the elements with cudaMemcpyAsync, to or from pinned memory",
};

static const Behaviour vector_change = {
    .blocking = BLOCKS_ALWAYS,
    .scope = WAITS_FOR_DEFAULT_STREAM,
    .evidence = EVIDENCE_PRESUMED,
    .breaks_capture = true,
    .detail = "Filling or copying a device_vector runs on the default stream and waits for it.",
    .alternative = "create the vector beforehand, and move data with cudaMemcpyAsync",
};

static const Behaviour vector_release = {
    .blocking = BLOCKS_ALWAYS,
    .scope = WAITS_FOR_DEVICE,
    .evidence = EVIDENCE_PRESUMED,
    .breaks_capture = true,
    .detail = "Frees its storage with cudaFree.",
    .alternative = "keep the vector until the work is done, or use cudaMallocAsync and cudaFreeAsync",
};

static const Behaviour inert = {.evidence = EVIDENCE_SOURCE, .detail = "Touches no device memory."};

static const Behaviour queued = {.detail = "Queues its work on a stream and returns."};

// The roles are those of a call on host memory, counted after the policy.
// clang-format off
const HostCall thrust_calls[] = {
    {"thrust::{fill,generate,sequence,tabulate,replace,replace_if,reverse,uninitialized_fill,swap_ranges}",
     ACTION_ALGORITHM, "wz", .behaviour = &elementwise},
    {"thrust::{fill_n,generate_n,uninitialized_fill_n}", ACTION_ALGORITHM, "w", .behaviour = &elementwise},
    {"thrust::{copy,uninitialized_copy,reverse_copy,replace_copy,replace_copy_if}", ACTION_ALGORITHM, "rzw",
     .behaviour = &elementwise},
    {"thrust::{copy_n,uninitialized_copy_n}", ACTION_ALGORITHM, "r-w", .behaviour = &elementwise},
    {"thrust::{for_each,for_each_n,transform,transform_if,gather,gather_if,scatter,scatter_if}",
     ACTION_ALGORITHM, "r", .behaviour = &elementwise},
    {"thrust::{,stable_}sort{,_by_key} thrust::shuffle", ACTION_ALGORITHM, "wz", .behaviour = &with_scratch},
    {"thrust::{,transform_}{in,ex}clusive_scan thrust::{in,ex}clusive_scan_by_key thrust::merge{,_by_key} "
     "thrust::adjacent_difference", ACTION_ALGORITHM, "rz", .behaviour = &with_scratch},
    {"thrust::{reduce,transform_reduce,reduce_by_key,inner_product,min_element,max_element,minmax_element} "
     "thrust::{copy_if,remove_copy,remove_copy_if,unique_copy,unique_by_key_copy,unique_count} "
     "thrust::{,stable_}partition_copy thrust::set_{union,intersection,difference,symmetric_difference}",
     ACTION_ALGORITHM, "rz", .behaviour = &with_result},
    {"thrust::{unique,unique_by_key,partition,stable_partition}", ACTION_ALGORITHM, "wz",
     .behaviour = &with_result},
    {"thrust::{remove,remove_if}", ACTION_ALGORITHM, "wz", .behaviour = &with_answer},
    {"thrust::{count,count_if,find,find_if,find_if_not,all_of,any_of,none_of,equal,mismatch} "
     "thrust::{is_sorted,is_sorted_until,is_partitioned,lower_bound,upper_bound,binary_search,equal_range}",
     ACTION_ALGORITHM, "rz", .behaviour = &with_answer},
    {"thrust::device_reference thrust::device_vector::{operator[],front,back}", ACTION_WORK, "",
     .behaviour = &element},
    {"thrust::device_vector{,::operator=,::resize,::assign,::push_back}", ACTION_WORK, "",
     .behaviour = &vector_change},
    {"thrust::device_vector::~device_vector thrust::device_free", ACTION_FREE, "b", &vector_release,
     .memory = MEMORY_DEVICE},
    {"thrust::{raw_pointer_cast,device_pointer_cast} thrust::device_vector::{size,data,begin,end}",
     ACTION_NONE, "-", .behaviour = &inert},
    {"cub::Device*", ACTION_WORK, "Q", .behaviour = &queued},
    {0},
};
// clang-format on

static const Behaviour scalar_result = {
    .blocking = BLOCKS_SOMETIMES,
    .scope = WAITS_FOR_STREAM,
    .detail = "Blocks in host pointer mode, which is the default; returns at once in device pointer mode.",
    .alternative = "call cublasSetPointerMode with CUBLAS_POINTER_MODE_DEVICE, and keep the result on the "
                   "device",
};

static const Behaviour blocking_transfer = {
    .blocking = BLOCKS_ALWAYS,
    .scope = WAITS_FOR_DEFAULT_STREAM,
    .evidence = EVIDENCE_PRESUMED,
    .detail = "Copies as cudaMemcpy does.",
    .alternative = "use its Async form, with pinned host memory",
};

static const Behaviour asynchronous_transfer = {
    .blocking = BLOCKS_SOMETIMES,
    .scope = WAITS_FOR_STREAM,
    .evidence = EVIDENCE_PRESUMED,
    .detail = "Copies as cudaMemcpyAsync does.",
    .alternative = "allocate the host buffer with cudaMallocHost",
};

static const Behaviour handle_release = {
    .blocking = BLOCKS_ALWAYS,
    .scope = WAITS_FOR_DEVICE,
    .evidence = EVIDENCE_PRESUMED,
    .breaks_capture = true,
    .detail = "Frees the handle's memory with cudaFree.",
    .alternative = "create one handle and reuse it with cublasSetStream",
};

static const Behaviour setting = {.detail = "Changes or reads the handle, and queues nothing."};

static const Behaviour routine = {
    .detail = "Queues its work on the handle's stream. Host alpha and beta are read at the call.",
};

// clang-format off
const HostCall cublas_calls[] = {
    {"cublas{S,D}{dot,nrm2,asum} cublas{C,Z}dot{u,c} cublas{Sc,Dz}{nrm2,asum} cublasI{s,d,c,z}{amax,amin} "
     "cublas{S,D,C,Z}rotg cublas{S,D}rotmg cublas{Dot,Dotc,Nrm2,Asum,Iamax,Iamin}Ex",
     ACTION_HANDLE_WORK, "h", .behaviour = &scalar_result},
    {"cublasSetVector", ACTION_COPY, "cns", &blocking_transfer, .direction = HOST_TO_DEVICE},
    {"cublasGetVector", ACTION_COPY, "cn--d", &blocking_transfer, .direction = DEVICE_TO_HOST},
    {"cublasSetMatrix", ACTION_COPY, "ccns", &blocking_transfer, .direction = HOST_TO_DEVICE},
    {"cublasGetMatrix", ACTION_COPY, "ccn--d", &blocking_transfer, .direction = DEVICE_TO_HOST},
    {"cublasSetVectorAsync", ACTION_COPY, "cns---q", &asynchronous_transfer, .direction = HOST_TO_DEVICE},
    {"cublasGetVectorAsync", ACTION_COPY, "cn--d-q", &asynchronous_transfer, .direction = DEVICE_TO_HOST},
    {"cublasSetMatrixAsync", ACTION_COPY, "ccns---q", &asynchronous_transfer, .direction = HOST_TO_DEVICE},
    {"cublasGetMatrixAsync", ACTION_COPY, "ccn--d-q", &asynchronous_transfer, .direction = DEVICE_TO_HOST},
    {"cublasDestroy", ACTION_FREE, "", &handle_release, .memory = MEMORY_DEVICE},
    {"{cublas,cudnn,cufft,curand,cusparse,cusolverDn}SetStream", ACTION_BIND_STREAM, "hq",
     .behaviour = &setting},
    {"cublasSetPointerMode", ACTION_POINTER_MODE, "hf", .behaviour = &setting},
    {"cublasCreate", ACTION_NONE, "o", .behaviour = &setting},
    {"cublas{Set,Get}*", ACTION_NONE, "", .behaviour = &setting},
    {"cublas{S,D,C,Z,H}{gemm,gemv,axpy,scal,copy,swap,ger,geam,trsm,syrk}* cublasGemm* cufftExec*",
     ACTION_HANDLE_WORK, "h", .behaviour = &routine},
    {"cublasLtMatmul nccl{AllReduce,AllGather,Reduce,ReduceScatter,Broadcast,Bcast,Send,Recv}", ACTION_WORK,
     "Q", .behaviour = &queued},
    {0},
};
// clang-format on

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
    .detail = "Waits for the stream, or for the work before the event.",
    .alternative = "order the streams with an event's record and block",
};

// A name that starts with a dot is a method of a type whose header is missing.
// clang-format off
const HostCall aten_calls[] = {
    {"{at::Tensor::,.}item", ACTION_TENSOR, "", .behaviour = &tensor_scalar},
    {"{at,torch,at::Tensor}::{equal,allclose,is_nonzero}", ACTION_TENSOR, "", .behaviour = &tensor_answer},
    {"{at::Tensor::,.}cpu", ACTION_TENSOR, "", .behaviour = &tensor_download},
    {"{at,torch}::one_hot {at,torch,at::Tensor}::repeat_interleave", ACTION_TENSOR, "",
     .behaviour = &tensor_size},
    {"{at::Tensor::,.}cuda", ACTION_TENSOR, "", .behaviour = &tensor_move},
    {"{at::Tensor::,.}{to,copy_}", ACTION_TENSOR_MOVE, "", .behaviour = &tensor_move},
    {"{at::,torch::,at::Tensor::,.}{nonzero,masked_select,bincount,argwhere} "
     "{at,torch}::{unique,_unique,_unique2,unique_dim,unique_consecutive}", ACTION_TENSOR, "",
     .behaviour = &tensor_shape},
    {"at::Tensor::{numel,size,sizes,dim,stride,strides,dtype,scalar_type,device,options,is_cuda} "
     "at::Tensor::{is_contiguous,data_ptr,view}", ACTION_NONE, "-", .behaviour = &tensor_metadata},
    {"at::Tensor::{contiguous,clone,zero_,fill_,sum,any,all,matmul,sort,cumsum,masked_fill}", ACTION_NONE, "",
     .behaviour = &tensor_work},
    {"torch::cuda::synchronize {at,c10}::cuda::device_synchronize", ACTION_WAIT, "", .behaviour = &torch_wait},
    {"{at,c10}::cuda::{CUDAStream::synchronize,CUDAEvent::synchronize,stream_synchronize}", ACTION_WAIT, "",
     .behaviour = &torch_stream_wait},
    {0},
};
// clang-format on
