/* Whether the accesses of a nest of loops conflict across iterations of its outermost loop. */
#ifndef FUSE_LOOP_DEPENDENCE_H
#define FUSE_LOOP_DEPENDENCE_H

#include "alias/alias.h"
#include "ir/evolution.h"

enum {
    /* Of sizes, strides, trips and distances, so that no sum overflows. */
    DEPENDENCE_LARGEST_CONSTANT = 1 << 28
};

/* A load or store of the nest. */
struct reference {
    struct access access;
    size_t position; /* In the list of references. */
    bool is_affine;
    bool has_range;             /* It keeps to `evolution` and `reach_bytes`, over known trips. */
    uint64_t reach_bytes;       /* Its size, or that of the table that it looks something up in. */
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
     * They lie in a child of the root, and meet only at equal iterations of that child, as `out[j]`
     * does in `for i, for j`. Jamming is legal if it keeps whole copies of that body in order.
     */
    DEPENDENCE_ALIGNED,
    /* There is none if a run-time check holds; see overlap_require. */
    DEPENDENCE_CHECKABLE,
    DEPENDENCE_POSSIBLE,
};

static inline const struct ir_module *dependences_ir(const struct dependences *dependences)
{
    return dependences->nest.addresses.ir;
}

static inline bool reference_writes(const struct reference *reference)
{
    return reference->access.effect != CAIF_MOD_REF_READ;
}

/* Lists the accesses of `root`. False when memory runs out. Close it in either case. */
bool dependences_open(struct dependences *dependences, struct alias_analysis *alias,
                      const struct loops *loops, const struct loop *root);

/*
 * As dependences_open, but on the hope that no narrow index wraps. If the nest then has any
 * `narrow_indices`, all answers hold only after overlap_build's check, even one without tests.
 */
bool dependences_open_unwrapped(struct dependences *dependences, struct alias_analysis *alias,
                                const struct loops *loops, const struct loop *root);

/* The same, but lists only those of a loop inside `root`. */
bool dependences_open_part(struct dependences *dependences, struct alias_analysis *alias,
                           const struct loops *loops, const struct loop *root,
                           const struct loop *part);

/*
 * Describes the accesses of an innermost loop that can be isolated (ir/isolate.h) on two hopes:
 * that no store changes the sizes and pointers that it keeps reloading, and that no narrow index
 * wraps. The caller must have the nest's `steady_loads` checked against every store.
 */
bool dependences_open_hopefully(struct dependences *dependences, struct alias_analysis *alias,
                                const struct loops *loops, const struct loop *loop);

void dependences_close(struct dependences *dependences);

/* Whether an allocation has failed. */
bool dependences_exhausted(const struct dependences *dependences);

/* Whether an access of the root's own blocks runs in every iteration that reaches the latch. */
bool dependence_always_runs(const struct dependences *dependences,
                            const struct reference *reference);

/*
 * Whether two accesses keep loads from rising and stores from sinking, within an iteration or
 * across. Only for such moves does `!tbaa` count.
 */
bool dependence_orders(struct dependences *dependences, const struct reference *first,
                       const struct reference *second);

/* Whether both are affine, and move alike at a constant distance. */
bool dependence_move_together(const struct reference *first, const struct reference *second);

/*
 * Compares iterations of the root that are fewer than `window` apart, in either order. Ask about a
 * store and itself too. `!tbaa` is not used, so the answer lets stores move.
 */
enum dependence dependence_between(struct dependences *dependences, const struct reference *first,
                                   const struct reference *second, unsigned window);

#endif
