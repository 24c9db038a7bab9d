/*
 * Which parts of an address space are mapped, and with what protection.
 *
 * The regions are sorted and disjoint, and neighbours with one protection are merged. A zeroed
 * list is empty. Every range is half-open.
 */
#ifndef GUEST_REGIONS_H
#define GUEST_REGIONS_H

#include "support/common.h"

/* The MAY_ values are those of Linux's PROT_ flags. The IS_ ones say how a region was mapped. */
enum protection {
    UNMAPPED = -1,
    MAY_NOT_ACCESS = 0,
    MAY_READ = 1,
    MAY_WRITE = 2,
    MAY_EXECUTE = 4,
    ANY_ACCESS = MAY_READ | MAY_WRITE | MAY_EXECUTE,
    IS_FROM_FILE = 8,
    IS_SHARED = 16,
};

struct region {
    uint64_t start;
    uint64_t end;
    int protection;
};

struct regions {
    struct region *items;
    size_t count;
    size_t capacity;
    bool is_starved; /* The host has refused them memory. */
};

void regions_release(struct regions *regions);

/* Gives a range one protection, which may be UNMAPPED. False, with no change, if out of room. */
bool regions_assign(struct regions *regions, uint64_t start, uint64_t end, int protection);

/* The region that holds `address`, or NULL. */
const struct region *regions_find(const struct regions *regions, uint64_t address);

/* Whether every byte of a range is mapped. */
bool regions_cover(const struct regions *regions, uint64_t start, uint64_t end);

/* Whether any byte of a range is mapped with at least `protection`. */
bool regions_touch(const struct regions *regions, uint64_t start, uint64_t end, int protection);

/* The lowest address from `start` on at which `bytes` are free. */
uint64_t regions_find_gap(const struct regions *regions, uint64_t start, uint64_t bytes);

#endif
