/**
 * @file
 * A caller's own alias analysis, asked about whatever libcaif cannot decide.
 *
 * It is part of the options, so it serves queries, hoisting, plans and the optimizer alike. It is
 * believed: a wrong answer is a miscompile. It may read the IR but not change it, nor use the
 * handle that is asking. The optimizer copies and deletes instructions as it goes, so an oracle
 * should judge a value by what it is, and keep none beyond the question.
 *
 * @code
 * // On this machine, no two address spaces share memory.
 * static caif_alias_result by_space(void *context, const caif_location *a, const caif_location *b)
 * {
 *     return LLVMTypeOf(a->pointer) != LLVMTypeOf(b->pointer) ? CAIF_ALIAS_NO : CAIF_ALIAS_MAY;
 * }
 *
 * static const caif_oracle oracle = {
 *     .size = sizeof oracle, .alias = by_space, .alias_across_iterations = by_space};
 * caif_options_set_oracle(options, &oracle);
 * @endcode
 */
#ifndef CAIF_ORACLE_H
#define CAIF_ORACLE_H

#include <stddef.h>

#include <caif/alias.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A piece of memory that an oracle is asked about. It lasts until the oracle returns. */
typedef struct caif_location {
    size_t size;              /**< The library's `sizeof(caif_location)`. */
    LLVMValueRef pointer;     /**< Where it starts. */
    uint64_t size_bytes;      /**< Its length, or ::CAIF_SIZE_UNKNOWN. */
    LLVMValueRef instruction; /**< The access or the call that uses it, or NULL. */
} caif_location;

/**
 * Relates two pieces of memory in one function.
 * @param context The oracle's.
 * @param first One piece.
 * @param second The other.
 * @return ::CAIF_ALIAS_NO only if accesses to them may change places in either direction, which
 *         different types alone do not show. A value that is not a result counts as "may".
 */
typedef caif_alias_result caif_alias_callback(void *context, const caif_location *first,
                                              const caif_location *second);

/**
 * Tells what a call may do to a piece of memory. Freeing it counts as writing it.
 * @param context The oracle's.
 * @param call A `call`, `invoke` or `callbr`.
 * @param location Memory in the same function.
 * @return All that the call may do. A value that is not an effect counts as "both".
 */
typedef caif_mod_ref caif_mod_ref_callback(void *context, LLVMValueRef call,
                                           const caif_location *location);

/** The questions that a caller can answer. Each function may be NULL. */
typedef struct caif_oracle {
    size_t size;                /**< Set by the caller to `sizeof(caif_oracle)`. */
    void *context;              /**< Passed to each function. */
    caif_alias_callback *alias; /**< Answers within one loop iteration, as caif/alias.h does. */
    /** Answers for any two iterations. Its "no" holds within one too, and saves a run-time check.
     */
    caif_alias_callback *alias_across_iterations;
    caif_mod_ref_callback *mod_ref; /**< Answers for calls. */
} caif_oracle;

/**
 * Gives an oracle to the handles that are created from these options from now on.
 * @param options A handle.
 * @param oracle It is borrowed, and must outlive those handles; NULL for none. It is called on
 *        the threads that use them.
 * @return ::CAIF_OK or ::CAIF_ERROR_ARGUMENT.
 */
CAIF_API caif_status caif_options_set_oracle(caif_options *options, const caif_oracle *oracle);

#ifdef __cplusplus
}
#endif

#endif
