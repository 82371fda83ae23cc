// Calls a function of the user's with arguments made up from their types. tpverify includes this after the
// user's code, and then names the function in TPV_CALL. With TPV_ON_DEVICE, a kernel makes the call.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cuda_runtime.h>
#include <dlfcn.h>
#include <type_traits>
#include <utility>
#include <vector>

namespace tpv
{

template <class F> constexpr F *pick(F *function)
{
    return function;
}

template <class F, class C> constexpr F C::*pick(F C::*method)
{
    return method;
}

template <class... A> struct Types {
};

// A method's object comes first.
template <class R, class... A> Types<A...> parameters_of(R (*)(A...));
template <class R, class C, class... A> Types<C &, A...> parameters_of(R (C::*)(A...));
template <class R, class C, class... A> Types<const C &, A...> parameters_of(R (C::*)(A...) const);

template <class T> using Bare = std::remove_cv_t<std::remove_reference_t<T>>;

#pragma nv_exec_check_disable
template <class F, class... A>
__host__ __device__ __forceinline__ decltype(auto) invoke(F *function, A &&...arguments)
{
    return function(static_cast<A &&>(arguments)...);
}

#pragma nv_exec_check_disable
template <class F, class C, class O, class... A>
__host__ __device__ __forceinline__ decltype(auto) invoke(F C::*method, O &&object, A &&...arguments)
{
    return (object.*method)(static_cast<A &&>(arguments)...);
}

#ifdef TPV_ON_DEVICE

// Each thread has its own copy of what a parameter refers to.
template <class T> struct alignas(Bare<T>) Bytes {
    char bytes[sizeof(Bare<T>)];
};
template <class T> using Passed = std::conditional_t<std::is_scalar<Bare<T>>::value, Bare<T>, Bytes<T>>;

// Keeps the compiler from dropping the work that made a value.
template <class T> __device__ void keep(const T &value)
{
    asm volatile("" ::"l"(&value) : "memory");
}

template <class T, class P> __device__ void keep_output(P &passed)
{
    if constexpr (std::is_reference<T>::value && !std::is_const<std::remove_reference_t<T>>::value)
        keep(passed);
}

template <class Entry, class... A> __global__ void tpv_caller(Passed<A>... passed)
{
    if constexpr (std::is_void<decltype(invoke(Entry::get(), std::declval<A>()...))>::value)
        invoke(Entry::get(), static_cast<A &&>(reinterpret_cast<Bare<A> &>(passed))...);
    else
        keep(invoke(Entry::get(), static_cast<A &&>(reinterpret_cast<Bare<A> &>(passed))...));
    (keep_output<A>(passed), ...);
}

template <class Entry, class... A> void *caller_of(Types<A...>)
{
    return (void *)tpv_caller<Entry, A...>;
}

#define TPV_CALL(...)                                                                                        \
    struct tpv_entry {                                                                                       \
        static __device__ __forceinline__ auto get()                                                         \
        {                                                                                                    \
            return __VA_ARGS__;                                                                              \
        }                                                                                                    \
    };                                                                                                       \
    void *tpv_instance()                                                                                     \
    {                                                                                                        \
        return tpv::caller_of<tpv_entry>(decltype(tpv::parameters_of(__VA_ARGS__))());                       \
    }

#else

// tpverify runs the program once with each row, until one confirms the findings.
struct Values {
    int count;
    size_t bytes;
    bool flag;
    double number;
    int pinned; // which of each two buffers is pinned rather than managed, or -1
};
static const Values variants[] = {{256, 1 << 16, true, 1, -1},
                                  {4, 4, false, 0, -1},
                                  {1024, 4 << 20, false, 1, -1},
                                  {0, 0, true, 0, -1},
                                  // For findings about a pending copy alone:
                                  {256, 1 << 16, true, 1, 0},
                                  {256, 1 << 16, true, 1, 1},
                                  {0, 0, false, 0, 0},
                                  {0, 0, false, 0, 1}};
static Values values;
static int buffer_count;

enum {
    BUFFER_BYTES = 64 << 20,
    ARRAY_LENGTH = 1024,
    DISTINCT_ITEMS = 4,
    MOST_ARGUMENTS = 16,
    MOST_DEPTH = 3
};

// Tells the injected library which streams the function was given. NULL begins another call.
static void note_stream(cudaStream_t stream)
{
    static void *library = dlopen(getenv("CUDA_INJECTION64_PATH"), RTLD_NOW);
    if (void *note = dlsym(library, "tpv_note_given_stream"))
        reinterpret_cast<void (*)(void *)>(note)(stream);
}

template <class T, int depth> T make();

// Becomes whatever a constructor or a member of `Owner` asks for.
template <class Owner, int depth, size_t> struct Any {
    template <class T, class = std::enable_if_t<!std::is_base_of<Bare<T>, Owner>::value>> operator T() const
    {
        return make<Bare<T>, depth + 1>();
    }
};

template <class T, class = void> struct IsComplete : std::false_type {
};
template <class T> struct IsComplete<T, std::void_t<decltype(sizeof(T))>> : std::true_type {
};

template <class T> struct IsVector : std::false_type {
};
template <class T> struct IsVector<std::vector<T>> : std::true_type {
};

template <class T, int depth, size_t... index>
auto construct(std::index_sequence<index...>, int)
    -> std::enable_if_t<!std::is_aggregate<T>::value, decltype(T(Any<T, depth, index>()...))>
{
    return T(Any<T, depth, index>()...);
}

template <class T, int depth, size_t... index>
auto construct(std::index_sequence<index...>, long)
    -> std::enable_if_t<std::is_aggregate<T>::value, decltype(T{Any<T, depth, index>()...})>
{
    return T{Any<T, depth, index>()...};
}

template <class T, int depth, size_t count, class = void> struct Takes : std::false_type {
};
template <class T, int depth, size_t count>
struct Takes<T, depth, count,
             std::void_t<decltype(construct<T, depth>(std::make_index_sequence<count>(), 0))>>
    : std::true_type {
};

// Fills as many members, or calls as long a constructor, as it can. A library's class gets its default.
template <class T, int depth, size_t count = MOST_ARGUMENTS> T make_object()
{
    constexpr bool is_plain =
        std::is_default_constructible<T>::value && (depth >= MOST_DEPTH || !std::is_aggregate<T>::value);
    if constexpr (count == 0 || is_plain)
        return T();
    else if constexpr (Takes<T, depth, count>::value)
        return construct<T, depth>(std::make_index_sequence<count>(), 0);
    else
        return make_object<T, depth, count - 1>();
}

// Whether a pointer is for the host or the device is not in its type, so it gets memory that both can use. A
// copy between two buffers of one kind may be over when the call returns, so the kinds take turns.
template <class T, int depth> T *make_pointee()
{
    if constexpr (std::is_same<T, FILE>::value) {
        return fopen("/dev/zero", "r+b");
    } else if constexpr (std::is_function<T>::value || (!std::is_void<T>::value && !IsComplete<T>::value)) {
        return nullptr;
    } else {
        void *memory = nullptr;
        if (buffer_count++ % 2 == values.pinned && cudaMallocHost(&memory, BUFFER_BYTES) == cudaSuccess)
            memset(memory, 0, BUFFER_BYTES);
        else if (cudaMallocManaged(&memory, BUFFER_BYTES) == cudaSuccess && values.pinned >= 0)
            cudaMemset(memory, 0, BUFFER_BYTES), cudaDeviceSynchronize();
        T *items = static_cast<T *>(memory);
        if constexpr (std::is_pointer<T>::value) {
            for (size_t i = 0; i < ARRAY_LENGTH; i++)
                items[i] = i < DISTINCT_ITEMS ? make<T, depth + 1>() : items[i % DISTINCT_ITEMS];
        } else if constexpr (std::is_class<T>::value && depth < MOST_DEPTH) {
            if constexpr (!std::is_abstract<T>::value)
                new (items) T(make<T, depth + 1>());
        }
        return items;
    }
}

template <class T, int depth> T make()
{
    if constexpr (std::is_same<T, cudaStream_t>::value) {
        cudaStream_t stream = nullptr;
        cudaStreamCreate(&stream);
        note_stream(stream);
        return stream;
    } else if constexpr (std::is_same<T, cudaEvent_t>::value) {
        cudaEvent_t event = nullptr;
        cudaEventCreate(&event);
        return event;
    } else if constexpr (std::is_pointer<T>::value) {
        return make_pointee<std::remove_cv_t<std::remove_pointer_t<T>>, depth>();
    } else if constexpr (std::is_same<T, bool>::value) {
        return values.flag;
    } else if constexpr (std::is_integral<T>::value) {
        return T(std::is_same<T, size_t>::value ? values.bytes : values.count);
    } else if constexpr (std::is_floating_point<T>::value) {
        return T(values.number);
    } else if constexpr (IsVector<T>::value) {
        T items;
        for (int i = 0;
             i < (std::is_arithmetic<typename T::value_type>::value || !values.count ? values.count
                                                                                     : DISTINCT_ITEMS);
             i++)
            items.push_back(make<typename T::value_type, depth + 1>());
        return items;
    } else if constexpr (std::is_class<T>::value) {
        return make_object<T, depth>();
    } else {
        return T();
    }
}

// What a reference is bound to is never destroyed, since work may still be using it.
template <class T> decltype(auto) make_argument()
{
    if constexpr (std::is_array<Bare<T>>::value)
        return static_cast<T>(*reinterpret_cast<Bare<T> *>(make<std::remove_extent_t<Bare<T>> *, 0>()));
    else if constexpr (std::is_reference<T>::value)
        return static_cast<T>(*new Bare<T>(make<Bare<T>, 0>()));
    else
        return make<Bare<T>, 0>();
}

// Twice, so that whatever the first call keeps for later meets other streams.
template <class F, class... A> int run(F function, Types<A...>, int variant)
{
    values = variants[variant];
    cudaFree(nullptr);
    for (int call = 0; call < 2; call++) {
        note_stream(nullptr);
        buffer_count = 0;
        tpv::invoke(function, make_argument<A>()...);
        cudaDeviceSynchronize();
    }
    return 0;
}

#define TPV_CALL(...)                                                                                        \
    extern "C" int tpv_run_variant(int variant)                                                              \
    {                                                                                                        \
        return tpv::run(__VA_ARGS__, decltype(tpv::parameters_of(__VA_ARGS__))(), variant);                  \
    }

#endif

} // namespace tpv

#ifndef TPV_ON_DEVICE
extern "C" int tpv_run_variant(int variant);

int main(int, char **arguments)
{
    return tpv_run_variant(atoi(arguments[1]));
}
#endif
