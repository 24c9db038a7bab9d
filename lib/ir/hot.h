/* Tells the exact solver, which sees only assembly, what the IR knows of where the time goes. */
#ifndef IR_HOT_H
#define IR_HOT_H

#include "ir/frequency.h"

/*
 * With a profile, whether it has a hot block. Without one, whether it has the attribute `hot` or a
 * loop that is not cold.
 */
bool is_hot_function(const struct frequencies *frequencies, LLVMValueRef function);

/* Names each block of a measured function after its count, as machine/text/weights.h reads it. */
void name_blocks_by_count(const struct frequencies *frequencies);

#endif
