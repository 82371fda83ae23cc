// Checking a compile database before libclang reads it, which would name no place for a fault.
#ifndef TPCHECK_PROJECT_DATABASE_SYNTAX_H
#define TPCHECK_PROJECT_DATABASE_SYNTAX_H

#include "support/arena.h"
#include "support/location.h"

// Returns the database in the strict form that libclang takes: with no empty commands and no unknown keys,
// and with absolute directories. The location's path is the file's. On a fault, returns NULL and sets the
// error and the location's line.
const char *database_syntax_check(Arena *arena, const char *text, Location *location, const char **error);

#endif
