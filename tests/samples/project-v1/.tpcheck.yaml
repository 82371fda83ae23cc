version: 1
rules:
  barrier-after-exit: error
baseline: baseline.json
