/*
 * The tables that the instrumenter puts into a program, and the runtime reads there.
 * Both sides are 64-bit and little-endian, so they lay these structures out alike.
 */
#ifndef ALIAS_CHECK_CLAIMS_H
#define ALIAS_CHECK_CLAIMS_H

#include <stdint.h>

enum {
    ANALYSIS_LIMIT = 16, /* Above every caif_analysis. */
    ANALYSIS_NAME_BYTES = 16,
};

/* What it means if a claim turns out false. */
enum breach {
    BREACH_VIOLATION,
    BREACH_SHARED_READ, /* `noalias` lets two pointers read the same bytes. */
    BREACH_RETYPED,     /* Memory was reused for another type, and no move would rest on this. */
    BREACH_COUNT
};

/* That two accesses do not overlap, or that a call does not write to an earlier access's bytes. */
struct claim {
    uint32_t earlier; /* Accesses count from zero in their block. */
    uint32_t later;   /* For a call, the number of accesses before it. */
    uint32_t earlier_bytes;
    uint32_t later_bytes;
    uint8_t analysis;   /* A caif_analysis. */
    uint8_t breach;     /* An enum breach. */
    uint16_t is_broken; /* Wide enough to leave no padding, which would be written out. */
};

/* Claims that are all checked at one place in the code. */
struct checkpoint {
    struct claim *claims;
    const char *function;
    uint32_t block; /* Counts from zero in its function. */
    uint32_t claim_count;
    uint32_t is_call;
    uint64_t executions;
};

/* What an activation remembers of an access in the block that it is executing. */
struct slot {
    const unsigned char *address;
    uint64_t digest; /* Of the bytes there, just before a call. */
};

#endif
