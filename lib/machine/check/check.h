/*
 * Decides whether a schedule does what its block does, by the contract in machine/block.h.
 *
 * It trusts the block and nothing of the schedule: each `origin` is a claim to be proved. It takes
 * time and memory in proportion to the block's length.
 */
#ifndef MACHINE_CHECK_CHECK_H
#define MACHINE_CHECK_CHECK_H

#include "machine/check/effects.h"
#include "machine/check/fault.h"
#include "machine/check/values.h"

/* Working memory, which grows to suit the largest block so far. A zeroed checker is ready. */
struct checker {
    struct arena arena;
    size_t instruction_capacity;
    size_t term_capacity;

    struct value_table values;
    struct expectation *expected; /* By origin. */
    struct effect *effects;
};

/*
 * `schedule` has `block->count` instructions. Their flags are ignored, so they may have been read
 * back from the output. Unless the result is CHECK_PASSED, `why` gets a phrase that names the
 * fault, and counts instructions from 1 in the block's order.
 */
enum check_fault check_schedule(struct checker *checker, const struct machine_block *block,
                                const struct machine_instruction *schedule, struct diagnostic *why);

/* Frees the working memory, and leaves the checker ready for use again. */
void checker_release(struct checker *checker);

#endif
