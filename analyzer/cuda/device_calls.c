// The table of device calls.
#include "cuda/device_calls.h"

#include <fnmatch.h>
#include <string.h>

#include "support/text.h"

#define GROUPS "cooperative_groups*"
#define ATOMICS "cuda::*atomic*"
#define BARRIERS "cuda::*barrier*"
#define PTX "cuda::ptx"
#define CUTLASS "cutlass::arch"
#define CUTLASS_MBARRIERS "cutlass::arch::Cluster*Barrier"

enum {
    MEETS = TRAIT_ARRIVES | TRAIT_WAITS,
    BARRIER = MEETS | TRAIT_ORDERS,
    ALIGNED_BARRIER = BARRIER | TRAIT_ALIGNED,
    ARRIVAL = TRAIT_ARRIVES | TRAIT_ORDERS,
    WAIT = TRAIT_WAITS | TRAIT_ORDERS,
    PARITY_WAIT = WAIT | TRAIT_PARITY,
};

// clang-format off
static const DeviceCall calls[] = {
    // Blocks and clusters
    {"", "__syncthreads", MEANS_SYNC, SYNC_BARRIER, "", ALIGNED_BARRIER, 0},
    {"", "__syncthreads_and __syncthreads_or __syncthreads_count", MEANS_SYNC, SYNC_ALL, "v", ALIGNED_BARRIER, 0},
    {"", "__barrier_sync", MEANS_SYNC, SYNC_BARRIER, "o", BARRIER, 0},
    {"", "__barrier_sync_count", MEANS_SYNC, SYNC_NAMED, "oc", BARRIER, 0},
    {"", "__cluster_barrier_arrive", MEANS_SYNC, SYNC_BARRIER, "", ARRIVAL, GROUP_CLUSTER},
    {"", "__cluster_barrier_arrive_relaxed", MEANS_SYNC, SYNC_BARRIER, "", TRAIT_ARRIVES, GROUP_CLUSTER},
    {"", "__cluster_barrier_wait", MEANS_SYNC, SYNC_BARRIER, "", WAIT, GROUP_CLUSTER},
    {"", "__cluster_map_shared_rank", MEANS_PEER_ADDRESS, 0, "av", 0, 0},
    {"", "__clusterRelativeBlockRank", MEANS_GROUP_QUERY, QUERY_BLOCK_RANK, "", 0, GROUP_CLUSTER},
    {"", "cudaGridDependencySynchronize", MEANS_SYNC, SYNC_DEPENDENCY_WAIT, "", TRAIT_WAITS, 1},
    {"", "cudaTriggerProgrammaticLaunchCompletion", MEANS_SYNC, SYNC_DEPENDENCY_TRIGGER, "", TRAIT_ARRIVES, 1},

    // Warps; those in capitals are PyTorch's
    {"", "__syncwarp WARP_SYNC", MEANS_SYNC, SYNC_BARRIER, "m", BARRIER, WARP_SIZE},
    {"", "__all_sync __any_sync __uni_sync __match_all_sync __reduce_add_sync __reduce_min_sync __reduce_max_sync "
         "__reduce_and_sync __reduce_or_sync __reduce_xor_sync", MEANS_SYNC, SYNC_ALL, "mv", MEETS, WARP_SIZE},
    {"", "__ballot_sync", MEANS_SYNC, SYNC_BALLOT, "mv", MEETS, WARP_SIZE},
    {"", "__match_any_sync", MEANS_SYNC, SYNC_EACH, "mv", MEETS, WARP_SIZE},
    {"", "__shfl_sync", MEANS_SYNC, SYNC_SHUFFLE, "mvlw", MEETS, WARP_SIZE},
    {"", "__shfl_up_sync", MEANS_SYNC, SYNC_SHUFFLE_UP, "mvlw", MEETS, WARP_SIZE},
    {"", "__shfl_down_sync", MEANS_SYNC, SYNC_SHUFFLE_DOWN, "mvlw", MEETS, WARP_SIZE},
    {"", "__shfl_xor_sync", MEANS_SYNC, SYNC_SHUFFLE_XOR, "mvlw", MEETS, WARP_SIZE},
    {"", "__activemask ACTIVE_MASK", MEANS_SYNC, SYNC_ACTIVE_MASK, "", 0, GROUP_COALESCED},
    {"", "__all __any", MEANS_SYNC, SYNC_ALL, "v", MEETS, GROUP_COALESCED},
    {"", "__ballot", MEANS_SYNC, SYNC_BALLOT, "v", MEETS, GROUP_COALESCED},
    {"", "__shfl", MEANS_SYNC, SYNC_SHUFFLE, "vlw", MEETS, GROUP_COALESCED},
    {"", "__shfl_up", MEANS_SYNC, SYNC_SHUFFLE_UP, "vlw", MEETS, GROUP_COALESCED},
    {"", "__shfl_down", MEANS_SYNC, SYNC_SHUFFLE_DOWN, "vlw", MEETS, GROUP_COALESCED},
    {"", "__shfl_xor", MEANS_SYNC, SYNC_SHUFFLE_XOR, "vlw", MEETS, GROUP_COALESCED},
    {"", "WARP_BALLOT", MEANS_SYNC, SYNC_BALLOT, "vm", MEETS, WARP_SIZE},
    {"", "WARP_SHFL", MEANS_SYNC, SYNC_SHUFFLE, "vlwm", MEETS, WARP_SIZE},
    {"", "WARP_SHFL_UP", MEANS_SYNC, SYNC_SHUFFLE_UP, "vlwm", MEETS, WARP_SIZE},
    {"", "WARP_SHFL_DOWN", MEANS_SYNC, SYNC_SHUFFLE_DOWN, "vlwm", MEETS, WARP_SIZE},
    {"", "WARP_SHFL_XOR", MEANS_SYNC, SYNC_SHUFFLE_XOR, "vlwm", MEETS, WARP_SIZE},

    // The C primitives for copies and mbarriers. A wait that may time out counts as one that succeeded.
    {"", "__pipeline_memcpy_async", MEANS_COPY, COPY_ASYNC, "tsb", 0, 0},
    {"", "__pipeline_commit", MEANS_COMMIT, COPY_ASYNC, "", 0, 0},
    {"", "__pipeline_wait_prior", MEANS_COPY_WAIT, COPY_ASYNC, "c", 0, 0},
    {"", "__pipeline_arrive_on", MEANS_SYNC, SYNC_MBARRIER, "o", TRAIT_DEFERRED, 0},
    {"", "__mbarrier_init", MEANS_SYNC, SYNC_MBARRIER_INIT, "oc", 0, 0},
    {"", "__mbarrier_inval", MEANS_SYNC, SYNC_MBARRIER_INVALIDATE, "o", 0, 0},
    {"", "__mbarrier_arrive", MEANS_SYNC, SYNC_MBARRIER, "o", ARRIVAL, 0},
    {"", "__mbarrier_test_wait __mbarrier_try_wait __mbarrier_wait", MEANS_SYNC, SYNC_MBARRIER, "op", WAIT, 0},
    {"", "__mbarrier_test_wait_parity __mbarrier_try_wait_parity", MEANS_SYNC, SYNC_MBARRIER, "op", PARITY_WAIT, 0},
    {"", "__mbarrier_arrive_and_drop", MEANS_SYNC, SYNC_UNKNOWN, "o", BARRIER, 0},

    // Accesses and fences
    {"", "atomicAdd* atomicSub* atomicInc* atomicDec* gpuAtomicAdd*", MEANS_ATOMIC, ATOMIC_ADD, "av", 0, GROUP_GRID},
    {"", "atomicExch*", MEANS_ATOMIC, ATOMIC_EXCHANGE, "av", 0, GROUP_GRID},
    {"", "atomicCAS*", MEANS_ATOMIC, ATOMIC_COMPARE_EXCHANGE, "axv", 0, GROUP_GRID},
    {"", "atomicMin* atomicMax* atomicAnd* atomicOr* atomicXor* gpuAtomicMin gpuAtomicMax gpuAtomicMul",
         MEANS_ATOMIC, ATOMIC_OTHER, "av", 0, GROUP_GRID},
    {"", "__nv_atomic_thread_fence", MEANS_FENCE, FENCE_MEMORY, "rQ", 0, GROUP_GRID},
    {"", "__nv_atomic_load_n", MEANS_LOAD, 0, "arQ", TRAIT_VOLATILE, GROUP_GRID},
    {"", "__nv_atomic_store_n", MEANS_ATOMIC, ATOMIC_STORE, "avrQ", 0, GROUP_GRID},
    {"", "__nv_atomic_exchange_n", MEANS_ATOMIC, ATOMIC_EXCHANGE, "avrQ", 0, GROUP_GRID},
    {"", "__nv_atomic_compare_exchange_n", MEANS_ATOMIC, ATOMIC_COMPARE_EXCHANGE, "axv-r-Q", 0, GROUP_GRID},
    {"", "__nv_atomic_fetch_add __nv_atomic_fetch_sub __nv_atomic_add __nv_atomic_sub",
         MEANS_ATOMIC, ATOMIC_ADD, "avrQ", 0, GROUP_GRID},
    {"", "__nv_atomic_fetch_* __nv_atomic_and __nv_atomic_or __nv_atomic_xor __nv_atomic_min __nv_atomic_max",
         MEANS_ATOMIC, ATOMIC_OTHER, "avrQ", 0, GROUP_GRID},
    {"", "__threadfence __threadfence_system", MEANS_FENCE, FENCE_MEMORY, "", TRAIT_SEQUENTIAL, GROUP_GRID},
    {"", "__threadfence_cluster", MEANS_FENCE, FENCE_MEMORY, "", TRAIT_SEQUENTIAL, GROUP_CLUSTER},
    {"", "__threadfence_block", MEANS_FENCE, FENCE_MEMORY, "", TRAIT_SEQUENTIAL, 0},
    {"", "__ldg __ldca __ldcs __ldlu", MEANS_LOAD, 0, "a", 0, 0},
    {"", "__ldcg __ldcv", MEANS_LOAD, 0, "a", TRAIT_VOLATILE, 0},
    {"", "__stwb __stcg __stcs __stwt", MEANS_STORE, 0, "av", 0, 0},
    {"", "memcpy __builtin_memcpy", MEANS_BYTES, 0, "tsb", 0, 0},
    {"", "memset __builtin_memset", MEANS_BYTES, 0, "tvb", 0, 0},
    {"std", "memcpy", MEANS_BYTES, 0, "tsb", 0, 0},
    {"", "__cvta_* __nvvm_get_smem_pointer", MEANS_SAME_ADDRESS, 0, "a", 0, 0},
    {"", "clock clock64", MEANS_VARYING, 0, "", 0, 0},
    {"nvcuda::wmma", "load_matrix_sync", MEANS_LOAD, 0, "-a", TRAIT_BY_WARP, 0},
    {"nvcuda::wmma", "store_matrix_sync", MEANS_STORE, 0, "av", TRAIT_BY_WARP, 0},

    // Cooperative groups
    {GROUPS, "sync synchronize", MEANS_SYNC, SYNC_BARRIER, "g", ALIGNED_BARRIER, 0},
    {GROUPS, "barrier_arrive", MEANS_SYNC, SYNC_BARRIER, "g", ARRIVAL, 0},
    {GROUPS, "barrier_wait", MEANS_SYNC, SYNC_BARRIER, "g", WAIT | TRAIT_ALIGNED, 0},
    {GROUPS, "memcpy_async", MEANS_COPY, COPY_ASYNC, "gtsb", TRAIT_COMMITS, 0},
    {GROUPS, "memcpy_async", MEANS_COPY, COPY_ASYNC, "gtese", TRAIT_COMMITS, 0},
    {GROUPS, "wait wait_prior", MEANS_COPY_WAIT, COPY_ASYNC, "g", ALIGNED_BARRIER, 0},
    {GROUPS, "any all ballot match_all reduce", MEANS_SYNC, SYNC_ALL, "gv", MEETS, 0},
    {GROUPS, "match_any inclusive_scan exclusive_scan", MEANS_SYNC, SYNC_EACH, "gv", MEETS, 0},
    {GROUPS, "shfl", MEANS_SYNC, SYNC_SHUFFLE, "gvl", MEETS, 0},
    {GROUPS, "shfl_up", MEANS_SYNC, SYNC_SHUFFLE_UP, "gvl", MEETS, 0},
    {GROUPS, "shfl_down", MEANS_SYNC, SYNC_SHUFFLE_DOWN, "gvl", MEETS, 0},
    {GROUPS, "shfl_xor", MEANS_SYNC, SYNC_SHUFFLE_XOR, "gvl", MEETS, 0},
    {GROUPS, "this_thread_block", MEANS_GROUP, 0, "", 0, GROUP_BLOCK},
    {GROUPS, "this_grid", MEANS_GROUP, 0, "", 0, GROUP_GRID},
    {GROUPS, "this_cluster", MEANS_GROUP, 0, "", 0, GROUP_CLUSTER},
    {GROUPS, "this_thread", MEANS_GROUP, 0, "", 0, 1},
    {GROUPS, "coalesced_threads labeled_partition binary_partition", MEANS_GROUP, 0, "", 0, GROUP_COALESCED},
    {GROUPS, "tiled_partition", MEANS_PARTITION, 0, "", 0, 0},
    {GROUPS, "thread_rank", MEANS_GROUP_QUERY, QUERY_THREAD_RANK, "g", 0, 0},
    {GROUPS, "size num_threads group_size", MEANS_GROUP_QUERY, QUERY_THREAD_COUNT, "g", 0, 0},
    {GROUPS, "meta_group_rank", MEANS_GROUP_QUERY, QUERY_TILE_RANK, "g", 0, 0},
    {GROUPS, "meta_group_size", MEANS_GROUP_QUERY, QUERY_TILE_COUNT, "g", 0, 0},
    {GROUPS, "block_rank", MEANS_GROUP_QUERY, QUERY_BLOCK_RANK, "g", 0, 0},
    {GROUPS, "num_blocks", MEANS_GROUP_QUERY, QUERY_BLOCK_COUNT, "g", 0, 0},
    {GROUPS, "thread_index", MEANS_GROUP_QUERY, QUERY_THREAD_INDEX, "g", 0, 0},
    {GROUPS, "block_index", MEANS_GROUP_QUERY, QUERY_BLOCK_INDEX, "g", 0, 0},
    {GROUPS, "group_index", MEANS_GROUP_QUERY, QUERY_GROUP_INDEX, "g", 0, 0},
    {GROUPS, "dim_threads", MEANS_GROUP_QUERY, QUERY_THREAD_EXTENT, "g", 0, 0},
    {"cooperative_groups*::thread_block", "group_dim", MEANS_GROUP_QUERY, QUERY_THREAD_EXTENT, "g", 0, 0},
    {GROUPS, "dim_blocks group_dim", MEANS_GROUP_QUERY, QUERY_BLOCK_EXTENT, "g", 0, 0},
    {GROUPS, "map_shared_rank", MEANS_PEER_ADDRESS, 0, "av", 0, 0},
    {GROUPS, "map_shared_rank", MEANS_PEER_ADDRESS, 0, "gav", 0, 0},

    // libcu++
    {ATOMICS, "atomic_ref", MEANS_ATOMIC_VIEW, 0, "a", 0, 0},
    {ATOMICS, "load", MEANS_LOAD, 0, "ar", TRAIT_VOLATILE | TRAIT_SEQUENTIAL, 0},
    {ATOMICS, "wait", MEANS_SPIN, ATOMIC_NONE, "avr", TRAIT_SEQUENTIAL, 0},
    {ATOMICS, "store operator=", MEANS_ATOMIC, ATOMIC_STORE, "avr", TRAIT_SEQUENTIAL, 0},
    {ATOMICS, "exchange", MEANS_ATOMIC, ATOMIC_EXCHANGE, "avr", TRAIT_SEQUENTIAL, 0},
    {ATOMICS, "test_and_set", MEANS_ATOMIC, ATOMIC_EXCHANGE, "ar", TRAIT_SEQUENTIAL, 0},
    {ATOMICS, "clear", MEANS_ATOMIC, ATOMIC_STORE, "ar", TRAIT_SEQUENTIAL, 0},
    {ATOMICS, "compare_exchange_*", MEANS_ATOMIC, ATOMIC_COMPARE_EXCHANGE, "axvr", TRAIT_SEQUENTIAL, 0},
    {ATOMICS, "operator++ operator--", MEANS_ATOMIC, ATOMIC_ADD, "a", TRAIT_SEQUENTIAL, 0},
    {ATOMICS, "fetch_add fetch_sub operator+= operator-=", MEANS_ATOMIC, ATOMIC_ADD, "avr", TRAIT_SEQUENTIAL, 0},
    {ATOMICS, "fetch_* operator&= operator|= operator^=", MEANS_ATOMIC, ATOMIC_OTHER, "avr", TRAIT_SEQUENTIAL, 0},
    {"cuda*", "atomic_thread_fence", MEANS_FENCE, FENCE_MEMORY, "rq", TRAIT_SEQUENTIAL, GROUP_GRID},
    {"cuda::*semaphore*", "acquire", MEANS_SPIN, ATOMIC_EXCHANGE, "a", TRAIT_SEQUENTIAL, 0},
    {"cuda::*semaphore*", "try_acquire*", MEANS_ATOMIC, ATOMIC_EXCHANGE, "a", TRAIT_SEQUENTIAL, 0},
    {"cuda::*semaphore*", "release", MEANS_ATOMIC, ATOMIC_OTHER, "av", TRAIT_SEQUENTIAL, 0},
    {"cuda::*latch*", "count_down wait try_wait arrive_and_wait", MEANS_SYNC, SYNC_UNKNOWN, "o", BARRIER, 0},
    {"cuda*", "init", MEANS_SYNC, SYNC_MBARRIER_INIT, "oc", 0, 0},
    {BARRIERS, "arrive", MEANS_SYNC, SYNC_MBARRIER, "oc", ARRIVAL, 0},
    {BARRIERS, "arrive_and_wait", MEANS_SYNC, SYNC_MBARRIER, "o", BARRIER, 0},
    {BARRIERS, "wait try_wait try_wait_for try_wait_until", MEANS_SYNC, SYNC_MBARRIER, "op", WAIT, 0},
    {BARRIERS, "wait_parity try_wait_parity*", MEANS_SYNC, SYNC_MBARRIER, "op", PARITY_WAIT, 0},
    {BARRIERS, "arrive_and_drop", MEANS_SYNC, SYNC_UNKNOWN, "o", BARRIER, 0},
    {"cuda::device", "barrier_arrive_tx", MEANS_SYNC, SYNC_MBARRIER, "Ocb", ARRIVAL, 0},
    {"cuda::device", "barrier_expect_tx", MEANS_SYNC, SYNC_MBARRIER, "Ob", 0, 0},
    {"cuda::device", "barrier_native_handle", MEANS_ADDRESS, 0, "", 0, 0},
    {"cuda::device", "memcpy_async_tx", MEANS_COPY, COPY_BULK, "tsbk", 0, 0},
    {"cuda", "memcpy_async", MEANS_COPY, COPY_ASYNC, "tsbk", 0, 0},
    {"cuda", "memcpy_async", MEANS_COPY, COPY_ASYNC, "gtsbk", 0, 0},
    {"cuda", "make_pipeline", MEANS_PIPELINE, PIPELINE_MAKE, "g", 0, 0},
    {"cuda", "pipeline_consumer_wait_prior", MEANS_PIPELINE, PIPELINE_WAIT, "k", 0, 0},
    {"cuda", "pipeline_producer_commit", MEANS_SYNC, SYNC_MBARRIER, "-O", TRAIT_DEFERRED, 0},
    {"cuda::pipeline", "producer_acquire", MEANS_PIPELINE, PIPELINE_ACQUIRE, "k", 0, 0},
    {"cuda::pipeline", "producer_commit", MEANS_PIPELINE, PIPELINE_COMMIT, "k", 0, 0},
    {"cuda::pipeline", "consumer_wait*", MEANS_PIPELINE, PIPELINE_WAIT, "k", 0, 0},
    {"cuda::pipeline", "consumer_release", MEANS_PIPELINE, PIPELINE_RELEASE, "k", 0, 0},
    {"cuda::device::experimental", "cp_async_bulk_global_to_shared", MEANS_COPY, COPY_BULK, "tsbk", 0, 0},
    {"cuda::device::experimental", "cp_async_bulk_shared_to_global", MEANS_COPY, COPY_BULK, "tsb", 0, 0},
    {"cuda::device::experimental", "cp_async_bulk_tensor_1d_global_to_shared", MEANS_COPY, COPY_BULK, "ts-k", 0, 0},
    {"cuda::device::experimental", "cp_async_bulk_tensor_2d_global_to_shared", MEANS_COPY, COPY_BULK, "ts--k", 0, 0},
    {"cuda::device::experimental", "cp_async_bulk_tensor_3d_global_to_shared", MEANS_COPY, COPY_BULK, "ts---k", 0, 0},
    {"cuda::device::experimental", "cp_async_bulk_tensor_1d_shared_to_global", MEANS_COPY, COPY_BULK, "t-s", 0, 0},
    {"cuda::device::experimental", "cp_async_bulk_tensor_2d_shared_to_global", MEANS_COPY, COPY_BULK, "t--s", 0, 0},
    {"cuda::device::experimental", "cp_async_bulk_tensor_3d_shared_to_global", MEANS_COPY, COPY_BULK, "t---s", 0, 0},

    // cuda::ptx, without the arguments that only choose a variant
    {PTX, "get_sreg_*", MEANS_REGISTER, 0, "", 0, 0},
    {PTX, "elect_sync", MEANS_ELECT, 0, "m", 0, 0},
    {PTX, "mbarrier_init", MEANS_SYNC, SYNC_MBARRIER_INIT, "oc", 0, 0},
    {PTX, "mbarrier_inval", MEANS_SYNC, SYNC_MBARRIER_INVALIDATE, "o", 0, 0},
    {PTX, "mbarrier_arrive mbarrier_arrive_no_complete", MEANS_SYNC, SYNC_MBARRIER, "oc", ARRIVAL, 0},
    {PTX, "mbarrier_arrive_expect_tx", MEANS_SYNC, SYNC_MBARRIER, "ob", ARRIVAL, 0},
    {PTX, "mbarrier_expect_tx", MEANS_SYNC, SYNC_MBARRIER, "ob", 0, 0},
    {PTX, "mbarrier_test_wait mbarrier_try_wait", MEANS_SYNC, SYNC_MBARRIER, "op", WAIT, 0},
    {PTX, "mbarrier_test_wait_parity mbarrier_try_wait_parity", MEANS_SYNC, SYNC_MBARRIER, "op", PARITY_WAIT, 0},
    {PTX, "cp_async_mbarrier_arrive", MEANS_SYNC, SYNC_MBARRIER, "o", TRAIT_DEFERRED, 0},
    {PTX, "cp_async_mbarrier_arrive_noinc", MEANS_SYNC, SYNC_MBARRIER, "o", ARRIVAL | TRAIT_DEFERRED, 0},
    {PTX, "barrier_cluster_arrive", MEANS_SYNC, SYNC_BARRIER, "", ARRIVAL, GROUP_CLUSTER},
    {PTX, "barrier_cluster_wait", MEANS_SYNC, SYNC_BARRIER, "", WAIT, GROUP_CLUSTER},
    {PTX, "cp_async_bulk", MEANS_COPY, COPY_BULK, "tsbo", 0, 0},
    {PTX, "cp_reduce_async_bulk", MEANS_COPY, COPY_BULK, "tsbo", 0, 0},
    {PTX, "cp_async_bulk_tensor", MEANS_COPY, COPY_BULK, "t-s", 0, 0},
    {PTX, "cp_async_bulk_tensor", MEANS_COPY, COPY_BULK, "ts-o", 0, 0},
    {PTX, "fence", MEANS_FENCE, FENCE_MEMORY, "", TRAIT_SEQUENTIAL, GROUP_GRID},
    {PTX, "fence_mbarrier_init", MEANS_FENCE, FENCE_BARRIER_INIT, "", 0, GROUP_CLUSTER},
    {"cuda::*", "fence_proxy_async*", MEANS_FENCE, FENCE_ASYNC_PROXY, "", 0, 0},
    {"cuda::*", "cp_async_bulk_commit_group", MEANS_COMMIT, COPY_BULK, "", 0, 0},
    {"cuda::*", "cp_async_bulk_wait_group", MEANS_COPY_WAIT, COPY_BULK, "c", 0, 0},
    {"cuda::*", "cp_async_bulk_wait_group_read", MEANS_COPY_WAIT, COPY_BULK, "c", TRAIT_SOURCES_ONLY, 0},

    // CUB, RAFT and PyTorch
    {"*cub", "CTA_SYNC", MEANS_SYNC, SYNC_BARRIER, "", ALIGNED_BARRIER, 0},
    {"*cub", "WARP_SYNC", MEANS_SYNC, SYNC_BARRIER, "m", BARRIER, WARP_SIZE},
    {"*cub", "LaneId", MEANS_GROUP_QUERY, QUERY_THREAD_RANK, "", 0, WARP_SIZE},
    {"*cub::*Scan", "*", MEANS_COLLECTIVE, SYNC_ALL, "kv", 0, 0}, // the aggregate is the same for all
    {"*cub::Block*", "*", MEANS_COLLECTIVE, SYNC_EACH, "kv", 0, 0},
    {"*cub::Warp*", "*", MEANS_COLLECTIVE, SYNC_EACH, "kv", 0, 0},
    {"at::native::cuda_utils", "BlockReduce*", MEANS_COLLECTIVE, SYNC_EACH, "v", 0, 0}, // starts with a barrier
    {"raft", "blockReduce", MEANS_COLLECTIVE, SYNC_ALL, "vo", 0, 0},
    {"raft", "warpFence", MEANS_SYNC, SYNC_BARRIER, "", BARRIER, WARP_SIZE},
    {"raft", "any all", MEANS_SYNC, SYNC_ALL, "vm", MEETS, WARP_SIZE},
    {"raft", "warpReduce", MEANS_SYNC, SYNC_ALL, "v", MEETS, WARP_SIZE},
    {"raft", "shfl", MEANS_SYNC, SYNC_SHUFFLE, "vlwm", MEETS, WARP_SIZE},
    {"raft", "shfl_up", MEANS_SYNC, SYNC_SHUFFLE_UP, "vlwm", MEETS, WARP_SIZE},
    {"raft", "shfl_xor", MEANS_SYNC, SYNC_SHUFFLE_XOR, "vlwm", MEETS, WARP_SIZE},
    {"raft", "laneId", MEANS_GROUP_QUERY, QUERY_THREAD_RANK, "", 0, WARP_SIZE},
    {"raft", "myAtomicAdd", MEANS_ATOMIC, ATOMIC_ADD, "av", 0, GROUP_GRID},
    {"raft", "myAtomic*", MEANS_ATOMIC, ATOMIC_OTHER, "av", 0, GROUP_GRID},
    {"raft", "ceildiv div_rounding_up_safe", MEANS_DIVIDE_UP, 0, "", 0, 0},

    // CUTLASS and CuTe
    {CUTLASS "::NamedBarrier", "sync arrive_and_wait", MEANS_SYNC, SYNC_NAMED, "cu", BARRIER, 0},
    {CUTLASS "::NamedBarrier", "arrive", MEANS_SYNC, SYNC_NAMED, "cu", ARRIVAL, 0},
    {CUTLASS_MBARRIERS, "init", MEANS_SYNC, SYNC_MBARRIER_INIT, "oc", 0, 0},
    {CUTLASS_MBARRIERS, "invalidate", MEANS_SYNC, SYNC_MBARRIER_INVALIDATE, "o", 0, 0},
    {CUTLASS_MBARRIERS, "wait try_wait test_wait", MEANS_SYNC, SYNC_MBARRIER, "op", PARITY_WAIT, 0},
    {CUTLASS_MBARRIERS, "expect_transaction", MEANS_SYNC, SYNC_MBARRIER, "ob", 0, 0},
    {CUTLASS_MBARRIERS, "arrive", MEANS_SYNC, SYNC_MBARRIER, "o", ARRIVAL, 0},
    {CUTLASS_MBARRIERS, "arrive_and_expect_tx", MEANS_SYNC, SYNC_MBARRIER, "ob", ARRIVAL, 0},
    {CUTLASS_MBARRIERS, "arrive arrive_and_expect_tx", MEANS_SYNC, SYNC_UNKNOWN, "o---", BARRIER, 0}, // at a peer
    {CUTLASS, "cpasync_barrier_arrive", MEANS_SYNC, SYNC_MBARRIER, "o", TRAIT_DEFERRED, 0},
    {CUTLASS, "cpasync_barrier_arrive_noinc", MEANS_SYNC, SYNC_MBARRIER, "o", ARRIVAL | TRAIT_DEFERRED, 0},
    {CUTLASS, "fence_barrier_init", MEANS_FENCE, FENCE_BARRIER_INIT, "", 0, GROUP_CLUSTER},
    {CUTLASS, "fence_view_async_shared", MEANS_FENCE, FENCE_ASYNC_PROXY, "", 0, 0},
    {CUTLASS, "cp_async_fence", MEANS_COMMIT, COPY_ASYNC, "", 0, 0},
    {CUTLASS, "cp_async_wait", MEANS_COPY_WAIT, COPY_ASYNC, "", 0, 0},
    {CUTLASS, "wait_on_dependent_grids", MEANS_SYNC, SYNC_DEPENDENCY_WAIT, "", TRAIT_WAITS, 1},
    {CUTLASS, "launch_dependent_grids", MEANS_SYNC, SYNC_DEPENDENCY_TRIGGER, "", TRAIT_ARRIVES, 1},
    {CUTLASS, "cutlass_get_smem_pointer", MEANS_SAME_ADDRESS, 0, "a", 0, 0},
    {"cutlass", "canonical_lane_idx", MEANS_GROUP_QUERY, QUERY_THREAD_RANK, "", 0, WARP_SIZE},
    {"cutlass", "canonical_warp_idx*", MEANS_GROUP_QUERY, QUERY_TILE_RANK, "", 0, WARP_SIZE},
    {"cutlass", "canonical_warp_group_idx", MEANS_GROUP_QUERY, QUERY_TILE_RANK, "", 0, 4 * WARP_SIZE},
    {"cutlass::Pipeline*", "producer_acquire producer_tail consumer_wait", MEANS_SYNC, SYNC_PIPELINE, "o", WAIT, 0},
    {"cutlass::Pipeline*", "producer_commit consumer_release", MEANS_SYNC, SYNC_PIPELINE, "o", ARRIVAL, 0},
    {"cute", "cp_async_fence", MEANS_COMMIT, COPY_ASYNC, "", 0, 0},
    {"cute", "cp_async_wait", MEANS_COPY_WAIT, COPY_ASYNC, "", 0, 0},
    {"cute", "tma_store_fence", MEANS_FENCE, FENCE_ASYNC_PROXY, "", 0, 0},
    {"cute", "tma_store_arrive", MEANS_COMMIT, COPY_BULK, "", 0, 0},
    {"cute", "tma_store_wait", MEANS_COPY_WAIT, COPY_BULK, "", TRAIT_SOURCES_ONLY, 0},
    {"cute", "initialize_barrier", MEANS_SYNC, SYNC_MBARRIER_INIT, "Oc", 0, 0},
    {"cute", "set_barrier_transaction_bytes", MEANS_SYNC, SYNC_MBARRIER, "Ob", ARRIVAL, 0},
    {"cute", "arrive_barrier", MEANS_SYNC, SYNC_MBARRIER, "O", ARRIVAL, 0},
    {"cute", "wait_barrier", MEANS_SYNC, SYNC_MBARRIER, "Op", PARITY_WAIT, 0},
    {"cute", "cluster_sync", MEANS_SYNC, SYNC_BARRIER, "", BARRIER, GROUP_CLUSTER},
    {"cute", "cluster_arrive", MEANS_SYNC, SYNC_BARRIER, "", ARRIVAL, GROUP_CLUSTER},
    {"cute", "cluster_arrive_relaxed", MEANS_SYNC, SYNC_BARRIER, "", TRAIT_ARRIVES, GROUP_CLUSTER},
    {"cute", "cluster_wait", MEANS_SYNC, SYNC_BARRIER, "", WAIT, GROUP_CLUSTER},
    {"cute", "block_rank_in_cluster", MEANS_GROUP_QUERY, QUERY_BLOCK_RANK, "", 0, GROUP_CLUSTER},
    {"cute", "set_block_rank", MEANS_PEER_ADDRESS, 0, "av", 0, 0},
    {"cute", "cast_smem_ptr_to_uint", MEANS_SAME_ADDRESS, 0, "a", 0, 0},
    {"cute", "elect_one_sync", MEANS_ELECT, 0, "", 0, 0},

    // Helpers
    {"", "__trap __builtin_trap __builtin_unreachable __assert_fail __assertfail __brkpt abort exit _Exit _exit",
         MEANS_TRAP, 0, "", 0, 0},
    {"std", "abort exit terminate", MEANS_TRAP, 0, "", 0, 0},
    {"", "__builtin_assume __assume", MEANS_ASSUME, 0, "", 0, 0},
    {"", "min umin llmin", MEANS_OPERATOR, OP_MINIMUM, "", 0, 0},
    {"", "max umax llmax", MEANS_OPERATOR, OP_MAXIMUM, "", 0, 0},
    {"*std", "min", MEANS_OPERATOR, OP_MINIMUM, "", 0, 0},
    {"*std", "max", MEANS_OPERATOR, OP_MAXIMUM, "", 0, 0},
    {"thrust", "min", MEANS_OPERATOR, OP_MINIMUM, "", 0, 0},
    {"thrust", "max", MEANS_OPERATOR, OP_MAXIMUM, "", 0, 0},
    {"", "__mul24 __umul24", MEANS_OPERATOR, OP_MULTIPLY, "", 0, 0},
    {"cuda", "ceil_div", MEANS_DIVIDE_UP, 0, "", 0, 0},
    {"at", "ceil_div", MEANS_DIVIDE_UP, 0, "", 0, 0},
    {"*cub", "DivideAndRoundUp", MEANS_DIVIDE_UP, 0, "", 0, 0},
    {"*std", "move forward as_const", MEANS_IDENTITY, 0, "", 0, 0},
    {"", "__builtin_expect __builtin_assume_aligned", MEANS_IDENTITY, 0, "", 0, 0},
    {"std", "addressof", MEANS_ADDRESS, 0, "", 0, 0},
    {"*std", "swap", MEANS_SWAP, 0, "", 0, 0},
    {"thrust", "swap", MEANS_SWAP, 0, "", 0, 0},
    {"cuda::aligned_size_t", "aligned_size_t", MEANS_CONSTRUCT, 0, "", 0, 0},
    {"dim3", "dim3 operator*", MEANS_CONSTRUCT, 0, "", 0, 0},
    {"", "make_int2 make_int3 make_int4 make_uint2 make_uint3 make_uint4 make_float2 make_float3 make_float4",
         MEANS_CONSTRUCT, 0, "", 0, 0},

    // What else these libraries have that may synchronize
    {"cooperative_groups*", "inclusive_scan_update exclusive_scan_update invoke_one*", MEANS_SYNC, SYNC_UNKNOWN, "g", BARRIER, 0},
    {PTX, "mbarrier_* barrier_* bar_* st_async red_async tcgen05_commit* clusterlaunchcontrol_try*",
         MEANS_SYNC, SYNC_UNKNOWN, "", BARRIER, 0},
    {"cutlass*", "sync arrive* wait* umma_arrive*", MEANS_SYNC, SYNC_UNKNOWN, "", BARRIER, 0},
    {"*cub::GridBarrier*", "Sync", MEANS_SYNC, SYNC_UNKNOWN, "", BARRIER, GROUP_GRID},
    {"", "nvshmem_barrier* nvshmem_sync* nvshmemx_barrier* nvshmemx_sync*",
         MEANS_SYNC, SYNC_UNKNOWN, "", BARRIER, GROUP_GRID},
};
// clang-format on

bool device_name_is_listed(const char *names, const char *name)
{
    for (size_t length = 0; *names; names += length + (names[length] == ' ')) {
        length = strcspn(names, " ");
        bool is_prefix = names[length - 1] == '*';
        if ((*names == *name || *names == '*') && strncmp(names, name, length - is_prefix) == 0 &&
            (is_prefix || !name[length]))
            return true;
    }
    return false;
}

const DeviceCall *device_call_find(const char *scope, const char *name, size_t argument_count)
{
    const DeviceCall *found = NULL;
    for (const DeviceCall *row = calls; row < calls + COUNT_OF(calls); row++) {
        if (!*scope != !*row->scope || (*row->scope != '*' && *row->scope != *scope) ||
            !device_name_is_listed(row->names, name) || fnmatch(row->scope, scope, 0) != 0)
            continue;
        // A later row is another overload only if it has the same scope.
        if (found && (!text_equal(found->scope, row->scope) || row->names[strlen(row->names) - 1] == '*'))
            continue;
        found = row;
        if (strlen(row->roles) >= argument_count)
            break;
    }
    return found;
}

bool device_call_replaces_body(const char *qualified_name)
{
    return text_starts_with(qualified_name, "cutlass::") || text_starts_with(qualified_name, "cute::") ||
           text_starts_with(qualified_name, "raft::") || text_starts_with(qualified_name, "cub::");
}
