/* Sets from text and instructions from assembly. Anything that goes wrong fails the test. */
#ifndef RULES_RIG_H
#define RULES_RIG_H

#include "harness/suite.h"
#include "rules/rules.h"

/* Reads `statements` after a version line, as the file "test.rules". */
void set_from(struct rule_set *set, const char *statements);

void set_named(struct rule_set *set, const char *source);

/* One instruction with ABI register names and no alias, such as "ld a0, 8(sp)". */
struct riscv_instruction assemble(const char *text);

/* The name of the rule that fuses "FIRST; SECOND", or "-". An immediate of "?" is a relocation. */
const char *fusing_rule(const struct rule_set *set, const char *pair);

/* The canonical form, which the caller frees. */
char *shown(const struct rule_set *set);

#endif
