// Following the directives of a translation unit with no parse, to learn which branches some flags enable.
// It knows the project's headers alone, so it only proposes: clang has the last word.
#ifndef TPCHECK_PROJECT_PREPROCESSOR_H
#define TPCHECK_PROJECT_PREPROCESSOR_H

#include "frontend/conditions.h"
#include "project/project.h"

typedef enum {
    DIRECTIVE_IF,   // with ifdef and ifndef
    DIRECTIVE_ELSE, // with elif
    DIRECTIVE_ENDIF,
    DIRECTIVE_DEFINE,
    DIRECTIVE_UNDEFINE,
    DIRECTIVE_INCLUDE,
    DIRECTIVE_ERROR,
} DirectiveKind;

// One that opens a branch stands for that branch.
typedef struct Directive {
    DirectiveKind kind;
    const Token *word;
    const struct Directive *around;       // the branch that it lies in, or NULL
    const struct Directive *first, *next; // of the branches of its #if
    uint32_t last_line;                   // of its branch
    const char *included;                 // the project's file, or NULL
} Directive;
typedef VECTOR(Directive) Directives;

// Start with `Preprocessor preprocessor = {.project = project}`. It reads each file once.
typedef struct {
    Project *project;
    Map files;
} Preprocessor;

typedef struct {
    MacroTable table;
    Map definitions; // the directives of the project's own macros, by their first token
} MacroState;

typedef struct {
    const char *path, *repository;
    StringList macros; // "-DNAME=VALUE" and "-UNAME"
    const char *architecture;
    // Called at the #if of this branch, with the macros as they are there.
    const Directive *probed;
    void (*probe)(void *context, MacroState *macros);
    void *context;
} PreprocessorRun;

typedef struct {
    Map taken;          // the branches, by identity
    uint64_t signature; // of the same
    size_t error_count;
    StringList files;
} Preprocessed;

const Directives *directives_of(Preprocessor *preprocessor, const char *repository, const char *path);

Preprocessed preprocess(Arena *arena, Preprocessor *preprocessor, const PreprocessorRun *run);

// Whether the branch is the one that its #if takes.
bool branch_is_chosen(const MacroTable *table, const Directive *branch);

// The first token of a directive that defines the macro as the flag does.
const Token *define_from_flag(Arena *arena, const char *flag);

#endif
