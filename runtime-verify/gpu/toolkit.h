// Finding nvcc, and compiling a finding's translation unit with it.
#ifndef TPVERIFY_GPU_TOOLKIT_H
#define TPVERIFY_GPU_TOOLKIT_H

#include <jansson.h>

#include "support/vector.h"

// The scratch file with the latest messages from nvcc.
#define TOOLKIT_LOG "log"

typedef struct {
    Arena *arena;
    const char *nvcc;
    const char *home;    // the toolkit's folder
    const char *scratch; // a temporary folder, which holds device/ as well
    const char *probes;  // once compiled
} Toolkit;

// The path of nvcc, or NULL. It looks only under cuda_path if that is not NULL.
const char *toolkit_find_nvcc(Arena *arena, const char *cuda_path);

// A program's path as a shell would find it, or NULL.
const char *toolkit_find_program(Arena *arena, const char *name);

// These return NULL, or what went wrong.

const char *toolkit_open(Arena *arena, const char *nvcc, Toolkit *toolkit);
void toolkit_close(Toolkit *toolkit);

const char *toolkit_scratch_file(const Toolkit *toolkit, const char *name);

// Runs nvcc quietly in the folder; what went wrong is its first error.
const char *toolkit_run(const Toolkit *toolkit, const char *folder, const StringList *arguments);

// The first line of a log that names an error, or else its first line.
const char *toolkit_first_error(Arena *arena, const char *log_path);

// Sets toolkit->probes. The host compiler may be NULL.
const char *toolkit_compile_probes(Toolkit *toolkit, const char *host_compiler);

// Whether the unit's file is there, and safe to name to nvcc.
const char *toolkit_check_unit(Arena *arena, const char *root, const json_t *unit);
const char *toolkit_check_flags(Arena *arena, const json_t *unit);

// Whether nvcc's error asks for -rdc=true.
bool toolkit_wants_relocatable(const char *error);

// The unit's own flags with this file, for this architecture, with the dropped calls restored.
StringList toolkit_unit_arguments(const Toolkit *toolkit, const json_t *unit, const char *architecture,
                                  const char *file);

// The unit's architecture if a GPU of this capability and the toolkit both take it, else the GPU's.
const char *toolkit_architecture(Arena *arena, const json_t *unit, unsigned capability);

// Gives the path of a cubin that a block of this many threads has the registers for.
const char *toolkit_assemble(const Toolkit *toolkit, const char *ptx, const char *architecture,
                             unsigned threads, bool is_relocatable, const char **cubin);

void arguments_add(Arena *arena, StringList *arguments, ...) __attribute__((sentinel));

// The value of an option, as "--name value" or "--name=value"; or NULL.
const char *arguments_value(const StringList *arguments, const char *name, const char *long_name);

#endif
