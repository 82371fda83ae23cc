// What the probes write on the GPU, shared by them and by the host code that reads it.
//
// A module's records are one array: a RecordHeader, FAULT_KINDS faults for each site, and then
// COUNTER_STRIPES rows with a 64-bit counter for each site. The rows keep blocks from queueing on one
// address.
#ifndef TPVERIFY_DEVICE_RECORDS_H
#define TPVERIFY_DEVICE_RECORDS_H

#include <stdint.h>

// A module's symbols are these, followed by MODULE_ID_LENGTH hexadecimal digits. The 1 is the layout's
// version.
#define RECORDS_SYMBOL "tpv_records1_"
#define SITES_SYMBOL "tpv_sites1_"

enum {
    MODULE_ID_LENGTH = 16,
    COUNTER_STRIPES = 32,
    ACCESS_SLOTS = 1 << 19,
    SPIN_LIMIT_MILLISECONDS = 1000,
};

typedef struct {
    uint64_t mirror;    // pinned memory that gets each fault too, and so outlives a kernel that crashes; or 0
    uint64_t started;   // the launch's tag, then 32 bits that count its blocks
    uint64_t abandoned; // the tag of a launch whose spin ran out of time
} RecordHeader;

typedef enum {
    FAULT_APART,  // live threads were elsewhere; two blocks met at an address; a spin ran out; a trap ran
    FAULT_SOURCE, // a shuffle read a lane that was gone
    FAULT_EXITED, // the only threads missing had exited
    FAULT_KINDS
} FaultKind;

// The first fault of a kind at a site. Threads are counts at a barrier, and lane masks at a warp intrinsic.
typedef struct {
    uint32_t is_written;
    uint32_t block, warp;
    uint32_t expected, arrived, live;
    uint32_t other_site;
    uint32_t other;   // the threads at the other site, the lane read, or the block that wrote
    uint64_t address; // that two blocks shared
} Fault;

// The lowest and highest blocks that wrote and read one address in one launch.
typedef struct {
    uint64_t key;
    uint64_t blocks[2][2];
} AccessSlot;

// What a thread tells a barrier's slow path.
enum {
    BARRIER_COUNTED = 1,      // its warp has done the fast path's count
    BARRIER_SECOND_GUESS = 2, // it is at the barrier that comes next when the first guess is wrong
};

// What a lane is about to do when it meets the others of its warp.
typedef enum {
    MEET_BLOCK_BARRIER,
    MEET_WARP_BARRIER,
    MEET_SHUFFLE_UP,
    MEET_SHUFFLE_DOWN,
    MEET_SHUFFLE_BUTTERFLY,
    MEET_SHUFFLE_INDEX,
    MEET_OTHER, // plus a number that stands for the instruction's name
} Meeting;

#endif
