/* Core files: a format version, a preset to start from, and the parameters that differ from it. */
#ifndef CONFIG_CORE_FILE_H
#define CONFIG_CORE_FILE_H

#include <stdio.h>

#include "config/settings.h"
#include "fusesim/status.h"

/* Replaces the core in `settings`, or leaves them as they were. `path` is only for messages. */
fusesim_status core_file_read(FILE *file, const char *path, struct settings *settings,
                              struct diagnostic *error);

#endif
