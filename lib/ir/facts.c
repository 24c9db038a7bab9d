/*
 * Starts from every fact, and lets each attribute and instruction take some away. The back end adds
 * code of its own, so whatever is not known to be harmless takes them all.
 */
#include "ir/facts.h"

#include <string.h>

#include "ir/convention.h"
#include "ir/effects.h"
#include "ir/hold.h"
#include "ir/target.h"
#include "ir/walk.h"

enum {
    ALL_FACTS = CAIF_FACT_NO_VOLATILE | CAIF_FACT_STANDARD_CONVENTION | CAIF_FACT_PRIVATE_FRAME,
};

/* The intrinsics with effects whose machine code is known, by the start of their names. */
static const struct {
    const char *prefix;
    unsigned refuted;
} known_intrinsics[] = {
    {"llvm.assume", 0},
    {"llvm.experimental.constrained.", 0},
    {"llvm.experimental.noalias.scope.decl", 0},
    {"llvm.invariant.", 0},
    {"llvm.lifetime.", 0},
    {"llvm.memcpy.inline.", 0},
    {"llvm.memcpy.p", 0},
    {"llvm.memmove.p", 0},
    {"llvm.memset.inline.", 0},
    {"llvm.memset.p", 0},
    {"llvm.prefetch", 0},
    {"llvm.trap", 0},
    {"llvm.stackrestore", CAIF_FACT_PRIVATE_FRAME},
    {"llvm.stacksave", CAIF_FACT_PRIVATE_FRAME},
    {"llvm.va_", CAIF_FACT_PRIVATE_FRAME},
    /* These have no effects, but they do yield an address in the frame. */
    {"llvm.addressofreturnaddress", CAIF_FACT_PRIVATE_FRAME},
    {"llvm.frameaddress", CAIF_FACT_PRIVATE_FRAME},
    {"llvm.returnaddress", CAIF_FACT_PRIVATE_FRAME},
    {"llvm.sponentry", CAIF_FACT_PRIVATE_FRAME},
};

static unsigned refuted_by_intrinsic(const struct ir_module *ir, LLVMValueRef call)
{
    size_t length;
    const char *name = LLVMGetValueName2(LLVMGetCalledValue(call), &length);
    for (size_t index = 0; index < COUNT_OF(known_intrinsics); index++) {
        const char *prefix = known_intrinsics[index].prefix;
        if (strncmp(name, prefix, strlen(prefix)) == 0) {
            return known_intrinsics[index].refuted |
                   (call_is_volatile(ir, call) ? CAIF_FACT_NO_VOLATILE : 0);
        }
    }

    struct memory_effects effects = call_memory_effects(ir, call);
    return (effects.arguments | effects.hidden | effects.other) ? ALL_FACTS : 0;
}

static bool passes_by_value(const struct ir_module *ir, LLVMValueRef call)
{
    for (unsigned argument = 0; argument < LLVMGetNumArgOperands(call); argument++) {
        if (call_argument_has(ir, call, argument, ATTRIBUTE_BYVAL)) {
            return true;
        }
    }
    return false;
}

static unsigned refuted_by_call(const struct ir_module *ir, LLVMValueRef call)
{
    LLVMValueRef callee = LLVMGetCalledValue(call);
    if (LLVMIsAInlineAsm(callee)) {
        return LLVMGetInlineAsmHasSideEffects(callee) && !hold_is_assembly(callee) ? ALL_FACTS : 0;
    }
    if (LLVMIsAFunction(callee) && LLVMGetIntrinsicID(callee) != 0) {
        return refuted_by_intrinsic(ir, call);
    }
    return (convention_of_call_is_standard(ir, call) ? 0 : CAIF_FACT_STANDARD_CONVENTION) |
           (passes_by_value(ir, call) ? CAIF_FACT_PRIVATE_FRAME : 0);
}

/* One register, or a pair of them. The back end may give any other value a slot in the frame. */
static bool fits_registers(const struct ir_module *ir, LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) != LLVMStructTypeKind) {
        return convention_registers(ir, type) <= 1;
    }
    return convention_registers(ir, type) == 2 && LLVMCountStructElementTypes(type) == 2 &&
           convention_registers(ir, LLVMStructGetTypeAtIndex(type, 0)) == 1;
}

static bool may_use_a_slot(const struct ir_module *ir, LLVMValueRef instruction)
{
    /* Even if an object does not escape, a pointer into it may be spilled. */
    if (LLVMIsAAllocaInst(instruction) || !fits_registers(ir, LLVMTypeOf(instruction))) {
        return true;
    }
    for (int index = 0; index < LLVMGetNumOperands(instruction); index++) {
        if (!fits_registers(ir, LLVMTypeOf(LLVMGetOperand(instruction, (unsigned)index)))) {
            return true;
        }
    }
    return false;
}

static unsigned refuted_by_instruction(const struct ir_module *ir, LLVMValueRef instruction)
{
    unsigned refuted = may_use_a_slot(ir, instruction) ? CAIF_FACT_PRIVATE_FRAME : 0;

    struct access access;
    if (access_describe(ir, instruction, &access) ? !access_is_plain(&access)
                                                  : LLVMIsAFenceInst(instruction) != NULL) {
        refuted |= CAIF_FACT_NO_VOLATILE;
    }
    return effects_is_call(instruction) ? refuted | refuted_by_call(ir, instruction) : refuted;
}

/* Whether the back end adds code whose order or registers matter to somebody outside. */
static bool is_instrumented(const struct ir_module *ir, LLVMValueRef function)
{
    static const char *const instruments[] = {
        "function-instrument",
        "patchable-function-entry",
        "probe-stack",
        "safestack",
        "split-stack",
        "sspreq",
        "xray-instruction-threshold",
        NULL,
    };
    struct target target = target_describe(ir, function);
    return target.is_unoptimized || target.is_sanitized || function_has_any(function, instruments);
}

static bool receives_by_value(const struct ir_module *ir, LLVMValueRef function)
{
    for (unsigned index = 1; index <= LLVMCountParams(function); index++) {
        if (LLVMGetEnumAttributeAtIndex(function, index, ir->attribute_kinds[ATTRIBUTE_BYVAL])) {
            return true;
        }
    }
    return false;
}

static unsigned refuted_by_body(const struct ir_module *ir, LLVMValueRef function)
{
    static const char *const protectors[] = {"ssp", "sspstrong", NULL};

    /* A stack protector guards objects in the frame, and its accesses are volatile. */
    unsigned by_object = function_has_any(function, protectors) ? CAIF_FACT_NO_VOLATILE : 0;
    unsigned refuted = 0;
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INSTRUCTION (instruction, block) {
            refuted |= refuted_by_instruction(ir, instruction);
            refuted |= LLVMIsAAllocaInst(instruction) ? by_object : 0;
        }
    }
    return refuted;
}

unsigned facts_of(const struct ir_module *ir, LLVMValueRef function)
{
    if (LLVMIsDeclaration(function) || LLVMGetLinkage(function) == LLVMAvailableExternallyLinkage ||
        LLVMGetGC(function) || is_instrumented(ir, function)) {
        return 0;
    }

    unsigned refuted = refuted_by_body(ir, function);
    refuted |= convention_of_function_is_standard(ir, function) ? 0 : CAIF_FACT_STANDARD_CONVENTION;
    refuted |= receives_by_value(ir, function) ? CAIF_FACT_PRIVATE_FRAME : 0;
    return ALL_FACTS & ~refuted;
}
