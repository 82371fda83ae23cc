// Collects the records of the modules that `tpverify nvcc` compiled, as the program runs their kernels.
#ifndef TPVERIFY_INJECT_MODULES_H
#define TPVERIFY_INJECT_MODULES_H

#include "runtime-verify/inject/calls.h"

// Takes each cubin as the driver loads it.
void modules_note_image(const char *image, size_t size);

// These run on the helper thread.
void modules_before_call(const DriverCall *call);
void modules_after_call(const DriverCall *call);
void modules_collect_last(void);

#endif
