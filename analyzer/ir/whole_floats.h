// Floats that only ever hold whole numbers.
#ifndef TPCHECK_IR_WHOLE_FLOATS_H
#define TPCHECK_IR_WHOLE_FLOATS_H

#include "ir/values.h"

// The integer that the value equals, or that it is cut to if `truncates`. NULL if that does not show.
Value *value_as_whole_number(ValueTable *table, Value *value, bool truncates);

#endif
