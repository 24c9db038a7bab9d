/*
 * All-or-nothing output files: until the commit succeeds, an existing file is untouched and a new
 * one does not exist. "-" is stdout. Streams, devices and FIFOs cannot be replaced, so they are
 * written directly. A symbolic link stays, and the file that it names is replaced.
 *
 * A function that returns false has printed the reason.
 */
#ifndef COMMON_OUTPUT_H
#define COMMON_OUTPUT_H

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>

struct output {
    FILE *stream; /* Write here. There is no need to check each write: the commit does. */

    const char *path;
    struct temporary *draft; /* NULL when the stream is the destination itself. */
    char destination[PATH_MAX];
};

/* False if writing the one file would replace the other. Either may be NULL or "-". */
bool output_spares(const char *result_path, const char *input_path);

/* The same for a source of rules, which may be FILE:SET. */
bool output_spares_rules(const char *result_path, const char *source);

/* Whether two open outputs would mix their bytes, or one would replace the other. */
bool output_collides(const struct output *first, const struct output *second);

/* The same for two paths, which it does not open. Either may be NULL. */
bool output_paths_collide(const char *first, const char *second);

/* From here on a closed pipe or a limit on file size makes a write fail, not the process end. */
void output_ignore_signals(void);

/* Borrows `path`, and calls output_ignore_signals(). */
bool output_open(struct output *output, const char *path);

/* Gives the file the permissions of a new program. */
void output_make_executable(struct output *output);

/* Reports any write so far that failed, so that a second output can wait for the answer. */
bool output_flush(struct output *output);

/* Closes the stream and puts the file in place. Whatever the result, the output is finished. */
bool output_commit(struct output *output);

/* Discards what was written. Does nothing to an output that is zeroed or already finished. */
void output_abandon(struct output *output);

/* Flushes stdout and reports any write to it that failed. */
bool output_flush_stdout(void);

#endif
