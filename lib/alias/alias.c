/* Combines the evidence: offsets from one base first, then origins, then metadata. */
#include "alias/alias.h"

#include "alias/origins.h"
#include "alias/scopes.h"
#include "alias/tbaa.h"
#include "ir/effects.h"

/* What the offsets of two locations show. */
enum overlap {
    OVERLAP_UNKNOWN,
    OVERLAP_NONE,
    OVERLAP_PARTIAL,
    OVERLAP_EXACT
};

void alias_initialize(struct alias_analysis *alias, LLVMModuleRef module)
{
    *alias = (struct alias_analysis){.ir = ir_module_describe(module), .addresses.ir = &alias->ir};
}

void alias_forget(struct alias_analysis *alias)
{
    addresses_forget(&alias->addresses);
    arena_release(&alias->arena);
    alias->origins = (struct map){0};
    alias->captures = (struct map){0};
}

bool alias_exhausted(const struct alias_analysis *alias)
{
    return alias->arena.exhausted || addresses_exhausted(&alias->addresses);
}

/*
 * The distance is known modulo the largest power of two that divides all its terms. On a circle of
 * that length, two locations are apart if each ends before the other starts. No other divisor
 * would do, because none survives the wrapping of addresses.
 */
static enum overlap compare_offsets(struct addresses *addresses, const struct location *first,
                                    const struct location *second)
{
    if (first->size_bytes == CAIF_SIZE_UNKNOWN || second->size_bytes == CAIF_SIZE_UNKNOWN) {
        return OVERLAP_UNKNOWN;
    }

    struct address from = address_of(addresses, first->pointer);
    struct address to = address_of(addresses, second->pointer);
    if (from.base != to.base) {
        return OVERLAP_UNKNOWN;
    }

    struct polynomial distance = to.offset;
    symbols_add(&addresses->symbols, &distance, from.offset, UINT64_MAX);
    uint64_t mask =
        low_bits(min_u64(symbols_known_bits(&addresses->symbols, &distance), from.width_bits));
    uint64_t ahead = distance.constant & mask;
    uint64_t behind = -distance.constant & mask;

    if (ahead >= first->size_bytes && behind >= second->size_bytes) {
        return OVERLAP_NONE;
    }
    if (distance.term_count > 0) {
        return OVERLAP_UNKNOWN;
    }
    return ahead == 0 && first->size_bytes == second->size_bytes ? OVERLAP_EXACT : OVERLAP_PARTIAL;
}

static bool objects_are_disjoint(struct alias_analysis *alias, LLVMValueRef first,
                                 LLVMValueRef second)
{
    struct origins first_origins = origins_of(alias, first);
    struct origins second_origins = origins_of(alias, second);
    return origins_are_disjoint(alias, &first_origins, &second_origins);
}

static bool metadata_is_disjoint(const struct ir_module *ir, const struct location *first,
                                 const struct location *second)
{
    if (!first->instruction || !second->instruction) {
        return false;
    }
    bool keep_their_types = !first->may_change_type && !second->may_change_type;
    return scopes_are_disjoint(ir, first->instruction, second->instruction) ||
           (keep_their_types && tbaa_is_disjoint(ir, first->instruction, second->instruction));
}

caif_alias_result alias_query(struct alias_analysis *alias, const struct location *first,
                              const struct location *second)
{
    if (first->size_bytes == 0 || second->size_bytes == 0) {
        return CAIF_ALIAS_NO;
    }

    /* A visible overlap outranks metadata: programs pun types, and LLVM lets them when it sees it.
     */
    switch (compare_offsets(&alias->addresses, first, second)) {
    case OVERLAP_NONE:
        return CAIF_ALIAS_NO;
    case OVERLAP_PARTIAL:
        return CAIF_ALIAS_MAY;
    case OVERLAP_EXACT:
        return CAIF_ALIAS_MUST;
    case OVERLAP_UNKNOWN:
        break;
    }

    bool are_disjoint = objects_are_disjoint(alias, first->pointer, second->pointer) ||
                        metadata_is_disjoint(&alias->ir, first, second);
    return are_disjoint ? CAIF_ALIAS_NO : CAIF_ALIAS_MAY;
}

static bool argument_may_reach(struct alias_analysis *alias, LLVMValueRef call, unsigned index,
                               const struct location *location)
{
    LLVMValueRef argument = LLVMGetOperand(call, index);
    if (!ir_is_pointer(argument)) {
        /* Gathers and scatters take a vector of pointers, which is not traced. */
        LLVMTypeRef type = LLVMTypeOf(argument);
        LLVMTypeKind kind = LLVMGetTypeKind(type);
        return (kind == LLVMVectorTypeKind || kind == LLVMScalableVectorTypeKind) &&
               LLVMGetTypeKind(LLVMGetElementType(type)) == LLVMPointerTypeKind;
    }

    struct location reach = {argument, call_argument_bytes(&alias->ir, call), call, false};
    return alias_query(alias, &reach, location) != CAIF_ALIAS_NO;
}

/* What a call may do to a location that it finds without the help of its arguments. */
static caif_mod_ref unaided_mod_ref(struct alias_analysis *alias, LLVMValueRef call,
                                    const struct location *location)
{
    struct memory_effects effects = call_memory_effects(&alias->ir, call);
    struct origins origins = origins_of(alias, location->pointer);
    /* An allocator prepares an object while it is still part of its hidden memory. */
    if (origins_include(&origins, call)) {
        return effects.hidden | effects.other;
    }

    struct location anywhere = {.instruction = call};
    bool is_spared = effects.other == CAIF_MOD_REF_NONE || origins_are_private(alias, &origins) ||
                     metadata_is_disjoint(&alias->ir, &anywhere, location);
    return is_spared ? CAIF_MOD_REF_NONE : effects.other;
}

static caif_mod_ref call_mod_ref(struct alias_analysis *alias, LLVMValueRef call,
                                 const struct location *location)
{
    if (call_is_barrier(&alias->ir, call)) {
        return CAIF_MOD_REF_BOTH;
    }

    caif_mod_ref effect = unaided_mod_ref(alias, call, location);
    for (unsigned index = 0; index < LLVMGetNumArgOperands(call); index++) {
        caif_mod_ref through_argument = call_argument_effect(&alias->ir, call, index);
        if ((through_argument & ~effect) && argument_may_reach(alias, call, index, location)) {
            effect |= through_argument;
        }
    }
    return effect;
}

static caif_mod_ref access_mod_ref(struct alias_analysis *alias, const struct access *access,
                                   const struct location *location)
{
    if (access->is_atomic) {
        return CAIF_MOD_REF_BOTH;
    }
    struct location accessed = location_of(access);
    return alias_query(alias, &accessed, location) == CAIF_ALIAS_NO ? CAIF_MOD_REF_NONE
                                                                    : access->effect;
}

static caif_mod_ref instruction_mod_ref(struct alias_analysis *alias, LLVMValueRef instruction,
                                        const struct location *location)
{
    struct access access;
    if (access_describe(&alias->ir, instruction, &access)) {
        return access_mod_ref(alias, &access, location);
    }
    if (effects_is_call(instruction)) {
        return call_mod_ref(alias, instruction, location);
    }

    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMAlloca:
    case LLVMBr:
    case LLVMPHI:
    case LLVMRet:
    case LLVMSwitch:
    case LLVMUnreachable:
        return CAIF_MOD_REF_NONE;
    default:
        return effects_is_computation(&alias->ir, instruction) ? CAIF_MOD_REF_NONE
                                                               : CAIF_MOD_REF_BOTH;
    }
}

caif_mod_ref alias_mod_ref(struct alias_analysis *alias, LLVMValueRef instruction,
                           const struct location *location)
{
    caif_mod_ref effect = instruction_mod_ref(alias, instruction, location);
    if (!(effect & CAIF_MOD_REF_WRITE)) {
        return effect;
    }
    struct origins origins = origins_of(alias, location->pointer);
    return origins_are_constant(&origins) ? effect & CAIF_MOD_REF_READ : effect;
}

bool alias_is_private_stack(struct alias_analysis *alias, LLVMValueRef pointer)
{
    struct origins origins = origins_of(alias, pointer);
    for (size_t index = 0; index < origins.count; index++) {
        if (origins.items[index].kind != ORIGIN_STACK) {
            return false;
        }
    }
    return origins_are_private(alias, &origins);
}
