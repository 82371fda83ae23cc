// Fuzzes the reader of compile databases.
#include <stdint.h>

#include "project/compile_commands.h"
#include "support/text.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    Arena *arena = arena_create();
    compile_commands_read(arena, text_copy_bytes(arena, (const char *)bytes, size),
                          &(Location){.path = "/build/compile_commands.json"}, &(CompileCommands){0});
    arena_destroy(arena);
    return 0;
}
