// The few things that the JSON formats need on top of Jansson.
#include "report/json.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "support/files.h"
#include "support/utf8.h"

json_t *any_bytes_to_json(Arena *arena, const char *string)
{
    json_t *value = json_string(string);
    return value ? value : json_string(utf8_repair(arena, string));
}

static int append_piece(const char *bytes, size_t length, void *text)
{
    size_t start = 0;
    for (size_t at = 0; at < length;) {
        uint32_t character = 0;
        size_t size = utf8_read(bytes + at, length - at, &character);
        if (character != '\n' && utf8_is_control(character)) {
            text_append_bytes(text, bytes + start, at - start);
            text_append(text, "\\u%04X", character);
            start = at + size;
        }
        at += size;
    }
    text_append_bytes(text, bytes + start, length - start);
    return 0;
}

const char *dump_json(Arena *arena, json_t *value, size_t flags)
{
    Text text = {.arena = arena};
    json_dump_callback(value, append_piece, &text, flags);
    json_decref(value);
    return text_string(&text);
}

json_t *read_json_file(Arena *arena, const char *path, const char **error, unsigned *line)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    size_t size = 0;
    const char *text = file_read(arena, path, &size);
    *line = 0;
    if (!text) {
        *error = text_format(arena, "cannot read it: %s", strerror(errno));
        return NULL;
    }
    size_t start = text_starts_with(text, byte_order_mark) ? strlen(byte_order_mark) : 0;
    json_error_t fault;
    json_t *value = json_loadb(text + start, size - start, 0, &fault);
    if (!value) {
        *error = text_format(arena, "not valid JSON: %s", fault.text);
        *line = fault.line > 0 ? (unsigned)fault.line : 0;
    }
    return value;
}

json_t *member_at(const json_t *value, const char *path)
{
    while (value && *path) {
        size_t length = strcspn(path, ".");
        value = json_is_array(value) ? json_array_get(value, strtoul(path, NULL, 10))
                                     : json_object_getn(value, path, length);
        path += length + (path[length] == '.');
    }
    return (json_t *)value;
}

const char *string_at(const json_t *value, const char *path)
{
    return json_string_value(member_at(value, path));
}
