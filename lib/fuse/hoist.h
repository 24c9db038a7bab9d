/*
 * Use-def hoisting: the tail's chain moves to just before the head, and the tail to just after it.
 * Sinking is its mirror: the head moves to just before the tail, and its chain to just after that.
 *
 * hoist_check decides and changes nothing; hoist_apply rewrites and decides nothing. A move keeps
 * the alias analysis true, and never separates a pinned pair.
 */
#ifndef FUSE_HOIST_H
#define FUSE_HOIST_H

#include "alias/alias.h"
#include "caif/reason.h"

enum {
    HOIST_LONGEST_CATALYST = 1024
};

/* Set `alias` and zero the rest. */
struct hoister {
    struct alias_analysis *alias;
    struct arena arena;
    struct map partners; /* Each access of a pinned pair -> the other. */
};

struct hoist_request {
    LLVMValueRef head;
    LLVMValueRef tail;
    /* Address the tail as the head's pointer plus `distance_bytes`, which the caller vouches for.
     * The old address computation then stays where it is, possibly dead. */
    bool derives_address;
    int64_t distance_bytes;
    bool sinks;
    /* For a move that is only planned: the order to assume, from the head to the tail. */
    const LLVMValueRef *assumed_order;
};

struct verdict {
    caif_reason reason;
    LLVMValueRef blocker; /* NULL only with CAIF_REASON_NONE. */
    unsigned evidence;    /* For a legal move, a bit for each caif_analysis that it rests on. */
};

/* A checked move. It is good until the block changes. */
struct move {
    struct hoist_request request;
    size_t catalyst_count;
    LLVMValueRef catalyst[HOIST_LONGEST_CATALYST]; /* Without debug intrinsics. */
    bool in_chain[HOIST_LONGEST_CATALYST];
};

/* Decides on any two instructions. If they can become neighbours, `move` says how. */
struct verdict hoist_check(struct hoister *hoister, struct hoist_request request,
                           struct move *move);

/* Makes a move that hoist_check allowed in the real order. It deletes nothing and cannot fail. */
void hoist_apply(const struct hoister *hoister, const struct move *move);

/*
 * Keeps two neighbours together from now on: neither joins another pair, and a chain that needs
 * one takes both. False, with neither pinned, when memory runs out.
 */
bool hoist_pin(struct hoister *hoister, LLVMValueRef head, LLVMValueRef tail);

/* Drops the pins and frees all memory. Call it after deleting a pinned access. */
void hoist_forget(struct hoister *hoister);

#endif
