/* The assembly scheduler, from file to file, for every command that offers it. */
#ifndef COMMON_SCHEDULING_H
#define COMMON_SCHEDULING_H

#include <caif/assembly.h>
#include <stdbool.h>

/* NULL, with a message, on failure. `options` may be NULL. */
caif_assembly *scheduling_create(const caif_options *options);

/*
 * Prints the warnings, and writes all or nothing. "-" is a standard stream, and `name` is what
 * messages call the input. False, with a message, on failure.
 */
bool scheduling_run(caif_assembly *assembly, const char *name, const char *input_path,
                    const char *output_path);

#endif
