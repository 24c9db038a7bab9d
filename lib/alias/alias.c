/* Combines the evidence: offsets first, then origins, metadata, the module and the oracle. */
#include "alias/alias.h"

#include "alias/oracle.h"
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

void alias_initialize(struct alias_analysis *alias, struct module_analysis *module)
{
    *alias =
        (struct alias_analysis){.ir = module->ir, .module = module, .addresses.ir = &alias->ir};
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
    return alias->arena.exhausted || addresses_exhausted(&alias->addresses) ||
           alias->module->is_exhausted;
}

/* Whether there is a proof. If so, it is put on record. */
static bool proved_by(struct alias_analysis *alias, caif_analysis analysis)
{
    if (analysis == CAIF_ANALYSIS_NONE) {
        return false;
    }
    alias->evidence |= 1U << analysis;
    return true;
}

/*
 * The distance is known modulo the largest power of two that divides all its terms. On a circle of
 * that length, two locations are apart if each ends before the other starts. No other divisor
 * would do, because none survives the wrapping of addresses.
 */
static enum overlap compare_offsets(struct addresses *addresses, const struct location *first,
                                    const struct location *second)
{
    if (first->size_bytes == 0 || second->size_bytes == 0) {
        return OVERLAP_NONE;
    }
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

static caif_analysis separate_objects(struct alias_analysis *alias, const struct location *first,
                                      const struct location *second)
{
    struct origins first_origins = origins_of(alias, first->pointer);
    struct origins second_origins = origins_of(alias, second->pointer);
    return origins_separate(alias, &first_origins, &second_origins);
}

static caif_analysis separate_by_metadata(const struct ir_module *ir, const struct location *first,
                                          const struct location *second)
{
    if (!first->instruction || !second->instruction) {
        return CAIF_ANALYSIS_NONE;
    }
    if (scopes_are_disjoint(ir, first->instruction, second->instruction)) {
        return CAIF_ANALYSIS_SCOPES;
    }
    bool keep_their_types = !first->may_change_type && !second->may_change_type;
    return keep_their_types && tbaa_is_disjoint(ir, first->instruction, second->instruction)
               ? CAIF_ANALYSIS_TYPES
               : CAIF_ANALYSIS_NONE;
}

static caif_alias_result query_unrelated(struct alias_analysis *alias, const struct location *first,
                                         const struct location *second)
{
    if (proved_by(alias, separate_objects(alias, first, second)) ||
        proved_by(alias, separate_by_metadata(&alias->ir, first, second)) ||
        proved_by(alias, module_separate(alias->module, first, second))) {
        return CAIF_ALIAS_NO;
    }

    caif_alias_result result = oracle_alias(alias->module->settings->oracle, first, second);
    if (result != CAIF_ALIAS_MAY) {
        proved_by(alias, CAIF_ANALYSIS_ORACLE);
    }
    return result;
}

caif_alias_result alias_query(struct alias_analysis *alias, const struct location *first,
                              const struct location *second)
{
    enum overlap overlap = compare_offsets(&alias->addresses, first, second);
    if (overlap == OVERLAP_UNKNOWN) {
        return query_unrelated(alias, first, second);
    }

    /* A visible overlap outranks all else: programs pun types, and LLVM lets them if it sees it. */
    if (overlap == OVERLAP_PARTIAL) {
        return CAIF_ALIAS_MAY;
    }
    proved_by(alias, CAIF_ANALYSIS_OFFSETS);
    return overlap == OVERLAP_EXACT ? CAIF_ALIAS_MUST : CAIF_ALIAS_NO;
}

bool alias_are_separate(struct alias_analysis *alias, const struct location *first,
                        const struct location *second)
{
    return proved_by(alias, separate_objects(alias, first, second)) ||
           proved_by(alias, module_separate(alias->module, first, second)) ||
           (oracle_separates(alias->module->settings->oracle, first, second) &&
            proved_by(alias, CAIF_ANALYSIS_ORACLE));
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
    bool is_spared = effects.other == CAIF_MOD_REF_NONE ||
                     proved_by(alias, origins_privacy(alias, &origins)) ||
                     proved_by(alias, separate_by_metadata(&alias->ir, &anywhere, location));
    return is_spared ? CAIF_MOD_REF_NONE : effects.other;
}

static caif_mod_ref attributed_mod_ref(struct alias_analysis *alias, LLVMValueRef call,
                                       const struct location *location)
{
    caif_mod_ref effect = unaided_mod_ref(alias, call, location);
    for (unsigned index = 0; index < LLVMGetNumArgOperands(call); index++) {
        caif_mod_ref through_argument = call_argument_effect(&alias->ir, call, index);
        if ((through_argument & ~effect) && argument_may_reach(alias, call, index, location)) {
            effect |= through_argument;
        }
    }
    return effect;
}

/* While a call synchronizes, other threads may do what its summary does not show. */
static caif_mod_ref summarized_mod_ref(struct alias_analysis *alias, LLVMValueRef call,
                                       const struct location *location)
{
    bool is_alone = !call_may_synchronize(&alias->ir, call) ||
                    module_call_is_unsynchronized(alias->module, call);
    return is_alone ? module_mod_ref(alias->module, call, location) : CAIF_MOD_REF_BOTH;
}

/* What is left of an effect once an analysis has set its `bound`. */
static caif_mod_ref narrow(struct alias_analysis *alias, caif_mod_ref effect, caif_mod_ref bound,
                           caif_analysis analysis)
{
    if (effect & ~bound) {
        proved_by(alias, analysis);
    }
    return effect & bound;
}

static caif_mod_ref call_mod_ref(struct alias_analysis *alias, LLVMValueRef call,
                                 const struct location *location)
{
    if (call_is_barrier(&alias->ir, call)) {
        return CAIF_MOD_REF_BOTH;
    }

    caif_mod_ref effect = attributed_mod_ref(alias, call, location);
    if (effect != CAIF_MOD_REF_NONE) {
        effect = narrow(alias, effect, summarized_mod_ref(alias, call, location),
                        CAIF_ANALYSIS_SUMMARIES);
    }
    if (effect != CAIF_MOD_REF_NONE) {
        caif_mod_ref bound = oracle_mod_ref(alias->module->settings->oracle, call, location);
        effect = narrow(alias, effect, bound, CAIF_ANALYSIS_ORACLE);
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
    return effects_is_inert(&alias->ir, instruction) ? CAIF_MOD_REF_NONE : CAIF_MOD_REF_BOTH;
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

bool alias_call_may_not_return(struct alias_analysis *alias, LLVMValueRef call)
{
    return call_may_not_return(&alias->ir, call) &&
           !(module_call_returns(alias->module, call) && proved_by(alias, CAIF_ANALYSIS_SUMMARIES));
}

bool alias_call_may_synchronize(struct alias_analysis *alias, LLVMValueRef call)
{
    return call_may_synchronize(&alias->ir, call) &&
           !(module_call_is_unsynchronized(alias->module, call) &&
             proved_by(alias, CAIF_ANALYSIS_SUMMARIES));
}

bool alias_is_private_stack(struct alias_analysis *alias, LLVMValueRef pointer)
{
    struct origins origins = origins_of(alias, pointer);
    for (size_t index = 0; index < origins.count; index++) {
        if (origins.items[index].kind != ORIGIN_STACK) {
            return false;
        }
    }
    return proved_by(alias, origins_privacy(alias, &origins));
}
