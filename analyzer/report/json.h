// The few things that the JSON formats need on top of Jansson.
#ifndef TPCHECK_REPORT_JSON_H
#define TPCHECK_REPORT_JSON_H

#include <jansson.h>

#include "support/vector.h"

// A JSON string of any bytes: Jansson itself refuses what is not UTF-8.
json_t *any_bytes_to_json(Arena *arena, const char *string);

// Takes the reference. Control characters are escaped, including those that JSON lets through.
const char *dump_json(Arena *arena, json_t *value, size_t flags);

// Returns NULL and sets the error, and the line if the file has a fault there.
json_t *read_json_file(Arena *arena, const char *path, const char **error, unsigned *line);

// The value at the end of a path such as "runs.0.results", or NULL.
json_t *member_at(const json_t *value, const char *path);
const char *string_at(const json_t *value, const char *path);

#endif
