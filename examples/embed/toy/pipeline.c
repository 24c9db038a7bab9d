/* From a program to optimised IR. All that libcaif adds to a stock pipeline is run_caif. */
#include "pipeline.h"

#include <llvm-c/Transforms/PassBuilder.h>

#include <caif/optimizer.h>

#include "../fail.h"
#include "language.h"

static const char triple[] = "riscv64-unknown-linux-gnu";
static const char features[] = "+m,+a,+f,+d,+c";

LLVMTargetMachineRef create_machine(void)
{
    LLVMInitializeRISCVTargetInfo();
    LLVMInitializeRISCVTarget();
    LLVMInitializeRISCVTargetMC();
    LLVMInitializeRISCVAsmPrinter();
    LLVMInitializeRISCVAsmParser(); /* A packed pair is inline assembly. */

    LLVMTargetRef target;
    char *message;
    if (LLVMGetTargetFromTriple(triple, &target, &message)) {
        fail(message);
    }
    LLVMTargetMachineRef machine =
        LLVMCreateTargetMachine(target, triple, "generic-rv64", features,
                                LLVMCodeGenLevelAggressive, LLVMRelocPIC, LLVMCodeModelSmall);
    if (!machine) {
        fail("LLVM has no back end for RISC-V");
    }
    return machine;
}

LLVMModuleRef create_module(const char *program, LLVMContextRef context,
                            LLVMTargetMachineRef machine)
{
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext("toy", context);
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine);
    LLVMSetModuleDataLayout(module, layout);
    LLVMDisposeTargetData(layout);
    LLVMSetTarget(module, triple);
    translate(program, module);

    /* libcaif sees no target machine. It learns the target from the triple and this attribute. */
    LLVMValueRef kernel = LLVMGetNamedFunction(module, "kernel");
    LLVMAddTargetDependentFunctionAttr(kernel, "target-features", features);
    return module;
}

static LLVMErrorRef run_caif(LLVMModuleRef module)
{
    caif_optimizer *optimizer;
    caif_status status = caif_optimizer_create(NULL, &optimizer);
    if (status != CAIF_OK) {
        return LLVMCreateStringError(caif_status_text(status));
    }

    LLVMErrorRef error = LLVMErrorSuccess;
    if (caif_optimizer_run(optimizer, module) != CAIF_OK) {
        error = LLVMCreateStringError(caif_optimizer_error(optimizer));
    }
    caif_optimizer_destroy(optimizer);
    return error;
}

LLVMErrorRef optimize(LLVMModuleRef module, LLVMTargetMachineRef machine, bool uses_caif)
{
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef error = LLVMRunPasses(module, "default<O3>", machine, options);
    LLVMDisposePassBuilderOptions(options);
    return error || !uses_caif ? error : run_caif(module);
}

void check(LLVMErrorRef error)
{
    if (error) {
        fail(LLVMGetErrorMessage(error));
    }
}
