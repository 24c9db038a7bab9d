/*
 * Reports calls to functions with the attribute `warning` or `error`.
 *
 * Clang judges them in its back end, by a position in the source that only the run that parsed the
 * source can read. So a file in which one survives is compiled once more, undivided, for the
 * report.
 */
#ifndef CC_FLAGGED_H
#define CC_FLAGGED_H

#include "jobs/process.h"

#include <llvm-c/Types.h>

/* `module` is the job's optimised IR. The job will not repeat the report. False on an error. */
bool flagged_report(const struct workspace *workspace, struct command *job, LLVMModuleRef module);

#endif
