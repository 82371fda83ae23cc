// Flags for a file that the compile database does not list, such as a header.
#ifndef TPCHECK_PROJECT_BORROWED_FLAGS_H
#define TPCHECK_PROJECT_BORROWED_FLAGS_H

#include "project/database.h"

// The nearest entry that includes the file, directly or not; else the nearest that uses CUDA; else NULL.
DatabaseEntry *find_lender(Project *project, const Database *database, const char *path);

#endif
