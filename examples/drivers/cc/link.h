/* Link-time optimisation, with libcaif between lld's optimiser and the back end. */
#ifndef CC_LINK_H
#define CC_LINK_H

#include "cc/request.h"
#include "jobs/process.h"

/* Whether the job links for RISC-V, and was given -flto or names a file with bitcode. */
bool link_may_optimize(const struct command *job);

/* Runs such a job. Where libcaif cannot take part, it says so and the linker works alone. */
bool link_with_caif(const struct workspace *workspace, const struct command *job,
                    struct request *request);

#endif
