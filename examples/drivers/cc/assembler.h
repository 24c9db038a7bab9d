/* Takes the assembler out of a job that makes an object, so that there is text to schedule. */
#ifndef CC_ASSEMBLER_H
#define CC_ASSEMBLER_H

#include "jobs/process.h"

/* Why the job's assembly would not assemble, or NULL. */
const char *assembler_obstacle(const struct command *job);

/* Makes the job stop at assembly, with the comments that mark spills. */
void assembler_split_off(struct command *job);

/*
 * Does to the file `text` what the unsplit job's own assembler would have done. It is silent unless
 * the workspace is verbose: the back end has diagnosed inline assembly, and the rest is not the
 * user's text.
 */
bool assembler_run(const struct workspace *workspace, const struct command *job, const char *text,
                   const char *object);

#endif
