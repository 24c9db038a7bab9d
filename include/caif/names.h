/**
 * @file
 * Keeps the programmer's identifiers through LLVM's optimiser, for the name hints.
 *
 * Optimised IR has lost a field at offset zero, most local variables and each inlined function.
 * A compiler gets them back like this:
 *
 * @code
 * caif_names_keep(module);               // As the front end made it, with its values' names.
 * LLVMRunPasses(module, "default<O3>", machine, pass_options);
 * caif_optimizer_run(optimizer, module);
 * @endcode
 */
#ifndef CAIF_NAMES_H
#define CAIF_NAMES_H

#include <llvm-c/Types.h>

#include <caif/status.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * Renames comparisons and loads after the identifiers that feed them, and changes no code. A second
 * call does nothing. Modules of separate contexts may be given on separate threads.
 * @param module Valid IR, borrowed for the call. Its context must not discard names.
 * @return ::CAIF_OK, ::CAIF_ERROR_ARGUMENT or ::CAIF_ERROR_VERSION.
 */
CAIF_API caif_status caif_names_keep(LLVMModuleRef module);

#ifdef __cplusplus
}
#endif

#endif
