/* Which pairs can be packed, and with what operands. pseudo.c does the rewriting. */
#include "fuse/pack.h"

#include "fuse/fusible.h"
#include "ir/walk.h"
#include "riscv/instruction.h"

enum {
    DEEPEST_OFFSET_CHAIN = 8
};

static bool is_native(const struct target *target, LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMIntegerTypeKind: {
        unsigned bits = LLVMGetIntTypeWidth(type);
        return bits >= 8 && bits <= 64 && is_power_of_two(bits);
    }
    case LLVMPointerTypeKind:
        return LLVMGetPointerAddressSpace(type) == 0;
    case LLVMFloatTypeKind:
        return target->has_float;
    case LLVMDoubleTypeKind:
        return target->has_double;
    default:
        return false;
    }
}

static caif_reason half_refusal(const struct target *target, const struct access *access)
{
    if (LLVMGetPointerAddressSpace(LLVMTypeOf(access->pointer)) != 0) {
        return CAIF_REASON_ADDRESS_SPACE;
    }
    if (!is_native(target, access->type)) {
        return CAIF_REASON_TYPE;
    }
    bool is_aligned = LLVMGetAlignment(access->instruction) >= access->size_bytes;
    return is_aligned ? CAIF_REASON_NONE : CAIF_REASON_MISALIGNED;
}

caif_reason pack_refusal(const struct target *target, const struct access *head,
                         const struct access *tail)
{
    if (target->architecture != ARCHITECTURE_RV64) {
        return CAIF_REASON_NOT_RV64;
    }
    if (target->is_sanitized) {
        return CAIF_REASON_SANITIZED;
    }
    caif_reason reason = half_refusal(target, head);
    return reason != CAIF_REASON_NONE ? reason : half_refusal(target, tail);
}

/* Without a vote, words extend the sign as RV64 keeps them, and smaller values do not. */
enum extension pack_extension(const struct access *access)
{
    bool is_integer = LLVMGetTypeKind(access->type) == LLVMIntegerTypeKind;
    if (access->effect != CAIF_MOD_REF_READ || !is_integer || access->size_bytes == 8) {
        return EXTENSION_NONE;
    }

    int64_t votes = 0;
    FOR_EACH_USE (use, access->instruction) {
        LLVMValueRef user = LLVMGetUser(use);
        votes += LLVMIsASExtInst(user) || LLVMIsASIToFPInst(user);
        votes -= LLVMIsAZExtInst(user) != NULL;
    }
    return votes > 0 || (votes == 0 && access->size_bytes == 4) ? EXTENSION_SIGN : EXTENSION_ZERO;
}

/* Makes `base` the pair's base if both halves are then within a 12-bit offset, and fuse. */
static bool try_base(const struct pack_bases *bases, struct pack *pack, LLVMValueRef base)
{
    int64_t shift_bytes;
    if (!addresses_distance(bases->addresses, base, pack->base, &shift_bytes) ||
        !riscv_fits_immediate(shift_bytes) ||
        !riscv_fits_immediate(pack->offsets_bytes[0] + shift_bytes) ||
        !riscv_fits_immediate(pack->offsets_bytes[1] + shift_bytes) ||
        !is_fusible_at(bases->rules, &pack->halves[0], &pack->halves[1],
                       pack->offsets_bytes[0] + shift_bytes,
                       pack->offsets_bytes[1] + shift_bytes)) {
        return false;
    }

    pack->base = base;
    pack->offsets_bytes[0] += shift_bytes;
    pack->offsets_bytes[1] += shift_bytes;
    return true;
}

/* The back end folds no arithmetic into an operand of assembly, so that is done here. */
struct pack pack_prepare(struct pack_bases *bases, const struct access *head,
                         const struct access *tail, int64_t distance_bytes)
{
    struct pack pack = {
        .halves = {*head, *tail},
        .extensions = {pack_extension(head), pack_extension(tail)},
        .offsets_bytes = {0, distance_bytes},
        .base = LLVMGetOperand(head->instruction, access_pointer_index(head->instruction)),
    };
    for (size_t age = 1; age <= min_u64(bases->count, PACK_SHARED_BASES); age++) {
        LLVMValueRef shared = bases->latest[(bases->count - age) % PACK_SHARED_BASES];
        if (try_base(bases, &pack, shared)) {
            return pack;
        }
    }

    for (int depth = 0; depth < DEEPEST_OFFSET_CHAIN; depth++) {
        if (ir_opcode(pack.base) != LLVMGetElementPtr ||
            !try_base(bases, &pack, LLVMGetOperand(pack.base, 0))) {
            break;
        }
    }
    bases->latest[bases->count++ % PACK_SHARED_BASES] = pack.base;
    return pack;
}
