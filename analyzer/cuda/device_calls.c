// The table of device calls.
#include "cuda/device_calls.h"

#include <string.h>

#include "support/text.h"

#define GROUPS "cooperative_groups::*::"

// clang-format off
static const DeviceCall calls[] = {
    {"__syncthreads", MEANS_BLOCK_SYNC, SYNC_BARRIER},
    {"__barrier_sync", MEANS_BLOCK_SYNC, SYNC_BARRIER},
    {"__syncthreads_and", MEANS_BLOCK_SYNC, SYNC_ALL},
    {"__syncthreads_or", MEANS_BLOCK_SYNC, SYNC_ALL},
    {"__syncthreads_count", MEANS_BLOCK_SYNC, SYNC_ALL},
    {"cub::CTA_SYNC", MEANS_BLOCK_SYNC, SYNC_BARRIER},
    {"__barrier_sync_count", MEANS_BLOCK_SYNC, SYNC_UNKNOWN},
    {"cuda::*::arrive_and_wait", MEANS_BLOCK_SYNC, SYNC_UNKNOWN},
    {"cuda::*::consumer_wait", MEANS_BLOCK_SYNC, SYNC_UNKNOWN},
    {"cuda::*::wait", MEANS_BLOCK_SYNC, SYNC_UNKNOWN},

    {"__syncwarp", MEANS_WARP_SYNC, SYNC_BARRIER},
    {"__all_sync", MEANS_WARP_SYNC, SYNC_ALL},
    {"__any_sync", MEANS_WARP_SYNC, SYNC_ALL},
    {"__uni_sync", MEANS_WARP_SYNC, SYNC_ALL},
    {"__match_all_sync", MEANS_WARP_SYNC, SYNC_ALL},
    {"__reduce_add_sync", MEANS_WARP_SYNC, SYNC_ALL},
    {"__reduce_min_sync", MEANS_WARP_SYNC, SYNC_ALL},
    {"__reduce_max_sync", MEANS_WARP_SYNC, SYNC_ALL},
    {"__reduce_and_sync", MEANS_WARP_SYNC, SYNC_ALL},
    {"__reduce_or_sync", MEANS_WARP_SYNC, SYNC_ALL},
    {"__reduce_xor_sync", MEANS_WARP_SYNC, SYNC_ALL},
    {"__ballot_sync", MEANS_WARP_SYNC, SYNC_BALLOT},
    {"__match_any_sync", MEANS_WARP_SYNC, SYNC_EACH},
    {"__shfl_sync", MEANS_WARP_SYNC, SYNC_SHUFFLE},
    {"__shfl_up_sync", MEANS_WARP_SYNC, SYNC_SHUFFLE_UP},
    {"__shfl_down_sync", MEANS_WARP_SYNC, SYNC_SHUFFLE_DOWN},
    {"__shfl_xor_sync", MEANS_WARP_SYNC, SYNC_SHUFFLE_XOR},
    {"__activemask", MEANS_UNMASKED_SYNC, SYNC_ACTIVE_MASK},
    {"__all", MEANS_UNMASKED_SYNC, SYNC_ALL},
    {"__any", MEANS_UNMASKED_SYNC, SYNC_ALL},
    {"__ballot", MEANS_UNMASKED_SYNC, SYNC_BALLOT},
    {"__shfl", MEANS_UNMASKED_SYNC, SYNC_SHUFFLE},
    {"__shfl_up", MEANS_UNMASKED_SYNC, SYNC_SHUFFLE_UP},
    {"__shfl_down", MEANS_UNMASKED_SYNC, SYNC_SHUFFLE_DOWN},
    {"__shfl_xor", MEANS_UNMASKED_SYNC, SYNC_SHUFFLE_XOR},

    {"WARP_SYNC", MEANS_WARP_SYNC, SYNC_BARRIER},
    {"cub::WARP_SYNC", MEANS_WARP_SYNC, SYNC_BARRIER},
    {"ACTIVE_MASK", MEANS_UNMASKED_SYNC, SYNC_ACTIVE_MASK},
    {"WARP_BALLOT", MEANS_MASK_LAST_SYNC, SYNC_BALLOT},
    {"WARP_SHFL", MEANS_MASK_LAST_SYNC, SYNC_SHUFFLE},
    {"WARP_SHFL_UP", MEANS_MASK_LAST_SYNC, SYNC_SHUFFLE_UP},
    {"WARP_SHFL_DOWN", MEANS_MASK_LAST_SYNC, SYNC_SHUFFLE_DOWN},
    {"WARP_SHFL_XOR", MEANS_MASK_LAST_SYNC, SYNC_SHUFFLE_XOR},
    

    {GROUPS "sync", MEANS_GROUP_SYNC, SYNC_BARRIER},
    {GROUPS "synchronize", MEANS_GROUP_SYNC, SYNC_BARRIER},
    {GROUPS "wait", MEANS_GROUP_SYNC, SYNC_BARRIER},
    {GROUPS "wait_prior", MEANS_GROUP_SYNC, SYNC_BARRIER},
    {GROUPS "barrier_wait", MEANS_GROUP_SYNC, SYNC_BARRIER},
    {GROUPS "any", MEANS_GROUP_SYNC, SYNC_ALL},
    {GROUPS "all", MEANS_GROUP_SYNC, SYNC_ALL},
    {GROUPS "ballot", MEANS_GROUP_SYNC, SYNC_ALL},
    {GROUPS "match_all", MEANS_GROUP_SYNC, SYNC_ALL},
    {GROUPS "reduce", MEANS_GROUP_SYNC, SYNC_ALL},
    {GROUPS "match_any", MEANS_GROUP_SYNC, SYNC_EACH},
    {GROUPS "inclusive_scan", MEANS_GROUP_SYNC, SYNC_EACH},
    {GROUPS "exclusive_scan", MEANS_GROUP_SYNC, SYNC_EACH},
    {GROUPS "shfl", MEANS_GROUP_SYNC, SYNC_SHUFFLE},
    {GROUPS "shfl_up", MEANS_GROUP_SYNC, SYNC_SHUFFLE_UP},
    {GROUPS "shfl_down", MEANS_GROUP_SYNC, SYNC_SHUFFLE_DOWN},
    {GROUPS "shfl_xor", MEANS_GROUP_SYNC, SYNC_SHUFFLE_XOR},
    {GROUPS "this_thread_block", MEANS_GROUP, GROUP_BLOCK},
    {GROUPS "this_grid", MEANS_GROUP, GROUP_GRID},
    {GROUPS "this_cluster", MEANS_GROUP, GROUP_CLUSTER},
    {GROUPS "this_thread", MEANS_GROUP, 1},
    {GROUPS "coalesced_threads", MEANS_GROUP, GROUP_COALESCED},
    {GROUPS "labeled_partition", MEANS_GROUP, GROUP_COALESCED},
    {GROUPS "binary_partition", MEANS_GROUP, GROUP_COALESCED},
    {GROUPS "tiled_partition", MEANS_PARTITION, 0},
    {GROUPS "thread_rank", MEANS_GROUP_QUERY, QUERY_THREAD_RANK},
    {GROUPS "size", MEANS_GROUP_QUERY, QUERY_THREAD_COUNT},
    {GROUPS "num_threads", MEANS_GROUP_QUERY, QUERY_THREAD_COUNT},
    {GROUPS "group_size", MEANS_GROUP_QUERY, QUERY_THREAD_COUNT},
    {GROUPS "meta_group_rank", MEANS_GROUP_QUERY, QUERY_TILE_RANK},
    {GROUPS "meta_group_size", MEANS_GROUP_QUERY, QUERY_TILE_COUNT},
    {GROUPS "block_rank", MEANS_GROUP_QUERY, QUERY_BLOCK_RANK},
    {GROUPS "num_blocks", MEANS_GROUP_QUERY, QUERY_BLOCK_COUNT},
    {GROUPS "thread_index", MEANS_GROUP_QUERY, QUERY_THREAD_INDEX},
    {GROUPS "group_index", MEANS_GROUP_QUERY, QUERY_BLOCK_INDEX},
    {GROUPS "dim_threads", MEANS_GROUP_QUERY, QUERY_BLOCK_SIZE},

    {"cub::BlockReduce::*", MEANS_BLOCK_COLLECTIVE, SYNC_EACH},
    {"cub::BlockScan::*", MEANS_BLOCK_COLLECTIVE, SYNC_ALL}, // the block's aggregate is the same for all
    {"cub::BlockRadixSort::*", MEANS_BLOCK_COLLECTIVE, SYNC_EACH},
    {"cub::BlockRadixRank::*", MEANS_BLOCK_COLLECTIVE, SYNC_EACH},
    {"cub::BlockMergeSort::*", MEANS_BLOCK_COLLECTIVE, SYNC_EACH},
    {"cub::BlockMergeSortStrategy::*", MEANS_BLOCK_COLLECTIVE, SYNC_EACH},
    {"cub::BlockDiscontinuity::*", MEANS_BLOCK_COLLECTIVE, SYNC_EACH},
    {"cub::BlockAdjacentDifference::*", MEANS_BLOCK_COLLECTIVE, SYNC_EACH},
    {"cub::BlockShuffle::*", MEANS_BLOCK_COLLECTIVE, SYNC_EACH},
    {"cub::BlockRunLengthDecode::*", MEANS_BLOCK_COLLECTIVE, SYNC_EACH},
    {"cub::BlockHistogram::*", MEANS_BLOCK_COLLECTIVE, SYNC_EACH},
    {"cub::BlockExchange::*", MEANS_BLOCK_COLLECTIVE, SYNC_EACH},
    {"cub::BlockLoad::*", MEANS_BLOCK_COLLECTIVE, SYNC_EACH},
    {"cub::BlockStore::*", MEANS_BLOCK_COLLECTIVE, SYNC_EACH},
    {"cub::WarpReduce::*", MEANS_WARP_COLLECTIVE, SYNC_EACH},
    {"cub::WarpScan::*", MEANS_WARP_COLLECTIVE, SYNC_ALL},

    {"atomicAdd", MEANS_ATOMIC, 0}, {"atomicSub", MEANS_ATOMIC, 0}, {"atomicExch", MEANS_ATOMIC, 0},
    {"atomicMin", MEANS_ATOMIC, 0}, {"atomicMax", MEANS_ATOMIC, 0}, {"atomicInc", MEANS_ATOMIC, 0},
    {"atomicDec", MEANS_ATOMIC, 0}, {"atomicCAS", MEANS_ATOMIC, 0}, {"atomicAnd", MEANS_ATOMIC, 0},
    {"atomicOr", MEANS_ATOMIC, 0}, {"atomicXor", MEANS_ATOMIC, 0},
    {"gpuAtomicMin", MEANS_ATOMIC, 0}, {"gpuAtomicMax", MEANS_ATOMIC, 0}, {"gpuAtomicMul", MEANS_ATOMIC, 0},
    {"gpuAtomicAdd", MEANS_ATOMIC, 0}, {"gpuAtomicAddNoReturn", MEANS_ATOMIC, 0},
    {"cuda::*::fetch_add", MEANS_ORDERED_ATOMIC, 0}, {"cuda::*::fetch_sub", MEANS_ORDERED_ATOMIC, 0},
    {"cuda::*::fetch_or", MEANS_ORDERED_ATOMIC, 0}, {"cuda::*::fetch_and", MEANS_ORDERED_ATOMIC, 0},
    {"cuda::*::fetch_min", MEANS_ORDERED_ATOMIC, 0}, {"cuda::*::fetch_max", MEANS_ORDERED_ATOMIC, 0},
    {"cuda::*::load", MEANS_ORDERED_ATOMIC, 0}, {"cuda::*::store", MEANS_ORDERED_ATOMIC, 0},
    {"cuda::*::compare_exchange_strong", MEANS_ORDERED_ATOMIC, 0},
    {"cuda::*::compare_exchange_weak", MEANS_ORDERED_ATOMIC, 0},
    {"cuda::*::atomic_ref", MEANS_ATOMIC_VIEW, 0},
    {"__threadfence", MEANS_FENCE, 0}, {"__threadfence_system", MEANS_FENCE, 0},
    {"cuda::*::atomic_thread_fence", MEANS_FENCE, 0},
    {"__ldg", MEANS_LOAD, 0}, {"__ldca", MEANS_LOAD, 0}, {"__ldcs", MEANS_LOAD, 0}, {"__ldlu", MEANS_LOAD, 0},
    {"__ldcg", MEANS_LOAD, 1}, {"__ldcv", MEANS_LOAD, 1},
    {"__stwb", MEANS_STORE, 0}, {"__stcg", MEANS_STORE, 0}, {"__stcs", MEANS_STORE, 0}, {"__stwt", MEANS_STORE, 0},
    {"cub::LaneId", MEANS_LANE, 0}, {"cuda::*::get_sreg_laneid", MEANS_LANE, 0},
    {"clock", MEANS_VARYING, 0}, {"clock64", MEANS_VARYING, 0},

    {"__trap", MEANS_TRAP, 0}, {"__builtin_trap", MEANS_TRAP, 0}, {"__builtin_unreachable", MEANS_TRAP, 0},
    {"__assert_fail", MEANS_TRAP, 0}, {"__assertfail", MEANS_TRAP, 0}, {"__brkpt", MEANS_TRAP, 0},
    {"abort", MEANS_TRAP, 0}, {"exit", MEANS_TRAP, 0}, {"_Exit", MEANS_TRAP, 0}, {"_exit", MEANS_TRAP, 0},
    {"std::abort", MEANS_TRAP, 0}, {"std::exit", MEANS_TRAP, 0}, {"std::terminate", MEANS_TRAP, 0},
    {"__builtin_assume", MEANS_ASSUME, 0}, {"__assume", MEANS_ASSUME, 0},
    {"min", MEANS_OPERATOR, OP_MINIMUM}, {"std::min", MEANS_OPERATOR, OP_MINIMUM},
    {"cuda::std::min", MEANS_OPERATOR, OP_MINIMUM}, {"thrust::min", MEANS_OPERATOR, OP_MINIMUM},
    {"umin", MEANS_OPERATOR, OP_MINIMUM}, {"llmin", MEANS_OPERATOR, OP_MINIMUM},
    {"max", MEANS_OPERATOR, OP_MAXIMUM}, {"std::max", MEANS_OPERATOR, OP_MAXIMUM},
    {"cuda::std::max", MEANS_OPERATOR, OP_MAXIMUM}, {"thrust::max", MEANS_OPERATOR, OP_MAXIMUM},
    {"umax", MEANS_OPERATOR, OP_MAXIMUM}, {"llmax", MEANS_OPERATOR, OP_MAXIMUM},
    {"__mul24", MEANS_OPERATOR, OP_MULTIPLY}, {"__umul24", MEANS_OPERATOR, OP_MULTIPLY},
    {"cuda::ceil_div", MEANS_DIVIDE_UP, 0}, {"cub::DivideAndRoundUp", MEANS_DIVIDE_UP, 0},
    {"at::ceil_div", MEANS_DIVIDE_UP, 0},
    {"std::move", MEANS_IDENTITY, 0}, {"std::forward", MEANS_IDENTITY, 0}, {"std::as_const", MEANS_IDENTITY, 0},
    {"cuda::std::move", MEANS_IDENTITY, 0}, {"cuda::std::forward", MEANS_IDENTITY, 0},
    {"__builtin_expect", MEANS_IDENTITY, 0}, {"__builtin_assume_aligned", MEANS_IDENTITY, 0},
    {"std::addressof", MEANS_ADDRESS, 0},
    {"std::swap", MEANS_SWAP, 0}, {"cuda::std::swap", MEANS_SWAP, 0}, {"thrust::swap", MEANS_SWAP, 0},
    {"dim3::dim3", MEANS_CONSTRUCT, 0}, {"dim3::operator uint3", MEANS_CONSTRUCT, 0},
    {"make_int2", MEANS_CONSTRUCT, 0}, {"make_int3", MEANS_CONSTRUCT, 0}, {"make_int4", MEANS_CONSTRUCT, 0},
    {"make_uint2", MEANS_CONSTRUCT, 0}, {"make_uint3", MEANS_CONSTRUCT, 0}, {"make_uint4", MEANS_CONSTRUCT, 0},
    {"make_float2", MEANS_CONSTRUCT, 0}, {"make_float3", MEANS_CONSTRUCT, 0}, {"make_float4", MEANS_CONSTRUCT, 0},
};
// clang-format on

static bool matches(const char *pattern, const char *name)
{
    const char *star = strchr(pattern, '*');
    if (!star) {
        // Atomics also come scoped, as atomicAdd_block and atomicAdd_system.
        const char *rest = text_starts_with(name, pattern) ? name + strlen(pattern) : NULL;
        return rest && (!*rest || (text_starts_with(name, "atomic") && *rest == '_'));
    }
    return strncmp(pattern, name, (size_t)(star - pattern)) == 0 && text_ends_with(name, star + 1);
}

const DeviceCall *device_call_find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        if (calls[i].name[0] == name[0] && matches(calls[i].name, name))
            return &calls[i];
    return NULL;
}

bool device_collective_synchronizes(const char *name, const char *type, size_t argument_count)
{
    bool is_store = text_starts_with(name, "cub::BlockStore::");
    if (is_store || text_starts_with(name, "cub::BlockLoad::")) {
        if (strstr(type, "_WARP_TRANSPOSE") && !strstr(type, "TIMESLICED"))
            return is_store && argument_count > 2; // only the guarded store
        return strstr(type, "TRANSPOSE") != NULL;
    }
    if (text_starts_with(name, "cub::BlockExchange::"))
        return !strstr(name, "WarpStriped");
    if (text_starts_with(name, "cub::BlockHistogram::"))
        return !text_ends_with(name, "::InitHistogram") &&
               !(text_ends_with(name, "::Composite") && strstr(type, "ATOMIC"));
    return !text_ends_with(name, "::RunLengthDecode");
}

int device_group_of_type(const char *name)
{
    if (text_ends_with(name, "::thread_block"))
        return GROUP_BLOCK;
    if (text_ends_with(name, "::grid_group"))
        return GROUP_GRID;
    if (text_ends_with(name, "::cluster_group"))
        return GROUP_CLUSTER;
    return text_ends_with(name, "::coalesced_group") ? GROUP_COALESCED : 0;
}

bool device_type_is_group(const char *name)
{
    return text_starts_with(name, "cooperative_groups::") &&
           (device_group_of_type(name) || strstr(name, "::thread_group") || strstr(name, "_tile"));
}
