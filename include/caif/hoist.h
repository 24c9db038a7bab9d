/**
 * @file
 * Use-def hoisting: making two accesses of a block neighbours, where that is provably safe.
 *
 * The instructions between head and tail that the tail needs (its *chain*) move to just before the
 * head, and the tail moves to just after it. Nothing is created or deleted; names, metadata and
 * debug locations stay. The addresses need not be close, so any two loads or two stores will do.
 *
 * *Sinking* is the mirror, and may be legal where hoisting is not. The head moves to just before
 * the tail, and what needs the head's value moves to just after the tail.
 */
#ifndef CAIF_HOIST_H
#define CAIF_HOIST_H

#include <llvm-c/Types.h>
#include <stddef.h>

#include <caif/options.h>
#include <caif/reason.h>
#include <caif/status.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Checks and makes moves in one module. One thread at a time. */
typedef struct caif_hoist caif_hoist;

/** Whether a move is legal. A refusal is an answer, not an error. */
typedef struct caif_verdict {
    size_t size;          /**< Set by the caller to `sizeof(caif_verdict)`. */
    caif_reason reason;   /**< ::CAIF_REASON_NONE for a legal move. */
    LLVMValueRef blocker; /**< The instruction in the way; NULL for a legal move. */
} caif_verdict;

/**
 * Creates a hoister.
 * @param module Valid IR. It is borrowed, and must outlive the handle.
 * @param options Read during the call only; NULL for the defaults.
 * @param[out] hoist The handle, which the caller destroys; NULL after a failure.
 * @return ::CAIF_OK, ::CAIF_ERROR_ARGUMENT, ::CAIF_ERROR_MEMORY or ::CAIF_ERROR_VERSION.
 */
CAIF_API caif_status caif_hoist_create(LLVMModuleRef module, const caif_options *options,
                                       caif_hoist **hoist);

/**
 * Destroys a hoister. Its moves stay.
 * @param hoist A handle or NULL.
 */
CAIF_API void caif_hoist_destroy(caif_hoist *hoist);

/**
 * Tells why the last failed call failed.
 * @param hoist A handle.
 * @return A string that the handle owns, good until its next failure; empty before the first.
 */
CAIF_API const char *caif_hoist_error(const caif_hoist *hoist);

/**
 * Drops what the handle remembers, its pairs included. Call it after any change to the module that
 * this handle did not make, before the next check or move.
 * @param hoist A handle or NULL.
 */
CAIF_API void caif_hoist_invalidate(caif_hoist *hoist);

/**
 * Tells whether caif_hoist_apply() would make the move, and changes nothing.
 * @param hoist A handle.
 * @param head An instruction of the module.
 * @param tail The instruction that should follow it.
 * @param[in,out] verdict Receives the answer if the call succeeds. Its `size` must be set.
 * @return ::CAIF_OK, even for a refusal; ::CAIF_ERROR_ARGUMENT or ::CAIF_ERROR_MEMORY.
 */
CAIF_API caif_status caif_hoist_check(caif_hoist *hoist, LLVMValueRef head, LLVMValueRef tail,
                                      caif_verdict *verdict);

/**
 * Makes the tail follow the head if that is legal. A refusal or a failure changes nothing.
 *
 * The handle remembers the pair, and its later moves never separate the two. To protect accesses
 * that are neighbours already, apply this to them as well.
 * @param hoist A handle.
 * @param head An instruction of the module.
 * @param tail The instruction that should follow it.
 * @param[in,out] verdict Receives the answer if the call succeeds. Its `size` must be set.
 * @return ::CAIF_OK, even for a refusal; ::CAIF_ERROR_ARGUMENT or ::CAIF_ERROR_MEMORY.
 */
CAIF_API caif_status caif_hoist_apply(caif_hoist *hoist, LLVMValueRef head, LLVMValueRef tail,
                                      caif_verdict *verdict);

/**
 * Tells whether caif_hoist_apply_sinking() would make the move, and changes nothing.
 * @param hoist A handle.
 * @param head An instruction of the module.
 * @param tail The instruction that it should precede.
 * @param[in,out] verdict Receives the answer if the call succeeds. Its `size` must be set.
 * @return As caif_hoist_check().
 */
CAIF_API caif_status caif_hoist_check_sinking(caif_hoist *hoist, LLVMValueRef head,
                                              LLVMValueRef tail, caif_verdict *verdict);

/**
 * Like caif_hoist_apply(), but the tail stays and the head sinks to it.
 * @param hoist A handle.
 * @param head An instruction of the module.
 * @param tail The instruction that it should precede.
 * @param[in,out] verdict Receives the answer if the call succeeds. Its `size` must be set.
 * @return As caif_hoist_apply().
 */
CAIF_API caif_status caif_hoist_apply_sinking(caif_hoist *hoist, LLVMValueRef head,
                                              LLVMValueRef tail, caif_verdict *verdict);

#ifdef __cplusplus
}
#endif

#endif
