// The stored form of lowered code, in which it passes from the file that defines it to those that use it.
#ifndef TPCHECK_LINK_MODULE_RECORD_H
#define TPCHECK_LINK_MODULE_RECORD_H

#include "ir/code.h"
#include "support/record.h"

// The form is that of this build's structures, so only the same build can read it.
void module_store(Record *writer, Module *module);

typedef struct StoredModule StoredModule;

// Takes the rest of the record, whose bytes must outlive the result. These return NULL for damaged bytes.
StoredModule *stored_module_open(Record *reader);
Module *stored_module_whole(StoredModule *stored);

// At least the external functions of that name. Only they and what they reach are read.
Module *stored_module_part(StoredModule *stored, const char *name);

// Whether the stored form follows the pointer at this offset of the structure, which is named as in ir/.
// All other bytes are copied as they are, so a test holds each pointer of each structure against this.
bool module_record_follows(const char *structure, size_t offset);

#endif
