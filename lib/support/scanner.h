/*
 * Reads the files that are made of lines of words: profiles, models of hints and training files.
 *
 * Keywords may have any letter case. Byte order marks, blank lines, comments from '#' and the three
 * kinds of line end mean nothing. A function that reads returns false once it has set a message
 * with the file and the line, or its arena has run out.
 */
#ifndef SUPPORT_SCANNER_H
#define SUPPORT_SCANNER_H

#include "support/arena.h"
#include "support/diagnostic.h"

struct scanner {
    const char *name;
    const char *at;
    const char *end;
    size_t line;
    struct diagnostic *error;
};

/* Goes to the first word of a text, which needs no terminator. */
bool scanner_start(struct scanner *scanner, const char *name, const char *text, size_t size_bytes,
                   struct diagnostic *error);

static inline bool scanner_at_end(const struct scanner *scanner)
{
    return scanner->at == scanner->end;
}

bool scanner_at_line_end(struct scanner *scanner);

/* Steps over a lower-case keyword if it comes next. Its absence is no error. */
bool scanner_accept(struct scanner *scanner, const char *keyword);

/* Says that `what` should have come next. Returns false. */
bool scanner_expected(struct scanner *scanner, const char *what);

#define SCANNER_KEYWORD(scanner, keyword) \
    (scanner_accept(scanner, keyword) || scanner_expected(scanner, "'" keyword "'"))

/* Sets a message about the current line, and yields false. */
#define SCANNER_FAIL(scanner, ...)                                                   \
    (diagnostic_set((scanner)->error, "%s:%zu: ", (scanner)->name, (scanner)->line), \
     diagnostic_append((scanner)->error, __VA_ARGS__), false)

/* Reads the end of the line, and goes on to the next word. */
bool scanner_line_end(struct scanner *scanner);

/* Reads the rest of a first line. `noun` is what messages call the file. */
bool scanner_version(struct scanner *scanner, const char *noun, unsigned supported);

bool scanner_number(struct scanner *scanner, unsigned base, const char *what, uint64_t *number);

/* Reads a number from 0 to 1, as digits with an optional point, whatever the locale. */
bool scanner_probability(struct scanner *scanner, double *number);

/*
 * Reads a name in quotes, in which a backslash and two hexadecimal digits stand for a byte.
 * Without an arena it only steps over the name.
 */
bool scanner_quoted(struct scanner *scanner, struct arena *arena, const char **text);

/* Reads anything printable that has no quote, in lower case. */
bool scanner_word(struct scanner *scanner, char *word, size_t word_bytes);

#endif
