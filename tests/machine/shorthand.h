/*
 * Blocks and schedules on one line, without the assembly reader.
 *
 * A block is real instructions between semicolons: "c.ld a1, 8(a0) @spill; addi a0, a0, 8". The
 * words after `@` are flags in lower case, the relocations `low` and `high`, and `rtz`. A private
 * access's frame offset is its own offset.
 *
 * A schedule gives origins, from 1, each with a new spelling if it has one: "2; 1: ld a1, 0(a0)".
 */
#ifndef TESTS_MACHINE_SHORTHAND_H
#define TESTS_MACHINE_SHORTHAND_H

#include "machine/block.h"

enum {
    SHORTHAND_MOST = 32
};

/* What is known around a block. Registers are listed as for shorthand_registers. */
struct surroundings {
    const char *dead; /* Every other register is live. */
    const char *scratch;
    const char *fixed;
    bool is_volatile;
    bool keep_lengths;
};

/* Both return the count of instructions. */
size_t shorthand_block(const char *text, struct machine_instruction *instructions);
size_t shorthand_schedule(const char *text, const struct machine_instruction *block,
                          struct machine_instruction *schedule);

/* The whole block, which points to `instructions`. */
struct machine_block shorthand_block_in(struct surroundings surroundings, const char *text,
                                        struct machine_instruction *instructions);

/* "a0 t1", or NULL for none. */
register_mask shorthand_registers(const char *names);

#endif
