/* Core files: a format version, a preset to start from, and the parameters that differ from it. */
#ifndef CONFIG_CORE_FILE_H
#define CONFIG_CORE_FILE_H

#include <stdio.h>

#include "config/rule_choice.h"

/* Replaces the core and its rules, or leaves both as they were. Rule files start from `path`. */
fusesim_status core_file_read(FILE *file, const char *path, struct settings *settings,
                              struct rule_choice *rules, struct diagnostic *error);

#endif
