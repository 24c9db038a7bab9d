/* Writes parts of a rule in the language's canonical form. rules.h offers the whole set. */
#ifndef RULES_SHOW_H
#define RULES_SHOW_H

#include "rules/rules.h"
#include "support/writer.h"

/* "lui + addi | addiw" */
void show_halves(struct writer *out, const struct rule *rule);

void show_condition(struct writer *out, const struct condition *condition);

#endif
