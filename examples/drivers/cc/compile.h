/* Runs a compiler job with libcaif on either side of clang's back end. */
#ifndef CC_COMPILE_H
#define CC_COMPILE_H

#include "cc/process.h"
#include "cc/request.h"

/* The job's product must not be JOB_OTHER, and the request's pipeline must have started. */
bool compile_with_caif(const struct workspace *workspace, const struct command *job,
                       struct request *request);

#endif
