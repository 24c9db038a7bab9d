/* Runs the constructors and destructors of a link's merged module when lld would. */
#ifndef CC_STARTUP_H
#define CC_STARTUP_H

#include "jobs/process.h"

#include <llvm-c/Types.h>

/*
 * Moves the module's lists of those functions to an object that must be linked last, and appends
 * its path to `link`. `job` is the module's compiler job.
 */
bool startup_split_off(const struct workspace *workspace, const struct command *job,
                       LLVMModuleRef module, struct command *link);

#endif
