/* Works out what follows from a rule's clauses, for those who would rather not read them. */
#ifndef RULES_SUMMARY_H
#define RULES_SUMMARY_H

#include "rules/rules.h"

/* Fills the fields after `is_memory_pair`. Only outermost conditions count, which is safe. */
void rule_summarize(struct rule *rule, const struct condition *conditions);

#endif
