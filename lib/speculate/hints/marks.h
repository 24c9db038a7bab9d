/*
 * Keeps the programmer's identifiers through the optimiser.
 *
 * Optimised IR has lost a field at offset zero, most local variables and each function that was
 * inlined. But comparisons and loads tend to keep their names. So before the optimiser runs, they
 * get names that list the identifiers behind them; label.h has the form. Only names change.
 */
#ifndef SPECULATE_HINTS_MARKS_H
#define SPECULATE_HINTS_MARKS_H

#include <llvm-c/Types.h>

/* Does nothing to a module that has its marks. */
void marks_add(LLVMModuleRef module);

#endif
