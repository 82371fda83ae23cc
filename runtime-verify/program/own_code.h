// Confirms host findings with no program from the user: runs their file's main, or calls their function.
#ifndef TPVERIFY_PROGRAM_OWN_CODE_H
#define TPVERIFY_PROGRAM_OWN_CODE_H

#include "runtime-verify/gpu/source.h"
#include "runtime-verify/program/watch.h"

typedef struct {
    const char *path;
    const char *note;   // for the evidence; may be ""
    bool takes_variant; // its arguments are made up, in the way that a number on its command line picks
} BuiltProgram;

// Returns NULL, or why the finding's code is no program.
const char *own_code_build(const Toolkit *toolkit, const char *root, const json_t *replay,
                           unsigned capability, BuiltProgram *program);

// Gives a verdict to this finding, and to all others that the same program runs.
void own_code_run(const Toolkit *toolkit, SarifFindings *findings, const SarifFinding *first,
                  const TpvOptions *options, unsigned capability);

#endif
