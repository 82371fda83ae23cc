// What the tokens of one file tell without a parse: what it includes, defines, declares and uses.
#ifndef TPCHECK_LINK_OUTLINE_H
#define TPCHECK_LINK_OUTLINE_H

#include "link/names.h"
#include "link/traits.h"
#include "support/record.h"

// A function or a macro. The last of each file stands for the code outside them, and has no name.
typedef struct {
    NameHash name;
    NameHash owner; // the class or namespace that is written before the name, or 0
    uint32_t first_use, use_count;
    uint8_t traits;       // CodeTraits, of its own text
    bool is_macro;        // or else a function; an operator goes by the name of its class
    bool is_exported;     // not static or inline, and in no unnamed namespace or class body
    bool depends_on_pass; // under or around a condition that tells nvcc's host pass from a device's
} OutlinedDefinition;

typedef struct {
    bool is_unreadable;
    bool mentions_cuda; // a kernel, a synchronizing intrinsic, or a call into CUDA or a library built on it
    bool hints_at_cuda; // that, or any word that code which uses a GPU might have
    bool has_main;
    bool has_conditions;             // besides an include guard
    bool computes_with_architecture; // __CUDA_ARCH__ stands outside a condition
    StringList includes;             // as written, under any condition
    VECTOR(OutlinedDefinition) definitions;
    NameHashes uses;
    NameHashes declarations; // of functions, with no body
    NameHashes wrappers;     // macros and functions that are given a call of the runtime as an argument
} Outline;

// The text must end with a NUL, which the size does not count.
Outline outline_of_text(Arena *arena, const char *text, size_t size);

void record_outline(Record *record, Outline *outline);

#endif
