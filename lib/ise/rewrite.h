/* Checks a selection, and makes each instance call a function that defines its instruction. */
#ifndef ISE_REWRITE_H
#define ISE_REWRITE_H

#include "ise/simd.h"

#include <llvm-c/Types.h>

/*
 * Proves that each instance computes what its nodes do within the ports, that none overlap, and
 * that every block can be ordered. It shares no code with the search. False, with a message, if
 * not; or without one, if the arena is exhausted.
 */
bool selection_check(struct arena *arena, const struct flow_program *program,
                     const struct scalar_selection *scalars, const struct simd_selection *vectors,
                     const struct scalar_limits *limits, struct diagnostic *error);

/*
 * Rewrites the module that `program` was lifted from, by a checked selection. Instruction 3 becomes
 * the function `caif.ise.3`, and its form with four lanes in use `caif.ise.3.x4`. The nodes' values
 * are stale afterwards. False when memory runs out; the module is then fit only to be disposed of.
 */
bool rewrite_program(struct arena *arena, LLVMModuleRef module, const struct flow_program *program,
                     const struct scalar_selection *scalars, const struct simd_selection *vectors);

#endif
