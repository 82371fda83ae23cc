// Judges a kernel's finding by what the probes recorded, and by nothing else.
#ifndef TPVERIFY_FINDINGS_KERNEL_VERDICT_H
#define TPVERIFY_FINDINGS_KERNEL_VERDICT_H

#include "runtime-verify/findings/findings.h"
#include "runtime-verify/ptx/records.h"

// Not run if the module has no probe that could speak to the finding.
GpuVerdict kernel_verdict(Arena *arena, const SarifFinding *finding, const Records *records);

#endif
