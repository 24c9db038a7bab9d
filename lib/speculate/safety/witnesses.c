/*
 * Proof by earlier accesses. Two accesses from one base are to one object, and so is all between
 * them. If they are less than a page apart, no guard page can lie there either.
 *
 * Distances rest on the flags of both addresses. A witness has run, so its flags held; the load's
 * hold only if it runs. It is therefore given a new address, which is made from a witness's.
 */
#include "speculate/safety/argument.h"
#include "speculate/safety/paths.h"

enum {
    FARTHEST_WITNESS_BYTES = SMALLEST_PAGE_BYTES / 2
};

struct testimony {
    LLVMValueRef nearest;  /* The pointer of the latest witness. */
    LLVMValueRef earliest; /* The witness that completed the proof. */
    bool reaches_start;
    bool reaches_end;
    uint64_t alignment_bytes;
};

static void hear(const struct argument *argument, LLVMValueRef witness, struct testimony *testimony)
{
    struct access access;
    int64_t start;
    access_describe(argument->ir, witness, &access);
    if (!argument_distance(argument, argument->load.pointer, access.pointer, &start)) {
        return;
    }

    testimony->alignment_bytes =
        max_u64(testimony->alignment_bytes, alignment_at(LLVMGetAlignment(witness), start));
    if (testimony->earliest || magnitude(start) > FARTHEST_WITNESS_BYTES) {
        return;
    }
    testimony->nearest = testimony->nearest ? testimony->nearest : access.pointer;
    testimony->reaches_start |= start <= 0;
    testimony->reaches_end |=
        start + (int64_t)access.size_bytes >= (int64_t)argument->load.size_bytes;
    if (testimony->reaches_start && testimony->reaches_end) {
        testimony->earliest = witness;
    }
}

/* A witness's base register makes the shortest address. */
static void anchor_at(struct argument *argument, LLVMValueRef pointer)
{
    struct proof *proof = argument->proof;
    proof->anchor = ir_without_offsets(pointer);
    if (!argument_distance(argument, proof->anchor, argument->load.pointer, &proof->offset_bytes)) {
        proof->anchor = pointer;
        argument_distance(argument, pointer, argument->load.pointer, &proof->offset_bytes);
    }
}

struct objection prove_by_witnesses(struct argument *argument)
{
    struct testimony testimony = {0};
    for (size_t index = 0; index < argument->knowledge->witness_count; index++) {
        hear(argument, argument->knowledge->witnesses[index], &testimony);
    }
    if (!testimony.earliest) {
        return (struct objection){.reason = CAIF_REASON_MAY_FAULT};
    }

    argument_limit_alignment(argument, testimony.alignment_bytes);
    if (!argument->proof->anchor) {
        anchor_at(argument, testimony.nearest);
    }
    return paths_keep_memory(argument->speculation, testimony.nearest, testimony.earliest);
}
