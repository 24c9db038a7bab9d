/* Whether the accesses of a nest of loops conflict across iterations of its outermost loop. */
#ifndef FUSE_LOOP_DEPENDENCE_H
#define FUSE_LOOP_DEPENDENCE_H

#include "alias/alias.h"
#include "ir/evolution.h"

/* A load or store of the nest. */
struct reference {
    struct access access;
    bool is_affine;
    struct evolution evolution; /* Of its address, if that is affine. */
};

struct dependences {
    struct nest nest;
    struct alias_analysis *alias;
    struct arena arena;
    VECTOR(struct reference *) references; /* The plain accesses, in the order of `blocks`. */
    bool has_other_effects; /* Something else may touch memory, or not return: a call, say. */
    VECTOR(LLVMValueRef) scope_declarations;
};

enum dependence {
    /* In different iterations of the root, the two never touch one byte, or both only read. */
    DEPENDENCE_NONE,
    /*
     * They lie in one loop, and meet only when each loop inside the root has got equally far for
     * both, as `out[j]` does in `for i, for j`. Jamming keeps their order.
     */
    DEPENDENCE_ALIGNED,
    /* There is none if a run-time check holds; see overlap_require. */
    DEPENDENCE_CHECKABLE,
    DEPENDENCE_POSSIBLE,
};

/* Lists the accesses of `root`. False when memory runs out. Close it in either case. */
bool dependences_open(struct dependences *dependences, struct alias_analysis *alias,
                      const struct loops *loops, const struct loop *root);

void dependences_close(struct dependences *dependences);

/*
 * Compares iterations of the root that are fewer than `window` apart, in either order. Ask about a
 * store and itself too. `!tbaa` is not used, so the answer lets stores move.
 */
enum dependence dependence_between(struct dependences *dependences, const struct reference *first,
                                   const struct reference *second, unsigned window);

#endif
