// The inside of a parsed unit, shared by the parse, its report and the audit.
#ifndef TPCHECK_FRONTEND_UNIT_H
#define TPCHECK_FRONTEND_UNIT_H

#include "frontend/includes.h"
#include "frontend/parsed_unit.h"
#include "frontend/precompiled.h"
#include "frontend/repair/repair.h"

struct ParsedUnit {
    Arena *arena;
    ParseRequest request;
    ParseSettings settings;
    MemoryFiles built_in;
    Sources sources;
    Source *main_source;
    Includes includes;
    Repair repair;
    const char *header_folder; // in the cache, or temporary; or NULL
    const Precompiled *precompiled;
    const char *preface; // what is included before the file, and is not precompiled
    CXIndex index;

    // Of the latest parse:
    CXTranslationUnit clang;
    CXFile invented_file;
    Diagnostics errors;
    Map user_paths;

    ParseReport report;
    uint64_t clock; // when the current stage began
};

// The user's file that the handle stands for, or NULL.
Source *unit_source(ParsedUnit *unit, CXFile file);

StringList unit_arguments(ParsedUnit *unit);

// Both return false when libclang gives no unit at all.
bool unit_parse_once(ParsedUnit *unit);
bool unit_parse_in_rounds(ParsedUnit *unit);

// Fills in the report once the last parse is done.
void unit_write_report(ParsedUnit *unit);

#endif
