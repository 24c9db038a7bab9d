/*
 * libcaif as the commands use it: options from the command line, any number of modules, and one
 * file of remarks for them all. A function that returns false has printed the reason.
 */
#ifndef IR_PIPELINE_H
#define IR_PIPELINE_H

#include "common/output.h"

#include <caif/optimizer.h>

/* A zeroed pipeline has the library's defaults. */
struct pipeline {
    const char *remarks_path; /* Borrowed; NULL for no remarks. */

    caif_options *options;
    caif_optimizer *optimizer;
    struct output remarks;
};

bool pipeline_set(struct pipeline *pipeline, const char *name, const char *value);

/* Sets an option from "NAME=VALUE". */
bool pipeline_assign(struct pipeline *pipeline, const char *assignment);

/* Fixes the options and opens the file of remarks. */
bool pipeline_start(struct pipeline *pipeline);

/* Optimises a module. `name` is what messages call it. */
bool pipeline_run(struct pipeline *pipeline, LLVMModuleRef module, const char *name);

/* Puts the remarks in place. Without this call, their file stays as it was. */
bool pipeline_commit(struct pipeline *pipeline);

void pipeline_destroy(struct pipeline *pipeline);

bool is_riscv_triple(const char *triple);

#endif
