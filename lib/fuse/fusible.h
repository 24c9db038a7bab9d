/* Asks the rules about accesses that have neither opcodes nor registers yet. */
#ifndef FUSE_FUSIBLE_H
#define FUSE_FUSIBLE_H

#include "ir/access.h"
#include "ir/address.h"
#include "rules/rules.h"

/* Whether any rule takes two loads, or two stores. */
bool rules_pair_kind(const struct rule_set *rules, enum riscv_unit unit);

/*
 * Whether two accesses would fuse at these offsets from one base register, head first. The
 * offsets are close, and small.
 */
bool is_fusible_at(const struct rule_set *rules, const struct access *head,
                   const struct access *tail, int64_t head_offset_bytes, int64_t tail_offset_bytes);

/* Likewise for the offsets that they are likely to get, the tail `distance_bytes` from the head. */
bool is_fusible(const struct rule_set *rules, struct addresses *addresses,
                const struct access *head, const struct access *tail, int64_t distance_bytes);

#endif
