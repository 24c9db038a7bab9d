/*
 * Pair discovery: the accesses of a block that lie close enough together to fuse.
 *
 * A scan is a snapshot that changes nothing and never looks at the IR again. Candidates are
 * enumerated on demand, so its memory is linear in the block however many there are:
 *
 *     for (size_t index = 0; index < scan.accesses.count; index++) {
 *         struct candidate candidate = {.head = &scan.accesses.items[index]};
 *         while (pairs_next_tail(&scan, &candidate)) { ... }
 *     }
 */
#ifndef FUSE_PAIRS_H
#define FUSE_PAIRS_H

#include "ir/access.h"
#include "ir/address.h"
#include "support/vector.h"

enum {
    PAIR_SPAN_BYTES = 64,
    PAIR_WINDOW_INSTRUCTIONS = 256
};

struct pair_limits {
    uint64_t span_bytes;          /* From the lowest byte of a pair to its highest. */
    uint64_t window_instructions; /* The longest catalyst. */
};

/* A plain scalar load or store. Its group is those of its kind at a constant distance from it. */
struct scanned_access {
    struct access access;
    size_t position;      /* In the scan's instructions. */
    int64_t offset_bytes; /* From the first access of its group. */
    const struct scanned_access *next_in_group;
};

struct pair_scan {
    struct pair_limits limits;
    VECTOR(LLVMValueRef) instructions;      /* The whole block, less debug intrinsics. */
    VECTOR(struct scanned_access) accesses; /* In program order. */
};

struct candidate {
    const struct scanned_access *head;
    const struct scanned_access *tail;
    int64_t distance_bytes; /* The tail's address minus the head's. */
};

/* Whether an access is of a kind that can be half of a pair. */
bool pairs_admit(const struct access *access);

/* Fills `scan`, which lives in `arena`. False, with an empty scan, when memory runs out. */
bool pairs_scan(struct pair_scan *scan, struct arena *arena, struct addresses *addresses,
                LLVMBasicBlockRef block, struct pair_limits limits);

/* Advances to the head's next tail in program order, starting from NULL. False after the last. */
bool pairs_next_tail(const struct pair_scan *scan, struct candidate *candidate);

#endif
