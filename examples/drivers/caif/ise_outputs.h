/*
 * The files of caif ise. None is put in place until all are written, and none replaces an input or
 * another. A function that returns false has printed the reason.
 */
#ifndef CAIF_ISE_OUTPUTS_H
#define CAIF_ISE_OUTPUTS_H

#include "jobs/command.h"

#include <caif/ise.h>

/* The caller sets the paths that are wanted and the inputs, and zeroes the rest. */
struct ise_outputs {
    const char *json_path;
    const char *module_path;
    const char *picture_directory;
    const struct command *input_paths;
    const char *rules_source; /* If an option named one. */

    struct ise_file *files; /* The last that was opened comes first. */
    bool has_made_directory;
};

/* Opens what can be opened before the search, which may be long. */
bool ise_outputs_open(struct ise_outputs *outputs);

/* Writes and commits them all. The report goes to stdout unless something else does. */
bool ise_outputs_write(struct ise_outputs *outputs, const caif_ise *ise, LLVMModuleRef rewritten);

/* Discards what was not committed. */
void ise_outputs_destroy(struct ise_outputs *outputs);

#endif
