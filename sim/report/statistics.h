/* The statistics that users read by name: the counters, and figures derived from them. */
#ifndef REPORT_STATISTICS_H
#define REPORT_STATISTICS_H

#include "config/counters.h"
#include "config/settings.h"

/* What every statistic is computed from. Counters add up, so any stretch of a run will do. */
struct measurement {
    const uint64_t *counters;
    const struct settings *settings;
};

struct statistic {
    const char *name;
    const char *unit;
    const char *meaning;
    bool needs_timing;
    bool is_whole;
    enum counter counter;                                 /* Unless it is derived. */
    double (*derive)(const struct measurement *measured); /* Or NULL. */
};

size_t statistics_count(void);
const struct statistic *statistic_at(size_t index);

/* Finds one of the table's, or "rules.NAME"; or fails, and suggests a similar name. */
bool statistic_find(const char *name, const struct rule_set *rules, struct statistic *found,
                    struct diagnostic *error);

double statistic_value(const struct statistic *statistic, const struct measurement *measured);

#endif
