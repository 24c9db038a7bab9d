/*
 * Writes rules as TableGen `Fusion` records. A clause becomes TableGen's own predicates where they
 * mean exactly the same, and otherwise C++ inside the record, with a note. So no rule is widened.
 */
#ifndef RULES_EXPORT_H
#define RULES_EXPORT_H

#include "rules/rules.h"
#include "support/writer.h"

void export_records(struct writer *out, const struct rule_set *set);

/* A line, "RULE: ...", for each thing that TableGen cannot express. */
void export_notes(struct writer *out, const struct rule_set *set);

/* The rest is for the exporter's own files. */

/* LLVM's names for the opcodes, each after `prefix`, with commas between. */
void export_opcodes(struct writer *out, const struct opcode_set *opcodes, const char *prefix);

/* A CheckOpcode predicate for them. */
void export_opcode_check(struct writer *out, const struct opcode_set *opcodes);

/* Moves out of `rest` the opcodes that have `field` just as its lowest member does. */
struct opcode_set take_alike(struct opcode_set *rest, enum term_kind field);

/* Whether an MCInstPredicate on one half can say it. */
bool is_predicate(const struct rule *rule, const struct condition *condition, enum rule_half half);

void export_predicate(struct writer *out, const struct rule *rule,
                      const struct condition *condition, enum rule_half half);

/* C++ statements that return false unless all the clauses hold. */
void export_code(struct writer *out, const struct rule *rule,
                 const struct condition *const *clauses, size_t count);

#endif
