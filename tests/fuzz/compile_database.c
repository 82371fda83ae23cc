// Fuzzes the check that a compile database passes before libclang reads it.
#include <stdint.h>

#include "project/database_syntax.h"
#include "support/text.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    Arena *arena = arena_create();
    const char *error = NULL;
    database_syntax_check(arena, text_copy_bytes(arena, (const char *)bytes, size),
                          &(Location){.path = "/build/compile_commands.json"}, &error);
    arena_destroy(arena);
    return 0;
}
