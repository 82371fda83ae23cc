// The rows for Thrust, CUB and the toolkit's other libraries. The first row that matches a name counts.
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

static const Behaviour segmented_sort = {
    .blocking = BLOCKS_SOMETIMES,
    .scope = WAITS_FOR_STREAM,
    .evidence = EVIDENCE_SOURCE,
    .is_never_captured = true,
    .detail = "With more than a few hundred segments, it synchronizes its stream to read their sizes.",
    .alternative = "use cub::DeviceSegmentedRadixSort",
};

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
     "thrust::{is_sorted,is_sorted_until,is_partitioned,equal_range}",
     ACTION_ALGORITHM, "rz", .behaviour = &with_answer},
    {"thrust::{lower_bound,upper_bound,binary_search}", ACTION_ALGORITHM, "rz", .behaviour = &with_answer,
     .long_form = &elementwise},
    {"thrust::device_reference", ACTION_WORK, "R", .behaviour = &element},
    {"thrust::device_vector::{operator[],front,back}", ACTION_WORK, "", .behaviour = &element},
    {"thrust::device_vector{,::operator=,::resize,::assign,::push_back}", ACTION_WORK, "",
     .behaviour = &vector_change},
    {"thrust::device_vector::~device_vector thrust::device_free", ACTION_FREE, "b", &vector_release,
     .memory = MEMORY_DEVICE},
    {"thrust::{raw_pointer_cast,device_pointer_cast} thrust::device_vector::{size,data,begin,end}",
     ACTION_NONE, "-", .behaviour = &inert},
    // Each writes its scratch space, and reads its other arrays unless the row says more.
    {"cub::DeviceSegmentedSort::*", ACTION_CUB, "WQ", .behaviour = &segmented_sort},
    {"cub::Device{,Segmented}Reduce::{Reduce,Sum,Min,Max,ArgMin,ArgMax} cub::DeviceSelect::{If,Unique} "
     "cub::DeviceScan::{In,Ex}clusive{Sum,Scan} cub::Device{,Segmented}RadixSort::Sort{Keys,Pairs}{,Descending}",
     ACTION_CUB, "WQRW", .behaviour = &queued},
    {"cub::Device{Select,Partition}::Flagged", ACTION_CUB, "WQRRWW", .behaviour = &queued},
    {"cub::Device*", ACTION_CUB, "WQ", .behaviour = &queued},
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

static const Behaviour handle_creation = {
    .evidence = EVIDENCE_OBSERVED,
    .breaks_capture = true,
    .detail = "Allocates the handle's memory. Its work goes on the default stream until another is set.",
    .alternative = "create one handle beforehand and reuse it with cublasSetStream",
};

static const Behaviour other_creation = {
    .evidence = EVIDENCE_PRESUMED,
    .detail = "The work of the handle, plan or generator goes on the default stream until another is set.",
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
    {"cublasSetVector", ACTION_COPY, "cnsi", &blocking_transfer, .direction = HOST_TO_DEVICE},
    {"cublasGetVector", ACTION_COPY, "cn--di", &blocking_transfer, .direction = DEVICE_TO_HOST},
    {"cublasSetMatrix", ACTION_COPY, "ccns", &blocking_transfer, .direction = HOST_TO_DEVICE},
    {"cublasGetMatrix", ACTION_COPY, "ccn--d", &blocking_transfer, .direction = DEVICE_TO_HOST},
    {"cublasSetVectorAsync", ACTION_COPY, "cnsi--q", &asynchronous_transfer, .direction = HOST_TO_DEVICE},
    {"cublasGetVectorAsync", ACTION_COPY, "cn--diq", &asynchronous_transfer, .direction = DEVICE_TO_HOST},
    {"cublasSetMatrixAsync", ACTION_COPY, "ccns---q", &asynchronous_transfer, .direction = HOST_TO_DEVICE},
    {"cublasGetMatrixAsync", ACTION_COPY, "ccn--d-q", &asynchronous_transfer, .direction = DEVICE_TO_HOST},
    {"cublasDestroy", ACTION_FREE, "", &handle_release, .memory = MEMORY_DEVICE},
    {"{cublas,cudnn,cufft,curand,cusparse,cusolverDn,cusolverSp}SetStream", ACTION_BIND_STREAM, "hq",
     .behaviour = &setting},
    {"cublasSetPointerMode", ACTION_POINTER_MODE, "hf", .behaviour = &setting},
    {"cublas{Set,Get}*", ACTION_NONE, "", .behaviour = &setting},
    {"cublasCreate", ACTION_CREATE_HANDLE, "o", .behaviour = &handle_creation},
    {"{cudnn,cufft,cusparse,cusolverDn,cusolverSp}Create cufftPlan{1d,2d,3d,Many} curandCreateGenerator",
     ACTION_CREATE_HANDLE, "o", .behaviour = &other_creation},
    {"cublas{S,D,C,Z,H}{gemm,gemv,gbmv,axpy,scal,copy,swap,ger,geam,dgmm,getr,geqrf,gels,matinv,rot,sscal}* "
     "cublas{S,D,C,Z}{tr,tb,tp,sy,sp,sb,he,hp,hb}* cublas{Gemm,Axpy,Scal,Copy,Swap,Rot}* cufft{,Xt}Exec* "
     "curandGenerate* cudnn{Add,Op,Reduce,Scale,Set,Transform}Tensor cudnnBackendExecute "
     "cudnn{Activation,Convolution,ConvolutionBiasActivation,Dropout,LRNCrossChannel,Pooling,Softmax}Forward "
     "cudnn{Activation,Dropout,LRNCrossChannel,Pooling,Softmax}Backward cudnnCTCLoss "
     "cudnnConvolutionBackward{Data,Filter,Bias} cudnn{BatchNormalization,RNN}{Forward,Backward}* "
     "cusparse{SpMV,SpMM,SDDMM,SpVV,Gather,Scatter,Axpby,Csr2cscEx2,Xcoo2csr,Xcsr2coo} "
     "cusparse{SpSV,SpSM}_solve cusparseSpGEMM_{compute,copy} cusparse{DenseToSparse_convert,SparseToDense} "
     "cusolverDn{S,D,C,Z,X}{potrf,potrs,potri,getrf,getrs,geqrf,orgqr,ormqr,gesvd,gesvdj,syevd,syevj,heevd} "
     "cusolverDn{S,D,C,Z}{potrf,potrs,gesvdj,syevj}Batched",
     ACTION_HANDLE_WORK, "h", .behaviour = &routine},
    {CUTLASS_RUN, ACTION_WORK, "Q", .behaviour = &queued},
    {"cublasLtMat{mul,rixTransform} nccl{AllReduce,AllGather,Reduce,ReduceScatter,Broadcast,Bcast,Send,Recv} "
     "nccl{AlltoAll,Gather,Scatter} cutensor{Contract,Contraction,Reduce,Reduction,Permute,Permutation}",
     ACTION_WORK, "Q", .behaviour = &queued},
    {0},
};
// clang-format on
