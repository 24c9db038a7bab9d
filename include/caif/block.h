/**
 * @file
 * Schedules one block of encoded RV64 instructions, for a JIT. Needs no LLVM.
 *
 * The code keeps its size. Branches, jumps, `auipc`, pinned instructions and whatever is not
 * understood keep their offsets and their bytes. The result is decoded again and checked; a part
 * that fails stays as it was, with a warning.
 *
 * In a mask of registers, bit N is xN and bit 32 + N is fN.
 */
#ifndef CAIF_BLOCK_H
#define CAIF_BLOCK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <caif/options.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * Schedules any number of blocks in turn, and keeps the last one's result. It keeps its working
 * memory too, so once it has rearranged its largest block it allocates no more.
 */
typedef struct caif_block caif_block;

/** A block, and what its compiler knows of it. A false claim can miscompile it. */
typedef struct caif_block_input {
    size_t size;       /**< Set by the caller to `sizeof(caif_block_input)`. */
    const void *code;  /**< Whole instructions and no data, at any alignment. */
    size_t code_bytes; /**< Below 1 GiB. */

    /**
     * The registers that anything may read after the last instruction, wherever it leads: a
     * callee's arguments too. `UINT64_MAX` is always safe. At any earlier exit all are live.
     */
    uint64_t live_out;

    /** Registers that may be borrowed, where they are dead, even if the block never writes them. */
    uint64_t scratch;

    /** Registers whose values are never renamed, and always live. sp, gp and tp are implied. */
    uint64_t reserved;

    /**
     * The byte offsets, in any order, of the instructions that will be patched, may trap, or are
     * entered from outside. Nothing crosses one, nothing is assumed of what it does, and it finds
     * every register as it would have.
     */
    const uint32_t *pinned;
    size_t pinned_count; /**< How many there are. With none, `pinned` may be NULL. */

    /** No plain load or store is volatile or atomic, as the option of this name says. */
    bool no_volatile;
} caif_block_input;

/** A scheduled block. What it points to lasts until the handle's next run. */
typedef struct caif_block_result {
    size_t size;         /**< Set by the caller to `sizeof(caif_block_result)`. */
    const uint8_t *code; /**< As many bytes as came in. */

    size_t instruction_count; /**< The length of `order`. */
    const uint32_t *order;    /**< For each instruction of `code`, its index in the input. */

    /**
     * `offsets[old / 2]` is where the bytes at the even offset `old` have gone, and
     * `offsets[code_bytes / 2]` is `code_bytes`. This follows instructions: a label keeps its
     * offset.
     */
    const uint32_t *offsets;

    size_t pairs_before; /**< Neighbours that fuse, in the input. */
    size_t pairs_after;  /**< In `code`. Unless there are more, the code is unchanged. */
    const char *warning; /**< Why the checker refused a part's schedule; NULL if it refused none. */
} caif_block_result;

/**
 * Creates a scheduler of encoded blocks.
 * @param options The settings and fusion rules to copy, or NULL for the defaults.
 * @param[out] block Receives the handle, which the caller owns; NULL on failure.
 * @return ::CAIF_OK, ::CAIF_ERROR_ARGUMENT or ::CAIF_ERROR_MEMORY.
 */
CAIF_API caif_status caif_block_create(const caif_options *options, caif_block **block);

/**
 * Frees a scheduler and its result.
 * @param block A handle, or NULL.
 */
CAIF_API void caif_block_destroy(caif_block *block);

/**
 * Tells why the last call on this handle failed.
 * @param block A handle.
 * @return A message, empty if nothing has failed. It lasts until the handle's next failure.
 */
CAIF_API const char *caif_block_error(const caif_block *block);

/**
 * Schedules a block. The input is only read, and is borrowed for the call.
 * @param block A handle.
 * @param input A structure whose `size` is set. It may not point into this handle's last result.
 * @param[in,out] result A structure whose `size` is set. A failure leaves it as it was.
 * @return ::CAIF_OK, ::CAIF_ERROR_MEMORY, or ::CAIF_ERROR_ARGUMENT, as when the code ends within
 *         an instruction, or a pin or an unpinned branch points within one.
 */
CAIF_API caif_status caif_block_schedule(caif_block *block, const caif_block_input *input,
                                         caif_block_result *result);

#ifdef __cplusplus
}
#endif

#endif
