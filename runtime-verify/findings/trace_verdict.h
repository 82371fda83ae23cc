// Judges the findings that a trace speaks to: races within a block, early reads and flags, and barriers with
// the wrong count.
#ifndef TPVERIFY_FINDINGS_TRACE_VERDICT_H
#define TPVERIFY_FINDINGS_TRACE_VERDICT_H

#include "runtime-verify/findings/findings.h"
#include "runtime-verify/ptx/records.h"

GpuVerdict race_verdict(Arena *arena, const SarifFinding *finding, const Records *records);
GpuVerdict early_read_verdict(Arena *arena, const SarifFinding *finding, const Records *records);
GpuVerdict early_flag_verdict(Arena *arena, const SarifFinding *finding, const Records *records);
GpuVerdict mismatch_verdict(Arena *arena, const SarifFinding *finding, const Records *records);

#endif
