// Reading a source file, and decoding it from UTF-16 where it was saved so.
#include "support/source_text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/text.h"

typedef enum { EIGHT_BIT, LITTLE_ENDIAN_16, BIG_ENDIAN_16 } Encoding;

// Without a mark, UTF-16 shows by source code being mostly ASCII: every other byte is zero.
static Encoding guess_unmarked_encoding(const unsigned char *bytes, size_t size)
{
    size_t units = size / 2 < 256 ? size / 2 : 256, little = 0, big = 0;
    for (size_t i = 0; i < units; i++) {
        little += bytes[2 * i] && !bytes[2 * i + 1];
        big += !bytes[2 * i] && bytes[2 * i + 1];
    }
    if (little * 3 > units * 2)
        return LITTLE_ENDIAN_16;
    return big * 3 > units * 2 ? BIG_ENDIAN_16 : EIGHT_BIT;
}

static size_t write_utf8(char *out, uint32_t point)
{
    static const unsigned char leads[] = {0, 0x00, 0xC0, 0xE0, 0xF0};
    size_t length = 1U + (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    for (size_t i = length - 1; i > 0; i--, point >>= 6)
        out[i] = (char)(0x80 | (point & 0x3F));
    out[0] = (char)(leads[length] | point);
    return length;
}

static uint32_t unit_at(const unsigned char *bytes, Encoding encoding)
{
    return encoding == BIG_ENDIAN_16 ? (uint32_t)bytes[0] << 8 | bytes[1]
                                     : (uint32_t)bytes[1] << 8 | bytes[0];
}

static SourceText from_utf16(Arena *arena, const unsigned char *bytes, size_t size, Encoding encoding)
{
    char *out = arena_allocate(arena, size / 2 * 3 + 1);
    size_t length = 0;
    for (size_t at = 0; at + 1 < size; at += 2) {
        uint32_t point = unit_at(bytes + at, encoding);
        uint32_t next = at + 3 < size ? unit_at(bytes + at + 2, encoding) : 0;
        if ((point & 0xFC00) == 0xD800 && (next & 0xFC00) == 0xDC00) {
            point = 0x10000 + ((point & 0x3FF) << 10) + (next & 0x3FF);
            at += 2;
        } else if ((point & 0xF800) == 0xD800) {
            point = 0xFFFD;
        }
        length += write_utf8(out + length, point);
    }
    return (SourceText){out, length, true};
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
    const unsigned char *raw = (const unsigned char *)bytes;
    Encoding unmarked = guess_unmarked_encoding(raw, size);
    if (size >= 3 && memcmp(bytes, "\xEF\xBB\xBF", 3) == 0)
        *text = (SourceText){bytes + 3, size - 3, true};
    else if (size >= 2 && memcmp(bytes, "\xFF\xFE", 2) == 0)
        *text = from_utf16(arena, raw + 2, size - 2, LITTLE_ENDIAN_16);
    else if (size >= 2 && memcmp(bytes, "\xFE\xFF", 2) == 0)
        *text = from_utf16(arena, raw + 2, size - 2, BIG_ENDIAN_16);
    else if (unmarked != EIGHT_BIT)
        *text = from_utf16(arena, raw, size, unmarked);
    else
        *text = (SourceText){bytes, size, false};
    if (is_binary(*text)) {
        *error = "this is a binary file, not source code";
        return false;
    }
    return true;
}

bool source_text_decode(Arena *arena, const char *bytes, size_t size, SourceText *text, const char **error)
{
    return decode(arena, text_copy_bytes(arena, bytes, size), size, text, error);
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
