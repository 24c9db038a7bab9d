/*
 * Whether a loop can be jammed, and what each of its instructions then becomes.
 *
 * Iterations that run side by side are *lanes*. The body has two parts. In the *lockstep* part all
 * lanes take the same branches, so its blocks and inner loops exist once. The *serial* part is the
 * rest of the body, from the first point where a lane needs an earlier lane's result or may branch
 * its own way. The lanes run it one after another. Usually it is empty.
 */
#ifndef FUSE_LOOP_JAM_BODY_H
#define FUSE_LOOP_JAM_BODY_H

#include "caif/reason.h"
#include "fuse/loop/dependence.h"
#include "ir/counter.h"

enum {
    JAM_MOST_LANES = 16
};

struct jam_operation {
    LLVMValueRef instruction;
    struct jam_block *block;
    size_t index;    /* In the body. */
    bool is_serial;  /* It lies in the serial part. */
    bool is_varying; /* Lanes may get different values. */
    bool is_data;    /* Its value is wanted for more than affine addresses and shared branches. */

    const struct reference *reference; /* For a load or store. */
    bool is_linked; /* An access that meets one of another lane, in the same run of its block. */

    /*
     * An affine access of the lockstep part lies at a constant distance from the first such access
     * of its block that moves alike. It needs no address of its own. Others have no leader.
     */
    const struct jam_operation *leader;
    int64_t distance_bytes;

    /* From lane to lane: of the address, given a leader, or of an induction of the root. */
    const struct polynomial *stride;
};

struct jam_block {
    LLVMBasicBlockRef original;
    const struct loop *loop; /* The innermost around it. */
    size_t index;            /* In the body. */
    size_t first;            /* Its operations are those from `first` up to `end`. */
    size_t end;
    bool has_links; /* So each lane must finish the block before the next begins it. */
};

struct reference_pair {
    const struct reference *first;
    const struct reference *second;
};

struct jam_body {
    const struct ir_module *ir;
    const struct loop *root;
    struct counter counter;
    struct dependences dependences; /* Its arena holds all that follows. */

    VECTOR(struct jam_block *) blocks;         /* In reverse postorder. */
    VECTOR(struct jam_operation *) operations; /* Block by block. */
    struct map by_value;
    const struct jam_operation *split;     /* The first of the serial part. */
    VECTOR(struct reference_pair) unknown; /* Independent only if a run-time check holds. */
    unsigned most_lanes;                   /* That the dependences allow. */
};

/*
 * Says why the loop cannot be jammed, if it cannot. When memory runs out, the answer is a refusal
 * and jam_body_exhausted is true. Close the body in any case.
 */
caif_reason jam_body_open(struct jam_body *body, struct alias_analysis *alias,
                          const struct loops *loops, const struct loop *root);

void jam_body_close(struct jam_body *body);

bool jam_body_exhausted(const struct jam_body *body);

/* How many indices are affine only if a run-time check shows that they do not wrap. */
static inline size_t jam_narrow_index_count(const struct jam_body *body)
{
    return body->dependences.nest.narrow_indices.count;
}

/* NULL for a value from outside the loop. */
struct jam_operation *jam_operation_of(const struct jam_body *body, LLVMValueRef value);

struct jam_block *jam_block_of(const struct jam_body *body, LLVMBasicBlockRef block);

/* Whether an instruction only computes or branches. */
bool jam_has_no_effect(const struct ir_module *ir, LLVMValueRef instruction);

/* Whether it is a phi of the root's header. Without a stride, it is *carried* from lane to lane. */
static inline bool jam_is_root_phi(const struct jam_body *body,
                                   const struct jam_operation *operation)
{
    return operation->block->original == body->root->header &&
           LLVMIsAPHINode(operation->instruction);
}

/* Whether each lane has its own copy. Otherwise lane 0's serves all, or no other is wanted. */
static inline bool jam_is_replicated(const struct jam_operation *operation)
{
    return operation->is_serial || (operation->is_varying && operation->is_data);
}

#endif
