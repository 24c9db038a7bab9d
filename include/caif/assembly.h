/**
 * @file
 * Schedules RISC-V assembly text, from any compiler or person, so that more of it fuses.
 *
 * What is not moved comes out byte for byte, and what is not understood is a barrier. Every changed
 * block is checked; one that fails stays as it was, with a warning. Needs no LLVM.
 *
 * @code
 * caif_assembly *assembly;
 * if (caif_assembly_create(NULL, &assembly) == CAIF_OK) {
 *     if (caif_assembly_schedule(assembly, "kernel.s", text, text_bytes) == CAIF_OK) {
 *         fputs(caif_assembly_text(assembly, NULL), stdout);
 *     }
 *     caif_assembly_destroy(assembly);
 * }
 * @endcode
 */
#ifndef CAIF_ASSEMBLY_H
#define CAIF_ASSEMBLY_H

#include <caif/options.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Schedules any number of files in turn, and keeps the last one's text and report. */
typedef struct caif_assembly caif_assembly;

/** What a compiler knows of a function and its assembly does not show. The values are permanent. */
typedef enum caif_fact CAIF_ENUM_BASE {
    /** None of its plain loads and stores is volatile or atomic. */
    CAIF_FACT_NO_VOLATILE = 1,
    /**
     * It, its callers and its callees follow the standard calling convention: nobody expects a
     * temporary or argument register to survive a call, unless the register is reserved. This is
     * false under GCC's `-fipa-ra`.
     */
    CAIF_FACT_STANDARD_CONVENTION = 2,
    /** No address within its stack frame is ever kept in memory or given to another function. */
    CAIF_FACT_PRIVATE_FRAME = 4,
} caif_fact;

/** What a run did, counted in the code and not in its execution. */
typedef struct caif_assembly_counts {
    size_t size;              /**< Set by the caller to `sizeof(caif_assembly_counts)`. */
    uint64_t lines;           /**< Lines of input. */
    uint64_t instructions;    /**< Instructions, counting an assembler macro as one. */
    uint64_t blocks;          /**< Runs of instructions that were scheduled as one. */
    uint64_t blocks_changed;  /**< Those that came out different. */
    uint64_t blocks_rejected; /**< Those left alone because the checker refused their schedule. */
    uint64_t pairs_before;    /**< Neighbours that fuse, in the input. */
    uint64_t pairs_after;     /**< Neighbours that fuse, in the output. */
} caif_assembly_counts;

/** One rule's share of a run's pairs. */
typedef struct caif_rule_counts {
    size_t size;           /**< Set by the caller to `sizeof(caif_rule_counts)`. */
    const char *name;      /**< The rule's name, which lasts as long as the handle. */
    uint64_t pairs_before; /**< In the input. */
    uint64_t pairs_after;  /**< In the output. */
} caif_rule_counts;

/**
 * Creates a scheduler of assembly text.
 * @param options The settings and fusion rules to copy, or NULL for the defaults.
 * @param[out] assembly Receives the handle, which the caller owns; NULL on failure.
 * @return ::CAIF_OK, ::CAIF_ERROR_ARGUMENT or ::CAIF_ERROR_MEMORY.
 */
CAIF_API caif_status caif_assembly_create(const caif_options *options, caif_assembly **assembly);

/**
 * Frees a scheduler, its text and its warnings.
 * @param assembly A handle, or NULL.
 */
CAIF_API void caif_assembly_destroy(caif_assembly *assembly);

/**
 * Tells why the last call on this handle failed.
 * @param assembly A handle.
 * @return A message, empty if nothing has failed. It lasts until the handle's next failure.
 */
CAIF_API const char *caif_assembly_error(const caif_assembly *assembly);

/**
 * Adds to what is known of a function, for all later runs. A false fact can miscompile it.
 * @param assembly A handle.
 * @param symbol The function's label, without quotes, or NULL for every function. It is copied.
 *        A symbol that a file does not define is ignored there.
 * @param facts Any ::caif_fact values, joined with `|`.
 * @return ::CAIF_OK, ::CAIF_ERROR_ARGUMENT or ::CAIF_ERROR_MEMORY.
 */
CAIF_API caif_status caif_assembly_vouch(caif_assembly *assembly, const char *symbol,
                                         unsigned facts);

/**
 * Keeps all later runs from borrowing a register or changing the values that it is left with, as
 * code built with `-ffixed-REGISTER` needs.
 * @param assembly A handle.
 * @param name Any name of an integer or floating-point register, such as `"x28"` or `"t3"`.
 * @return ::CAIF_OK or ::CAIF_ERROR_ARGUMENT.
 */
CAIF_API caif_status caif_assembly_reserve(caif_assembly *assembly, const char *name);

/**
 * Schedules one file of GNU-syntax assembly. After a failure there is no text, warning or count.
 * @param assembly A handle.
 * @param name What messages call the file.
 * @param text Its contents, borrowed for the call. They need no terminator, and may not be the
 *        handle's own text.
 * @param text_bytes Their length, below 2 GiB.
 * @return ::CAIF_OK, ::CAIF_ERROR_ARGUMENT, ::CAIF_ERROR_MEMORY, or ::CAIF_ERROR_INVALID_ASSEMBLY
 *         if the input is not text or is not RISC-V assembly.
 */
CAIF_API caif_status caif_assembly_schedule(caif_assembly *assembly, const char *name,
                                            const char *text, size_t text_bytes);

/**
 * Gives the last run's output.
 * @param assembly A handle.
 * @param[out] text_bytes Receives the length without the terminator. May be NULL.
 * @return Terminated text that lasts until the handle's next run.
 */
CAIF_API const char *caif_assembly_text(const caif_assembly *assembly, size_t *text_bytes);

/**
 * Gives one of the last run's warnings, such as `"kernel.s:12: ..."`.
 * @param assembly A handle.
 * @param index Counts from zero.
 * @return One line, without a newline, that lasts until the handle's next run; NULL past the last.
 */
CAIF_API const char *caif_assembly_warning(const caif_assembly *assembly, size_t index);

/**
 * Gives the last run's counts, which are zero before the first run.
 * @param assembly A handle.
 * @param[in,out] counts A structure whose `size` is set.
 * @return ::CAIF_OK or ::CAIF_ERROR_ARGUMENT.
 */
CAIF_API caif_status caif_assembly_get_counts(const caif_assembly *assembly,
                                              caif_assembly_counts *counts);

/**
 * Gives the last run's pairs for one rule.
 * @param assembly A handle.
 * @param index The rule's position in its set, from zero.
 * @param[in,out] counts A structure whose `size` is set.
 * @return ::CAIF_OK, or ::CAIF_ERROR_ARGUMENT, as past the last rule.
 */
CAIF_API caif_status caif_assembly_get_rule_counts(const caif_assembly *assembly, size_t index,
                                                   caif_rule_counts *counts);

#ifdef __cplusplus
}
#endif

#endif
