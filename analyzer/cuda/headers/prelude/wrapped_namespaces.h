// Lets the stand-ins for CUB and Thrust be named inside the namespace that a project wraps them in.
#pragma clang system_header

#define __TPCHECK_WRAP(wrapper, library)                                                                     \
    namespace library {}                                                                                     \
    namespace wrapper {                                                                                      \
    namespace library = ::library;                                                                           \
    }

#if defined THRUST_CUB_WRAPPED_NAMESPACE
__TPCHECK_WRAP(THRUST_CUB_WRAPPED_NAMESPACE, cub)
__TPCHECK_WRAP(THRUST_CUB_WRAPPED_NAMESPACE, thrust)
#endif
#if defined CUB_WRAPPED_NAMESPACE
__TPCHECK_WRAP(CUB_WRAPPED_NAMESPACE, cub)
#endif
#if defined THRUST_WRAPPED_NAMESPACE
__TPCHECK_WRAP(THRUST_WRAPPED_NAMESPACE, thrust)
#endif
