/*
 * Decodes the instructions of an outside trace, and remembers them. The key is the encoding and
 * not the PC, so code that changes, or another address space, needs no flush.
 */
#ifndef TRACE_DECODE_CACHE_H
#define TRACE_DECODE_CACHE_H

#include "riscv/encoding.h"
#include "riscv/instruction.h"
#include "support/diagnostic.h"

enum {
    DECODE_CACHE_INDEX_BITS = 14
};

/* Zeroed, it is empty. */
struct decode_cache {
    struct riscv_instruction slots[1 << DECODE_CACHE_INDEX_BITS];
};

/* Decodes into a slot. False, with the slot empty and the reason in `error`, if it cannot. */
bool decode_cache_fill(struct riscv_instruction *slot, uint32_t encoding, struct diagnostic *error);

/* Valid until the next call; or NULL, with a message. Ignores bits past the instruction. */
static inline const struct riscv_instruction *
decode_cache_find(struct decode_cache *cache, uint32_t encoding, struct diagnostic *error)
{
    const uint32_t golden_ratio = 0x9e3779b1;

    uint32_t key = riscv_is_compressed(encoding) ? (uint16_t)encoding : encoding;
    struct riscv_instruction *slot =
        &cache->slots[key * golden_ratio >> (32 - DECODE_CACHE_INDEX_BITS)];
    bool hits = slot->encoding == key && slot->length_bytes != 0;
    return LIKELY(hits) || decode_cache_fill(slot, key, error) ? slot : NULL;
}

#endif
