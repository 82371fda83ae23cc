// The library headers that a file reaches, as the layers in which they are precompiled.
#ifndef TPCHECK_FRONTEND_HEADER_LAYERS_H
#define TPCHECK_FRONTEND_HEADER_LAYERS_H

#include "frontend/includes.h"

bool is_cutlass_header(const char *name);

// For each include that is not the project's, in the order in which they are met.
void header_layers_add(Includes *includes, const char *name, bool is_toolkits);

// The library headers, the same for any order of them, in layers. The first are those that many files share,
// and the last has what this file adds to them.
typedef struct {
    StringList headers;
    bool is_cutlass; // lowering reads its functions, and it depends on the architecture
} HeaderLayer;
typedef VECTOR(HeaderLayer) HeaderLayers;
HeaderLayers header_layers_of(Includes *includes);

// Source text that includes those of the layer's headers that are not present yet, or NULL if all are.
const char *header_layer_text(Includes *includes, const HeaderLayer *layer, StringList present);

#endif
