/* A core's statistics, for people. */
#ifndef SIM_REPORT_H
#define SIM_REPORT_H

#include <stdio.h>

#include "sim/simulation.h"

/* One line of results, and one for each way in which they cover less than a whole run. */
void report_summary(FILE *stream, const struct simulation *simulation);

void report_statistics(FILE *stream, const struct model *model);

#endif
