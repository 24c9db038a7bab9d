/* Whether the loops of a function end. */
#ifndef ALIAS_POINTS_TERMINATION_H
#define ALIAS_POINTS_TERMINATION_H

#include "ir/module.h"
#include "support/arena.h"

/*
 * A `mustprogress` loop must end unless it does something that another thread or a device can see,
 * and `is_silent` says that the function never does. False, too, when memory runs out.
 */
bool termination_is_certain(struct arena *arena, LLVMValueRef function, bool is_silent);

#endif
