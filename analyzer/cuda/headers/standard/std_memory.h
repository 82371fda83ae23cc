// Allocators and smart pointers.
#ifndef __STAND_IN_STD_MEMORY_H
#define __STAND_IN_STD_MEMORY_H

#include "std_algorithm.h"

namespace std {
template <class _Tp> struct allocator {
    typedef _Tp value_type, *pointer;
    typedef size_t size_type;
    template <class _Other> struct rebind { typedef allocator<_Other> other; };
    allocator() = default;
    template <class _Other> allocator(const allocator<_Other> &);
    _Tp *allocate(size_t);
    void deallocate(_Tp *, size_t);
};
template <class _Tp> struct default_delete { void operator()(remove_extent_t<_Tp> *) const; };

// What unique and shared pointers have in common.
#define __POINTER_ACCESS(self)                                                                               \
    friend bool operator==(nullptr_t, const self &pointer) { return !pointer; }                              \
    friend bool operator!=(nullptr_t, const self &pointer) { return !!pointer; }                             \
    element_type *get() const;                                                                               \
    element_type *operator->() const;                                                                        \
    add_lvalue_reference_t<element_type> operator*() const;                                                  \
    add_lvalue_reference_t<element_type> operator[](size_t) const;                                           \
    explicit operator bool() const;                                                                          \
    void swap(self &);                                                                                       \
    template <class _Other> bool operator==(const _Other &) const;                                           \
    template <class _Other> bool operator!=(const _Other &) const

template <class _Tp, class _Deleter = default_delete<_Tp>> class unique_ptr {
    void *__object;

  public:
    typedef remove_extent_t<_Tp> element_type, *pointer;
    typedef _Deleter deleter_type;
    unique_ptr();
    unique_ptr(nullptr_t);
    explicit unique_ptr(pointer);
    unique_ptr(pointer, _Deleter);
    unique_ptr(unique_ptr &&);
    template <class _Other, class _OtherDeleter> unique_ptr(unique_ptr<_Other, _OtherDeleter> &&);
    ~unique_ptr();
    unique_ptr &operator=(unique_ptr &&);
    pointer release();
    void reset(pointer = nullptr);
    _Deleter &get_deleter();
    __POINTER_ACCESS(unique_ptr);
};

template <class _Tp> class shared_ptr {
    void *__object, *__owners;

  public:
    typedef remove_extent_t<_Tp> element_type;
    shared_ptr();
    shared_ptr(nullptr_t);
    template <class _Other> explicit shared_ptr(_Other *);
    template <class _Deleter> shared_ptr(element_type *, _Deleter);
    template <class _Other> shared_ptr(const shared_ptr<_Other> &);
    template <class _Other, class _Deleter> shared_ptr(unique_ptr<_Other, _Deleter> &&);
    ~shared_ptr();
    void reset(element_type * = nullptr);
    template <class _Deleter> void reset(element_type *, _Deleter);
    long use_count() const;
    __POINTER_ACCESS(shared_ptr);
};

template <class _Tp> class weak_ptr {
    void *__object, *__owners;

  public:
    weak_ptr();
    weak_ptr(const shared_ptr<_Tp> &);
    shared_ptr<_Tp> lock() const;
    bool expired() const;
    void reset();
};
template <class _Tp> struct enable_shared_from_this { shared_ptr<_Tp> shared_from_this(); };

template <class _Tp, class... _Arguments> unique_ptr<_Tp> make_unique(_Arguments &&...);
template <class _Tp, class... _Arguments> shared_ptr<_Tp> make_shared(_Arguments &&...);
template <class _To, class _From> shared_ptr<_To> static_pointer_cast(const shared_ptr<_From> &);
template <class _To, class _From> shared_ptr<_To> dynamic_pointer_cast(const shared_ptr<_From> &);
void *align(size_t alignment, size_t size, void *&pointer, size_t &space);
} // namespace std

#endif
