// What repair has made up for one translation unit, and how it reaches clang: as a generated header, and as
// patches to the user's text that move nothing.
#ifndef TPCHECK_FRONTEND_REPAIR_INVENTIONS_H
#define TPCHECK_FRONTEND_REPAIR_INVENTIONS_H

#include "frontend/repair/usage.h"

// The scope of what follows `.` or `->`. All opaque classes share their members.
#define MEMBER_SCOPE "."

// Takes the place of `__shared__`, and so is no longer than it.
#define SHARED_OBJECT "__tpshared"

typedef enum {
    INVENTED_NOTHING, // withdrawn, since it clashed with the user's own declaration
    INVENTED_NAMESPACE,
    INVENTED_TYPE,
    INVENTED_CONSTANT,
    INVENTED_VARIABLE,
    INVENTED_FUNCTION,
    INVENTED_KERNEL,
    INVENTED_MACRO,
    INVENTED_CALL_MACRO,  // a whole statement, which calls an unknown function of the same name
    INVENTED_BLOCK_MACRO, // expands to the statements among its arguments
} InventionKind;

typedef struct {
    const char *scope; // "a::b", or "" for the global one
    const char *name;
    InventionKind kind;
    size_t index;      // in the list
    bool is_opaque;    // the type, the value or the result is a class that allows anything, not an int
    bool is_pointer;   // an opaque variable points to such a class, so that its elements have addresses
    bool is_constexpr; // of a function
    bool is_label;     // a constant that must differ from the other case labels, or their enumeration
    bool is_flag;      // a constant that must fit a bool or an enumeration
    bool is_doubtful;  // a template argument, which may as well be a type as a constant
    bool has_template_arguments;
    uint64_t dropped_arguments; // a bit for each argument that is a type
    const char *text;           // a macro's parameters and replacement, or the type that an alias names
} Invention;

typedef VECTOR(Invention *) InventionList;

typedef struct {
    InventionList list;
    Map by_name, by_last_name; // the second gives a list
    bool has_base_class;       // so that a class of the user's may have opaque members too

    StringList standard_headers; // that a missing header, or another standard library, would have included
    StringList shared_objects;   // __shared__ variables with a constructor, which clang refuses
    StringList broken_launches;  // the kernel's name and the line
    StringList keyword_macros;   // what follows #define, for those that the latest patches use
} Inventions;

Invention *inventions_find(Arena *arena, const Inventions *inventions, const char *scope, const char *name);
Invention *inventions_add(Arena *arena, Inventions *inventions, Invention invention);

// WARP_SIZE, kWarpSize and their like are 32, which is no arbitrary value.
bool is_warp_size_name(const char *name);

// "a::b::name"
const char *invention_qualified_name(Arena *arena, const Invention *invention);

// The tokens that may mean a name of this scope.
TokenPointers inventions_uses(Usage *usage, const char *scope, const char *name);

// The first of a call's arguments that holds statements, or NULL.
const Token *inventions_block_argument(const Token *opener);

const char *inventions_header(Arena *arena, const Inventions *inventions);
void inventions_patch(Inventions *inventions, Usage *usage); // before the header is written

// nvcc_patches.c
void patch_member_templates(Inventions *inventions, Usage *usage);
void patch_broken_launches(const Inventions *inventions, Usage *usage);

#endif
