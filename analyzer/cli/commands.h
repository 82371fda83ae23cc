// What tpcheck can be asked to do. Each returns the exit status.
#ifndef TPCHECK_CLI_COMMANDS_H
#define TPCHECK_CLI_COMMANDS_H

#include "cli/options.h"

int command_check(Arena *arena, Options *options);
int command_explain(Arena *arena, const Options *options);
int command_merge(Arena *arena, const Options *options);

#endif
