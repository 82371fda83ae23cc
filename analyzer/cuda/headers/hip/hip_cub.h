// hipCUB, which is CUB on an NVIDIA GPU.
#include "hip_runtime.h"
#include <cub/cub.cuh>

#define hipcub cub
