/* The output of 'caif hints eval'. Whatever the result, each function finishes the output. */
#ifndef CAIF_SCORES_H
#define CAIF_SCORES_H

#include <caif/hints.h>

#include "common/output.h"

bool scores_write_tables(const caif_hints *hints, bool is_cross_validated, struct output *output);
bool scores_write_json(const caif_hints *hints, bool is_cross_validated, struct output *output);

#endif
