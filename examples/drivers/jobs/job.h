/* One job of clang's plan: what it does, and how to run it without risking an existing file. */
#ifndef JOBS_JOB_H
#define JOBS_JOB_H

#include "jobs/process.h"

/* What a compiler job turns its input into. */
enum job_product {
    JOB_OTHER, /* It preprocesses, checks, assembles or links. */
    JOB_OBJECT,
    JOB_ASSEMBLY,
    JOB_BITCODE,
    JOB_TEXT_IR,
};

/* Where an option can go and still be overridden by the user's: after the program and -cc1. */
enum {
    JOB_FIRST_OPTION = 2,
};

enum job_product job_product(const struct command *job);

/* Whether it links for RISC-V. */
bool job_is_link(const struct command *job);

/* Makes a compiler job whose product is not JOB_OTHER stop at optimised bitcode. */
void job_stop_at_bitcode(struct command *job);

/* The word after the last `option`, or NULL. */
const char *job_value(const struct command *job, const char *option);

/* Whether the last -target-feature that names it turns it on. */
bool job_has_feature(const struct command *job, const char *name);

/* The source file of a compiler job. */
const char *job_input(const struct command *job);

/* Runs the job with `draft` as its output. */
bool job_run_into(const struct workspace *workspace, const struct command *job, const char *draft);

/* Copies a finished draft to `path`, all or nothing. */
bool job_publish(const char *draft, const char *path);

/* Runs the job. Its output replaces an existing file only if it succeeds. */
bool job_run(const struct workspace *workspace, const struct command *job);

#endif
