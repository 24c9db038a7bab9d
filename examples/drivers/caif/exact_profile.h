/* Gives the exact solver the counts in the JSON of 'fusesim run --profile'. */
#ifndef CAIF_EXACT_PROFILE_H
#define CAIF_EXACT_PROFILE_H

#include <caif/exact.h>
#include <stdbool.h>

/* False, with a message, on failure. */
bool exact_read_profile(caif_exact *exact, const char *path);

#endif
