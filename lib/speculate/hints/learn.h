/* Learns a model with C4.5. The same sites and settings always give the same model. */
#ifndef SPECULATE_HINTS_LEARN_H
#define SPECULATE_HINTS_LEARN_H

#include "speculate/hints/lesson.h"

/*
 * Fills a zeroed file from every program but `left_out`, which may be NULL. Some site must remain.
 * False if memory runs out. Either way the caller releases the file's arena.
 */
bool learn_model(struct hint_file *file, const struct sites *sites, const char *left_out,
                 const struct training *training);

#endif
