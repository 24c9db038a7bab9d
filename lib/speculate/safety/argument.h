/*
 * The search for a proof that a load cannot fault at a place.
 *
 * The load may never have run, so nothing that it or its chain promises is believed: no flag, no
 * metadata, no `align`, no type. Evidence comes only from code that runs whenever the place does.
 */
#ifndef SPECULATE_SAFETY_ARGUMENT_H
#define SPECULATE_SAFETY_ARGUMENT_H

#include "speculate/safety/knowledge.h"
#include "speculate/safety/range.h"

enum {
    SMALLEST_PAGE_BYTES = 4096
};

struct argument {
    const struct speculation *speculation;
    const struct ir_module *ir;
    struct access load;
    const struct knowledge *knowledge; /* At the place, or on the edge in question. */
    bool is_past;                      /* The latter. */
    unsigned steps;                    /* Values looked at so far. */

    /* Its alignment only falls. Its repairs are counted on past their room, which voids it. */
    struct proof *proof;
};

/* The three kinds of proof. Each shows that the bytes are there, and finds their alignment. */
struct objection prove_by_witnesses(struct argument *argument);
struct objection prove_by_certainty(struct argument *argument);
struct objection prove_by_bounds(struct argument *argument);

typedef bool access_test(struct argument *argument, const struct access *access);

/* Whether every path from the place soon comes to an access that suits, before any hazard. */
bool is_bound_to_access(struct argument *argument, access_test *suits);

/* The alignment of an address that lies so far from one with a known alignment. */
static inline uint64_t alignment_at(uint64_t alignment_bytes, uint64_t distance_bytes)
{
    uint64_t both = alignment_bytes | distance_bytes;
    return both & -both;
}

static inline void argument_limit_alignment(struct argument *argument, uint64_t alignment_bytes)
{
    argument->proof->alignment_bytes = min_u64(argument->proof->alignment_bytes, alignment_bytes);
}

static inline bool argument_is_defined(const struct argument *argument, LLVMValueRef value)
{
    return knowledge_is_defined(argument->knowledge, argument->speculation, value);
}

/* Whether one pointer lies at a constant distance from another, if neither is poison. */
static inline bool argument_distance(const struct argument *argument, LLVMValueRef from,
                                     LLVMValueRef to, int64_t *distance_bytes)
{
    return addresses_distance(&argument->speculation->alias->addresses, from, to, distance_bytes);
}

#endif
