/*
 * A set of byte offsets into an object: an interval with a stride, as in Balakrishnan and Reps,
 * "Analyzing Memory Accesses in x86 Executables". It stands for a field, a field of every element
 * of an array, or the whole object, and needs no types, so casts and unions do it no harm.
 *
 * The form is canonical, so equal sets have equal members. A zeroed span is the offset zero.
 */
#ifndef ALIAS_POINTS_SPAN_H
#define ALIAS_POINTS_SPAN_H

#include "support/common.h"

/* A bound this far out, either way, is no bound. */
enum {
    SPAN_FAR = 1 << 24
};

struct span {
    int32_t low;
    int32_t high;
    int32_t stride; /* Zero for a single offset. */
    int32_t phase;  /* Every offset, modulo the stride; or the single offset. */
};

#define SPAN_WHOLE ((struct span){-SPAN_FAR, SPAN_FAR, 1, 0})

/* The bytes that an access may touch: `size_bytes` of them from each start. */
struct extent {
    struct span starts;
    int32_t size_bytes;
};

/* The offsets from `low` to `high` that differ from `anchor` by a multiple of `stride`. */
struct span span_between(int64_t low, int64_t high, int64_t stride, int64_t anchor);

struct span span_at(int64_t offset);

/* Every sum of an offset from each. */
struct span span_add(struct span left, struct span right);

/* Every product with a factor that is less than SPAN_FAR and not negative. */
struct span span_scale(struct span span, int64_t factor);

/* The smallest span that holds both. */
struct span span_join(struct span left, struct span right);

/* The same, but each bound of `old` that has to move is dropped, so that repetition ends. */
struct span span_widen(struct span old, struct span added);

/* Any size will do, and UINT64_MAX reaches backwards too. */
struct extent extent_of(struct span starts, uint64_t size_bytes);

/* The offset of every byte. */
struct span extent_bytes(struct extent extent);

bool extents_overlap(struct extent first, struct extent second);

static inline bool span_equals(struct span left, struct span right)
{
    return left.low == right.low && left.high == right.high && left.stride == right.stride &&
           left.phase == right.phase;
}

static inline bool span_is_exact(struct span span)
{
    return span.stride == 0;
}

static inline bool span_is_zero(struct span span)
{
    return span_is_exact(span) && span.low == 0;
}

static inline bool span_is_bounded(struct span span)
{
    return span.low > -SPAN_FAR && span.high < SPAN_FAR;
}

static inline uint64_t hash_mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0xff51afd7ed558ccd);
    return hash ^ (hash >> 29);
}

static inline uint64_t span_hash(struct span span, uint64_t seed)
{
    uint64_t bounds = (uint64_t)(uint32_t)span.low << 32 | (uint32_t)span.high;
    uint64_t steps = (uint64_t)(uint32_t)span.stride << 32 | (uint32_t)span.phase;
    return hash_mix(hash_mix(hash_mix(0, seed), bounds), steps);
}

#endif
