// Cooperative groups: the group types, partitions and collectives.
#ifndef __STAND_IN_COOPERATIVE_GROUPS_H
#define __STAND_IN_COOPERATIVE_GROUPS_H

#include "cuda_runtime.h"

namespace cooperative_groups {
#define __GROUP_MEMBERS(count)                                                                               \
    __device__ void sync() const;                                                                            \
    __device__ count thread_rank() const;                                                                    \
    __device__ count size() const;                                                                           \
    __device__ count num_threads() const

class thread_group {
    unsigned long long __state[2];

  public:
    __GROUP_MEMBERS(unsigned long long);
};

class thread_block : public thread_group {
  public:
    struct arrival_token {};
    static __device__ void sync();
    static __device__ unsigned thread_rank();
    static __device__ unsigned size();
    static __device__ unsigned num_threads();
    static __device__ dim3 group_index();
    static __device__ dim3 thread_index();
    static __device__ dim3 group_dim();
    static __device__ dim3 dim_threads();
    __device__ arrival_token barrier_arrive() const;
    __device__ void barrier_wait(arrival_token &&) const;
};

class grid_group : public thread_group {
  public:
    struct arrival_token {};
    __GROUP_MEMBERS(unsigned long long);
    __device__ bool is_valid() const;
    static __device__ unsigned long long block_rank(), num_blocks(), cluster_rank(), num_clusters();
    static __device__ dim3 group_dim(), dim_blocks(), dim_threads(), dim_clusters(), block_index(),
        thread_index(), cluster_index();
    __device__ arrival_token barrier_arrive() const;
    __device__ void barrier_wait(arrival_token &&) const;
};

class multi_grid_group : public thread_group {
  public:
    __GROUP_MEMBERS(unsigned long long);
    __device__ bool is_valid() const;
    __device__ unsigned grid_rank() const, num_grids() const;
};

class cluster_group : public thread_group {
  public:
    struct arrival_token {};
    static __device__ void sync();
    static __device__ unsigned thread_rank(), size(), num_threads(), block_rank(), num_blocks();
    static __device__ dim3 block_index(), thread_index(), dim_blocks(), dim_threads();
    static __device__ arrival_token barrier_arrive();
    static __device__ void barrier_wait();
    static __device__ void barrier_wait(arrival_token &&);
    static __device__ unsigned query_shared_rank(const void *address);
    template <class _Tp> static __device__ _Tp *map_shared_rank(_Tp *address, int rank);
};

#define __WARP_GROUP_MEMBERS                                                                                 \
    __device__ unsigned meta_group_rank() const;                                                             \
    __device__ unsigned meta_group_size() const;                                                             \
    template <class _Tp> __device__ _Tp shfl(_Tp value, int rank) const;                                     \
    template <class _Tp> __device__ _Tp shfl_up(_Tp value, unsigned delta) const;                            \
    template <class _Tp> __device__ _Tp shfl_down(_Tp value, unsigned delta) const;                          \
    __device__ int any(int predicate) const;                                                                 \
    __device__ int all(int predicate) const;                                                                 \
    __device__ unsigned ballot(int predicate) const;                                                         \
    template <class _Tp> __device__ unsigned match_any(_Tp value) const;                                     \
    template <class _Tp> __device__ unsigned match_all(_Tp value, int &all) const

class coalesced_group : public thread_group {
  public:
    __GROUP_MEMBERS(unsigned);
    __WARP_GROUP_MEMBERS;
};

template <unsigned _Size, class _Parent = void> class thread_block_tile : public thread_group {
  public:
    template <class _Other> __device__ thread_block_tile(const thread_block_tile<_Size, _Other> &);
    __device__ void sync() const;
    static __device__ unsigned thread_rank();
    static __device__ constexpr unsigned size() { return _Size; }
    static __device__ constexpr unsigned num_threads() { return _Size; }
    __WARP_GROUP_MEMBERS;
    template <class _Tp> __device__ _Tp shfl_xor(_Tp value, unsigned lane_mask) const;
};
template <unsigned _MostThreads = 1024> struct block_tile_memory {
    unsigned long long __words[_MostThreads / 32 * 2];
};

__device__ thread_block this_thread_block();
template <unsigned _MostThreads> __device__ thread_block this_thread_block(block_tile_memory<_MostThreads> &);
__device__ grid_group this_grid();
__device__ multi_grid_group this_multi_grid();
__device__ cluster_group this_cluster();
__device__ coalesced_group coalesced_threads();
__device__ thread_block_tile<1> this_thread();
template <unsigned _Size, class _Parent>
__device__ thread_block_tile<_Size, _Parent> tiled_partition(const _Parent &parent);
__device__ thread_group tiled_partition(const thread_group &parent, unsigned size);
__device__ thread_group tiled_partition(const thread_block &parent, unsigned size);
__device__ coalesced_group tiled_partition(const coalesced_group &parent, unsigned size);
template <class _Group> __device__ coalesced_group binary_partition(const _Group &parent, bool predicate);
template <class _Group, class _Label>
__device__ coalesced_group labeled_partition(const _Group &parent, _Label label);

template <class _Group> __device__ void sync(const _Group &group);
template <class _Group> __device__ void synchronize(const _Group &group);
template <class _Group> __device__ auto thread_rank(const _Group &group) -> decltype(group.thread_rank());
template <class _Group> __device__ auto group_size(const _Group &group) -> decltype(group.size());

#define __GROUP_OPERATION(name)                                                                              \
    template <class _Tp> struct name { __device__ _Tp operator()(_Tp, _Tp) const; }
__GROUP_OPERATION(plus);
__GROUP_OPERATION(less);
__GROUP_OPERATION(greater);
__GROUP_OPERATION(bit_and);
__GROUP_OPERATION(bit_or);
__GROUP_OPERATION(bit_xor);
template <class _Group, class _Tp, class _Operation>
__device__ std::decay_t<_Tp> reduce(const _Group &group, _Tp &&value, _Operation &&operation);
template <class _Group, class _To, class _Tp, class _Operation>
__device__ void reduce_store_async(const _Group &group, _To &&to, _Tp &&value, _Operation &&operation);
template <class _Group, class _To, class _Tp, class _Operation>
__device__ void reduce_update_async(const _Group &group, _To &&to, _Tp &&value, _Operation &&operation);
template <class _Group, class _Tp, class... _Operation>
__device__ std::decay_t<_Tp> inclusive_scan(const _Group &group, _Tp &&value, _Operation &&...);
template <class _Group, class _Tp, class... _Operation>
__device__ std::decay_t<_Tp> exclusive_scan(const _Group &group, _Tp &&value, _Operation &&...);
template <class _Group, class _To, class _Tp, class... _Operation> __device__ std::decay_t<_Tp>
inclusive_scan_update(const _Group &group, _To &&to, _Tp &&value, _Operation &&...);
template <class _Group, class _To, class _Tp, class... _Operation> __device__ std::decay_t<_Tp>
exclusive_scan_update(const _Group &group, _To &&to, _Tp &&value, _Operation &&...);
template <class _Group, class _Function, class... _Arguments>
__device__ void invoke_one(const _Group &group, _Function &&, _Arguments &&...);
template <class _Group, class _Function, class... _Arguments>
__device__ std::invoke_result_t<_Function, _Arguments...>
invoke_one_broadcast(const _Group &group, _Function &&, _Arguments &&...);

template <class _Group, class _Tp, class _Size>
__device__ void memcpy_async(const _Group &group, _Tp *to, const _Tp *from, const _Size &size);
template <class _Group, class _Tp, class _ToCount, class _FromCount> __device__ void
memcpy_async(const _Group &group, _Tp *to, const _ToCount &, const _Tp *from, const _FromCount &);
template <class _Group> __device__ void wait(const _Group &group);
template <unsigned _Stages, class _Group> __device__ void wait_prior(const _Group &group);

// Where CUDA 11 kept the tiles larger than a warp.
namespace experimental {
using cooperative_groups::this_thread_block, cooperative_groups::tiled_partition;
template <unsigned _Bytes = 8, unsigned _MostThreads = 1024> using block_tile_memory =
    cooperative_groups::block_tile_memory<_MostThreads>;
} // namespace experimental
} // namespace cooperative_groups

#endif
