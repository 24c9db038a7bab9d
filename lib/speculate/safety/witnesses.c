/*
 * Proof by other accesses. Two accesses from one base are to one object, and so is all between
 * them. If they are less than a page apart, no guard page can lie there either. One of the two has
 * run already. The other has too, or is bound to.
 *
 * Distances rest on the flags of both addresses. A witness runs, so its flags hold; the load's
 * hold only if it runs. It is therefore given a new address, which is made from a witness's.
 */
#include "speculate/safety/argument.h"
#include "speculate/safety/paths.h"

enum {
    FARTHEST_WITNESS_BYTES = SMALLEST_PAGE_BYTES / 2
};

/* The ends of the load that an access reaches or lies beyond. */
enum side {
    SIDE_LOW = 1,
    SIDE_HIGH = 2,
    SIDE_BOTH = SIDE_LOW | SIDE_HIGH
};

struct testimony {
    unsigned sides;
    LLVMValueRef earliest; /* The last witness to add a side. */
    LLVMValueRef pointer;  /* That of the first. */
    uint64_t alignment_bytes;
};

static unsigned sides_of(const struct argument *argument, const struct access *access)
{
    int64_t start;
    if (!argument_distance(argument, argument->load.pointer, access->pointer, &start) ||
        magnitude(start) > FARTHEST_WITNESS_BYTES) {
        return 0;
    }
    int64_t overhang = start + (int64_t)access->size_bytes - (int64_t)argument->load.size_bytes;
    return (start <= 0 ? SIDE_LOW : 0) | (overhang >= 0 ? SIDE_HIGH : 0);
}

static bool is_on_low_side(struct argument *argument, const struct access *access)
{
    return sides_of(argument, access) & SIDE_LOW;
}

static bool is_on_high_side(struct argument *argument, const struct access *access)
{
    return sides_of(argument, access) & SIDE_HIGH;
}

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
    unsigned new_sides = sides_of(argument, &access) & ~testimony->sides;
    if (new_sides != 0) {
        testimony->sides |= new_sides;
        testimony->earliest = witness;
        testimony->pointer = testimony->pointer ? testimony->pointer : access.pointer;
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

static bool is_completed_later(struct argument *argument, unsigned sides)
{
    return sides != 0 &&
           is_bound_to_access(argument, sides == SIDE_LOW ? is_on_high_side : is_on_low_side);
}

struct objection prove_by_witnesses(struct argument *argument)
{
    struct testimony testimony = {0};
    for (size_t index = 0; index < argument->knowledge->witness_count; index++) {
        hear(argument, argument->knowledge->witnesses[index], &testimony);
    }
    if (testimony.sides != SIDE_BOTH && !is_completed_later(argument, testimony.sides)) {
        return (struct objection){.reason = CAIF_REASON_MAY_FAULT};
    }

    argument_limit_alignment(argument, testimony.alignment_bytes);
    if (!argument->proof->anchor) {
        anchor_at(argument, testimony.pointer);
    }
    return paths_keep_memory(argument->speculation, testimony.pointer, testimony.earliest);
}
