/*
 * Whether a load may run earlier than its program says, and on paths that never needed it. This is
 * the only header of the folder that the rest of the library includes.
 *
 * A load may move when safety_check_way and safety_prove both agree. A prefetch needs neither.
 * Every walk has a fixed bound, past which the answer is a refusal.
 */
#ifndef SPECULATE_SAFETY_SAFETY_H
#define SPECULATE_SAFETY_SAFETY_H

#include "alias/alias.h"
#include "caif/reason.h"
#include "ir/cfg.h"
#include "ir/walk.h"

enum {
    SAFETY_MOST_REPAIRS = 32
};

/* A move in question. It is asked about before anything has moved. */
struct speculation {
    struct alias_analysis *alias;
    const struct cfg *cfg;
    LLVMValueRef load;
    LLVMValueRef place; /* The load would go just before it. It dominates the load; never a phi. */

    /*
     * All that the address needs and that is not yet available at the place. A load among them is a
     * speculation of its own, which must be allowed too, for the same place.
     */
    const LLVMValueRef *chain;
    size_t chain_count;

    /* If set, the load will read from this pointer plus `offset_bytes`, and needs no chain. */
    LLVMValueRef anchor; /* Available at the place. */
    int64_t offset_bytes;
};

static inline bool speculation_moves(const struct speculation *speculation, LLVMValueRef value)
{
    return values_contain(speculation->chain, speculation->chain_count, value);
}

struct objection {
    caif_reason reason;   /* CAIF_REASON_NONE if there is none. */
    LLVMValueRef blocker; /* The instruction in the way, or NULL. */
};

/* Keeps poison out of an address: one operand is frozen, or the instruction loses its flags. */
struct repair {
    LLVMValueRef instruction;
    bool freezes;
    unsigned operand;
};

/* Why a load cannot fault at a place, and what must be done to keep that true. */
struct proof {
    unsigned alignment_bytes;
    LLVMValueRef anchor; /* If set, the address becomes this pointer plus `offset_bytes`. */
    int64_t offset_bytes;
    size_t repair_count;
    struct repair repairs[SAFETY_MOST_REPAIRS];
};

/* Why no load of a function may be moved or prefetched, if none may. */
caif_reason safety_function_refusal(const struct ir_module *ir, LLVMValueRef function);

/* The same for one load, wherever it would go. */
caif_reason safety_load_refusal(const struct ir_module *ir, LLVMValueRef load);

/* Whether an instruction of a chain, other than a load, may run whatever its operands are. */
bool safety_may_compute(const struct ir_module *ir, LLVMValueRef instruction);

/* Whether anything on a path from the place to the load may change its bytes, or synchronize. */
struct objection safety_check_way(const struct speculation *speculation);

/*
 * Whether the load may fault at the place. If not, it fills `proof`. Earlier accesses are evidence,
 * so a later place in a block may have a proof that an earlier one lacks.
 */
struct objection safety_prove(const struct speculation *speculation, struct proof *proof);

/* Takes from a moved or copied instruction of a chain all that may have held only where it was. */
void safety_strip(struct alias_analysis *alias, LLVMValueRef instruction);

/*
 * Call this once the load and its chain stand at the place. It strips them all, and does what the
 * proof asks. It may add instructions above the load and leave some of the chain unused, but it
 * deletes none. Addresses that were described before it are meaningless after it.
 */
void safety_secure(const struct speculation *speculation, const struct proof *proof,
                   LLVMBuilderRef builder);

#endif
