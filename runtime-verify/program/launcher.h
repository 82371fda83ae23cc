// Compiles with nvcc as the user asked, and then again from the PTX on, with probes in it.
#ifndef TPVERIFY_PROGRAM_LAUNCHER_H
#define TPVERIFY_PROGRAM_LAUNCHER_H

#include "runtime-verify/gpu/toolkit.h"
#include "runtime-verify/ptx/sites.h"

// The arguments are those after nvcc's name. Returns nvcc's exit status.
int launcher_compile(Toolkit *toolkit, const StringList *arguments, const ProbePlan *plan);

#endif
