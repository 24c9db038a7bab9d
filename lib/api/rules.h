/* What the handles for rules and for options share. */
#ifndef API_RULES_H
#define API_RULES_H

#include <caif/rules.h>

#include "rules/rules.h"

struct caif_rules {
    struct rule_set set;
    char *text; /* Of the last show or export. */
    struct diagnostic error;
};

caif_status status_of_loading(enum rule_status status);

#endif
