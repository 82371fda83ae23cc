// Reading a source file, and decoding it from UTF-16 where it was saved so.
#include "support/source_text.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const char *mark, *name; // with no name, the text is taken as it is
} Encoding;

static Encoding encoding_of(const char *bytes, size_t size)
{
    static const Encoding marked[] = {
        {"\xEF\xBB\xBF", NULL}, {"\xFF\xFE", "UTF-16LE"}, {"\xFE\xFF", "UTF-16BE"}};
    for (size_t i = 0; i < COUNT_OF(marked); i++)
        if (size >= strlen(marked[i].mark) && memcmp(bytes, marked[i].mark, strlen(marked[i].mark)) == 0)
            return marked[i];
    return (Encoding){"", NULL};
}

// On failure, errno says why.
static bool convert(Arena *arena, const char *from, const char *to, SourceText *text)
{
    iconv_t converter = iconv_open(to, from);
    if ((intptr_t)converter == -1)
        return false;
    size_t room = 2 * text->size, left = text->size;
    char *start = arena_allocate(arena, room + 1), *end = start, *next = (char *)text->bytes;
    bool is_whole = iconv(converter, &next, &left, &end, &room) != (size_t)-1;
    int failure = errno;
    iconv_close(converter);
    errno = failure;
    *text = (SourceText){start, (size_t)(end - start), true};
    return is_whole;
}

// Compilers skip a stray NUL, so one alone does not make a file binary.
static bool is_binary(SourceText text)
{
    size_t sample = text.size < 8192 ? text.size : 8192, controls = 0;
    for (size_t i = 0; i < sample; i++) {
        unsigned char byte = (unsigned char)text.bytes[i];
        controls += byte < '\t' || (byte > '\r' && byte < 0x1A);
    }
    return controls > 2 && controls * 32 > sample;
}

// The bytes end with a NUL, and are kept where no conversion is needed.
static bool decode(Arena *arena, const char *bytes, size_t size, SourceText *text, const char **error)
{
    Encoding encoding = encoding_of(bytes, size);
    size_t mark = strlen(encoding.mark);
    *text = (SourceText){bytes + mark, size - mark, mark > 0};
    if (encoding.name && !convert(arena, encoding.name, "UTF-8", text)) {
        *error = text_format(arena, "its byte order mark says %s, but it cannot be read as that: %s",
                             encoding.name, strerror(errno));
        return false;
    }
    if (is_binary(*text)) {
        *error = "this is a binary file, or UTF-16 with no byte order mark; save source code as UTF-8";
        return false;
    }
    return true;
}

bool source_text_decode(Arena *arena, const char *bytes, size_t size, SourceText *text, const char **error)
{
    return decode(arena, text_copy_bytes(arena, bytes, size), size, text, error);
}

bool source_text_encode(Arena *arena, const char *model, size_t model_size, SourceText text, Text *bytes)
{
    Encoding encoding = encoding_of(model, model_size);
    if (encoding.name && !convert(arena, "UTF-8", encoding.name, &text))
        return false;
    text_append(bytes, "%s", encoding.mark);
    text_append_bytes(bytes, text.bytes, text.size);
    return true;
}

static const char *read_whole(Arena *arena, int descriptor, char **bytes, size_t *size)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return text_copy(arena, strerror(errno));
    if (!S_ISREG(status.st_mode))
        return "this is not a regular file";
    if (status.st_size > SOURCE_SIZE_LIMIT)
        return text_format(arena, "the file is larger than the limit of %d MiB", SOURCE_SIZE_LIMIT >> 20);
    *bytes = arena_allocate(arena, (size_t)status.st_size + 1);
    while (*size < (size_t)status.st_size) {
        ssize_t count = read(descriptor, *bytes + *size, (size_t)status.st_size - *size);
        if (count == 0)
            break;
        if (count > 0)
            *size += (size_t)count;
        else if (errno != EINTR)
            return text_copy(arena, strerror(errno));
    }
    return NULL;
}

bool source_text_read(Arena *arena, const char *path, SourceText *text, const char **error)
{
    // Opening a named pipe would otherwise wait for a writer.
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) {
        *error = text_copy(arena, strerror(errno));
        return false;
    }
    char *bytes = NULL;
    size_t size = 0;
    const char *failure = read_whole(arena, descriptor, &bytes, &size);
    close(descriptor);
    if (failure || !bytes) {
        *error = failure;
        return false;
    }
    return decode(arena, bytes, size, text, error);
}
