// The user's files as pieces that can be kept or left out: declarations, methods and macros.
#ifndef TPCHECK_FRONTEND_CUT_OUT_PIECES_H
#define TPCHECK_FRONTEND_CUT_OUT_PIECES_H

#include "frontend/unit.h"

typedef VECTOR(CXCursor) PieceCursors;
typedef struct Piece Piece;
typedef VECTOR(Piece *) PieceList;

struct Piece {
    const Source *source;
    const char *active; // the source's text, with blanks for conditional directives and what they skipped
    size_t start, end;
    CXSourceLocation place;
    PieceCursors cursors;  // what it declares; none for a directive
    const char *directive; // "#define " or "#undef ", which the text follows; or NULL
    StringList namespaces; // how each is opened, the outermost first: "inline namespace v2"
    bool serves_device;
    const char *class_name; // a member is of use only with its class
    Piece *owner;           // the class that it is written in, or NULL
    PieceList methods;
};

// The name under which a piece is wanted whenever its class, if it has one, is.
#define EVERY_NAME ""

typedef struct {
    Arena *arena;
    ParsedUnit *unit;
    PieceList list;
    Map by_name; // a PieceList for each name that may refer to them
    Map active_texts;
    PieceCursors
        instantiated;    // functions that libclang lists at the top, though they have no text of their own
    StringList includes; // of libraries
} Pieces;

Pieces pieces_find(Arena *arena, ParsedUnit *unit);

bool piece_cursor_is_function(CXCursor cursor);
bool piece_cursor_has_attribute(CXCursor cursor, enum CXCursorKind attribute);

unsigned piece_line(const Piece *piece, size_t offset);

#endif
