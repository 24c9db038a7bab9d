/* Copies size-first structures between a caller's layout and ours. */
#include "support/sized.h"

#include <string.h>

enum {
    /* Far above any structure, so that a size that was never set is seldom believed. */
    LARGEST_BYTES = 4096
};

static size_t size_of(const void *structure)
{
    return *(const size_t *)structure;
}

bool sized_is_usable(const void *theirs)
{
    size_t bytes = theirs ? size_of(theirs) : 0;
    return bytes > sizeof(size_t) && bytes <= LARGEST_BYTES && bytes % sizeof(size_t) == 0;
}

void sized_write(void *theirs, const void *ours, size_t our_bytes)
{
    memcpy((char *)theirs + sizeof(size_t), (const char *)ours + sizeof(size_t),
           min_u64(size_of(theirs), our_bytes) - sizeof(size_t));
}

bool sized_read(void *ours, size_t our_bytes, const void *theirs)
{
    if (!sized_is_usable(theirs)) {
        return false;
    }
    for (size_t offset = our_bytes; offset < size_of(theirs); offset++) {
        if (((const char *)theirs)[offset] != 0) {
            return false;
        }
    }

    memset(ours, 0, our_bytes);
    memcpy(ours, theirs, min_u64(size_of(theirs), our_bytes));
    *(size_t *)ours = our_bytes;
    return true;
}
