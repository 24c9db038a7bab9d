/*
 * The exact solver, for every command that offers it. A function that returns false or NULL has
 * printed the reason.
 */
#ifndef COMMON_SOLVING_H
#define COMMON_SOLVING_H

#include <caif/exact.h>
#include <stdbool.h>

#include "common/output.h"

/* Borrows the scheduler. */
caif_exact *solving_create(const caif_assembly *assembly);

/* Passes a status of the solver's on. */
bool solving_check(const caif_exact *exact, caif_status status);

/*
 * Solves a file, or stdin for "-", and prints the warnings. A long run shows its progress, if that
 * is wanted. `name` is what messages call the input.
 */
bool solving_run(caif_exact *exact, const char *name, const char *path, bool shows_progress);

/* Writes the last run's text, and leaves the commit to the caller. */
bool solving_print(const caif_exact *exact, struct output *output);

#endif
