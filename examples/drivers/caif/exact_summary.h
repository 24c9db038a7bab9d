/* Tells a person, on stderr, what the exact solver's last run achieved. */
#ifndef CAIF_EXACT_SUMMARY_H
#define CAIF_EXACT_SUMMARY_H

#include <caif/exact.h>

/* One line for the whole file. */
void exact_print_summary(const caif_exact *exact);

/* A row for each function. */
void exact_print_table(const caif_exact *exact);

#endif
