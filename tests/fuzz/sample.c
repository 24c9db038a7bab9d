#include "sample.h"

#include "target.h"

#include <caif/optimizer.h>
#include <llvm-c/Analysis.h>
#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>

static const char code[] = "target datalayout = \"e-m:e-p:64:64-i64:64-i128:128-n32:64-S128\"\n"
                           "target triple = \"riscv64-unknown-linux-gnu\"\n"
                           "define i64 @sum(ptr %p, ptr dereferenceable(16) align 8 %q, i64 %n) {\n"
                           "entry: br label %head\n"
                           "head: %i = phi i64 [0, %entry], [%next, %latch]\n"
                           "  %s = phi i64 [0, %entry], [%t, %latch]\n"
                           "  %at = getelementptr inbounds i64, ptr %p, i64 %i\n"
                           "  %error = load i64, ptr %at\n"
                           "  %can = icmp ne i64 %error, 0\n"
                           "  br i1 %can, label %then, label %latch\n"
                           "then: %x = load i64, ptr %q\n"
                           "  %shifted = shl i64 %s, 2\n"
                           "  %mixed = xor i64 %shifted, %x\n"
                           "  %product = mul i64 %mixed, %error\n"
                           "  br label %latch\n"
                           "latch: %t = phi i64 [%s, %head], [%product, %then]\n"
                           "  %next = add nuw i64 %i, 1\n"
                           "  %done = icmp eq i64 %next, %n\n"
                           "  br i1 %done, label %exit, label %head\n"
                           "exit: ret i64 %t }";

LLVMModuleRef sample_create(void)
{
    LLVMMemoryBufferRef text =
        LLVMCreateMemoryBufferWithMemoryRange(code, sizeof code - 1, "sample", true);
    LLVMModuleRef module;
    REQUIRE(!LLVMParseIRInContext(LLVMContextCreate(), text, &module, NULL));
    return module;
}

void sample_optimize(LLVMModuleRef module, const caif_options *options)
{
    caif_optimizer *optimizer;
    REQUIRE(caif_optimizer_create(options, &optimizer) == CAIF_OK);
    REQUIRE(caif_optimizer_run(optimizer, module) == CAIF_OK);
    REQUIRE(!LLVMVerifyModule(module, LLVMPrintMessageAction, NULL));
    caif_optimizer_destroy(optimizer);
}

void sample_destroy(LLVMModuleRef module)
{
    LLVMContextDispose(LLVMGetModuleContext(module));
}
