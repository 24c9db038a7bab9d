/**
 * @file
 * The whole of libcaif in one call: unroll, move loads above branches, find pairs, hoist and pack.
 *
 * Run it after the usual optimisations and straight before code generation. Later passes may part
 * the pairs again, and cannot see into the packed ones.
 *
 * @code
 * caif_optimizer *optimizer;
 * if (caif_optimizer_create(NULL, &optimizer) == CAIF_OK) {
 *     if (caif_optimizer_run(optimizer, module) != CAIF_OK) {
 *         fprintf(stderr, "%s\n", caif_optimizer_error(optimizer));
 *     }
 *     caif_optimizer_destroy(optimizer);
 * }
 * @endcode
 */
#ifndef CAIF_OPTIMIZER_H
#define CAIF_OPTIMIZER_H

#include <llvm-c/Types.h>

#include <caif/options.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Runs the pipeline, on any number of modules in turn, and keeps the last run's report. */
typedef struct caif_optimizer caif_optimizer;

/** What a run did, counted in the code and not in its execution. */
typedef struct caif_counts {
    size_t size;              /**< Set by the caller to `sizeof(caif_counts)`. */
    uint64_t loops_unrolled;  /**< Loops that were unrolled. */
    uint64_t pairs_packed;    /**< Pairs that became one pseudo-instruction. */
    uint64_t pairs_clustered; /**< Pairs made neighbours, which the back end may part again. */
    uint64_t pairs_missed;    /**< Pairs found and left apart. */
    uint64_t loads_moved; /**< Loads that moved to a dominating block, or joined one that had. */
    uint64_t loads_prefetched; /**< Loads that stayed, and got a prefetch in such a block. */
} caif_counts;

/**
 * Creates an optimizer.
 * @param options The settings to copy, or NULL for the defaults.
 * @param[out] optimizer Receives the handle, which the caller owns; NULL on failure.
 * @return ::CAIF_OK, ::CAIF_ERROR_ARGUMENT, ::CAIF_ERROR_MEMORY or ::CAIF_ERROR_VERSION.
 */
CAIF_API caif_status caif_optimizer_create(const caif_options *options, caif_optimizer **optimizer);

/**
 * Frees an optimizer and its remarks.
 * @param optimizer A handle, or NULL.
 */
CAIF_API void caif_optimizer_destroy(caif_optimizer *optimizer);

/**
 * Tells why the last call on this handle failed.
 * @param optimizer A handle.
 * @return A message, empty if nothing has failed. It lasts until the handle's next failure.
 */
CAIF_API const char *caif_optimizer_error(const caif_optimizer *optimizer);

/**
 * Verifies a module, then optimises every function that it defines.
 *
 * The module must be complete: code that is added later may use only its external symbols, as
 * another object file would.
 *
 * Invalid IR is left untouched. After any other failure the module is valid and means what it
 * did, though it may be optimised in part.
 *
 * @param optimizer A handle.
 * @param module Borrowed for the call. No other thread may use its context meanwhile.
 * @return ::CAIF_OK, ::CAIF_ERROR_ARGUMENT, ::CAIF_ERROR_INVALID_IR (the message is LLVM's) or
 *         ::CAIF_ERROR_MEMORY.
 */
CAIF_API caif_status caif_optimizer_run(caif_optimizer *optimizer, LLVMModuleRef module);

/**
 * Verifies and optimises one function, and leaves the others in its module as they are.
 *
 * The function is judged alone, without the analyses of the whole module, so the rest of the module
 * may be unfinished, and may change afterwards.
 *
 * @param optimizer A handle.
 * @param function Borrowed for the call, like the module of caif_optimizer_run(). A declaration
 *        is accepted and left alone.
 * @return As caif_optimizer_run().
 */
CAIF_API caif_status caif_optimizer_run_function(caif_optimizer *optimizer, LLVMValueRef function);

/**
 * Verifies a module, then runs only the speculative motion of loads on every function that it
 * defines.
 *
 * A load that is likely to run moves into a dominating block, where that is safe and pays. One that
 * might fault is prefetched instead, if the target has Zicbop. The options are `speculate`,
 * `speculate_distance`, `speculate_threshold`, `prefetch` and `hints`, and `level` must be `full`.
 * A load that gains a partner is left beside it, unpacked. This counts as a run, for the remarks
 * and the counts. caif/probability.h gives the probabilities that it goes by.
 *
 * @param optimizer A handle.
 * @param module As for caif_optimizer_run(), which includes this pass.
 * @return As caif_optimizer_run().
 */
CAIF_API caif_status caif_optimizer_speculate(caif_optimizer *optimizer, LLVMModuleRef module);

/**
 * Does the same for one function, which is judged alone.
 * @param optimizer A handle.
 * @param function As for caif_optimizer_run_function(). A prefetch adds a declaration to its
 * module.
 * @return As caif_optimizer_run().
 */
CAIF_API caif_status caif_optimizer_speculate_function(caif_optimizer *optimizer,
                                                       LLVMValueRef function);

/**
 * Gives the last run's remarks, in the YAML format of clang's `-fsave-optimization-record`.
 * The texts of several runs may be joined into one file.
 * @param optimizer A handle.
 * @return Text that lasts until the handle's next run. It is empty unless the option `remarks`
 *         is on.
 */
CAIF_API const char *caif_optimizer_remarks(const caif_optimizer *optimizer);

/**
 * Gives the last run's counts, which are zero before the first run.
 * @param optimizer A handle.
 * @param[in,out] counts A structure whose `size` is set.
 * @return ::CAIF_OK or ::CAIF_ERROR_ARGUMENT.
 */
CAIF_API caif_status caif_optimizer_get_counts(const caif_optimizer *optimizer,
                                               caif_counts *counts);

#ifdef __cplusplus
}
#endif

#endif
