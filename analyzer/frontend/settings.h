// A parse request's flags, sorted by what they affect.
#ifndef TPCHECK_FRONTEND_SETTINGS_H
#define TPCHECK_FRONTEND_SETTINGS_H

#include "frontend/parse.h"

typedef struct {
    const char *architecture;
    int architecture_number;  // 90 for sm_90
    char architecture_suffix; // 'a' for one chip's features, 'f' for a family's, or 0
    const char *path;         // of the file
    bool is_host_pass;
    int standard;                 // 17, 20, 23 or 26
    const char *toolkit_includes; // NULL when the stand-in headers serve
    const char *clang_resources;
    int toolkit_version;
    StringList quote_folders, user_folders, library_folders, forced_includes;
    StringList system_macros; // -D and -U that system headers may read, as directives
    StringList user_macros;   // the others, which are left out of precompiled headers so that more share one
    StringList other_flags;
    bool has_per_thread_default_stream;
} ParseSettings;

ParseSettings settings_from_request(Arena *arena, const ParseRequest *request);

// Whether a macro's name is of a kind that configures the toolkit's, the standard library's or a
// well-known library's headers.
bool settings_is_system_macro(const char *name);

// Whether the folder holds CUTLASS, and the file is not a part of it. It is then taken for an -isystem one.
bool settings_is_foreign_cutlass(Arena *arena, const char *folder, const char *path);

// Clang's arguments for the system headers alone.
StringList settings_system_arguments(Arena *arena, const ParseSettings *settings);

// The folders of system headers that the arguments lead clang to, near enough.
StringList settings_system_folders(Arena *arena, const ParseSettings *settings);

// What nvcc defines for the architecture, as directives. They follow the precompiled headers, so that all
// architectures share those.
const char *settings_architecture_macros(Arena *arena, const ParseSettings *settings);

// The macros by which code recognizes nvcc, as directives.
const char *settings_nvcc_macros(Arena *arena, const ParseSettings *settings);
const char *settings_version_macros(Arena *arena, const ParseSettings *settings); // those of nvcc's version

#endif
