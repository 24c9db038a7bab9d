/*
 * libcaif as the commands use it: options from the command line, any number of modules, and one
 * file of remarks for them all. A function that returns false has printed the reason.
 */
#ifndef IR_PIPELINE_H
#define IR_PIPELINE_H

#include "common/output.h"

#include <caif/optimizer.h>
#include <caif/profile.h>

#define DEFAULT_PROFILE_PATH "default.caifprof"

/* A zeroed pipeline has the library's defaults. */
struct pipeline {
    const char *remarks_path; /* Borrowed; NULL for no remarks. */
    const char *counts_path;  /* Borrowed; where programs write their counts, or NULL. */
    const char *model_path;   /* Borrowed; the file of the name hints, or NULL. */
    const char *rules_source; /* Borrowed; NULL unless an option named one. */
    bool collects; /* The counts make a training file for name hints, and not a profile. */

    caif_options *options;
    caif_optimizer *optimizer;
    caif_profile *profile; /* NULL unless a profile is used or generated. */
    bool is_guided;
    struct output remarks;
};

/* Borrows `value`, if it names a model or rules. */
bool pipeline_set(struct pipeline *pipeline, const char *name, const char *value);

/* Sets an option from "NAME=VALUE". */
bool pipeline_assign(struct pipeline *pipeline, const char *assignment);

/* Makes each module write a profile to `path`, which it borrows. */
bool pipeline_generate_profile(struct pipeline *pipeline, const char *path);

/* Makes each module write a training file to `path`, which it borrows and names programs after. */
bool pipeline_collect_branches(struct pipeline *pipeline, const char *path);

/* Whether libcaif will read the names of values. */
bool pipeline_needs_names(const struct pipeline *pipeline);

/* Adds a file to the profile that guides each module. */
bool pipeline_use_profile(struct pipeline *pipeline, const char *path);

/* False if writing `result_path`, which may be NULL, would replace the model or the rules. */
bool pipeline_spares_inputs(const struct pipeline *pipeline, const char *result_path);

/* Fixes the options and opens the file of remarks, unless that has been done. */
bool pipeline_start(struct pipeline *pipeline);

/* Prints what libcaif said of the module called `name`. Returns false. */
bool pipeline_report_failure(caif_status status, const char *name, const char *message);

/* The first step of pipeline_run: gives a module its profile or its counters, if it has any. */
bool pipeline_run_profile(const struct pipeline *pipeline, LLVMModuleRef module, const char *name);

/* Optimises a module. `name` is what messages call it. */
bool pipeline_run(struct pipeline *pipeline, LLVMModuleRef module, const char *name);

/* Puts the remarks in place. Without this call, their file stays as it was. */
bool pipeline_commit(struct pipeline *pipeline);

void pipeline_destroy(struct pipeline *pipeline);

bool is_riscv_triple(const char *triple);

#endif
