// The outlines of a repository's files, and what follows from them about who needs whom. All of it goes by
// names alone, so it only chooses files to read. No answer depends on the order of the questions.
#ifndef TPCHECK_LINK_INDEX_H
#define TPCHECK_LINK_INDEX_H

#include "link/outline.h"

typedef struct {
    const char *path;
    bool is_source; // rather than a header
    Outline outline;
} OutlinedFile;
typedef VECTOR(OutlinedFile) OutlinedFiles;

typedef struct SourceIndex SourceIndex;

// Ties go to the file that comes first.
SourceIndex *index_create(Arena *arena, OutlinedFiles files);

// NULL for a file that the index lacks. The other questions then have empty answers.
const Outline *index_outline(const SourceIndex *index, const char *path);

// The file that an #include most likely means, or NULL.
const char *index_included_file(SourceIndex *index, const char *includer, const char *name);

// A function that a translation unit uses and does not define.
typedef struct {
    const char *name;  // qualified
    bool is_on_device; // called from device code, or named without a call, as a kernel is
    bool may_overlap;  // it is called where a copy or another stream may be at work
} WantedFunction;
typedef VECTOR(WantedFunction) WantedFunctions;

// Why a file is worth linking, the best reason first.
typedef enum { IMPORT_DEVICE_CODE, IMPORT_WRAPPER, IMPORT_LAUNCHER, IMPORT_NOTHING } ImportReason;

typedef struct {
    const char *path;
    ImportReason reason;
} ImportChoice;
typedef VECTOR(ImportChoice) ImportChoices;

enum { MOST_IMPORTS = 6, MOST_INCLUDERS = 6, MOST_CALLERS = 3 };

// The source file that defines the function: the only one, or the one nearest to the unit. The path is NULL
// if there is none, or if the definition can make no difference to a check.
ImportChoice index_definer(SourceIndex *index, const char *unit, WantedFunction wanted);

// Adds the best of the choices to the files that the unit links, up to MOST_IMPORTS.
void index_choose_imports(Arena *arena, const char *unit, ImportChoices choices, StringList *imports);

// Tells which files may be checked on behalf of others.
typedef struct {
    bool (*allows)(void *context, const char *path);
    void *context;
} FileFilter;

bool index_is_included(SourceIndex *index, const char *path);

// For a file that includes nothing and that nothing includes: the headers that include nothing either, in its
// folder and then in the two above.
StringList index_headers_around_fragment(SourceIndex *index, const char *path);

// The files through which an included file is best checked: those that use most of it, nearest first.
StringList index_includers(SourceIndex *index, const char *path, FileFilter filter);

// The first of those that uses the function, which has a qualified name; or NULL.
const char *index_includer_using(SourceIndex *index, const char *path, FileFilter filter,
                                 const char *function);

// The nearest files that would link this one's kernels, device functions or wrappers.
StringList index_callers(SourceIndex *index, const char *path, FileFilter filter);

// The host functions of the file that another file calls, or that a header offers to other programs.
NameHashes index_called_elsewhere(SourceIndex *index, const char *path);

// Whether the file calls a function of the project that does any of this.
bool index_calls_wrapper(SourceIndex *index, const char *path, CodeTraits traits);

// Whether host code that the file holds or reaches uses CUDA differently without __CUDA_ARCH__.
bool index_needs_host_pass(SourceIndex *index, const char *path);

// What a call of the name in that file may do.
CodeTraits index_traits_of_call(SourceIndex *index, const char *path, NameHash name);

#endif
