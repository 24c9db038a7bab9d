/* What the writer and the reader of profiles agree on. docs/profiles.md describes the format. */
#ifndef PROFILE_FORMAT_H
#define PROFILE_FORMAT_H

#include "support/common.h"

enum {
    FORMAT_VERSION = 1, /* It also covers how a checksum is made. */
};

/* Which function some counts belong to. */
struct identity {
    const char *name;
    const char *file;  /* The source, if others may have a function of that name; else empty. */
    uint64_t checksum; /* Of its code. */
};

/* How many counts a block has: its own, and one for each edge unless there is no choice. */
static inline size_t format_block_width(unsigned successor_count)
{
    return 1 + (successor_count > 1 ? successor_count : 0);
}

static inline uint64_t format_mix(uint64_t checksum, uint64_t word)
{
    checksum = (checksum + word + 1) * UINT64_C(0x9e3779b97f4a7c15);
    return checksum ^ checksum >> 29;
}

static inline uint64_t format_mix_text(uint64_t checksum, const char *text)
{
    for (; *text; text++) {
        checksum = format_mix(checksum, (unsigned char)*text);
    }
    return checksum;
}

#endif
