/**
 * @file
 * Profile guidance: count how often each block runs, and let the counts guide the next build.
 *
 * Instrument a module, run its program, and apply the profile to the same module in the next build.
 * Do both at one point: after the usual optimisations, and before caif_optimizer_run().
 *
 * @code
 * caif_profile_instrument(profile, module, "counts.caifprof"); // First build.
 *
 * caif_profile_add(profile, "counts.caifprof", text, size);    // Second build.
 * caif_profile_apply(profile, module);
 * caif_optimizer_run(optimizer, module);
 * @endcode
 */
#ifndef CAIF_PROFILE_H
#define CAIF_PROFILE_H

#include <llvm-c/Types.h>
#include <stddef.h>

#include <caif/status.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The sum of any number of runs. It serves any number of modules in turn. */
typedef struct caif_profile caif_profile;

/**
 * Creates a profile with no counts.
 * @param[out] profile Receives the handle, which the caller owns; NULL on failure.
 * @return ::CAIF_OK, ::CAIF_ERROR_ARGUMENT, ::CAIF_ERROR_MEMORY or ::CAIF_ERROR_VERSION.
 */
CAIF_API caif_status caif_profile_create(caif_profile **profile);

/**
 * Frees a profile and its warnings.
 * @param profile A handle, or NULL.
 */
CAIF_API void caif_profile_destroy(caif_profile *profile);

/**
 * Tells why the last call on this handle failed.
 * @param profile A handle.
 * @return A message, empty if nothing has failed. It lasts until the handle's next failure.
 */
CAIF_API const char *caif_profile_error(const caif_profile *profile);

/**
 * Verifies a module, and makes it count its blocks and edges. When its program ends through `exit`
 * or `main`, the module appends its counts to a file. It needs no library for that.
 * @param profile A handle, which only keeps the message.
 * @param module For RV64 Linux. Borrowed for the call, and unchanged unless that succeeds.
 * @param path The file, as the running program will see it.
 * @return ::CAIF_OK, ::CAIF_ERROR_ARGUMENT, ::CAIF_ERROR_INVALID_IR, ::CAIF_ERROR_MEMORY,
 *         ::CAIF_ERROR_REFUSED (another target) or ::CAIF_ERROR_STATE (instrumented already).
 */
CAIF_API caif_status caif_profile_instrument(caif_profile *profile, LLVMModuleRef module,
                                             const char *path);

/**
 * Like caif_profile_instrument(), but the module writes a training file for name hints: the words
 * of each two-way branch, its counts, and what the static heuristics say of it. See caif/names.h.
 * @param profile A handle, which only keeps the message.
 * @param module For RV64 Linux. Borrowed for the call, and unchanged unless that succeeds.
 * @param path The file, as the running program will see it.
 * @param program What the file calls the program.
 * @return As caif_profile_instrument().
 */
CAIF_API caif_status caif_profile_instrument_branches(caif_profile *profile, LLVMModuleRef module,
                                                      const char *path, const char *program);

/**
 * Adds the counts in a file that instrumented programs wrote. A damaged one adds nothing.
 * @param profile A handle. If memory runs out, it may have taken some of the counts.
 * @param name What messages call the file.
 * @param text Its content, borrowed for the call. It needs no terminator.
 * @param text_bytes The length of `text`.
 * @return ::CAIF_OK, ::CAIF_ERROR_ARGUMENT, ::CAIF_ERROR_MEMORY or ::CAIF_ERROR_INVALID_PROFILE
 *         (the message has the line).
 */
CAIF_API caif_status caif_profile_add(caif_profile *profile, const char *name, const char *text,
                                      size_t text_bytes);

/**
 * Verifies a module, and gives it the counts as LLVM's own metadata, which the optimizer and the
 * back end read. A function that has changed, or that the profile lacks, gets none, and a warning.
 * @param profile A handle.
 * @param module Borrowed for the call. It keeps its meaning, whatever the result.
 * @return ::CAIF_OK, ::CAIF_ERROR_ARGUMENT, ::CAIF_ERROR_INVALID_IR or ::CAIF_ERROR_MEMORY.
 */
CAIF_API caif_status caif_profile_apply(caif_profile *profile, LLVMModuleRef module);

/**
 * Gives a warning from the last caif_profile_apply().
 * @param profile A handle.
 * @param index From zero.
 * @return A message that lasts until the next such call; NULL past the last one.
 */
CAIF_API const char *caif_profile_warning(const caif_profile *profile, size_t index);

#ifdef __cplusplus
}
#endif

#endif
