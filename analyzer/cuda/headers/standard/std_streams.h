// Console, file and string streams, and their manipulators.
#ifndef __STAND_IN_STD_STREAMS_H
#define __STAND_IN_STD_STREAMS_H

// The real streams bring POSIX threads with them, and programs rely on it.
#include "posix_threads.h"
#include "std_string.h"

namespace std {
typedef long streamsize, streamoff, streampos;
struct streambuf {};

struct ios_base {
    typedef int openmode, fmtflags, iostate;
    enum seekdir { beg, cur, end };
    static constexpr openmode app = 1, ate = 2, binary = 4, in = 8, out = 16, trunc = 32;
    static constexpr iostate goodbit = 0, badbit = 1, eofbit = 2, failbit = 4;
    static constexpr fmtflags dec = 2, fixed = 4, hex = 8, left = 32, right = 128, scientific = 256,
                              showpoint = 1024, floatfield = 260;
    struct failure : runtime_error {
        using runtime_error::runtime_error;
    };
    streamsize precision(streamsize = 0), width(streamsize = 0);
    fmtflags flags(fmtflags = 0), setf(fmtflags, fmtflags = 0);
    void unsetf(fmtflags);
    static bool sync_with_stdio(bool = true);
};
struct ios : ios_base {
    bool good() const, bad() const, fail() const, eof() const;
    explicit operator bool() const;
    bool operator!() const;
    void clear(iostate = goodbit);
    void exceptions(iostate);
    char fill(char = ' ');
    streambuf *rdbuf() const;
};

struct ostream : virtual ios {
    ostream &operator<<(bool);
    ostream &operator<<(int);
    ostream &operator<<(unsigned);
    ostream &operator<<(long);
    ostream &operator<<(unsigned long);
    ostream &operator<<(long long);
    ostream &operator<<(unsigned long long);
    ostream &operator<<(float);
    ostream &operator<<(double);
    ostream &operator<<(long double);
    ostream &operator<<(const void *);
    ostream &operator<<(ostream &(*)(ostream &));
    ostream &operator<<(ios_base &(*)(ios_base &));
    ostream &write(const char *from, streamsize), &put(char), &flush(), &seekp(streamoff, seekdir = beg);
    streampos tellp();
};
ostream &operator<<(ostream &, char);
ostream &operator<<(ostream &, const char *);
ostream &operator<<(ostream &, const string &);
ostream &operator<<(ostream &, string_view);
template <class _Stream, class _Tp, enable_if_t<__is_base_of(ostream, _Stream), int> = 0>
_Stream &&operator<<(_Stream &&, const _Tp &);

struct istream : virtual ios {
    template <class _Tp, enable_if_t<__is_arithmetic(_Tp), int> = 0> istream &operator>>(_Tp &);
    istream &operator>>(string &);
    istream &operator>>(char *);
    istream &operator>>(ios_base &(*)(ios_base &));
    istream &read(char *to, streamsize), &get(char &), &getline(char *, streamsize, char = '\n'),
        &ignore(streamsize = 1, int = EOF), &seekg(streamoff, seekdir = beg), &unget(), &putback(char);
    int get(), peek();
    streampos tellg();
    streamsize gcount() const;
};
struct iostream : istream, ostream {};
istream &getline(istream &, string &, char = '\n');
extern istream cin;
extern ostream cout, cerr, clog;

#define __FILE_STREAM(self, base)                                                                            \
    struct self : base {                                                                                     \
        self();                                                                                              \
        explicit self(const string &path, openmode = 0);                                                     \
        void open(const string &path, openmode = 0);                                                         \
        bool is_open() const;                                                                                \
        void close();                                                                                        \
    }
#define __STRING_STREAM(self, base)                                                                          \
    struct self : base {                                                                                     \
        explicit self(openmode = 0);                                                                         \
        explicit self(const string &, openmode = 0);                                                         \
        string str() const;                                                                                  \
        void str(const string &);                                                                            \
    }
__FILE_STREAM(ifstream, istream);
__FILE_STREAM(ofstream, ostream);
__FILE_STREAM(fstream, iostream);
__STRING_STREAM(istringstream, istream);
__STRING_STREAM(ostringstream, ostream);
__STRING_STREAM(stringstream, iostream);

ostream &endl(ostream &), &ends(ostream &), &flush(ostream &);
ios_base &dec(ios_base &), &hex(ios_base &), &oct(ios_base &), &fixed(ios_base &), &scientific(ios_base &),
    &defaultfloat(ios_base &), &left(ios_base &), &right(ios_base &), &boolalpha(ios_base &),
    &showpoint(ios_base &), &showpos(ios_base &), &uppercase(ios_base &);
struct __manipulator {};
__manipulator setw(int), setprecision(int), setfill(char), setbase(int), setiosflags(int), resetiosflags(int);
ostream &operator<<(ostream &, __manipulator);

template <class _Tp> struct ostream_iterator {
    typedef _Tp value_type;
    ostream_iterator(ostream &, const char *separator = nullptr);
    _Tp &operator*();
    __ITERATOR_STEPS(ostream_iterator);
};
#define __INPUT_ITERATOR(self)                                                                               \
    template <class _Tp> struct self {                                                                       \
        typedef _Tp value_type;                                                                              \
        self();                                                                                              \
        self(istream &);                                                                                     \
        _Tp operator*() const;                                                                               \
        __ITERATOR_STEPS(self);                                                                              \
    }
__INPUT_ITERATOR(istream_iterator);
__INPUT_ITERATOR(istreambuf_iterator);
} // namespace std

#endif
