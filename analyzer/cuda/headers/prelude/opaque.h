// The parts of repair's generated header that never change.
#pragma clang system_header

#define __TPCHECK_PASTE(a, b) a##b
#define __TPCHECK_UNIQUE(n) __TPCHECK_PASTE(unnamed_function_, n)

template <bool> struct __tpcheck_when {};
template <> struct __tpcheck_when<true> {
    typedef int type;
};
#define __TPCHECK_WHEN(condition) typename __tpcheck_when<condition>::type = 0

#define __TPCHECK_ASSIGN(sign) template <class A> __host__ __device__ __tpcheck_opaque &operator sign(A);
#define __TPCHECK_STEP(sign)                                                                                 \
    __host__ __device__ __tpcheck_opaque &operator sign();                                                   \
    __host__ __device__ __tpcheck_opaque operator sign(int);

// With two such operands, the built-in operators would be no better than those of __half.
#define __TPCHECK_BINARY(result, sign)                                                                       \
    friend __host__ __device__ constexpr result operator sign(const __tpcheck_opaque &, const __tpcheck_opaque &) { return 1; }

// A class that allows nearly anything. Arithmetic goes through the one conversion to int, and so stays
// built-in arithmetic. The constructor is explicit, or `c ? opaque : 0` would be ambiguous. Arguments are taken
// by value, since an unknown call is presumed to write through references.
#define __TPCHECK_OPAQUE_MEMBERS                                                                             \
    __tpcheck_opaque() = default;                                                                            \
    template <class... A> __host__ __device__ explicit constexpr __tpcheck_opaque(A...) {}                   \
    __host__ __device__ constexpr operator int() const { return 1; }                                         \
    template <class T, __TPCHECK_WHEN(__is_enum(T))>                                                         \
    __host__ __device__ constexpr operator T() const { return T(); }                                         \
    template <class T, __TPCHECK_WHEN(!__is_enum(T) && !__is_arithmetic(T) && !__is_base_of(__tpcheck_opaque, T))> \
    __host__ __device__ operator T() const;                                                                  \
    template <class A> __host__ __device__ __tpcheck_opaque &operator[](A) const;                            \
    __host__ __device__ __tpcheck_opaque operator()() const; /* a method that is also used as a field */     \
    template <class... A> __host__ __device__ __tpcheck_opaque &operator()(A...) const;                      \
    template <class A>                                                                                       \
    __host__ __device__ __tpcheck_opaque &operator<<(const A &) const;                                       \
    __host__ __device__ __tpcheck_opaque &operator*() const;                                                 \
    __host__ __device__ __tpcheck_opaque *operator->() const;                                                \
    __host__ __device__ __tpcheck_opaque *begin() const;                                                     \
    __host__ __device__ __tpcheck_opaque *end() const;                                                       \
    __TPCHECK_ASSIGN(=) __TPCHECK_ASSIGN(+=) __TPCHECK_ASSIGN(-=) __TPCHECK_ASSIGN(*=) __TPCHECK_ASSIGN(/=)  \
    __TPCHECK_ASSIGN(|=) __TPCHECK_ASSIGN(&=) __TPCHECK_ASSIGN(^=) __TPCHECK_ASSIGN(<<=) __TPCHECK_ASSIGN(>>=) \
    __TPCHECK_STEP(++) __TPCHECK_STEP(--)                                                                    \
    friend __host__ __device__ constexpr int operator-(const __tpcheck_opaque &) { return 1; }               \
    __TPCHECK_BINARY(int, +) __TPCHECK_BINARY(int, -) __TPCHECK_BINARY(int, *) __TPCHECK_BINARY(int, /)      \
    __TPCHECK_BINARY(bool, ==) __TPCHECK_BINARY(bool, !=) __TPCHECK_BINARY(bool, <) __TPCHECK_BINARY(bool, >) \
    __TPCHECK_BINARY(bool, <=) __TPCHECK_BINARY(bool, >=)
