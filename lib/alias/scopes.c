/* A list is a node of scopes. A scope is a node whose second operand is its domain. */
#include "alias/scopes.h"

/* Comparing is polynomial in the length, so longer lists prove nothing. */
enum {
    SCOPES_LONGEST_LIST = 64
};

static int length_of(LLVMValueRef node)
{
    return LLVMIsAMDNode(node) ? LLVMGetNumOperands(node) : 0;
}

static LLVMValueRef domain_of(LLVMValueRef scope)
{
    return length_of(scope) >= 2 ? LLVMGetOperand(scope, 1) : NULL;
}

static bool contains(LLVMValueRef list, LLVMValueRef scope)
{
    for (int index = 0; index < length_of(list); index++) {
        if (LLVMGetOperand(list, index) == scope) {
            return true;
        }
    }
    return false;
}

static bool excludes_domain(LLVMValueRef excluded, LLVMValueRef scopes, LLVMValueRef domain)
{
    for (int index = 0; index < length_of(scopes); index++) {
        LLVMValueRef scope = LLVMGetOperand(scopes, index);
        if (domain_of(scope) == domain && !contains(excluded, scope)) {
            return false;
        }
    }
    return true;
}

/* Whether, in some domain, `outsider` excludes all the scopes that `member` is in. */
static bool excludes(const struct ir_module *ir, LLVMValueRef outsider, LLVMValueRef member)
{
    LLVMValueRef excluded = ir_metadata(ir, outsider, METADATA_NOALIAS);
    LLVMValueRef scopes = excluded ? ir_metadata(ir, member, METADATA_ALIAS_SCOPE) : NULL;
    if (length_of(scopes) > SCOPES_LONGEST_LIST || length_of(excluded) > SCOPES_LONGEST_LIST) {
        return false;
    }

    for (int index = 0; index < length_of(scopes); index++) {
        LLVMValueRef domain = domain_of(LLVMGetOperand(scopes, index));
        if (domain && excludes_domain(excluded, scopes, domain)) {
            return true;
        }
    }
    return false;
}

bool scopes_are_disjoint(const struct ir_module *ir, LLVMValueRef first, LLVMValueRef second)
{
    return excludes(ir, first, second) || excludes(ir, second, first);
}

bool scopes_opened_for(const struct ir_module *ir, LLVMValueRef instruction, LLVMValueRef access)
{
    if (ir_intrinsic(ir, instruction) != INTRINSIC_SCOPE_DECLARATION) {
        return false;
    }

    /* The verifier sees to it that a declaration lists exactly one scope. */
    LLVMValueRef scope = LLVMGetOperand(LLVMGetOperand(instruction, 0), 0);
    return contains(ir_metadata(ir, access, METADATA_ALIAS_SCOPE), scope) ||
           contains(ir_metadata(ir, access, METADATA_NOALIAS), scope);
}
