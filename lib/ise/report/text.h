/* The report for people. */
#ifndef ISE_REPORT_TEXT_H
#define ISE_REPORT_TEXT_H

#include "ise/report/results.h"
#include "support/writer.h"

/* Needs all of `results` but the report itself. */
void put_report(struct writer *writer, const struct ise_results *results,
                const struct discovery *found);

#endif
