/* An event of a measured instruction, as listeners, the profile and the pipeline log get it. */
#ifndef REPORT_OBSERVATION_H
#define REPORT_OBSERVATION_H

#include "fusesim/event.h"
#include "report/event.h"

struct observation {
    struct event event; /* Its sequence numbers count skipped instructions too. */
    uint64_t ordinal;   /* When timed: its place among the measured instructions, from 1. */
    uint64_t cycles;    /* When it commits: the measured cycles since the commit before. */
};

fusesim_reason reason_of_refusal(enum refusal refusal);

fusesim_event public_event(const struct event *event);

#endif
