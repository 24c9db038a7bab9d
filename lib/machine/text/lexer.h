/*
 * Splits assembly text into labels, operations and comments, as GNU as does: a newline or a
 * semicolon ends an operation, except inside a string, a character constant or a comment.
 */
#ifndef MACHINE_TEXT_LEXER_H
#define MACHINE_TEXT_LEXER_H

#include "machine/text/span.h"

enum piece_kind {
    PIECE_LABEL,
    PIECE_OPERATION, /* An instruction, a directive or an assignment. */
    PIECE_COMMENT,   /* One that follows no label or operation. */
};

struct piece {
    enum piece_kind kind;
    struct span body;    /* A label's name, or an operation without blanks around it. */
    struct span comment; /* From its `#` to the end of the line, less blanks; or empty. */

    /* With its indentation if it starts a line, and with the rest of the line if it ends one. */
    struct span whole;
    bool starts_line;
    bool ends_line;
};

struct lexer {
    struct span rest;
    bool at_line_start;
};

/* False at the end of the text. */
bool lexer_next(struct lexer *lexer, struct piece *piece);

#endif
