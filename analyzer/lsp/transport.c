// The Language Server Protocol's messages on a stream.
#include "lsp/transport.h"

#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/files.h"
#include "support/source_text.h"

// Escapes can make a message several times as long as the file in it.
enum { READ_SIZE = 65536, LONGEST_HEADER = 4096, LONGEST_MESSAGE = 6 * SOURCE_SIZE_LIMIT };

void inbox_fill(Inbox *inbox)
{
    if (inbox->capacity < inbox->length + READ_SIZE) {
        char *larger = realloc(inbox->bytes, 2 * inbox->capacity + READ_SIZE);
        if (!larger) {
            inbox->is_closed = true;
            return;
        }
        inbox->bytes = larger;
        inbox->capacity = 2 * inbox->capacity + READ_SIZE;
    }
    ssize_t count = read(inbox->descriptor, inbox->bytes + inbox->length, inbox->capacity - inbox->length);
    if (count > 0)
        inbox->length += (size_t)count;
    else if (count == 0 || errno != EINTR)
        inbox->is_closed = true;
}

bool inbox_take(Inbox *inbox, json_t **message)
{
    static const char field[] = "Content-Length:", blank_line[] = "\r\n\r\n";
    char header[LONGEST_HEADER + 1] = "";
    if (inbox->length)
        memcpy(header, inbox->bytes, inbox->length < LONGEST_HEADER ? inbox->length : LONGEST_HEADER);
    char *end = strstr(header, blank_line);
    if (!end) {
        inbox->is_closed |= inbox->length >= LONGEST_HEADER;
        return false;
    }
    *end = '\0';
    const char *value = strcasestr(header, field);
    size_t start = (size_t)(end - header) + strlen(blank_line),
           size = value ? strtoul(value + strlen(field), NULL, 10) : SIZE_MAX;
    inbox->is_closed |= size > LONGEST_MESSAGE;
    if (size > inbox->length - start)
        return false;
    *message = json_loadb(inbox->bytes + start, size, JSON_ALLOW_NUL, NULL);
    inbox->length -= start + size;
    memmove(inbox->bytes, inbox->bytes + start + size, inbox->length);
    return true;
}

void inbox_close(Inbox *inbox)
{
    close(inbox->descriptor);
    free(inbox->bytes);
    *inbox = (Inbox){.descriptor = -1, .is_closed = true};
}

bool message_send(int descriptor, json_t *message)
{
    Arena *arena = arena_create();
    json_object_set_new(message, "jsonrpc", json_string("2.0"));
    const char *body = dump_json(arena, message, JSON_COMPACT);
    const char *whole = text_format(arena, "Content-Length: %zu\r\n\r\n%s", strlen(body), body);
    bool is_sent = file_write_all(descriptor, whole, strlen(whole));
    arena_destroy(arena);
    return is_sent;
}
