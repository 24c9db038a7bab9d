/* Runs clang's commands as calls, in a process that is clang. */
#ifndef CC_INSIDE_H
#define CC_INSIDE_H

#include "jobs/process.h"

/* False if this clang does not export what it takes. */
bool inside_prepare(void);

/* It declines other programs, and the options whose effect could outlast their command. */
process_shortcut inside_run;

#endif
