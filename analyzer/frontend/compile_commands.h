// Reading a compile database through libclang.
#ifndef TPCHECK_FRONTEND_COMPILE_COMMANDS_H
#define TPCHECK_FRONTEND_COMPILE_COMMANDS_H

#include "support/vector.h"

typedef struct {
    const char *directory, *file; // as the database spells them
    StringList arguments;
} CompileCommand;
typedef VECTOR(CompileCommand) CompileCommands;

// Reads the folder's compile_commands.json.
bool compile_commands_read(Arena *arena, const char *folder, CompileCommands *commands);

#endif
