// The stored form of lowered code, in which it passes from the file that defines it to those that use it.
#ifndef TPCHECK_LINK_MODULE_RECORD_H
#define TPCHECK_LINK_MODULE_RECORD_H

#include "ir/code.h"
#include "support/record.h"

// The form is that of this build's structures, so only the same build can read it.
void record_module(Record *record, Module *module);

// Whether the stored form follows the pointer at this offset of the structure, which is named as in ir/.
// All other bytes are copied as they are, so a test holds each pointer of each structure against this.
bool module_record_follows(const char *structure, size_t offset);

#endif
