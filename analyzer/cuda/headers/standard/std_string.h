// Strings, string views, exceptions and run-time type names.
#ifndef __STAND_IN_STD_STRING_H
#define __STAND_IN_STD_STRING_H

#include "libc_errno.h"
#include "libc_stdio.h"
#include "std_memory.h"

namespace std {
// What strings and their views can both be asked.
#define __STRING_QUERIES(self)                                                                               \
    typedef _Char value_type;                                                                                \
    typedef size_t size_type;                                                                                \
    typedef const _Char *const_iterator;                                                                     \
    static constexpr size_t npos = size_t(-1);                                                               \
    size_t size() const, length() const;                                                                     \
    bool empty() const;                                                                                      \
    const _Char *data() const, *begin() const, *end() const, *cbegin() const, *cend() const;                 \
    reverse_iterator<const _Char *> rbegin() const, rend() const;                                            \
    const _Char &operator[](size_t) const;                                                                   \
    const _Char &at(size_t) const;                                                                           \
    const _Char &front() const;                                                                              \
    const _Char &back() const;                                                                               \
    self substr(size_t start = 0, size_t count = npos) const;                                                \
    template <class... _Text> int compare(const _Text &...) const;                                           \
    template <class... _Text> size_t find(const _Text &...) const;                                           \
    template <class... _Text> size_t rfind(const _Text &...) const;                                          \
    template <class... _Text> size_t find_first_of(const _Text &...) const;                                  \
    template <class... _Text> size_t find_last_of(const _Text &...) const;                                   \
    template <class... _Text> size_t find_first_not_of(const _Text &...) const;                              \
    template <class... _Text> size_t find_last_not_of(const _Text &...) const;                               \
    template <class _Text> bool starts_with(const _Text &) const;                                            \
    template <class _Text> bool ends_with(const _Text &) const

template <class _Char> class basic_string_view {
    const _Char *__text = nullptr;
    size_t __size = 0;

  public:
    constexpr basic_string_view() {}
    constexpr basic_string_view(const _Char *text) : __text(text) {}
    constexpr basic_string_view(const _Char *text, size_t size) : __text(text), __size(size) {}
    __STRING_QUERIES(basic_string_view);
    void remove_prefix(size_t);
    void remove_suffix(size_t);
    __COMPARISONS_WITH(basic_string_view);
};

template <class _Char> class basic_string {
    void *__state[4];

  public:
    __STRING_QUERIES(basic_string);
    typedef _Char *iterator;
    basic_string();
    basic_string(const _Char *);
    basic_string(const _Char *, size_t);
    basic_string(size_t, _Char);
    basic_string(const basic_string &);
    basic_string(const basic_string &, size_t, size_t = npos);
    explicit basic_string(basic_string_view<_Char>);
    template <class _Iterator, class = iter_value_t<_Iterator>> basic_string(_Iterator, _Iterator);
    ~basic_string();
    basic_string &operator=(const basic_string &);
    basic_string &operator=(const _Char *);
    basic_string &operator=(_Char);
    operator basic_string_view<_Char>() const;
    const _Char *c_str() const;
    _Char *data(), *begin(), *end();
    _Char &operator[](size_t);
    _Char &at(size_t);
    _Char &front();
    _Char &back();
    void clear();
    void reserve(size_t);
    void resize(size_t, _Char = 0);
    void push_back(_Char);
    void pop_back();
    void swap(basic_string &);
    size_t capacity() const;
    size_t copy(_Char *, size_t, size_t = 0) const;
    template <class _Text> basic_string &operator+=(const _Text &);
    template <class... _Text> basic_string &append(const _Text &...);
    template <class... _Text> basic_string &assign(const _Text &...);
    template <class... _Text> basic_string &insert(const _Text &...);
    template <class... _Text> basic_string &replace(const _Text &...);
    template <class... _Range> basic_string &erase(_Range...);
    __COMPARISONS_WITH(const basic_string &);
};
typedef basic_string<char> string;
typedef basic_string<wchar_t> wstring;
typedef basic_string_view<char> string_view;

template <class _Char, class _Text> basic_string<_Char> operator+(const basic_string<_Char> &, const _Text &);
template <class _Char> basic_string<_Char> operator+(const _Char *, const basic_string<_Char> &);
template <class _Char> basic_string<_Char> operator+(_Char, const basic_string<_Char> &);
template <class _Char> bool operator==(const _Char *, const basic_string<_Char> &);
template <class _Char> bool operator!=(const _Char *, const basic_string<_Char> &);
template <class _Number> string to_string(_Number);
int stoi(const string &, size_t * = nullptr, int base = 10);
long stol(const string &, size_t * = nullptr, int base = 10);
long long stoll(const string &, size_t * = nullptr, int base = 10);
unsigned long stoul(const string &, size_t * = nullptr, int base = 10);
unsigned long long stoull(const string &, size_t * = nullptr, int base = 10);
float stof(const string &, size_t * = nullptr);
double stod(const string &, size_t * = nullptr);

inline namespace literals {
inline namespace string_literals {
string operator""s(const char *, size_t);
}
inline namespace string_view_literals {
constexpr string_view operator""sv(const char *text, size_t size) { return {text, size}; }
} // namespace string_view_literals
} // namespace literals

enum class errc { invalid_argument = 22, result_out_of_range = 34 };
struct from_chars_result {
    const char *ptr;
    errc ec;
};
template <class _Number>
from_chars_result from_chars(const char *first, const char *last, _Number &value, int base = 10);

struct exception {
    exception() noexcept;
    virtual ~exception();
    virtual const char *what() const noexcept;
};
struct bad_alloc : exception {};
struct bad_cast : exception {};
struct logic_error : exception {
    explicit logic_error(const string &);
    explicit logic_error(const char *);
};
struct runtime_error : exception {
    explicit runtime_error(const string &);
    explicit runtime_error(const char *);
};
#define __EXCEPTION(name, base)                                                                              \
    struct name : base {                                                                                     \
        using base::base;                                                                                    \
    }
__EXCEPTION(invalid_argument, logic_error);
__EXCEPTION(domain_error, logic_error);
__EXCEPTION(length_error, logic_error);
__EXCEPTION(out_of_range, logic_error);
__EXCEPTION(range_error, runtime_error);
__EXCEPTION(overflow_error, runtime_error);
__EXCEPTION(underflow_error, runtime_error);
__EXCEPTION(system_error, runtime_error);
struct exception_ptr {
    explicit operator bool() const;
};
exception_ptr current_exception();
[[noreturn]] void rethrow_exception(exception_ptr);
[[noreturn]] void terminate() noexcept;

class type_info {
  public:
    virtual ~type_info();
    const char *name() const;
    size_t hash_code() const;
    bool operator==(const type_info &) const;
    bool operator!=(const type_info &) const;
};
} // namespace std

#endif
