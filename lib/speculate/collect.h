/* Makes a module count the ways of its branches, and write a training file at exit. */
#ifndef SPECULATE_COLLECT_H
#define SPECULATE_COLLECT_H

#include "caif/status.h"
#include "ir/module.h"
#include "support/diagnostic.h"

/* The module is valid. If memory runs out, it is left as it was. */
caif_status collect_instrument(const struct ir_module *ir, const char *path, const char *program,
                               struct diagnostic *error);

#endif
