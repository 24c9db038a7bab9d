/* Carries out a request, in the place of clang's driver. */
#ifndef CC_BUILD_H
#define CC_BUILD_H

#include "cc/request.h"
#include "jobs/process.h"

/* False if anything failed, in which case the reason has been printed. */
bool build(struct request *request, process_shortcut *shortcut);

#endif
