/* Makes a module count its blocks and edges, and write a profile when its program ends. */
#ifndef PROFILE_INSTRUMENT_H
#define PROFILE_INSTRUMENT_H

#include "caif/status.h"
#include "ir/module.h"
#include "support/diagnostic.h"

/* The module is valid. If memory runs out, it is left as it was. */
caif_status instrument_module(const struct ir_module *ir, const char *path,
                              struct diagnostic *error);

#endif
