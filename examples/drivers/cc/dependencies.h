/* The make rule that a link writes for --dependency-file. */
#ifndef CC_DEPENDENCIES_H
#define CC_DEPENDENCIES_H

#include "jobs/process.h"

/*
 * If the link wrote one, makes it name the `originals` instead of the files that stood in for them:
 * /dev/null and those in the workspace. False, with a message, on failure.
 */
bool dependencies_restore(const struct workspace *workspace, const struct command *link,
                          const struct command *originals);

#endif
