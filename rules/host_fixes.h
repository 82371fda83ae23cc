// The fixes of the host rules: passing a stream, and waiting for one.
#ifndef TPCHECK_RULES_HOST_FIXES_H
#define TPCHECK_RULES_HOST_FIXES_H

#include "rules/host_wording.h"

// Sets the finding's help, and adds the fix if the stream can be named where the work is.
void advise_stream(Arena *arena, Finding *finding, const MisplacedWork *work);

// Queues the step on the stream that the text names, if an edit can do that.
void add_stream_fix(Arena *arena, Finding *finding, const Step *step, const char *stream);

// Whether a loop indexes the work's stream, so that its name may be out of scope afterwards, or name another.
bool has_several_streams(Arena *arena, const Step *work);

// Waits, before the statement at a place in the frame, for the stream of earlier work or else for the device.
void add_wait_fixes(Arena *arena, Finding *finding, const Step *work, const Frame *frame, Location before);

#endif
