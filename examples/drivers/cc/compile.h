/* Runs a compiler job with libcaif between clang's optimiser and its back end. */
#ifndef CC_COMPILE_H
#define CC_COMPILE_H

#include "cc/process.h"
#include "ir/pipeline.h"

/* The job's product must not be JOB_OTHER, and the pipeline must have started. */
bool compile_with_caif(const struct workspace *workspace, const struct command *job,
                       struct pipeline *pipeline);

#endif
