/* The list of mapped regions, as a sorted array. */
#include "guest/regions.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_REGIONS = 1 << 16, /* About Linux's vm.max_map_count. */
    MAX_PIECES = 3,        /* An assignment can split one region in three. */
};

void regions_release(struct regions *regions)
{
    free(regions->items);
    *regions = (struct regions){0};
}

/* The index of the first region that ends after `address`. */
static size_t first_after(const struct regions *regions, uint64_t address)
{
    size_t low = 0;
    size_t high = regions->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (regions->items[middle].end > address) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return low;
}

static bool make_room(struct regions *regions)
{
    if (regions->count + MAX_PIECES <= regions->capacity) {
        return true;
    }

    size_t capacity = max_u64(2 * regions->capacity, 16);
    struct region *items =
        capacity <= MAX_REGIONS ? realloc(regions->items, capacity * sizeof *items) : NULL;
    if (!items) {
        regions->is_starved |= capacity <= MAX_REGIONS;
        return false;
    }
    regions->items = items;
    regions->capacity = capacity;
    return true;
}

static void append_piece(struct regions *pieces, struct region piece)
{
    if (piece.start >= piece.end || piece.protection == UNMAPPED) {
        return;
    }

    struct region *last = pieces->count > 0 ? &pieces->items[pieces->count - 1] : NULL;
    if (last && last->end == piece.start && last->protection == piece.protection) {
        last->end = piece.end;
    } else {
        pieces->items[pieces->count++] = piece;
    }
}

bool regions_assign(struct regions *regions, uint64_t start, uint64_t end, int protection)
{
    if (!make_room(regions)) {
        return false;
    }

    /* Regions that overlap or adjoin the range give way to at most three pieces. */
    struct region *items = regions->items;
    size_t first = start > 0 ? first_after(regions, start - 1) : 0;
    size_t past = first;
    while (past < regions->count && items[past].start <= end) {
        past++;
    }

    struct region storage[MAX_PIECES];
    struct regions pieces = {.items = storage};
    if (first < past) {
        append_piece(&pieces, (struct region){items[first].start, start, items[first].protection});
    }
    append_piece(&pieces, (struct region){start, end, protection});
    if (first < past) {
        const struct region *last = &items[past - 1];
        append_piece(&pieces, (struct region){end, last->end, last->protection});
    }

    memmove(&items[first + pieces.count], &items[past], (regions->count - past) * sizeof *items);
    memcpy(&items[first], storage, pieces.count * sizeof *items);
    regions->count = regions->count - (past - first) + pieces.count;
    return true;
}

const struct region *regions_find(const struct regions *regions, uint64_t address)
{
    size_t index = first_after(regions, address);
    bool found = index < regions->count && regions->items[index].start <= address;
    return found ? &regions->items[index] : NULL;
}

bool regions_cover(const struct regions *regions, uint64_t start, uint64_t end)
{
    while (start < end) {
        const struct region *region = regions_find(regions, start);
        if (!region) {
            return false;
        }
        start = region->end;
    }
    return true;
}

bool regions_touch(const struct regions *regions, uint64_t start, uint64_t end, int protection)
{
    size_t index = first_after(regions, start);
    for (; index < regions->count && regions->items[index].start < end; index++) {
        if ((regions->items[index].protection & protection) == protection) {
            return true;
        }
    }
    return false;
}

uint64_t regions_find_gap(const struct regions *regions, uint64_t start, uint64_t bytes)
{
    size_t index = first_after(regions, start);
    for (; index < regions->count && regions->items[index].start < start + bytes; index++) {
        start = regions->items[index].end;
    }
    return start;
}
