/* __builtin_expect in IR that has not been through the pass that turns it into weights. */
#ifndef SPECULATE_ODDS_EXPECT_H
#define SPECULATE_ODDS_EXPECT_H

#include "ir/module.h"

/* Gives each successor a weight, if the terminator tests the result of llvm.expect. */
bool expect_read(const struct ir_module *ir, LLVMValueRef terminator, double *weights);

#endif
