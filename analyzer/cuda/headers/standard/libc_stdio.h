// The C library's files, formatted text and error numbers.
#ifndef __STAND_IN_LIBC_STDIO_H
#define __STAND_IN_LIBC_STDIO_H

#include "libc_types.h"

typedef struct _IO_FILE FILE;
typedef long fpos_t;

#define EOF (-1)
#define BUFSIZ 8192
#define FILENAME_MAX 4096
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2
#define _IOFBF 0
#define _IOLBF 1
#define _IONBF 2

extern "C" {
extern FILE *stdin, *stdout, *stderr;
__ON_BOTH_SIDES(int printf(const char *format, ...));
int fprintf(FILE *, const char *format, ...);
int sprintf(char *, const char *format, ...);
int snprintf(char *, size_t, const char *format, ...);
int asprintf(char **, const char *format, ...);
int vprintf(const char *, va_list);
int vfprintf(FILE *, const char *, va_list);
int vsprintf(char *, const char *, va_list);
int vsnprintf(char *, size_t, const char *, va_list);
int scanf(const char *format, ...);
int fscanf(FILE *, const char *format, ...);
int sscanf(const char *, const char *format, ...);
FILE *fopen(const char *, const char *);
FILE *freopen(const char *, const char *, FILE *);
FILE *fdopen(int, const char *);
FILE *popen(const char *, const char *);
FILE *tmpfile();
int fclose(FILE *), pclose(FILE *), fflush(FILE *), feof(FILE *), ferror(FILE *), fileno(FILE *),
    fgetc(FILE *), getc(FILE *);
size_t fread(void *to, size_t size, size_t count, FILE *);
size_t fwrite(const void *from, size_t size, size_t count, FILE *);
int fseek(FILE *, long, int);
int fseeko(FILE *, off_t, int);
long ftell(FILE *);
off_t ftello(FILE *);
void rewind(FILE *);
void clearerr(FILE *);
char *fgets(char *, int, FILE *);
ssize_t getline(char **, size_t *, FILE *);
int getchar();
int ungetc(int, FILE *);
int fputc(int, FILE *);
int putc(int, FILE *);
int putchar(int);
int fputs(const char *, FILE *);
int puts(const char *);
void perror(const char *);
void setbuf(FILE *, char *);
int setvbuf(FILE *, char *, int, size_t);
int remove(const char *);
int rename(const char *, const char *);
}

namespace std {
using ::FILE, ::printf, ::fprintf, ::sprintf, ::snprintf, ::vprintf, ::vfprintf, ::vsprintf, ::vsnprintf,
    ::scanf, ::fscanf, ::sscanf;
using ::fopen, ::fclose, ::fflush, ::feof, ::ferror, ::fgetc, ::getc, ::fread, ::fwrite, ::fseek, ::ftell,
    ::rewind, ::fgets, ::getchar, ::fputc, ::putc, ::putchar, ::fputs, ::puts, ::perror, ::setvbuf, ::remove,
    ::rename;
} // namespace std

#endif
