// What the probes write on the GPU, shared by them and by the host code that reads it.
//
// A module's records are one array: a RecordHeader, FAULT_KINDS faults for each site, and then
// COUNTER_STRIPES rows with a 64-bit counter for each site. The rows keep blocks from queueing on one
// address. The trace is apart, in pinned memory that the host provides.
#ifndef TPVERIFY_DEVICE_RECORDS_H
#define TPVERIFY_DEVICE_RECORDS_H

#include <stdint.h>

// A module's symbols are these, followed by MODULE_ID_LENGTH hexadecimal digits. The 2 is the layout's
// version.
#define RECORDS_SYMBOL "tpv_records2_"
#define SITES_SYMBOL "tpv_sites2_"

enum {
    MODULE_ID_LENGTH = 16,
    COUNTER_STRIPES = 32,
    ACCESS_SLOTS = 1 << 19,
    SPIN_LIMIT_MILLISECONDS = 1000,
    BLOCK_THREAD_LIMIT = 1024,
    NAMED_BARRIERS = 16,
};

typedef struct {
    uint64_t mirror; // pinned memory that gets each fault too, and so outlives a kernel that crashes; or 0
    uint64_t trace;  // room for TRACE_EVENTS events; or 0
    uint64_t trace_count;
    uint64_t started;   // the launch's tag, then 32 bits that count its blocks
    uint64_t abandoned; // the tag of a launch whose spin ran out of time
} RecordHeader;

typedef enum {
    FAULT_APART,   // live threads were elsewhere; two blocks met at an address; a spin ran out; a trap ran
    FAULT_SOURCE,  // a shuffle read a lane that was gone; two warps gave a named barrier different counts
    FAULT_EXITED,  // the only threads missing had exited
    FAULT_UNNAMED, // a shuffle read a lane outside its mask, which is harmless unless the value is used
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

// Races are judged on the host, from a trace of three blocks. A thread takes the next place in it before an
// access or a release and after an acquire, so the trace's order agrees with every order that barriers
// impose.
enum { TRACED_FIRST_BLOCK = 1, TRACED_WITNESS_BLOCK, TRACED_LAST_BLOCK };
enum { TRACE_EVENTS = 1 << 21, TRACE_START_SITE = 0xffff, CLUSTER_BARRIER_ADDRESS = NAMED_BARRIERS };

typedef struct {
    uint64_t address; // generic; or a __syncwarp's mask, or a named barrier's id
    uint16_t operand; // a barrier's or an arrival's count, or the groups of copies that a wait leaves pending
    uint16_t site;
    uint16_t thread; // its rank, plus BLOCK_THREAD_LIMIT times its block's place above; so never 0
    uint16_t launch;
} TraceEvent;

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
