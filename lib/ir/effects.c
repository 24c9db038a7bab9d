#include "ir/effects.h"

#include <string.h>

/* The operands that memcpy, memmove and memset have in common. */
enum {
    BLOCK_LENGTH_OPERAND = 2,
    BLOCK_VOLATILE_OPERAND = 3
};

static const struct memory_effects any_effects = {CAIF_MOD_REF_BOTH, CAIF_MOD_REF_BOTH,
                                                  CAIF_MOD_REF_BOTH, CAIF_MOD_REF_BOTH};

bool effects_is_call(LLVMValueRef value)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    return opcode == LLVMCall || opcode == LLVMInvoke || opcode == LLVMCallBr;
}

static LLVMAttributeRef parameter_attribute(const struct ir_module *ir, LLVMValueRef parameter,
                                            enum attribute attribute)
{
    LLVMValueRef function = LLVMGetParamParent(parameter);
    unsigned index = 0;
    while (LLVMGetParam(function, index) != parameter) {
        index++;
    }
    return LLVMGetEnumAttributeAtIndex(function, index + 1, ir->attribute_kinds[attribute]);
}

static LLVMAttributeRef site_attribute(const struct ir_module *ir, LLVMValueRef call,
                                       LLVMAttributeIndex index, enum attribute attribute)
{
    return LLVMGetCallSiteEnumAttribute(call, index, ir->attribute_kinds[attribute]);
}

/* A function's attributes say nothing about a call that gives it another type. */
static LLVMAttributeRef callee_attribute(const struct ir_module *ir, LLVMValueRef call,
                                         LLVMAttributeIndex index, enum attribute attribute)
{
    LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(call));
    if (!callee || LLVMGlobalGetValueType(callee) != LLVMGetCalledFunctionType(call)) {
        return NULL;
    }
    return LLVMGetEnumAttributeAtIndex(callee, index, ir->attribute_kinds[attribute]);
}

static LLVMAttributeRef find_attribute(const struct ir_module *ir, LLVMValueRef call,
                                       LLVMAttributeIndex index, enum attribute attribute)
{
    LLVMAttributeRef found = site_attribute(ir, call, index, attribute);
    return found ? found : callee_attribute(ir, call, index, attribute);
}

LLVMAttributeRef value_attribute(const struct ir_module *ir, LLVMValueRef value,
                                 enum attribute attribute)
{
    if (LLVMIsAArgument(value)) {
        return parameter_attribute(ir, value, attribute);
    }
    return effects_is_call(value) ? find_attribute(ir, value, LLVMAttributeReturnIndex, attribute)
                                  : NULL;
}

LLVMAttributeRef call_attribute(const struct ir_module *ir, LLVMValueRef call,
                                enum attribute attribute)
{
    return find_attribute(ir, call, LLVMAttributeFunctionIndex, attribute);
}

bool parameter_has(const struct ir_module *ir, LLVMValueRef parameter, enum attribute attribute)
{
    return parameter_attribute(ir, parameter, attribute);
}

bool call_has(const struct ir_module *ir, LLVMValueRef call, enum attribute attribute)
{
    return call_attribute(ir, call, attribute);
}

bool call_result_has(const struct ir_module *ir, LLVMValueRef call, enum attribute attribute)
{
    return find_attribute(ir, call, LLVMAttributeReturnIndex, attribute);
}

bool call_argument_has(const struct ir_module *ir, LLVMValueRef call, unsigned argument,
                       enum attribute attribute)
{
    return find_attribute(ir, call, argument + 1, attribute);
}

bool call_may_capture(const struct ir_module *ir, LLVMValueRef call, unsigned argument)
{
    LLVMAttributeRef captures = find_attribute(ir, call, argument + 1, ATTRIBUTE_CAPTURES);
    return !captures || LLVMGetEnumAttributeValue(captures) != 0 ||
           call_argument_has(ir, call, argument, ATTRIBUTE_RETURNED);
}

/* The bundles of llvm.assume are only facts. Any other may act, whatever the callee promises. */
static bool has_active_bundles(const struct ir_module *ir, LLVMValueRef call)
{
    return LLVMGetNumOperandBundles(call) > 0 && ir_intrinsic(ir, call) != INTRINSIC_ASSUME;
}

static bool is_barrier_assembly(LLVMValueRef callee)
{
    static const char clobber[] = "~{memory}";

    if (!LLVMIsAInlineAsm(callee)) {
        return false;
    }
    size_t length;
    const char *constraints = LLVMGetInlineAsmConstraintString(callee, &length);
    return LLVMGetInlineAsmHasSideEffects(callee) ||
           memmem(constraints, length, clobber, strlen(clobber));
}

static struct memory_effects decode_effects(LLVMAttributeRef memory)
{
    return memory ? version_memory_effects(LLVMGetEnumAttributeValue(memory)) : any_effects;
}

struct memory_effects call_memory_effects(const struct ir_module *ir, LLVMValueRef call)
{
    if (has_active_bundles(ir, call)) {
        return any_effects;
    }

    LLVMAttributeIndex index = LLVMAttributeFunctionIndex;
    struct memory_effects site = decode_effects(site_attribute(ir, call, index, ATTRIBUTE_MEMORY));
    struct memory_effects callee =
        decode_effects(callee_attribute(ir, call, index, ATTRIBUTE_MEMORY));
    return (struct memory_effects){
        .arguments = site.arguments & callee.arguments,
        .hidden = site.hidden & callee.hidden,
        .other = site.other & callee.other,
        .beyond_errno = site.beyond_errno & callee.beyond_errno,
    };
}

caif_mod_ref call_argument_effect(const struct ir_module *ir, LLVMValueRef call, unsigned argument)
{
    if (has_active_bundles(ir, call) || call_argument_has(ir, call, argument, ATTRIBUTE_INALLOCA) ||
        call_argument_has(ir, call, argument, ATTRIBUTE_PREALLOCATED)) {
        return CAIF_MOD_REF_BOTH;
    }
    /* The call itself reads the original, and all other attributes speak of the callee's copy. */
    if (call_argument_has(ir, call, argument, ATTRIBUTE_BYVAL)) {
        return CAIF_MOD_REF_READ;
    }
    if (call_argument_has(ir, call, argument, ATTRIBUTE_READNONE)) {
        return CAIF_MOD_REF_NONE;
    }

    caif_mod_ref effect = call_memory_effects(ir, call).arguments;
    if (call_argument_has(ir, call, argument, ATTRIBUTE_READONLY)) {
        effect &= CAIF_MOD_REF_READ;
    }
    if (call_argument_has(ir, call, argument, ATTRIBUTE_WRITEONLY)) {
        effect &= CAIF_MOD_REF_WRITE;
    }
    return effect;
}

static bool is_block_operation(const struct ir_module *ir, LLVMValueRef call)
{
    switch (ir_intrinsic(ir, call)) {
    case INTRINSIC_MEMCPY:
    case INTRINSIC_MEMCPY_INLINE:
    case INTRINSIC_MEMMOVE:
    case INTRINSIC_MEMSET:
    case INTRINSIC_MEMSET_INLINE:
        return true;
    default:
        return false;
    }
}

uint64_t call_argument_bytes(const struct ir_module *ir, LLVMValueRef call)
{
    if (!is_block_operation(ir, call)) {
        return CAIF_SIZE_UNKNOWN;
    }
    LLVMValueRef length = LLVMGetOperand(call, BLOCK_LENGTH_OPERAND);
    return is_word_constant(length) ? LLVMConstIntGetZExtValue(length) : CAIF_SIZE_UNKNOWN;
}

bool call_is_volatile(const struct ir_module *ir, LLVMValueRef call)
{
    return is_block_operation(ir, call) &&
           !LLVMIsNull(LLVMGetOperand(call, BLOCK_VOLATILE_OPERAND));
}

bool call_may_not_return(const struct ir_module *ir, LLVMValueRef call)
{
    return !call_has(ir, call, ATTRIBUTE_WILLRETURN) || !call_has(ir, call, ATTRIBUTE_NOUNWIND);
}

static caif_mod_ref effect_anywhere(const struct ir_module *ir, LLVMValueRef call)
{
    struct memory_effects effects = call_memory_effects(ir, call);
    return effects.arguments | effects.hidden | effects.other;
}

bool call_may_synchronize(const struct ir_module *ir, LLVMValueRef call)
{
    /* LLVM counts even an acquiring load as a write, so a call that never writes orders nothing. */
    return (effect_anywhere(ir, call) & CAIF_MOD_REF_WRITE) &&
           !call_has(ir, call, ATTRIBUTE_NOSYNC) && !is_block_operation(ir, call);
}

bool call_may_free(const struct ir_module *ir, LLVMValueRef call)
{
    return (effect_anywhere(ir, call) & CAIF_MOD_REF_WRITE) &&
           !call_has(ir, call, ATTRIBUTE_NOFREE);
}

bool call_is_barrier(const struct ir_module *ir, LLVMValueRef call)
{
    enum intrinsic intrinsic = ir_intrinsic(ir, call);
    return intrinsic == INTRINSIC_STACKSAVE || intrinsic == INTRINSIC_STACKRESTORE ||
           call_has(ir, call, ATTRIBUTE_RETURNS_TWICE) ||
           call_has(ir, call, ATTRIBUTE_CONVERGENT) || call_has(ir, call, ATTRIBUTE_STRICTFP) ||
           is_barrier_assembly(LLVMGetCalledValue(call));
}

static bool copies_an_argument(const struct ir_module *ir, LLVMValueRef call)
{
    for (unsigned argument = 0; argument < LLVMGetNumArgOperands(call); argument++) {
        if (call_argument_effect(ir, call, argument) != CAIF_MOD_REF_NONE) {
            return true;
        }
    }
    return false;
}

static bool is_pure_call(const struct ir_module *ir, LLVMValueRef call)
{
    return effect_anywhere(ir, call) == CAIF_MOD_REF_NONE && !copies_an_argument(ir, call) &&
           !call_may_not_return(ir, call) && !call_is_barrier(ir, call) &&
           !LLVMIsAInlineAsm(LLVMGetCalledValue(call));
}

bool effects_is_computation(const struct ir_module *ir, LLVMValueRef instruction)
{
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMCall:
        return is_pure_call(ir, instruction);
    case LLVMExtractElement:
    case LLVMExtractValue:
    case LLVMFCmp:
    case LLVMFNeg:
    case LLVMFreeze:
    case LLVMGetElementPtr:
    case LLVMICmp:
    case LLVMInsertElement:
    case LLVMInsertValue:
    case LLVMSelect:
    case LLVMShuffleVector:
        return true;
    default:
        return LLVMIsABinaryOperator(instruction) || LLVMIsACastInst(instruction);
    }
}

bool effects_is_inert(const struct ir_module *ir, LLVMValueRef instruction)
{
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMAlloca:
    case LLVMBr:
    case LLVMPHI:
    case LLVMRet:
    case LLVMSwitch:
    case LLVMUnreachable:
        return true;
    default:
        return effects_is_computation(ir, instruction);
    }
}
