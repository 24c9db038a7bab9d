/* Writes a window of measured instructions in the Kanata format, version 4, for Konata. */
#ifndef REPORT_PIPELINE_LOG_H
#define REPORT_PIPELINE_LOG_H

#include "report/observation.h"

struct pipeline_log;

/* Writes to a duplicate of `descriptor`. A `most` of 0 is no limit. Fails with NULL and errno. */
struct pipeline_log *pipeline_log_open(int descriptor, uint64_t skip, uint64_t most);

void pipeline_log_add(struct pipeline_log *log, const struct observation *observation);

/* Whether further events would be ignored. */
bool pipeline_log_is_complete(const struct pipeline_log *log);

/* Frees the log, and gives the errno of its first failure, or 0. `commits` may be NULL. */
int pipeline_log_close(struct pipeline_log *log, uint64_t *commits);

#endif
