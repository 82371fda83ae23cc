// Fuzzes the readers of command lines and option files.
#include <stdint.h>

#include "cli/options.h"
#include "support/words.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    Arena *arena = arena_create();
    StringList words = {0};
    words_split(arena, text_copy_bytes(arena, (const char *)bytes, size), &words);
    Options options;
    options_parse(arena, &words, &options);
    FlagReader reader = {.arena = arena, .directory = "/nonexistent"};
    flags_read_command(&reader, &words);
    flags_for_nvcc(arena, &reader.flags);
    arena_destroy(arena);
    return 0;
}
