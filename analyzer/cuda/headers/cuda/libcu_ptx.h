// cuda::ptx: the instructions that synchronize or copy, and the special registers.
#ifndef __STAND_IN_LIBCU_PTX_H
#define __STAND_IN_LIBCU_PTX_H

#include "libcu_std.h"

namespace cuda {
namespace ptx {
// Lowering knows the arguments that choose a modifier by the "dot_" in their types.
template <int _Which> struct dot_modifier {};
static constexpr dot_modifier<0> sem_acq_rel{}, sem_acquire{}, sem_relaxed{}, sem_release{}, sem_sc{};
static constexpr dot_modifier<1> scope_cta{}, scope_cluster{}, scope_gpu{}, scope_sys{};
static constexpr dot_modifier<2> space_global{}, space_shared{}, space_cluster{};
static constexpr dot_modifier<3> op_add{}, op_min{}, op_max{}, op_inc{}, op_dec{}, op_and_op{}, op_or_op{},
    op_xor_op{};
template <int _Number> using n32_t = ::std::integral_constant<int, _Number>;

#define __INSTRUCTION(result, name)                                                                          \
    template <class... _Arguments> __device__ result name(const _Arguments &...)
__INSTRUCTION(void, mbarrier_init);
__INSTRUCTION(void, mbarrier_inval);
__INSTRUCTION(uint64_t, mbarrier_arrive);
__INSTRUCTION(uint64_t, mbarrier_arrive_no_complete);
__INSTRUCTION(uint64_t, mbarrier_arrive_expect_tx);
__INSTRUCTION(void, mbarrier_expect_tx);
__INSTRUCTION(bool, mbarrier_test_wait);
__INSTRUCTION(bool, mbarrier_test_wait_parity);
__INSTRUCTION(bool, mbarrier_try_wait);
__INSTRUCTION(bool, mbarrier_try_wait_parity);
__INSTRUCTION(void, barrier_cluster_arrive);
__INSTRUCTION(void, barrier_cluster_wait);
__INSTRUCTION(void, cp_async_bulk);
__INSTRUCTION(void, cp_reduce_async_bulk);
__INSTRUCTION(void, cp_async_bulk_commit_group);
__INSTRUCTION(void, cp_async_bulk_wait_group);
__INSTRUCTION(void, cp_async_bulk_wait_group_read);
__INSTRUCTION(void, cp_async_mbarrier_arrive);
__INSTRUCTION(void, cp_async_mbarrier_arrive_noinc);
__INSTRUCTION(void, fence);
__INSTRUCTION(void, fence_mbarrier_init);
__INSTRUCTION(void, fence_proxy_async);
__INSTRUCTION(void, st_async);
__INSTRUCTION(void, red_async);
__INSTRUCTION(bool, elect_sync);
template <int _Axes> __device__ void cp_async_bulk_tensor(dot_modifier<2>, dot_modifier<2>, void *to,
                                                          const void *map, const int32_t (&)[_Axes],
                                                          uint64_t *barrier);
template <int _Axes> __device__ void cp_async_bulk_tensor(dot_modifier<2>, dot_modifier<2>, const void *map,
                                                          const int32_t (&)[_Axes], const void *from);

#define __REGISTER(name) __device__ uint32_t get_sreg_##name()
#define __AXES(name)                                                                                         \
    __REGISTER(name##_x);                                                                                    \
    __REGISTER(name##_y);                                                                                    \
    __REGISTER(name##_z)
__AXES(tid);
__AXES(ntid);
__AXES(ctaid);
__AXES(nctaid);
__AXES(clusterid);
__AXES(nclusterid);
__AXES(cluster_ctaid);
__AXES(cluster_nctaid);
__REGISTER(cluster_ctarank);
__REGISTER(cluster_nctarank);
__REGISTER(laneid);
__REGISTER(warpid);
__REGISTER(smid);
__REGISTER(lanemask_eq);
__REGISTER(lanemask_le);
__REGISTER(lanemask_lt);
__REGISTER(lanemask_ge);
__REGISTER(lanemask_gt);
} // namespace ptx
} // namespace cuda

#endif
