/* Runs a compiler job with libcaif on either side of clang's back end. */
#ifndef CC_COMPILE_H
#define CC_COMPILE_H

#include "cc/request.h"
#include "jobs/process.h"

/* The job's product must not be JOB_OTHER, and the request's pipeline must have started. */
bool compile_with_caif(const struct workspace *workspace, const struct command *job,
                       struct request *request);

/* The same for an optimised module, which it takes, in place of the job's input. */
bool compile_module(const struct workspace *workspace, const struct command *job,
                    struct request *request, LLVMModuleRef module);

/* Runs a job of -flto, whose bitcode libcaif will get from the link. */
bool compile_for_link(const struct workspace *workspace, const struct command *job,
                      const struct request *request);

/* Runs a job whose IR libcaif will see in another job, and keeps in it what libcaif will need. */
bool compile_for_later(const struct workspace *workspace, const struct command *job,
                       const struct request *request);

#endif
