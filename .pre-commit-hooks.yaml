# tpcheck uses every core itself and reports a header's finding once, so both hooks run serially.
# It passes over the C and C++ files that have nothing to do with CUDA without parsing them.
- id: tpcheck
  name: tpcheck
  description: Find synchronization bugs in CUDA code. Builds tpcheck on first use.
  entry: scripts/pre-commit-hook
  language: script
  files: '(?i)\.(cuh?|c|cc|cpp|cxx|c\+\+|h|hh|hpp|hxx|inl|inc|ipp|tpp)$'
  require_serial: true
- id: tpcheck-system
  name: tpcheck
  description: Find synchronization bugs in CUDA code with the tpcheck on PATH.
  entry: tpcheck
  language: system
  files: '(?i)\.(cuh?|c|cc|cpp|cxx|c\+\+|h|hh|hpp|hxx|inl|inc|ipp|tpp)$'
  require_serial: true
