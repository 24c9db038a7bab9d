/* Repeats a link with one object in the place of all its bitcode. */
#ifndef CC_RELINK_H
#define CC_RELINK_H

#include "jobs/process.h"

/* Runs the first link in silence, and keeps notes in the workspace of what it loads. */
bool relink_observe(const struct workspace *workspace, const struct command *link);

/* Runs the second. Its output replaces an existing file only if it succeeds. */
bool relink_run(const struct workspace *workspace, const struct command *link, const char *object);

#endif
