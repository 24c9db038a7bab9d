/* Files that must not outlive the program, even when it exits early or a signal ends it. */
#ifndef COMMON_TEMPORARY_H
#define COMMON_TEMPORARY_H

#include <sys/types.h>

struct temporary;

/* Creates an empty, private file in `directory`. NULL, with errno set, on failure. */
struct temporary *temporary_create(const char *directory, const char *suffix);

/* Likewise a directory. The files that it comes to hold are removed with it. */
struct temporary *temporary_create_directory(const char *parent);

const char *temporary_path(const struct temporary *file);

/* Deletes the file now, unless it has been renamed, and frees the handle. Accepts NULL. */
void temporary_destroy(struct temporary *file);

/*
 * Names the child process that may be writing the files, or 0 for none. A signal stops that child
 * first, or it would create them again after they were removed.
 */
void temporary_set_writer(pid_t child);

#endif
