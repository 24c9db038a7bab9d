/*
 * The cache of decoded instructions.
 *
 * A block is a run of steps that goes on through conditional branches. Its last step is an
 * unconditional jump, or an extra step that only leads to the next block. All blocks share one
 * array, so any step has MAX_BLOCK_INSTRUCTIONS readable steps after it.
 */
#ifndef GUEST_HART_CODE_H
#define GUEST_HART_CODE_H

#include "trace/record.h"

struct hart;
struct step;

/* Executes a step and those that follow it. Returns the end of the records written. */
typedef struct record *step_handler(struct hart *hart, struct step *step, struct record *record);

struct step {
    struct record record; /* Complete but for the data address. */
    step_handler *handler;
    struct step *target; /* Of a direct jump or branch, once it has been taken. */
};

enum {
    MAX_BLOCK_INSTRUCTIONS = 32,
    CODE_BUCKETS = 1 << 16,
};

struct code {
    struct step *steps;
    size_t step_count;
    struct step *blocks[CODE_BUCKETS]; /* By first PC, with linear probing. */
    size_t block_count;
};

static inline size_t code_bucket(uint64_t pc)
{
    return pc / 2 % CODE_BUCKETS;
}

/* `code` must be zeroed. False when the host is out of memory. */
bool code_initialize(struct code *code);
void code_release(struct code *code);

/* Whether code_block_at needs a flush first. */
bool code_is_full(const struct code *code);

/* Forgets every step. */
void code_flush(struct code *code);

/* The block that starts at the hart's PC, decoded if need be; or NULL, with the trap set. */
struct step *code_block_at(struct hart *hart);

#endif
