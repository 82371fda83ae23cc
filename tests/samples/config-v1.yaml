version: 1
rules:
  pageable-async-copy: off
  barrier-after-exit: error
exclude:
  - third_party/
  - "*.generated.cu"
flags: [-Iinclude, -I other headers, -DBLOCK=256, -std=c++20, -arch=sm_80]
functions:
  barriers: [engine::block_sync]
  waits: [engine::Stream::wait()]
  pinned-allocators: ::engine::allocate_pinned
notes: yes
fail-on: error
sync-debug-mode: 1
baseline: findings.json
