/*
 * A whole function of machine code, as a front end gives it to the exact solver and to the checker
 * of allocations. Plain data: the two share no reasoning, only this contract.
 *
 * A value lives in a *location*: a register, or a private spill slot. A *copy* moves a value from
 * one location to another and does nothing else: a move, a spill or a reload. Every other
 * instruction is an *operation*.
 *
 * A rewriting of a routine is a routine with the same blocks, edges and slots. It may differ in:
 *
 *   1. Order, within a block, under the rules of machine/block.h. Each operation stays in its block
 *      and appears once. An access may take another base and offset as it may there.
 *   2. Locations, across blocks too. Each operation reads the values that it read before. The two
 *      sources of a commutative operation may change places.
 *   3. Copies, which may come and go. No slot is added, so the frame keeps its size.
 *
 * A MACHINE_VERBATIM instruction keeps its registers, and a MACHINE_OPAQUE one finds its values in
 * the same `reads` and leaves them in the same `writes`. That is how calls, returns and barriers
 * assign registers in advance: a call writes all that it may clobber, and a return reads all that
 * its caller may want, saved registers included. Nothing else is live where the routine ends.
 */
#ifndef MACHINE_ROUTINE_H
#define MACHINE_ROUTINE_H

#include "machine/block.h"
#include "riscv/opcodes.h"

/* Locations below this are registers. Slot number N is location FIRST_SLOT + N. */
enum {
    FIRST_SLOT = RISCV_DISCARD + 1,
    MOST_SLOTS = 256,
};

/* The origin of a copy in a rewriting. That of an operation is its index in its original block. */
#define NO_ORIGIN UINT32_MAX

/*
 * Only copies reach it, and no slot overlaps another. It is lost wherever a block does not cover
 * it. A slot of four bytes holds only single-precision values.
 */
struct routine_slot {
    int32_t frame_offset; /* From the stack pointer at the routine's entry. */
    uint32_t size_bytes;
};

struct routine_block {
    /*
     * Only the last may be MACHINE_PINNED, so a call, a barrier or a write of sp ends a block. In a
     * routine a pinned instruction keeps its registers only if it is also verbatim or opaque: a
     * branch may test other registers. MACHINE_COPY marks the copies.
     */
    const struct machine_instruction *instructions;
    size_t count;

    const uint32_t *successors; /* Indices of blocks. */
    size_t successor_count;

    int32_t stack_offset; /* That of sp, from its value at entry. It covers the slots above it. */
    bool reaches_slots;   /* If not, `stack_offset` is unknown, and no copy here may name a slot. */
    uint64_t weight;      /* How often it runs, in any unit; at least 1. */
};

struct routine {
    const struct routine_block *blocks; /* The first is the entry; edges may lead to it too. */
    size_t block_count;
    const struct routine_slot *slots;
    size_t slot_count;

    /*
     * A value may be put only in these, or in a register that the same operand had before. sp is
     * never among them. Any register outside them holds, at each block's end, what it held before.
     */
    register_mask allocatable;

    bool no_volatile;    /* No plain load or store is volatile or atomic. */
    bool has_compressed; /* The assembler shortens what it can; `length_bytes` tells the result. */
};

static inline register_mask instruction_sources(const struct machine_instruction *instruction)
{
    const struct riscv_instruction *decoded = &instruction->decoded;
    return instruction->flags & MACHINE_OPAQUE
               ? instruction->reads
               : register_bit(decoded->source1) | register_bit(decoded->source2) |
                     register_bit(decoded->source3);
}

static inline register_mask instruction_results(const struct machine_instruction *instruction)
{
    return instruction->flags & MACHINE_OPAQUE ? instruction->writes
                                               : register_bit(instruction->decoded.destination);
}

static inline void swap_sources(struct riscv_instruction *instruction)
{
    uint8_t source = instruction->source1;
    instruction->source1 = instruction->source2;
    instruction->source2 = source;
}

/* The location of the slot that starts there. There must be one. */
static inline unsigned slot_at_offset(const struct routine *routine, int32_t frame_offset)
{
    unsigned number = 0;
    while (routine->slots[number].frame_offset != frame_offset) {
        number++;
    }
    return FIRST_SLOT + number;
}

static inline unsigned copy_source(const struct routine *routine,
                                   const struct machine_instruction *copy)
{
    const struct riscv_instruction *decoded = &copy->decoded;
    if (decoded->unit == RISCV_UNIT_LOAD) {
        return slot_at_offset(routine, copy->frame_offset);
    }
    return decoded->source2 != RISCV_ZERO ? decoded->source2 : decoded->source1;
}

static inline unsigned copy_destination(const struct routine *routine,
                                        const struct machine_instruction *copy)
{
    return copy->decoded.unit == RISCV_UNIT_STORE ? slot_at_offset(routine, copy->frame_offset)
                                                  : copy->decoded.destination;
}

static inline bool block_covers_slot(const struct routine_block *block,
                                     const struct routine_slot *slot)
{
    return block->reaches_slots && slot->frame_offset >= block->stack_offset;
}

/* What `length_bytes` should be, once an instruction that is not opaque has its registers. */
unsigned assembled_length(const struct routine *routine,
                          const struct machine_instruction *instruction);

/* A new copy for `block`, which must cover the slot if either location is one. */
struct machine_instruction make_copy(const struct routine *routine,
                                     const struct routine_block *block, unsigned source,
                                     unsigned destination);

#endif
