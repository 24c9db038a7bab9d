/* What the public handles know of one another. */
#ifndef API_HANDLES_H
#define API_HANDLES_H

#include "config/settings.h"
#include "fusesim/core.h"
#include "trace/record.h"

struct fusesim_config {
    struct settings settings;
    struct diagnostic error;
};

/* Gives a core the next executed instructions. */
fusesim_status core_consume(fusesim_core *core, const struct record *records, size_t count);

#endif
