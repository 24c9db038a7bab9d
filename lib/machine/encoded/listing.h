/* A buffer of encoded instructions, decoded, and cut into the runs that are scheduled alone. */
#ifndef MACHINE_ENCODED_LISTING_H
#define MACHINE_ENCODED_LISTING_H

#include <caif/block.h>

#include "machine/block.h"
#include "support/diagnostic.h"

/* Its owner gives each array room for one entry per halfword of code, and one more. */
struct listing {
    struct machine_instruction *instructions;
    uint32_t *offsets; /* Of each instruction, then of the end. */
    uint8_t *marks;    /* By halfword. */
    size_t count;
};

/* False if the code ends within an instruction, or a pin or a branch points within one. */
bool listing_read(struct listing *listing, const caif_block_input *input, struct diagnostic *error);

/* One past the last instruction of the run that begins at `start`. */
size_t listing_run_end(const struct listing *listing, size_t start);

/* What is live after the run from `start` up to `end`, if `live_out` is after the buffer. */
register_mask listing_live_after(const struct listing *listing, size_t start, size_t end,
                                 register_mask live_out);

#endif
