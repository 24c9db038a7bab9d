/**
 * @file
 * Probabilities: where a function's branches go, how often its blocks run, and how likely a load is
 * to be needed. Speculative load motion decides by the same figures.
 *
 * @code
 * caif_branch branch = {.size = sizeof branch};
 * double need;
 * if (caif_probability_analyze(probability, function) == CAIF_OK &&
 *     caif_probability_branch(probability, block, &branch) == CAIF_OK &&
 *     caif_probability_need(probability, load, block, CAIF_HORIZON_VISIT, &need) == CAIF_OK) {
 *     consider(branch.probabilities[0], need);
 * }
 * @endcode
 */
#ifndef CAIF_PROBABILITY_H
#define CAIF_PROBABILITY_H

#include <llvm-c/Types.h>
#include <stddef.h>

#include <caif/options.h>
#include <caif/status.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Holds the probabilities of one function at a time. One thread at a time. */
typedef struct caif_probability caif_probability;

/** Where a branch's probabilities come from. The values are permanent. */
typedef enum caif_odds_source CAIF_ENUM_BASE {
    CAIF_ODDS_NONE = 0,      /**< Nothing is known, so all edges are equally likely. */
    CAIF_ODDS_HEURISTIC = 1, /**< The static heuristics. */
    CAIF_ODDS_HINT = 2,      /**< The names in the condition, together with those heuristics. */
    CAIF_ODDS_WEIGHTS = 3,   /**< A profile or `__builtin_expect`. */
} caif_odds_source;

/** How far ahead a need looks. The values are permanent. */
typedef enum caif_horizon CAIF_ENUM_BASE {
    CAIF_HORIZON_CALL = 0,  /**< Until the function returns. */
    CAIF_HORIZON_VISIT = 1, /**< Until the block ends again, as it may in a loop. */
} caif_horizon;

/** A block's terminator. The handle owns the arrays, which last until the next analysis. */
typedef struct caif_branch {
    size_t size;                 /**< Set by the caller to `sizeof(caif_branch)`. */
    const double *probabilities; /**< One for each successor, in LLVM's order. Their sum is one. */
    size_t edge_count;           /**< The length of #probabilities; zero in unreachable code. */
    caif_odds_source source;     /**< Where they come from. */
    const char *const *words;    /**< The words that the model of hints was asked about, sorted. */
    size_t word_count;           /**< Zero without hints or names, and where weights decide. */
    double frequency;            /**< Runs for each call. It is rough in an irreducible loop. */
} caif_branch;

/**
 * Names a source.
 * @param source Any value.
 * @return A static string: "none", "heuristic", "hint" or "weights"; else "unknown".
 */
CAIF_API const char *caif_odds_source_name(caif_odds_source source);

/**
 * Creates a handle for probabilities.
 * @param module Valid IR. It is borrowed, never changed, and must outlive the handle.
 * @param options Read during the call only, for `hints`; NULL for the defaults.
 * @param[out] probability The handle, which the caller destroys; NULL after a failure.
 * @return ::CAIF_OK, ::CAIF_ERROR_ARGUMENT, ::CAIF_ERROR_MEMORY or ::CAIF_ERROR_VERSION.
 */
CAIF_API caif_status caif_probability_create(LLVMModuleRef module, const caif_options *options,
                                             caif_probability **probability);

/**
 * Destroys a handle for probabilities.
 * @param probability A handle or NULL.
 */
CAIF_API void caif_probability_destroy(caif_probability *probability);

/**
 * Tells why the last failed call failed.
 * @param probability A handle.
 * @return A string that the handle owns, good until its next failure; empty before the first.
 */
CAIF_API const char *caif_probability_error(const caif_probability *probability);

/**
 * Finds the probabilities of a function, in place of those of the last one.
 *
 * The result is a snapshot: after changing the function, analyse it again.
 * @param probability A handle.
 * @param function A function of the module, with a body.
 * @return ::CAIF_OK; or ::CAIF_ERROR_ARGUMENT, ::CAIF_ERROR_INVALID_IR or ::CAIF_ERROR_MEMORY, and
 *         then the handle holds no function.
 */
CAIF_API caif_status caif_probability_analyze(caif_probability *probability, LLVMValueRef function);

/**
 * Describes the way out of a block.
 * @param probability A handle.
 * @param block A block of the analysed function.
 * @param[in,out] branch Receives the description. Its `size` must be set.
 * @return ::CAIF_OK, ::CAIF_ERROR_ARGUMENT, or ::CAIF_ERROR_STATE if no function is analysed.
 */
CAIF_API caif_status caif_probability_branch(caif_probability *probability, LLVMBasicBlockRef block,
                                             caif_branch *branch);

/**
 * Tells how likely it is, at the end of a block, that a load's address is going to be loaded.
 *
 * Every plain load of that address counts. A path counts no longer once it defines the address
 * anew, as the next iteration of a loop does for `a[i]`. The answer is exact, loops included,
 * unless more than 16,384 edges lie on the way, or more than 512 that close irreducible loops.
 * Then it is a lower bound.
 * @param probability A handle.
 * @param load A load of the analysed function.
 * @param block Any block of that function.
 * @param horizon How far ahead to look.
 * @param[out] need The chance, from zero to one.
 * @return ::CAIF_OK, ::CAIF_ERROR_ARGUMENT, ::CAIF_ERROR_MEMORY, or ::CAIF_ERROR_STATE if no
 *         function is analysed.
 */
CAIF_API caif_status caif_probability_need(caif_probability *probability, LLVMValueRef load,
                                           LLVMBasicBlockRef block, caif_horizon horizon,
                                           double *need);

#ifdef __cplusplus
}
#endif

#endif
