// --fix and --diff.
#ifndef TPCHECK_CLI_FIX_COMMAND_H
#define TPCHECK_CLI_FIX_COMMAND_H

#include "cli/options.h"
#include "run/check.h"

// Mends what it can, and replaces the run with one of the files as they then are. Says why it returns false.
bool fix_files(CheckRun *run);

// Prints the changes that would make, and returns the exit status.
int print_fixes(const CheckRun *run, const Options *options);

#endif
