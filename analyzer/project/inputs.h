// From the paths that the user gave to the files that are to be checked.
#ifndef TPCHECK_PROJECT_INPUTS_H
#define TPCHECK_PROJECT_INPUTS_H

#include "project/database.h"

typedef struct {
    const char *path;
    const char *folder; // the one that the user named, or else the file's own
} Input;

typedef struct {
    VECTOR(Input) files;
    Map seen;        // files and folders
    Map passed_over; // the C and C++ files of a folder that show no use of CUDA
    bool has_excluded;
} Inputs;

// Adds a file, or the files below a folder, unless they are excluded or plainly have nothing to do with CUDA.
// The report gets a notice for whatever cannot be read.
void inputs_add(Project *project, Inputs *inputs, const char *name, const Database *database);

#endif
