/*
 * Cuts a node into blocks, and describes each as machine/block.h wants it.
 *
 * Unwinding directives put no constraint on a schedule, or -g would cost pairs where it is what
 * turns them on. Instead each rides behind the instruction that makes it true, wherever that goes.
 */
#ifndef MACHINE_TEXT_BLOCKS_H
#define MACHINE_TEXT_BLOCKS_H

#include "machine/text/listing.h"

/* A directive that leaves its place when the block changes. */
struct rider {
    const struct statement *statement;
    struct rider *next;
};

struct riders {
    struct rider *first;
    struct rider *last;
};

/* An instruction of a block, in its original order. */
struct member {
    const struct statement *statement;
    const struct statement *location; /* The .loc that applies to it, or NULL. */
    struct riders riders;
};

struct text_block {
    struct machine_block machine;
    const struct function *function;
    const struct statement *begin; /* Its first instruction, or the label that travels with that. */
    const struct statement *end;

    struct riders opening; /* They go in front of the first instruction... */
    struct riders closing; /* ...and behind the last. */

    /* Each has room for a whole node. */
    struct member *members;
    struct machine_instruction *instructions;
    struct rider *rider_pool;
    size_t rider_count;
};

/* What is the same for every block of a run. */
struct block_policy {
    register_mask fixed;
    bool has_few_registers;

    /*
     * Cut as machine/routine.h does: a block also ends with a write of sp, and takes in the call or
     * the barrier that ends it. The caller describes those.
     */
    bool is_for_routine;
};

/* Finds the first block of a node at or after `from`. False if there is none. */
bool next_block(const struct node *node, const struct statement *from,
                const struct block_policy *policy, struct text_block *block);

/* Whether the unwinding directives would still be true of a schedule. */
bool keeps_unwinding_true(const struct text_block *block,
                          const struct machine_instruction *schedule);

#endif
