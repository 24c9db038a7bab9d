/*
 * Global branch history, and its folded forms for the tagged tables of TAGE.
 *
 * Each table is one 16-bit lane of a vector, so a branch updates eight tables per host
 * instruction. A fold of width w over length n is the XOR of the newest n history bits, the bit of
 * age a standing at position a mod w. It is kept up to date from the bits that enter and leave.
 */
#ifndef PREDICT_HISTORY_H
#define PREDICT_HISTORY_H

#include "support/common.h"

enum {
    LANES = 8,
    TABLE_GROUPS = 3, /* Group 0 has the short histories and short tags. */
    TABLE_COUNT = TABLE_GROUPS * LANES,
    INDEX_BITS = 10,
    SHORT_TAG_BITS = 8,
    LONG_TAG_BITS = 12,
    LONGEST_HISTORY_BITS = 3000,
    PATH_BITS = 27,
    HISTORY_WORDS = 256,
};

typedef uint16_t lanes __attribute__((vector_size(LANES * sizeof(uint16_t))));

struct fold {
    lanes value;
    lanes exit_weight; /* 1 << (length mod width): where a leaving bit stands. */
};

struct history_group {
    struct fold index;
    struct fold tag;
    struct fold narrow_tag; /* One bit narrower, so that a repeating history does not cancel. */
    lanes leaving;          /* The oldest 16 bits within each length, oldest on top. */
    lanes entry_weight;     /* Where new bits join `leaving`, for lengths under 16. */
};

struct history {
    struct history_group groups[TABLE_GROUPS];
    uint16_t words[HISTORY_WORDS]; /* A ring of 16 bits each. */
    uint16_t open_word;
    uint64_t branch_count;
    uint32_t path;
};

/* In bits. Eighteen lengths; the six busiest have two tables, which act as two ways. */
extern const uint16_t history_lengths[TABLE_COUNT];

static inline unsigned group_tag_bits(unsigned group)
{
    return group == 0 ? SHORT_TAG_BITS : LONG_TAG_BITS;
}

void history_init(struct history *history);

/* Adds the two low bits of `outcome`, and some of the branch's address to the path. */
void history_push(struct history *history, uint64_t pc, unsigned outcome);

#endif
