/**
 * @file
 * Discovers the custom scalar and SIMD instructions that would serve a module best.
 *
 * All cycles are estimates for a core that runs one operation at a time, not measurements. Blocks
 * are weighed by the module's profile (see caif/profile.h), or else by their loop depth. The
 * options `level`, `vector_width` and those that start with `ise_` are the main ones that steer it.
 *
 * @code
 * caif_ise *ise;
 * if (caif_ise_create(options, &ise) == CAIF_OK) {
 *     if (caif_ise_discover(ise, module, NULL) == CAIF_OK) {
 *         fputs(caif_ise_report(ise), stdout);
 *     }
 *     caif_ise_destroy(ise);
 * }
 * @endcode
 */
#ifndef CAIF_ISE_H
#define CAIF_ISE_H

#include <llvm-c/Types.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <caif/options.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * Searches any number of modules in turn, and keeps the last one's results. It keeps nothing of
 * LLVM's, so it may outlive the modules and their contexts.
 */
typedef struct caif_ise caif_ise;

/** The totals of one run. The three estimates are of the same, unrolled code. */
typedef struct caif_ise_summary {
    size_t size;            /**< Set by the caller to `sizeof(caif_ise_summary)`. */
    uint64_t base_cycles;   /**< Without new instructions. At most 2^53. */
    uint64_t scalar_cycles; /**< With the scalar ones. At most `base_cycles`. */
    uint64_t simd_cycles;   /**< With their SIMD forms too. At most `scalar_cycles`. */
    /** Totals and savings count in units of ten to this power. It is zero while they fit. */
    uint64_t cycle_exponent;
    bool is_profiled;         /**< The weights are a profile's, not those of loop depth. */
    uint64_t vector_width;    /**< The option. */
    uint64_t loops_unrolled;  /**< Before the search. */
    size_t instruction_count; /**< For caif_ise_get_instruction(). */
    double area;              /**< Of one lane of each instruction, in adders. */

    uint64_t subgraphs;        /**< Legal ones that were enumerated. */
    uint64_t patterns;         /**< Those, when isomorphic ones are merged. */
    uint64_t work;             /**< The part of the budget that the enumeration took. */
    uint64_t budget;           /**< The option `ise_budget`. */
    uint64_t blocks_cut_short; /**< Where it ended the enumeration. Zero if it was not reached. */

    uint64_t simd_candidates;       /**< Sets of instances that might run as one. */
    uint64_t simd_groups;           /**< Those that were kept. */
    uint64_t partial_groups;        /**< Those of them that leave lanes idle. */
    uint64_t removed_for_cycles;    /**< Candidates that depended on one another. */
    uint64_t removed_for_loss;      /**< Candidates that gained nothing. */
    uint64_t simd_blocks_cut_short; /**< Where the option `circuit_budget` was reached. */

    uint64_t nests_jammed; /**< Outer loops that were unrolled and jammed before the search. */
} caif_ise_summary;

/** One custom instruction. Its strings are ASCII. */
typedef struct caif_ise_instruction {
    size_t size;                /**< Set by the caller to `sizeof(caif_ise_instruction)`. */
    const char *name;           /**< Such as "caif.ise.0": its function in a rewritten module. */
    uint64_t inputs;            /**< Registers that it reads. */
    uint64_t outputs;           /**< Registers that it writes. */
    uint64_t operations;        /**< How many it combines. */
    uint64_t latency_cycles;    /**< Its longest path, rounded up. */
    double area;                /**< Of one lane, in adders. */
    uint64_t instances;         /**< Places in the unrolled code that use it. */
    uint64_t saved_cycles;      /**< By them, as a scalar instruction. */
    uint64_t simd_groups;       /**< Places that use its SIMD form. */
    uint64_t simd_saved_cycles; /**< By them, beyond `saved_cycles`. */
    const char *definition;     /**< Lines for people: its inputs, operations and outputs. */
    const char *picture;        /**< Its data flow, in Graphviz's DOT language. */
} caif_ise_instruction;

/**
 * Creates a search for custom instructions, with the default table of components.
 * @param options They are copied, but an oracle among them is not used. NULL means the defaults.
 * @param[out] ise Receives the handle, which the caller owns; NULL on failure.
 * @return ::CAIF_OK, ::CAIF_ERROR_ARGUMENT, ::CAIF_ERROR_MEMORY or ::CAIF_ERROR_VERSION.
 */
CAIF_API caif_status caif_ise_create(const caif_options *options, caif_ise **ise);

/**
 * Frees a search and its results.
 * @param ise A handle, or NULL.
 */
CAIF_API void caif_ise_destroy(caif_ise *ise);

/**
 * Tells why the last call on this handle failed.
 * @param ise A handle.
 * @return A message, empty if nothing has failed. It lasts until the handle's next failure.
 */
CAIF_API const char *caif_ise_error(const caif_ise *ise);

/**
 * Gives the default table of components: each kind of operation's cycles, delay and area.
 * @return Static text, in the form that caif_ise_set_components() reads.
 */
CAIF_API const char *caif_ise_default_components(void);

/**
 * Replaces the table of components for all later runs. After a failure it is as it was.
 * @param ise A handle.
 * @param name What messages call the file.
 * @param text Its contents, borrowed for the call. Rows that they lack get their default values.
 * @param text_bytes Their length. They need no terminator.
 * @return ::CAIF_OK, ::CAIF_ERROR_ARGUMENT or ::CAIF_ERROR_INVALID_COMPONENTS (the message has the
 *         line).
 */
CAIF_API caif_status caif_ise_set_components(caif_ise *ise, const char *name, const char *text,
                                             size_t text_bytes);

/**
 * Verifies a module, and selects instructions for it. After a failure there are no results.
 * @param ise A handle.
 * @param module Optimised IR for any target. It is borrowed for the call, and does not change.
 * @param[out] rewritten May be NULL. Otherwise receives an equivalent module in the same context,
 *        in which each instance calls a function that defines its instruction; NULL on failure.
 *        The caller owns it.
 * @return ::CAIF_OK, ::CAIF_ERROR_ARGUMENT, ::CAIF_ERROR_MEMORY, ::CAIF_ERROR_INVALID_IR, or
 *         ::CAIF_ERROR_REFUSED if the result fails the library's own check, which is a bug.
 */
CAIF_API caif_status caif_ise_discover(caif_ise *ise, LLVMModuleRef module,
                                       LLVMModuleRef *rewritten);

/**
 * Gives the last run's totals.
 * @param ise A handle.
 * @param[in,out] summary A structure whose `size` is set.
 * @return ::CAIF_OK, ::CAIF_ERROR_ARGUMENT, or ::CAIF_ERROR_STATE if there are no results.
 */
CAIF_API caif_status caif_ise_get_summary(const caif_ise *ise, caif_ise_summary *summary);

/**
 * Gives one of the last run's instructions. Its strings last until the handle's next run.
 * @param ise A handle.
 * @param index Counts from zero. The one that saves most as a scalar instruction comes first.
 * @param[in,out] instruction A structure whose `size` is set.
 * @return ::CAIF_OK, or ::CAIF_ERROR_ARGUMENT, as past the last instruction.
 */
CAIF_API caif_status caif_ise_get_instruction(const caif_ise *ise, size_t index,
                                              caif_ise_instruction *instruction);

/**
 * Gives the last run's results as text for people. Its layout may change.
 * @param ise A handle.
 * @return ASCII that lasts until the handle's next run; empty if there are no results.
 */
CAIF_API const char *caif_ise_report(const caif_ise *ise);

#ifdef __cplusplus
}
#endif

#endif
