// What the kernel checks take for granted. --stats counts each use by these names, docs/presumptions.md
// explains them to users, and each has a fixture of its name.
#ifndef TPCHECK_ANALYSIS_KERNEL_PRESUMPTIONS_H
#define TPCHECK_ANALYSIS_KERNEL_PRESUMPTIONS_H

// A block whose size the launch leaves open has whole warps along x, and an ordinary size or one that the
// kernel's constants suggest. Otherwise any test of the thread's index would split a warp.
#define PRESUME_USUAL_BLOCK "usual-block"

// A block is no larger than a shared array that every thread indexes by its own index.
#define PRESUME_ARRAY_BOUNDS_BLOCK "array-bounds-block"

// A constant that the source leaves open is a whole number of warps, as WARP_SIZE would be.
#define PRESUME_WHOLE_WARP_CONSTANT "whole-warp-constant"

// A flag that each block keeps in shared memory is the same in all of them, as a copy of a global one is.
#define PRESUME_SAME_SHARED_FLAG "same-shared-flag"

// A loop that stores to a shared array before an early return fills all of it.
#define PRESUME_LOOP_FILLS_ARRAY "loop-fills-array"

// A flag that any block may raise, and that the others glance at to skip work, is racy on purpose.
#define PRESUME_STOP_FLAG "stop-flag"

// Sizes for which the blocks' own slices would run into each other are not what the kernel is written for.
#define PRESUME_SLICES_APART "slices-apart"

// A lock, a flag or a home-made barrier orders the blocks. One thread usually does the waiting for its block,
// so it counts even though most paths go round it.
#define PRESUME_WAIT_ORDERS_BLOCKS "wait-orders-blocks"

#endif
