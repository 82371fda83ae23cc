// The library headers that a file reaches, as the layers in which they are precompiled.
#ifndef TPCHECK_FRONTEND_HEADER_LAYERS_H
#define TPCHECK_FRONTEND_HEADER_LAYERS_H

#include "frontend/includes.h"

bool is_cutlass_header(const char *name);

// For each include that is not the project's, in the order in which they are met.
void header_layers_add(Includes *includes, const char *name, bool is_toolkits);

// Source text that includes the library headers, the same for any order of them, in layers. The first are
// those that many files share, and the last has what this file adds to them.
typedef struct {
    const char *text;
    bool needs_bodies; // lowering reads its functions
} HeaderLayer;
typedef VECTOR(HeaderLayer) HeaderLayers;
HeaderLayers header_layers_of(Includes *includes);

#endif
