/* What the public handles know of one another. */
#ifndef API_HANDLES_H
#define API_HANDLES_H

#include "config/rule_choice.h"
#include "fusesim/core.h"
#include "fusesim/guest.h"
#include "measure/front.h"

struct fusesim_config {
    struct settings settings;
    struct rule_choice rules;
    struct diagnostic error;
};

struct fusesim_core {
    struct settings settings;
    struct rule_set rules;
    struct front front;
    struct diagnostic error;
};

/* NULL for NULL, and until a program is loaded. */
struct guest *guest_process(fusesim_guest *guest);

/* Fails for NULL, and for a core that has had an instruction: too late for the `addition`. */
fusesim_status core_require_unused(fusesim_core *core, const char *addition);

/* Fails, with the reason why a core's region has given nothing so far. */
fusesim_status core_explain_nothing_measured(fusesim_core *core, const fusesim_coverage *coverage);

/* False if one is NULL, or is listed twice and so would count each instruction twice. */
bool cores_are_distinct(fusesim_core *const *cores, size_t count);

/* Gives a core the next executed instructions. */
fusesim_status core_consume(fusesim_core *core, const struct record *records, size_t count);

#endif
