// Reading a compile database through libclang.
#include "frontend/compile_commands.h"

#include <clang-c/CXCompilationDatabase.h>

#include "frontend/clang_text.h"

bool compile_commands_read(Arena *arena, const char *folder, CompileCommands *commands)
{
    CXCompilationDatabase_Error error = CXCompilationDatabase_NoError;
    CXCompilationDatabase database = clang_CompilationDatabase_fromDirectory(folder, &error);
    if (error != CXCompilationDatabase_NoError)
        return false;
    CXCompileCommands all = clang_CompilationDatabase_getAllCompileCommands(database);
    for (unsigned i = 0; i < clang_CompileCommands_getSize(all); i++) {
        CXCompileCommand entry = clang_CompileCommands_getCommand(all, i);
        CompileCommand command = {.directory = clang_text(arena, clang_CompileCommand_getDirectory(entry)),
                                  .file = clang_text(arena, clang_CompileCommand_getFilename(entry))};
        for (unsigned j = 0; j < clang_CompileCommand_getNumArgs(entry); j++)
            VECTOR_PUSH(arena, command.arguments, clang_text(arena, clang_CompileCommand_getArg(entry, j)));
        VECTOR_PUSH(arena, *commands, command);
    }
    clang_CompileCommands_dispose(all);
    clang_CompilationDatabase_dispose(database);
    return true;
}
