/* All who watch one core: the caller's listeners, the profiler and the pipeline log. */
#ifndef REPORT_AUDIENCE_H
#define REPORT_AUDIENCE_H

#include "report/pipeline_log.h"
#include "report/profiler.h"

struct listener {
    fusesim_listener *function;
    void *context;
};

/* Zeroed, nobody is watching. */
struct audience {
    struct arena arena;
    VECTOR(struct listener) listeners;
    struct profiler *profiler; /* Or NULL. It lives in the arena. */
    struct pipeline_log *log;  /* Or NULL. */

    /* Without timing, a record waits here until the next shows whether it is a head. */
    struct record held;
    uint64_t held_number; /* Or 0. */
};

void audience_release(struct audience *audience);

static inline bool audience_is_present(const struct audience *audience)
{
    return audience->listeners.count > 0 || audience->profiler ||
           (audience->log && !pipeline_log_is_complete(audience->log));
}

/* After each of these, the caller checks the audience's arena for exhaustion. */
void audience_tell(struct audience *audience, const struct observation *observation);
void audience_tell_untimed(struct audience *audience, const struct rule_set *rules,
                           const struct settings *settings, const struct record *record,
                           uint64_t number);

/* Says that no tail follows the last untimed record. */
void audience_end_untimed(struct audience *audience);

#endif
