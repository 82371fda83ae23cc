// Ratios, durations and clocks.
#ifndef __STAND_IN_STD_CHRONO_H
#define __STAND_IN_STD_CHRONO_H

#include "libc_stdlib.h"
#include "std_utility.h"

#pragma clang force_cuda_host_device begin
namespace std {
template <intmax_t _Top, intmax_t _Bottom = 1> struct ratio {
    static constexpr intmax_t num = _Top, den = _Bottom;
};
typedef ratio<1, 1000000000> nano;
typedef ratio<1, 1000000> micro;
typedef ratio<1, 1000> milli;

namespace chrono {
template <class _Count, class _Period = ratio<1>> class duration {
    _Count __ticks;

  public:
    typedef _Count rep;
    typedef _Period period;
    duration() = default;
    template <class _Number> constexpr explicit duration(const _Number &ticks) : __ticks(ticks) {}
    template <class _OtherCount, class _OtherPeriod> duration(const duration<_OtherCount, _OtherPeriod> &);
    constexpr _Count count() const { return __ticks; }
    static duration zero(), max();
    duration operator+(duration) const;
    duration operator-(duration) const;
    duration operator*(_Count) const;
    duration operator/(_Count) const;
    _Count operator/(duration) const;
    duration &operator+=(duration);
    duration &operator-=(duration);
    __COMPARISONS_WITH(duration);
};
typedef duration<long, nano> nanoseconds;
typedef duration<long, micro> microseconds;
typedef duration<long, milli> milliseconds;
typedef duration<long> seconds;
typedef duration<long, ratio<60>> minutes;
typedef duration<long, ratio<3600>> hours;
template <class _To, class _From> _To duration_cast(const _From &);

template <class _Clock, class _Duration = nanoseconds> class time_point {
    _Duration __since_epoch;

  public:
    time_point();
    _Duration time_since_epoch() const;
    _Duration operator-(time_point) const;
    time_point operator+(_Duration) const;
    time_point operator-(_Duration) const;
    __COMPARISONS_WITH(time_point);
};
struct system_clock {
    typedef nanoseconds duration;
    typedef chrono::time_point<system_clock> time_point;
    static time_point now();
    static time_t to_time_t(time_point);
};
struct steady_clock {
    typedef nanoseconds duration;
    typedef chrono::time_point<steady_clock> time_point;
    static time_point now();
};
typedef system_clock high_resolution_clock;
} // namespace chrono

inline namespace literals {
inline namespace chrono_literals {
chrono::nanoseconds operator""ns(unsigned long long);
chrono::microseconds operator""us(unsigned long long);
chrono::milliseconds operator""ms(unsigned long long);
chrono::seconds operator""s(unsigned long long);
} // namespace chrono_literals
} // namespace literals
} // namespace std
#pragma clang force_cuda_host_device end

#endif
