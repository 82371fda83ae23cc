// Linking: a module takes the functions that it uses, and lacks, from the modules of other files.
#ifndef TPCHECK_LINK_LINK_H
#define TPCHECK_LINK_LINK_H

#include "cuda/project_calls.h"
#include "ir/code.h"
#include "link/index.h"

typedef struct Linker Linker;

// Calls that the project's configuration describes stay calls.
Linker *linker_create(Arena *arena, Module *module, const ProjectCalls *project_calls);

// What the module lacks now.
WantedFunctions linker_wanted(Linker *linker);

// Binds the calls of that name to the other module's function, and takes all that this reaches. Functions
// move, so the other module is good only for more of these calls.
void linker_import(Linker *linker, const char *name, Module *other);

// Gives the module back as it came, and ends the linker's use.
void linker_undo(Linker *linker);

#endif
