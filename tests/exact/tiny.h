/* Routines of a few instructions, spelled as in machine/shorthand.h or drawn from a seed. */
#ifndef TESTS_EXACT_TINY_H
#define TESTS_EXACT_TINY_H

#include "machine/routine.h"
#include "machine/shorthand.h"

enum {
    TINY_BLOCKS = 4,
    TINY_FRAME_BYTES = 32,
};

/* It points into itself, so it is copied only by tiny_copy. */
struct tiny {
    struct routine routine;
    struct routine_block blocks[TINY_BLOCKS];
    struct machine_instruction instructions[TINY_BLOCKS][SHORTHAND_MOST];
    uint32_t successors[TINY_BLOCKS][TINY_BLOCKS];
};

/*
 * `|` parts the blocks, and each may end in `>` and the digits of its successors, from 1. The slots
 * are 0(sp) and 8(sp), and 16(sp) with four bytes. Copies are `addi` of 0, `fsgnj` and `@spill`.
 * Operations get their origins in the order of the text.
 */
void tiny_parse(struct tiny *tiny, const char *text, const char *allocatable);

void tiny_copy(struct tiny *copy, const struct tiny *tiny);

/*
 * From 3 to 7 operations in 2 to 4 registers, with copies between them and slots. It is one block,
 * two with a call that writes one or two registers, or three of which the second loops. No
 * unwritten slot is read.
 */
void tiny_draw(struct tiny *tiny, uint64_t seed);

/* Of the opcodes that tiny_draw uses, stated apart from the library's list. */
bool tiny_commutes(unsigned opcode);

/* To standard error, for a test that is about to fail. */
void tiny_print(const struct routine *routine);

#endif
