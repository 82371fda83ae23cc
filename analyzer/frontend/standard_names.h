// Includes the standard headers whose names a file uses.
#ifndef TPCHECK_FRONTEND_STANDARD_NAMES_H
#define TPCHECK_FRONTEND_STANDARD_NAMES_H

#include "frontend/includes.h"

// After the includes have been followed.
void standard_names_include(Includes *includes);

#endif
