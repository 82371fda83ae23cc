// The sequence and associative containers and their adaptors. Iterators are plain pointers.
#ifndef __STAND_IN_STD_CONTAINERS_H
#define __STAND_IN_STD_CONTAINERS_H

#include "std_memory.h"

namespace std {
// Members are repeated in each class rather than inherited, because calls are known by their class's name.
#define __CONTAINER(self, ...)                                                                               \
    void *__state[3];                                                                                        \
                                                                                                             \
  public:                                                                                                    \
    typedef __VA_ARGS__ value_type;                                                                          \
    typedef value_type *iterator, *pointer, &reference;                                                      \
    typedef const value_type *const_iterator, *const_pointer, &const_reference;                              \
    typedef ::std::reverse_iterator<iterator> reverse_iterator;                                              \
    typedef ::std::reverse_iterator<const_iterator> const_reverse_iterator;                                  \
    typedef size_t size_type;                                                                                \
    typedef ptrdiff_t difference_type;                                                                       \
    self();                                                                                                  \
    self(const self &);                                                                                      \
    self(self &&);                                                                                           \
    self(initializer_list<value_type>);                                                                      \
    template <class _Iterator, class = iter_value_t<_Iterator>> self(_Iterator first, _Iterator last);       \
    ~self();                                                                                                 \
    self &operator=(const self &);                                                                           \
    self &operator=(self &&);                                                                                \
    self &operator=(initializer_list<value_type>);                                                           \
    iterator begin(), end();                                                                                 \
    const_iterator begin() const, end() const, cbegin() const, cend() const;                                 \
    reverse_iterator rbegin(), rend();                                                                       \
    const_reverse_iterator rbegin() const, rend() const;                                                     \
    size_t size() const, max_size() const;                                                                   \
    bool empty() const;                                                                                      \
    void clear();                                                                                            \
    void reserve(size_t);                                                                                    \
    void swap(self &);                                                                                       \
    iterator erase(const_iterator);                                                                          \
    iterator erase(const_iterator first, const_iterator last);                                               \
    __COMPARISONS_WITH(const self &)

#define __SEQUENCE(self)                                                                                     \
    __CONTAINER(self, _Tp);                                                                                  \
    typedef _Allocator allocator_type;                                                                       \
    explicit self(const _Allocator &);                                                                       \
    explicit self(size_t count, const _Allocator & = _Allocator());                                          \
    self(size_t count, const _Tp &value, const _Allocator & = _Allocator());                                 \
    _Tp &operator[](size_t);                                                                                 \
    _Tp &at(size_t);                                                                                         \
    _Tp &front();                                                                                            \
    _Tp &back();                                                                                             \
    const _Tp &operator[](size_t) const;                                                                     \
    const _Tp &at(size_t) const;                                                                             \
    const _Tp &front() const;                                                                                \
    const _Tp &back() const;                                                                                 \
    void resize(size_t count);                                                                               \
    void resize(size_t count, const _Tp &value);                                                             \
    void assign(size_t count, const _Tp &value);                                                             \
    void assign(initializer_list<_Tp>);                                                                      \
    template <class _Iterator, class = iter_value_t<_Iterator>>                                              \
    void assign(_Iterator first, _Iterator last);                                                            \
    void push_back(const _Tp &);                                                                             \
    void push_back(_Tp &&);                                                                                  \
    void pop_back();                                                                                         \
    void shrink_to_fit();                                                                                    \
    template <class... _Arguments> _Tp &emplace_back(_Arguments &&...);                                      \
    template <class... _Arguments> iterator emplace(const_iterator, _Arguments &&...);                       \
    iterator insert(const_iterator, const _Tp &);                                                            \
    iterator insert(const_iterator, size_t count, const _Tp &);                                              \
    iterator insert(const_iterator, initializer_list<_Tp>);                                                  \
    template <class _Iterator, class = iter_value_t<_Iterator>>                                              \
    iterator insert(const_iterator, _Iterator first, _Iterator last)

template <class _Tp, class _Allocator = allocator<_Tp>> class vector {
    __SEQUENCE(vector);
    _Tp *data();
    const _Tp *data() const;
    size_t capacity() const;
};
template <class _Tp> vector(initializer_list<_Tp>) -> vector<_Tp>;
template <class _Tp> vector(size_t, _Tp) -> vector<_Tp>;
template <class _Tp, class _Allocator = allocator<_Tp>> class deque {
    __SEQUENCE(deque);
    void push_front(const _Tp &);
    void pop_front();
    template <class... _Arguments> _Tp &emplace_front(_Arguments &&...);
};
template <class _Tp, class _Allocator = allocator<_Tp>> class list {
    __SEQUENCE(list);
    void push_front(const _Tp &);
    void pop_front();
    void remove(const _Tp &);
    void reverse();
    void sort();
    template <class _Less> void sort(_Less);
    template <class _Test> void remove_if(_Test);
    void splice(const_iterator, list &);
};

#define __ASSOCIATIVE(self, ...)                                                                             \
    __CONTAINER(self, __VA_ARGS__);                                                                          \
    typedef _Key key_type;                                                                                   \
    iterator find(const _Key &), lower_bound(const _Key &), upper_bound(const _Key &);                       \
    const_iterator find(const _Key &) const, lower_bound(const _Key &) const,                                \
        upper_bound(const _Key &) const;                                                                     \
    pair<iterator, iterator> equal_range(const _Key &) const;                                                \
    size_t count(const _Key &) const;                                                                        \
    bool contains(const _Key &) const;                                                                       \
    size_t erase(const _Key &);                                                                              \
    pair<iterator, bool> insert(const value_type &);                                                         \
    template <class _Iterator> void insert(_Iterator first, _Iterator last);                                 \
    template <class... _Arguments> pair<iterator, bool> emplace(_Arguments &&...)
#define __SET(self)                                                                                          \
    template <class _Key, class... _Policies> class self { __ASSOCIATIVE(self, _Key); }
#define __MAP(self)                                                                                          \
    template <class _Key, class _Tp, class... _Policies> class self {                                        \
        __ASSOCIATIVE(self, pair<const _Key, _Tp>);                                                          \
        typedef _Tp mapped_type;                                                                             \
        _Tp &operator[](const _Key &);                                                                       \
        _Tp &at(const _Key &);                                                                               \
        const _Tp &at(const _Key &) const;                                                                   \
        template <class... _Arguments> pair<iterator, bool> try_emplace(const _Key &, _Arguments &&...);     \
        pair<iterator, bool> insert_or_assign(const _Key &, const _Tp &);                                    \
    }
__SET(set);
__SET(multiset);
__SET(unordered_set);
__MAP(map);
__MAP(multimap);
__MAP(unordered_map);

#define __ADAPTOR(self)                                                                                      \
    template <class _Tp, class... _Policies> class self {                                                    \
        void *__state[3];                                                                                    \
                                                                                                             \
      public:                                                                                                \
        typedef _Tp value_type;                                                                              \
        self();                                                                                              \
        ~self();                                                                                             \
        size_t size() const;                                                                                 \
        bool empty() const;                                                                                  \
        _Tp &front() const, &back() const, &top() const;                                                     \
        void push(const _Tp &);                                                                              \
        void pop();                                                                                          \
        template <class... _Arguments> void emplace(_Arguments &&...);                                       \
    }
__ADAPTOR(queue);
__ADAPTOR(stack);
__ADAPTOR(priority_queue);

template <size_t _Size> class bitset {
    unsigned long __words[(_Size + 63) / 64];

  public:
    bitset(unsigned long long = 0);
    bool &operator[](size_t);
    bool operator[](size_t) const;
    bool test(size_t) const;
    bool any() const, all() const, none() const;
    size_t count() const, size() const;
    bitset &set(), &set(size_t, bool = true), &reset(), &reset(size_t), &flip();
    unsigned long to_ulong() const;
};
} // namespace std

#endif
