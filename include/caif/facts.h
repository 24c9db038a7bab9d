/**
 * @file
 * Tells the scheduler of assembly what a module's IR shows and its assembly hides.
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

#include <caif/assembly.h>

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

#ifdef __cplusplus
}
#endif

#endif
