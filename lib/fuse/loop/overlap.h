/*
 * A run-time check, made before a nest of loops, that some of its accesses stay apart.
 *
 * Accesses that move together form a group, which covers one range of bytes while the nest runs.
 * The check compares ranges. It may fail needlessly, but it never traps and is never poison.
 *
 * overlap.c collects the tests, overlap_build.c builds them, and overlap_scopes.c records what they
 * prove. A function that returns false or NULL has run out of memory.
 */
#ifndef FUSE_LOOP_OVERLAP_H
#define FUSE_LOOP_OVERLAP_H

#include "fuse/loop/dependence.h"
#include "ir/expander.h"

struct overlap_group {
    struct evolution origin;
    int64_t low_bytes, high_bytes; /* What the members cover, from the origin. */
    VECTOR(const struct reference *) members;
};

enum overlap_kind {
    OVERLAP_APART,    /* The ranges are disjoint. */
    OVERLAP_IN_PLACE, /* They are, or else the origins are equal throughout. */
    OVERLAP_ROWS,     /* They are, or else both keep within one stride of the root. */
    OVERLAP_COLUMNS,  /* A window of the root's iterations keeps within one stride of its child. */
};

struct overlap_test {
    enum overlap_kind kind;
    const struct overlap_group *first, *second;
};

/* Set `dependences`, in whose arena it lives, and zero the rest. */
struct overlap_check {
    struct dependences *dependences;
    VECTOR(struct overlap_group *) groups;
    VECTOR(struct overlap_test) tests; /* Each costs about six instructions. */
    unsigned window;                   /* The widest that was asked for. */
    struct map facts;                  /* Access -> what overlap_mark gives it. */
    bool has_facts;
};

static inline int64_t overlap_offset(const struct overlap_group *group,
                                     const struct reference *member)
{
    return (int64_t)(member->evolution.start.constant - group->origin.start.constant);
}

/* Adds a pair whose dependence within `window` is DEPENDENCE_CHECKABLE. */
bool overlap_require(struct overlap_check *check, const struct reference *first,
                     const struct reference *second, unsigned window);

/* Asks that two accesses never meet. Both must have ranges, and they must not move together. */
bool overlap_require_apart(struct overlap_check *check, const struct reference *first,
                           const struct reference *second);

/*
 * Once all pairs are added: lets two groups of an innermost loop be the very same array, where they
 * would then meet only within an iteration, and only by a load followed by a store.
 */
void overlap_allow_in_place(struct overlap_check *check);

/* Whether members of two groups share a byte when the origins are equal. */
bool overlap_meet_in_place(const struct overlap_group *first_group, const struct reference *first,
                           const struct overlap_group *second_group,
                           const struct reference *second);

/*
 * Builds the check as an i1, with an expander that stands where the root is about to be entered. It
 * includes that the nest's steady phis start as they go on, and that its narrow indices do not
 * wrap. The latter fails if a loop that moves one has unknown trips.
 */
LLVMValueRef overlap_build_with(struct overlap_check *check, struct expander *expander);

/* Declares the scopes of overlap_mark, where a run of the loop that they hold for is to start. */
bool overlap_declare(struct overlap_check *check, LLVMBuilderRef builder);

/*
 * Records what the check proves of an access, as `noalias` scopes, on `copy`: the access itself or
 * a copy of it, which runs only after the check has passed. All pairs must have been added.
 */
bool overlap_mark(struct overlap_check *check, LLVMValueRef access, LLVMValueRef copy);

/*
 * In place, two accesses can meet within an iteration but not across two, which scopes can say only
 * once the loop is unrolled. The unroller calls this on each instruction of each of the `copies`
 * iterations that it has merged, after it has made all copies and the remainder.
 */
bool overlap_mark_iteration(const struct ir_module *ir, struct arena *arena,
                            LLVMValueRef instruction, unsigned copy, unsigned copies);

/* Removes the notes that overlap_mark left in a function for overlap_mark_iteration. */
void overlap_remove_notes(const struct ir_module *ir, LLVMValueRef function);

#endif
