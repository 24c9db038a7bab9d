#include "ir/version.h"

#include <llvm-c/DebugInfo.h>
#include <llvm/Config/llvm-config.h>

/* What LLVM 19 lacks is weak, so that a host with an older LLVM gets as far as the check. */
#if LLVM_VERSION_MAJOR >= 21
#pragma weak LLVMSetICmpSameSign
#endif
#if LLVM_VERSION_MAJOR >= 22
#pragma weak LLVMDbgRecordGetKind
#pragma weak LLVMDbgVariableRecordGetExpression
#pragma weak LLVMDbgVariableRecordGetValue
#pragma weak LLVMDbgVariableRecordGetVariable
#pragma weak LLVMGetFirstDbgRecord
#pragma weak LLVMGetNextDbgRecord
#pragma weak LLVMGetSwitchCaseValue
#endif

const char *version_capture_attribute(void)
{
    return LLVM_VERSION_MAJOR >= 21 ? "captures" : "nocapture";
}

const char *version_order_keeping_feature(void)
{
    return LLVM_VERSION_MAJOR >= 20 ? "disable-latency-sched-heuristic" : NULL;
}

LLVMValueRef version_case_value(LLVMValueRef terminator, unsigned edge)
{
#if LLVM_VERSION_MAJOR >= 22
    return LLVMGetSwitchCaseValue(terminator, edge);
#else
    return LLVMGetOperand(terminator, 2 * edge);
#endif
}

bool version_can_clear_same_sign(void)
{
    return LLVM_VERSION_MAJOR != 20;
}

void version_clear_same_sign(LLVMValueRef comparison)
{
#if LLVM_VERSION_MAJOR >= 21
    LLVMSetICmpSameSign(comparison, false);
#else
    (void)comparison;
#endif
}

/* The attribute gives each kind of memory two bits, with the meaning of caif_mod_ref. */
static caif_mod_ref memory_field(uint64_t encoded, unsigned index)
{
    return (encoded >> (2 * index)) & CAIF_MOD_REF_BOTH;
}

struct memory_effects version_memory_effects(uint64_t encoded)
{
    /*
     * Up to LLVM 20 the fields are arguments, inaccessible and other. LLVM 21 puts errno before
     * other, and 22 appends two for target state. An absent field reads as zero.
     */
    return (struct memory_effects){
        .arguments = memory_field(encoded, 0),
        .hidden = memory_field(encoded, 1) | memory_field(encoded, 4) | memory_field(encoded, 5),
        .other = memory_field(encoded, 2) | memory_field(encoded, 3),
        .beyond_errno = memory_field(encoded, LLVM_VERSION_MAJOR >= 21 ? 3 : 2),
    };
}

uint64_t version_argument_memory(caif_mod_ref effect)
{
    return effect; /* The arguments' field comes first in every version. */
}

#if LLVM_VERSION_MAJOR >= 22
/* A record with any other expression describes something computed, perhaps from no value at all. */
static LLVMMetadataRef empty_expression(LLVMValueRef instruction)
{
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
    LLVMDIBuilderRef builder = LLVMCreateDIBuilder(LLVMGetGlobalParent(function));
    LLVMMetadataRef expression = LLVMDIBuilderCreateExpression(builder, NULL, 0);
    LLVMDisposeDIBuilder(builder);
    return expression;
}

LLVMMetadataRef version_recorded_variable(LLVMValueRef place, LLVMValueRef value)
{
    const unsigned most_records = 16;
    LLVMDbgRecordRef record = LLVMGetFirstDbgRecord(place);
    LLVMMetadataRef empty = record ? empty_expression(place) : NULL;
    for (unsigned count = 0; record && count < most_records; count++) {
        if (LLVMDbgRecordGetKind(record) != LLVMDbgRecordLabel &&
            LLVMDbgVariableRecordGetExpression(record) == empty &&
            LLVMDbgVariableRecordGetValue(record, 0) == value) {
            return LLVMDbgVariableRecordGetVariable(record);
        }
        record = LLVMGetNextDbgRecord(record);
    }
    return NULL;
}
#else
LLVMMetadataRef version_recorded_variable(LLVMValueRef place, LLVMValueRef value)
{
    (void)place;
    (void)value;
    return NULL;
}
#endif
