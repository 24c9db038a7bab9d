/* LLVM's own static branch probabilities, which the name hints are measured against. */
#ifndef IR_BASELINE_H
#define IR_BASELINE_H

#include <llvm-c/Types.h>
#include <stdbool.h>

/*
 * Leaves `!caif.baseline !{i32 N}` on each conditional `br` of a valid module: the chance of the
 * first successor, in units of 2^-31, that LLVM's BranchProbabilityInfo gives it without weights.
 * It borrows stderr meanwhile. If it returns false, it has printed the reason.
 */
bool baseline_annotate(LLVMModuleRef module);

#endif
