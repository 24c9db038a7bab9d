#include "fuse/tidy.h"

#include "alias/alias.h"
#include "fuse/prune.h"
#include "ir/effects.h"
#include "ir/walk.h"

enum {
    STORE_WINDOW_INSTRUCTIONS = 256 /* How far back an access looks for a store to its address. */
};

/* The value that a phi takes from everywhere, or NULL. */
static LLVMValueRef only_value(LLVMValueRef phi)
{
    LLVMValueRef value = LLVMCountIncoming(phi) > 0 ? LLVMGetIncomingValue(phi, 0) : NULL;
    for (unsigned index = 1; index < LLVMCountIncoming(phi); index++) {
        if (LLVMGetIncomingValue(phi, index) != value) {
            return NULL;
        }
    }
    bool is_circular = LLVMIsAInstruction(value) &&
                       LLVMGetInstructionParent(value) == LLVMGetInstructionParent(phi);
    return is_circular ? NULL : value;
}

static bool is_arithmetic(LLVMValueRef instruction)
{
    return LLVMIsABinaryOperator(instruction) || LLVMIsACastInst(instruction) ||
           LLVMIsAGetElementPtrInst(instruction);
}

/* The promises whose breach makes arithmetic give poison, as a number. */
static unsigned flags_of(LLVMValueRef instruction)
{
    switch (ir_opcode(instruction)) {
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
    case LLVMShl:
    case LLVMTrunc:
        return 2 * LLVMGetNSW(instruction) + LLVMGetNUW(instruction);
    case LLVMUDiv:
    case LLVMSDiv:
    case LLVMLShr:
    case LLVMAShr:
        return LLVMGetExact(instruction);
    case LLVMOr:
        return LLVMGetIsDisjoint(instruction);
    case LLVMZExt:
    case LLVMUIToFP:
        return LLVMGetNNeg(instruction);
    case LLVMGetElementPtr:
        return LLVMGEPGetNoWrapFlags(instruction);
    default:
        return LLVMCanValueUseFastMathFlags(instruction) ? LLVMGetFastMathFlags(instruction) : 0;
    }
}

static bool compute_alike(LLVMValueRef first, LLVMValueRef second)
{
    if (ir_opcode(first) != ir_opcode(second) || LLVMTypeOf(first) != LLVMTypeOf(second) ||
        LLVMGetNumOperands(first) != LLVMGetNumOperands(second) ||
        flags_of(first) != flags_of(second)) {
        return false;
    }
    for (int index = 0; index < LLVMGetNumOperands(first); index++) {
        if (LLVMGetOperand(first, index) != LLVMGetOperand(second, index)) {
            return false;
        }
    }
    return !LLVMIsAGetElementPtrInst(first) ||
           LLVMGetGEPSourceElementType(first) == LLVMGetGEPSourceElementType(second);
}

static uint64_t hash_step(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ (hash >> 32);
}

static uint64_t hash_arithmetic(LLVMValueRef instruction)
{
    uint64_t hash = hash_step(ir_opcode(instruction), pointer_key(LLVMTypeOf(instruction)));
    for (int index = 0; index < LLVMGetNumOperands(instruction); index++) {
        hash = hash_step(hash, pointer_key(LLVMGetOperand(instruction, index)));
    }
    return hash;
}

static bool share_values(struct arena *arena, LLVMBasicBlockRef block)
{
    struct map computed = {0};
    FOR_EACH_INSTRUCTION (instruction, block) {
        if (LLVMIsAPHINode(instruction) && only_value(instruction)) {
            LLVMReplaceAllUsesWith(instruction, only_value(instruction));
        } else if (is_arithmetic(instruction)) {
            uint64_t hash = hash_arithmetic(instruction);
            LLVMValueRef twin = map_find(&computed, hash);
            if (twin && compute_alike(twin, instruction)) {
                LLVMReplaceAllUsesWith(instruction, twin);
            } else if (!map_put(arena, &computed, hash, instruction)) {
                return false;
            }
        }
    }
    return true;
}

/* A load, and the store whose value it reads. */
struct forwarding {
    LLVMValueRef load;
    LLVMValueRef store;
};

struct forwarder {
    struct arena *arena;
    struct alias_analysis alias;
    VECTOR(LLVMValueRef) overwritten; /* Stores. */
    VECTOR(struct forwarding) forwarded;
};

/* Whether a store's bytes stay as they are from there to `later`, or for a later store unread. */
static bool is_undisturbed(struct forwarder *forwarder, const struct access *store,
                           const struct access *later)
{
    const struct ir_module *ir = &forwarder->alias.ir;
    struct location location = location_of(store);
    location.may_change_type = true;

    LLVMValueRef between = LLVMGetNextInstruction(store->instruction);
    for (unsigned count = 0; between != later->instruction;
         between = LLVMGetNextInstruction(between)) {
        struct access access;
        if (LLVMIsADbgInfoIntrinsic(between)) {
            continue;
        }
        if (++count > STORE_WINDOW_INSTRUCTIONS) {
            return false;
        }
        if (!access_describe(ir, between, &access)) {
            if (!effects_is_computation(ir, between)) {
                return false;
            }
        } else if (!access_is_plain(&access) ||
                   (access.effect != later->effect &&
                    alias_mod_ref(&forwarder->alias, between, &location) != CAIF_MOD_REF_NONE)) {
            return false;
        }
    }
    return true;
}

static bool follow_store(struct forwarder *forwarder, LLVMValueRef earlier,
                         const struct access *access, const struct address *address)
{
    struct access store;
    access_describe(&forwarder->alias.ir, earlier, &store);
    struct address stored = address_of(&forwarder->alias.addresses, store.pointer);
    int64_t distance_bytes;
    if (store.type != access->type || !address_distance(&stored, address, &distance_bytes) ||
        distance_bytes != 0 || !is_undisturbed(forwarder, &store, access)) {
        return true;
    }
    if (access->effect == CAIF_MOD_REF_WRITE) {
        return VECTOR_PUSH(forwarder->arena, &forwarder->overwritten, earlier);
    }
    return VECTOR_PUSH(forwarder->arena, &forwarder->forwarded,
                       (struct forwarding){access->instruction, earlier});
}

static bool follow_stores(struct forwarder *forwarder, LLVMBasicBlockRef block)
{
    struct map latest = {0}; /* The hash of an address -> a store. */
    FOR_EACH_INSTRUCTION (instruction, block) {
        struct access access;
        if (!access_describe(&forwarder->alias.ir, instruction, &access) ||
            !access_is_plain(&access) || access.size_bytes == CAIF_SIZE_UNKNOWN) {
            continue;
        }
        struct address address = address_of(&forwarder->alias.addresses, access.pointer);
        uint64_t hash = polynomial_hash_terms(
            &address.offset, hash_step(pointer_key(address.base), address.offset.constant));
        LLVMValueRef earlier = map_find(&latest, hash);
        if ((earlier && !follow_store(forwarder, earlier, &access, &address)) ||
            (LLVMIsAStoreInst(instruction) &&
             !map_put(forwarder->arena, &latest, hash, instruction))) {
            return false;
        }
    }
    return true;
}

/* In unreachable code a load may read its own value, and LLVM would replace that for ever. */
static void forward(struct forwarding forwarding)
{
    LLVMValueRef value = LLVMGetOperand(forwarding.store, 0);
    if (value != forwarding.load) {
        LLVMReplaceAllUsesWith(forwarding.load, value);
        LLVMInstructionEraseFromParent(forwarding.load);
    }
}

/* Sets `is_worth_repeating` if loads went, since the stores that they read may now be unread. */
static bool forward_stores(const struct job *job, struct arena *arena, bool *is_worth_repeating)
{
    struct forwarder forwarder = {.arena = arena};
    alias_initialize(&forwarder.alias, job->module);
    bool succeeded = true;
    FOR_EACH_BLOCK (block, job->function) {
        succeeded = succeeded && follow_stores(&forwarder, block);
    }
    succeeded = succeeded && !alias_exhausted(&forwarder.alias);
    alias_forget(&forwarder.alias);
    if (!succeeded) {
        return false;
    }

    for (size_t index = 0; index < forwarder.forwarded.count; index++) {
        forward(forwarder.forwarded.items[index]);
    }
    for (size_t index = 0; index < forwarder.overwritten.count; index++) {
        LLVMInstructionEraseFromParent(forwarder.overwritten.items[index]);
    }
    *is_worth_repeating = forwarder.forwarded.count > 0;
    return true;
}

bool tidy_function(const struct job *job)
{
    struct arena arena = {0};
    bool succeeded = true;
    FOR_EACH_BLOCK (block, job->function) {
        succeeded = succeeded && share_values(&arena, block);
    }

    bool again = false;
    succeeded = succeeded && prune_dead_cycles(job) && forward_stores(job, &arena, &again) &&
                (!again || forward_stores(job, &arena, &again)) && prune_repeated_loads(job);
    prune_dead_code(job);
    arena_release(&arena);
    return succeeded;
}
