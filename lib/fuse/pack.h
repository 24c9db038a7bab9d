/*
 * Packing: two neighbouring accesses become one inline-assembly pseudo-instruction, which no
 * scheduler or register allocator can part. Its first line ends in the comment "caif.pair".
 *
 *     %pair = call {i64, i64} asm "ld $0, $3+$2 # caif.pair\0Ald $1, $4+$2",
 *                                 "=&r,=r,*A,i,i"(ptr elementtype(i8) %base, i64 16, i64 24)
 *
 * The back end learns only that this reads, or writes, memory. It has no size or offset to reason
 * from, so it keeps every other access and lifetime marker on its own side. In the IR the call
 * may touch any byte of the object that `%base` points into, which is all that it does.
 */
#ifndef FUSE_PACK_H
#define FUSE_PACK_H

#include "caif/reason.h"
#include "fuse/anchor.h"
#include "ir/access.h"
#include "ir/address.h"
#include "ir/target.h"
#include "rules/rules.h"

enum {
    PACK_SHARED_BASES = 16
};

/* The base registers of a block's latest packs. Set the first two fields and zero the rest. */
struct pack_bases {
    struct addresses *addresses;
    const struct rule_set *rules;
    LLVMValueRef latest[PACK_SHARED_BASES]; /* A ring. */
    size_t count;
};

/* How a load fills the rest of its register. */
enum extension {
    EXTENSION_NONE,
    EXTENSION_SIGN,
    EXTENSION_ZERO,
};

struct pack {
    struct access halves[2];
    enum extension extensions[2];
    int64_t offsets_bytes[2];
    LLVMValueRef base;
    struct anchors anchors;
    LLVMValueRef call; /* Set by pack_all. */
};

/* Legality: why two plain accesses of one kind cannot be packed, if they cannot. */
caif_reason pack_refusal(const struct target *target, const struct access *head,
                         const struct access *tail);

/* For a narrow integer load, the extension that most of its users want. */
enum extension pack_extension(const struct access *access);

/* Chooses the addressing of a legal pair of neighbours, and changes nothing. Call it in order. */
struct pack pack_prepare(struct pack_bases *bases, const struct access *head,
                         const struct access *tail, int64_t distance_bytes);

/*
 * The opposite of packing: addresses a load that could be packed from a copy of its base register,
 * so that it fuses with nothing. False, with no change, if its base comes from a call, as a copy
 * does.
 */
bool pack_apart(struct addresses *addresses, const struct access *load);

/* Rewrites the pairs and deletes their accesses, which makes every analysis stale. */
void pack_all(const struct ir_module *ir, struct pack *packs, size_t count);

#endif
