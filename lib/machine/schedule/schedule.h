/*
 * The machine-code scheduler: reorders one block so that more of its instructions fuse.
 *
 * It is clever and not trusted. A front end passes each schedule to the checker before using it.
 */
#ifndef MACHINE_SCHEDULE_SCHEDULE_H
#define MACHINE_SCHEDULE_SCHEDULE_H

#include "machine/block.h"

struct rule_set;

/* Working memory of a fixed size, for any number of blocks in turn. */
struct scheduler;

/* NULL when out of memory. `rules` is borrowed for the scheduler's life, and may not change. */
struct scheduler *scheduler_create(const struct rule_set *rules);

/* Accepts NULL. */
void scheduler_destroy(struct scheduler *scheduler);

/*
 * Looks for a schedule, as machine/block.h defines it, with more pairs than the block has. If there
 * is one, returns true with its `block->count` instructions in `schedule`. Otherwise `schedule`
 * holds nothing of use. Takes linear time and allocates nothing.
 */
bool schedule_block(struct scheduler *scheduler, const struct machine_block *block,
                    struct machine_instruction *schedule);

/*
 * Counts pairs as a decoder takes them, greedily from the first instruction. Unless `per_rule` is
 * NULL, also adds one to its entry for each pair's rule.
 */
size_t count_fused_pairs(const struct rule_set *rules,
                         const struct machine_instruction *instructions, size_t count,
                         uint64_t *per_rule);

#endif
