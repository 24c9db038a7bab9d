/* The files of sets/, which the build turns into C. */
#ifndef RULES_SHIPPED_H
#define RULES_SHIPPED_H

#include "rules/rules.h"

/* In the order of shipped_set_names. Each holds one set, of that name. */
extern const char *const shipped_set_texts[];

#endif
