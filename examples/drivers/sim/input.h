/* Input that several programs read, one after another, each from its start. */
#ifndef SIM_INPUT_H
#define SIM_INPUT_H

#include <stdbool.h>

/*
 * Copies `path` into an anonymous file, and returns its descriptor; -1 after printing an error.
 * Without a path it takes stdin if that has something to give, and is otherwise empty.
 */
int input_capture(const char *path);

/* False, with an error, if stdin was passed over and has come to hold data since. */
bool input_was_complete(const char *path);

#endif
