# tpcheck uses every core itself and reports a header's finding once, so both hooks run serially.
- id: tpcheck
  name: tpcheck
  description: Find synchronization bugs in CUDA code. Builds tpcheck on first use.
  entry: scripts/pre-commit-hook
  language: script
  types: [cuda]
  require_serial: true
- id: tpcheck-system
  name: tpcheck
  description: Find synchronization bugs in CUDA code with the tpcheck on PATH.
  entry: tpcheck
  language: system
  types: [cuda]
  require_serial: true
