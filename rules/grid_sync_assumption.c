// The rule grid-sync-assumption: a block barrier is all that stands between one block's write and another's
// read.
#include "rules/kernel_replay.h"
#include "rules/kernel_wording.h"

static void word_missing_fence(Arena *arena, Finding *finding, const Conflict *conflict, const char *buffer)
{
    finding->message = text_format(
        arena,
        "the last block reads %s from the other blocks, but no __threadfence() comes before the ticket",
        buffer);
    add_remark(arena, finding, conflict->ticket->location, true,
               "this ticket can be seen before the block's writes are");
    finding->help =
        "call __threadfence() after the writes, in each thread that makes them, before the ticket is taken";
}

static void word_missing_barrier(Arena *arena, Finding *finding, const Conflict *conflict, const char *buffer)
{
    finding->message = text_format(
        arena, "the last block reads %s from the other blocks, but no barrier comes before the ticket",
        buffer);
    add_remark(arena, finding, conflict->ticket->location, true,
               "one thread takes this ticket while other warps of its block may still be writing");
    finding->help =
        "call __syncthreads() after the writes and their __threadfence(), before the ticket is taken";
}

// "gridDim.x == 1 && gridDim.z == 1", for the axes that the kernel reads.
static const char *one_block_condition(Arena *arena, const Launch *launch)
{
    Text text = {.arena = arena};
    for (int axis = 0; axis < 3; axis++)
        if (launch->grid[axis] != 1)
            text_append(&text, "%sgridDim.%c == 1", text.length ? " && " : "", 'x' + axis);
    return text_string(&text);
}

static void word_missing_order(Arena *arena, Finding *finding, const Conflict *conflict, const char *buffer)
{
    finding->message = text_format(
        arena,
        conflict->read_comes_first ? "another block may already have overwritten this part of %s"
                                   : "this reads a part of %s that another block may not have written yet",
        buffer);
    if (conflict->read->kind == EFFECT_STORE)
        finding->message = text_format(arena, "a block that runs later can undo this store to %s", buffer);
    remark_on_effect(arena, finding, conflict->barrier, conflict->read,
                     "this barrier orders only the threads of one block");
    remark_on_launch(arena, finding, conflict->witness.launch, "the launch can have several blocks");
    if (conflict->read->kind == EFFECT_STORE)
        finding->help = "give it its first value before the launch, as with cudaMemsetAsync";
    else if (conflict->read_comes_first)
        finding->help = "write to a second buffer, and swap the two between launches";
    else
        finding->help =
            "split the kernel in two at the barrier, or use grid.sync() with a cooperative launch";
    if (!conflict->witness.launch->effect)
        finding->help = text_format(arena, "%s; if it only ever runs as one block, assert(%s) says so",
                                    finding->help, one_block_condition(arena, conflict->witness.launch));
}

// The read and the write are named as the message shows them: a helper that only loads serves other buffers
// too.
static const char *conflict_replay(Arena *arena, const Conflict *conflict, Location read, Location write)
{
    ReplaySiteList sites = {0};
    VECTOR_PUSH(arena, sites, (ReplaySite){conflict->read->kind == EFFECT_STORE ? "store" : "read", read});
    VECTOR_PUSH(arena, sites, (ReplaySite){"write", write});
    if (!location_same_line(read, conflict->read->location))
        VECTOR_PUSH(arena, sites, (ReplaySite){"inner-read", conflict->read->location});
    if (!location_same_line(write, conflict->write->location))
        VECTOR_PUSH(arena, sites, (ReplaySite){"inner-write", conflict->write->location});
    if (conflict->ticket)
        VECTOR_PUSH(arena, sites, (ReplaySite){"ticket", conflict->ticket->location});
    return kernel_replay(arena, "cross-block", &conflict->witness, sites);
}

static Finding word_early_flag(Arena *arena, const EarlyFlag *early)
{
    const Witness *witness = &early->witness;
    Finding finding =
        kernel_finding(arena, "grid-sync-assumption", LEVEL_WARNING, early->flag, witness->launch);
    finding.message =
        text_format(arena, "one block raises this flag while the others may still be writing %s",
                    early->buffer ? text_format(arena, "'%s'", early->buffer) : "global memory");
    Location write =
        location_in_frame(early->write, frame_in_common(early->write->frame, early->flag->frame));
    add_remark(arena, &finding, write, true, "every block writes here, and nothing waits for them");
    VECTOR_PUSH(arena, finding.witness, describe_setting(arena, witness, true));
    VECTOR_PUSH(arena, finding.witness,
                text_format(arena, "%s can raise it before %s has started",
                            describe_block(arena, witness, THREAD_FIRST),
                            describe_block(arena, witness, THREAD_SECOND)));
    finding.help =
        "fence the writes and call grid.sync() before the flag, or let the last block to finish raise it";
    apply_guess(arena, &finding, witness);
    ReplaySite sites[] = {{"flag", early->flag->location}, {"write", write}};
    finding.replay = kernel_replay(arena, "early-flag", witness, (ReplaySiteList){sites, COUNT_OF(sites), 0});
    return finding;
}

void check_grid_sync_assumption(RuleContext *context)
{
    Arena *arena = context->arena;
    FOR_EACH (early, kernel_facts(context)->early_flags)
        VECTOR_PUSH(arena, context->findings, word_early_flag(arena, early));
    FOR_EACH (conflict, kernel_facts(context)->conflicts) {
        const Witness *witness = &conflict->witness;
        Level level =
            launch_says_nothing_of_grid(witness->launch) || conflict->ticket ? LEVEL_WARNING : LEVEL_ERROR;
        // A helper that only loads is of less interest than the kernel's call of it.
        Effect read = *conflict->read;
        read.frame =
            frame_in_common(read.frame, (conflict->ticket ? conflict->ticket : conflict->barrier)->frame);
        read.location = location_in_frame(conflict->read, read.frame);
        Finding finding = kernel_finding(arena, "grid-sync-assumption", level, &read, witness->launch);
        const char *buffer =
            conflict->buffer ? text_format(arena, "'%s'", conflict->buffer) : "global memory";
        add_remark(arena, &finding, conflict->read->location, false, "the read itself is here");
        Location write =
            location_in_frame(conflict->write, frame_in_common(conflict->write->frame, read.frame));
        add_remark(arena, &finding, write, true, "the write is here");
        (!conflict->ticket         ? word_missing_order
         : conflict->lacks_barrier ? word_missing_barrier
                                   : word_missing_fence)(arena, &finding, conflict, buffer);
        FOR_EACH (other, conflict->other_reads)
            remark_on_effect(arena, &finding, *other, conflict->read, "this read has the same problem");
        VECTOR_PUSH(arena, finding.witness, describe_setting(arena, witness, true));
        VECTOR_PUSH(arena, finding.witness,
                    text_format(arena, "%s of %s writes what %s of %s %s",
                                describe_thread(arena, witness, THREAD_FIRST),
                                describe_block(arena, witness, THREAD_FIRST),
                                describe_thread(arena, witness, THREAD_SECOND),
                                describe_block(arena, witness, THREAD_SECOND),
                                conflict->read->kind == EFFECT_STORE ? "writes too" : "reads"));
        apply_guess(arena, &finding, witness);
        finding.is_follow_up = conflict->is_fallback;
        finding.replay = conflict_replay(arena, conflict, read.location, write);
        VECTOR_PUSH(arena, context->findings, finding);
    }
}
