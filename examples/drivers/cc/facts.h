/* Tells the scheduler what a compiler job and its IR know. */
#ifndef CC_FACTS_H
#define CC_FACTS_H

#include "jobs/command.h"

#include <caif/facts.h>

/* `module` is what the job's back end will get. False, with a message, on failure. */
bool facts_pass_down(caif_assembly *assembly, const struct command *job, LLVMModuleRef module);

#endif
