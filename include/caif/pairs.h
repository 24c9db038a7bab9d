/**
 * @file
 * Pair discovery: which accesses of a block lie close enough together to fuse.
 *
 * A candidate is two plain scalar loads, or two such stores, whose addresses differ by a constant
 * and which together span at most 64 bytes. The earlier is the *head*, the later the *tail*, and
 * the instructions between them are the *catalyst*. Discovery changes nothing, and does not ask
 * whether the two can be made neighbours: hoist.h does.
 *
 * @code
 * caif_pair pair = {.size = sizeof pair};
 * if (caif_pairs_scan(pairs, block) == CAIF_OK) {
 *     while (caif_pairs_next(pairs, &pair)) {
 *         consider(pair.head, pair.tail);
 *     }
 * }
 * @endcode
 */
#ifndef CAIF_PAIRS_H
#define CAIF_PAIRS_H

#include <llvm-c/Types.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <caif/options.h>
#include <caif/status.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Lists the candidates of one block at a time. One thread at a time. */
typedef struct caif_pairs caif_pairs;

/** A candidate pair. */
typedef struct caif_pair {
    size_t size;            /**< Set by the caller to `sizeof(caif_pair)`. */
    LLVMValueRef head;      /**< The earlier access. */
    LLVMValueRef tail;      /**< The later access. */
    int64_t distance_bytes; /**< The tail's address minus the head's. */
    /** The instructions in between, in order, without debug intrinsics. The handle owns the array,
     * which lasts until the next scan. */
    const LLVMValueRef *catalyst;
    size_t catalyst_count; /**< The length of #catalyst. */
} caif_pair;

/**
 * Creates a pair finder.
 * @param module Valid IR. It is borrowed, never changed, and must outlive the handle.
 * @param options Read during the call only; NULL for the defaults.
 * @param[out] pairs The handle, which the caller destroys; NULL after a failure.
 * @return ::CAIF_OK, ::CAIF_ERROR_ARGUMENT, ::CAIF_ERROR_MEMORY or ::CAIF_ERROR_VERSION.
 */
CAIF_API caif_status caif_pairs_create(LLVMModuleRef module, const caif_options *options,
                                       caif_pairs **pairs);

/**
 * Destroys a pair finder.
 * @param pairs A handle or NULL.
 */
CAIF_API void caif_pairs_destroy(caif_pairs *pairs);

/**
 * Tells why the last failed call failed.
 * @param pairs A handle.
 * @return A string that the handle owns, good until its next failure; empty before the first.
 */
CAIF_API const char *caif_pairs_error(const caif_pairs *pairs);

/**
 * Finds the candidates of a block, in place of those of the last scan.
 *
 * The result is a snapshot: the block may change while it is listed, and the list does not follow.
 * @param pairs A handle.
 * @param block A block of the module.
 * @return ::CAIF_OK; or ::CAIF_ERROR_ARGUMENT or ::CAIF_ERROR_MEMORY, and then the list is empty.
 */
CAIF_API caif_status caif_pairs_scan(caif_pairs *pairs, LLVMBasicBlockRef block);

/**
 * Takes the next candidate of the last scan.
 *
 * Heads come in program order, each with all its tails in program order, so one access may appear
 * in many candidates.
 * @param pairs A handle.
 * @param[in,out] pair Receives the candidate. Its `size` must be set.
 * @return False at the end of the list, and for an unusable argument, which leaves a message.
 */
CAIF_API bool caif_pairs_next(caif_pairs *pairs, caif_pair *pair);

#ifdef __cplusplus
}
#endif

#endif
