#include "survey.h"

#include "common/message.h"

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>
#include <stdlib.h>
#include <string.h>

#define APPEND(list, item)                                                                 \
    ((list).items = make_room((list).items, (list).count, &(list).capacity, sizeof(item)), \
     (list).items[(list).count++] = (item))

/* The block under survey. */
struct walk {
    struct survey *survey;
    LLVMTargetDataRef layout;
    uint32_t block;
    size_t first_access; /* The earliest that the next one is compared with. */
    size_t first_claim;  /* The earliest that has no site yet. */
};

static void *make_room(void *items, size_t count, size_t *capacity, size_t item_bytes)
{
    if (count == *capacity) {
        *capacity = 2 * count + 1;
        items = reallocarray(items, *capacity, item_bytes);
    }
    if (!items) {
        message_error("out of memory");
        exit(EXIT_FAILURE);
    }
    return items;
}

static void require(const caif_alias *alias, caif_status status)
{
    if (status != CAIF_OK) {
        message_error("%s", caif_alias_error(alias));
        exit(EXIT_FAILURE);
    }
}

/* Metadata is left out at first, so that it cannot excuse a stronger answer that is wrong. */
static caif_analysis find_separation(caif_alias *alias, const struct access *earlier,
                                     const struct access *later)
{
    caif_alias_result result;
    require(alias, caif_alias_query_pointers(alias, earlier->pointer, earlier->size_bytes,
                                             later->pointer, later->size_bytes, &result));
    if (result == CAIF_ALIAS_MAY) {
        require(alias, caif_alias_query(alias, earlier->instruction, later->instruction, &result));
    }
    return result == CAIF_ALIAS_NO ? caif_alias_source(alias) : CAIF_ANALYSIS_NONE;
}

static bool may_write(caif_alias *alias, LLVMValueRef instruction, const struct access *access)
{
    caif_mod_ref effect;
    require(alias, caif_alias_mod_ref(alias, instruction, access->instruction, &effect));
    return effect & CAIF_MOD_REF_WRITE;
}

/* The index of the earliest access that nothing keeps a load from rising above. */
static size_t find_reach(const struct walk *walk, const struct access *load)
{
    const struct survey *survey = walk->survey;
    size_t count = survey->accesses.count;
    for (LLVMValueRef crossed = LLVMGetPreviousInstruction(load->instruction);
         count > walk->first_access && !may_write(survey->alias, crossed, load);
         crossed = LLVMGetPreviousInstruction(crossed)) {
        count -= crossed == survey->accesses.items[count - 1].instruction;
    }
    return count;
}

/* Types are trusted for one thing only: a load rises above a store, if nothing else stops it. */
static enum breach judge(caif_analysis analysis, const struct access *earlier,
                         const struct access *later, bool could_rise)
{
    bool is_read = LLVMIsALoadInst(earlier->instruction);
    if (analysis == CAIF_ANALYSIS_TYPES) {
        return could_rise && !is_read ? BREACH_VIOLATION : BREACH_RETYPED;
    }
    bool is_promise = analysis == CAIF_ANALYSIS_NOALIAS || analysis == CAIF_ANALYSIS_SCOPES;
    return is_promise && is_read && LLVMIsALoadInst(later->instruction) ? BREACH_SHARED_READ
                                                                        : BREACH_VIOLATION;
}

static void survey_access(struct walk *walk, struct access later)
{
    struct survey *survey = walk->survey;
    size_t end = survey->accesses.count;
    size_t first_in_reach = LLVMIsALoadInst(later.instruction) ? find_reach(walk, &later) : end;

    for (size_t index = walk->first_access; index < end; index++) {
        const struct access *earlier = &survey->accesses.items[index];
        caif_analysis analysis = find_separation(survey->alias, earlier, &later);
        if (analysis != CAIF_ANALYSIS_NONE) {
            struct claim claim = {
                .earlier = earlier->slot,
                .later = later.slot,
                .earlier_bytes = earlier->size_bytes,
                .later_bytes = later.size_bytes,
                .analysis = analysis,
                .breach = judge(analysis, earlier, &later, index >= first_in_reach),
            };
            APPEND(survey->claims, claim);
        }
    }
    APPEND(survey->accesses, later);
}

/* Gives the claims that have no site yet one at `instruction`. */
static void add_site(struct walk *walk, LLVMValueRef instruction, bool is_call)
{
    struct survey *survey = walk->survey;
    struct site site = {instruction, walk->block, is_call, walk->first_claim,
                        survey->claims.count - walk->first_claim};
    if (site.claim_count > 0) {
        APPEND(survey->sites, site);
    }
    walk->first_claim = survey->claims.count;
}

static bool returns_twice(LLVMValueRef call)
{
    static const char name[] = "returns_twice";

    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(call));
    return LLVMGetCallSiteEnumAttribute(call, LLVMAttributeFunctionIndex, kind) ||
           (callee && LLVMGetEnumAttributeAtIndex(callee, LLVMAttributeFunctionIndex, kind));
}

static uint32_t next_slot(const struct walk *walk)
{
    const struct survey *survey = walk->survey;
    return (uint32_t)(survey->accesses.count - walk->first_access);
}

/* Only the earlier accesses count, since the bytes of a later one may not exist yet. */
static void survey_call(struct walk *walk, LLVMValueRef call)
{
    struct survey *survey = walk->survey;
    for (size_t index = walk->first_access; index < survey->accesses.count; index++) {
        const struct access *earlier = &survey->accesses.items[index];
        if (!LLVMGetVolatile(earlier->instruction) && !may_write(survey->alias, call, earlier)) {
            struct claim claim = {
                .earlier = earlier->slot,
                .later = next_slot(walk),
                .earlier_bytes = earlier->size_bytes,
                .analysis = caif_alias_source(survey->alias),
            };
            claim.breach =
                claim.analysis == CAIF_ANALYSIS_TYPES ? BREACH_RETYPED : BREACH_VIOLATION;
            APPEND(survey->claims, claim);
        }
    }
    add_site(walk, call, true);
}

/* Of the intrinsics, only the block operations do anything to memory that can be watched. */
static bool is_real_call(LLVMValueRef instruction)
{
    return LLVMIsACallInst(instruction) &&
           (!LLVMIsAIntrinsicInst(instruction) || LLVMIsAMemIntrinsic(instruction));
}

/* The type that a load, store, atomicrmw or cmpxchg accesses; otherwise NULL. */
static LLVMTypeRef accessed_type(LLVMValueRef instruction)
{
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMLoad:
        return LLVMTypeOf(instruction);
    case LLVMStore:
        return LLVMTypeOf(LLVMGetOperand(instruction, 0));
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg:
        return LLVMTypeOf(LLVMGetOperand(instruction, 1));
    default:
        return NULL;
    }
}

static void survey_instruction(struct walk *walk, LLVMValueRef instruction)
{
    LLVMTypeRef type = accessed_type(instruction);
    uint64_t size_bytes = type && LLVMGetTypeKind(type) != LLVMScalableVectorTypeKind
                              ? LLVMStoreSizeOfType(walk->layout, type)
                              : 0;
    if (size_bytes > 0) {
        LLVMValueRef pointer = LLVMGetOperand(instruction, LLVMIsAStoreInst(instruction) ? 1 : 0);
        survey_access(walk,
                      (struct access){instruction, pointer, (uint32_t)size_bytes, next_slot(walk)});
    } else if (is_real_call(instruction)) {
        /* The call may not come back, so what has happened so far is checked first. */
        add_site(walk, instruction, false);
        if (returns_twice(instruction)) {
            walk->first_access = walk->survey->accesses.count;
        } else if (LLVMGetTailCallKind(instruction) != LLVMTailCallKindMustTail) {
            survey_call(walk, instruction);
        }
    } else if (LLVMIsATerminatorInst(instruction)) {
        add_site(walk, instruction, false);
    }
}

static void survey_function(struct walk *walk, LLVMValueRef function)
{
    walk->block = 0;
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
         block = LLVMGetNextBasicBlock(block), walk->block++) {
        walk->first_access = walk->survey->accesses.count;
        for (LLVMValueRef instruction = LLVMGetFirstInstruction(block); instruction;
             instruction = LLVMGetNextInstruction(instruction)) {
            survey_instruction(walk, instruction);
        }
    }
}

void survey_module(struct survey *survey, LLVMModuleRef module)
{
    struct walk walk = {.survey = survey, .layout = LLVMGetModuleDataLayout(module)};
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function)) {
        survey_function(&walk, function);
    }
}

void survey_destroy(struct survey *survey)
{
    free(survey->accesses.items);
    free(survey->claims.items);
    free(survey->sites.items);
}
