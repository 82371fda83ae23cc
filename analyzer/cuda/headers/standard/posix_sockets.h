// POSIX sockets.
#ifndef __STAND_IN_POSIX_SOCKETS_H
#define __STAND_IN_POSIX_SOCKETS_H

#include "libc_stdlib.h"

#define AF_UNIX 1
#define AF_INET 2
#define SOCK_STREAM 1
#define SOCK_DGRAM 2
#define SOL_SOCKET 1
#define SO_REUSEADDR 2
#define SO_REUSEPORT 15
#define INADDR_ANY 0U

typedef unsigned socklen_t;
struct in_addr {
    uint32_t s_addr;
};
struct sockaddr {
    unsigned short sa_family;
    char sa_data[14];
};
struct sockaddr_in {
    unsigned short sin_family, sin_port;
    in_addr sin_addr;
    char sin_zero[8];
};
struct sockaddr_un {
    unsigned short sun_family;
    char sun_path[108];
};

extern "C" {
int socket(int domain, int type, int protocol);
int setsockopt(int, int level, int name, const void *value, socklen_t);
int bind(int, const sockaddr *, socklen_t);
int listen(int, int backlog);
int accept(int, sockaddr *, socklen_t *);
int connect(int, const sockaddr *, socklen_t);
ssize_t send(int, const void *from, size_t size, int flags);
ssize_t recv(int, void *to, size_t size, int flags);
uint16_t htons(uint16_t), ntohs(uint16_t);
uint32_t htonl(uint32_t), ntohl(uint32_t), inet_addr(const char *);
int inet_pton(int domain, const char *text, void *address);
}

#endif
