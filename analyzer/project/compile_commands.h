// Reading the text of a compile database.
#ifndef TPCHECK_PROJECT_COMPILE_COMMANDS_H
#define TPCHECK_PROJECT_COMPILE_COMMANDS_H

#include "support/location.h"
#include "support/vector.h"

typedef struct {
    const char *directory, *file; // the first is absolute
    StringList arguments;
} CompileCommand;
typedef VECTOR(CompileCommand) CompileCommands;

// The location has the database's path. On a fault this returns what is wrong, sets the location's line, and
// gives no commands.
const char *compile_commands_read(Arena *arena, const char *text, Location *location,
                                  CompileCommands *commands);

#endif
