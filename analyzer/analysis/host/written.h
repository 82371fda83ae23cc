// How a step's stream is written in its function.
#ifndef TPCHECK_ANALYSIS_HOST_WRITTEN_H
#define TPCHECK_ANALYSIS_HOST_WRITTEN_H

#include "analysis/host/host_graph.h"

// Left out, or a constant in this function, as opposed to one that it is given.
bool is_written_null(const Step *step);

bool is_written_call(const Step *step);

// The project's function without arguments that the stream comes from, or that gives the object which holds
// it; or NULL.
const char *stream_getter(const Step *step);

// For such a stream, source text that names it in any function, or NULL.
const char *getter_text(Arena *arena, const Step *step);

// The project's global that is, or holds, the stream; or NULL.
const Variable *stream_global(const Step *step);

// Whether a call leaves a stream to its parameter's default, or passes one from such a function.
bool passes_other_stream(const Function *caller, const Instruction *call);

// Whether it comes from a function that is given nothing that could hold a stream.
bool is_from_elsewhere(const Step *step);

// Source text that names the stream in the step's function, or NULL.
const char *stream_text(Arena *arena, const Step *step);

// The variable whose end drops a tensor, or NULL.
const char *dropped_variable(const Step *drop);

// Whether the function compares the variable with anything, or takes it as a condition.
bool tests_variable(const Function *function, const char *name);

// The call that an inlined frame stands for, or NULL. `calls` keeps what earlier questions found.
const Instruction *call_of_frame(Arena *arena, Map *calls, const Frame *frame);

#endif
