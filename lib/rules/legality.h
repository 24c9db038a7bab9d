/* Refuses rules that no core could follow, and conditions that cannot mean what was meant. */
#ifndef RULES_LEGALITY_H
#define RULES_LEGALITY_H

#include "rules/rules.h"

/* Whether each of the rule's firsts may fuse with each of its seconds. */
bool opcodes_may_fuse(const struct rule *rule, struct diagnostic *why);

/* Whether a condition without children applies to the rule's opcodes. */
bool condition_fits(const struct rule *rule, const struct condition *condition,
                    struct diagnostic *why);

bool unit_fits(const struct rule *rule, enum riscv_unit unit, struct diagnostic *why);

/* Whether a summarized rule's clauses make sense together. */
bool clauses_agree(const struct rule *rule, const struct condition *conditions,
                   struct diagnostic *why);

#endif
