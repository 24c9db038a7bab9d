/*
 * Once a check has shown that an innermost loop's narrow indices do not wrap, gives its accesses
 * 64-bit addresses. These show the unroller and the planner the distances that were hidden.
 */
#ifndef FUSE_LOOP_UNWRAP_H
#define FUSE_LOOP_UNWRAP_H

#include "fuse/loop/dependence.h"
#include "ir/expander.h"

struct unwrapping {
    struct wide_address *addresses;
    size_t count;
};

/*
 * Builds where each address starts, which changes nothing that the program does. The expander
 * stands before the root, and all references lie in one loop. False when memory runs out.
 */
bool unwrap_prepare(struct unwrapping *unwrapping, struct dependences *dependences,
                    struct expander *expander);

/* Makes the loop use the addresses. It must run only when the check has passed. */
void unwrap_apply(const struct unwrapping *unwrapping, LLVMBuilderRef builder,
                  const struct loop *loop, LLVMBasicBlockRef preheader);

#endif
