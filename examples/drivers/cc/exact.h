/*
 * The exact solver's part in a build: its options, and its place in a job instead of the scheduler.
 * A function that returns false or NULL has printed the reason.
 */
#ifndef CC_EXACT_H
#define CC_EXACT_H

#include "common/json.h"
#include "ir/pipeline.h"
#include "jobs/command.h"

#include <caif/facts.h>

enum exact_scope {
    EXACT_OFF,
    EXACT_HOT,
    EXACT_ALL,
    EXACT_BY_GOAL, /* The hot functions for speed, and all of them for size. */
};

/* Zeroed, it is off. */
struct exact_build {
    enum exact_scope scope;
    struct command functions; /* Those that are solved whatever the scope. */
    bool has_goal;            /* The user has set that option. */
    const char *json_path;    /* Borrowed; or NULL. */
    struct output json;
    json_t *solutions; /* Of all the jobs so far. */
};

/* Applies a word that starts with -fcaif-exact, which it borrows. */
bool exact_apply_option(struct exact_build *build, const char *word);

/* Notes that the user has set an option, as "NAME=VALUE". */
void exact_note_assignment(struct exact_build *build, const char *assignment);

bool exact_is_on(const struct exact_build *build);

/* Gives the options that the user has not set the values that suit this module. */
bool exact_adjust_options(const struct exact_build *build, struct pipeline *pipeline,
                          LLVMModuleRef module);

/* A solver that has chosen its functions. `module` is what the back end will get. */
caif_exact *exact_create(const struct exact_build *build, const struct pipeline *pipeline,
                         const caif_assembly *assembly, LLVMModuleRef module);

/* The files of one run, and what messages and the JSON call its input. */
struct exact_files {
    const char *source;
    const char *name;
    const char *input_path;
    const char *output_path;
};

/* Writes all of the assembly or nothing, and adds to the remarks and the JSON. */
bool exact_run(struct exact_build *build, const struct pipeline *pipeline, caif_exact *exact,
               const struct exact_files *files);

/* Opens the JSON's file, if one is wanted and that has not been done. */
bool exact_start(struct exact_build *build, const struct pipeline *pipeline);

/* Puts the JSON in place. Without this call, its file stays as it was. */
bool exact_commit(struct exact_build *build);

void exact_destroy(struct exact_build *build);

#endif
