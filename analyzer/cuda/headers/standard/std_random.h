// Random engines and distributions.
#ifndef __STAND_IN_STD_RANDOM_H
#define __STAND_IN_STD_RANDOM_H

#include "libc_math.h"
#include "std_containers.h"
#include "std_limits.h"
#include "std_string.h"

#define __RANDOM_ENGINE(self, type)                                                                          \
    struct self {                                                                                            \
        typedef type result_type;                                                                            \
        self();                                                                                              \
        explicit self(type seed);                                                                            \
        type operator()();                                                                                   \
        void seed(type = 0);                                                                                 \
        void discard(unsigned long long);                                                                    \
        static type min(), max();                                                                            \
    }
#define __DISTRIBUTION(self, usual)                                                                          \
    template <class _Tp = usual> struct self {                                                               \
        typedef _Tp result_type;                                                                             \
        self();                                                                                              \
        explicit self(_Tp);                                                                                  \
        self(_Tp, _Tp);                                                                                      \
        template <class _Engine> _Tp operator()(_Engine &);                                                  \
        void reset();                                                                                        \
    }

namespace std {
__RANDOM_ENGINE(random_device, unsigned);
__RANDOM_ENGINE(mt19937, unsigned long);
__RANDOM_ENGINE(mt19937_64, unsigned long);
__RANDOM_ENGINE(minstd_rand, unsigned long);
__RANDOM_ENGINE(default_random_engine, unsigned long);
__DISTRIBUTION(uniform_int_distribution, int);
__DISTRIBUTION(uniform_real_distribution, double);
__DISTRIBUTION(normal_distribution, double);
__DISTRIBUTION(lognormal_distribution, double);
__DISTRIBUTION(exponential_distribution, double);
__DISTRIBUTION(gamma_distribution, double);
__DISTRIBUTION(poisson_distribution, int);
struct bernoulli_distribution {
    explicit bernoulli_distribution(double = 0.5);
    template <class _Engine> bool operator()(_Engine &);
};
} // namespace std

#endif
