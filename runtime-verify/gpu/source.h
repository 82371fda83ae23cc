// The ways to compile a finding's function when its file will not do as it is: with a use of the function
// added, and with all else cut away (`source` in docs/sarif.md).
#ifndef TPVERIFY_GPU_SOURCE_H
#define TPVERIFY_GPU_SOURCE_H

#include "runtime-verify/gpu/toolkit.h"

#define CALLER_KERNEL "tpv_caller"

typedef enum {
    ENTRY_NONE,
    ENTRY_KERNEL,
    ENTRY_DEVICE_FUNCTION,
    ENTRY_HOST_FUNCTION,
    ENTRY_MAIN
} SourceEntryKind;

SourceEntryKind source_entry_kind(const json_t *replay);

typedef struct {
    bool is_cut_out;
    bool is_invented; // its template arguments or its caller are not the user's
    const char *name;
    const char *text;
} SourceForm;

typedef VECTOR(SourceForm) SourceForms;

// In the order to try them. Those that include the whole file come first, unless they are not wanted.
SourceForms source_forms(Arena *arena, const char *root, const json_t *replay, bool wants_whole_file);

// Writes the form to a scratch file, and gives nvcc's arguments for it. Returns NULL, or what went wrong.
const char *source_arguments(const Toolkit *toolkit, const json_t *replay, const SourceForm *form,
                             unsigned capability, StringList *arguments);

// Says that nvcc rejects the form, or that it needs a name which tpcheck had to invent.
const char *source_rejection(Arena *arena, const json_t *replay, const SourceForm *form, const char *error);

// What to add to the evidence, such as " (cut out of its file)"; may be "".
const char *source_note(Arena *arena, const json_t *replay, const SourceForm *form);

#endif
