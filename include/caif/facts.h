/**
 * @file
 * Tells the scheduler and the exact solver what a module's IR shows and its assembly hides.
 *
 * @code
 * caif_optimizer_run(optimizer, module);
 * caif_assembly_vouch_module(assembly, module, CAIF_FACT_NO_VOLATILE | CAIF_FACT_PRIVATE_FRAME);
 * // Have the back end write verbose assembly, whose comments mark the spills. Then:
 * caif_assembly_schedule(assembly, "kernel.s", text, text_bytes);
 * @endcode
 */
#ifndef CAIF_FACTS_H
#define CAIF_FACTS_H

#include <llvm-c/Types.h>

#include <caif/exact.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * Calls caif_assembly_vouch() for each function that a module defines, with what its IR proves.
 *
 * The facts are those of this module alone, so give the next module a new handle. They hold only
 * if no further pass comes before the back end.
 *
 * @param assembly A handle.
 * @param module Valid IR for a RISC-V ELF target. It is borrowed for the call and not changed.
 * @param wanted The ::caif_fact values to look for, joined with `|`. Leave out
 *        ::CAIF_FACT_STANDARD_CONVENTION if the back end is told, by other means than the
 *        functions' attributes, to reserve registers, allocate them across functions, outline
 *        code or use TLS descriptors.
 * @return ::CAIF_OK, ::CAIF_ERROR_ARGUMENT, ::CAIF_ERROR_MEMORY or ::CAIF_ERROR_VERSION.
 */
CAIF_API caif_status caif_assembly_vouch_module(caif_assembly *assembly, LLVMModuleRef module,
                                                unsigned wanted);

/**
 * Calls caif_exact_choose() for each hot function that a module defines, and for no other.
 *
 * A function with a profile is hot if it has one of the blocks that make up 99% of the counts. One
 * without is hot if it has the attribute `hot`, or a loop that is not cold.
 *
 * @param exact A handle.
 * @param module Valid IR. It is borrowed for the call and not changed.
 * @return ::CAIF_OK, ::CAIF_ERROR_ARGUMENT, ::CAIF_ERROR_MEMORY or ::CAIF_ERROR_VERSION.
 */
CAIF_API caif_status caif_exact_choose_hot(caif_exact *exact, LLVMModuleRef module);

/**
 * Renames each block that has a profile's count after that count. A back end that keeps names and
 * writes verbose assembly then leaves it in a comment, where the exact solver finds its weights.
 * @param module Valid IR that no further pass will change, in a context that keeps names.
 * @return ::CAIF_OK, ::CAIF_ERROR_ARGUMENT, ::CAIF_ERROR_MEMORY or ::CAIF_ERROR_VERSION.
 */
CAIF_API caif_status caif_exact_mark_counts(LLVMModuleRef module);

#ifdef __cplusplus
}
#endif

#endif
