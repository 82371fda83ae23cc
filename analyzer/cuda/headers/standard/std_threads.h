// Threads, locks, futures and atomics.
#ifndef __STAND_IN_STD_THREADS_H
#define __STAND_IN_STD_THREADS_H

#include "std_chrono.h"
#include "std_string.h"

namespace std {
class thread {
    unsigned long __handle;

  public:
    struct id {
        __COMPARISONS_WITH(id);
    };
    thread();
    thread(thread &&);
    template <class _Function, class... _Arguments> explicit thread(_Function &&, _Arguments &&...);
    ~thread();
    thread &operator=(thread &&);
    void join();
    void detach();
    bool joinable() const;
    id get_id() const;
    static unsigned hardware_concurrency();
};
namespace this_thread {
thread::id get_id();
void yield();
template <class _Duration> void sleep_for(const _Duration &);
template <class _Time> void sleep_until(const _Time &);
} // namespace this_thread

#define __MUTEX(self)                                                                                        \
    class self {                                                                                             \
        long __state[5];                                                                                     \
                                                                                                             \
      public:                                                                                                \
        self();                                                                                              \
        void lock(), unlock();                                                                               \
        bool try_lock();                                                                                     \
    }
#define __LOCK(self)                                                                                         \
    template <class _Mutex> struct self {                                                                    \
        self();                                                                                              \
        explicit self(_Mutex &);                                                                             \
        template <class _Tag> self(_Mutex &, _Tag);                                                          \
        ~self();                                                                                             \
        void lock(), unlock();                                                                               \
        bool try_lock(), owns_lock() const;                                                                  \
    }
__MUTEX(mutex);
__MUTEX(recursive_mutex);
__MUTEX(shared_mutex);
__LOCK(lock_guard);
__LOCK(unique_lock);
__LOCK(shared_lock);
template <class... _Mutexes> struct scoped_lock {
    explicit scoped_lock(_Mutexes &...);
    ~scoped_lock();
};
inline constexpr struct defer_lock_t {
} defer_lock;
inline constexpr struct adopt_lock_t {
} adopt_lock;
struct once_flag {};
template <class _Function, class... _Arguments> void call_once(once_flag &, _Function &&, _Arguments &&...);
struct condition_variable {
    void notify_one(), notify_all();
    template <class... _Test> void wait(unique_lock<mutex> &, _Test...);
    template <class _Duration, class... _Test>
    bool wait_for(unique_lock<mutex> &, const _Duration &, _Test...);
};

enum class launch { async = 1, deferred };
template <class _Tp> struct future {
    _Tp get();
    void wait() const;
    bool valid() const;
};
template <class> struct packaged_task;
template <class _Result, class... _Arguments> struct packaged_task<_Result(_Arguments...)> {
    template <class _Function> explicit packaged_task(_Function &&);
    future<_Result> get_future();
    void operator()(_Arguments...);
};
template <class _Tp> struct promise {
    future<_Tp> get_future();
    template <class... _Value> void set_value(_Value &&...);
};
template <class _Function, class... _Arguments>
future<invoke_result_t<_Function, _Arguments...>> async(_Function &&, _Arguments &&...);
template <class _Function, class... _Arguments>
future<invoke_result_t<_Function, _Arguments...>> async(launch, _Function &&, _Arguments &&...);
} // namespace std

#endif
