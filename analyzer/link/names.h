// The names of functions and macros, as the index keeps them.
#ifndef TPCHECK_LINK_NAMES_H
#define TPCHECK_LINK_NAMES_H

#include <stdint.h>

#include "support/vector.h"

// Of an unqualified name. The lowest bit is clear, and it is never zero.
typedef uint32_t NameHash;
typedef VECTOR(NameHash) NameHashes;

// Set in a use that is a call.
enum { USE_IS_CALL = 1 };

NameHash name_hash(const char *name, size_t length);

// Of a function with a qualified name, as its definition has it; and of its class or namespace, or 0.
NameHash hash_of_function(const char *name);
NameHash hash_of_owner(const char *name);

#endif
