#include "alias/capture.h"

#include "ir/effects.h"
#include "ir/walk.h"
#include "support/vector.h"

enum {
    CAPTURE_MOST_USES = 4096 /* An object with more is taken to be captured. */
};

struct search {
    struct alias_analysis *alias;
    bool is_strict; /* Comparisons count, and so does `freeze`, where origins_of stops. */
    VECTOR(LLVMValueRef) derived; /* The object and the pointers computed from it. */
    struct map seen;
    size_t use_count;
};

/* False when memory runs out. */
static bool add_derived(struct search *search, LLVMValueRef pointer)
{
    struct arena *arena = &search->alias->arena;
    return map_find(&search->seen, pointer_key(pointer)) ||
           (map_put(arena, &search->seen, pointer_key(pointer), pointer) &&
            VECTOR_PUSH(arena, &search->derived, pointer));
}

/* A comparison with null, or within one object, tells nothing about where the object lies. */
static bool comparison_captures(struct alias_analysis *alias, LLVMValueRef comparison)
{
    LLVMValueRef left = LLVMGetOperand(comparison, 0);
    LLVMValueRef right = LLVMGetOperand(comparison, 1);
    if (!ir_is_pointer(left)) {
        return true;
    }
    return !LLVMIsAConstantPointerNull(right) &&
           address_of(&alias->addresses, left).base != address_of(&alias->addresses, right).base;
}

/* A use that is not an argument is the callee or part of an operand bundle. */
static bool call_captures(const struct ir_module *ir, LLVMValueRef call, LLVMUseRef use)
{
    for (unsigned argument = 0; argument < LLVMGetNumArgOperands(call); argument++) {
        if (LLVMGetOperandUse(call, argument) == use) {
            return call_may_capture(ir, call, argument) || call_is_volatile(ir, call);
        }
    }
    return true;
}

static bool use_captures(struct search *search, LLVMUseRef use)
{
    const struct ir_module *ir = &search->alias->ir;
    LLVMValueRef user = LLVMGetUser(use);

    struct access access;
    if (access_describe(ir, user, &access)) {
        /* The outside world sees the address of a volatile access. */
        return access.is_volatile || use != LLVMGetOperandUse(user, access_pointer_index(user));
    }

    switch (ir_opcode(user)) {
    case LLVMGetElementPtr:
    case LLVMPHI:
    case LLVMSelect:
        return !add_derived(search, user);
    case LLVMFreeze:
        return search->is_strict || !add_derived(search, user);
    case LLVMICmp:
        return search->is_strict && comparison_captures(search->alias, user);
    default:
        return !effects_is_call(user) || call_captures(ir, user, use);
    }
}

static bool find_capture(struct alias_analysis *alias, LLVMValueRef object, bool is_strict)
{
    struct search search = {.alias = alias, .is_strict = is_strict};
    if (!add_derived(&search, object)) {
        return true;
    }

    for (size_t index = 0; index < search.derived.count; index++) {
        FOR_EACH_USE (use, search.derived.items[index]) {
            if (++search.use_count > CAPTURE_MOST_USES || use_captures(&search, use)) {
                return true;
            }
        }
    }
    return false;
}

static bool recall(struct alias_analysis *alias, LLVMValueRef object, bool is_strict)
{
    /* Values are aligned, which leaves room for the question in the key. */
    uint64_t key = pointer_key(object) | is_strict;
    bool *cached = map_find(&alias->captures, key);
    if (cached) {
        return *cached;
    }

    cached = ARENA_NEW(&alias->arena, bool, 1);
    if (!cached || !map_put(&alias->arena, &alias->captures, key, cached)) {
        return true;
    }
    *cached = find_capture(alias, object, is_strict);
    return *cached;
}

bool capture_may_occur(struct alias_analysis *alias, LLVMValueRef object)
{
    return recall(alias, object, true);
}

bool capture_may_copy_address(struct alias_analysis *alias, LLVMValueRef object)
{
    return recall(alias, object, false);
}
