/* The statistics that users read by name: the counters, and figures derived from them. */
#ifndef REPORT_STATISTICS_H
#define REPORT_STATISTICS_H

#include "report/counters.h"
#include "support/diagnostic.h"

struct statistic {
    const char *name;
    const char *unit;
    const char *meaning;
    bool needs_timing;
    bool is_whole;
    enum counter counter;                       /* Unless it is derived. */
    double (*derive)(const uint64_t *counters); /* Or NULL. */
};

size_t statistics_count(void);
const struct statistic *statistic_at(size_t index);

/* The statistic called `name`; or NULL, with a message that suggests a similar name. */
const struct statistic *statistic_find(const char *name, struct diagnostic *error);

double statistic_value(const struct statistic *statistic, const uint64_t *counters);

#endif
