/* What the steps of lifting share. lift.c lists them. */
#ifndef MACHINE_TEXT_LIFTER_H
#define MACHINE_TEXT_LIFTER_H

#include "machine/text/lift.h"

/* What a block has besides its entries in `blocks` and `texts`. */
struct block_notes {
    const struct node *node;
    size_t usual_edge_count; /* Its other successors are reached by an exception or a barrier. */
    bool leaves;             /* Control may pass from it to code outside the function. */
    bool runs_off;           /* It does so by falling through. */
};

struct lifter {
    const struct lift_request *request;
    const struct listing *listing;
    const struct function *function;
    struct arena *arena;

    struct routine *routine;
    struct routine_block *blocks;
    struct text_block *texts; /* Their `instructions` are those of `blocks`. */
    struct block_notes *notes;
    size_t count;
    bool may_receive_goto; /* A callee may jump back into it, and restore no register. */
};

static inline const struct statement *last_statement(const struct text_block *text)
{
    return text->members[text->machine.count - 1].statement;
}

static inline struct machine_instruction *last_instruction(const struct text_block *text)
{
    return &text->instructions[text->machine.count - 1];
}

/* The reason why a function cannot become a routine, or NULL. */
const char *find_doubt(const struct listing *listing, const struct function *function);

/* Those that the assembler may not shorten. */
size_t count_long_instructions(const struct function *function);

/*
 * Gives each block its successors, and drops the data that nothing reaches. Returns the reason why
 * it cannot, or NULL.
 */
const char *link_blocks(struct lifter *lifter);

/* Weighs each block by its loop depth. */
void weigh_loops(struct lifter *lifter);

/* Says what each call, barrier and exit reads and writes. It needs `allocatable`. */
void describe_boundaries(struct lifter *lifter);

/* Finds the slots, and marks the copies. It needs `allocatable`, and all that is verbatim. */
void find_copies(struct lifter *lifter);

#endif
