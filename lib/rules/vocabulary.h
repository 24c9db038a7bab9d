/* How the language spells things, for both reading and writing. */
#ifndef RULES_VOCABULARY_H
#define RULES_VOCABULARY_H

#include "rules/condition.h"

extern const char *const condition_names[CONDITION_KIND_COUNT];
extern const char *const half_names[2];

/* By half and field: "first.rd". */
extern const char *const field_names[2][TERM_SIZE + 1];

/* NULL for a unit that no fused operation can have. */
extern const char *const unit_names[RISCV_UNIT_COUNT];

/* What to write in place of an assembler's alias, or NULL. */
const char *alias_advice(const char *mnemonic);

#endif
