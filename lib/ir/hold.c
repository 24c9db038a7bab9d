#include "ir/hold.h"

#include <string.h>

#include "ir/edit.h"

static const char text[] = "# caif.hold";

void hold_build(const struct ir_module *ir, LLVMBuilderRef builder, LLVMValueRef instruction)
{
    LLVMTypeRef held = LLVMTypeOf(instruction);
    LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(ir->context), &held, 1, false);
    const char *constraint = ir_is_float_or_double(held) ? "f" : "r";
    LLVMValueRef callee = LLVMGetInlineAsm(type, text, strlen(text), constraint, strlen(constraint),
                                           true, false, LLVMInlineAsmDialectATT, false);

    LLVMValueRef end = LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(instruction));
    LLVMPositionBuilderBefore(builder, end);
    edit_locate_at(builder, end);
    LLVMAddCallSiteAttribute(
        LLVMBuildCall2(builder, type, callee, &instruction, 1, ""), LLVMAttributeFunctionIndex,
        LLVMCreateEnumAttribute(ir->context, ir->attribute_kinds[ATTRIBUTE_NOUNWIND], 0));
}

bool hold_is_assembly(LLVMValueRef assembly)
{
    size_t text_length;
    size_t constraint_length;
    const char *actual = LLVMGetInlineAsmAsmString(assembly, &text_length);
    (void)LLVMGetInlineAsmConstraintString(assembly, &constraint_length);
    return text_length == strlen(text) && memcmp(actual, text, text_length) == 0 &&
           constraint_length == 1;
}
