/* Runs the part of a compiler job that comes before libcaif: from source to optimised bitcode. */
#ifndef CC_FRONT_END_H
#define CC_FRONT_END_H

#include "ir/pipeline.h"
#include "jobs/process.h"

/* The job writes bitcode, and `result` takes the place of its output. */
bool front_end_run(const struct workspace *workspace, const struct command *job,
                   const struct pipeline *pipeline, const char *result);

/* Takes from a job what only its first stage should print or write. */
void front_end_drop_reports(struct command *job);

/* Turns a job into a later stage of itself, which reads `bitcode`. */
void front_end_skip(struct command *job, const char *bitcode);

#endif
