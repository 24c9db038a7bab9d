/*
 * A block as it will be once the moves chosen so far are made, and the registers that it will need.
 *
 * The planner must leave the IR alone, so it checks each move against this order instead. That
 * makes its moves compatible with one another. The registers are an estimate, and decide only what
 * pays. A move costs time in proportion to its catalyst.
 */
#ifndef FUSE_DRAFT_H
#define FUSE_DRAFT_H

#include "fuse/hoist.h"
#include "fuse/job.h"
#include "fuse/pairs.h"
#include "fuse/surroundings.h"

/* What a stretch of a block asks of the registers. */
struct strain {
    int peak[REGISTER_FILE_COUNT]; /* The most values that are live at once. */
    int across_calls;              /* Summed over its calls. Each needs a save or a spill. */
};

/* The same for a whole block. */
struct tally {
    int peak[REGISTER_FILE_COUNT];
    int results[REGISTER_FILE_COUNT]; /* The values that it computes and that take a register. */
};

struct draft {
    size_t count;
    LLVMValueRef *instructions; /* In the new order, as `slots`. */
    struct slot **slots;
    struct slot **scratch; /* Room for a stretch in another order. */
    struct map slot_of;    /* Instruction -> its slot. */
    uint64_t sweeps;
};

/* Starts from a scanned block's own order, in `arena`. False when memory runs out. */
bool draft_begin(struct draft *draft, struct arena *arena, const struct job *job,
                 const struct pair_scan *scan, const struct surroundings *surroundings);

size_t draft_position(const struct draft *draft, LLVMValueRef instruction);

/* The strain from head to tail, before and after a move that was checked against this order. */
void draft_foresee(struct draft *draft, const struct move *move, struct strain *before,
                   struct strain *after);

void draft_make(struct draft *draft, const struct move *move);

struct tally draft_tally(const struct draft *draft);

#endif
