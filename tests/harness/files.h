/* Files for tests. Anything that goes wrong fails the running test. */
#ifndef HARNESS_FILES_H
#define HARNESS_FILES_H

#include <stdio.h>

/* Returns the file's size, and puts a NUL after it. The test fails unless the whole file fits. */
size_t read_whole_file(const char *path, char *content, size_t room_bytes);

/* An empty file without a name, for fclose. */
FILE *temporary_file(void);

#endif
