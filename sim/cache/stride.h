/* Learns, for each memory instruction, the distance between its successive addresses. */
#ifndef CACHE_STRIDE_H
#define CACHE_STRIDE_H

#include "support/common.h"

/* Confidence lets a stream survive one odd step, such as the jump to the next row of a matrix. */
enum {
    STRIDE_MOST_CONFIDENCE = 3
};

struct stride_entry {
    uint64_t pc;
    uint64_t address;
    int64_t stride;
    uint64_t confidence;
};

struct stride_table {
    struct stride_entry *entries;
    uint64_t index_mask;
};

/* The stride, if this access repeats it; otherwise 0. */
static inline int64_t stride_observe(struct stride_table *table, uint64_t pc, uint64_t address)
{
    struct stride_entry *entry = &table->entries[(pc >> 1) & table->index_mask];
    if (entry->pc != pc) {
        *entry = (struct stride_entry){.pc = pc, .address = address};
        return 0;
    }

    int64_t step = (int64_t)(address - entry->address);
    entry->address = address;
    if (step == entry->stride) {
        entry->confidence += entry->confidence < STRIDE_MOST_CONFIDENCE;
        return step;
    }

    if (entry->confidence > 0) {
        entry->confidence--;
    } else {
        entry->stride = step;
    }
    return 0;
}

#endif
