// Reads a compile database with Jansson, and names the line of each fault.
#include "project/compile_commands.h"

#include <string.h>

#include "report/json.h"
#include "support/path.h"
#include "support/utf8.h"
#include "support/words.h"

static const char blanks[] = " \t\r\n";

// Jansson keeps no positions, so the entries before this one are read again.
static unsigned line_of_entry(const char *text, size_t index)
{
    const char *at = text + strspn(text, blanks) + 1;
    for (size_t i = 0; i < index; i++) {
        json_error_t place;
        json_decref(json_loads(at, JSON_DISABLE_EOF_CHECK | JSON_DECODE_ANY, &place));
        at += place.position;
        at += strcspn(at, ",");
        at += *at == ',';
    }
    at += strspn(at, blanks);
    unsigned line = 1;
    for (; text < at; text++)
        line += *text == '\n';
    return line;
}

static const char *fault_of(const json_t *entry)
{
    const json_t *arguments = member_at(entry, "arguments");
    if (!json_is_object(entry))
        return "is not an object";
    if (!string_at(entry, "directory"))
        return "has no \"directory\" string";
    if (!string_at(entry, "file"))
        return "has no \"file\" string";
    if (!json_is_array(arguments) && !string_at(entry, "command"))
        return "has neither a \"command\" string nor an \"arguments\" list";
    for (size_t i = 0; i < json_array_size(arguments); i++)
        if (!json_is_string(json_array_get(arguments, i)))
            return "has an argument that is not a string";
    return NULL;
}

// Ninja lists its phony targets, with empty commands.
static void add_command(Arena *arena, CompileCommands *commands, const json_t *entry, const char *folder)
{
    CompileCommand command = {path_join(arena, folder, text_copy(arena, string_at(entry, "directory"))),
                              text_copy(arena, string_at(entry, "file")),
                              {0}};
    const json_t *arguments = member_at(entry, "arguments");
    for (size_t i = 0; i < json_array_size(arguments); i++)
        VECTOR_PUSH(arena, command.arguments,
                    text_copy(arena, json_string_value(json_array_get(arguments, i))));
    if (!json_is_array(arguments))
        words_split(arena, string_at(entry, "command"), &command.arguments);
    if (command.arguments.count)
        VECTOR_PUSH(arena, *commands, command);
}

const char *compile_commands_read(Arena *arena, const char *text, Location *location,
                                  CompileCommands *commands)
{
    json_error_t fault;
    json_t *given = json_loads(text, 0, &fault);
    if (!given && json_error_code(&fault) == json_error_invalid_utf8)
        given = json_loads(text = utf8_repair(arena, text), 0, &fault);
    const char *error = NULL;
    if (!given) {
        location->line = fault.line > 0 ? (unsigned)fault.line : 1;
        location->column = fault.column > 0 ? (unsigned)fault.column : 0;
        error = text_format(arena, "the compile database is not valid JSON: %s", fault.text);
    } else if (!json_is_array(given)) {
        location->line = 1;
        error = "a compile database is a list of entries, and starts with '['";
    }
    const char *folder = path_folder(arena, location->path);
    for (size_t i = 0; !error && i < json_array_size(given); i++) {
        const char *problem = fault_of(json_array_get(given, i));
        if (problem) {
            location->line = line_of_entry(text, i);
            error = text_format(arena, "entry %zu of the compile database %s", i + 1, problem);
        } else {
            add_command(arena, commands, json_array_get(given, i), folder);
        }
    }
    json_decref(given);
    commands->count = error ? 0 : commands->count;
    return error;
}
