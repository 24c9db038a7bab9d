/*
 * A language of four arrays of 64-bit integers, named a to d, whose arithmetic wraps.
 *
 *     program = array "=" sum {";" array "=" sum}
 *     sum     = product {("+" | "-") product}
 *     product = factor {"*" factor}
 *     factor  = number | array ["[" digit "]"] | "(" sum ")"
 *
 * A statement assigns a whole array, and `a[1]` is `a` seen one element further on. So
 * `b = a[1] - a` takes differences. The arrays reach nine elements past their count.
 */
#ifndef TOY_LANGUAGE_H
#define TOY_LANGUAGE_H

#include <llvm-c/Core.h>

/* Adds `void kernel(count, a, b, c, d)` to the module. The count is at least one. */
void translate(const char *program, LLVMModuleRef module);

#endif
