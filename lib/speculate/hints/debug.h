/* Recovers identifiers from debug information, for IR whose values have no useful names. */
#ifndef SPECULATE_HINTS_DEBUG_H
#define SPECULATE_HINTS_DEBUG_H

#include <llvm-c/Types.h>

#include "speculate/hints/words.h"

/*
 * Adds the variable that holds a value, the field that it was loaded from, and the function that it
 * was inlined from, unless `branch` comes from there too. It takes bounded time.
 */
void debug_add_words(struct words *words, LLVMValueRef value, LLVMValueRef branch);

#endif
