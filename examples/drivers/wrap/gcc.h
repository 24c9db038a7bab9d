/* One of the commands that GCC's driver runs, with its response files expanded. */
#ifndef WRAP_GCC_H
#define WRAP_GCC_H

#include "jobs/command.h"

#include <caif/assembly.h>

/* Whether it writes optimised assembly to the file that its -o names. */
bool gcc_generates_code(const struct command *job);

/* Why that code must not be scheduled, or NULL. */
const char *gcc_obstacle(const struct command *job);

/* What messages call its source. */
const char *gcc_source(const struct command *job);

/* Has it write the comments that mark spills, unless the user forbids comments. */
void gcc_mark_spills(struct command *job);

/* Reserves each register that it takes out of the convention. */
void gcc_reserve_registers(const struct command *job, caif_assembly *assembly);

#endif
