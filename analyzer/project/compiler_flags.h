// What matters to the check among the flags of nvcc, clang and host compilers.
#ifndef TPCHECK_PROJECT_COMPILER_FLAGS_H
#define TPCHECK_PROJECT_COMPILER_FLAGS_H

#include "support/map.h"
#include "support/vector.h"

typedef struct {
    StringList folders, system_folders; // absolute
    StringList macros;                  // "-DNAME=VALUE" and "-UNAME", in order
    StringList forced_includes;
    const char *standard;     // such as "c++17"
    const char *architecture; // the newest that is named, such as "sm_90"
    StringList architectures; // all that are built for
    const char *toolkit;      // the one that the compiler belongs to or is told to use
} CompilerFlags;

typedef struct {
    Arena *arena;
    const char *directory; // where relative paths start
    Map *known_paths;      // for path_resolve_among
    CompilerFlags flags;
    StringList operands;   // the words that are no option and no value
    bool is_cuda;          // the command compiles CUDA, whatever the file's name
    const char *error;     // the first; reading goes on after it
    const char *last_arch; // the value of -arch, of which nvcc takes the last
    StringList other_architectures;
    int option_files; // how many have been opened
} FlagReader;

// Reads one option that a user gave to tpcheck, in nvcc's spelling, and moves the index past it and its
// value. Returns false for a word that is no compiler flag with a bearing on the check.
bool flags_read_option(FlagReader *reader, const StringList *words, size_t *index);

// Reads any flags of nvcc, passing over those that do not matter.
void flags_read_all(FlagReader *reader, const StringList *words);

// Reads a whole command, with its compiler and any launchers in front.
void flags_read_command(FlagReader *reader, const StringList *command);

// Where the two disagree, the second wins.
CompilerFlags flags_combine(Arena *arena, const CompilerFlags *weaker, const CompilerFlags *stronger);

// Neither has the architecture.
StringList flags_for_clang(Arena *arena, const CompilerFlags *flags);
StringList flags_for_nvcc(Arena *arena, const CompilerFlags *flags);

#endif
