/*
 * Hands inih one tidy line at a time: no byte-order mark, indentation, quote, comment or ending.
 *
 * Left to itself, inih would split a long line in two, stop at a zero byte, and take an indented
 * line for the rest of the value above. Its switches for such things are globals of the host's.
 */
#ifndef CONFIG_INI_LINES_H
#define CONFIG_INI_LINES_H

#include <limits.h>
#include <stdio.h>

struct ini_lines {
    FILE *file;
    unsigned number;   /* Of the line last read. */
    size_t bytes_read; /* Bounded, so that an endless stream is an error. */
    const char *fault; /* Why reading stopped before the end; or NULL. */
};

/* Like fgets, but it returns NULL at a fault too. */
char *ini_lines_next(struct ini_lines *lines, char *line, size_t line_bytes);

struct ini_text {
    char text[PATH_MAX];
};

/* A section, name or value that inih found in such a line, as the file has it. NULL is empty. */
struct ini_text ini_lines_restore(const char *given);

#endif
