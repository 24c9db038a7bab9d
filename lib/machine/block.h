/*
 * A straight run of machine instructions, as a front end (assembly text, or a JIT's buffer) gives
 * it to the scheduler and to the checker. Plain data: the two share no reasoning, only this
 * contract.
 *
 * A schedule holds each of the block's instructions once. It may differ from the block in three
 * ways, as far as the flags below allow:
 *
 *   1. Order.
 *   2. Registers. A value may live in another register of its file, one that the block writes
 *      anyway or a `scratch` one. Every instruction still computes the same value, and every
 *      `live_out` register ends with the same value.
 *   3. Addresses. A load or store with no relocation may name its address by another base and
 *      offset, where `addi` instructions of the block (`mv` is one) relate the two bases.
 *
 * Two memory accesses may change places only if all of these hold:
 *
 *   - The block has `no_volatile`, or one of them is a MACHINE_SPILL.
 *   - Both load, or they are disjoint. They are disjoint if their addresses are one value plus
 *     constants that keep them apart. Where the addresses are not so related, they are disjoint if
 *     just one is MACHINE_PRIVATE, or if both are and their `frame_offset`s keep them apart.
 *
 * There is no red zone, and any pointer may point into the frame. So no memory access crosses a
 * write of sp, except that it may cross `addi sp, sp, constant` to the side of the larger stack.
 *
 * A prefetch is no memory access. It must name the same address, and may cross any access.
 *
 * Floating-point operations may change places, since their exception flags only accumulate. The
 * front end pins whatever reads the flags or sets the rounding mode.
 */
#ifndef MACHINE_BLOCK_H
#define MACHINE_BLOCK_H

#include "riscv/instruction.h"

/* Bit N is register N in the numbering of riscv/instruction.h. The bit of x0 means nothing. */
typedef uint64_t register_mask;

#define EVERY_REGISTER UINT64_MAX
#define INTEGER_FILE ((register_mask)UINT32_MAX)
#define FLOAT_FILE (~INTEGER_FILE)

/* x8 to x15 and f8 to f15: all that most compressed instructions can name. */
#define POPULAR_REGISTERS UINT64_C(0x0000ff000000ff00)

/* Empty for x0 and for RISCV_DISCARD. */
static inline register_mask register_bit(unsigned number)
{
    return number < RISCV_DISCARD ? (UINT64_C(1) << number) & ~UINT64_C(1) : 0;
}

static inline register_mask file_of_register(unsigned number)
{
    return number < RISCV_FIRST_FLOAT ? INTEGER_FILE : FLOAT_FILE;
}

enum machine_flag {
    /* Its registers and its immediate stay as they are. */
    MACHINE_VERBATIM = 1 << 0,

    /*
     * Nothing crosses it, and it is verbatim, but it may be half of a pair. Unless it is the
     * block's last, every register holds the same value as before when it is reached. The front
     * end pins each branch, jump, atomic and system instruction, and an auipc with no relocation.
     */
    MACHINE_PINNED = 1 << 1,

    /*
     * Known only by `reads`, `writes` and `decoded.unit`, as a macro such as `lla` is. A unit of
     * RISCV_UNIT_LOAD or RISCV_UNIT_STORE accesses an unknown address. It is verbatim and never
     * pairs. Pinned as well, it is a barrier.
     */
    MACHINE_OPAQUE = 1 << 2,

    /* The next instruction stays directly behind it, and both are verbatim. */
    MACHINE_GLUED = 1 << 3,

    /*
     * It is verbatim, and keeps its order with all others that have this flag. This is for those
     * that carry a `.cfi_def_cfa*` or end the life of the register that one names. A save or a
     * restore that carries its `.cfi_offset` or `.cfi_restore` needs only to be verbatim.
     */
    MACHINE_ORDERED = 1 << 4,

    /* An access to a part of the frame that only accesses with this flag reach. */
    MACHINE_PRIVATE = 1 << 5,

    /* An access that is certainly not volatile: a spill, a reload, a save or a restore. */
    MACHINE_SPILL = 1 << 6,

    /* Only in a routine: a move, a spill or a reload. `frame_offset` is that of its slot. */
    MACHINE_COPY = 1 << 7,
};

struct machine_instruction {
    struct riscv_instruction decoded; /* In a schedule, `encoding` is still the original's. */
    register_mask reads;              /* Only if MACHINE_OPAQUE. */
    register_mask writes;             /* Only if MACHINE_OPAQUE. */

    /*
     * Zero if the immediate is a number. Otherwise the immediate is unknown, `decoded.immediate`
     * is only an addend, and equal values here stand for the same operator and symbol.
     */
    uint32_t relocation;

    int32_t frame_offset; /* If MACHINE_PRIVATE: its address, from any one point of the frame. */
    uint32_t origin;      /* Only in a schedule: its index in the block. */
    uint32_t flags;       /* enum machine_flag */
};

struct machine_block {
    const struct machine_instruction *instructions;
    size_t count;

    register_mask live_out; /* Those that may be read after the last instruction. */
    register_mask scratch;  /* Those that may be written even if the block does not write them. */

    /*
     * No value moves into or out of these, and they count as live. sp is always among them, set or
     * not. EVERY_REGISTER switches renaming off.
     */
    register_mask fixed;

    bool no_volatile;  /* No plain load or store is volatile or atomic. */
    bool keep_lengths; /* A rewritten instruction must still encode in its `length_bytes`. */
};

#endif
