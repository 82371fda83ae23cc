// The header of macros that a fragment counts on. A file that is pasted or compiled at run time includes
// nothing.
#ifndef TPCHECK_PROJECT_IMPLIED_HEADER_H
#define TPCHECK_PROJECT_IMPLIED_HEADER_H

#include "project/project.h"

// The nearest header that holds only directives, defines a name which the file uses, and defines none that
// the file or the macros ("-DNAME=VALUE") declare. NULL if there is none, or if the file is no fragment.
const char *implied_header(Project *project, const char *repository, const char *path, StringList macros);

#endif
